"""Proposes grids of coarse meshes for a model, and the heights at which its layers change."""

import cmath
import functools
import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from cometune.errors import InputError
from cometune.openmc.geometry import Fill, Lattice, Universe
from cometune.openmc.plane import MOST_SITES, TOLERANCE, Frame, Tile, dot, tidy
from cometune.openmc.probing import FAR, probed_box
from cometune.openmc.regions import VACUUM, Surface, surfaces_of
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
    is_solid,
)

MOST_COVERING = 16  # squares across a boundary that cuts them


class Grid(NamedTuple):
    tile: Tile
    frame: Frame  # of site (0, 0), in the model
    description: str


def boundaries(root: Universe) -> list[Surface]:
    surfaces = (surface for cell in root.cells for surface in surfaces_of(cell.region))
    return list({(each.source, each): each for each in surfaces if each.boundary}.values())


def _needs_probing(root: Universe) -> bool:
    return any(isinstance(surface.shape, Slope | Quadric | Torus) for surface in boundaries(root))


def outline(root: Universe) -> list[complex]:
    """Points whose convex hull holds all that the boundary surfaces enclose."""
    if not _needs_probing(root):
        return corners_of([surface.shape for surface in boundaries(root)])
    low, high = probed_box(root)
    corners = [complex(x, y) for x in (low[0], high[0]) for y in (low[1], high[1])]
    return corners if (high - low)[:2].max() < FAR else []


def corners_of(shapes: Sequence[Shape | None]) -> list[complex]:
    """Where upright planes meet, and the corners of boxes around round shapes."""
    points = [
        shape.centre + shape.radius * corner
        for shape in shapes
        if isinstance(shape, Circle | Ball)
        for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)
    ]
    lines = [shape for shape in shapes if isinstance(shape, Line)]
    lines += [
        Line(shape.plane.normal, shape.plane.offset + sign * shape.radius)
        for shape in shapes
        if isinstance(shape, Tube)
        for sign in (-1, 1)
    ]
    for first, second in combinations(lines, 2):
        sine = dot(1j * first.normal, second.normal)
        if abs(sine) > 1e-3:
            points.append(1j * (second.offset * first.normal - first.offset * second.normal) / sine)
    return points


def _outermost_lattices(root: Universe) -> list[tuple[Lattice, Frame]]:
    """With their frames in the model, widest pitch first. A mere axial stack is looked through."""
    found = []
    seen = set()
    waiting: list[tuple[Fill, Frame]] = [(root, Frame())]
    while waiting:
        fill, frame = waiting.pop(0)
        if fill in seen:
            continue
        seen.add(fill)
        if isinstance(fill, Universe):
            waiting += [(c.fill, frame.then(c.frame)) for c in fill.cells if c.fill and c.frame]
        elif len(fill.levels[0]) == 1:
            inner = frame.then(fill.content_frame((0, 0)))
            waiting += [(level[0, 0], inner) for level in fill.levels]
        else:
            found.append((fill, frame.then(fill.frame)))
    return sorted(found, key=lambda item: -item[0].tile.pitch)


def _grid(sides: int, pitch: float, frame: Frame, description: str) -> Grid:
    """The grid is turned as little as its tiles allow."""
    degrees = tidy(frame.degrees) % (360 / sides)
    return Grid(Tile(sides, tidy(pitch), tidy(pitch)), Frame(frame.origin, degrees), description)


def _oblongs(tile: Tile, frame: Frame, description: str) -> Grid:
    pitches = [tidy(tile.pitch), tidy(tile.pitch_y)]
    quarter_turns, degrees = divmod(tidy(frame.degrees), 90)
    pitch, pitch_y = pitches[::-1] if quarter_turns % 2 else pitches
    return Grid(Tile(4, pitch, pitch_y), Frame(frame.origin, degrees), description)


def _squares(corner: Frame, pitch: float, description: str) -> Grid:
    return _grid(4, pitch, corner.then(Frame(complex(pitch, pitch) / 2)), description)


