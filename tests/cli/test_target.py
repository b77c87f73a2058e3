"""The bound beside k holds, and the solver chooses what is left open to make it meet the target."""

import shutil
from pathlib import Path

import pytest
from launched import on_ranks
from one_group import small_core

from cometune import load_results

CASES = Path(__file__).parent / "cases"
SLAB_K = 1.02058  # by converged S32


def solve(cometune, *options, problem="p.yaml", **how):
    return cometune.json("solve", problem, "-o", "out", *options, **how)


@pytest.fixture
def slab(cometune):
    cometune("convert", CASES / "thin-mesh-slab/model.xml", "-o", "p.yaml")


def test_the_default_bound_holds_for_thin_meshes(cometune, slab):
    summary = solve(cometune)
    assert summary["k_bound"] <= 100e-5
    assert summary["k"] == pytest.approx(SLAB_K, abs=summary["k_bound"])
    assert summary["target"] == {"k_bound": pytest.approx(100e-5), "met": True, "raise": []}


def test_stated_orders_are_kept_and_their_error_is_in_the_bound(cometune, slab):
    options = ["--space", "2", "--angle", "2", "--histories", "3e5"]
    summary = solve(cometune, *options)
    assert (summary["expansion"]["space"], summary["expansion"]["angle"]) == (2, 2)
    error = summary["k"] - SLAB_K
    assert 5 * summary["k_sigma"] < error < summary["k_bound"] < 1.5 * error
    assert "angle" in summary["target"]["raise"]

    printed = cometune("solve", "p.yaml", "-o", "out", *options).stdout
    assert f"{summary['k']:.6f} ± {summary['k_bound']:.6f}" in printed
    assert "raise the stated" in printed
    assert load_results(cometune.folder / "out").k_bound == summary["k_bound"]
    assert cometune.json("view", "out")["k_bound"] == summary["k_bound"]


def test_an_open_order_is_raised_until_the_target_is_met(cometune, slab):
    summary = solve(cometune, "--space", "2", "--target-error", "500")
    assert summary["expansion"]["angle"] > 2
    assert abs(summary["k"] - SLAB_K) <= summary["k_bound"] <= 500e-5


def test_without_an_audit_there_is_no_bound(cometune, slab):
    summary = solve(cometune, "--no-audit", "--histories", "1e4")
    assert [summary[key] for key in ("k_bound", "pin_bound", "audit")] == [None] * 3


@pytest.mark.parametrize("target", ["0", "-5", "nan", "1e9"])
def test_a_target_out_of_range_is_refused(cometune, target):
    words = ["solve", CASES / "tiny-pitch.yaml", "-o", "out", f"--target-error={target}"]
    assert "--target-error" in cometune(*words, status=2).stderr


@pytest.mark.parametrize("case", ["tiny-pitch", "thin-layer"])
def test_a_sliver_of_an_infinite_medium_has_its_k_and_flux(cometune, case):
    summary = solve(cometune, problem=CASES / f"{case}.yaml")
    assert abs(summary["k"] - 7 / 6) <= summary["k_bound"] < 0.03
    volume = {"tiny-pitch": 0.01**2, "thin-layer": 20**2 * 0.01}[case]
    fast = 1 / (0.03 * volume)
    flux = load_results(cometune.folder / "out").meshes.flux[0]
    assert flux == pytest.approx([fast, fast * 0.02 / 0.1], rel=0.05)


def test_void_around_a_core_leaves_its_k(cometune):
    summary = solve(cometune, "--target-error", "300", problem=CASES / "void-padded.yaml")
    # The reference has a σ of 24 pcm.
    assert summary["k"] == pytest.approx(0.57825, abs=summary["k_bound"] + 50e-5)
    assert summary["k_bound"] <= 300e-5


def test_fuel_that_hardly_any_neutron_reaches_has_no_negative_power(cometune):
    solve(cometune, "--no-audit", problem=CASES / "void-negative-pin.yaml")
    assert 0 <= load_results(cometune.folder / "out").pins.power.min() < 1e-4


