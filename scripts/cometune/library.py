"""Stored responses, as numpy arrays. docs/formats/responses.md defines each of them."""

from dataclasses import dataclass, field

import h5py
import numpy as np

from cometune.errors import InputError
from cometune.files import PathLike
from cometune.results import Results
from cometune.shapes import Floats, Integers
from cometune.stored import attributes_of, open_hdf5


@dataclass(frozen=True, eq=False)
class MirrorSplit:
    """The orthogonal matrix, in compressed rows, that takes values to the mirrors' blocks."""

    block_sizes: Integers
    starts: Integers
    columns: Integers
    weights: Floats

    @classmethod
    def read(cls, group: h5py.Group) -> "MirrorSplit":
        return cls(
            block_sizes=group["block_sizes"][()].astype(np.int64),
            starts=group["row_starts"][()],
            columns=group["column_indices"][()],
            weights=group["weights"][()],
        )

    def undone(self, coordinates: Floats) -> Floats:
        """Along the first axis."""
        rows = np.repeat(np.arange(len(coordinates)), np.diff(self.starts))
        values = np.zeros_like(coordinates)
        np.add.at(values, self.columns, self.weights[:, None] * coordinates[rows])
        return values


def joined(blocks: Floats, rows: MirrorSplit, columns: MirrorSplit) -> Floats:
    """The dense matrix of column-major blocks."""
    split = np.zeros((rows.block_sizes.sum(), columns.block_sizes.sum()))
    top = left = first = 0
    for height, width in zip(rows.block_sizes, columns.block_sizes, strict=True):
        block = blocks[first : first + height * width].reshape(width, height)
        split[top : top + height, left : left + width] = block.T
        top, left, first = top + height, left + width, first + block.size
    return columns.undone(rows.undone(split).T).T


@dataclass(frozen=True, eq=False)
class Response:
    """What one distinct mesh gives back. Its moments are numbered [face][group][function]."""

    name: str
    digest: str
    sides: int
    pitch: float
    height: float
    groups: int
    face_groups: int
    space: int
    angle: int
    histories: int
    slices: int
    k_range: tuple[float, float]
    k_nodes: Floats = field(repr=False)
    functions: Integers = field(repr=False)  # [function, 2 degrees of place and 2 of heading]
    pin_centres: Floats = field(repr=False)  # [pin, xy]
    _blocks: Floats = field(repr=False)
    _split: MirrorSplit = field(repr=False)
    _reactions: Floats = field(repr=False)
    _reaction_split: MirrorSplit | None = field(repr=False)  # files before version 3 have none

    @property
    def stored_fraction(self) -> float:
        """The part of the dense matrix's entries that mirror symmetry leaves."""
        sizes = self._split.block_sizes
        return float((sizes**2).sum() / sizes.sum() ** 2)

    def _weights(self, k: float) -> Floats:
        """Lagrange's, in 1/k."""
        lowest, highest = self.k_range
        if not (k > 0 and lowest <= k <= highest):
            raise InputError(
                f"the response of '{self.name}' holds for k from {lowest:.5f} to {highest:.5f}, "
                f"not {k}; solve a problem with that k to make another"
            )
        nodes = 1 / self.k_nodes
        others = [np.delete(nodes, index) for index in range(len(nodes))]
        return np.array(
            [
                np.prod((1 / k - rest) / (node - rest))
                for node, rest in zip(nodes, others, strict=True)
            ]
        )

    def matrix(self, k: float) -> Floats:
        """R(k) as a dense [outgoing moment, incoming moment]."""
        return joined(self._weights(k) @ self._blocks, self._split, self._split)

    def reactions(self, k: float) -> dict[str, Floats]:
        """What happens in the mesh; the last axis is the incoming moment.

        The keys are production, absorption, flux [group], outflow [face], fissions [pin] and
        slice_fissions [slice, pin].
        """
        stored = np.tensordot(self._weights(k), self._reactions, axes=1)
        split = self._reaction_split
        rows = joined(stored, split, self._split) if split else stored.T
        first_pin = 2 + self.groups + self.sides + (2 if self.height > 0 else 0)
        pins = len(self.pin_centres)
        sliced = rows[first_pin : first_pin + self.slices * pins]
        sliced = sliced.reshape(self.slices, pins, rows.shape[1])
        return {
            "production": k * rows[0],
            "absorption": rows[1],
            "flux": rows[2 : 2 + self.groups],
            "outflow": rows[2 + self.groups : first_pin],
            "fissions": sliced.sum(axis=0),
            "slice_fissions": sliced,
        }


def load_response(path: PathLike) -> Response:
    with open_hdf5(path, "cometune-response", 3) as file:
        label, mirrors = attributes_of(file), file["mirrors"]
        joins = "face_group_shares" in file
        return Response(
            name=str(label["name"]),
            digest=str(label["digest"]),
            sides=int(label["sides"]),
            pitch=float(label["pitch"]),
            height=float(label["height"]),
            groups=len(file["face_group_shares"]) if joins else int(label["groups"]),
            face_groups=int(label["groups"]),
            space=int(label["space"]),
            angle=int(label["angle"]),
            histories=int(label["histories"]),
            slices=int(label.get("slices", 1)),
            k_range=(float(label["k_lowest"]), float(label["k_highest"])),
            k_nodes=file["k"][()],
            functions=file["functions"][()].astype(np.int64),
            pin_centres=file["pin_centres"][()],
            _blocks=file["currents"][()],
            _split=MirrorSplit.read(mirrors),
            _reactions=file["reactions"][()],
            _reaction_split=MirrorSplit.read(mirrors["reactions"])
            if "reactions" in mirrors
            else None,
        )


def load_library(results: Results) -> list[Response]:
    """The responses that a solve used, by mesh type, from the cache where it found them."""
    files = results.summary.get("library")
    if not files or not all(files):
        raise InputError(f"the results of '{results.title}' name no stored responses")
    return [load_response(file) for file in files]
