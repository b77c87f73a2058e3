"""A library gives the same digest as the same numbers typed in, or says why it cannot."""

import h5py
import numpy as np
import pytest
import yaml

TYPED = {
    "total": [1.0, 2.0],
    "absorption": [0.25, 0.5],
    "nu_fission": [0.5, 1.0],
    "chi": [0.75, 0.25],
    "scatter": [[0.5, 0.25], [0, 1.5]],
    "scatter_p1": [[0.125, -0.0625], [0, 0.25]],
    "multiplicity": [[1, 2], [1, 1]],
}
STORED = {
    "total": [1.0, 2.0],
    "absorption": [0.25, 0.5],
    "nu-fission": [0.5, 1.0],
    "chi": [0.75, 0.25],
    "scatter_data/g_min": [1, 2],
    "scatter_data/g_max": [2, 2],
    "scatter_data/scatter_matrix": [0.5, 0.125, 0.5, -0.125, 1.5, 0.25],
    "scatter_data/multiplicity_matrix": [1.0, 2.0, 1.0],
}


def write_library(folder, by_temperature, **attributes):
    with h5py.File(folder / "mgxs.h5", "w") as file:
        file.attrs.update(filetype=np.bytes_("mgxs"), energy_groups=2)
        data = file.create_group("fuel")
        data.attrs.update({"order": 1, **attributes})
        for kelvin, changes in by_temperature.items():
            data[f"kTs/{kelvin}K"] = kelvin * 8.617e-5
            for name, values in (STORED | changes).items():
                if values is not None:
                    data[f"{kelvin}K/{name}"] = values


def write_problem(cometune, materials, fills=("fuel",), **more):
    core = {
        "shape": "square",
        "pitch": 1,
        "legend": {fill: fill for fill in fills},
        "map": [" ".join(fills)],
        "boundary": {"sides": "reflective"},
    }
    problem = {"version": 1, "materials": materials, "core": core, **more}
    (cometune.folder / "p.yaml").write_text(yaml.safe_dump(problem))
    return "p.yaml"


def check(cometune, materials, **more):
    size = cometune.json("check", write_problem(cometune, materials, **more))
    return size["types"][0]["digest"], size["warnings"]


def refusal(cometune, materials="mgxs.h5", **more):
    return cometune("check", write_problem(cometune, materials, **more), status=2).stderr


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"total": None},
        {"chi": None, "nu-fission": [[0.375, 0.125], [0.75, 0.25]]},
        {
            "chi": None,
            "nu-fission": None,
            "prompt-nu-fission": [0.375, 0.75],
            "chi-prompt": [1.0, 0.0],
            "delayed-nu-fission": [[0.0625, 0.125], [0.0625, 0.125]],
            "chi-delayed": [[0.0, 1.0], [0.0, 1.0]],
        },
    ],
)
def test_forms_of_one_material(cometune, changes):
    write_library(cometune.folder, {294: changes})
    assert check(cometune, "mgxs.h5") == (check(cometune, {"fuel": TYPED})[0], [])


def test_temperatures(cometune):
    write_library(cometune.folder, {294: {}, 900: {"nu-fission": [0.5, 0.75]}})
    hot = check(cometune, {"fuel": TYPED | {"nu_fission": [0.5, 0.75]}})
    assert check(cometune, "mgxs.h5", temperature=905) == hot
    assert check(cometune, "mgxs.h5", temperature=293.6) == check(cometune, {"fuel": TYPED})
    renamed = {"hot": {"library": "mgxs.h5", "name": "fuel", "temperature": 900}}
    assert check(cometune, renamed, fills=["hot"], temperature=294) == hot
    assert "several temperatures" in refusal(cometune)
    assert "choose from '294K', '900K'" in refusal(cometune, temperature=600)