def _common_pitch(width: float, depth: float) -> float | None:
    """The largest square that tiles a rectangle, unless it is a small one."""
    short, long = sorted((width, depth))
    pitches = (short / parts for parts in range(1, 9) if short > TOLERANCE)
    return next((each for each in pitches if abs(math.remainder(long, each)) < TOLERANCE), None)


def _side_conditions(root: Universe) -> set[str]:
    sides = (each for each in boundaries(root) if not isinstance(each.shape, Level))
    return {each.boundary.kind for each in sides if each.boundary}


def widest_mesh(root: Universe, width: float) -> float:
    """Where no lattice sets the pitch. A mesh as critical as its core has no response."""
    fewest = 4 if "vacuum" in _side_conditions(root) else 1
    return width / max(fewest, math.ceil(width / 20))


def _boundary_grid(root: Universe, pitch: float | None) -> Grid | None:
    """Meshes from the corner of a rectangular boundary, or the one hexagon of a hexagonal one."""
    lines = [each.shape for each in boundaries(root) if isinstance(each.shape, Line)]
    if len(lines) not in (4, 6) or _needs_probing(root):
        return None
    frame = Frame(0j, math.degrees(cmath.phase(lines[0].normal)) % (360 / len(lines)))
    points = [frame.inverse().place(point) for point in outline(root)]
    if not points:
        return None
    if len(lines) == 6:
        centre = frame.place(sum(points) / len(points))
        width = 2 * abs(lines[0].offset - dot(lines[0].normal, centre))
        hexagon = _grid(6, width, Frame(centre, frame.degrees), "hexagons as large as the boundary")
        is_whole_core = _side_conditions(root) == {"vacuum"}
        return hexagon if pitch is None and width > TOLERANCE and not is_whole_core else None
    xs, ys = [point.real for point in points], [point.imag for point in points]
    widths = max(xs) - min(xs), max(ys) - min(ys)
    if pitch is None:
        pitch = _common_pitch(*widths)
        if pitch and not _outermost_lattices(root):
            pitch /= math.ceil(pitch / widest_mesh(root, max(widths)) - 1e-6)
    corner = frame.then(Frame(complex(min(xs), min(ys))))
    if pitch:
        return _squares(corner, pitch, "squares that tile the boundary")
    if min(widths) < TOLERANCE:
        return None
    widest = max(widths) if _outermost_lattices(root) else widest_mesh(root, max(widths))
    tile = Tile(4, *(width / math.ceil(width / widest - 1e-6) for width in widths))
    return _oblongs(tile, corner.then(Frame(tile.corners()[0])), "oblongs that tile the boundary")


def covering_grid(root: Universe, pitch: float | None) -> Grid:
    """Squares over a boundary that may cut them. They start at its mirrors, if it has any."""
    mirrors = [each.shape for each in boundaries(root) if each.boundary != VACUUM]
    lines = [shape for shape in mirrors if isinstance(shape, Line)]
    points = outline(root)
    corner, widths = [], []
    for axis in (1 + 0j, 1j):
        reaches = [dot(point, axis) for point in points]
        planes = [
            line.offset * dot(line.normal, axis)
            for line in lines
            if abs(dot(line.normal, 1j * axis)) < 1e-12
        ]
        corner.append(min(planes or reaches))
        widths.append(max(reaches) - min(reaches))
    width = max(*widths, 1e-3)
    # Each mesh that the boundary cuts is one of a kind, with a response of its own.
    pitch = pitch or max(widest_mesh(root, width), width / MOST_COVERING)
    return _squares(Frame(complex(*corner)), pitch, "squares that cover the boundary")


