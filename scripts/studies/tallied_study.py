"""Sets `solve` and `reference` beside OpenMC's multigroup mode, on libraries that are noisy.

Run it with a Python that has OpenMC and PyYAML, and with `openmc` on the PATH:

    python scripts/studies/tallied_study.py build/bin/cometune

`openmc.mgxs` tallies each library from few histories of a pin of C5G7's materials, so its groups
do not balance. Both programs then get the same library and the same model.
"""

import argparse
import json
import math
import subprocess
import tempfile
import warnings
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import openmc
import yaml
from openmc_speed import DATASETS, write_library

EDGES = np.geomspace(1e-5, 2e7, 8)
REACTIONS = ["total", "absorption", "fission", "nu-fission", "chi", "multiplicity matrix"]


class Pin(NamedTuple):
    fuel: str
    pitch: float
    edges: list[int]
    scattering: str


PINS = [
    Pin("uo2", 1.26, [0, 1, 2, 3, 4, 5, 6, 7], "nu-scatter matrix"),
    Pin("mox87", 1.26, [0, 1, 2, 3, 4, 5, 6, 7], "consistent nu-scatter matrix"),
    Pin("mox43", 1.6, [0, 3, 7], "nu-scatter matrix"),
]


def model_of(pin: Pin) -> Any:
    write_library(yaml.safe_load((DATASETS / "c5g7-materials.yaml").read_text()), Path("given.h5"))
    materials = openmc.Materials([openmc.Material(name=name) for name in (pin.fuel, "moderator")])
    materials.cross_sections = "given.h5"
    for material in materials:
        material.set_density("macro", 1.0)
        material.add_macroscopic(material.name)
    pellet = openmc.ZCylinder(r=0.54)
    box = openmc.model.RectangularPrism(pin.pitch, pin.pitch, boundary_type="reflective")
    cells = [
        openmc.Cell(fill=materials[0], region=-pellet),
        openmc.Cell(fill=materials[1], region=+pellet & -box),
    ]
    model = openmc.Model(openmc.Geometry(cells), materials)
    model.settings.energy_mode = "multi-group"
    model.settings.source = openmc.IndependentSource(space=openmc.stats.Point())
    model.settings.inactive = 10
    model.settings.batches = 110
    return model


def with_tallied_library(model: Any, pin: Pin, histories: float) -> Any:
    library = openmc.mgxs.Library(model.geometry, mgxs_types=[*REACTIONS, pin.scattering])
    library.energy_groups = openmc.mgxs.EnergyGroups(EDGES[pin.edges])
    library.domain_type = "material"
    library.correction = None
    library.build_library()
    library.add_to_tallies(model.tallies)
    model.settings.particles = round(histories / 100)
    with openmc.StatePoint(model.run(output=False)) as state:
        library.load_from_statepoint(state)
    sets, materials, geometry = library.create_mg_mode()
    sets.export_to_hdf5("mgxs.h5")
    materials.cross_sections = "mgxs.h5"
    return openmc.Model(geometry, materials, model.settings)


def compare(pin: Pin, options: argparse.Namespace) -> None:
    model = with_tallied_library(model_of(pin), pin, options.tallied)
    model.settings.particles = round(options.histories / 100)
    with openmc.StatePoint(model.run(output=False)) as state:
        theirs = state.keff
    print(f"{pin.fuel}, {len(pin.edges) - 1} groups: OpenMC {theirs.n:.5f}, σ {theirs.s:.5f}")
    model.export_to_model_xml()
    conversion = [options.program, "convert", "model.xml", "-o", "pin.yaml"]
    subprocess.run(conversion, check=True, capture_output=True)
    for words in (["solve", "-o", "out"], ["reference", "--histories", str(options.histories)]):
        run = [options.program, *words, "pin.yaml", "--json"]
        ours = json.loads(subprocess.run(run, check=True, capture_output=True).stdout)
        gap = ours["k"] - theirs.n
        sigmas = gap / math.hypot(ours["k_sigma"], theirs.s)
        print(f"  {words[0]:<10}{ours['k']:.5f}: {1e5 * gap:+.0f} pcm, or {sigmas:+.1f} σ")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=lambda text: Path(text).resolve())
    parser.add_argument("--tallied", type=float, default=2e4, help="histories of each library")
    parser.add_argument("--histories", type=float, default=1e6, help="of each k")
    options = parser.parse_args()
    # Reading a state point makes its filters again.
    warnings.simplefilter("ignore", openmc.IDWarning)
    for pin in PINS:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            compare(pin, options)


if __name__ == "__main__":
    main()
