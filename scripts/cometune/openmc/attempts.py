"""Tries the ways to lay meshes over a model, from the one that serves its users best."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from cometune.errors import InputError
from cometune.openmc.core import Attempt, Core, lay_core, refuse
from cometune.openmc.domain import inner_sides
from cometune.openmc.faces import MisfitError, boundary_faults
from cometune.openmc.geometry import Universe
from cometune.openmc.grids import covering_grid, outline, propose_grids
from cometune.openmc.probing import lies_on
from cometune.openmc.regions import Side
from cometune.openmc.sectors import mirrored_sectors, rotational_sector, unfolded
from cometune.openmc.shapes import Level

Made = TypeVar("Made")


def _walls(root: Universe) -> tuple[Side, ...]:
    """The boundaries that have the whole model on one side."""
    return tuple(
        side
        for side in inner_sides(root)
        if side.surface.boundary and side.surface.boundary.kind != "periodic"
        if not isinstance(side.surface.shape, Level) and lies_on(root, side)
    )


def _attempts(root: Universe, pitch: float | None) -> Iterator[Attempt]:
    """Whole meshes come first, since COMET can solve those, and walls last."""
    if sector := rotational_sector(root):
        for grid in [*propose_grids(root, pitch), covering_grid(root, pitch)]:
            if sector.keeps(grid):
                yield Attempt(root, grid, sector)
        root = unfolded(root, sector)
    grids = list(propose_grids(root, pitch))
    for grid in grids:
        yield Attempt(root, grid)
        yield from (Attempt(root, grid, each) for each in mirrored_sectors(root, grid))
    for grid in [*grids, covering_grid(root, pitch)]:
        yield Attempt(root, grid, walls=_walls(root))


def with_best_core(
    root: Universe, pitch: float | None, mesh_height: float | None, use: Callable[[Core], Made]
) -> Made:
    """`use` raises InputError where the program refuses a core, as it does a false symmetry."""
    refuse(boundary_faults(root))
    if not outline(root):
        raise InputError(
            "no boundary surfaces close the model in x and y; set boundary_type on the surfaces "
            "around the root universe's cells"
        )
    misfits: list[str] = []
    first_grid = None
    for attempt in _attempts(root, pitch):
        grid = attempt.grid
        first_grid = first_grid or grid
        try:
            core = lay_core(attempt, mesh_height)
            if attempt.walls and misfits:
                core.warnings.append(f"{misfits[0]}, so whole-core Monte Carlo solves the problem")
            elif misfits and grid != first_grid:
                core.warnings.append(
                    f"{misfits[0]}, so the meshes are {grid.description}, of pitch "
                    f"{grid.tile.pitch:g} cm"
                )
            return use(core)
        except MisfitError as misfit:
            misfits.append(str(misfit))
        except InputError:
            if attempt.sector is None:
                raise
    raise InputError(
        f"{misfits[-1]}; periodic surfaces must be opposite sides of a rectangle or a regular "
        "hexagon, and any other boundary that returns neutrons must have all cells on one side"
    )
