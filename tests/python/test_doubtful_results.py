"""Warnings, and the mark of an unconverged solve, go wherever its results go."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from small_cores import small_core

import cometune
from cometune.study import study_order
from cometune.viewer import scene_of
from cometune.viewer.picture import draw


@pytest.fixture
def unconverged(run, tmp_path, solved):
    solved("square")
    small_core("square").write(tmp_path / "core.yaml")
    run("solve", "core.yaml", "-o", "rough", "--max-applications", 1, "--device", "cpu", status=1)
    return tmp_path / "rough"


def column(file, name):
    with file.open(encoding="utf-8-sig") as opened:
        return {row.get(name) for row in csv.DictReader(opened)}


def test_warnings_are_stored_and_shown(run, tmp_path):
    problem = small_core("square", layered=False)
    problem.materials["water"].absorption = [0.002, 0.04]
    problem.write(tmp_path / "core.yaml")
    warning = "'water' is out of balance in group 1"
    assert warning in run("solve", "core.yaml", "-o", "out", "--device", "cpu")
    assert warning in run("reference", "core.yaml", "-o", "mc", "--device", "cpu")
    results = cometune.load_results(tmp_path / "out")
    assert [warning in line for line in results.warnings] == [True]
    assert warning in run("view", "out")
    assert "is out of balance in group 1" in (tmp_path / "out/view.html").read_text()
    assert "is out of balance" in draw(scene_of(results)).get_suptitle()
    report = json.loads(run("diff", "out", "mc", "--json"))
    assert report["warnings"] == {"a": results.warnings, "b": results.warnings}


def test_view_marks_unconverged_results(run, unconverged, solved):
    assert "NOT CONVERGED" in run("view", unconverged, "--csv")
    assert json.loads(run("view", unconverged, "--csv", "--json"))["converged"] is False
    for name in ["pin_powers.csv", "view-pins.csv", "view-meshes.csv"]:
        assert {mark.lower() for mark in column(unconverged / name, "converged")} == {"false"}
    assert column(solved("square") / "pin_powers.csv", "converged") == {None}


@pytest.mark.parametrize("file", ["results.h5", "pin_powers.csv"])
def test_diff_marks_the_unconverged_side(run, unconverged, solved, file):
    words = ["diff", solved("square"), unconverged / file]
    assert "B may be far from the answer" in run(*words)
    assert json.loads(run(*words, "--json"))["converged"] == {"a": True, "b": False}


def test_diff_counts_the_pins_whose_reference_is_zero(run, tmp_path, solved):
    pins = cometune.load_results(solved("square")).pins
    hottest = pins.power.argmax()
    power = np.where(np.arange(len(pins)) == hottest, 0, pins.power)
    table = np.column_stack([pins.x, pins.y, pins.z, power])
    np.savetxt(tmp_path / "b.csv", table, delimiter=",", header="x,y,z,power", comments="")
    assert "1 where B is 0" in run("diff", solved("square"), "b.csv")
    errors = json.loads(run("diff", solved("square"), "b.csv", "--json"))["pins"]
    assert errors["zero_references"] == 1
    assert errors["largest_absolute"] == pytest.approx(pins.power[hottest])


def test_a_study_takes_only_converged_results_of_its_own_problem(unconverged, monte_carlo):
    problem = small_core("square")
    standard = cometune.load_results(monte_carlo)

    def study(problem, standard):
        return study_order(problem, [1], [1], standard, device="cpu")

    assert study(problem, standard).standard_k == standard.k
    with pytest.raises(cometune.InputError, match="not converged"):
        study(problem, cometune.load_results(unconverged))
    leakier = replace(problem.core, boundary=problem.core.boundary | {"south": "vacuum"})
    with pytest.raises(cometune.InputError, match="other materials, meshes or boundaries"):
        study(replace(problem, core=leakier), standard)
    problem.materials["fuel"].nu_fission = [0.02, 0.61]
    with pytest.raises(cometune.InputError, match="other materials, meshes or boundaries"):
        study(problem, standard)
