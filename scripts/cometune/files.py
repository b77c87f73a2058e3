"""Writes files whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cometune.errors import CometuneError, InputError

PathLike = str | os.PathLike[str]


@contextmanager
def staged(file: PathLike) -> Iterator[Path]:
    """Yields a path to write to, which replaces `file` if the block ends without an error."""
    target = Path(os.path.realpath(file))  # a link stays one
    if target.exists() and not target.is_file():
        kind = "a folder" if target.is_dir() else "no plain file"
        raise InputError(f"{file} is {kind}; name a file to write")
    # Named as the program's own are, so that it removes one that a killed job has left.
    stage = target.with_name(f".{target.name}.{secrets.token_hex(8)}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        stage.touch()
    except OSError as error:
        raise InputError(
            f"cannot write {file} ({error.strerror}); name a place that you can write to"
        ) from error
    try:
        yield stage
        stage.replace(target)
    except OSError as error:
        raise CometuneError(f"cannot write {file}: {error.strerror or error}") from error
    finally:
        stage.unlink(missing_ok=True)
