"""OpenMC models in `cases` whose answers are known, by `solve` and by `reference`."""

from pathlib import Path

import pytest

from cometune import load_results

pytestmark = pytest.mark.unaudited

CASES = Path(__file__).parent / "cases"


@pytest.fixture(params=["solve", "reference"])
def command(request):
    return request.param


def results_of(cometune, command, case, *options):
    cometune("convert", CASES / case / "model.xml", "-o", "p.yaml")
    cometune(command, "p.yaml", "-o", "out", *options)
    return load_results(cometune.folder / "out")


def test_the_stated_absorption_holds(cometune, command):
    """The total is 0.0175% too high, which as absorption would cost 7900 pcm."""
    settle = ["--settle", "1"] if command == "reference" else []
    results = results_of(cometune, command, "imbalance-graphite", "--histories", "2e4", *settle)
    assert results.k_sigma < 0.01
    assert results.k == pytest.approx(1.2, abs=4 * results.k_sigma + 1e-5)


def test_forward_scattering_follows_the_series_as_given(cometune, command):
    """0.87858 is the converged S32 answer. Positive angles with the same P1 moment give 0.902."""
    orders = ["--space", "2", "--angle", "6"] if command == "solve" else []
    results = results_of(cometune, command, "p1-forward-slab", "--histories", "6e6", *orders)
    assert results.k_sigma < 0.004
    assert results.k == pytest.approx(0.87858, abs=4 * results.k_sigma)
    assert results.warnings == []


def test_a_backward_series_in_a_sphere_lies_within_its_bound(cometune):
    """Sood's UD2Oc-1-1-SP is critical. Signed weights, cancelled in 3-D, give about 1.003."""
    (cometune.folder / "p.yaml").write_text("""
version: 1
materials:
  F:
    {total: [0.54628], scatter: [[0.464338]], scatter_p1: [[-0.27850447]], nu_fission: [0.09267094]}
  A: {total: [5], scatter: [[0]]}
universes:
  ball:
    csg: {surfaces: {s: {sphere: {radius: 18.30563}}}, cells: [{region: -s, fill: F}], outer: A}
core:
  shape: square
  pitch: 36.62
  legend: {B: ball}
  layers: [{height: 36.62, map: [B]}]
  boundary: {sides: vacuum, bottom: vacuum, top: vacuum}
""")
    summary = cometune.json("solve", "p.yaml", "-o", "out", "--target-error", "200")
    assert abs(summary["k"] - 1) <= summary["k_bound"] <= 200e-5


def test_an_absorber_counts_as_leakage_where_a_series_cannot_be_followed(cometune):
    """S32 gives 1.109 for this slab, and positive angles 1.142."""
    (cometune.folder / "p.yaml").write_text("""
version: 1
materials:
  F: {total: [1], scatter: [[0.9]], scatter_p1: [[0.8]], nu_fission: [0.2], chi: [1]}
  A: {total: [5], scatter: [[0]]}
core: {shape: square, pitch: 2, legend: {F: F, A: A}, map: [F F A], boundary: {sides: reflective}}
""")
    refusal = cometune("reference", "p.yaml", "-o", "out", status=2).stderr
    assert "the Legendre series of material 'F' is so negative" in refusal


def test_one_rate_gives_the_power_of_all_fuel(cometune, command):
    results = results_of(cometune, command, "power-one-set-without-fission", "--histories", "2e5")
    assert results.pins.power == pytest.approx(1, abs=0.02)
    assert "power follows 'nu_fission'" in results.warnings[0]


def test_a_fission_chamber_is_no_pin(cometune, command):
    results = results_of(cometune, command, "chamber-counted-as-pin", "--histories", "5e4")
    assert len(results.pins) == 8
    assert results.pins.power.min() > 0.8


def test_a_bare_cube_of_two_layers_has_its_axial_peak(cometune, command):
    orders = ["--space", "3", "--angle", "1"] if command == "solve" else []
    results = results_of(cometune, command, "bare-cube", "--histories", "3e5", *orders)
    assert results.summary["powers"]["peaking"]["axial"] == pytest.approx(1.455, abs=0.04)
