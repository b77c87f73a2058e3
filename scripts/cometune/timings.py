"""Profiles and benchmarks, as plain objects."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cometune.files import PathLike
from cometune.stored import open_json


@dataclass(frozen=True)
class Profile:
    """The fastest plan that a tune found for one workload on one device."""

    workload: str
    device: str
    accuracy: str
    kernel: str
    settings: dict[str, int | str]
    median_ms: float
    document: dict[str, Any] = field(repr=False)  # the whole file


@dataclass(frozen=True)
class Benchmark:
    """The timings of a `bench`. `benchmark["median_ms"]` is one column, as an array."""

    document: dict[str, Any] = field(repr=False)  # the whole file

    @property
    def rows(self) -> list[dict[str, Any]]:
        return list(self.document["results"])

    def __getitem__(self, key: str) -> NDArray[Any]:
        """A row that lacks the key has NaN among numbers, and None among anything else."""
        if not any(key in row for row in self.rows):
            raise KeyError(key)
        values = [row.get(key) for row in self.rows]
        numeric = all(value is None or type(value) in (int, float) for value in values)
        return np.array(values, dtype=float if numeric else object)


def load_profile(path: PathLike) -> Profile:
    with open_json(path, "cometune-profile", 1) as document:
        return Profile(
            workload=document["workload"],
            device=document["device"]["name"],
            accuracy=document["accuracy"],
            kernel=document["kernel"],
            settings=document["settings"],
            median_ms=document["median_ms"],
            document=document,
        )


def load_benchmark(path: PathLike) -> Benchmark:
    with open_json(path, "cometune-bench", 1) as document:
        return Benchmark(document)
