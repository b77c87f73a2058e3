"""Pictures of what the knobs do: heat maps, and pairs of rows that differ in one thing."""

from collections.abc import Callable, Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cometune.figures import literal
from cometune.report.panels import OURS, panels, plain_ticks
from cometune.report.runs import Entry, Run


def best_by_value(rows: list[Entry], knob: str) -> dict[int | str, float]:
    values = sorted({row["settings"][knob] for row in rows})
    return {v: min(row["median_ms"] for row in rows if row["settings"][knob] == v) for v in values}


def varied_knobs(rows: list[Entry]) -> list[str]:
    """The knobs that took several values, the one that matters most first."""
    bests = {knob: best_by_value(rows, knob).values() for knob in rows[0]["settings"]}
    return sorted((k for k in bests if len(bests[k]) > 1), key=lambda knob: -max(bests[knob]))


def draw_heat_map(axes: Axes, rows: list[Entry]) -> None:
    across, *others = varied_knobs(rows)
    down = others[0] if others else ""
    columns = list(best_by_value(rows, across))
    lines = list(best_by_value(rows, down)) if down else [""]
    times = np.full((len(lines), len(columns)), np.nan)
    for row in rows:
        cell = lines.index(row["settings"].get(down, "")), columns.index(row["settings"][across])
        times[cell] = np.fmin(times[cell], row["median_ms"])
    speed = np.nanmin(times) / times
    image = axes.imshow(100 * speed, vmin=40, vmax=100, aspect="auto", origin="lower")
    axes.figure.colorbar(image, ax=axes, label="% of the best speed", extend="min")
    for (line, column), time in np.ndenumerate(times):
        text = "not run" if np.isnan(time) else f"{time:.3g}"
        colour = "white" if speed[line, column] < 0.8 else "black"
        axes.text(column, line, text, ha="center", va="center", fontsize=8, color=colour)
    axes.set_xticks(range(len(columns)), [literal(str(value)) for value in columns])
    axes.set_yticks(range(len(lines)), [literal(str(value)) for value in lines])
    axes.set(xlabel=literal(across), ylabel=literal(down))


def heat_maps(run: Run) -> Iterator[Figure]:
    sweeps: dict[str, list[Entry]] = {}
    for workload in run.workloads:
        for row in workload.rows:
            if row["role"] == "candidate":
                sweeps.setdefault(f"{workload.name}: {row['kernel']}", []).append(row)
    titles = [title for title, rows in sweeps.items() if varied_knobs(rows)]
    for figure, grid in panels(f"Best ms over the other knobs, on {run.device}", titles):
        for axes, title in grid:
            draw_heat_map(axes, sweeps[title])
            axes.set_title(literal(title))
        yield figure


def pairs(
    run: Run, sides: tuple[str, str], side_of: Callable[[Entry], str], twin: Callable[[Entry], str]
) -> Iterator[Figure]:
    """Plots the times of rows that are alike in `twin` and lie on opposite sides."""
    matched = []
    for workload in run.workloads:
        first, second = (
            {twin(row): row["median_ms"] for row in workload.rows if side_of(row) == side}
            for side in sides
        )
        if times := [(first[key], second[key]) for key in first if key in second]:
            matched.append((workload.name, np.array(times)))
    for figure, grid in panels(f"Above the line, {sides[0]} is faster; {run.device}", matched):
        for axes, (name, points) in grid:
            ends = [points.min() / 1.2, points.max() * 1.2]
            axes.loglog(ends, ends, color="black", linewidth=0.8)
            axes.scatter(points[:, 0], points[:, 1], s=14, color=OURS)
            axes.set(title=literal(name), xlabel=f"{sides[0]}, ms", ylabel=f"{sides[1]}, ms")
            plain_ticks(axes.xaxis, axes.yaxis)
        yield figure


def shared_against_l1(run: Run) -> Iterator[Figure]:
    # Equal settings make a pair, and so do the two baselines at their best.
    return pairs(
        run,
        ("chunked-l1", "chunked-shared"),
        lambda row: row["kernel"],
        lambda row: "best" if row["role"] == "baseline" else str(row["settings"]),
    )


def unified_against_explicit(run: Run) -> Iterator[Figure]:
    return pairs(
        run,
        ("explicit", "unified"),
        lambda row: row["settings"].get("memory", ""),
        lambda row: f"{row['kernel']} {row['settings'] | {'memory': ''}}",
    )
