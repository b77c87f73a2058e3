"""Writes styles/NAME.xml for each model of styles.py, and OpenMC's k of each in styles/k.json.

Run it with OpenMC's Python and `openmc` on the path. Arguments name the models; the default is all.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import openmc
import styles
from library import GROUPS, SETS, nuclide_set, plain_set
from shapes import Kit

FOLDER = Path(__file__).resolve().with_name("styles")


def binned_set(form):
    """The rich fuel, scattering mostly forwards."""
    absorption, fission, scatter = SETS["rich"]
    data = plain_set(form, absorption, fission, scatter)
    shape = np.array([0.1, 0.05, 0.15, 0.7] if form == "histogram" else [0.2, 0.1, 0.2, 0.4, 2.4])
    data.scatter_format = form
    data.order = len(shape)
    data._xs_shapes = None  # it remembers those of the Legendre series
    data.set_scatter_matrix(np.array(scatter)[:, :, None] * shape)
    return data


def delayed_set():
    absorption, fission, scatter = SETS["rich"]
    data = plain_set("delayed", absorption, None, scatter, num_delayed_groups=2)
    born = np.multiply(fission, [2.7, 2.4])
    data.set_fission(fission)
    data.set_prompt_nu_fission(0.9 * born)
    data.set_delayed_nu_fission(np.outer([0.04, 0.06], born))
    data.set_chi_prompt([1, 0])
    data.set_chi_delayed(np.array([[0.2, 0.8], [0.5, 0.5]]))
    data.set_decay_rate([0.1, 1.0])
    data.set_inverse_velocity([5e-8, 3e-6])
    return data


def write_library(file, sets, families=0):
    library = openmc.MGXSLibrary(GROUPS, families)
    library.add_xsdatas(sets)
    library.export_to_hdf5(FOLDER / file)


def measure(style):
    openmc.reset_auto_ids()
    model = openmc.Model(openmc.Geometry(style(Kit())))
    model.materials = openmc.Materials(model.geometry.get_all_materials().values())
    library = "delayed.h5" if "delayed" in style.__name__ else "mgxs.h5"
    model.materials.cross_sections = library
    source = openmc.IndependentSource(
        space=openmc.stats.Box([-8] * 3, [8] * 3), constraints={"fissionable": True}
    )
    model.settings = openmc.Settings(
        energy_mode="multi-group", particles=4000, inactive=15, batches=65, source=source
    )
    model.settings.source_rejection_fraction = 1e-4
    model.export_to_model_xml(FOLDER / f"{style.__name__}.xml")
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(FOLDER / library, scratch)
        with openmc.StatePoint(model.run(cwd=scratch, output=False)) as state:
            return [round(state.keff.n, 5), round(state.keff.s, 5)]


if __name__ == "__main__":
    openmc.config["resolve_paths"] = False
    plain = [plain_set(name, *values) for name, values in SETS.items()]
    # Where a group's multiplicities differ, OpenMC does not follow its library exactly.
    hydrogen = nuclide_set("H1", "water", 1.0, 10, out_of_fast=(1.02, 1.02))
    write_library("mgxs.h5", [*plain, hydrogen, binned_set("histogram"), binned_set("tabular")])
    write_library("delayed.h5", [delayed_set()], families=2)
    file = FOLDER / "k.json"
    found = json.loads(file.read_text()) if sys.argv[1:] else {}
    for style in [getattr(styles, name) for name in sys.argv[1:]] or styles.ALL:
        found[style.__name__] = measure(style)
        print(style.__name__, found[style.__name__], flush=True)
        lines = (f" {json.dumps(name)}: {json.dumps(k)}" for name, k in found.items())
        file.write_text("{\n" + ",\n".join(lines) + "\n}\n")