@pytest.mark.parametrize("command", ["solve", "reference"])
def test_a_spectrum_may_depend_on_the_group_that_causes_the_fission(cometune, command):
    production = np.array([[0.5, 0], [0, 1.0]])
    write_library(cometune.folder, {294: {"chi": None, "nu-fission": production}})
    typed = {"fuel": TYPED | {"chi": [[1, 0], [0, 1]]}}
    assert check(cometune, "mgxs.h5") == (check(cometune, typed)[0], [])

    production = np.array([[0, 0.5], [1.0, 0]])
    write_library(cometune.folder, {294: {"chi": None, "nu-fission": production + 0.05}})
    loss = np.diag(TYPED["total"]) - np.array([[0.5, 0.5], [0, 1.5]]).T
    k = np.linalg.eigvals(np.linalg.solve(loss, production.T + 0.05)).real.max()
    problem = write_problem(cometune, "mgxs.h5", expansion={"space": 1, "angle": 1})
    found = cometune.json(command, problem, "-o", "out", "--histories", "2e5")
    assert found["k"] == pytest.approx(k, abs=0.02)


@pytest.mark.parametrize(
    ("changes", "attributes", "message"),
    [
        ({}, {"scatter_format": "spline"}, "the unknown 'spline'"),
        ({}, {"representation": "angle"}, "write the library with 'isotropic'"),
        ({"total": [1.0, np.nan]}, {}, "impossible value nan"),
        ({"total": [1.0]}, {}, "'total' of 'fuel'"),
        ({"scatter_data/g_max": [3, 2]}, {}, "outside the groups"),
        ({"absorption": None}, {}, "'absorption'"),
    ],
)
def test_faults_are_named(cometune, changes, attributes, message):
    write_library(cometune.folder, {294: changes}, **attributes)
    assert message in refusal(cometune)


def test_noise_is_recognised_where_most_groups_were_never_reached(cometune):
    with h5py.File(cometune.folder / "mgxs.h5", "w") as file:
        file.attrs.update(filetype=np.bytes_("mgxs"), energy_groups=7)
        file.create_group("fuel").attrs["order"] = 0
        file["fuel/kTs/294K"] = 294 * 8.617e-5
        tallies = {
            "total": [1, 1, 1, 0, 0, 0, 0],
            "absorption": [0.5, 0.5, 0.5, 0, 0, 0, 0],
            "nu-fission": [0.6, 0.6, 0.6, 0, 0, 0, 0],
            "chi": [1, 0, 0, 0, 0, 0, 0],
            "scatter_data/g_min": np.arange(1, 8),
            "scatter_data/g_max": np.arange(1, 8),
            "scatter_data/scatter_matrix": [0.501, 0.49, 0.3, 0, 0, 0, 0],
        }
        for name, values in tallies.items():
            file[f"fuel/294K/{name}"] = values
    _, warnings = check(cometune, "mgxs.h5")
    assert "out of balance in group 3 by 20%" in warnings[0]


def test_wrong_names_and_files(cometune):
    write_library(cometune.folder, {294: {}})
    assert "did you mean 'fuel'?" in refusal(cometune, fills=["Fuel"])
    (cometune.folder / "mgxs.h5").write_text("not HDF5")
    assert "export_to_hdf5" in refusal(cometune)


@pytest.fixture
def libraries(datasets):
    folder = datasets.parents[1] / "shared/openmc-libraries"
    if not folder.is_dir():
        pytest.skip("the libraries written by OpenMC are not here")
    return folder


def test_c5g7_written_by_openmc(cometune, datasets, libraries):
    for fill in ["uo2", "mox87"]:
        typed = check(cometune, str(datasets / "c5g7-materials.yaml"), fills=[fill])
        assert check(cometune, str(libraries / "c5g7.h5"), fills=[fill]) == typed


@pytest.mark.parametrize(
    ("file", "name"),
    [("opensn_u235_172g.h5", "u235"), ("opensn_u235_84g.h5", "set1"), ("opensn_uo2.h5", "set1")],
)
def test_tallied_libraries_are_out_of_balance(cometune, libraries, file, name):
    _, warnings = check(cometune, str(libraries / file), fills=[name])
    assert f"material '{name}' is out of balance in group" in warnings[0]
