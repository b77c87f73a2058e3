"""Writes responses that another code has made. docs/formats/responses.md defines each array."""

from collections.abc import Sequence
from dataclasses import dataclass

import h5py
import numpy as np
from numpy.typing import ArrayLike

from cometune.errors import InputError
from cometune.files import Outputs, PathLike


@dataclass(frozen=True, eq=False, kw_only=True)
class OutsideMesh:
    """Each array is [k, ..., incoming moment]; a mesh that does not fission has one entry in k."""

    name: str
    currents: ArrayLike  # [k, outgoing, incoming]
    absorption: ArrayLike  # [k, incoming]
    spectra: str | Sequence[str]  # one label for all faces, or one for each
    height: float = 0
    k: ArrayLike | None = None  # None if it does not fission
    production: ArrayLike | None = None  # [k, incoming]
    fissions: ArrayLike | None = None  # [k, pin, incoming]
    pin_centres: ArrayLike = ()  # [pin, xy]
    flux: ArrayLike | None = None  # [k, group, incoming]


def basis_functions(space: int, angle: int, dimensions: int) -> list[tuple[int, int, int, int]]:
    """The degrees (i, j, l, k) of a face's functions, in the order that `write_library` expects."""
    places = [(i, j) for j in range(space + 1) for i in range(space + 1 - j)]
    headings = [(across, up) for up in range(angle + 1) for across in range(angle + 1 - up)]
    return [
        (*place, *heading)
        for heading in headings
        for place in places
        if dimensions == 3 or (place[1] == 0 and heading[1] % 2 == 0)
    ]


def _fixed(text: str) -> np.bytes_:
    """HDF5 keeps a checksum of text only if its length is fixed."""
    return np.bytes_(text.encode())


def _write_mesh(group: h5py.Group, mesh: OutsideMesh, faces: int, groups: int, size: int) -> None:
    labels = [mesh.spectra] * faces if isinstance(mesh.spectra, str) else list(mesh.spectra)
    if len(labels) != faces:
        raise InputError(f"mesh '{mesh.name}' has {len(labels)} spectra for its {faces} faces")
    if (mesh.k is None) != (mesh.production is None):
        raise InputError(f"mesh '{mesh.name}' needs both k and production, or neither")
    group.attrs.update(name=_fixed(mesh.name), height=float(mesh.height))
    for face, label in enumerate(labels):
        group.attrs[f"spectrum_{face}"] = _fixed(label)

    nodes = 1 if mesh.k is None else np.size(mesh.k)
    centres = np.reshape(mesh.pin_centres, (-1, 2))
    production = np.zeros((1, size)) if mesh.production is None else mesh.production
    fissions = np.zeros((nodes, 0, size)) if mesh.fissions is None else mesh.fissions
    arrays: dict[str, tuple[ArrayLike | None, tuple[int, ...]]] = {
        "k": (mesh.k, (nodes,)),
        "pin_centres": (centres, centres.shape),
        "currents": (mesh.currents, (nodes, size, size)),
        "production": (production, (nodes, size)),
        "absorption": (mesh.absorption, (nodes, size)),
        "fissions": (fissions, (nodes, len(centres), size)),
        "flux": (mesh.flux, (nodes, groups, size)),
    }
    for name, (values, shape) in arrays.items():
        if values is None:
            continue
        if np.shape(values) != shape:
            raise InputError(f"mesh '{mesh.name}': {name} is {np.shape(values)}, not {shape}")
        group.create_dataset(name, data=values, dtype=float, fletcher32=np.size(values) > 0)


def write_library(
    file: PathLike,
    meshes: Sequence[OutsideMesh],
    *,
    sides: int,
    pitch: float,
    groups: int,
    space: int = 0,
    angle: int = 0,
    force: bool = False,
) -> None:
    """Writes a library that a problem file can name with `responses:`."""
    heights = {mesh.height > 0 for mesh in meshes}
    if len(heights) != 1 or len({(mesh.name, mesh.height) for mesh in meshes}) != len(meshes):
        raise InputError("give meshes that differ in name or height, all in 2-D or all in 3-D")
    has_ends = heights.pop()
    functions = basis_functions(space, angle, 3 if has_ends else 2)
    faces = sides + 2 * has_ends
    # The 1.10 layout has checksums on all of its own structures.
    with (
        Outputs("write_library", force=force).staged(file) as stage,
        h5py.File(stage, "w", libver=("v110", "v110"), locking=False) as library,
    ):
        library.attrs.update(format=_fixed("cometune-library"), format_version=1)
        library.attrs.update(sides=sides, pitch=pitch, groups=groups, space=space, angle=angle)
        library.create_dataset("functions", data=functions, fletcher32=True)
        for number, mesh in enumerate(meshes):
            group = library.create_group(f"meshes/{number}")
            _write_mesh(group, mesh, faces, groups, faces * groups * len(functions))
