"""Builds a problem file. The fields are the keys of docs/formats/problem.md.

Nothing is checked here: the program does that, in one place.
"""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from cometune.files import Outputs, PathLike

Shape = Literal["square", "hexagonal"]
Fill = str | Mapping[str, Any]  # a name, or {"fill": name, "rotate": degrees}
Map = Sequence[str] | Sequence[Sequence[str]]  # rows from north to south


@dataclass
class Material:
    total: ArrayLike
    scatter: ArrayLike
    absorption: ArrayLike | None = None
    nu_fission: ArrayLike | None = None
    chi: ArrayLike | None = None
    fission: ArrayLike | None = None
    multiplicity: ArrayLike | None = None
    fuel: bool | None = None
    legendre: Sequence[ArrayLike] = ()  # scatter_p1, scatter_p2, ...
    tallied: bool | None = None


@dataclass
class Pin:
    radii: Sequence[float]
    fills: Sequence[Fill]


@dataclass
class Lattice:
    shape: Shape
    pitch: float
    legend: Mapping[str, Fill]
    map: Map
    outer: Fill | None = None
    rotate: float | None = None


@dataclass
class Layer:
    height: float
    map: Map
    meshes: int | None = None


@dataclass
class Core:
    shape: Shape
    pitch: float
    legend: Mapping[str, Fill]
    boundary: Mapping[str, str]
    map: Map | None = None
    layers: Sequence[Layer] | None = None


@dataclass
class Problem:
    """A mapping may stand for any part, as it would be typed; CSG cells are given so."""

    materials: PathLike | Mapping[str, Material | Mapping[str, Any]]
    core: Core
    universes: Mapping[str, Pin | Lattice | Mapping[str, Any]] = field(default_factory=dict)
    title: str | None = None
    expansion: Mapping[str, int] | None = None
    histories: float | None = None
    seed: int | None = None
    temperature: float | None = None
    warnings: Sequence[str] | None = None

    def as_text(self) -> str:
        """The problem file, as JSON, which is also YAML. Paths become absolute."""
        return json.dumps(self._document(), indent=1, ensure_ascii=False)

    def write(self, file: PathLike, *, force: bool = False) -> None:
        """Saves the problem file. Only `force` replaces one that was edited or written by hand."""
        materials = self._document()["materials"]
        if isinstance(materials, str):
            inputs = [materials]
        else:
            inputs = [entry["library"] for entry in materials.values() if "library" in entry]
        with Outputs("Problem.write", inputs, force).staged(file) as stage:
            stage.write_text(self.as_text(), encoding="utf-8")

    def _document(self) -> dict[str, Any]:
        document = {"version": 1, **_plain(self)}
        materials = document["materials"]
        if isinstance(materials, str):
            document["materials"] = str(Path(materials).resolve())
        else:
            for material in materials.values():
                if "library" in material:
                    material["library"] = str(Path(material["library"]).resolve())
        return document


def _plain(part: Any) -> Any:
    """Dictionaries, lists, numbers and text only."""
    if is_dataclass(part):
        given = {key: _plain(value) for key, value in vars(part).items() if value is not None}
        for order, matrix in enumerate(given.pop("legendre", ()), start=1):
            given[f"scatter_p{order}"] = matrix
        if isinstance(part, Pin | Lattice):
            return {"pin" if isinstance(part, Pin) else "lattice": given}
        return given
    if isinstance(part, Mapping):
        return {str(key): _plain(value) for key, value in part.items()}
    if isinstance(part, np.ndarray | np.generic):
        return part.tolist()
    if isinstance(part, Sequence) and not isinstance(part, str):
        return [_plain(item) for item in part]
    return os.fspath(part) if isinstance(part, os.PathLike) else part
