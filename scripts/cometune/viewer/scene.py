"""What there is to show. The page, the picture and the exports all draw on it."""

from dataclasses import dataclass

import numpy as np

from cometune.comparison import Comparison
from cometune.results import Results
from cometune.shapes import Floats
from cometune.viewer.facts import Facts, comparison_facts, results_facts
from cometune.viewer.progress import Chart, progress_charts
from cometune.viewer.quantities import (
    FaceQuantity,
    Quantity,
    core_face_quantities,
    core_quantities,
    difference_face_quantities,
    difference_quantities,
)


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
    face_quantities: list[FaceQuantity]
    charts: list[Chart]
    facts: Facts

    @property
    def is_difference(self) -> bool:
        return self.quantities[0].centred

    @property
    def first_layer(self) -> int:
        """The layer to show first: that of the largest pin value."""
        sizes = np.nan_to_num(np.abs(self.quantities[0].pins))
        layers = self.core.pins.layer
        return int(layers[sizes.argmax()] if len(layers) else self.core.meshes.layer[0])

    def axial_profile(self, quantity: Quantity) -> AxialProfile:
        layers, first_mesh = np.unique(self.core.meshes.layer, return_index=True)
        starts = np.searchsorted(self.core.pins.layer, layers)
        rows = np.full((len(layers), 3), np.nan)
        for row, values in zip(rows, np.split(quantity.pins, starts[1:]), strict=True):
            if np.isfinite(values).any():
                row[:] = np.nanmax(values), np.nanmean(values), np.nanmin(values)
        names = ["highest pin", "mean of the pins", "lowest pin"]
        return AxialProfile(self.core.meshes.z[first_mesh], dict(zip(names, rows.T, strict=True)))


def scene_of(subject: Results | Comparison) -> Scene:
    if isinstance(subject, Comparison):
        runs = {name: run for name, run in zip("AB", subject.results, strict=True) if run}
        return Scene(
            " − ".join(subject.names),
            subject.core,
            difference_quantities(subject),
            difference_face_quantities(subject),
            progress_charts(runs),
            comparison_facts(subject),
        )
    return Scene(
        subject.title,
        subject,
        core_quantities(subject),
        core_face_quantities(subject),
        progress_charts({"": subject}),
        results_facts(subject),
    )
