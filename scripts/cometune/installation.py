"""Finds the program."""

import functools
import os
import shutil
from importlib import metadata
from pathlib import Path

from cometune.errors import CometuneError


@functools.cache
def _own_program() -> str | None:
    """The program that came with this package: from pip, in an installed tree or in a checkout."""
    folder = Path(__file__).resolve().parents[1]
    places = [
        Path(file.locate())
        for wheel in metadata.distributions(name="cometune", path=[str(folder)])
        for file in wheel.files or []
        if file.parts[-2:] == ("bin", "cometune")
    ]
    if folder.match("share/cometune/python"):
        places.append(folder.parents[2] / "bin/cometune")
    places.append(folder.parent / "build/bin/cometune")
    return next((str(place.resolve()) for place in places if place.is_file()), None)


def _program_name() -> str:
    return os.environ.get("COMETUNE_PROGRAM") or _own_program() or "cometune"


def has_program() -> bool:
    return shutil.which(_program_name()) is not None


def find_program() -> str:
    """$COMETUNE_PROGRAM, else the program that came with this package, else the one on PATH."""
    name = _program_name()
    found = shutil.which(name)
    if found is None:
        raise CometuneError(f"cannot find the program '{name}'; set COMETUNE_PROGRAM to its path")
    return found
