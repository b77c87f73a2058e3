"""Closes a model that is open or endless along an axis, in a way that leaves its k as it is."""

import functools
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise, product
from xml.etree import ElementTree

import numpy as np

from cometune.openmc.domain import inner_sides
from cometune.openmc.geometry import Fill, Lattice, Universe, with_regions
from cometune.openmc.grids import corners_of, widest_mesh
from cometune.openmc.inputs import Element
from cometune.openmc.parts import Medium
from cometune.openmc.plane import direction, tidy
from cometune.openmc.probing import form_of, holds
from cometune.openmc.regions import (
    MIRROR,
    VACUUM,
    Boundary,
    Side,
    Surface,
    join,
    surfaces_of,
    within,
)
from cometune.openmc.shapes import Ball, Circle, Level, Line, Shape, Tube, UpToQuadric

# In cm. A boundary beyond ENDLESS stands for none, in a model that otherwise lies within NEAR.
NEAR = 1e3
ENDLESS = 1e4
USUAL_WIDTH = 10  # cm, of a mesh of an infinite medium


def _surfaces(root: Universe) -> list[Surface]:
    return list({each.source: each for c in root.cells for each in surfaces_of(c.region)}.values())


def _distance(shape: Shape | None) -> float:
    """From the origin."""
    if isinstance(shape, Line):
        return abs(shape.offset)
    if isinstance(shape, Level):
        return abs(shape.z)
    if isinstance(shape, Circle | Ball):
        return abs(shape.radius - abs(shape.centre))
    return abs(shape.radius - abs(shape.plane.offset)) if isinstance(shape, Tube) else 0


def _without(root: Universe, sides: list[Side]) -> Universe:
    return with_regions(root, lambda region: within(region, sides)) if sides else root


def _without_far_surfaces(root: Universe, notes: list[str]) -> Universe:
    far = [surface for surface in _surfaces(root) if _distance(surface.shape) > NEAR]
    if any(_distance(surface.shape) < ENDLESS for surface in far):
        return root
    near = _without(
        root, [Side(each, bool(holds(Side(each, True), np.zeros((1, 3)))[0])) for each in far]
    )
    if not near.cells:
        return root
    if leaking := [each.source.label for each in far if each.boundary == VACUUM]:
        notes.append(f"the vacuum at {', '.join(leaking)} is so far away that it counts as none")
    return near


def _is_across(shape: Shape | None, axis: int) -> bool:
    """Whether it is a plane across x, y or z."""
    if axis == 2:
        return isinstance(shape, Level)
    return isinstance(shape, Line) and abs((shape.normal.imag, shape.normal.real)[axis]) < 1e-12


def _idle_ends(root: Universe, axis: int) -> list[Side] | None:
    """The planes that close x or y without any effect, or None if the model varies along it."""
    ends = [
        side
        for side in inner_sides(root)
        if _is_across(side.surface.shape, axis)
        and side.surface.boundary in (MIRROR, Boundary("periodic"))
        and not any(_is_across(each.shape, 1 - axis) for each in _partners(root, side.surface))
    ]
    sources = {side.surface.source for side in ends}

    @functools.cache
    def is_uniform(fill: Fill | None, degrees: float) -> bool:
        if fill is None or isinstance(fill, Lattice):
            return fill is None
        along = direction(90 * axis - degrees)
        return all(
            cell.frame is not None
            and is_uniform(cell.fill, degrees + cell.frame.degrees)
            and all(
                isinstance(each.shape, UpToQuadric)
                and np.abs(form_of(each.shape)[:, :2] @ [along.real, along.imag]).max() < 1e-9
                for each in surfaces_of(cell.region)
                if each.source not in sources
            )
            for cell in fill.cells
        )

    return ends if is_uniform(root, 0) else None


def _partners(root: Universe, surface: Surface) -> list[Surface]:
    """The surfaces that a periodic one may lead to, unless it has its opposite."""
    periodic = [each for each in _surfaces(root) if each.boundary == surface.boundary != MIRROR]
    named = surface.source.integers("periodic_surface_id")
    if named:
        return [each for each in periodic if each.source.integer("id") in named]
    return periodic if len(periodic) == 2 else []


