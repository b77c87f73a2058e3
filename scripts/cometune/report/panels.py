"""Figures made of a grid of panels."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from cometune.figures import literal

# Okabe and Ito's colours, which stay apart for colour-blind readers.
OURS = "#0072b2"
BASELINE = "#999999"
ACCENT = "#d55e00"

Item = TypeVar("Item")


def panels(
    title: str, items: Sequence[Item], height: float = 3.4
) -> Iterator[tuple[Figure, list[tuple[Axes, Item]]]]:
    """Figures with a panel for each item: two abreast, and at most twelve a figure."""
    for first in range(0, len(items), 12):
        some = items[first : first + 12]
        columns = min(len(some), 2)
        rows = math.ceil(len(some) / columns)
        figure = Figure(figsize=(6 * columns + 1, height * rows + 0.4), layout="constrained")
        figure.suptitle(literal(title))
        grid = [figure.add_subplot(rows, columns, index + 1) for index in range(len(some))]
        for axes in grid:
            axes.spines[["top", "right"]].set_visible(False)
        yield figure, list(zip(grid, some, strict=True))


def plain_ticks(*log_axes: Axis) -> None:
    """Labels logarithmic axes with ordinary numbers, however few decades they span."""
    for axis in log_axes:
        low, high = axis.get_view_interval()
        steps = (1, 2, 5) if high < 1000 * low else (1,)
        axis.set_major_locator(LogLocator(subs=steps) if high > 10 * low else MaxNLocator(6))
        axis.set_major_formatter("{x:,.10g}")
        axis.set_minor_formatter(NullFormatter())
