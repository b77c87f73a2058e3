"""Reads a surface's equation, and finds which shape it has in the frame that it is used in."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from cometune.errors import InputError
from cometune.openmc.inputs import Element
from cometune.openmc.plane import direction, tidy
from cometune.openmc.shapes import (
    Ball,
    Circle,
    Level,
    Line,
    Quadric,
    Shape,
    Slope,
    Torus,
    Tube,
    form_from,
)
from cometune.shapes import Floats

ROUNDING = 1e-12  # relative


class Pose(NamedTuple):
    """Takes a point p of a fill to turn · p + shift, in the cell that it fills."""

    turn: Floats
    shift: Floats

    def then(self, inner: "Pose") -> "Pose":
        return Pose(self.turn @ inner.turn, self.turn @ inner.shift + self.shift)


UPRIGHT = Pose(np.eye(3), np.zeros(3))


def _as_meant(normal: complex) -> complex:
    """People type the sides of a hexagon with 0.866, 1.732 or 0.577."""
    three_digits = 5e-4
    exact = direction(30 * round(math.degrees(cmath.phase(normal)) / 30))
    is_slanted = exact.real != 0 and exact.imag != 0
    return exact if is_slanted and abs(normal - exact) < three_digits else normal


def _general(form: Floats, pose: Pose) -> Quadric:
    into_fill = np.eye(4)
    into_fill[:3] = np.column_stack([pose.turn.T, -pose.turn.T @ pose.shift])
    return Quadric.of(into_fill.T @ form @ into_fill)


def _about(centre: Floats, factors: Floats, constant: float, pose: Pose) -> Quadric:
    """(p − centre) · factors (p − centre) + constant."""
    form = np.diag([0.0, 0.0, 0.0, constant])
    form[:3, :3] = factors
    return _general(form, pose.then(Pose(np.eye(3), centre)))


def plane(normal: Floats, offset: float, pose: Pose) -> tuple[Shape | None, bool]:
    length = math.hypot(*normal)
    if length == 0:
        return None, True
    unit = pose.turn @ normal / length
    offset = float(offset / length + unit @ pose.shift)
    x, y, z = unit.tolist()
    if abs(z) < ROUNDING:
        return Line(_as_meant(complex(x, y)), offset), True
    if math.hypot(x, y) < ROUNDING:
        return Level(offset / z), z > 0
    return Slope(complex(x, y), z, offset), True


def _round(centre: Floats, axis: Floats, radius: float, pose: Pose) -> Shape:
    """A sphere has an axis of no length."""
    x, y, z = (pose.turn @ centre + pose.shift).tolist()
    east, north, up = (pose.turn @ axis).tolist()
    if not axis.any():
        return Ball(complex(x, y), z, radius)
    if math.hypot(east, north) < ROUNDING:
        return Circle(complex(x, y), radius)
    if abs(up) < ROUNDING:
        return Tube(Line(complex(north, -east), north * x - east * y), z, radius)
    return _about(centre, np.eye(3) - np.outer(axis, axis), -(radius**2), pose)


def _torus(coefficients: list[float], axis: Floats, pose: Pose) -> Torus:
    *centre, radius, along, across = coefficients
    x, y, z = (pose.turn @ centre + pose.shift).tolist()
    east, north, up = (pose.turn @ axis).tolist()
    return Torus(complex(x, y), z, complex(east, north), tidy(up, 14), radius, across, along)


def _quadric(coefficients: list[float], pose: Pose) -> tuple[Shape | None, bool]:
    """OpenMC writes a cylinder in this form unless it was made along an axis."""
    *linear, constant = coefficients[6:]
    form = form_from(coefficients)[:3, :3]
    if not form.any():
        return plane(np.array(linear), -constant, pose)
    scale = float(max(np.linalg.eigvalsh(form), key=abs))
    values, vectors = np.linalg.eigh(form / scale)
    is_sphere = np.allclose(values, 1, rtol=0, atol=ROUNDING)
    axis = np.zeros(3) if is_sphere else vectors[:, 0]
    centre = np.array(linear) / (-2 * scale)
    is_cylinder = np.allclose(values, [0, 1, 1], rtol=0, atol=ROUNDING)
    if not (is_sphere or is_cylinder) or abs(centre @ axis) > ROUNDING * (1 + math.hypot(*centre)):
        return _general(form_from(coefficients), pose), True
    radius = math.sqrt(max(centre @ centre - constant / scale, 0))
    return _round(centre, axis, radius, pose), scale > 0


def read_shape(surface: Element, pose: Pose) -> tuple[Shape | None, bool]:
    """None if a problem file has no such shape; and whether OpenMC's positive side is ours."""
    kind = surface.text("type").lower()
    if kind in ("x-plane", "y-plane", "z-plane"):
        return plane(np.eye(3)["xyz".index(kind[0])], surface.numbers("coeffs", 1)[0], pose)
    if kind in ("x-cylinder", "y-cylinder", "z-cylinder"):
        along = "xyz".index(kind[0])
        *centre, radius = surface.numbers("coeffs", 3)
        centre.insert(along, 0)
        return _round(np.array(centre), np.eye(3)[along], abs(radius), pose), True
    if kind == "plane":
        *normal, offset = surface.numbers("coeffs", 4)
        return plane(np.array(normal), offset, pose)
    if kind == "sphere":
        *centre, radius = surface.numbers("coeffs", 4)
        return _round(np.array(centre), np.zeros(3), abs(radius), pose), True
    if kind in ("x-cone", "y-cone", "z-cone"):
        *apex, slope_squared = surface.numbers("coeffs", 4)
        factors = np.diag([-slope_squared if axis == kind[0] else 1 for axis in "xyz"])
        return _about(np.array(apex), factors, 0, pose), True
    if kind == "quadric":
        return _quadric(surface.numbers("coeffs", 10), pose)
    if kind in ("x-torus", "y-torus", "z-torus"):
        coefficients = surface.numbers("coeffs", 6)
        if min(coefficients[3:]) <= 0:
            raise InputError(f"{surface.label} has a radius that is not above 0; correct it")
        return _torus(coefficients, np.eye(3)["xyz".index(kind[0])], pose), True
    return None, True


def read_pose(cell: Element) -> Pose | None:
    """Of a cell's fill. None if its matrix stretches."""
    values = cell.numbers("rotation", 0, 3, 9) or [0.0, 0.0, 0.0]
    shift = np.array(cell.numbers("translation", 0, 3) or [0.0, 0.0, 0.0])
    if len(values) == 9:
        into_fill = np.reshape(values, (3, 3))
        if not np.allclose(into_fill @ into_fill.T, np.eye(3), rtol=0, atol=1e-5):
            return None
        # A matrix typed to a few figures stands for the nearest true rotation.
        left, _, right = np.linalg.svd(into_fill)
        return Pose((left @ right).T, shift)
    turn = np.eye(3)
    for axis, degrees in enumerate(values):
        cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        others = [(axis + 1) % 3, (axis + 2) % 3]
        step = np.eye(3)
        step[np.ix_(others, others)] = [[cosine, -sine], [sine, cosine]]
        turn = turn @ step
    return Pose(turn, shift)
