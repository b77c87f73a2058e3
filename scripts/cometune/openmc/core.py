"""Lays a grid of coarse meshes over the model, layer by layer."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from cometune.errors import InputError
from cometune.openmc.faces import Faces, MisfitError
from cometune.openmc.geometry import Universe, with_regions
from cometune.openmc.grids import Grid, axial_cuts, axial_ends, boundaries, outline, probed_ends
from cometune.openmc.inputs import Element
from cometune.openmc.parts import BEYOND_VACUUM, VOID, Cells, Medium, Placed, any_varies
from cometune.openmc.plane import TOLERANCE, Frame, Site, Tile, lay_out, tidy
from cometune.openmc.probing import FAR
from cometune.openmc.regions import (
    VACUUM,
    Boundary,
    Region,
    Side,
    Slab,
    Surface,
    join,
    moved,
    within,
)
from cometune.openmc.sections import Sections
from cometune.openmc.sectors import Sector
from cometune.openmc.shapes import is_solid

Map = dict[Site, Placed]
MOST_FAULTS = 20  # listed in one message


@dataclass(frozen=True)
class Layer:
    height: float  # infinite in 2-D
    meshes: int
    map: Map


@dataclass(frozen=True)
class Core:
    tile: Tile
    rows: list[list[Site]]
    layers: list[Layer]
    boundary: dict[str, Boundary]
    grid_frame: Frame  # of site (0, 0), in the model
    frame: Frame  # of the problem, in the model
    z: float  # of the problem's middle, in the model
    warnings: list[str]
    symmetry: dict[str, Any] | None
    walls: Region  # the problem lies on all of its sides, in its own coordinates


class Attempt(NamedTuple):
    """One way to lay meshes over a model."""

    root: Universe
    grid: Grid
    sector: Sector | None = None
    walls: tuple[Side, ...] = ()  # the boundaries that may cut through meshes and return neutrons


def refuse(faults: Iterable[str]) -> None:
    """Raises one error that names the faults, if there are any."""
    listed = list(dict.fromkeys(faults))
    if len(listed) > MOST_FAULTS:
        listed[MOST_FAULTS:] = [f"and {len(listed) - MOST_FAULTS} more"]
    if listed:
        raise InputError("\n  ".join(["the model cannot be converted:", *listed]))


class _Meshes:
    """Finds the legend entry of each mesh. A mesh that is another one turned shares its entry."""

    def __init__(self, sections: Sections, grid: Grid, walls: Collection[Element]) -> None:
        self._sections = sections
        self._walls = walls
        self._grid = grid
        self._entries: dict[Placed, Placed] = {}
        self.cut_by: dict[str, None] = {}  # the labels of vacuum surfaces that cut meshes

    def layer(self, sites: list[Site], slab: Slab) -> tuple[Map, dict[Site, Surface]]:
        """The map of a slab, and a boundary surface for each mesh that one cuts."""
        entries, cuts = {}, {}
        for site in sites:
            model = self._grid.frame.then(Frame(self._grid.tile.centre(site))).inverse()
            content, surfaces = self._sections.mesh(model, slab, self._grid.tile)
            for surface in surfaces:
                if surface.boundary != VACUUM and surface.source not in self._walls:
                    raise MisfitError(
                        f"{surface.source.label} is {surface.boundary} and cuts through "
                        f"{self._grid.description}"
                    )
                if site not in cuts or is_solid(surface.shape):
                    cuts[site] = surface
                if surface.source not in self._walls:
                    self.cut_by[surface.source.label] = None
            if content is not None:
                if content not in self._entries:
                    self._entries[content] = self._entry(content, model, slab)
                entries[site] = self._entries[content]
        return entries, cuts

    def _entry(self, content: Placed, model: Frame, slab: Slab) -> Placed:
        part, frame = content
        if isinstance(part, Medium):
            return content
        tile = self._grid.tile
        count = tile.sides if tile.pitch == tile.pitch_y else 2
        step = 360 / count
        for turns in range(1, count):
            turned, _ = self._sections.mesh(
                Frame(0j, -turns * step).then(model), slab, self._grid.tile
            )
            if turned is not None and turned in self._entries:
                twin = self._entries[turned]
                return Placed(twin.part, Frame(0j, turns * step).then(twin.frame).tidy())
        # A legend can only turn a mesh onto itself. Any other placing needs a universe.
        turn = Frame(0j, frame.degrees // step * step)
        rest = turn.inverse().then(frame).tidy()
        if rest != Frame():
            body = Cells(((True, Placed(part, rest)),))
            part = self._sections.named(body, f"{part.name}_placed", part.origin)
        return Placed(part, turn)


def _slabs(root: Universe) -> list[tuple[float, float, float]]:
    """The bottom, a height inside and the top of each stretch between level planes."""
    cuts = axial_cuts(root, -math.inf, math.inf)
    ends = axial_ends(root)
    if len(ends) > 1:
        low, high = min(ends), max(ends)
        cuts = [low, *axial_cuts(root, low, high), high]
    if not cuts:
        return [(-math.inf, 0.0, math.inf)]
    inner = [(low, (low + high) / 2, high) for low, high in pairwise(cuts)]
    if len(probed_ends(root)) == 2:
        return inner
    margin = 10 * TOLERANCE
    return [(-math.inf, cuts[0] - margin, cuts[0]), *inner, (cuts[-1], cuts[-1] + margin, math.inf)]


def _slab(low: float, high: float) -> Slab:
    """An endless stretch is cut short, so that it still has a middle."""
    if math.isinf(low) and math.isinf(high):
        return Slab(0, FAR)
    if math.isinf(low):
        return Slab(high - FAR, FAR)
    if math.isinf(high):
        return Slab(low + FAR, FAR)
    return Slab((low + high) / 2, (high - low) / 2)


def _stack(slabs: list[tuple[float, Map]], mesh_height: float) -> list[Layer]:
    """Joins neighbours that are alike. If they are equally tall, their planes stay mesh faces."""

    def meshes_in(height: float) -> int:
        return max(1, math.ceil(height / mesh_height - 1e-9))

    layers = []
    for entries, run in groupby(slabs, key=lambda slab: slab[1]):
        heights = [height for height, _ in run]
        if any_varies(entries.values()):  # then z counts from the middle of each
            layers += [Layer(tidy(each), meshes_in(each), entries) for each in heights]
            continue
        pieces = len(heights) if max(heights) - min(heights) < TOLERANCE else 1
        layers.append(Layer(tidy(sum(heights)), pieces * meshes_in(sum(heights) / pieces), entries))
    return layers


def _lay_map(attempt: Attempt, layers: list[Layer]) -> tuple[list[list[Site]], Frame, Any]:
    """The rows of the map, the problem's frame in the model, and its symmetry."""
    tile, frame, description = attempt.grid
    sites = {site for layer in layers for site in layer.map}
    if attempt.sector is None:
        rows, centre = lay_out(tile, sites)
        return rows, frame.then(Frame(centre)).tidy(), None
    rows, _ = lay_out(tile, sites)
    found = attempt.sector.symmetry(tile, rows, frame)
    if found is None:
        raise MisfitError(f"the centre of symmetry lies between {description}")
    return rows, frame.then(Frame(found[1])).tidy(), found[0]


