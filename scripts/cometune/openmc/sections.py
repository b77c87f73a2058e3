"""What one tile of the model holds within one slab, as a universe of the problem.

A section is measured from the middle of both, and keeps only what reaches into them. So the planes
that box a pin in, and the cells of other heights, fall away, and meshes that look alike are alike.
"""

from collections.abc import Callable
from itertools import pairwise

from cometune.openmc.domain import inner_sides
from cometune.openmc.geometry import Cell, Fill, Lattice, Universe
from cometune.openmc.parts import VOID, Array, Cells, Medium, Named, Placed, Rings
from cometune.openmc.plane import TOLERANCE, Frame, Site, Tile, direction, dot, lay_out, tidy
from cometune.openmc.probing import lies_on
from cometune.openmc.regions import (
    UNKNOWN_SHAPE,
    Region,
    Side,
    Slab,
    Surface,
    clip,
    substitute,
    surfaces_of,
)
from cometune.openmc.shapes import Circle, Level


def _rings(cells: list[tuple[Region, Placed]]) -> Rings | None:
    """The cells as a pin, if circles about the origin part them and each ring has one cell."""
    radius_of = {}
    for region, _ in cells:
        for surface in surfaces_of(region):
            if not isinstance(surface.shape, Circle) or surface.shape.centre != 0:
                return None
            radius_of[surface] = surface.shape.radius
    radii = sorted(set(radius_of.values()))
    fills = []
    for inner in [0.0, *radii]:

        def holds(side: Side, inner: float = inner) -> bool:
            return (radius_of[side.surface] <= inner) == side.positive

        found = [fill for region, fill in cells if substitute(region, holds)]
        if len(found) != 1:
            return None
        fills += found
    return Rings(tuple(radii), tuple(fills))


