"""What there is to show. The page, the picture and the exports all draw on it."""

from dataclasses import dataclass

import numpy as np

from cometune.comparison import Comparison, percent
from cometune.results import History, Results
from cometune.shapes import Floats
from cometune.viewer.facts import Facts, comparison_facts, results_facts


@dataclass(frozen=True, eq=False)
class Quantity:
    name: str  # of its column in an export
    label: str
    centred: bool  # a difference, whose colours are centred on 0
    meshes: Floats  # NaN without fuel
    pins: Floats
    currents: Floats | None  # [mesh, face, group]
    currents_label: str

    @property
    def colour_map(self) -> str:
        return "coolwarm" if self.centred else "viridis"

    def colour_range(self, values: Floats) -> tuple[float, float]:
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
        if self.centred:
            reach = max(-low, high) or 1
            return -reach, reach
        return (low, high) if high > low else (low - 0.5, high + 0.5)


@dataclass(frozen=True, eq=False)
class AxialProfile:
    """By layer; NaN in a layer without fuel."""

    z: Floats
    curves: dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Scene:
    title: str
    core: Results
    quantities: list[Quantity]
    histories: dict[str, History]
    facts: Facts

    @property
    def first_layer(self) -> int:
        """The layer to show first: that of the largest pin value."""
        pins = self.quantities[0].pins
        return int(self.core.pins.layer[np.nanargmax(np.abs(pins))]) if len(pins) else 0

    def axial_profile(self, quantity: Quantity) -> AxialProfile:
        layers, first_mesh = np.unique(self.core.meshes.layer, return_index=True)
        starts = np.searchsorted(self.core.pins.layer, layers)
        rows = np.full((len(layers), 3), np.nan)
        for row, values in zip(rows, np.split(quantity.pins, starts[1:]), strict=True):
            if np.isfinite(values).any():
                row[:] = np.nanmax(values), np.nanmean(values), np.nanmin(values)
        names = ["highest pin", "mean of the pins", "lowest pin"]
        return AxialProfile(self.core.meshes.z[first_mesh], dict(zip(names, rows.T, strict=True)))


def _where_fuelled(core: Results, values: Floats) -> Floats:
    shown = np.full(len(values), np.nan)
    shown[core.fuelled] = values[core.fuelled]
    return shown


def _current_unit(core: Results) -> str:
    return "per fission neutron" + (" per cm" if core.dimensions == 2 else "")


def _both_currents(comparison: Comparison) -> tuple[Floats, Floats] | None:
    a, b = comparison.results
    if not a or not b or a.meshes.incoming_current is None or b.meshes.incoming_current is None:
        return None
    alike = a.meshes.incoming_current.shape == b.meshes.incoming_current.shape and all(
        np.allclose(getattr(a.meshes, axis), getattr(b.meshes, axis)) for axis in "xyz"
    )
    return (a.meshes.incoming_current, b.meshes.incoming_current) if alike else None


def _difference_scene(comparison: Comparison) -> Scene:
    core = comparison.core
    currents = _both_currents(comparison)
    quantities = [
        Quantity(
            name,
            label,
            centred=True,
            meshes=_where_fuelled(core, subtract(*comparison.mesh_power)),
            pins=subtract(*comparison.pin_power),
            currents=subtract(*currents) if currents else None,
            currents_label=currents_label,
        )
        for name, subtract, label, currents_label in [
            ("percent", percent, "(A − B) / B (%)", "(A − B) / B (%)"),
            (
                "difference",
                lambda a, b: a - b,
                "A − B (mean power = 1)",
                f"A − B ({_current_unit(core)})",
            ),
        ]
    ]
    histories = {
        label: results.history
        for label, results in zip("AB", comparison.results, strict=True)
        if results and results.history
    }
    return Scene(
        " − ".join(comparison.names), core, quantities, histories, comparison_facts(comparison)
    )


def scene_of(subject: Results | Comparison) -> Scene:
    if isinstance(subject, Comparison):
        return _difference_scene(subject)
    power = Quantity(
        "power",
        "Power (mean = 1)",
        centred=False,
        meshes=_where_fuelled(subject, subject.meshes.power),
        pins=subject.pins.power,
        currents=subject.meshes.incoming_current,
        currents_label=f"Neutrons in ({_current_unit(subject)})",
    )
    histories = {"this run": subject.history} if subject.history else {}
    return Scene(subject.title, subject, [power], histories, results_facts(subject))
