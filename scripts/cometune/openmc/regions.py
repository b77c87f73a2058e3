"""Surfaces, and the regions that their sides make."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cometune.errors import InputError
from cometune.openmc.inputs import Element
from cometune.openmc.plane import Frame, Tile
from cometune.openmc.shapes import Level, Shape

UNKNOWN_SHAPE = "is no plane, quadric or torus"


class Slab(NamedTuple):
    """The heights within `reach` of z. No level plane lies among them."""

    z: float
    reach: float


class Boundary(NamedTuple):
    kind: str
    albedo: float = 1

    def __str__(self) -> str:
        return self.kind + (f" with an albedo of {self.albedo:g}" if self.albedo != 1 else "")


VACUUM = Boundary("vacuum")
MIRROR = Boundary("reflective")


def read_boundary(surface: Element) -> Boundary | None:
    kind = surface.text("boundary").lower()
    if kind in ("", "transmission", "transmit"):
        return None
    kind = "reflective" if kind in ("reflect", "reflecting") else kind
    if kind not in ("vacuum", "reflective", "periodic", "white"):
        raise InputError(f"{surface.label} has the unknown boundary {kind!r}; correct it")
    albedo = surface.number("albedo", 1)
    if not 0 <= albedo <= 1:
        raise InputError(f"{surface.label} has an albedo of {albedo:g}; give one from 0 to 1")
    return VACUUM if kind == "vacuum" or albedo == 0 else Boundary(kind, albedo)


@dataclass(frozen=True)
class Surface:
    """Two of the same shape are equal, whatever their ids."""

    shape: Shape | None  # None: a problem file has no such shape
    source: Element = field(compare=False)
    boundary: Boundary | None = field(default=None, compare=False)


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


def complement(region: Region) -> Region:
    if isinstance(region, Join):
        return Join(not region.union, tuple(map(complement, region.terms)))
    return not region if isinstance(region, bool) else Side(region.surface, not region.positive)


def substitute(region: Region, replace: Callable[[Side], Region]) -> Region:
    if isinstance(region, Join):
        return join(region.union, (substitute(term, replace) for term in region.terms))
    return region if isinstance(region, bool) else replace(region)


def sides_of(region: Region) -> Iterator[Side]:
    if isinstance(region, Side):
        yield region
    elif isinstance(region, Join):
        for term in region.terms:
            yield from sides_of(term)


def surfaces_of(region: Region) -> Iterator[Surface]:
    return (side.surface for side in sides_of(region))


def reshaped(side: Side, shape: Shape) -> Side:
    return Side(Surface(shape, side.surface.source, side.surface.boundary), side.positive)


def moved(region: Region, frame: Frame, lift: float = 0) -> Region:
    def move(side: Side) -> Side:
        shape = side.surface.shape
        return side if shape is None else reshaped(side, shape.placed(frame, -lift))

    return substitute(region, move)


def within(region: Region, sides: Iterable[Side]) -> Region:
    """What a region comes to among the points that lie on all those sides."""
    known = {side.surface.source: side.positive for side in sides}

    def decide(side: Side) -> Region:
        source = side.surface.source
        return known[source] == side.positive if source in known else side

    return substitute(region, decide)


def clip(region: Region, frame: Frame, slab: Slab, tile: Tile) -> Region:
    """A region from the middle of a tile and a slab, with only the surfaces that cut them."""

    def replace(side: Side) -> Region:
        shape = side.surface.shape
        if shape is None:
            return side
        if isinstance(shape, Level):
            return (slab.z > shape.z) == side.positive
        shape = shape.placed(frame, slab.z)
        positive = shape.side_of(tile, slab.reach)
        if positive is None:
            return reshaped(side, shape)
        return positive == side.positive

    return substitute(region, replace)


def read_region(cell: Element, positive_side: Callable[[int], Side | None]) -> Region:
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
        side = positive_side(number)
        if side is None:
            raise InputError(f"{cell.label} uses surface {number}, which is not defined; add it")
        return Side(side.surface, side.positive ^ word.startswith("-") ^ complement)

    region = read_union(False) if words else True
    if words:
        raise malformed
    return region
