"""Finds the boundary condition of each direction in which the core's meshes look out."""

from collections.abc import Iterable, Iterator, Mapping

from cometune.errors import InputError
from cometune.openmc.geometry import Cell, Universe
from cometune.openmc.grids import Grid, boundaries
from cometune.openmc.plane import TOLERANCE, Site, dot
from cometune.openmc.regions import UNKNOWN_SHAPE, Region, Side, Surface, substitute, surfaces_of
from cometune.openmc.shapes import Level, Line, Solid

LATERAL = {
    4: ["east", "north", "west", "south"],
    6: ["east", "northeast", "northwest", "west", "southwest", "southeast"],
}


def _cell_beside(root: Universe, side: Side) -> Cell | None:
    """A cell that a surface bounds, and that may reach onto this side of it."""

    def decide(term: Side) -> Region:
        return term.positive == side.positive if term.surface == side.surface else term

    for cell in root.cells:
        bounded = any(each.source == side.surface.source for each in surfaces_of(cell.region))
        if bounded and substitute(cell.region, decide) is not False:
            return cell
    return None


def boundary_faults(root: Universe) -> Iterator[str]:
    """Boundaries that no grid can take."""
    surfaces = boundaries(root)
    shapes = {surface.source.integer("id"): surface.shape for surface in surfaces}
    for surface in surfaces:
        source, shape = surface.source, surface.shape
        if surface.boundary not in ("vacuum", "reflective", "periodic"):
            yield f"{source.label} is {surface.boundary}; make it vacuum, reflective or periodic"
        elif surface.boundary != "vacuum" and source.number("albedo", 1) != 1:
            yield f"{source.label} has an albedo; only full reflection can be converted"
        elif shape is None:
            yield f"{source.label}, a {source.text('type')} on the boundary, {UNKNOWN_SHAPE}"
        elif (below := _cell_beside(root, Side(surface, False))) and (
            above := _cell_beside(root, Side(surface, True))
        ):
            yield (
                f"{source.label} is {surface.boundary}, but has {below.source.label} on one side "
                f"and {above.source.label} on the other; remove what lies outside the boundary"
            )
        for number in source.integers("periodic_surface_id"):
            other = shapes.get(number)
            normals = [each.normal for each in (shape, other) if isinstance(each, Line)]
            if len(normals) == 2 and abs(dot(1j * normals[0], normals[1])) > 1e-9:
                yield f"{source.label} is periodic by a rotation; model the whole core"


class Faces:
    """Collects the core's outward faces. A problem has one condition for each direction."""

    def __init__(self, grid: Grid, surfaces: list[Surface]) -> None:
        self._grid = grid
        self._surfaces = surfaces
        self._found: dict[str, Surface] = {}

    def add_sides(self, sites: Iterable[Site], cuts: Mapping[Site, Surface], z: float) -> None:
        """`cuts` has a vacuum surface for each mesh that lies partly outside the model."""
        tile, frame, _ = self._grid
        inside = set(sites)
        for site in sorted(inside):
            for face, name in enumerate(LATERAL[tile.sides]):
                if tile.neighbour(site, face) in inside:
                    continue
                ends = [frame.place(tile.centre(site) + tile.corners()[face - n]) for n in (0, 1)]
                on_it = (
                    surface
                    for surface in self._surfaces
                    if isinstance(line := surface.shape, Line)
                    and all(abs(dot(line.normal, end) - line.offset) <= TOLERANCE for end in ends)
                )
                middle = sum(ends) / 2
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
            closes = cut is not None and isinstance(cut.shape, Solid)
            self._add(name, on_it[0] if on_it else cut if closes else None, f"z = {z:.6g}")

    def _add(self, name: str, surface: Surface | None, place: str) -> None:
        if surface is None:
            raise InputError(
                f"no boundary surface closes the model near {place}; set boundary_type on the "
                "surfaces around the root universe's cells"
            )
        first = self._found.setdefault(name, surface)
        if first.boundary != surface.boundary:
            raise InputError(
                f"{first.source.label} is {first.boundary} and {surface.source.label} is "
                f"{surface.boundary}, but both close the core to the {name}; make them alike"
            )

    def conditions(self) -> dict[str, str]:
        lateral = LATERAL[self._grid.tile.sides]
        kinds = {
            name: self._found[name].boundary
            for name in [*lateral, "bottom", "top"]
            if name in self._found
        }
        opposite = {"bottom": "top", "top": "bottom"}
        opposite |= {name: lateral[face - len(lateral) // 2] for face, name in enumerate(lateral)}
        for name, kind in kinds.items():
            if kind == "periodic" and kinds.get(opposite[name]) != kind:
                raise InputError(
                    f"{self._found[name].source.label} is periodic, but not with the side opposite"
                    "; model the whole core"
                )
        if len({kinds[name] for name in lateral}) == 1:
            ends = {name: kind for name, kind in kinds.items() if name not in lateral}
            return {"sides": kinds["east"], **ends}
        return kinds
