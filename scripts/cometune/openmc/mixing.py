"""Sums the sets of a multigroup library into one material's cross sections."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import h5py
import numpy as np

from cometune.errors import InputError
from cometune.shapes import Floats


class Share(NamedTuple):
    name: str  # of the set
    kelvin: int  # one of the set's temperatures
    density: float  # atoms/b-cm, or a plain factor on macroscopic data


def _require_form(data: h5py.Group, name: str) -> None:
    for key, wanted in [("representation", "isotropic"), ("scatter_format", "legendre")]:
        form = np.asarray(data.attrs.get(key, wanted)).astype(str).item()
        if form.lower() != wanted:
            raise InputError(
                f"the {key} of {name!r} is {form!r}; write the library with {wanted!r}"
            )


def _bands(scatter: h5py.Group, name: str, terms: int) -> Floats:
    """[order, from, to]."""
    first, last = scatter["g_min"][()], scatter["g_max"][()]
    to = np.arange(1, len(first) + 1)
    stored = (first[:, None] <= to) & (to <= last[:, None])
    matrices = np.zeros((*stored.shape, terms))
    matrices[stored] = scatter[name][()].reshape(-1, terms)
    return matrices.transpose(2, 0, 1)


def _production(data: h5py.Group, groups: int) -> Floats:
    """Neutrons born, prompt and delayed, as [from, to]."""
    matrix = np.zeros((groups, groups))
    kinds = [("prompt-nu-fission", "chi-prompt"), ("delayed-nu-fission", "chi-delayed")]
    for name, spectrum in [("nu-fission", "chi")] if "nu-fission" in data else kinds:
        if name not in data:
            continue
        values = data[name][()]
        if values.ndim == (3 if name.startswith("delayed") else 2):
            matrix += values.reshape(-1, groups, groups).sum(axis=0)
            continue
        chi = data[spectrum if spectrum in data else "chi"][()].reshape(-1, groups)
        chi = chi / np.maximum(chi.sum(axis=1, keepdims=True), np.finfo(float).tiny)
        matrix += (values.reshape(-1, groups, 1) * chi[:, None, :]).sum(axis=0)
    return matrix


def mix(library: h5py.File, shares: Iterable[Share], most_terms: int) -> dict[str, Any]:
    """A material's keys."""
    groups = int(library.attrs["energy_groups"])
    total, absorption, fission = np.zeros((3, groups))
    collisions, production = np.zeros((2, groups, groups))
    moments: dict[int, Floats] = {}  # count the neutrons that come out, as OpenMC's do
    for name, kelvin, density in shares:
        _require_form(library[name], name)
        data = library[name][f"{kelvin}K"]
        scatter = data["scatter_data"]
        matrices = _bands(scatter, "scatter_matrix", int(library[name].attrs["order"]) + 1)
        for order, matrix in enumerate(matrices[:most_terms]):
            moments[order] = moments.get(order, 0) + density * matrix
        events = matrices[0]
        if "multiplicity_matrix" in scatter:
            multiplicity = _bands(scatter, "multiplicity_matrix", 1)[0]
            events = events / np.where(multiplicity > 0, multiplicity, 1)
        collisions += density * events
        absorbed = data["absorption"][()]
        absorption += density * absorbed
        total += density * (data["total"][()] if "total" in data else absorbed + events.sum(axis=1))
        production += density * _production(data, groups)
        if "fission" in data:
            fission += density * data["fission"][()]

    keys = {"total": total, "absorption": absorption}
    if production.any():
        nu_fission = production.sum(axis=1)
        spectra = production / np.where(nu_fission > 0, nu_fission, 1)[:, None]
        mean = production.sum(axis=0) / production.sum()
        is_shared = np.allclose(spectra[nu_fission > 0], mean, rtol=0, atol=1e-12)
        keys |= {"nu_fission": nu_fission, "chi": mean if is_shared else spectra}
        if fission.any():
            keys["fission"] = fission
    multiplied = collisions * moments[0] > 0
    multiplicity = np.divide(moments[0], collisions, out=np.ones_like(collisions), where=multiplied)
    for order, matrix in moments.items():
        keys[f"scatter_p{order}" if order else "scatter"] = matrix / multiplicity
    if (multiplicity != 1).any():
        keys["multiplicity"] = multiplicity
    return {key: values.tolist() for key, values in keys.items()}
