import json
import re
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest
from small_cores import TITLE, small_core

import cometune
from cometune import Core, Material, Problem

ROOT = Path(__file__).resolve().parents[2]


def test_results_agree_with_the_other_files(solved):
    folder = solved("square")
    results = cometune.load_results(folder)
    table = np.genfromtxt(folder / "pin_powers.csv", delimiter=",", names=True)
    for name in table.dtype.names:
        np.testing.assert_array_equal(getattr(results.pins, name), table[name])
    assert results.summary == json.loads((folder / "summary.json").read_text())
    assert (results.title, results.k) == (TITLE, results.summary["k"])
    assert results.meshes.incoming_current.shape == (15, 6, 2)
    signs = np.sign(results.power_map())
    np.testing.assert_array_equal(signs[0], [[1, 1, 0], [1, 0, np.nan]])
    np.testing.assert_array_equal(signs[2], [[0, 1, 0], [1, 0, np.nan]])


def test_other_files_are_refused(solved, tmp_path):
    file = Path(shutil.copy(solved("square") / "results.h5", tmp_path))
    with pytest.raises(cometune.InputError, match="not a cometune-response file"):
        cometune.load_response(file)
    with h5py.File(file, "r+") as opened:
        opened.attrs["format_version"] = 2
    with pytest.raises(cometune.InputError, match="format version 2"):
        cometune.load_results(tmp_path)
    file.write_bytes(file.read_bytes()[:3000])
    with pytest.raises(cometune.InputError, match="damaged"):
        cometune.load_results(tmp_path)
    with pytest.raises(cometune.InputError, match="there is no file"):
        cometune.load_profile(tmp_path / "absent.json")


def test_a_response_has_eigenvalue_1_at_the_k_that_was_found():
    """With mirrors all round, what leaves a mesh comes back unchanged."""
    fuel = Material(
        total=np.array([0.3, 1.0]),
        scatter=np.array([[0.26, 0.02], [0, 0.7]]),
        nu_fission=[0.02, 0.6],
        chi=[1, 0],
    )
    core = Core("square", 3, {"F": "fuel"}, {"sides": "reflective"}, map=["F"])
    results = cometune.solve(Problem({"fuel": fuel}, core), histories=2e5, space=1, angle=1)
    assert results.k == pytest.approx((0.02 + 0.6 * 0.02 / 0.3) / 0.04, abs=5 * results.k_sigma)

    (response,) = cometune.load_library(results)
    assert response.stored_fraction == pytest.approx(1 / 4, abs=0.02)  # two mirrors
    matrix = response.matrix(results.k)
    values, vectors = np.linalg.eig(matrix)
    assert values.real.max() == pytest.approx(1, abs=1e-6)

    # The eigenvalue alone would not tell the matrix from its transpose.
    currents = vectors[:, values.real.argmax()].real
    by_group = currents.reshape(4, 2, -1)[:, :, 0]
    incoming = results.meshes.incoming_current[0]
    np.testing.assert_allclose(by_group / by_group.sum(), incoming / incoming.sum(), rtol=1e-4)
    flux = response.reactions(results.k)["flux"] @ currents * incoming.sum() / by_group.sum()
    np.testing.assert_allclose(flux / 3**2, results.meshes.flux[0], rtol=1e-4)
    with pytest.raises(cometune.InputError, match="holds for k from"):
        response.matrix(2 * results.k)


def test_errors_and_warnings_become_python_s(solved, monkeypatch):
    problem = small_core("square")
    legend = {**problem.core.legend, "W": "watr"}
    with pytest.raises(cometune.InputError, match=r"^core.legend\['W'\]: .* did you mean 'water'"):
        cometune.check(replace(problem, core=replace(problem.core, legend=legend)))
    with pytest.raises(cometune.InputError, match="--historys"):
        cometune.solve(problem, historys=10)
    solved("square")
    with (
        pytest.warns(UserWarning, match="not converged"),
        pytest.raises(cometune.NotConvergedError),
    ):
        cometune.solve(problem, max_applications=1, device="cpu")

    problem.materials["water"].absorption = [0.002, 0.04]
    with pytest.warns(UserWarning, match="'water' is out of balance in group 1"):
        cometune.check(problem)
    monkeypatch.setenv("COMETUNE_PROGRAM", "/no/such/program")
    with pytest.raises(cometune.CometuneError, match="cannot find the program"):
        cometune.check(problem)


def test_paths_in_a_built_problem_are_from_the_current_folder(monkeypatch):
    monkeypatch.chdir(ROOT / "datasets")
    core = Core("square", 1, {"U": "uo2"}, {"sides": "vacuum"}, map=np.array([["U", "U"]]))
    size = cometune.check(Problem(Path("c5g7-materials.yaml"), core))
    assert (size["groups"], size["meshes"]) == (7, 2)


def test_generate_leaves_nothing_for_solve(tmp_path):
    problem = small_core("square", layered=False)
    cometune.generate(problem, cache=tmp_path)
    assert cometune.solve(problem, cache=tmp_path).summary["generated"] == []


def test_reference_finds_the_k_of_an_infinite_medium():
    results = cometune.reference(
        ROOT / "datasets/sood-urr-3-0-in.yaml", histories=1e5, device="cpu"
    )
    assert results.summary["method"] == "monte-carlo"
    assert results.k == pytest.approx(1.6, abs=0.01)


def test_tune_and_bench(tmp_path):
    workload = ROOT / "examples/workload.json"
    profile = cometune.tune(workload, budget=1, device="cpu")
    assert profile.median_ms > 0

    quick = {"time": 0.05, "baseline_budget": 0.1, "skip": ["energy", "roofline"]}
    timings = cometune.bench(workload, device="cpu", output=tmp_path / "bench.json", **quick)
    assert list(timings["kernel"][timings["role"] == "tuned"]) == [profile.kernel]
    stored = cometune.load_benchmark(tmp_path / "bench.json")
    np.testing.assert_array_equal(stored["median_ms"], timings["median_ms"])
    assert stored["median_ms"].dtype == float


def test_the_rod_worth_example(tmp_path, capsys):
    runpy.run_path(ROOT / "examples/rod_worth.py")["main"](tmp_path / "worth.png")
    _, _, worth, generated = np.loadtxt(capsys.readouterr().out.splitlines(), skiprows=1).T
    steps = np.diff(worth)
    assert (steps > 0).all()
    assert min(steps[3:5]) > 2 * max(steps[0], steps[-1]), "a rod is worth most at mid-height"
    assert generated.sum() == 3
    assert (tmp_path / "worth.png").read_bytes().startswith(b"\x89PNG")


def test_the_manual_s_examples_run(tmp_path, monkeypatch, capsys):
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/api/python.md").read_text()
    exec("".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert float(capsys.readouterr().out.split()[0]) == pytest.approx(1.18655, abs=0.02)
    assert (tmp_path / "errors.html").is_file()
