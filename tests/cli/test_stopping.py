"""How a solve ends when its tolerance is out of reach, and what it then advises."""

import json
from pathlib import Path

import pytest
from agreement import pin_powers
from one_group import small_core

pytestmark = pytest.mark.unaudited

ROWS = ["F F F P P P P P P P W W"] * 2
BOUNDARY = "{sides: reflective, east: vacuum}"


@pytest.mark.parametrize("most_inner", [2, 5, 10, 20])
def test_chebyshev_converges_with_fewer_inner_iterations_than_its_degree(
    module_cometune, most_inner
):
    """Fine meshes give the complex eigenvalues that a filter must notice, and adapt to."""
    cometune = module_cometune
    rows = [" ".join("F" * 14 + "WW")] * 6
    words = ["solve", small_core(cometune.folder, rows, pitch=1.5, boundary=BOUNDARY), "-o", "out"]
    usual = cometune.json(*words)
    options = ["--method", "chebyshev", "--max-inner", most_inner, "--max-applications", 5000]
    assert cometune.json(*words, *options)["k"] == pytest.approx(usual["k"], abs=1e-6)


@pytest.mark.parametrize("method", ["two-level", "arnoldi", "chebyshev", "power"])
def test_single_precision_stops_at_its_rounding_and_says_so(module_cometune, method):
    cometune = module_cometune
    words = ["solve", small_core(cometune.folder, ROWS, boundary=BOUNDARY), "-o", "out"]
    usual = cometune.json(*words)
    options = ["--precision", "single", "--tolerance", "1e-9", "--max-applications", 5000]
    done = cometune(*words, "--method", method, *options, "--json")
    assert "rounding leaves the powers known only to" in done.stderr
    assert json.loads(done.stdout)["k"] == pytest.approx(usual["k"], abs=1e-5)


@pytest.mark.parametrize("precision", ["mixed", "double"])
def test_two_level_ends_at_rounding_without_a_fallback(module_cometune, precision):
    cometune = module_cometune
    words = ["solve", small_core(cometune.folder, ROWS, boundary=BOUNDARY), "-o", "out", "--json"]
    done = cometune(*words, "--precision", precision, "--tolerance", "1e-17")
    assert json.loads(done.stdout)["method"] == "two-level"
    assert "rounding leaves" in done.stderr


def test_single_precision_keeps_to_the_limit_on_applications(cometune):
    """The fallback has only what the first method left."""
    text = (Path(__file__).parent / "cases/tall-stack.yaml").read_text()
    problem = cometune.folder / "p.yaml"
    problem.write_text(text.replace("10000, meshes: 1000", "5000, meshes: 500"))
    options = ["--precision", "single", "--max-applications", 20]
    assert cometune.json("solve", problem, "-o", "out", *options, status=None)["applications"] <= 20


def test_rounding_in_k_alone_gets_a_warning(cometune):
    """A single pin has no error of its power."""
    options = ["--precision", "single", "--tolerance", "1e-9"]
    done = cometune("solve", small_core(cometune.folder, ["F"]), "-o", "out", *options)
    assert "rounding leaves" in done.stderr


@pytest.mark.parametrize("method", ["two-level", "arnoldi", "chebyshev", "power"])
@pytest.mark.parametrize("tolerance", ["3e-4", "3e-5", "1e-6", "1e-9"])
def test_single_precision_states_its_error_within_a_factor_of_ten(
    module_cometune, method, tolerance
):
    cometune = module_cometune
    words = ["solve", small_core(cometune.folder, ROWS, boundary=BOUNDARY), "-o"]
    cometune(*words, "gold", "--tolerance", "1e-11")
    options = ["--method", method, "--precision", "single", "--tolerance", tolerance]
    summary = cometune.json(*words, "out", *options)
    assert summary["method"] == method
    allowed = 10 * summary["estimated_error"]["powers"]
    # No pin counts as fainter than a thousandth of the mean.
    expected = pytest.approx(pin_powers(cometune.folder / "gold"), rel=allowed, abs=1e-3 * allowed)
    assert pin_powers(cometune.folder / "out") == expected


def test_an_unconverged_solve_doubts_its_estimate_and_can_be_continued(module_cometune):
    cometune = module_cometune
    words = ["solve", small_core(cometune.folder, ROWS, boundary=BOUNDARY), "--method", "power"]
    done = cometune(*words, "-o", "short", "--max-applications", 200, status=1)
    assert "unconverged, so it may be far larger" in done.stdout
    assert "--start-from short goes on from here" in done.stderr
    continued = cometune.json(*words, "-o", "out", "--start-from", "short")
    assert continued["applications"] < cometune.json(*words, "-o", "out")["applications"]
