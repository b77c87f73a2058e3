"""A converted model is what OpenMC saw in it, or the message names what stands in the way.

openmc_models/make_fixtures.py wrote the models and measured all that is expected here.
"""

import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from cometune import InputError, load_results
from cometune.openmc import convert

MODELS = Path(__file__).parent / "openmc_models"
SOLID = ["pebbles", "dome", "globe"]  # their meshes vary along z


def measured(name):
    return json.loads((MODELS / f"{name}.json").read_text())


def converted(cometune, name, *options):
    return cometune.json("convert", MODELS / f"{name}.xml", "-o", "p.yaml", *options)


def into_problem(done, x, y):
    """Points of the model, as x + iy in the problem."""
    moved = x + 1j * y - complex(*done["origin"][:2])
    return moved * np.exp(-1j * math.radians(done["rotate"]))


def drawing(cometune):
    """What the tracker finds in p.yaml, caught on its way to the plotter."""
    catcher = cometune.folder / "catch"
    catcher.write_text("#!/bin/sh\ncat > drawing.json\n")
    catcher.chmod(0o755)
    cometune.environment["COMETUNE_PYTHON"] = str(catcher)
    cometune("check", "p.yaml", "--plot", "p.png")
    return json.loads((cometune.folder / "drawing.json").read_text())


def materials_at(model, points, z):
    """Names, with `.` outside the core. `z` is from the middle."""
    places = np.array(model["places"])
    _, firsts = np.unique(places[:, 0], return_index=True)
    tops = np.cumsum([model["types"][int(kind)]["height"] for kind in places[firsts, 1]])
    layer = np.searchsorted(tops - tops[-1] / 2, z) if model["dimensions"] == 3 else 0
    _, kinds, turns, x, y = places[places[:, 0] == layer].T
    offsets = points[:, None] - (x + 1j * y)
    nearest = np.abs(offsets).argmin(axis=1)
    step = math.pi / (2 if model["shape"] == "square" else 3)
    local = offsets[np.arange(len(points)), nearest] * np.exp(-1j * step * turns[nearest])
    names = np.full(len(points), ".", dtype=object)
    for kind, runs in enumerate(model["scans"]):
        scan = np.repeat(runs[::2], runs[1::2])
        pixels = math.isqrt(scan.size)
        # A border of -1 stands for all that lies beyond the scan.
        scan = np.pad(scan.reshape(pixels, pixels), 1, constant_values=-1)
        here = kinds[nearest] == kind
        row, column = (
            np.clip((0.5 + along / model["scan_width"]) * pixels + 1, 0, pixels + 1).astype(int)
            for along in (-local[here].imag, local[here].real)
        )
        names[here] = np.array([*model["types"][kind]["materials"], "."])[scan[row, column]]
    return names


def edited(folder, old, new, name="square"):
    """A copy of a model, with some of its text replaced."""
    text = (MODELS / f"{name}.xml").read_text()
    assert old in text
    shutil.copy(MODELS / "mgxs.h5", folder)
    (folder / "model.xml").write_text(text.replace(old, new))
    return folder / "model.xml"


@pytest.mark.parametrize(
    ("name", "boundary"),
    [
        ("square", "east v, north r, west r, south v"),
        ("square_3d", "east v, north v, west r, south r, bottom r, top v"),
        ("hexagonal_x", "sides v"),
        ("hexagonal_y", "sides v, bottom v, top r"),
        ("quarter", "east v, north v, west r, south r"),
        ("bundle", "sides p"),
        ("oddments", "east p, north v, west p, south r"),
        ("pebbles", "east r, north v, west r, south r, bottom r, top v"),
        ("dome", "sides v, bottom r, top v"),
        ("globe", "sides v, bottom r, top v"),
        ("brick", "east r, north v, west v, south v"),
        ("slug", "sides v"),
    ],
)
def test_every_point_holds_the_material_that_openmc_finds(cometune, name, boundary):
    expected = measured(name)
    # A drawing shows the middle of each mesh, so that must be where OpenMC looked.
    done = converted(cometune, name, *(["--mesh-height", 2.5] if name in SOLID else []))
    faces = yaml.safe_load((cometune.folder / "p.yaml").read_text())["core"]["boundary"]
    assert ", ".join(f"{face} {kind[0]}" for face, kind in faces.items()) == boundary

    model = drawing(cometune)
    x, y = np.meshgrid(*(np.array(expected[axis].split(), dtype=float) for axis in "xy"))
    points = into_problem(done, x, y).ravel()
    for slab in expected["slabs"]:
        wanted = np.array(list("".join(slab["rows"])))
        sure = wanted != "?"
        for z in slab["z"]:
            names = materials_at(model, points[sure], z - done["origin"][2])
            found = ["." if each == "beyond_vacuum" else each[0] for each in names]
            assert "".join(found) == "".join(wanted[sure])


