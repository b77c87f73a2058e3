"""Writes files whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cometune.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def staged(file: PathLike) -> Iterator[Path]:
    """Yields a path to write to, which replaces `file` if the block ends without an error."""
    target = Path(file)
    if target.is_dir():
        raise InputError(f"{target} is a folder; name a file to write")
    target.parent.mkdir(parents=True, exist_ok=True)
    stage = target.with_name(f".{target.stem}.{os.getpid()}{target.suffix}")
    try:
        yield stage
        stage.replace(target)
    finally:
        stage.unlink(missing_ok=True)
