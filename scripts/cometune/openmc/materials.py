"""Chooses each material's sets, densities and temperatures as OpenMC does."""

import functools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import h5py
import numpy as np

from cometune.errors import InputError
from cometune.openmc.inputs import Element, Inputs, by_id
from cometune.openmc.mixing import Share, form_of, mix
from cometune.openmc.parts import VOID, Medium

ATOMS_PER_GRAM = 0.602214076 / 1.00866491595  # in 1e24, of atoms as heavy as a neutron
# 1/cm. An absorber sends nothing back however thin it is, and delta tracking slows in proportion
# to a mesh's largest cross section. A void would let neutrons cross a hollow in the boundary.
ABSORBER = 5

# By unit, the factor that gives atoms/b-cm or g/cm³.
ATOM_UNITS = {"macro": 1, "atom/b-cm": 1, "atom/cc": 1e-24, "atom/cm3": 1e-24}
MASS_UNITS = {"g/cc": 1, "g/cm3": 1, "kg/m3": 1e-3}


class UnreadableError(Exception):
    """The library lacks something that OpenMC writes, or has it in another shape."""


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (KeyError, ValueError, TypeError, IndexError) as error:
        raise UnreadableError(error) from error


class Materials:
    def __init__(self, inputs: Inputs, library: h5py.File, library_path: str) -> None:
        """`library_path` is how the problem file names the library."""
        self._elements = by_id(inputs.materials.children("material"))
        self._settings = inputs.settings
        self._library = library
        self._library_path = library_path
        self.fissions = functools.cache(self._fissions)

    def source(self, medium: Medium) -> Element:
        if medium.material not in self._elements:
            raise InputError(f"a cell holds material {medium.material}, which is not defined")
        return self._elements[int(medium.material)]

    def kelvin(self, medium: Medium) -> float:
        """The cell's temperature, else the material's, else the default."""
        if medium.temperature is not None:
            return medium.temperature
        default = self._settings.number("temperature_default", 293.6)
        return self.source(medium).number("temperature", default)

    def _fissions(self, medium: Medium) -> bool:
        """False too if it cannot be read, which `keys` then tells."""
        if medium.material not in self._elements:
            return False
        parts = self.source(medium).children("macroscopic", "nuclide")
        names = set(self._library).intersection(part.text("name") for part in parts)
        return any(self._library[name].attrs.get("fissionable", False) for name in names)

    @_reading()
    def depth(self, medium: Medium) -> float:
        """From beyond which hardly a neutron returns, in cm; infinite if it multiplies them.

        The slowest mode in it falls as exp(−x / L), where L² is the largest eigenvalue of
        (Σt − Σs)⁻¹ D. There and back through six of those lengths leaves 6 in a million.
        """
        if medium == VOID:
            return 1
        keys = {
            name: np.array(each)
            for name, each in mix(self._library, self._shares(medium), 2).items()
        }
        transport = keys["total"] - keys.get("scatter_p1", 0 * keys["scatter"]).sum(axis=1)
        removal = np.diag(keys["total"]) - keys["scatter"]
        if "nu_fission" in keys or transport.min() <= 0:
            return math.inf
        inverse_squares = np.linalg.eigvals(3 * transport[:, None] * removal).real
        if inverse_squares.min() <= 0:
            return math.inf
        return 6 * max(float(inverse_squares.min()) ** -0.5, 1 / float(keys["total"].min()))

    def _own_density(self, source: Element, densities: list[tuple[str, float]]) -> float:
        """What a cell's density takes the place of: g/cm³, or the factor on macroscopic data."""
        if source.children("macroscopic"):
            return sum(atoms for _, atoms in densities)
        return sum(atoms * self._mass(source, name) for name, atoms in densities) / ATOMS_PER_GRAM

    def _mass(self, source: Element, name: str) -> float:
        ratio = float(self._library[name].attrs.get("atomic_weight_ratio", 0))
        if ratio <= 0:
            raise InputError(
                f"{source.label} is given by weight, but the library has no atomic weight ratio "
                f"for {name!r}; give atom densities"
            )
        return ratio

    def _shares(self, medium: Medium) -> list[Share]:
        source = self.source(medium)
        densities = self._densities(source)
        factor = medium.density / self._own_density(source, densities) if medium.density else 1
        if factor <= 0:
            raise InputError(f"a cell gives {source.label} a negative density; correct it")
        return [
            Share(name, kelvin, factor * density * weight)
            for name, density in densities
            for kelvin, weight in self._temperatures(source, name, self.kelvin(medium))
        ]

    @_reading()
    def keys(self, medium: Medium) -> dict[str, Any]:
        """The material's entry in the problem: a set by name if it is just that, else numbers."""
        if isinstance(medium.material, str):
            groups = int(self._library.attrs["energy_groups"])
            total = 0 if medium == VOID else ABSORBER
            return {"total": [total] * groups, "scatter": [[0] * groups] * groups}
        shares = self._shares(medium)
        sets = [self._library[share.name] for share in shares]
        series = [int(each.attrs["order"]) for each in sets if form_of(each) == "legendre"]
        highest = max(series, default=0)
        order = int(self._settings.number("max_order", highest))
        name, kelvin, density = shares[0]
        if len(shares) == 1 and density == 1 and order >= highest:
            return {"library": self._library_path, "name": name, "temperature": kelvin}
        return mix(self._library, shares, max(order, 0) + 1)

    def _densities(self, source: Element) -> list[tuple[str, float]]:
        parts = source.children("macroscopic", "nuclide")
        if not parts or not source.children("density"):
            raise InputError(f"{source.label} needs a density, and nuclides or macroscopic data")
        names = [part.text("name") for part in parts]
        known = set(self._library)
        if missing := [name for name in names if name not in known]:
            raise InputError(
                f"{source.label} needs {', '.join(map(repr, missing))}, which "
                f"{self._library.filename} lacks; give the right library with --library"
            )
        density = source.children("density")[0]
        units = density.text("units").lower()
        if units != "sum" and units not in ATOM_UNITS | MASS_UNITS:
            raise InputError(f"{source.label} has the unknown density unit {units!r}; correct it")

        mass = functools.partial(self._mass, source)
        by_weight = [bool(part.text("wo")) for part in parts]
        if any(by_weight) and (units == "sum" or not all(by_weight)):
            raise InputError(f"{source.label} mixes weight fractions with atoms; give one kind")
        if units == "macro":
            atoms = [1.0] * len(parts)
        elif all(by_weight):
            atoms = [part.numbers("wo", 1)[0] / mass(part.text("name")) for part in parts]
        else:
            atoms = [part.numbers("ao", 1)[0] for part in parts]
        value = sum(atoms) if units == "sum" else density.number("value", 1)
        if min(atoms) < 0 or sum(atoms) <= 0 or value <= 0:
            raise InputError(f"{source.label} has a density that is not above 0; correct it")
        pairs = list(zip(names, atoms, strict=True))
        if units in MASS_UNITS:
            weight = sum(count * mass(name) for name, count in pairs)
            scale = value * MASS_UNITS[units] * ATOMS_PER_GRAM / weight
        else:
            scale = value * ATOM_UNITS.get(units, 1) / sum(atoms)
        return [(name, count * scale) for name, count in pairs]

    def _temperatures(self, source: Element, name: str, kelvin: float) -> list[tuple[int, float]]:
        """The set's temperatures that stand for `kelvin`, with their weights."""
        stored = sorted(int(key.removesuffix("K")) for key in self._library[name]["kTs"])
        below = [each for each in stored if each <= kelvin]
        above = [each for each in stored if each > kelvin]
        interpolate = self._settings.text("temperature_method").lower() == "interpolation"
        if interpolate and below and above and below[-1] != kelvin:
            weight = (kelvin - below[-1]) / (above[0] - below[-1])
            return [(below[-1], 1 - weight), (above[0], weight)]
        nearest = min(stored, key=lambda each: abs(each - kelvin))
        if abs(nearest - kelvin) > self._settings.number("temperature_tolerance", 10):
            raise InputError(
                f"{source.label} is at {kelvin:g} K, but {name!r} has data only at "
                f"{', '.join(map(str, stored))} K; change the temperature or its tolerance"
            )
        return [(nearest, 1)]
