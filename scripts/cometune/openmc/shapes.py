"""The shapes of surfaces, and how each lies to a prism: a tile within `reach` of z = 0."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cometune.openmc.plane import TOLERANCE, Frame, Tile, direction, dot, tidy, tidy_point
from cometune.shapes import Floats

# Each shape's `placed(frame, z)` is the shape in a frame, with heights measured from z. Its
# `side_of(tile, reach)` tells whether a prism is on its positive side, or is None if it cuts it.


def _side_of_plane(offset: float, spread: float) -> bool | None:
    return None if abs(offset) < spread - TOLERANCE else offset < 0


def _side_of_round(radius: float, nearest: float, farthest: float) -> bool | None:
    if farthest <= radius + TOLERANCE:
        return False
    return True if nearest >= radius - TOLERANCE else None


def _distances(offset: float, spread: float) -> tuple[float, float]:
    """The least and the greatest, from `offset` to the stretch within `spread` of 0."""
    return max(abs(offset) - spread, 0), abs(offset) + spread


def _distances_to(tile: Tile, point: complex) -> tuple[float, float]:
    return tile.distance(point), max(abs(corner - point) for corner in tile.corners())


@dataclass(frozen=True)
class Line:
    """A plane along z. It is negative where normal · point < offset."""

    normal: complex
    offset: float

    def placed(self, frame: Frame, _z: float = 0) -> "Line":
        normal = self.normal * direction(frame.degrees)
        return Line(tidy_point(normal, 14), tidy(self.offset + dot(normal, frame.origin)))

    def side_of(self, tile: Tile, _reach: float) -> bool | None:
        return _side_of_plane(self.offset, tile.reach(self.normal))


@dataclass(frozen=True)
class Circle:
    """A cylinder along z. Like all round shapes, it is negative inside."""

    centre: complex
    radius: float

    def placed(self, frame: Frame, _z: float) -> "Circle":
        return Circle(tidy_point(frame.place(self.centre)), tidy(self.radius))

    def side_of(self, tile: Tile, _reach: float) -> bool | None:
        return _side_of_round(self.radius, *_distances_to(tile, self.centre))


@dataclass(frozen=True)
class Level:
    """A plane across z. It is negative below. Layers end on it, so it cuts no prism."""

    z: float

    def placed(self, _frame: Frame, z: float) -> "Level":
        return Level(tidy(self.z - z))


@dataclass(frozen=True)
class Slope:
    """Any other plane. It is negative where normal · point + normal_z z < offset."""

    normal: complex
    normal_z: float
    offset: float

    def placed(self, frame: Frame, z: float) -> "Slope":
        line = Line(self.normal, self.offset - self.normal_z * z).placed(frame)
        return Slope(line.normal, tidy(self.normal_z, 14), line.offset)

    def side_of(self, tile: Tile, reach: float) -> bool | None:
        return _side_of_plane(self.offset, tile.reach(self.normal) + abs(self.normal_z) * reach)


@dataclass(frozen=True)
class Ball:
    centre: complex
    z: float
    radius: float

    def placed(self, frame: Frame, z: float) -> "Ball":
        return Ball(tidy_point(frame.place(self.centre)), tidy(self.z - z), tidy(self.radius))

    def side_of(self, tile: Tile, reach: float) -> bool | None:
        across, up = _distances_to(tile, self.centre), _distances(self.z, reach)
        return _side_of_round(self.radius, *map(math.hypot, across, up))


@dataclass(frozen=True)
class Tube:
    """A cylinder on its side, whose axis lies in `plane` at the height z."""

    plane: Line
    z: float
    radius: float

    def placed(self, frame: Frame, z: float) -> "Tube":
        plane = self.plane.placed(frame)
        # One tube has one description, whichever way round it was laid.
        if (plane.normal.real, plane.normal.imag) < (0, 0):
            plane = Line(-plane.normal, -plane.offset).placed(Frame())
        return Tube(plane, tidy(self.z - z), tidy(self.radius))

    def side_of(self, tile: Tile, reach: float) -> bool | None:
        across = _distances(self.plane.offset, tile.reach(self.plane.normal))
        return _side_of_round(self.radius, *map(math.hypot, across, _distances(self.z, reach)))


# The rows and columns in a form of the factors of x², y², z², xy, yz, xz, x, y, z and 1.
_TERMS = (0, 1, 2, 0, 1, 0, 0, 1, 2, 3), (0, 1, 2, 1, 2, 2, 3, 3, 3, 3)


def form_from(factors: Sequence[float]) -> Floats:
    """The symmetric matrix F of a quadric, whose value at p = (x, y, z, 1) is p · F p."""
    form = np.zeros((4, 4))
    form[_TERMS] = factors
    return (form + form.T) / 2


def _small_boxes(tile: Tile, reach: float) -> tuple[Floats, Floats]:
    """The centres of boxes that cover a prism, and their half-widths."""
    count = 8
    half = np.array([tile.reach(1), tile.reach(1j), reach]) / count
    return (np.indices((count,) * 3).reshape(3, -1).T * 2 + 1 - count) * half, half


@dataclass(frozen=True)
class Quadric:
    """Any other surface of the second degree, such as a cone."""

    factors: tuple[float, ...]

    @staticmethod
    def of(form: Floats) -> "Quadric":
        factors = (2 * form - np.diag(np.diag(form)))[_TERMS]
        return Quadric(tuple(tidy(each, 12) for each in factors / np.abs(factors[:6]).max()))

    @property
    def varies_along_z(self) -> bool:
        return bool(form_from(self.factors)[2].any())

    def placed(self, frame: Frame, z: float) -> "Quadric":
        back = frame.inverse()
        turn = direction(back.degrees)
        into_own = np.eye(4)
        into_own[:2, :2] = [[turn.real, -turn.imag], [turn.imag, turn.real]]
        into_own[:3, 3] = back.origin.real, back.origin.imag, z
        return Quadric.of(into_own.T @ form_from(self.factors) @ into_own)

    def side_of(self, tile: Tile, reach: float) -> bool | None:
        """Bounds its value in small boxes by Taylor's series, so it may also be None nearby."""
        centres, half = _small_boxes(tile, reach)
        points = np.column_stack([centres, np.ones(len(centres))])
        form = form_from(self.factors)
        slopes = points @ form
        values = (slopes * points).sum(axis=1)
        spreads = 2 * np.abs(slopes[:, :3]) @ half + half @ np.abs(form[:3, :3]) @ half
        if (values > spreads).all():
            return True
        return False if (values < -spreads).all() else None


