"""Gives each instance of a cell its own material, temperature and density, in OpenMC's order."""

import functools
from collections import Counter
from dataclasses import replace

from cometune.errors import InputError
from cometune.openmc.geometry import Cell, Fill, Universe, cells_in, fills_in
from cometune.openmc.inputs import Element
from cometune.openmc.plane import MOST_SITES

KEYS = ("material", "temperature", "density")


def _differs_by_instance(cell: Cell) -> bool:
    return cell.fill is None and any(len(set(cell.source.text(key).split())) > 1 for key in KEYS)


@functools.cache
def _needs_copies(fill: Fill) -> bool:
    own = isinstance(fill, Universe) and any(map(_differs_by_instance, fill.cells))
    return own or any(map(_needs_copies, fills_in(fill)))


class _Numbering:
    """Depth first: cells as they are listed, and a lattice's rows from the bottom and the south."""

    def __init__(self) -> None:
        self.counts: Counter[Element] = Counter()
        self._copies = 0

    def universe(self, universe: Universe) -> Universe:
        self._copies += len(universe.cells)
        if self._copies > MOST_SITES:
            raise InputError(f"more than {MOST_SITES:,} cells differ by instance; use fewer")
        cells = []
        for cell in universe.cells:
            instance = self.counts[cell.source]
            cells.append(replace(cell, fill=cell.fill and self.fill(cell.fill), instance=instance))
            self.counts[cell.source] += 1
        return Universe(universe.id, cells)

    def fill(self, fill: Fill) -> Fill:
        if not _needs_copies(fill):
            return fill
        if isinstance(fill, Universe):
            return self.universe(fill)
        # The outer universe has no instances of its own, and takes those that come next.
        before = self.counts.copy()
        outer = fill.outer and self.fill(fill.outer)
        self.counts = before
        levels = [
            {site: self.fill(level[site]) for site in sorted(level, key=lambda site: site[::-1])}
            for level in fill.levels
        ]
        return replace(fill, levels=levels, outer=outer)


def with_instances(root: Universe) -> Universe:
    if not _needs_copies(root):
        return root
    numbering = _Numbering()
    numbered = numbering.universe(root)
    for source in (cell.source for cell in cells_in(root) if _differs_by_instance(cell)):
        for key in KEYS:
            given = len(source.text(key).split())
            if given > 1 and given != numbering.counts[source]:
                raise InputError(
                    f"{source.label} has {numbering.counts[source]} instances, but {given} values "
                    f"of '{key}'; give one, or one for each instance"
                )
    return numbered