def propose_grids(root: Universe, pitch: float | None) -> Iterator[Grid]:
    """Best first. `pitch` asks for squares of that size."""
    lattices = _outermost_lattices(root)
    for lattice, frame in lattices[:1]:
        tile, label = lattice.tile, lattice.source.label
        corner = frame.then(Frame(tile.corners()[2]))
        if tile.sides == 6:
            if pitch is None:
                yield _grid(6, tile.pitch, frame, f"the cells of {label}")
        elif pitch is not None:
            yield _squares(corner, pitch, f"squares from the corner of {label}")
        else:
            yield _oblongs(tile, frame, f"the cells of {label}")
            # Planes of symmetry may run through the middles of the cells on every side.
            quarter = Tile(4, tile.pitch / 2, tile.pitch_y / 2)
            middle = corner.then(Frame(quarter.corners()[0]))
            yield _oblongs(quarter, middle, f"the quartered cells of {label}")
    if grid := _boundary_grid(root, pitch):
        yield grid
    is_round = any(not isinstance(each.shape, Line | Level) for each in boundaries(root))
    if is_round or not lattices or _side_conditions(root) == {"vacuum"}:
        yield covering_grid(root, pitch)


def axial_ends(root: Universe) -> list[float]:
    """The heights at which boundary surfaces may end the model."""
    ends = []
    for shape in (surface.shape for surface in boundaries(root)):
        if isinstance(shape, Level):
            ends.append(shape.z)
        elif isinstance(shape, Ball | Tube):
            ends += [shape.z - shape.radius, shape.z + shape.radius]
    return ends + probed_ends(root)


def probed_ends(root: Universe) -> list[float]:
    """Heights beyond which no cell lies, where only probing can tell them."""
    if not _needs_probing(root):
        return []
    return [tidy(corner[2]) for corner in probed_box(root) if abs(corner[2]) < FAR / 2]


@functools.cache
def _has_solids(fill: Fill | None) -> bool:
    if isinstance(fill, Lattice):
        return any(map(_has_solids, [fill.outer, *chain(*map(dict.values, fill.levels))]))
    return fill is not None and any(
        _has_solids(cell.fill) or any(is_solid(each.shape) for each in surfaces_of(cell.region))
        for cell in fill.cells
    )


def axial_cuts(root: Universe, low: float, high: float) -> list[float]:
    """The heights between `low` and `high` of level planes and of lattices' levels, in order."""

    @functools.cache
    def cuts(fill: Fill, low: float, high: float) -> frozenset[float]:
        found: set[float] = set()

        def add(inner: Fill, lift: float, low: float, high: float) -> None:
            found.update(z + lift for z in cuts(inner, tidy(low - lift), tidy(high - lift)))

        if isinstance(fill, Universe):
            for cell in fill.cells:
                shapes = (surface.shape for surface in surfaces_of(cell.region))
                found.update(shape.z for shape in shapes if isinstance(shape, Level))
                if cell.fill is not None:
                    add(cell.fill, cell.lift, low, high)
        elif fill.height is None:
            for inner in {*fill.levels[0].values(), fill.outer}:
                if inner is not None:
                    add(inner, 0, low, high)
        else:
            height = fill.height
            indices = range(len(fill.levels))
            if (
                fill.outer
                and math.isfinite(high - low)
                and (_has_solids(fill.outer) or cuts(fill.outer, -height / 2, height / 2))
            ):
                if high - low > MOST_SITES * height:
                    raise InputError(f"{fill.source.label} makes too many layers; use fewer")
                first, last = (math.floor((z - fill.bottom) / height) for z in (low, high))
                indices = range(first, last + 1)
            for index in indices:
                floor = fill.bottom + index * height
                found.update((floor, floor + height))
                for inner in {*fill.level_at(floor + height / 2)[0].values(), fill.outer}:
                    if inner is not None:
                        add(inner, floor + height / 2, floor, floor + height)
        return frozenset(z for z in found if low + TOLERANCE < z < high - TOLERANCE)

    distinct: list[float] = []
    for z in sorted(cuts(root, low, high)):
        if not distinct or z - distinct[-1] > TOLERANCE:
            distinct.append(z)
    return distinct
