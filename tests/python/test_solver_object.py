import dataclasses
import signal

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from small_cores import small_core

import cometune
from cometune import Core, InputError, Material, Problem, Solver, progress

QUICK = {"device": "cpu", "no_audit": True}


def medium(nu_fission=0.6, **fields):
    """An infinite one, whose k is nu_fission / 0.5."""
    fuel = Material(total=[1.0], scatter=[[0.5]], nu_fission=[nu_fission], chi=[1])
    core = Core("square", 2, {"F": "fuel"}, {"sides": "reflective"}, map=["F F"])
    return Problem({"fuel": fuel}, core, **fields)


@pytest.mark.parametrize(("shape", "layered"), [("square", True), ("hexagonal", False)])
def test_gives_what_the_program_stores(solved, shape, layered, tmp_path):
    stored = cometune.load_results(solved(shape, layered))
    extras = {"power_sigma": True, "adjoint": True, "power": 1000}
    results = Solver(small_core(shape, layered), device="cpu", **extras).solve(output=tmp_path)
    for found in (results, cometune.load_results(tmp_path)):
        assert (found.k, found.k_bound, found.title) == (stored.k, stored.k_bound, stored.title)
        assert found.type_names == stored.type_names
        assert found.summary.keys() == stored.summary.keys()
        for table in ("meshes", "pins", "slices", "history") if layered else ("meshes", "pins"):
            for name, values in vars(getattr(stored, table)).items():
                assert_array_equal(getattr(getattr(found, table), name), values, strict=True)


def test_a_change_makes_only_the_responses_that_it_needs(tmp_path):
    solver = Solver(small_core("square", layered=False), cache=tmp_path, **QUICK)
    first = solver.solve()
    powers = first.pins.power.copy()
    solver.problem.core.map = ["A T W", "A W ."]
    moved = solver.solve()
    alone = cometune.solve(solver.problem, cache=tmp_path, **QUICK)
    assert moved.summary["generated"] == []
    assert abs(moved.k - first.k) > 1e-4
    assert moved.k == pytest.approx(alone.k, abs=1e-6)
    assert_allclose(moved.pins.power, alone.pins.power, rtol=1e-5)
    assert_array_equal(first.pins.power, powers)

    solver.problem.materials["fuel"].nu_fission = np.array([0.02, 0.6]) * 1.1
    richer = solver.solve()
    assert richer.k == pytest.approx(1.1 * moved.k, abs=5 * moved.k_sigma)
    assert "water" not in richer.summary["generated"]


def test_reads_a_file_anew_until_its_problem_is_asked_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    medium().write("medium.yaml")
    solver = Solver("medium.yaml", device="cpu", target_error=500)
    monkeypatch.chdir("/")
    assert solver.solve().k == pytest.approx(1.2, abs=0.01)
    medium(0.5).write(tmp_path / "medium.yaml")
    assert solver.solve().k == pytest.approx(1.0, abs=0.01)
    solver.problem.materials["fuel"].nu_fission = [0.4]
    assert solver.solve().k == pytest.approx(0.8, abs=0.01)


def test_errors_and_warnings_name_fields_and_leave_it_usable():
    solver = Solver(medium(), device="cpu", target_error=500)
    solver.problem.core.map = ["F G"]
    with pytest.raises(InputError, match=r"^core\.map\[0\]: "):
        solver.solve()
    with pytest.warns(UserWarning, match="made up") as caught:
        results = solver.solve(medium(warnings=["made up"]))
    assert caught[0].filename == __file__
    assert results.warnings == [str(caught[0].message)]
    assert solver.solve(medium()).warnings == []
    with pytest.raises(InputError, match="no option 'method'"):
        Solver(method=1)
    with pytest.raises(InputError, match="no problem yet"):
        Solver(device="cpu").solve()


def test_an_unconverged_solve_raises():
    solver = Solver(small_core("square"), max_applications=2, **QUICK)
    with (
        pytest.warns(UserWarning, match="not converged"),
        pytest.raises(cometune.NotConvergedError, match="raise max_applications"),
    ):
        solver.solve()


def test_replaces_no_foreign_file(tmp_path):
    (tmp_path / "summary.json").write_text("mine")
    solver = Solver(medium(), device="cpu", target_error=500)
    with pytest.raises(InputError, match="set force"):
        solver.solve(output=tmp_path)
    assert (tmp_path / "summary.json").read_text() == "mine"
    assert solver.solve(output=tmp_path, force=True).k == cometune.load_results(tmp_path).k


# None of these would end within the hour.
ENDLESS = {
    "generation": (dataclasses.replace(small_core("square"), histories=1e11), {}),
    "Monte Carlo": (
        dataclasses.replace(small_core("square"), histories=None, expansion=None),
        {"target_error": 1},
    ),
}


@pytest.fixture
def _heeding_ctrl_c():
    """A shell's background job ignores the signal."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("_heeding_ctrl_c")
@pytest.mark.parametrize("step", ENDLESS)
def test_ctrl_c_stops_it(step, tmp_path):
    problem, options = ENDLESS[step]
    steps = []

    def interrupt(name, fraction):
        steps.append(name)
        if len(steps) == 3:
            signal.raise_signal(signal.SIGINT)
            pytest.fail("the signal was lost")

    solver = Solver(problem, device="cpu", cache=tmp_path, progress=interrupt, **options)
    with pytest.raises(KeyboardInterrupt):
        solver.solve()
    if not options:
        assert solver.solve(small_core("square", layered=False)).converged


def test_shows_progress_in_a_notebook_and_wipes_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    Solver(small_core("square", layered=False), cache=tmp_path / "quiet", **QUICK).solve()
    assert capsys.readouterr().err == ""
    monkeypatch.setitem(progress.sys.modules, "ipykernel", progress)
    Solver(small_core("square", layered=False), cache=tmp_path / "shown", **QUICK).solve()
    *drawn, wiped, rest = capsys.readouterr().err.split("\r")
    assert drawn[-1].rstrip().endswith("%")
    assert (wiped.strip(), rest) == ("", "")
