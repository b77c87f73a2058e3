"""From a model's files to a problem file that the program has checked."""

import math
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from cometune.errors import InputError
from cometune.files import Outputs, PathLike, path_from
from cometune.openmc.attempts import with_best_core
from cometune.openmc.complaints import retold
from cometune.openmc.core import Core
from cometune.openmc.domain import find_domain
from cometune.openmc.endless import close_model
from cometune.openmc.geometry import read_geometry
from cometune.openmc.inputs import Inputs, read_inputs
from cometune.openmc.instances import with_instances
from cometune.openmc.materials import Materials, UnreadableError
from cometune.openmc.writer import Writer
from cometune.program import check
from cometune.stored import read_hdf5


@dataclass(frozen=True)
class Conversion:
    """A point of the problem, turned by `rotate` degrees and moved by `origin`, is the model's."""

    problem: str
    origin: tuple[float, float, float]
    rotate: float
    size: dict[str, Any]  # as `check` gives it
    warnings: list[str]


def _check_settings(inputs: Inputs) -> list[str]:
    """Returns warnings."""
    if inputs.settings.text("energy_mode").lower() not in ("multi-group", "mg"):
        raise InputError(
            f"{inputs.file} is a continuous-energy model; make a multigroup one first, as "
            "Model.convert_to_multigroup does"
        )
    notes = ["the model's tallies are not converted"] if inputs.has_tallies else []
    if inputs.settings.text("run_mode").lower() == "fixed source":
        notes.append("the model's fixed source is not converted; the problem is to find k")
    return notes


def _find_library(inputs: Inputs, chosen: PathLike | None) -> Path:
    named = inputs.materials.text("cross_sections")
    file = chosen or (inputs.file.parent / named if named else None)
    file = file or os.environ.get("OPENMC_MG_CROSS_SECTIONS")
    if not file:
        raise InputError("the model names no cross sections; give them with --library")
    if not Path(file).is_file():
        raise InputError(f"there is no library {file}; give it with --library")
    return Path(file).resolve()


@contextmanager
def _open_library(file: Path) -> Iterator[h5py.File]:
    try:
        with read_hdf5(file) as opened:
            if np.asarray(opened.attrs.get("filetype")).astype(str) != "mgxs":
                raise OSError("it is of another kind")
            yield opened
    except (OSError, UnreadableError) as error:
        raise InputError(
            f"cannot read {file} as a multigroup library ({error}); give a file written by "
            "MGXSLibrary.export_to_hdf5"
        ) from error


@dataclass(frozen=True)
class _Saver:
    outputs: Outputs
    output: Path
    source: Path
    materials: Materials
    notes: list[str]  # that the problem's results should show
    mesh_height: float | None

    def save(self, core: Core) -> Conversion:
        """The program looks for holes, overlaps and bad data before the file replaces another."""
        if self.mesh_height is not None and "top" not in core.boundary:
            raise InputError("--mesh-height has no effect on a 2-D model; leave it out")
        core.warnings[:0] = self.notes
        source = self.source
        title = source.parent.name if source.stem in ("model", "geometry") else source.stem
        writer = Writer(core, self.materials)
        text = writer.text(title or source.stem, source.name)
        with self.outputs.staged(self.output) as stage, warnings.catch_warnings(action="ignore"):
            stage.write_text(text, encoding="utf-8")
            name = str(stage.absolute())
            try:
                size = check(name)
            except InputError as error:
                _, names_file, rest = str(error).partition(name)
                cause = retold(rest, text, core, writer.names) if names_file else error
                raise InputError(f"the model cannot be converted: {cause}") from error
        size["files"][0] = str(self.output)
        notes = [warning.replace(name, str(self.output)) for warning in size.pop("warnings")]
        origin = (core.frame.origin.real, core.frame.origin.imag, core.z)
        return Conversion(str(self.output), origin, core.frame.degrees, size, notes)


def convert(
    model: PathLike,
    output: PathLike,
    *,
    library: PathLike | None = None,
    pitch: float | None = None,
    mesh_height: float | None = None,
    force: bool = False,
) -> Conversion:
    """Writes the problem file `output`. The keywords are the options of `cometune convert`."""
    output = Path(output)
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"cannot write a problem to {output}; name a .yaml file")
    for option, length in [("--pitch", pitch), ("--mesh-height", mesh_height)]:
        if length is not None and not 1e-4 <= length < math.inf:
            raise InputError(f"{option} is {length:g}; give a length of at least 1e-4 cm")
    inputs = read_inputs(Path(model))
    notes = _check_settings(inputs)
    file = _find_library(inputs, library)
    outputs = Outputs("convert", [file, inputs.file, *inputs.file.parent.glob("*.xml")], force)
    outputs.claim([output])
    try:
        root = with_instances(read_geometry(inputs.geometry))
        with _open_library(file) as opened:
            materials = Materials(inputs, opened, path_from(output, file))
            root, cuts = close_model(find_domain(root, materials.fissions), pitch, materials.depth)
            saver = _Saver(outputs, output, inputs.file.resolve(), materials, cuts, mesh_height)
            done = with_best_core(root, pitch, mesh_height, saver.save)
    except RecursionError as error:
        raise InputError("a cell's region nests too deeply; simplify it") from error
    done.warnings[:0] = notes
    return done
