"""A study's table and picture."""

from dataclasses import astuple, fields
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cometune.figures import literal, save
from cometune.files import Outputs, PathLike
from cometune.study.cases import Case, Study
from cometune.tables import write_rows

PANELS = {
    "k_error_pcm": "|Δk| (pcm)",
    "pin_mean_percent": "Mean error in pin power (%)",
    "pin_largest_percent": "Largest error in pin power (%)",
    "applications": "Applications",
    "mesh_mean_percent": "Mean error in mesh power (%)",
    "mesh_largest_percent": "Largest error in mesh power (%)",
}


def _draw_panel(axes: Axes, study: Study, column: str) -> None:
    for series in dict.fromkeys(case.series for case in study.cases):
        cases = [case for case in study.cases if case.series == series]
        settings = np.array([case.setting for case in cases])
        # The standard itself has no error, and no place on a logarithmic axis.
        values = np.array([abs(getattr(case, column)) or np.nan for case in cases])
        axes.plot(settings, values, "o-", markersize=4, label=series)
        failed = [not case.converged for case in cases]
        axes.plot(settings[failed], values[failed], "kx", markersize=9)
    if any(getattr(case, column) for case in study.cases):
        axes.set_yscale("log")
    axes.set_ylabel(PANELS[column])
    axes.grid(alpha=0.3)
    if study.kind == "convergence":
        axes.set(xscale="log", xlabel="Threshold on the residual and on the change of k")
        axes.invert_xaxis()
    else:
        axes.set(xlabel="Order in space", xticks=sorted({case.setting for case in study.cases}))


def study_files(kind: str, folder: PathLike) -> tuple[Path, Path]:
    """The table and the picture."""
    return Path(folder, f"{kind}.csv"), Path(folder, f"{kind}.png")


def write_study(study: Study, folder: PathLike, *, force: bool = False) -> tuple[Path, Path]:
    """Returns the paths of the table and the picture."""
    table, picture = study_files(study.kind, folder)
    outputs = Outputs("study", force=force)
    outputs.claim([table, picture])
    write_rows(outputs, table, (column.name for column in fields(Case)), map(astuple, study.cases))

    figure = Figure(figsize=(13, 7.5), layout="constrained")
    for axes, column in zip(figure.subplots(2, 3).flat, PANELS, strict=True):
        _draw_panel(axes, study, column)
    figure.axes[0].legend()
    crosses = "" if all(case.converged for case in study.cases) else "; × did not converge"
    figure.suptitle(literal(f"{study.title}\nagainst {study.standard}{crosses}"))
    save(outputs, figure, picture)
    return table, picture
