"""OpenMC's universes and lattices, as the XML gives them."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from cometune.errors import InputError
from cometune.openmc.inputs import Element, by_id
from cometune.openmc.parts import VOID, Medium
from cometune.openmc.plane import Frame, Site, Tile, direction
from cometune.openmc.quadrics import ROUNDING, UPRIGHT, Pose, plane, read_pose, read_shape
from cometune.openmc.regions import (
    Region,
    Side,
    Surface,
    complement,
    join,
    read_boundary,
    read_region,
)

DEEPEST = 32  # levels of universes, as in a problem file


@dataclass(frozen=True, eq=False)
class Cell:
    source: Element
    region: Region
    fill: "Fill | None"  # None: a material, or void
    frame: Frame | None  # of the fill. None: it cannot be placed
    lift: float  # the fill's translation along z
    instance: int = 0  # which of its materials, temperatures and densities counts

    def medium(self) -> Medium:
        """Of a cell without a fill."""

        def own(values: list[float]) -> float | None:
            return values[self.instance % len(values)] if values else None

        source = self.source
        names = source.text("material").split()
        name = names[self.instance % len(names)]
        if name == "void":
            return VOID
        if not name.isdecimal():
            raise InputError(f"'material' of {source.label} is {name!r}; give a material's id")
        return Medium(int(name), own(source.numbers("temperature")), own(source.numbers("density")))


@dataclass(frozen=True, eq=False)
class Universe:
    id: int
    cells: list[Cell]


@dataclass(frozen=True, eq=False)
class Lattice:
    source: Element
    tile: Tile
    frame: Frame  # of site (0, 0). Its turn is the tiles', and not that of what they hold
    levels: list[dict[Site, "Fill"]]  # from the bottom
    bottom: float
    height: float | None  # of a level. None in 2-D
    outer: "Fill | None"  # repeats in each tile beyond the levels' sites

    def level_at(self, z: float) -> tuple[dict[Site, "Fill"], float]:
        """The universes at a height, and that height as they measure it."""
        if self.height is None:
            return self.levels[0], z
        index = math.floor((z - self.bottom) / self.height)
        level = self.levels[index] if 0 <= index < len(self.levels) else {}
        return level, z - self.bottom - (index + 0.5) * self.height

    def content_frame(self, site: Site) -> Frame:
        return Frame(self.frame.place(self.tile.centre(site)))


Fill = Universe | Lattice


def fills_in(fill: Fill) -> list[Fill]:
    """Those that it holds directly, each once."""
    if isinstance(fill, Universe):
        inner = [cell.fill for cell in fill.cells]
    else:
        inner = [fill.outer, *(each for level in fill.levels for each in level.values())]
    return [each for each in dict.fromkeys(inner) if each is not None]


def cells_in(top: Fill) -> list[Cell]:
    """At any depth, each once."""
    found = {top: None}
    waiting = [top]
    while waiting:
        new = [inner for inner in fills_in(waiting.pop()) if inner not in found]
        found |= dict.fromkeys(new)
        waiting += new
    return [cell for fill in found if isinstance(fill, Universe) for cell in fill.cells]


def with_regions(root: Universe, change: Callable[[Region], Region]) -> Universe:
    """A copy in which the regions at every depth are changed, less the cells that vanish."""

    @functools.cache
    def copy(fill: Fill) -> Fill:
        if isinstance(fill, Universe):
            return copy_universe(fill)
        levels = [{site: copy(each) for site, each in level.items()} for level in fill.levels]
        return replace(fill, levels=levels, outer=fill.outer and copy(fill.outer))

    def copy_universe(universe: Universe) -> Universe:
        cells = [
            replace(cell, region=region, fill=cell.fill and copy(cell.fill))
            for cell in universe.cells
            if (region := change(cell.region)) is not False
        ]
        return Universe(universe.id, cells)

    return copy_universe(root)


def _frame_of(pose: Pose) -> Frame | None:
    """None unless it only turns about z."""
    (cosine, _, _), (sine, _, _), _ = pose.turn
    upright = [[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]
    if not np.allclose(pose.turn, upright, rtol=0, atol=ROUNDING):
        return None
    return Frame(complex(*pose.shift[:2]), round(math.degrees(math.atan2(sine, cosine)), 11))


class _Reader:
    def __init__(self, geometry: Element) -> None:
        self.surfaces = by_id(geometry.children("surface"))
        self.upright_sides = self.sides(UPRIGHT)
        self.lattices = by_id(geometry.children("lattice", "hex_lattice"))
        self.universes: dict[int, list[Element]] = {}
        for cell in by_id(geometry.children("cell")).values():
            self.universes.setdefault((cell.integers("universe", 0, 1) or [0])[0], []).append(cell)
        self.fills: dict[int, Fill] = {}
        self.path: list[int] = []

    def sides(self, pose: Pose) -> Callable[[int], Side | None]:
        """Gives the positive side of a surface by its id."""

        @functools.cache
        def positive_side(number: int) -> Side | None:
            if number not in self.surfaces:
                return None
            source = self.surfaces[number]
            shape, positive = read_shape(source, pose)
            return Side(Surface(shape, source, read_boundary(source)), positive)

        return positive_side

    def root(self) -> Universe:
        used = {
            number
            for cells in self.universes.values()
            for cell in cells
            for number in cell.integers("fill")
        }
        for lattice in self.lattices.values():
            used.update(lattice.integers("universes"), lattice.integers("outer"))
        roots = sorted(self.universes.keys() - used)
        if len(roots) != 1:
            raise InputError(
                f"exactly one universe must be the root, which fills nothing, but {roots or 'none'}"
                " do; correct the geometry"
            )
        return self.universe(roots[0])

    def fill(self, number: int, user: Element) -> Fill:
        if number in self.path or len(self.path) > DEEPEST:
            raise InputError(
                f"universe {number}, in {user.label}, holds itself or lies more than {DEEPEST} "
                "levels deep; fill it with something else"
            )
        if number not in self.fills:
            self.path.append(number)
            if number in self.universes:
                self.fills[number] = self.universe(number)
            elif number in self.lattices:
                self.fills[number] = self.lattice(self.lattices[number])
            else:
                raise InputError(f"{user.label} holds universe {number}, which has no cells")
            self.path.pop()
        return self.fills[number]

    def universe(self, number: int, tilt: Pose | None = None) -> Universe:
        """A problem file cannot tilt or mirror a fill, so `tilt` is worked into the surfaces."""
        sides = self.sides(tilt) if tilt else self.upright_sides
        cells = [
            Cell(element, read_region(element, sides), *self.filling(element, tilt))
            for element in self.universes[number]
        ]
        return Universe(number, cells)

    def filling(self, cell: Element, tilt: Pose | None) -> tuple[Fill | None, Frame | None, float]:
        """The fill, its frame and its lift."""
        if bool(cell.text("fill")) == bool(cell.text("material")):
            raise InputError(f"{cell.label} needs one of 'material' and 'fill'; give one")
        if not cell.text("fill"):
            return None, Frame(), 0
        fill = self.fill(cell.integer("fill"), cell)
        pose = read_pose(cell)
        if pose is None:
            return fill, None, 0
        pose = tilt.then(pose) if tilt else pose
        frame = _frame_of(pose)
        if frame is not None:
            return fill, frame, float(pose.shift[2])
        if isinstance(fill, Universe):
            return self.universe(fill.id, pose), Frame(), 0
        cells = self.tilted_lattice(fill, pose)
        return (cells, Frame(), 0) if cells else (fill, None, 0)

    def tilted_lattice(self, lattice: Lattice, pose: Pose) -> Universe | None:
        """As one cell for each site. None if its outer universe would have to repeat."""
        outer = lattice.outer
        if isinstance(outer, Lattice) or (outer and (len(outer.cells) > 1 or outer.cells[0].fill)):
            return None

        def behind(normal: complex, rise: float, reach: float, centre: Pose) -> Side:
            shape, positive = plane(np.array([normal.real, normal.imag, rise]), reach, centre)
            return Side(Surface(shape, lattice.source), not positive)

        cells = []
        turn = direction(lattice.frame.degrees)
        for index, level in enumerate(lattice.levels):
            z = lattice.bottom + (index + 0.5) * lattice.height if lattice.height else 0
            for site in sorted(level, key=lambda site: site[::-1]):
                fill, middle = level[site], lattice.content_frame(site).origin
                centre = pose.then(Pose(np.eye(3), np.array([middle.real, middle.imag, z])))
                tile = lattice.tile
                sides = [
                    behind(turn * each, 0, tile.reach(each), centre) for each in tile.normals()
                ]
                if lattice.height:
                    sides += [behind(0j, rise, lattice.height / 2, centre) for rise in (-1, 1)]
                if isinstance(fill, Lattice):
                    return None
                content = self.universe(fill.id, centre)
                cells.append(Cell(lattice.source, join(False, sides), content, Frame(), 0))
        if outer:
            rest = join(False, (complement(cell.region) for cell in cells))
            cells.append(replace(outer.cells[0], region=rest))
        return Universe(lattice.source.integer("id"), cells)

    def lattice(self, element: Element) -> Lattice:
        if element.xml.tag == "lattice":
            counts = element.integers("dimension", 2, 3)
            pitches = element.numbers("pitch", len(counts))
            corner = element.numbers("lower_left", len(counts))
            layers, heights = counts[2:], pitches[2:]
            size = counts[0] * counts[1]
        else:
            counts = [element.integer("n_rings"), *element.integers("n_axial", 0, 1)]
            pitches = element.numbers("pitch", len(counts))
            centre = element.numbers("center", len(counts) + 1)
            layers, heights = counts[1:], pitches[1:]
            size = 3 * counts[0] * (counts[0] - 1) + 1
        if min(*counts, *pitches) <= 0:
            raise InputError(f"{element.label} has a size or pitch that is not above 0; correct it")
        numbers = element.integers("universes", size * math.prod(layers))

        if element.xml.tag == "lattice":
            tile = Tile(4, pitches[0], pitches[1])
            frame = Frame(complex(corner[0] + pitches[0] / 2, corner[1] + pitches[1] / 2))
            sites = [(i, j) for i in range(counts[0]) for j in range(counts[1])]
            bottom = corner[2] if layers else 0
        else:
            tile = Tile(6, pitches[0], pitches[0])
            degrees = 0 if element.text("orientation").lower() == "x" else 30
            frame = Frame(complex(centre[0], centre[1]), degrees)
            span = range(1 - counts[0], counts[0])
            sites = [(i, j) for i in span for j in span if i + j in span]
            bottom = centre[2] - layers[0] * heights[0] / 2 if layers else 0

        # Every kind of lattice is typed as it looks: from the north, then from the west.
        def reading_order(site: Site) -> tuple[int, float]:
            point = Frame(0j, frame.degrees).place(tile.centre(site))
            rise = 0.5 * tile.pitch if frame.degrees else tile.centre((0, 1)).imag
            return -round(point.imag / rise), point.real

        sites.sort(key=reading_order)
        fills = [self.fill(number, element) for number in numbers]
        levels = [
            dict(zip(sites, fills[start : start + size], strict=True))
            for start in range(0, len(fills), size)
        ]
        outer = self.fill(element.integer("outer"), element) if element.text("outer") else None
        return Lattice(element, tile, frame, levels, bottom, heights[0] if layers else None, outer)


def read_geometry(geometry: Element) -> Universe:
    """The root universe."""
    for element in geometry.children("dagmc_universe"):
        raise InputError(f"{element.label} is a CAD model; rebuild it from cells and lattices")
    return _Reader(geometry).root()
