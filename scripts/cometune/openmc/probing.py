"""Asks where a universe's cells are by trying points, which works whatever their shapes."""

import functools

import numpy as np
from numpy.typing import NDArray

from cometune.openmc.geometry import Universe
from cometune.openmc.regions import Region, Side
from cometune.openmc.shapes import (
    Ball,
    Circle,
    Level,
    Line,
    Slope,
    Torus,
    Tube,
    UpToQuadric,
    form_from,
)
from cometune.shapes import Floats

FAR = 1e5  # cm, the longest length of a problem file


def _linear(plane: Line | Level | Slope) -> Floats:
    if isinstance(plane, Level):
        return np.array([0, 0, 1, -plane.z])
    rise = plane.normal_z if isinstance(plane, Slope) else 0
    return np.array([plane.normal.real, plane.normal.imag, rise, -plane.offset])


@functools.cache
def form_of(shape: UpToQuadric) -> Floats:
    """The matrix F for which p · F p is negative on the negative side, with p = (x, y, z, 1)."""
    if isinstance(shape, Line | Level | Slope):
        return form_from([0] * 6 + _linear(shape).tolist())
    if not isinstance(shape, Circle | Ball | Tube):
        return form_from(shape.factors)
    # The squares of the distances from two or three planes add up to that of the radius.
    planes: list[Line | Level] = [] if isinstance(shape, Circle) else [Level(shape.z)]
    if isinstance(shape, Tube):
        planes.append(shape.plane)
    else:
        planes += [Line(1, shape.centre.real), Line(1j, shape.centre.imag)]
    rows = np.array([_linear(plane) for plane in planes])
    return rows.T @ rows - np.diag([0, 0, 0, shape.radius**2])


def holds(region: Region, points: Floats) -> NDArray[np.bool_]:
    """By point, of [point, x y z]. A shape that is not known holds all on both of its sides."""
    if isinstance(region, bool):
        return np.full(len(points), region)
    if not isinstance(region, Side):
        terms = (holds(term, points) for term in region.terms)
        return functools.reduce(np.logical_or if region.union else np.logical_and, terms)
    if region.surface.shape is None:
        return holds(True, points)
    if isinstance(region.surface.shape, Torus):
        return np.asarray((region.surface.shape.clearances(points) > 0) == region.positive)
    extended = np.column_stack([points, np.ones(len(points))])
    values = (extended @ form_of(region.surface.shape) * extended).sum(axis=1)
    return np.asarray((values > 0) == region.positive)


def _inside(root: Universe, low: Floats, high: Floats, count: int) -> Floats:
    points = np.random.default_rng(0).uniform(low, high, (count, 3))
    return np.asarray(points[np.any([holds(cell.region, points) for cell in root.cells], axis=0)])


@functools.cache
def points_in(root: Universe) -> Floats:
    """Some thousands, from all over its cells. Boxes of every size find the first few."""
    reaches = np.geomspace(0.01, FAR, 29)[:, None] * np.ones(3)
    points = np.concatenate([_inside(root, -reach, reach, 2000) for reach in reaches])
    for _ in range(12 if len(points) else 0):
        low, high = points.min(axis=0), points.max(axis=0)
        margin = (high - low) / 4 + 0.01
        more = _inside(root, np.maximum(low - margin, -FAR), np.minimum(high + margin, FAR), 5000)
        points = np.concatenate([points, more])
    return points


@functools.cache
def lies_on(root: Universe, side: Side) -> bool:
    """Whether all of its cells do."""
    return bool(holds(side, points_in(root)).all())


def probed_box(root: Universe) -> tuple[Floats, Floats]:
    """The low and the high corner of a box that holds its cells with a margin, or else zeros."""
    points = points_in(root) if len(points_in(root)) else np.zeros((1, 3))
    low, high = points.min(axis=0), points.max(axis=0)
    return low - (high - low) / 20, high + (high - low) / 20
