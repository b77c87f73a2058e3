"""Finds the boundary condition of each direction in which the core's meshes look out."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from cometune.errors import InputError
from cometune.openmc.geometry import Cell, Universe
from cometune.openmc.grids import Grid, boundaries
from cometune.openmc.inputs import Element
from cometune.openmc.plane import TOLERANCE, Site, dot
from cometune.openmc.regions import UNKNOWN_SHAPE, VACUUM, Boundary, Side, Surface, sides_of
from cometune.openmc.sectors import Sector
from cometune.openmc.shapes import Level, Line, Torus, is_solid

LATERAL = {
    4: ["east", "north", "west", "south"],
    6: ["east", "northeast", "northwest", "west", "southwest", "southeast"],
}


class MisfitError(InputError):
    """A grid does not suit the boundary, though another may."""


def boundary_faults(root: Universe) -> Iterator[str]:
    """Boundaries that no grid can take."""
    cell_on: dict[Side, Cell] = {}
    for cell in root.cells:
        for side in sides_of(cell.region):
            if side.surface.boundary:
                cell_on.setdefault(side, cell)
    for surface in boundaries(root):
        source = surface.source
        below, above = (cell_on.get(Side(surface, positive)) for positive in (False, True))
        if surface.shape is None:
            yield f"{source.label}, a {source.text('type')} on the boundary, {UNKNOWN_SHAPE}"
        elif isinstance(surface.shape, Torus) and surface.boundary != VACUUM:
            yield f"{source.label} is a torus and {surface.boundary}; it can only be a vacuum"
        elif below and above:
            yield (
                f"{source.label} is {surface.boundary}, but has {below.source.label} on one side "
                f"and {above.source.label} on the other; remove what lies outside the boundary"
            )


class Faces:
    """Collects the core's outward faces. A problem has one condition for each direction."""

    def __init__(
        self, grid: Grid, surfaces: list[Surface], sector: Sector | None, walls: Collection[Element]
    ) -> None:
        self._grid = grid
        self._surfaces = surfaces
        self._sector = sector
        self._walls = walls
        self._found: dict[str, Surface] = {}

    def add_sides(self, sites: Collection[Site], cuts: Mapping[Site, Surface], z: float) -> None:
        """`cuts` has a boundary surface for each mesh that lies partly outside the model."""
        tile, frame, _ = self._grid
        sector = self._sector
        inside = set(sites)
        if sector:
            inside = {image for site in sites for image in sector.image_sites(self._grid, site)}
        for site in sorted(sites):
            for face, name in enumerate(LATERAL[tile.sides]):
                if tile.neighbour(site, face) in inside:
                    continue
                ends = [frame.place(tile.centre(site) + tile.corners()[face - n]) for n in (0, 1)]
                middle = sum(ends) / 2
                if sector and not sector.holds(middle):
                    continue
                on_it = (
                    surface
                    for surface in self._surfaces
                    if isinstance(line := surface.shape, Line)
                    and all(abs(dot(line.normal, end) - line.offset) <= TOLERANCE for end in ends)
                )
                place = f"({middle.real:.6g}, {middle.imag:.6g}, {z:.6g})"
                self._add(name, next(on_it, cuts.get(site)), place)

    def add_end(
        self, name: str, sites: Iterable[Site], cuts: Mapping[Site, Surface], z: float
    ) -> None:
        """`sites` are the meshes that have no neighbour beyond the height z."""
        on_it = [
            surface
            for surface in self._surfaces
            if isinstance(surface.shape, Level) and abs(surface.shape.z - z) <= TOLERANCE
        ]
        for site in sites:
            cut = cuts.get(site)
            closes = cut is not None and is_solid(cut.shape)
            self._add(name, on_it[0] if on_it else cut if closes else None, f"z = {z:.6g}")

    def _condition(self, surface: Surface) -> Boundary:
        """No neutron reaches a face beyond a wall."""
        return VACUUM if surface.source in self._walls else surface.boundary or VACUUM

    def _add(self, name: str, surface: Surface | None, place: str) -> None:
        if surface is None:
            raise InputError(
                f"no boundary surface closes the model near {place}; set boundary_type on the "
                "surfaces around the root universe's cells"
            )
        first = self._found.setdefault(name, surface)
        if surface.source in self._walls:
            return
        if first.source in self._walls:
            self._found[name] = surface
        elif self._condition(first) != self._condition(surface):
            raise MisfitError(
                f"{first.source.label} is {first.boundary} and {surface.source.label} is "
                f"{surface.boundary}, but both close the core to the {name}"
            )

    def conditions(self) -> dict[str, Boundary]:
        lateral = LATERAL[self._grid.tile.sides]
        found = {
            name: self._condition(self._found[name])
            for name in [*lateral, "bottom", "top"]
            if name in self._found
        }
        opposite = {"bottom": "top", "top": "bottom"}
        opposite |= {name: lateral[face - len(lateral) // 2] for face, name in enumerate(lateral)}
        for name, condition in found.items():
            if (
                condition.kind == "periodic"
                and found.get(opposite[name], VACUUM).kind != "periodic"
            ):
                raise MisfitError(
                    f"{self._found[name].source.label} is periodic, but not with the side opposite"
                )
        sides = {condition for name, condition in found.items() if name in lateral}
        if len(sides) == 1:
            return {"sides": sides.pop()} | {
                n: each for n, each in found.items() if n not in lateral
            }
        return found