@dataclass(frozen=True)
class Torus:
    """Its tube is an ellipse, with the radii `across` and `along` the axis."""

    centre: complex
    z: float
    axis: complex
    axis_z: float
    radius: float
    across: float
    along: float

    def placed(self, frame: Frame, z: float) -> "Torus":
        centre = tidy_point(frame.place(self.centre))
        axis = tidy_point(self.axis * direction(frame.degrees), 14)
        return replace(self, centre=centre, z=tidy(self.z - z), axis=axis)

    def clearances(self, points: Floats) -> Floats:
        """Negative inside, and no larger in size than each point's distance from the surface."""
        offsets = points - [self.centre.real, self.centre.imag, self.z]
        axis = np.array([self.axis.real, self.axis.imag, self.axis_z])
        from_axis = np.linalg.norm(np.cross(offsets, axis), axis=1)
        scaled = np.hypot((from_axis - self.radius) / self.across, offsets @ axis / self.along)
        return np.asarray((scaled - 1) * min(self.across, self.along))

    def side_of(self, tile: Tile, reach: float) -> bool | None:
        """It may also be None nearby."""
        centres, half = _small_boxes(tile, reach)
        clearances, spread = self.clearances(centres), math.hypot(*half)
        if (clearances > spread).all():
            return True
        return False if (clearances < -spread).all() else None


UpToQuadric = Line | Circle | Level | Slope | Ball | Tube | Quadric
Shape = UpToQuadric | Torus


def is_solid(shape: Shape | None) -> bool:
    """Whether its section changes with height, other than at one level."""
    if isinstance(shape, Quadric):
        return shape.varies_along_z
    return isinstance(shape, Slope | Ball | Tube | Torus)
