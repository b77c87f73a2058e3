"""One problem on more and more threads, and on more and more ranks."""

import os
import shlex
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from statistics import fmean
from typing import Any

from matplotlib.figure import Figure

from cometune.errors import InputError
from cometune.figures import literal, save
from cometune.files import Outputs, PathLike
from cometune.program import Target, fixed_settings, generate
from cometune.study.cases import solve_anyway
from cometune.study.output import study_files
from cometune.tables import write_rows


@dataclass(frozen=True)
class Scale:
    """One configuration. Its seconds are those of the iteration, as means over the ranks."""

    series: str  # "threads" or "ranks"
    count: int
    applications_per_second: float
    speed_up: float
    efficiency: float
    computing_seconds: float
    communicating_seconds: float
    waiting_seconds: float
    solve_seconds: float  # with planning and the low-order problem
    peak_bytes: int  # of the largest rank
    histories_per_second: float | None
    generation_efficiency: float | None


@dataclass(frozen=True)
class Scaling:
    title: str
    method: str
    device: str
    cases: list[Scale]


@dataclass(frozen=True)
class _Run:
    summary: Mapping[str, Any]
    histories_per_second: float | None

    @property
    def rate(self) -> float:
        return float(self.summary["applications"] / self.summary["step_seconds"]["iteration"])


def _run(problem: Target, launcher: list[str], generation: bool, options: dict[str, Any]) -> _Run:
    options = fixed_settings(problem, options)
    histories_per_second = None
    if generation:
        library = {name: options.get(name) for name in ("histories", "seed", "space", "angle")}
        with tempfile.TemporaryDirectory() as empty:
            work = generate(
                problem, launcher=launcher, device=options["device"], cache=empty, **library
            )
        if not work["histories"]:
            raise InputError("--generation needs a problem with materials and geometry")
        histories_per_second = work["histories"] / work["seconds"]
    summary = solve_anyway(problem, options | {"launcher": launcher}).summary
    return _Run(summary, histories_per_second)


def _scale(series: str, count: int, run: _Run, first: _Run) -> Scale:
    ranks = run.summary["ranks"]
    if series == "ranks" and len(ranks) != count:
        raise InputError(f"the launcher was asked for {count} ranks, and gave {len(ranks)}")
    generation_efficiency = None
    if run.histories_per_second and first.histories_per_second:
        generation_efficiency = run.histories_per_second / first.histories_per_second / count
    return Scale(
        series=series,
        count=count,
        applications_per_second=run.rate,
        speed_up=run.rate / first.rate,
        efficiency=run.rate / first.rate / count,
        computing_seconds=fmean(rank["seconds"]["computing"] for rank in ranks),
        communicating_seconds=fmean(rank["seconds"]["communicating"] for rank in ranks),
        waiting_seconds=fmean(rank["seconds"]["waiting"] for rank in ranks),
        solve_seconds=run.summary["seconds"]["solve"],
        peak_bytes=max(rank["peak_bytes"] for rank in ranks),
        histories_per_second=run.histories_per_second,
        generation_efficiency=generation_efficiency,
    )


def _usual_counts() -> list[int]:
    """Powers of two. Half of the processors may be second threads of a core."""
    cores = max(2, len(os.sched_getaffinity(0)) // 2)
    return [2**power for power in range(1, cores.bit_length())]


def study_scaling(
    problem: Target,
    threads: Sequence[int] | None = None,
    ranks: Sequence[int] | None = None,
    launcher: str = "mpirun -n",
    generation: bool = False,
    listener: Callable[[Scale], None] = lambda _: None,
    **options: Any,
) -> Scaling:
    """Against one rank of one thread. `launcher` is followed by the count of ranks."""
    if threads is None and ranks is None:
        threads = ranks = _usual_counts()
    counts = {"threads": sorted(set(threads or ())), "ranks": sorted(set(ranks or ()))}
    if min(counts["threads"] + counts["ranks"], default=0) < 1:
        raise InputError("counts of threads and ranks must be 1 or more")
    words = shlex.split(launcher)
    if counts["ranks"] and not (words and shutil.which(words[0])):
        raise InputError(f"cannot find the launcher '{launcher}'; name another, or only --threads")
    options = {"device": "cpu", "method": "power", "max_applications": 100} | options

    # So that no run's memory or time includes making the library, all cores make it first.
    solve_anyway(problem, options | {"max_applications": 1})
    one_thread = ["env", "OMP_NUM_THREADS=1"]
    first = _run(problem, one_thread, generation, options)
    cases = [_scale("threads", 1, first, first)]
    listener(cases[-1])
    for series, wanted in counts.items():
        for count in (count for count in wanted if count > 1):
            prefix = ["env", f"OMP_NUM_THREADS={count}"]
            if series == "ranks":
                prefix = [*one_thread, *words, str(count)]
            cases.append(_scale(series, count, _run(problem, prefix, generation, options), first))
            listener(cases[-1])
    return Scaling(first.summary["title"], first.summary["method"], first.summary["device"], cases)


def write_scaling(study: Scaling, folder: PathLike, *, force: bool = False) -> tuple[Path, Path]:
    """Returns the paths of the table and the picture."""
    table, picture = study_files("scaling", folder)
    outputs = Outputs("study", force=force)
    outputs.claim([table, picture])
    write_rows(outputs, table, (column.name for column in fields(Scale)), map(astuple, study.cases))

    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    first, *others = study.cases
    counts = sorted({case.count for case in study.cases})
    axes.plot(counts, counts, "k:", label="ideal")
    for series in dict.fromkeys(case.series for case in others):
        cases = [first, *(case for case in others if case.series == series)]
        speed_ups = [case.speed_up for case in cases]
        axes.plot([case.count for case in cases], speed_ups, "o-", label=series)
    axes.set(xlabel="Threads or ranks", ylabel="Speed-up in applications/s", xticks=counts)
    axes.set_title(literal(f"{study.title}\n{study.method} on {study.device}"))
    axes.grid(alpha=0.3)
    axes.legend()
    save(outputs, figure, picture)
    return table, picture