def _sites_under(lattice: Lattice, frame: Frame, tile: Tile) -> list[Site]:
    """The sites that overlap a tile. `frame` is that of site (0, 0)."""
    back = frame.inverse()
    turn = direction(back.degrees)
    # Two convex shapes overlap unless the normal of one of their faces parts them.
    axes = [
        (axis, lattice.tile.reach(axis), tile.reach(axis / turn))
        for shape, turned in [(lattice.tile, 1), (tile, turn)]
        for axis in [normal * turned for normal in shape.normals()[: shape.sides // 2]]
    ]
    sites = []
    for site in lattice.tile.sites_around(map(back.place, tile.corners())):
        offset = lattice.tile.centre(site) - back.origin
        if all(abs(dot(offset, axis)) < own + other - TOLERANCE for axis, own, other in axes):
            sites.append(site)
    return sites


class Sections:
    def __init__(self, root: Universe, beyond: Callable[[list[Surface]], Medium]) -> None:
        """`beyond` gives what fills a mesh beyond the boundary surfaces that cut it."""
        self.root = root
        self._beyond = beyond
        self.faults: dict[str, None] = {}  # an ordered set
        self._known: dict[tuple[Fill, Frame, Slab, Tile], Placed] = {}
        self._parts: dict[tuple[type, Rings | Array | Cells], Named] = {}
        own = [surface for cell in root.cells for surface in surfaces_of(cell.region)]
        self._inner_sides = inner_sides(root)
        self._outermost = {surface.source for surface in own}
        self._ends = {(each, each.boundary) for each in own if isinstance(each.shape, Level)}

    def mesh(self, frame: Frame, slab: Slab, tile: Tile) -> tuple[Placed | None, list[Surface]]:
        """A mesh's content, or None outside the model, and the boundary surfaces that cut it."""
        cells = self._cells_in(self.root, frame, slab, tile)
        if not cells or self._is_beyond_boundary(frame, slab, tile):
            return None, []
        cuts = [each for region, _ in cells for each in surfaces_of(region) if each.boundary]
        outer = Placed(self._beyond(cuts)) if cuts else None
        return self._combine(self.root, cells, frame, slab, tile, outer), cuts

    def named(self, body: Rings | Array | Cells, name: str, origin: str, *labels: str) -> Named:
        return self._parts.setdefault((type(body), body), Named(body, name, origin, labels))

    def _is_beyond_boundary(self, frame: Frame, slab: Slab, tile: Tile) -> bool:
        """A cell may seem to reach a mesh that each of its surfaces cuts, or only comes near."""
        return any(
            clip(side, frame, slab, tile) is False and lies_on(self.root, side)
            for side in self._inner_sides
        )

    def _fault(self, message: str) -> Placed:
        """Notes what cannot be converted, and gives a stand-in so that the rest is seen too."""
        self.faults[message] = None
        return Placed(VOID)

    def _section(self, fill: Fill, frame: Frame, slab: Slab, tile: Tile) -> Placed:
        key = (fill, frame.tidy(), Slab(tidy(slab.z), tidy(slab.reach)), tile)
        if key not in self._known:
            if isinstance(fill, Lattice):
                self._known[key] = self._lattice(fill, frame, slab, tile)
            elif cells := self._cells_in(fill, frame, slab, tile):
                self._known[key] = self._combine(fill, cells, frame, slab, tile, None)
            else:
                return self._fault(f"universe {fill.id} has no cell in part of what it fills")
        return self._known[key]

    def _cells_in(
        self, universe: Universe, frame: Frame, slab: Slab, tile: Tile
    ) -> list[tuple[Region, Cell]]:
        clipped = [(clip(cell.region, frame, slab, tile), cell) for cell in universe.cells]
        return [(region, cell) for region, cell in clipped if region is not False]

    def _combine(
        self,
        universe: Universe,
        cells: list[tuple[Region, Cell]],
        frame: Frame,
        slab: Slab,
        tile: Tile,
        outer: Placed | None,
    ) -> Placed:
        for region, cell in cells:
            for surface in surfaces_of(cell.region):
                is_known = (
                    surface.source in self._outermost or (surface, surface.boundary) in self._ends
                )
                if surface.boundary and not is_known:
                    self._fault(
                        f"{surface.source.label} is {surface.boundary} inside universe "
                        f"{universe.id}, which a lattice holds; put the boundary around the lattice"
                    )
            for surface in surfaces_of(region):
                if surface.shape is None:
                    self._fault(
                        f"{surface.source.label}, a {surface.source.text('type')} in universe "
                        f"{universe.id}, {UNKNOWN_SHAPE}"
                    )
        filled = [(region, self._content(cell, frame, slab, tile)) for region, cell in cells]
        if len(filled) == 1 and filled[0][0] is True:
            return filled[0][1]
        rings = _rings(filled)
        if rings and all(inner == other for inner, other in pairwise(rings.fills)):
            return rings.fills[0]
        name = f"{'pin' if rings else 'universe'}_{universe.id}"
        body = rings or Cells(tuple(filled), outer)
        labels = (cell.source.label for _, cell in cells)
        return Placed(self.named(body, name, f"universe {universe.id}", *labels))

    def _content(self, cell: Cell, frame: Frame, slab: Slab, tile: Tile) -> Placed:
        source = cell.source
        if cell.fill is not None:
            if cell.frame is None:
                return self._fault(
                    f"the fill of {source.label} is stretched, or is a tilted lattice whose outer "
                    "universe is more than one material; turn that lattice only about z"
                )
            inner = Slab(slab.z - cell.lift, slab.reach)
            return self._section(cell.fill, frame.then(cell.frame), inner, tile)
        return Placed(cell.medium())

    def _lattice(self, lattice: Lattice, frame: Frame, slab: Slab, tile: Tile) -> Placed:
        level, z = lattice.level_at(slab.z)
        slab = Slab(z, slab.reach)
        source = lattice.source
        grid = frame.then(lattice.frame)
        sites = _sites_under(lattice, grid, tile)
        fills = {site: fill for site in sites if (fill := level.get(site, lattice.outer))}
        if not fills and level:
            # Past a corner of its cell, the cell's planes cut a mesh that it does not reach. Any
            # site then serves, and the program's check finds a true gap.
            fills = dict([next(iter(level.items()))])
        elif not fills:
            return self._fault(f"{source.label} does not fill its cell, and has no outer universe")
        elif len(sites) == 1:
            inner = frame.then(lattice.content_frame(sites[0]))
            return self._section(fills[sites[0]], inner, slab, tile)

        upright = Frame(0j, -lattice.frame.degrees)
        contents = {
            site: self._section(fill, upright, slab, lattice.tile) for site, fill in fills.items()
        }
        # OpenMC repeats its outer universe in every tile; ours is laid once, as a material can be.
        beyond = [site for site in contents if site not in level]
        outer = contents[beyond[0]] if beyond else None
        if outer is None or not isinstance(outer.part, Medium):
            outer = None
        elif len(beyond) == len(contents):
            return outer
        else:
            contents = {site: content for site, content in contents.items() if site in level}

        origin = f"lattice {source.integer('id')}"
        name = source.text("name") or origin.replace(" ", "_")
        rows, middle = lay_out(lattice.tile, contents)
        body = Array(lattice.tile, tuple(tuple(map(contents.get, row)) for row in rows), outer)
        return Placed(self.named(body, name, origin), grid.then(Frame(middle)).tidy())
