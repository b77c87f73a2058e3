"""Finds the cells that neutrons can reach, and the side of each boundary that they are on."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cometune.openmc.geometry import Cell, Universe, cells_in, with_regions
from cometune.openmc.inputs import Element
from cometune.openmc.parts import VOID, Medium
from cometune.openmc.plane import TOLERANCE, direction, dot, tidy
from cometune.openmc.regions import (
    Join,
    Region,
    Side,
    join,
    moved,
    reshaped,
    sides_of,
    substitute,
    surfaces_of,
    within,
)
from cometune.openmc.shapes import Line


def _boundary_sides(region: Region) -> list[Side]:
    return [side for side in sides_of(region) if side.surface.boundary]


def inner_sides(root: Universe) -> list[Side]:
    """Of each boundary surface that the root's cells use on one side only."""
    sides = dict.fromkeys(side for cell in root.cells for side in _boundary_sides(cell.region))
    return [side for side in sides if Side(side.surface, not side.positive) not in sides]


def _unwrapped(root: Universe) -> Universe:
    """Takes the cells of each universe that has boundaries of its own up into the root."""
    own = {surface.source for cell in root.cells for surface in surfaces_of(cell.region)}
    cells = []
    for cell in root.cells:
        inner, frame = cell.fill, cell.frame
        if not isinstance(inner, Universe) or frame is None:
            cells.append(cell)
            continue
        sides = (side for each in cells_in(inner) for side in _boundary_sides(each.region))
        if cell.region is not True and all(side.surface.source in own for side in sides):
            cells.append(cell)
            continue
        cells += [
            replace(
                each,
                region=join(False, [cell.region, moved(each.region, frame, cell.lift)]),
                frame=each.frame and frame.then(each.frame),
                lift=cell.lift + each.lift,
            )
            for each in inner.cells
        ]
    return root if cells == root.cells else _unwrapped(Universe(root.id, cells))


def _simplified(region: Region) -> Region:
    """A side that the whole region lies on is true wherever else it is named in it."""
    if not isinstance(region, Join):
        return region
    if region.union:
        return join(True, map(_simplified, region.terms))
    sure = [term for term in region.terms if isinstance(term, Side)]
    rest = (_simplified(within(term, sure)) for term in region.terms if isinstance(term, Join))
    return join(False, [*sure, *rest])


def _is_void(cell: Cell) -> bool:
    return cell.fill is None and cell.medium() == VOID


def _reachable(root: Universe, fissions: Callable[[Medium], bool]) -> Universe:
    """Spreads from the fuel across the surfaces that let neutrons pass.

    The first cell that meets a boundary tells its inner side. A void beyond that is a graveyard,
    and matter there is left alone unless no other surface leads to it.
    """

    def has_fuel(cell: Cell) -> bool:
        cells = cells_in(cell.fill) if cell.fill else [cell]
        return any(fissions(each.medium()) for each in cells if each.fill is None)

    inner: dict[Element, Side] = {}
    doors: set[object] = set()
    kept: dict[Cell, Region] = {}
    waiting = sorted(root.cells, key=lambda cell: (not has_fuel(cell), _is_void(cell)))
    while waiting:
        passable = (
            cell for cell in waiting if doors.intersection(surfaces_of(cell.region)) or not kept
        )
        cell = next(passable, None)
        is_connected = cell is not None
        cell = cell or waiting[0]
        waiting.remove(cell)
        region = _simplified(cell.region)
        inside = within(region, inner.values())
        if inside is False and (_is_void(cell) or not is_connected):
            continue
        sides = _boundary_sides(region)
        crossed = [
            known for side in sides if (known := inner.get(side.surface.source, side)) != side
        ]
        if inside is not False and crossed:
            region = join(False, [*dict.fromkeys(crossed), within(region, crossed)])
        for side in inner_sides(Universe(0, [replace(cell, region=region)])):
            inner.setdefault(side.surface.source, side)
        doors.update(surface for surface in surfaces_of(region) if not surface.boundary)
        kept[cell] = region
    return Universe(
        root.id, [replace(cell, region=kept[cell]) for cell in root.cells if cell in kept]
    )


def _with_regular_hexagon(root: Universe) -> Universe:
    """Six boundary planes that were typed to three digits become a regular hexagon as large."""
    outward = {}
    for side in inner_sides(root):
        if isinstance(line := side.surface.shape, Line):
            sign = -1 if side.positive else 1
            outward[side] = Line(sign * line.normal, sign * line.offset)
    normals = [line.normal for line in outward.values()]
    if len(normals) != 6 or any(
        min(abs(normals[0] * direction(60 * turns) - other) for other in normals) > 1e-9
        for turns in range(6)
    ):
        return root
    centre = sum(line.offset * line.normal for line in outward.values()) / 3
    apothems = np.array([line.offset - dot(line.normal, centre) for line in outward.values()])
    if not TOLERANCE / 10 < np.ptp(apothems) < 5e-3 * apothems.mean():
        return root

    def regular(side: Side) -> Side:
        line = side.surface.shape
        for each, given in outward.items():
            if each.surface.source == side.surface.source and isinstance(line, Line):
                offset = float(apothems.mean()) + dot(given.normal, centre)
                return reshaped(side, Line(line.normal, tidy(-offset if each.positive else offset)))
        return side

    return with_regions(root, lambda region: substitute(region, regular))


def find_domain(root: Universe, fissions: Callable[[Medium], bool]) -> Universe:
    """The root universe with every boundary that it can have, and nothing beyond them."""
    return _with_regular_hexagon(_reachable(_unwrapped(root), fissions))
