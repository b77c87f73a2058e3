"""Writes files whole or not at all, and replaces only those that may be replaced."""

import os
import secrets
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cometune.errors import CometuneError, InputError
from cometune.installation import find_program, has_program

PathLike = str | os.PathLike[str]


def path_from(file: Path, named: Path) -> str:
    """How one file names another: relative if they are near, and so likely to be moved together."""
    relative = os.path.relpath(named, file.parent.resolve())
    shared = Path(os.path.commonpath([named, file.parent.resolve()]))
    far = relative.startswith("../../../") or shared == shared.parent
    return str(named) if far or file.is_symlink() else relative


@dataclass(frozen=True)
class Outputs:
    """The files of one command. The program holds the rule, in tuning/profiles/outputs.hpp."""

    command: str
    inputs: Sequence[PathLike] = ()
    force: bool = False
    source: str = ""  # names what the files show, if several runs may each add some

    def claim(self, files: Sequence[PathLike]) -> None:
        """For before the work: raises InputError unless all the files may and can be written."""
        if has_program():
            self._ask(_options("check", files))
        else:
            self._check_without_program(files)
        for file in files:
            _begin(file).unlink()

    @contextmanager
    def staged(self, file: PathLike) -> Iterator[Path]:
        """Yields a path to write to, which replaces `file` if the block ends without an error."""
        stage = _begin(file)
        try:
            yield stage
            if has_program():
                self._ask(_options("replace", [file]) + _options("with", [stage]))
            else:
                self._check_without_program([file])
                stage.replace(os.path.realpath(file))
        except OSError as error:
            raise CometuneError(f"cannot write {file}: {error.strerror or error}") from error
        finally:
            stage.unlink(missing_ok=True)

    def remove(self, files: Sequence[PathLike]) -> None:
        """Removes files that were claimed, and are not needed after all."""
        if has_program():
            self._ask(_options("remove", files))
        else:
            self._check_without_program(files)
            for file in files:
                Path(file).unlink()

    def remove_stale(self, files: Sequence[PathLike]) -> None:
        """Removes those that this command wrote for another source, unless they were edited."""
        present = [file for file in files if os.path.lexists(file)]
        if has_program():
            self._ask(_options("stale", present))

    def _check_without_program(self, files: Sequence[PathLike]) -> None:
        """Results may be viewed on a machine that has only this package, which reads no records."""
        for file in filter(Path.exists, map(Path, files)):
            if any(file.samefile(read) for read in self.inputs if Path(read).exists()):
                raise InputError(f"the output would replace {file}, an input; give it another name")
            if not self.force:
                raise InputError(
                    f"{file} exists, and only the program can tell whether it was edited; give "
                    "--force, or set COMETUNE_PROGRAM to the program's path"
                )

    def _ask(self, request: list[str]) -> None:
        if not request:
            return
        words = [find_program(), "outputs", "--command", self.command, "--source", self.source]
        words += _options("input", self.inputs) + (["--force"] if self.force else [])
        done = subprocess.run(
            words + request,
            env=os.environ | {"COMETUNE_ALONE": "1"},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode != 0:
            kind = InputError if done.returncode == 2 else CometuneError
            message = done.stderr.strip().removeprefix("cometune: ")
            raise kind(message.replace("give --force", "give --force (force=True in Python)"))


def _options(name: str, files: Iterable[PathLike]) -> list[str]:
    return [f"--{name}={os.fspath(file)}" for file in files]


def _begin(file: PathLike) -> Path:
    """Makes an empty file beside the one that it is to replace."""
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
    return stage