def lay_core(attempt: Attempt, mesh_height: float | None) -> Core:
    root, grid, sector, inner_sides = attempt
    walls = {side.surface.source for side in inner_sides}
    sites = grid.tile.sites_around(map(grid.frame.inverse().place, outline(root)))
    content = root
    if sector:
        # The meshes on its edges stay whole.
        sites = [site for site in sites if sector.holds(grid.frame.place(grid.tile.centre(site)))]
        content = with_regions(root, lambda region: within(region, sector.sides))

    def beyond(cuts: list[Surface]) -> Medium:
        return VOID if all(cut.source in walls for cut in cuts) else BEYOND_VACUUM

    sections = Sections(content, beyond)
    meshes = _Meshes(sections, grid, walls)
    slabs = [
        (low, z, high, *meshes.layer(sites, _slab(low, high))) for low, z, high in _slabs(root)
    ]
    refuse(sections.faults)

    faces = Faces(grid, boundaries(content), sector, walls)
    for _, z, _, entries, cuts in slabs:
        faces.add_sides(entries, cuts, z)
    for name, (low, _, high, entries, cuts) in [("bottom", slabs[0]), ("top", slabs[-1])]:
        if math.isfinite(end := low if name == "bottom" else high):
            faces.add_end(name, entries, cuts, end)
    for (_, _, z, below, cuts_below), (_, _, _, above, cuts_above) in pairwise(slabs):
        faces.add_end("top", below.keys() - above.keys(), cuts_below, z)
        faces.add_end("bottom", above.keys() - below.keys(), cuts_above, z)
    filled = [index for index, slab in enumerate(slabs) if slab[3]]
    if not filled:
        raise InputError("the root universe has no cell inside the boundary; correct its regions")
    stack = [
        (high - low, entries) for low, _, high, entries, _ in slabs[filled[0] : filled[-1] + 1]
    ]
    bottom, top = slabs[filled[0]][0], slabs[filled[-1]][2]

    boundary = faces.conditions()
    warnings = []
    uniform = all(entries == stack[0][1] for _, entries in stack)
    uniform = uniform and not any_varies(stack[0][1].values())
    ends = [boundary[name] for name in ("bottom", "top") if name in boundary]
    if uniform and all(end.kind in ("reflective", "periodic") and end.albedo == 1 for end in ends):
        layers, middle = [Layer(math.inf, 1, stack[0][1])], 0.0
        boundary = {name: kind for name, kind in boundary.items() if name not in ("bottom", "top")}
    elif math.isinf(top - bottom):
        raise InputError(
            f"the model changes along z but has no {'bottom' if math.isinf(bottom) else 'top'}; "
            "close it with a z-plane that has a boundary_type"
        )
    else:
        layers = _stack(stack, mesh_height or max(grid.tile.pitch, 10))
        middle = (bottom + top) / 2
    if meshes.cut_by:
        warnings.append(
            f"the vacuum boundary ({', '.join(meshes.cut_by)}) cuts through meshes; a pure "
            "absorber fills what lies beyond it, so that leakage is reported as absorption"
        )
    if grid.frame.degrees:
        warnings.append(
            f"the problem is the model turned {grid.frame.degrees:g} degrees clockwise, so that "
            "rows of meshes run east"
        )
    rows, frame, symmetry = _lay_map(attempt, layers)
    inside = moved(join(False, inner_sides), frame.inverse(), -middle)
    return Core(
        grid.tile,
        rows,
        layers,
        boundary,
        grid.frame,
        frame,
        tidy(middle),
        warnings,
        symmetry,
        inside,
    )
