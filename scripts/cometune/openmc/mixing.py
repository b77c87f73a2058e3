"""Sums the sets of a multigroup library into one material's cross sections."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import h5py
import numpy as np
from numpy.polynomial import legendre

from cometune.errors import InputError
from cometune.shapes import Floats

HIGHEST_ORDER = 10  # of a Legendre series in a problem file


class Share(NamedTuple):
    name: str  # of the set
    kelvin: int  # one of the set's temperatures
    density: float  # atoms/b-cm, or a plain factor on macroscopic data


def form_of(data: h5py.Group, key: str = "scatter_format", usual: str = "legendre") -> str:
    return str(np.asarray(data.attrs.get(key, usual)).astype(str).item()).lower()


def _bands(scatter: h5py.Group, name: str, terms: int) -> Floats:
    """[order, from, to]."""
    first, last = scatter["g_min"][()], scatter["g_max"][()]
    to = np.arange(1, len(first) + 1)
    stored = (first[:, None] <= to) & (to <= last[:, None])
    matrices = np.zeros((*stored.shape, terms))
    matrices[stored] = scatter[name][()].reshape(-1, terms)
    return matrices.transpose(2, 0, 1)


def _moments(whole_set: h5py.Group, scatter: h5py.Group, most_terms: int) -> Floats:
    """[order, from, to]. A histogram or a table over the cosine becomes a Legendre series."""
    form, order = form_of(whole_set), int(whole_set.attrs["order"])
    if form == "legendre":
        return _bands(scatter, "scatter_matrix", order + 1)[:most_terms]
    values = _bands(scatter, "scatter_matrix", order)
    steps = order - (form == "tabular")
    points, weights = legendre.leggauss(HIGHEST_ORDER // 2 + 1)
    places = np.arange(steps)[:, None] + (points + 1) / 2
    # By value, step and point: the density in the cosine that each value stands for.
    hats = 1 - np.abs(places - np.arange(order)[:, None, None])
    densities = np.maximum(hats, 0) if form == "tabular" else np.eye(steps)[:, :, None] * steps / 2
    polynomials = legendre.legvander(2 * places / steps - 1, HIGHEST_ORDER)
    shares = np.tensordot(densities * weights / steps, polynomials, axes=2)
    moments = np.tensordot(shares.T, values, axes=1)
    return np.where(np.abs(moments) < 1e-12 * np.abs(moments[0]), 0, moments)


def _born(data: h5py.Group, groups: int, name: str, *spectra: str) -> Floats:
    """[from, to], of a matrix or of a list that goes with the first of the spectra that it has."""
    values = data[name][()]
    if values.ndim == (3 if name.startswith("delayed") else 2):
        return np.asarray(values.reshape(-1, groups, groups).sum(axis=0))
    spectrum = next((each for each in spectra if each in data), "chi")
    chi = data[spectrum][()].reshape(-1, groups) if groups > 1 else np.ones((1, 1))
    chi = chi / np.maximum(chi.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    return np.asarray((values.reshape(-1, groups, 1) * chi[:, None, :]).sum(axis=0))


def _production(data: h5py.Group, groups: int) -> tuple[Floats, Floats]:
    """All neutrons born, and the delayed ones, as [from, to]. Those are NaN if not known."""
    has_parts = "prompt-nu-fission" in data and "delayed-nu-fission" in data
    if has_parts and not ("beta" in data and "nu-fission" in data):
        delayed = _born(data, groups, "delayed-nu-fission", "chi-delayed")
        return _born(data, groups, "prompt-nu-fission", "chi-prompt") + delayed, delayed
    if "nu-fission" not in data and "prompt-nu-fission" not in data:
        return np.zeros((groups, groups)), np.zeros((groups, groups))
    born = _born(data, groups, "nu-fission", "chi", "chi-prompt")
    beta = data["beta"][()].sum(axis=0) if "beta" in data else np.nan
    return born, np.where(born > 0, np.reshape(beta, (-1, 1)) * born, 0)


def mix(library: h5py.File, shares: Iterable[Share], most_terms: int) -> dict[str, Any]:
    """A material's keys."""
    groups = int(library.attrs["energy_groups"])
    total, absorption, fission = np.zeros((3, groups))
    collisions, production, delayed = np.zeros((3, groups, groups))
    inverse_speeds = []
    moments: dict[int, Floats] = {}  # count the neutrons that come out, as OpenMC's do
    for name, kelvin, density in shares:
        if (form := form_of(library[name], "representation", "isotropic")) != "isotropic":
            raise InputError(
                f"the representation of {name!r} is {form!r}; write the library with 'isotropic'"
            )
        data = library[name][f"{kelvin}K"]
        scatter = data["scatter_data"]
        matrices = _moments(library[name], scatter, most_terms)
        for order, matrix in enumerate(matrices):
            moments[order] = moments.get(order, 0) + density * matrix
        events = matrices[0]
        if "multiplicity_matrix" in scatter:
            multiplicity = _bands(scatter, "multiplicity_matrix", 1)[0]
            events = events / np.where(multiplicity > 0, multiplicity, 1)
        collisions += density * events
        absorbed = data["absorption"][()]
        absorption += density * absorbed
        total += density * (data["total"][()] if "total" in data else absorbed + events.sum(axis=1))
        born, born_delayed = _production(data, groups)
        production += density * born
        delayed += density * born_delayed
        if "inverse-velocity" in data and data["inverse-velocity"][()].all():
            inverse_speeds.append(data["inverse-velocity"][()])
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
        if delayed.sum() > 0:
            keys["beta"] = delayed / np.where(production > 0, production, 1)
    if inverse_speeds:
        keys["speed"] = 1 / np.mean(inverse_speeds, axis=0)
    multiplied = collisions * moments[0] > 0
    multiplicity = np.divide(moments[0], collisions, out=np.ones_like(collisions), where=multiplied)
    for order, matrix in moments.items():
        keys[f"scatter_p{order}" if order else "scatter"] = matrix / multiplicity
    if (multiplicity != 1).any():
        keys["multiplicity"] = multiplicity
    return {key: values.tolist() for key, values in keys.items()}
