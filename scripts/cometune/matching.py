"""Finds, for each pin of a core, the power that another source gives it."""

import numpy as np

from cometune.errors import InputError
from cometune.published import PinGrid, PinTable
from cometune.results import Results
from cometune.shapes import Floats, Integers

TOLERANCE = 0.01  # cm: published centres are often rounded to two decimals


def _levels(values: Floats) -> Floats:
    """The distinct values, rising, with those equal to rounding taken as one."""
    distinct = np.unique(values)
    return np.asarray(distinct[np.r_[True, np.diff(distinct) > 1e-5]])


def _ranks(levels: Floats, values: Floats) -> Integers:
    """Each value's nearest level, or len(levels) if none is near."""
    nearest = np.searchsorted((levels[1:] + levels[:-1]) / 2, values)
    return np.where(np.abs(levels[nearest] - values) <= TOLERANCE, nearest, len(levels))


def _place(position: Floats) -> str:
    return (
        ", ".join(f"{axis} = {value:g}" for axis, value in zip("xyz", position, strict=False))
        + " cm"
    )


def pin_table(results: Results) -> PinTable:
    pins = results.pins
    return PinTable(np.column_stack([pins.x, pins.y, pins.z][: results.dimensions]), pins.power)


def match_table(core: Results, table: PinTable, names: tuple[str, str]) -> Floats:
    """`names` are those of the core and of the table, for messages."""
    own = pin_table(core).positions
    if table.positions.shape[1] < core.dimensions:
        raise InputError(f"{names[0]} is 3-D, but {names[1]} has no column z; add it")
    keys = [np.zeros(len(own), np.int64), np.zeros(len(table.power), np.int64)]
    for axis in range(core.dimensions):
        levels = _levels(own[:, axis])
        for side, positions in enumerate([own, table.positions]):
            keys[side] = keys[side] * (len(levels) + 1) + _ranks(levels, positions[:, axis])

    # A table may list guide tubes with a power of 0.
    listed = np.flatnonzero((table.power != 0) | np.isin(keys[1], keys[0]))
    keys[1] = keys[1][listed]
    order = np.argsort(keys[1], kind="stable")
    known, given = keys[1][order], table.power[listed][order]
    if np.array_equal(np.sort(keys[0]), known):
        power = np.empty(len(own))
        power[np.argsort(keys[0], kind="stable")] = given
        return power

    # A pin that meshes cut has a row in each of them, all with the power of the whole pin.
    disagrees = (np.diff(known) == 0) & (np.diff(given) != 0)
    if disagrees.any() or not np.array_equal(np.unique(keys[0]), np.unique(known)):
        lone = [
            f"{name} has {len(unmatched)} that {other} lacks, the first at {_place(unmatched[0])}"
            for name, other, unmatched in [
                (*names, own[~np.isin(keys[0], keys[1])]),
                (*names[::-1], table.positions[listed][~np.isin(keys[1], keys[0])]),
            ]
            if len(unmatched)
        ]
        origin = "the middle of the map"
        if len(core.symmetry) > 1:
            origin = "the centre of symmetry; for a table of the whole core, give --unfold"
        raise InputError(
            f"the fuel pins do not match ({len(own)} and {len(listed)}): "
            f"{'; '.join(lone) or 'some are listed twice'}. Centres are from {origin}"
        )
    return np.asarray(given[np.searchsorted(known, keys[0])])


def match_grid(core: Results, grid: PinGrid, names: tuple[str, str]) -> Floats:
    """Rows and columns without fuel are left out on both sides, so gaps and margins are free."""
    if len(np.unique(core.pins.layer)) > 1:
        raise InputError(
            f"{names[0]} has fuel in several layers, but {names[1]} is one grid; give a table "
            "with the header x,y,z,power"
        )
    rows = _ranks(_levels(-core.pins.y), -core.pins.y)
    columns = _ranks(_levels(core.pins.x), core.pins.x)
    used_rows, used_columns = (np.flatnonzero(grid.power.any(axis)) for axis in (1, 0))
    power = grid.power[np.ix_(used_rows, used_columns)]
    if power.shape != (rows.max() + 1, columns.max() + 1):
        raise InputError(
            f"the fuel pins of {names[0]} lie in {rows.max() + 1} rows and {columns.max() + 1} "
            f"columns, but {names[1]} has {len(used_rows)} and {len(used_columns)}; give a grid of "
            "numbers only, or a table with the header x,y,power"
        )
    fuel = np.zeros(power.shape, bool)
    fuel[rows, columns] = True
    wrong = np.argwhere(fuel != (power != 0))
    if len(wrong):
        row, column = wrong[0]
        raise InputError(
            f"the fuel pins do not match in {len(wrong)} places: in row {used_rows[row] + 1}, "
            f"column {used_columns[column] + 1} of the grid, only "
            f"{names[0 if fuel[row, column] else 1]} has fuel. "
            "The first row is north and the first column west"
        )
    return np.asarray(power[rows, columns])
