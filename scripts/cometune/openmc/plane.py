"""Frames, tiles and their sites. A point of the plane is the complex number x + iy, in cm."""

import cmath
import functools
import math
from collections.abc import Iterable
from typing import NamedTuple

from cometune.errors import InputError

TOLERANCE = 1e-6  # cm. Surfaces this close are one; the program takes such gaps as rounding.
MOST_SITES = 1_000_000
ROW_SPACING = math.sqrt(3) / 2  # of hexagons, in pitches

Site = tuple[int, int]  # steps along the normals of faces 0 and 1


def tidy(value: float, places: int = 9) -> float:
    """Without rounding noise or a negative zero, so that equal things compare equal."""
    return round(value, places) + 0.0


def tidy_point(point: complex, places: int = 9) -> complex:
    return complex(tidy(point.real, places), tidy(point.imag, places))


def dot(first: complex, second: complex) -> float:
    return first.real * second.real + first.imag * second.imag


@functools.cache
def direction(degrees: float) -> complex:
    return tidy_point(cmath.rect(1, math.radians(degrees)), 15)


class Frame(NamedTuple):
    """Where a thing lies: turned counter-clockwise, then moved to `origin`."""

    origin: complex = 0j
    degrees: float = 0.0

    def place(self, point: complex) -> complex:
        return self.origin + direction(self.degrees) * point

    def then(self, inner: "Frame") -> "Frame":
        """Where a thing lies that has the frame `inner` within this one."""
        return Frame(self.place(inner.origin), self.degrees + inner.degrees)

    def inverse(self) -> "Frame":
        return Frame(-self.origin * direction(-self.degrees), -self.degrees)

    def tidy(self) -> "Frame":
        return Frame(tidy_point(self.origin), tidy(self.degrees % 360) % 360)


class Tile(NamedTuple):
    """A rectangle or regular hexagon about the origin, whose face 0 looks east."""

    sides: int
    pitch: float
    pitch_y: float  # differs from `pitch` only in a rectangle

    def normals(self) -> list[complex]:
        return [direction(face * 360 / self.sides) for face in range(self.sides)]

    def corners(self) -> tuple[complex, ...]:
        """Face f runs from corner f - 1 to corner f."""
        return _corners(self)

    def reach(self, towards: complex) -> float:
        """How far it extends along a unit vector."""
        return max(dot(corner, towards) for corner in self.corners())

    def distance(self, point: complex) -> float:
        """To its nearest point; 0 inside."""
        if all(dot(point, normal) <= self.reach(normal) for normal in self.normals()):
            return 0.0
        corners = self.corners()
        distances = []
        for face, end in enumerate(corners):
            span = corners[face - 1] - end
            along = min(max(dot(point - end, span) / dot(span, span), 0), 1)
            distances.append(abs(point - end - along * span))
        return min(distances)

    def centre(self, site: Site) -> complex:
        i, j = site
        if self.sides == 4:
            return complex(i * self.pitch, j * self.pitch_y)
        return complex(i + j / 2, j * ROW_SPACING) * self.pitch

    def steps(self, point: complex) -> tuple[float, float]:
        """The inverse of `centre`."""
        if self.sides == 4:
            return point.real / self.pitch, point.imag / self.pitch_y
        j = point.imag / (ROW_SPACING * self.pitch)
        return point.real / self.pitch - j / 2, j

    def neighbour(self, site: Site, face: int) -> Site:
        square = ((1, 0), (0, 1), (-1, 0), (0, -1))
        hexagonal = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
        i, j = (square if self.sides == 4 else hexagonal)[face]
        return site[0] + i, site[1] + j

    def sites_around(self, points: Iterable[complex]) -> list[Site]:
        """All the sites that the points' convex hull touches, and some more."""
        spans = [
            range(math.floor(min(steps)), math.ceil(max(steps)) + 1)
            for steps in zip(*map(self.steps, points), strict=True)
        ]
        if math.prod(span.stop - span.start for span in spans) > MOST_SITES:
            raise InputError(
                f"a pitch of {self.pitch:g} cm makes more than {MOST_SITES:,} cells in one map; "
                "use a larger pitch or a closer boundary"
            )
        return [(i, j) for j in spans[1] for i in spans[0]]


@functools.cache
def _corners(tile: Tile) -> tuple[complex, ...]:
    if tile.sides == 6:
        return tuple(tile.pitch / math.sqrt(3) * direction(30 + 60 * face) for face in range(6))
    corner = complex(tile.pitch, tile.pitch_y) / 2
    return corner, -corner.conjugate(), -corner, corner.conjugate()


def lay_out(tile: Tile, sites: Iterable[Site]) -> tuple[list[list[Site]], complex]:
    """The rows of a map that holds the sites, from the north, and where its middle lies."""
    # x counts half pitches, so that hexagonal rows can be centred on one line.
    shear = 1 if tile.sides == 6 else 0
    places = [(2 * i + shear * j, j) for i, j in sites]
    xs, js = zip(*places, strict=True)
    middle = (min(xs) + max(xs)) // 2
    reaches = dict.fromkeys(range(max(js), min(js) - 1, -1), 0 if shear else max(xs) - middle)
    for x, j in places:
        reaches[j] = max(reaches[j], abs(x - middle))
    rows = []
    for j, reach in reaches.items():
        reach += (middle + reach - shear * j) % 2
        rows.append(
            [((x - shear * j) // 2, j) for x in range(middle - reach, middle + reach + 1, 2)]
        )
    y = (min(js) + max(js)) / 2 * tile.centre((0, 1)).imag
    return rows, complex(middle / 2 * tile.pitch, y)
