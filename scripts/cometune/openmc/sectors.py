"""Sees a model between two planes, or beside one, as a sector of a symmetric whole."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from cometune.errors import InputError
from cometune.openmc.domain import inner_sides
from cometune.openmc.geometry import Universe
from cometune.openmc.grids import Grid, corners_of, outline
from cometune.openmc.plane import TOLERANCE, Frame, Site, Tile, direction, dot
from cometune.openmc.regions import MIRROR, Side, Surface, join, moved, within
from cometune.openmc.shapes import Line


def _outward(side: Side) -> Line:
    line = side.surface.shape
    assert isinstance(line, Line)
    return Line(-line.normal, -line.offset) if side.positive else line


def _is_whole(number: float, tolerance: float = 1e-6) -> bool:
    return abs(math.remainder(number, 1)) < tolerance


@dataclass(frozen=True)
class Sector:
    sides: tuple[Side, ...]  # the inner ones of its planes
    apex: complex
    count: int  # of sectors in the whole
    mirrored: bool

    def holds(self, point: complex) -> bool:
        lines = map(_outward, self.sides)
        return all(dot(line.normal, point) < line.offset + TOLERANCE for line in lines)

    def images(self, point: complex) -> list[complex]:
        offsets = [point - self.apex]
        if self.mirrored:
            normal = _outward(self.sides[0]).normal
            offsets.append(offsets[0] - 2 * dot(offsets[0], normal) * normal)
        turns = self.count // len(offsets)
        return [
            self.apex + direction(360 * n / turns) * each for n in range(turns) for each in offsets
        ]

    def _image_steps(self, grid: Grid, site: Site) -> list[tuple[float, float]]:
        images = self.images(grid.frame.place(grid.tile.centre(site)))
        return [grid.tile.steps(grid.frame.inverse().place(image)) for image in images]

    def image_sites(self, grid: Grid, site: Site) -> list[Site]:
        return [(round(i), round(j)) for i, j in self._image_steps(grid, site)]

    def keeps(self, grid: Grid) -> bool:
        """Whether it takes the grid's meshes onto each other."""
        steps = (
            each for site in [(0, 0), (1, 0), (0, 1)] for each in self._image_steps(grid, site)
        )
        return all(_is_whole(i) and _is_whole(j) for i, j in steps)

    def symmetry(
        self, tile: Tile, rows: list[list[Site]], frame: Frame
    ) -> tuple[dict[str, Any], complex] | None:
        """The core's `symmetry`, and its centre on the grid, whose frame is given."""
        name = {2: "half", 4: "quarter", 8: "eighth"}.get(self.count, 360 // self.count)
        keys = {"sector": name, "kind": "mirrored" if self.mirrored else "rotational"}
        apex = frame.inverse().place(self.apex)
        if tile.sides == 4:
            normal = _outward(self.sides[0]).normal * direction(-frame.degrees)
            first, last = tile.centre(rows[0][0]), tile.centre(rows[-1][-1])
            for word, towards in _SIDES if self.count == 2 else _CORNERS:
                for through, inset in [("edges", 0), ("middles", 1)]:
                    x = towards.real * (len(rows[0]) - inset) / 2 * tile.pitch
                    y = towards.imag * (len(rows) - inset) / 2 * tile.pitch_y
                    centre = (first + last) / 2 + complex(x, y)
                    miss = abs(centre - apex)
                    if self.count == 2:
                        miss = abs(dot(centre - apex, normal)) + abs(normal - towards)
                    if miss < TOLERANCE:
                        return keys | {"centre": word, "through": through}, centre
        for row, sites in enumerate(rows, start=1):
            for column, site in enumerate(sites, start=1):
                if abs(tile.centre(site) - apex) < TOLERANCE:
                    return keys | {"centre": [row, column]}, apex
        return None


_SIDES = [("east", 1 + 0j), ("north", 1j), ("west", -1 + 0j), ("south", -1j)]
_CORNERS = [
    ("northeast", 1 + 1j),
    ("northwest", -1 + 1j),
    ("southwest", -1 - 1j),
    ("southeast", 1 - 1j),
]


def _wedge(first: Side, second: Side, *, mirrored: bool) -> Sector | None:
    """None unless a whole number of them go round."""
    lines = [_outward(first), _outward(second)]
    corners = corners_of(lines)
    if not corners:
        return None
    count = 2 * math.pi / (math.pi - abs(cmath.phase(lines[0].normal / lines[1].normal)))
    if not _is_whole(count / (2 if mirrored else 1), 1e-3 * count if not mirrored else 1e-6):
        return None
    return Sector((first, second), corners[0], round(count), mirrored)


def _planes(root: Universe, kind: str) -> list[Side]:
    return [
        side
        for side in inner_sides(root)
        if isinstance(side.surface.shape, Line)
        and side.surface.boundary
        and side.surface.boundary.kind == kind
    ]


def mirrored_sectors(root: Universe, grid: Grid) -> Iterator[Sector]:
    """Those that suit the grid, the narrowest first."""
    mirrors = [side for side in _planes(root, "reflective") if side.surface.boundary == MIRROR]
    wedges = (_wedge(*pair, mirrored=True) for pair in combinations(mirrors, 2))
    sectors = sorted(filter(None, wedges), key=lambda sector: -sector.count)
    points = outline(root)
    sites = grid.tile.sites_around(map(grid.frame.inverse().place, points))
    centres = [grid.frame.place(grid.tile.centre(site)) for site in sites]
    centres.sort(key=lambda centre: abs(centre - sum(points) / len(points)))
    for side in mirrors:
        line = _outward(side)
        on_it = (each for each in centres if abs(dot(line.normal, each) - line.offset) < TOLERANCE)
        if (apex := next(on_it, None)) is not None:
            sectors.append(Sector((side,), apex, 2, True))
    return (sector for sector in sectors if sector.keeps(grid))


def rotational_sector(root: Universe) -> Sector | None:
    """Between two periodic planes that are not parallel, if the model has such a pair."""
    periodic = _planes(root, "periodic")
    pairs = [
        (first, second)
        for first, second in combinations(periodic, 2)
        if len(periodic) == 2
        or first.surface.source.integer("id")
        in second.surface.source.integers("periodic_surface_id")
        or second.surface.source.integer("id")
        in first.surface.source.integers("periodic_surface_id")
        if corners_of([first.surface.shape, second.surface.shape])
    ]
    if not pairs:
        return None
    sector = _wedge(*pairs[0], mirrored=False)
    has_albedo = any(
        side.surface.boundary and side.surface.boundary.albedo != 1 for side in periodic
    )
    if sector is None or len(periodic) > 2 or has_albedo:
        labels = " and ".join(side.surface.source.label for side in pairs[0])
        raise InputError(
            f"{labels} are periodic by a turn; that needs an angle that divides 360 degrees, no "
            "albedo, and no other periodic sides"
        )
    return sector


def unfolded(root: Universe, sector: Sector) -> Universe:
    """The whole model, made of turned copies of a rotational sector."""

    def turn(degrees: float) -> Frame:
        return Frame(sector.apex, degrees).then(Frame(-sector.apex))

    # The second plane is made of the first, so that the copies meet exactly.
    first, second = map(_outward, sector.sides)
    step = math.copysign(360 / sector.count, dot(1j * first.normal, -second.normal))
    sources = [side.surface.source for side in sector.sides]
    wedge = [
        Side(Surface(first, sources[0]), False),
        Side(Surface(first.placed(turn(step)), sources[1]), True),
    ]
    cells = [
        replace(
            cell,
            region=moved(join(False, [*wedge, within(cell.region, sector.sides)]), frame),
            frame=cell.frame and frame.then(cell.frame),
        )
        for frame in (turn(copy * step) for copy in range(sector.count))
        for cell in root.cells
    ]
    return Universe(root.id, cells)
