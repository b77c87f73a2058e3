"""Finds the program and the compiled module."""

import functools
import os
import shutil
from pathlib import Path

from cometune.errors import CometuneError


@functools.cache
def own_prefix() -> Path:
    """The folder with this package's `bin` and `lib`: from pip, installed, or in a checkout."""
    package = Path(__file__).resolve().parent
    if (package / "bin").is_dir():
        return package
    if package.match("share/cometune/python/cometune"):
        return package.parents[3]
    return package.parents[1] / "build"


def _program_name() -> str:
    own = own_prefix() / "bin/cometune"
    return os.environ.get("COMETUNE_PROGRAM") or (str(own) if own.is_file() else "cometune")


def has_program() -> bool:
    return shutil.which(_program_name()) is not None


def find_program() -> str:
    """$COMETUNE_PROGRAM, else the program that came with this package, else the one on PATH."""
    name = _program_name()
    found = shutil.which(name)
    if found is None:
        raise CometuneError(f"cannot find the program '{name}'; set COMETUNE_PROGRAM to its path")
    return found
