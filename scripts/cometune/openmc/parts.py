"""The materials and universes of the problem being made.

Equal universes are made one object, so they are compared and hashed by identity.
"""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from cometune.openmc.plane import Frame, Tile
from cometune.openmc.regions import Region, surfaces_of
from cometune.openmc.shapes import is_solid


class Medium(NamedTuple):
    """A material of the model at a cell's temperature and density, or one of the two below."""

    material: int | str
    temperature: float | None = None
    density: float | None = None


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
    cell_labels: tuple[str, ...] = ()  # of the model's cells, as the body lists them

    def fills(self) -> list[Placed]:
        body = self.body
        if isinstance(body, Rings):
            return list(body.fills)
        if isinstance(body, Array):
            return [fill for row in [*body.rows, [body.outer]] for fill in row if fill]
        return [fill for _, fill in body.cells] + ([body.outer] if body.outer else [])

    @functools.cached_property
    def varies_along_z(self) -> bool:
        cells = self.body.cells if isinstance(self.body, Cells) else ()
        shapes = (surface.shape for region, _ in cells for surface in surfaces_of(region))
        return any(map(is_solid, shapes)) or any_varies(self.fills())


def any_varies(fills: Iterable[Placed]) -> bool:
    """Whether any of them varies along z."""
    return any(isinstance(part, Named) and part.varies_along_z for part, _ in fills)
