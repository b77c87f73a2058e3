"""From a model's files to a problem file that the program has checked."""

import math
import os
import re
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cometune.errors import InputError
from cometune.files import Outputs, PathLike
from cometune.openmc.core import find_core
from cometune.openmc.geometry import read_geometry
from cometune.openmc.inputs import Inputs, read_inputs
from cometune.openmc.materials import Materials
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


def _path_from(problem: Path, library: Path) -> str:
    """Relative if the two are near each other, and so likely to be moved together."""
    relative = os.path.relpath(library, problem.parent.resolve())
    shared = Path(os.path.commonpath([library, problem.parent.resolve()]))
    far = relative.startswith("../../../") or shared == shared.parent
    return str(library) if far or problem.is_symlink() else relative


def _write_checked(outputs: Outputs, text: str, output: Path) -> dict[str, Any]:
    """The program looks for holes, overlaps and bad data before the file replaces another."""
    with outputs.staged(output) as stage, warnings.catch_warnings(action="ignore"):
        stage.write_text(text, encoding="utf-8")
        try:
            size = check(stage.absolute())
        except InputError as error:
            cause = re.sub(rf"{re.escape(str(stage.absolute()))}(:\d+)*: ", "", str(error))
            raise InputError(f"the model cannot be converted: {cause}") from error
        size["files"][0] = str(output)
        size["warnings"] = [
            warning.replace(str(stage.absolute()), str(output)) for warning in size["warnings"]
        ]
    return size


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
        core = find_core(read_geometry(inputs.geometry), pitch, mesh_height)
    except RecursionError as error:
        raise InputError("a cell's region nests too deeply; simplify it") from error
    if mesh_height is not None and "top" not in core.boundary:
        raise InputError("--mesh-height has no effect on a 2-D model; leave it out")

    source = inputs.file.resolve()
    title = source.parent.name if source.stem in ("model", "geometry") else source.stem
    try:
        with read_hdf5(file) as opened:
            if np.asarray(opened.attrs.get("filetype")).astype(str) != "mgxs":
                raise ValueError("it is of another kind")
            materials = Materials(inputs, opened, _path_from(output, file))
            text = Writer(core, materials).text(title or source.stem, source.name)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, TypeError) as error:
        raise InputError(
            f"cannot read {file} as a multigroup library ({error}); give a file written by "
            "MGXSLibrary.export_to_hdf5"
        ) from error

    size = _write_checked(outputs, text, output)
    notes += size.pop("warnings")
    origin = (core.frame.origin.real, core.frame.origin.imag, core.z)
    return Conversion(str(output), origin, core.frame.degrees, size, notes)
