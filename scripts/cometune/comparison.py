"""Compares the powers of two cores, A and B. Differences are A − B, and relative to B."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from cometune.errors import InputError
from cometune.files import PathLike
from cometune.matching import match_grid, match_table, pin_table
from cometune.published import PinGrid, PinTable, read_published
from cometune.results import Results, load_results
from cometune.shapes import Floats
from cometune.unfolding import unfold


def percent(a: Floats, b: Floats) -> Floats:
    """100 (a − b) / b, and NaN where b is 0."""
    return np.asarray(100 * (a - b) / np.where(b == 0, np.nan, b))


@dataclass(frozen=True)
class Errors:
    """Magnitudes of the differences over the pins, or over the meshes with fuel."""

    mean_percent: float
    rms_percent: float
    largest_percent: float
    l2_percent: float  # 100 ‖A − B‖ / ‖B‖
    largest_absolute: float
    zero_references: int  # how many have no relative difference, since B is 0 there

    @staticmethod
    def between(a: Floats, b: Floats) -> "Errors":
        relative = np.abs(percent(a, b))
        return Errors(
            mean_percent=float(np.nanmean(relative)),
            rms_percent=math.sqrt(np.nanmean(relative**2)),
            largest_percent=float(np.nanmax(relative)),
            l2_percent=float(100 * np.linalg.norm(a - b) / np.linalg.norm(b)),
            largest_absolute=float(np.abs(a - b).max()),
            zero_references=int(np.count_nonzero(b == 0)),
        )


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each pair is (A, B), with arrays in the order of the pins and meshes of `core`."""

    names: tuple[str, str]
    results: tuple[Results | None, Results | None]  # None for a CSV file
    core: Results = field(repr=False)
    pin_power: tuple[Floats, Floats] = field(repr=False)
    mesh_power: tuple[Floats, Floats] = field(repr=False)
    csv_scale: float  # that brought a CSV file's mean power to 1
    converged: tuple[bool, bool]
    inputs: tuple[PathLike, ...] = field(default=(), repr=False)  # the paths that were compared

    @property
    def delta_k_pcm(self) -> float | None:
        a, b = self.results
        return 1e5 * (a.k - b.k) if a and b else None

    @property
    def delta_k_sigma_pcm(self) -> float | None:
        """For independent runs. Two solves that share responses differ by less."""
        a, b = self.results
        return 1e5 * math.hypot(a.k_sigma, b.k_sigma) if a and b else None

    @property
    def pins(self) -> Errors:
        return Errors.between(*self.pin_power)

    @property
    def meshes(self) -> Errors:
        return Errors.between(*(power[self.core.fuelled] for power in self.mesh_power))


def _load(source: Results | PathLike) -> Results | PinTable | PinGrid:
    if isinstance(source, Results):
        return source
    if Path(source).is_dir() or Path(source).suffix.lower() == ".h5":
        return load_results(source)
    return read_published(source)


def _is_converged(source: Results | PinTable | PinGrid) -> bool:
    return isinstance(source, PinGrid) or source.converged


def _outline(core: Results) -> str:
    return f"a {core.dimensions}-D {'square' if core.sides == 4 else 'hexagonal'} core"


def _powers_on(
    core: Results, other: Results | PinTable | PinGrid, names: tuple[str, str]
) -> Floats:
    if isinstance(other, PinGrid):
        return match_grid(core, other, names)
    if isinstance(other, PinTable):
        return match_table(core, other, names)
    if _outline(core) != _outline(other):
        raise InputError(f"{names[0]} is {_outline(core)}, but {names[1]} is {_outline(other)}")
    own_z, other_z = np.unique(core.pins.z), np.unique(other.pins.z)
    if own_z.shape != other_z.shape or not np.allclose(own_z, other_z, atol=1e-4):
        raise InputError(
            f"the fuel is cut differently along z: {names[0]} has {len(own_z)} layers of it and "
            f"{names[1]} {len(other_z)}, at other heights; solve both with the same layers"
        )
    return match_table(core, pin_table(other), names)


def _mesh_power(core: Results, pin_power: Floats) -> Floats:
    scale = core.weights[core.fuelled].sum() / core.pin_weights.sum()
    fissions = np.bincount(core.pins.mesh, core.pin_weights * pin_power, len(core.meshes))
    return np.asarray(scale * fissions / core.weights)


def _have_same_meshes(first: Results, second: Results) -> bool:
    places = [np.stack([run.meshes.x, run.meshes.y, run.meshes.z]) for run in (first, second)]
    return places[0].shape == places[1].shape and np.allclose(places[0], places[1], atol=1e-4)


def _are_one_sector(first: Results, second: Results) -> bool:
    return first.symmetry == second.symmetry and _have_same_meshes(first, second)


def compare(a: Results | PathLike, b: Results | PathLike, *, unfolded: bool = False) -> Comparison:
    """Either may be results, their folder, or (one of them) a CSV file of pin powers.

    Results of a sector are unfolded if that is asked for, or if the other results are not of it.
    """
    names = ("A" if isinstance(a, Results) else str(a), "B" if isinstance(b, Results) else str(b))
    first, second = _load(a), _load(b)
    if isinstance(first, Results) and isinstance(second, Results):
        unfolded = unfolded or not _are_one_sector(first, second)
    first, second = (
        unfold(side) if unfolded and isinstance(side, Results) else side for side in (first, second)
    )
    swapped = not isinstance(first, Results)
    core, other = (second, first) if swapped else (first, second)
    if not isinstance(core, Results):
        raise InputError("both are CSV files, which hold no meshes; make one a results folder")
    own_name, other_name = names[::-1] if swapped else names
    if not len(core.pins):
        raise InputError(f"{own_name} has no fuel pins to compare")

    power = _powers_on(core, other, (own_name, other_name))
    mean = float(np.average(power, weights=core.pin_weights))
    if not mean > 0:
        raise InputError(f"the mean pin power of {other_name} is {mean:g}; it must be above 0")
    solved = other if isinstance(other, Results) else None
    scale = 1 if solved else 1 / mean
    pins = (scale * power, core.pins.power) if swapped else (core.pins.power, scale * power)
    has_cut_pins = core.pins.share is not None and core.pins.share.min() < 1
    if solved and has_cut_pins and _have_same_meshes(core, solved):
        # Whole pins would hide the differences between the meshes that share them.
        meshes = (core.meshes.power, solved.meshes.power)
    else:
        meshes = (_mesh_power(core, pins[0]), _mesh_power(core, pins[1]))
    return Comparison(
        names=names,
        results=(solved, core) if swapped else (core, solved),
        core=core,
        pin_power=pins,
        mesh_power=meshes,
        csv_scale=scale,
        converged=(_is_converged(first), _is_converged(second)),
        inputs=tuple(side for side in (a, b) if not isinstance(side, Results)),
    )