@pytest.mark.parametrize("name", ["square", "hexagonal_x"])
def test_the_solution_has_openmcs_k_and_pin_powers(cometune, name):
    expected = measured(name)
    done = converted(cometune, name)
    cometune("solve", "p.yaml", "-o", "out", "--histories", 5e4, "--space", 2, "--angle", 2)
    results = load_results(cometune.folder / "out")
    assert results.k == pytest.approx(expected["k"], abs=0.025)  # about 4 sigma

    x, y, rates = np.loadtxt(expected["fission_by_pin"]).T
    ours = results.pins.x + 1j * results.pins.y
    distances = np.abs(into_problem(done, x, y)[:, None] - ours)
    assert len(ours) == len(rates)
    assert distances.min(axis=0).max() < 0.3
    errors = results.pins.power[distances.argmin(axis=1)] / (rates / rates.mean()) - 1
    assert np.abs(errors).mean() < 0.06


@pytest.mark.parametrize("name", SOLID)
def test_monte_carlo_in_solids_has_openmcs_k(cometune, name):
    expected = measured(name)
    converted(cometune, name)
    ours = cometune.json("reference", "p.yaml", "--device", "cpu", "--histories", 1e5)
    sigma = math.hypot(ours["k_sigma"], expected["k_sigma"])
    assert sigma < 0.005
    assert ours["k"] == pytest.approx(expected["k"], abs=4 * sigma)


@pytest.mark.parametrize("name", ["block", "brick", "slug"])
def test_a_core_without_a_lattice_gets_meshes_that_can_be_solved(cometune, name):
    expected = measured(name)
    converted(cometune, name)
    ours = cometune.json("solve", "p.yaml", "-o", "out", "--histories", 1e5)
    sigma = math.hypot(ours["k_sigma"], expected["k_sigma"])
    assert sigma < 0.005
    assert ours["k"] == pytest.approx(expected["k"], abs=4 * sigma)


