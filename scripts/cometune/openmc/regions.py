"""Surfaces, and the regions that their sides make."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cometune.errors import InputError
from cometune.openmc.inputs import Element
from cometune.openmc.plane import TOLERANCE, Frame, Tile, direction, dot, tidy, tidy_point


@dataclass(frozen=True)
class Line:
    """A plane along z. It is negative where normal · point < offset."""

    normal: complex
    offset: float

    def placed(self, frame: Frame) -> "Line":
        normal = self.normal * direction(frame.degrees)
        return Line(tidy_point(normal, 14), tidy(self.offset + dot(normal, frame.origin)))

    def side_of(self, tile: Tile) -> bool | None:
        """Whether a tile is on its positive side; None if it cuts the tile."""
        return None if abs(self.offset) < tile.reach(self.normal) - TOLERANCE else self.offset < 0


@dataclass(frozen=True)
class Circle:
    """A cylinder along z. It is negative inside."""

    centre: complex
    radius: float

    def placed(self, frame: Frame) -> "Circle":
        return Circle(tidy_point(frame.place(self.centre)), tidy(self.radius))

    def side_of(self, tile: Tile) -> bool | None:
        if all(abs(corner - self.centre) <= self.radius for corner in tile.corners()):
            return False
        return True if tile.distance(self.centre) >= self.radius else None


@dataclass(frozen=True)
class Level:
    """A plane across z. It is negative below."""

    z: float


@dataclass(frozen=True)
class Surface:
    """Two of the same shape are equal, whatever their ids."""

    shape: Line | Circle | Level | None  # None: it varies along z
    source: Element = field(compare=False)

    @property
    def boundary(self) -> str:
        kind = self.source.text("boundary").lower()
        if kind in ("", "transmission", "transmit"):
            return ""
        return "reflective" if kind in ("reflect", "reflecting") else kind


class Side(NamedTuple):
    surface: Surface
    positive: bool


class Join(NamedTuple):
    union: bool  # else an intersection
    terms: tuple["Region", ...]


Region = Side | Join | bool  # True is everywhere


def join(union: bool, terms: Iterable[Region]) -> Region:
    kept: list[Region] = []
    for term in terms:
        if term is union:
            return union
        if isinstance(term, Join) and term.union == union:
            kept += term.terms
        elif not isinstance(term, bool):
            kept.append(term)
    if len(kept) > 1:
        return Join(union, tuple(kept))
    return kept[0] if kept else not union


def substitute(region: Region, replace: Callable[[Side], Region]) -> Region:
    if isinstance(region, Join):
        return join(region.union, (substitute(term, replace) for term in region.terms))
    return region if isinstance(region, bool) else replace(region)


def surfaces_of(region: Region) -> Iterator[Surface]:
    if isinstance(region, Side):
        yield region.surface
    elif isinstance(region, Join):
        for term in region.terms:
            yield from surfaces_of(term)


def clip(region: Region, frame: Frame, z: float, tile: Tile) -> Region:
    """A region at height z in the tile's coordinates, with only the surfaces that cut the tile."""

    def replace(side: Side) -> Region:
        shape = side.surface.shape
        if shape is None:
            return side
        if isinstance(shape, Level):
            return (z > shape.z) == side.positive
        shape = shape.placed(frame)
        positive = shape.side_of(tile)
        if positive is None:
            return Side(Surface(shape, side.surface.source), side.positive)
        return positive == side.positive

    return substitute(region, replace)


def read_surface(element: Element) -> Side:
    """The surface's positive side in OpenMC, which may be the negative side of its shape."""
    kind = element.text("type").lower()
    axes = {"x-plane": [1.0, 0.0, 0.0], "y-plane": [0.0, 1.0, 0.0], "z-plane": [0.0, 0.0, 1.0]}
    if kind in axes or kind == "plane":
        a, b, c, d = axes.get(kind, []) + element.numbers("coeffs", 1 if kind in axes else 4)
        length = math.hypot(a, b, c)
        if abs(c) < 1e-12 * length:
            return Side(Surface(Line(complex(a, b) / length, d / length), element), True)
        if math.hypot(a, b) < 1e-12 * length:
            return Side(Surface(Level(d / c), element), c > 0)
    elif kind == "z-cylinder":
        x, y, radius = element.numbers("coeffs", 3)
        return Side(Surface(Circle(complex(x, y), abs(radius)), element), True)
    elif kind == "quadric":  # as openmc.Cylinder is written
        xx, yy, zz, xy, yz, xz, x, y, z, constant = element.numbers("coeffs", 10)
        if max(map(abs, (xx - yy, zz, xy, yz, xz, z))) < 1e-12 * abs(xx):
            centre = complex(x, y) / (-2 * xx)
            radius = math.sqrt(max(dot(centre, centre) - constant / xx, 0))
            return Side(Surface(Circle(centre, radius), element), xx > 0)
    return Side(Surface(None, element), True)


def read_region(cell: Element, sides: Mapping[int, Side]) -> Region:
    """Complements are worked in as the text is read: under one, sides and operators swap."""
    words = re.findall(r"[+-]?[0-9]+|\S", cell.text("region"))[::-1]
    malformed = InputError(f"the region of {cell.label} is malformed; write it like '1 -2 | ~(3)'")

    def take(word: str) -> bool:
        return words[-1:] == [word] and bool(words.pop())

    def read_union(complement: bool) -> Region:
        parts: list[Region] = []
        while not parts or take("|"):
            terms = [read_term(complement)]
            while words and words[-1] not in "|)":
                terms.append(read_term(complement))
            parts.append(join(complement, terms))
        return join(not complement, parts)

    def read_term(complement: bool) -> Region:
        if take("~"):
            return read_term(not complement)
        if take("("):
            inner = read_union(complement)
            if not take(")"):
                raise malformed
            return inner
        if not words or not words[-1][-1].isdecimal():
            raise malformed
        word = words.pop()
        number = abs(int(word))
        if number not in sides:
            raise InputError(f"{cell.label} uses surface {number}, which is not defined; add it")
        surface, positive = sides[number]
        return Side(surface, positive ^ word.startswith("-") ^ complement)

    region = read_union(False) if words else True
    if words:
        raise malformed
    return region