def _marks(root: Universe, axis: int) -> list[float]:
    """The coordinates along an axis at which the root's surfaces lie, end or meet, in order."""
    shapes = [surface.shape for surface in _surfaces(root)]
    marks = [(point.real, point.imag)[axis] for point in corners_of(shapes) if axis < 2]
    for shape in shapes:
        if isinstance(shape, Line) and _is_across(shape, axis):
            marks.append(shape.offset * (shape.normal.real, shape.normal.imag)[axis])
        elif isinstance(shape, Tube) and _is_across(shape.plane, axis):
            middle = shape.plane.offset * (shape.plane.normal.real, shape.plane.normal.imag)[axis]
            marks += [middle - shape.radius, middle + shape.radius]
        elif isinstance(shape, Level) and axis == 2:
            marks.append(shape.z)
        elif isinstance(shape, Ball | Tube) and axis == 2:
            marks += [shape.z - shape.radius, shape.z + shape.radius]
    return sorted(set(marks))


def _closed(
    root: Universe, axis: int, ends: Iterable[tuple[float, int]], how: Boundary
) -> Universe:
    """Each end is a coordinate, and the sign of the direction in which the model ends there."""
    sides = []
    for place, sign in ends:
        shape = Level(tidy(place)) if axis == 2 else Line(direction(90 * axis), tidy(place))
        xml = ElementTree.Element("surface", id="0", name=f"added at {'xyz'[axis]} = {place:.6g}")
        sides.append(Side(Surface(shape, Element(xml), how), sign < 0))
    cells = [replace(cell, region=join(False, [cell.region, *sides])) for cell in root.cells]
    return Universe(root.id, cells)


def _reflectors_cut(
    root: Universe, axes: list[int], depth_of: Callable[[Medium], float], notes: list[str]
) -> Universe:
    """Ends a material that goes on for ever where no neutron would come back from."""
    marks = [_marks(root, axis) for axis in range(3)]
    probes = [
        [(low + high) / 2 for low, high in pairwise([each[0] - 2, *each, each[-1] + 2])]
        if each
        else [0.0]
        for each in marks
    ]
    given = root
    for axis, end in product(axes, (0, -1)):
        most = 40
        across = [each[:: len(each) // most + 1] + each[-1:] for each in probes]
        across[axis] = [probes[axis][end]]
        points = np.array(list(product(*across)))
        cells = [cell for cell in given.cells if marks[axis] and holds(cell.region, points).any()]
        depth = max((math.inf if c.fill else depth_of(c.medium()) for c in cells), default=math.inf)
        if depth < ENDLESS:
            sign = 1 if end else -1
            place = marks[axis][end] + sign * math.ceil(depth)
            root = _closed(root, axis, [(place, sign)], VACUUM)
            notes.append(
                f"{cells[0].source.label} has no end, and is cut at {'xyz'[axis]} = {place:.6g} "
                "cm, from where no neutron would return"
            )
    return root


def close_model(
    root: Universe, pitch: float | None, depth_of: Callable[[Medium], float]
) -> tuple[Universe, list[str]]:
    """Also returns warnings. Along x or y, a model that does not vary becomes one mesh wide."""
    notes: list[str] = []
    root = _without_far_surfaces(root, notes)
    idle = {axis: ends for axis in (0, 1) if (ends := _idle_ends(root, axis)) is not None}
    marks = {axis: _marks(root, axis) for axis in idle}
    root = _without(root, [side for ends in idle.values() for side in ends])
    root = _reflectors_cut(root, [axis for axis in range(3) if axis not in idle], depth_of, notes)

    spans = [_marks(root, axis) for axis in (0, 1) if axis not in idle]
    if spans and len(spans[0]) > 1:
        width = pitch or widest_mesh(root, spans[0][-1] - spans[0][0])
    else:
        lengths = [each[-1] - each[0] for each in marks.values() if len(each) > 1]
        width = pitch or min([*lengths, 2 * USUAL_WIDTH] if lengths else [USUAL_WIDTH])
    for axis, own in marks.items():
        middle = (own[0] + own[-1]) / 2 if own else 0
        root = _closed(root, axis, [(middle - width / 2, -1), (middle + width / 2, 1)], MIRROR)
    return root, notes
