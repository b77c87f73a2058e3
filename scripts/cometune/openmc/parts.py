"""The materials and universes of the problem being made.

Equal universes are made one object, so they are compared and hashed by identity.
"""

from dataclasses import dataclass
from typing import NamedTuple

from cometune.openmc.plane import Frame, Tile
from cometune.openmc.regions import Region


class Medium(NamedTuple):
    """A material of the model at a cell's temperature, or one of the two below."""

    material: int | str
    temperature: float | None = None


VOID = Medium("void")
BEYOND_VACUUM = Medium("beyond_vacuum")  # absorbs what crosses a vacuum surface inside a mesh


class Placed(NamedTuple):
    part: "Medium | Named"
    frame: Frame = Frame()


class Rings(NamedTuple):
    radii: tuple[float, ...]
    fills: tuple[Placed, ...]


class Array(NamedTuple):
    tile: Tile
    rows: tuple[tuple[Placed | None, ...], ...]
    outer: Placed | None


class Cells(NamedTuple):
    cells: tuple[tuple[Region, Placed], ...]
    outer: Placed | None = None


@dataclass(frozen=True, eq=False)
class Named:
    body: Rings | Array | Cells
    name: str  # wanted, and not yet unique
    origin: str  # such as "universe 3"
