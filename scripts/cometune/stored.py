"""Opens stored files, and refuses those of another format or a newer version."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

from cometune.errors import InputError
from cometune.files import PathLike


def require_format(file: PathLike, header: Mapping[str, Any], name: str, version: int) -> None:
    if header.get("format") != name:
        raise InputError(f"{file} is not a {name} file")
    if header["format_version"] > version:
        raise InputError(
            f"{file} has format version {header['format_version']}, and this package reads up to "
            f"{version}; update Cometune"
        )


def attributes_of(group: h5py.Group) -> dict[str, Any]:
    """h5py gives text of fixed length as bytes."""
    return {
        name: value.decode(errors="replace") if isinstance(value, bytes) else value
        for name, value in group.attrs.items()
    }


@contextmanager
def _blaming(file: PathLike) -> Iterator[None]:
    if not Path(file).is_file():
        raise InputError(f"there is no file {file}; check the path")
    try:
        yield
    except InputError:
        raise
    except (OSError, KeyError, ValueError, TypeError, AttributeError) as error:
        raise InputError(
            f"cannot read {file}, which is damaged or of another kind: {error}"
        ) from error


@contextmanager
def read_hdf5(file: PathLike) -> Iterator[h5py.File]:
    """Opens a file without HDF5's locks, which fail on some cluster file systems.

    With `locking=False`, h5py would refuse a file that the caller has open with locks.
    """
    with Path(file).open("rb") as stream, h5py.File(stream, "r") as opened:
        yield opened


@contextmanager
def open_hdf5(file: PathLike, name: str, version: int) -> Iterator[h5py.File]:
    """Whatever the block finds missing or damaged becomes an InputError."""
    with _blaming(file), read_hdf5(file) as opened:
        require_format(file, attributes_of(opened), name, version)
        yield opened


@contextmanager
def open_json(file: PathLike, name: str, version: int) -> Iterator[dict[str, Any]]:
    """Whatever the block finds missing or damaged becomes an InputError."""
    with _blaming(file):
        document = json.loads(Path(file).read_bytes())
        require_format(file, document, name, version)
        yield document


def with_companions(path: PathLike) -> list[Path]:
    """The files that stand for an input: itself, or those of a folder of results."""
    names = ("results.h5", "summary.json", "pin_powers.csv", "restart.h5")
    return [Path(path, name) for name in names] if Path(path).is_dir() else [Path(path)]