def test_the_shares_of_near_twins_are_unknown(cometune):
    words = ["solve", CASES / "near-twins.yaml", "-o", "out", "--histories", "1e5"]
    assert "the shares are unknown" in cometune(*words, status=1).stderr


def test_monte_carlo_answers_where_a_mesh_is_critical_alone(cometune):
    problem = small_core(cometune.folder, ["F"], pitch=100)
    problem.write_text(problem.read_text().partition("expansion")[0])
    summary = solve(cometune, "--target-error", "500", problem=problem)
    assert summary["method"] == "monte-carlo"
    assert "nearly critical" in summary["why_monte_carlo"]
    assert abs(summary["k"] - 1.5) <= 2 * summary["k_bound"] <= 2 * 500e-5


@pytest.fixture
def colorset(cometune, datasets):
    """Two kinds of pin cell in seven groups, and the same with one more of the second."""
    shutil.copy(datasets / "c5g7-materials.yaml", cometune.folder)
    for name, row in [("p", "U U M"), ("shuffled", "M U M")]:
        (cometune.folder / f"{name}.yaml").write_text(f"""
version: 1
materials: c5g7-materials.yaml
universes:
  u: {{pin: {{radii: [0.54], fills: [uo2, moderator]}}}}
  m: {{pin: {{radii: [0.54], fills: [mox87, moderator]}}}}
  U: {{lattice: {{shape: square, pitch: 1.26, legend: {{P: u}}, map: {["P P P P"] * 4}}}}}
  M: {{lattice: {{shape: square, pitch: 1.26, legend: {{P: m}}, map: {["P P P P"] * 4}}}}}
core:
  shape: square
  pitch: 5.04
  legend: {{U: U, M: M}}
  map: [{row}]
  boundary: {{sides: reflective}}
expansion: {{space: 2, angle: 2}}
histories: 5e5
""")


def test_fewer_face_groups_keep_k_and_every_groups_flux(cometune, colorset):
    full = solve(cometune, "--no-audit")
    full_flux = load_results(cometune.folder / "out").meshes.flux
    joined = solve(cometune, "--no-audit", "--face-groups", "5")
    assert (full["expansion"]["face_groups"], joined["expansion"]["face_groups"]) == (7, 5)
    assert joined["k"] == pytest.approx(full["k"], abs=0.006)
    results = load_results(cometune.folder / "out")
    assert results.meshes.flux == pytest.approx(full_flux, rel=0.1)
    assert results.meshes.incoming_current.shape == (3, 4, 7)


def test_a_reshuffle_keeps_the_face_groups_and_so_the_responses(cometune, colorset):
    options = ["--no-audit", "--face-groups", "3", "--histories", "2e4"]
    assert solve(cometune, *options)["generated"]
    assert solve(cometune, *options, problem="shuffled.yaml")["generated"] == []


def test_damaged_face_groups_are_made_again(cometune, colorset):
    options = ["--no-audit", "--face-groups", "3", "--histories", "2e4"]
    first = solve(cometune, *options)
    cut, wrong = cometune.cache.glob("face-groups/*.json")
    cut.write_text(cut.read_text()[:60])
    wrong.write_text(wrong.read_text().replace("7\n", "700\n"))
    again = solve(cometune, *options)
    assert (again["k"], again["generated"]) == (pytest.approx(first["k"], abs=1e-9), [])


def test_two_ranks_make_the_choices_and_the_bound_of_one(cometune, slab):
    options = ["--space", "2", "--target-error", "500"]
    alone = solve(cometune, *options)
    shutil.rmtree(cometune.cache)
    divided = solve(on_ranks(cometune, 2), *options)
    for key in ("expansion", "histories", "target"):
        assert divided[key] == alone[key]
    for key in ("k", "k_bound", "pin_bound"):
        assert divided[key] == pytest.approx(alone[key], abs=1e-5)