def test_densities_and_temperatures_give_openmcs_cross_sections(cometune):
    converted(cometune, "mixtures")
    problem = yaml.safe_load((cometune.folder / "p.yaml").read_text())
    core = problem["core"]
    cells = measured("mixtures")["cross_sections"]
    assert len(cells) == len(problem["materials"]) == 8
    for cell in cells:
        x, y = cell["at"]
        symbol = core["map"][int((4 - y) // 4)].split()[int((x + 8) // 4)]
        name = core["legend"][symbol]
        material = problem["materials"][name]
        for key in ["total", "absorption", "fission", "nu-fission"]:
            assert material[key.replace("-", "_")] == pytest.approx(cell[key], rel=1e-6), name


def test_a_plain_set_is_named_at_its_nearest_temperature(cometune):
    method = "<temperature_method>interpolation</temperature_method>"
    tolerance = "<temperature_tolerance>250</temperature_tolerance>"
    cometune("convert", edited(cometune.folder, method, tolerance, "mixtures"), "-o", "p.yaml")
    materials = yaml.safe_load((cometune.folder / "p.yaml").read_text())["materials"]
    # The set has data at 294 and 900 K, and fills cells at 850, 700 and 300 K.
    assert [each for each in materials.values() if "library" in each] == [
        {"library": "mgxs.h5", "name": "warm", "temperature": kelvin} for kelvin in (900, 294)
    ]


def test_options_choose_the_meshes(cometune):
    size = converted(cometune, "square_3d", "--pitch", 3, "--mesh-height", 2.5)["size"]
    # The model is 18 x 12 x 35 cm.
    assert (size["pitch"], size["layers"], size["meshes"]) == (3, 14, 6 * 4 * 14)


def test_separate_files_with_a_moved_library_give_the_same_problem(cometune):
    text = (MODELS / "square.xml").read_text()
    folder = cometune.folder / "my core"
    folder.mkdir()
    for tag in ["geometry", "materials", "settings"]:
        part = text[text.index(f"<{tag}>") : text.index(f"</{tag}>")] + f"</{tag}>"
        (folder / f"{tag}.xml").write_text(part, encoding="utf-8-sig", newline="\r\n")
    assert "--library" in cometune("convert", folder, "-o", "q.yaml", status=2).stderr
    done = cometune("convert", folder, "-o", "q.yaml", "--library", MODELS / "mgxs.h5")
    assert "middle at (13, -11, 0) cm" in done.stdout
    whole = converted(cometune, "square")["size"]["types"]
    assert cometune.json("check", "q.yaml")["types"] == whole


def test_all_faults_are_named_and_the_old_file_is_kept(cometune):
    (cometune.folder / "p.yaml").write_text("mine")
    done = cometune("convert", MODELS / "unconvertible.xml", "-o", "p.yaml", "--force", status=2)
    for name in ["doughnut", "inner wall"]:
        assert done.stderr.count(f"('{name}')") == 1
    assert (cometune.folder / "p.yaml").read_text() == "mine"


def test_a_hole_is_refused_and_leaves_no_file(cometune):
    water = '<cell id="3" material="3" region="1" universe="2"/>'
    model = edited(cometune.folder, water, "")
    done = cometune("convert", model, "-o", "p.yaml", status=2)
    assert "cannot be converted" in done.stderr
    assert "nothing in universe 2 holds the point" in done.stderr
    assert not list(cometune.folder.glob("*.yaml"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("multi-group", "continuous-energy", "continuous-energy model"),
        ("</model>", "", "is not XML"),
        ("mgxs.h5", "model.xml", "cannot read .* as a multigroup library"),
        ('<macroscopic name="steel"/>', '<macroscopic name="iron"/>', "material 4 .* needs 'iron'"),
        ('name="rich">', 'name="rich" temperature="600">', "material 2 .* at 600 K"),
        ('"reflective" coeffs="1"', '"black" coeffs="1"', "surface 6 has the unknown boundary"),
        ('"reflective" coeffs="1"', '"reflective" albedo="1.5" coeffs="1"', "6 has an albedo"),
        ('"reflective" coeffs="1"', '"periodic" coeffs="1"', "surface 6 is periodic, but not"),
        ('boundary="vacuum" coeffs="25"', 'coeffs="25"', "no boundary surface closes"),
        ('<cell id="3" material="3"', '<cell id="3" material="3 4"', "cell 3 has .* but 2 values"),
        ('region="6 -7 8 -9"', 'region="6 -7 (8 -9"', "region of cell 20 is malformed"),
        ('region="6 -7 8 -9"', 'region="6 -7 8 -90"', "cell 20 uses surface 90"),
        ("<dimension>4 3", "<dimension>4 4", "lattice 17 has 12 values; give 16"),
        ('<cell id="19" fill="15"', '<cell id="19" fill="17"', "universe 17, .* holds itself"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        convert(edited(tmp_path, old, new), tmp_path / "p.yaml")
    assert not list(tmp_path.glob("*.yaml"))


def test_the_results_of_a_cut_model_say_where_its_leakage_went(cometune):
    cometune("convert", MODELS / "globe.xml", "-o", "p.yaml")
    warnings = cometune.json("reference", "p.yaml", "--histories", "1e4")["warnings"]
    assert any("leakage is reported as absorption" in warning for warning in warnings)
