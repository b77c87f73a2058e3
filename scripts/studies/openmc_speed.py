"""Times `cometune reference` beside OpenMC's multigroup mode on C5G7 2-D, on one thread each.

Run it with a Python that has OpenMC and PyYAML, and with `openmc` on the PATH:

    python scripts/studies/openmc_speed.py build/bin/cometune

Each program is charged all its CPU seconds for all its histories, settling included. OpenMC's
start-up is measured and taken off, and it scores nothing but k.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import openmc
import yaml

DATASETS = Path(__file__).resolve().parents[2] / "datasets"
PROBLEM = DATASETS / "c5g7-2d.yaml"
PARTICLES = 5000
SETTLING_BATCHES = 40


def write_library(materials: dict[str, Any], path: Path) -> None:
    # Only the number of groups matters, not their energies.
    groups = openmc.mgxs.EnergyGroups(np.geomspace(1e-5, 2e7, 8))
    library = openmc.MGXSLibrary(groups)
    for name, sections in materials.items():
        entry = openmc.XSdata(name, groups)
        entry.order = 0
        entry.set_total(sections["total"])
        entry.set_absorption(sections["absorption"])
        entry.set_scatter_matrix(np.array(sections["scatter"])[:, :, np.newaxis])
        if "nu_fission" in sections:
            entry.set_fission(sections["fission"])
            entry.set_nu_fission(sections["nu_fission"])
            entry.set_chi(sections["chi"])
        library.add_xsdata(entry)
    library.export_to_hdf5(str(path))


def lattice_of(layout: dict[str, Any], universes: dict[str, Any]) -> Any:
    legend = {str(symbol): universes[name] for symbol, name in layout["legend"].items()}
    lattice = openmc.RectLattice()
    lattice.pitch = (layout["pitch"],) * 2
    lattice.lower_left = (-layout["pitch"] * len(layout["map"]) / 2,) * 2
    lattice.universes = [[legend[symbol] for symbol in row.split()] for row in layout["map"]]
    return lattice


def c5g7_model(folder: Path) -> Any:
    problem = yaml.safe_load(PROBLEM.read_text())
    sections = yaml.safe_load((DATASETS / problem["materials"]).read_text())
    write_library(sections, folder / "library.h5")
    materials = {name: openmc.Material(name=name) for name in sections}
    universes = {}
    for name, material in materials.items():
        material.set_density("macro", 1.0)
        material.add_macroscopic(name)
        universes[name] = openmc.Universe(cells=[openmc.Cell(fill=material)])
    for name, universe in problem["universes"].items():
        if pin := universe.get("pin"):
            rings = [openmc.ZCylinder(r=radius) for radius in pin["radii"]]
            universes[name] = openmc.model.pin(rings, [materials[fill] for fill in pin["fills"]])
        else:
            cell = openmc.Cell(fill=lattice_of(universe["lattice"], universes))
            universes[name] = openmc.Universe(cells=[cell])

    core = problem["core"]
    half = core["pitch"] * len(core["map"]) / 2
    region = (
        +openmc.XPlane(-half, boundary_type=core["boundary"]["west"])
        & -openmc.XPlane(half, boundary_type=core["boundary"]["east"])
        & +openmc.YPlane(-half, boundary_type=core["boundary"]["south"])
        & -openmc.YPlane(half, boundary_type=core["boundary"]["north"])
    )
    geometry = openmc.Geometry([openmc.Cell(fill=lattice_of(core, universes), region=region)])
    model = openmc.Model(geometry, openmc.Materials(materials.values()))
    model.materials.cross_sections = str(folder / "library.h5")
    model.settings.energy_mode = "multi-group"
    fuel = openmc.stats.Box((-half, -half / 3, 0), (half / 3, half, 1))
    model.settings.source = openmc.IndependentSource(space=fuel)
    return model


def timed(command: list[str]) -> tuple[float, str]:
    """The CPU seconds of a program on one thread, and what it printed."""
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def run_openmc(histories: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = c5g7_model(folder)
        model.settings.output = {"path": name, "summary": False}

        def seconds_for(particles: int, settling: int, batches: int) -> float:
            model.settings.particles = particles
            model.settings.inactive = settling
            model.settings.batches = batches
            model.export_to_model_xml(folder / "model.xml")
            return timed(["openmc", name])[0]

        start_up = seconds_for(100, 0, 1)
        batches = SETTLING_BATCHES + max(2, histories // PARTICLES)
        seconds = seconds_for(PARTICLES, SETTLING_BATCHES, batches) - start_up
        with openmc.StatePoint(folder / f"statepoint.{batches}.h5") as state:
            k = state.keff
    return {"k": k.n, "k_sigma": k.s, "histories": PARTICLES * batches, "cpu_seconds": seconds}


def run_cometune(program: str, histories: int) -> dict[str, float]:
    options = ["--device", "cpu", "--histories", str(histories), "--json"]
    seconds, text = timed([program, "reference", str(PROBLEM), *options])
    summary = json.loads(text)
    return {
        "k": summary["k"],
        "k_sigma": summary["k_sigma"],
        "histories": summary["histories"] + summary["settling_histories"],
        "cpu_seconds": seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", help="the built cometune")
    parser.add_argument("--histories", type=float, default=1e6, help="that each program counts")
    options = parser.parse_args()
    ours = run_cometune(options.program, int(options.histories))
    theirs = run_openmc(int(options.histories))
    for run in (ours, theirs):
        run["histories_per_cpu_second"] = run["histories"] / run["cpu_seconds"]
    ratio = ours["histories_per_cpu_second"] / theirs["histories_per_cpu_second"]
    report = {"cometune": ours, "openmc": theirs, "openmc_version": openmc.__version__}
    print(json.dumps({**report, "ratio": ratio}, indent=2))


if __name__ == "__main__":
    main()
