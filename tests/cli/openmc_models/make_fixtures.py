"""Writes NAME.xml for each model, and NAME.json with what OpenMC finds in it.

Run it with OpenMC's Python and `openmc` on the path. Arguments name the models; the default is all.
"""

import json
import shutil
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path

import models
import numpy as np
import openmc
import openmc.lib
from library import GROUPS, write_library
from shapes import Kit

HERE = Path(__file__).resolve().parent
SLAB = 2.5  # cm. Each is pictured at its middle, and level planes lie only between them
MARGIN = 0.03  # cm. Points this near another material are left out


def build(name):
    openmc.reset_auto_ids()
    model = openmc.Model(openmc.Geometry(getattr(models, name)(Kit())))
    model.materials = openmc.Materials(model.geometry.get_all_materials().values())
    model.materials.cross_sections = "mgxs.h5"
    model.settings = openmc.Settings(
        energy_mode="multi-group", particles=10_000, inactive=15, batches=115
    )
    if name == "mixtures":
        model.settings.temperature = {"method": "interpolation", "default": 400}
    return model


def extent(model):
    """The corners of a box that holds the model. Slanted planes do not bound OpenMC's own."""
    low, high = np.array(model.geometry.bounding_box)
    reach = 1.2 * np.abs([each for each in [*low[:2], *high[:2]] if np.isfinite(each)]).max()
    far = np.array([reach, reach, SLAB / 2])
    return np.where(np.isfinite(low), low, -far), np.where(np.isfinite(high), high, far)


def cell_at(point):
    try:
        return openmc.lib.find_cell(point)
    except openmc.exceptions.GeometryError:
        return None, None


def letter_at(point):
    """The initial of the material's name: `v` in a void, and `.` outside the model."""
    found, _ = cell_at(point)
    if found is None:
        return "."
    material = openmc.lib.find_material(point)
    return material.name[0] if material else "v"


def survey(low, high):
    """Pictures of each slab, as rows from the north. `?` marks a point near an edge."""
    # The odd digit keeps points off the lattices' edges, where OpenMC gives up.
    x = (np.linspace(low[0] - 0.4, high[0] + 0.5, 64).round(2) + 0.003).round(3)
    y = (np.linspace(high[1] + 0.4, low[1] - 0.5, 48).round(2) + 0.001).round(3)
    z = np.arange(low[2] + SLAB / 2, high[2], SLAB)
    around = MARGIN * np.array([[0, 0, 0], [1, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]])

    def letter(*point):
        letters = {letter_at(each) for each in point + around}
        return letters.pop() if len(letters) == 1 else "?"

    slabs = []
    for height in z:
        rows = ["".join(letter(east, north, height) for east in x) for north in y]
        if not slabs or slabs[-1]["rows"] != rows:
            slabs.append({"z": [], "rows": rows})
        slabs[-1]["z"].append(height)
    return {"x": " ".join(map(str, x)), "y": " ".join(map(str, y)), "slabs": slabs}


def centres(low, high):
    """Of each instance of each cell, as the mean of the points that lie in it."""
    points = defaultdict(list)
    for point in np.random.default_rng(1).uniform(low, high, (50_000, 3)):
        found, instance = cell_at(point)
        if found is not None:
            points[found.id, instance].append(point[:2])
    return {key: np.mean(each, axis=0).round(2).tolist() for key, each in points.items()}


def tally(filters, scores):
    made = openmc.Tally()
    made.filters = filters
    made.scores = scores
    made.estimator = "tracklength"
    return made


def run(model, low, high, places):
    """k, fission rates by pin and by slab, and the cross sections of each cell."""
    cells = list(model.geometry.get_all_material_cells().values())
    pins = {each.id: tally([openmc.DistribcellFilter(each)], ["fission"]) for each in cells}
    slabs = openmc.RegularMesh()
    slabs.lower_left, slabs.upper_right = low, high
    slabs.dimension = (1, 1, round((high[2] - low[2]) / SLAB))
    axial = tally([openmc.MeshFilter(slabs)], ["fission"])
    scores = ["flux", "total", "absorption", "fission", "nu-fission"]
    rates = tally([openmc.CellFilter(cells), openmc.EnergyFilter(GROUPS.group_edges)], scores)
    model.tallies = [*pins.values(), axial, rates]
    model.settings.source = openmc.IndependentSource(
        space=openmc.stats.Box(low, high), constraints={"fissionable": True}
    )
    with openmc.StatePoint(model.run(output=False)) as state:
        means = {number: each.mean.ravel() for number, each in state.tallies.items()}
        found = {"k": round(state.keff.n, 6), "k_sigma": round(state.keff.s, 6)}
    found["fission_by_pin"] = [
        "{} {} {:.4g}".format(*places[number, instance], rate)
        for number, each in pins.items()
        for instance, rate in enumerate(means[each.id])
        if rate > 0
    ]
    if slabs.dimension[2] > 1:
        found["fission_by_slab"] = means[axial.id].round(6).tolist()
    if model.settings.temperature:
        # A rate over the flux is the cross section that OpenMC used, with no noise.
        values = means[rates.id].reshape(len(cells), 2, len(scores))[:, ::-1]
        found["cross_sections"] = [
            {"at": places[each.id, 0]}
            | dict(zip(scores[1:], (rows[:, 1:] / rows[:, :1]).T.round(9).tolist(), strict=True))
            for each, rows in zip(cells, values, strict=True)
        ]
    return found


def measure(name, model):
    low, high = extent(model)
    model.export_to_model_xml()
    with openmc.lib.run_in_memory(output=False):
        found = {"openmc": openmc.__version__, **survey(low, high)}
        places = centres(low, high)
    # OpenMC 0.15.3 crashes when a multigroup neutron enters a void.
    return found if name == "oddments" else found | run(model, low, high, places)


def write_fixture(name):
    openmc.config["resolve_paths"] = False
    model = build(name)
    model.export_to_model_xml(HERE / f"{name}.xml")
    if name == "unconvertible":
        return
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copy(HERE / "mgxs.h5", scratch)
        found = measure(name, model)
    (HERE / f"{name}.json").write_text(json.dumps(found, indent=1) + "\n")
    print(name, found.get("k"), found.get("k_sigma"), flush=True)


if __name__ == "__main__":
    write_library(HERE / "mgxs.h5")
    # openmc.lib remembers the sets of an earlier model, so each gets a process of its own.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        list(pool.map(write_fixture, sys.argv[1:] or [model.__name__ for model in models.ALL]))
