"""Pictures of how the kernels stand: throughput, the roofline, and the search's progress."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cometune.figures import literal
from cometune.report.panels import ACCENT, BASELINE, OURS, panels, plain_ticks
from cometune.report.runs import Entry, Run, Workload, is_users


def label_of(row: Entry) -> str:
    """The kernel's name, or the route's where a baseline has several."""
    route = row["name"].rpartition("/")[2] if row["role"] == "baseline" else row["kernel"]
    return literal(f"{route} (tuned)" if row["role"] == "tuned" else route)


def colour_of(row: Entry) -> str:
    if is_users(row):
        return ACCENT
    return OURS if row["ours"] else BASELINE


def draw_throughput(axes: Axes, workload: Workload) -> None:
    rows = sorted(workload.standings(), key=lambda row: row["median_ms"])
    for place, row in enumerate(rows):
        rate = 1e3 / row["median_ms"]
        high, low = (1e3 / bound for bound in row["interval_ms"])
        axes.barh(
            place,
            rate,
            xerr=[[max(rate - low, 0)], [max(high - rate, 0)]],
            color=colour_of(row),
            hatch=None if row["meets_class"] else "//",
        )
        remark = "" if row["meets_class"] else ", misses the class"
        axes.text(high, place, f"  {row['median_ms']:.4g} ms{remark}", va="center", fontsize=9)
    absent = sorted(
        {entry["kernel"] for entry in workload.facts["not_run"] + workload.failures}
        - {row["kernel"] for row in rows}
    )
    for place in range(len(absent)):
        axes.text(0, len(rows) + place, "  not run", va="center", fontsize=9, style="italic")
    labels = [*map(label_of, rows), *map(literal, absent)]
    axes.set_yticks(range(len(labels)), labels)
    axes.margins(x=0.3)
    axes.set(
        title=literal(workload.name),
        xlabel="applications a second, with the median's 95% interval",
        ylim=(len(labels) - 0.4, -0.6),
    )


def throughput(run: Run) -> Iterator[Figure]:
    has_users = any(is_users(row) for workload in run.workloads for row in workload.rows)
    legend = "Ours in blue and yours in orange" if has_users else "Ours in blue"
    for figure, grid in panels(f"{legend}, on {run.device}", run.workloads):
        for axes, workload in grid:
            draw_throughput(axes, workload)
        yield figure


def draw_roofline(axes: Axes, workloads: list[Workload], bandwidth: float) -> None:
    peak = workloads[0].facts["ceiling_gflops"]
    ridge = peak / bandwidth
    intensities = [work.facts["flops"] / work.facts["least_bytes"] for work in workloads]
    span = np.array([min(*intensities, ridge) / 3, ridge, max(*intensities, ridge) * 3])
    roof = f"{bandwidth:,.0f} GB/s and {peak:,.0f} GFLOP/s"
    axes.loglog(span, np.minimum(peak, bandwidth * span), color="black", label=roof)
    for workload, intensity in zip(workloads, intensities, strict=True):
        rows = workload.standings()
        colours = [colour_of(row) for row in rows]
        axes.scatter([intensity] * len(rows), [row["gflops"] for row in rows], c=colours, zorder=3)
        axes.annotate(
            literal(workload.facts["workload"]),
            (intensity, max(row["gflops"] for row in rows)),
            xytext=(6, -10),
            textcoords="offset points",
            fontsize=9,
        )
    axes.legend(loc="upper left", fontsize=9, frameon=False)
    axes.margins(y=0.15)
    axes.set(xlabel="flops for each byte that must move", ylabel="GFLOP/s")
    plain_ticks(axes.xaxis, axes.yaxis)


def roofline(run: Run) -> Iterator[Figure]:
    bandwidth = max(run.ceilings["copy_gbps"] or 0, run.ceilings["read_gbps"] or 0)
    classes: dict[str, list[Workload]] = {}
    for workload in run.workloads:
        if bandwidth and workload.rows and workload.facts["flops"]:
            classes.setdefault(workload.facts["accuracy"], []).append(workload)
    for figure, grid in panels(f"Measured ceilings of {run.device}", list(classes), height=4.2):
        for axes, accuracy in grid:
            draw_roofline(axes, classes[accuracy], bandwidth)
            axes.set_title(f"{accuracy}: ours in blue, baselines in grey")
        yield figure


def draw_progress(axes: Axes, workload: Workload) -> None:
    history = workload.facts["evaluations"]
    clock = np.cumsum([entry["wall_seconds"] for entry in history])
    sound = np.array([entry["outcome"] in ("measured", "dropped") for entry in history])
    times = np.where(sound, [entry["total_ms"] or np.nan for entry in history], np.nan)
    axes.scatter(clock, times, s=10, color=BASELINE, label="an evaluation")
    axes.step(clock, np.fmin.accumulate(times), where="post", color=OURS, label="the best so far")
    if not sound.all():
        top = np.ones(np.count_nonzero(~sound))
        transform = axes.get_xaxis_transform()
        axes.plot(clock[~sound], 0.98 * top, "x", c=ACCENT, transform=transform, label="rejected")
    axes.legend(fontsize=9)
    axes.set(title=literal(workload.name), xlabel="seconds of searching", ylabel="ms", yscale="log")
    plain_ticks(axes.yaxis)


def progress(run: Run) -> Iterator[Figure]:
    searched = [
        workload
        for workload in run.workloads
        if any(entry["total_ms"] for entry in workload.facts["evaluations"])
    ]
    for figure, grid in panels(f"All searches, baselines' too, on {run.device}", searched):
        for axes, workload in grid:
            draw_progress(axes, workload)
        yield figure
