"""What every matplotlib picture here shares."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cometune.errors import InputError
from cometune.files import Outputs, PathLike


def literal(text: str) -> str:
    """Keeps matplotlib from reading a user's text as a formula."""
    return text.replace("$", r"\$")


def label_map(axes: Axes, title: str) -> None:
    axes.set(title=literal(title), xlabel="x, east (cm)", ylabel="y, north (cm)", aspect="equal")
    axes.autoscale_view()


def picture_format(file: PathLike) -> str:
    kind = Path(file).suffix.lower().removeprefix(".")
    if kind not in ("png", "svg", "pdf"):
        raise InputError(f"cannot draw to {file}; name a .png, .svg or .pdf file")
    return kind


def save(outputs: Outputs, figure: Figure, file: PathLike) -> None:
    kind = picture_format(file)
    with outputs.staged(file) as stage:
        figure.savefig(stage, format=kind, dpi=130)
