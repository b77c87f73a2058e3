"""The figures that an analyst asks for by name. docs/formats/results.md defines each of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cometune.shapes import Floats


@dataclass(frozen=True, eq=False)
class ReactionRates:
    """Of one material by group, for each fission neutron born in the core."""

    total: Floats
    absorption: Floats
    production: Floats
    fission: Floats | None
    relative_sigma: Floats


@dataclass(frozen=True, eq=False)
class AxialPowers:
    z: Floats
    power: Floats


def _arrays(lists: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: None if values is None else np.array(values, float) for key, values in lists.items()
    }


@dataclass(frozen=True, eq=False)
class Edits:
    """Each is None, or empty, where the run could not give it."""

    f_q: float | None
    f_delta_h: float | None
    axial_offset: float | None
    beta_effective: float | None
    beta_effective_sigma: float | None
    generation_time: float | None
    generation_time_sigma: float | None
    axial_profile: AxialPowers | None = field(repr=False)
    assembly_map: Floats = field(repr=False)  # [row, column]; NaN without fuel
    reaction_rates: dict[str, ReactionRates] = field(repr=False)  # by material

    @staticmethod
    def of(edits: Mapping[str, Any]) -> "Edits":
        profile, rates = edits["axial_profile"], edits["reaction_rates"] or {}
        arrays = {
            "axial_profile": AxialPowers(**_arrays(profile)) if profile else None,
            "assembly_map": np.array(edits["assembly_map"], float),
            "reaction_rates": {
                name: ReactionRates(**_arrays(each)) for name, each in rates.items()
            },
        }
        return Edits(**{**edits, **arrays})


@dataclass(frozen=True, eq=False)
class Scan:
    """One entry for each position of a bank."""

    position: Floats
    k: Floats
    k_sigma: Floats
    k_bound: Floats  # NaN where it was not audited
    worth_pcm: Floats
    document: dict[str, Any] = field(repr=False)  # the command's JSON

    @staticmethod
    def of(document: dict[str, Any]) -> "Scan":
        names = ["position", "k", "k_sigma", "k_bound", "worth_pcm"]
        columns = {name: [point[name] for point in document["points"]] for name in names}
        return Scan(**_arrays(columns), document=document)
