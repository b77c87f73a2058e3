"""Cores whose blocks of fuel barely exchange neutrons, where a wrong mode converges as well."""

import csv
import math

import h5py
import pytest

pytestmark = pytest.mark.unaudited

HEAD = """
version: 1
materials:
  fuel: {total: [0.3, 1.0], nu_fission: [0.005, 0.15], chi: [1, 0],
         scatter: [[0.27, 0.02], [0, 0.9]]}
  rich: {total: [0.3, 1.0], nu_fission: [0.0088, 0.264], chi: [1, 0],
         scatter: [[0.27, 0.02], [0, 0.9]]}
  lean: {total: [0.3, 1.04], nu_fission: [0.005, 0.15], chi: [1, 0],
         scatter: [[0.27, 0.02], [0, 0.9]]}
  water: {total: [0.25, 2.0], scatter: [[0.2, 0.049], [0, 1.98]]}
  ink: {total: [1.0, 2.0], scatter: [[0.1, 0.01], [0, 0.1]]}
universes:
  corner: {lattice: {shape: square, pitch: 10, legend: {R: rich, I: ink}, map: [R I, I I]}}
"""
FILLS = {"F": "fuel", "L": "lean", "W": "water", "I": "ink"} | {
    symbol: f"{{fill: corner, rotate: {90 * turns}}}" for turns, symbol in enumerate("abcd")
}
SLAB = "{sides: reflective, east: vacuum, west: vacuum}"


def core(cometune, rows, pitch=8, boundary="{sides: vacuum}", space=2):
    legend = ", ".join(f"{key}: {fill}" for key, fill in FILLS.items() if key in "".join(rows))
    path = cometune.folder / "core.yaml"
    path.write_text(f"""{HEAD}
core:
  shape: square
  pitch: {pitch}
  legend: {{{legend}}}
  map: [{", ".join(" ".join(row) for row in rows)}]
  boundary: {boundary}
expansion: {{space: {space}, angle: 2}}
histories: 20000
""")
    return path


def stack(cometune, layers, pitch, sides="reflective", histories=50000):
    legend = ", ".join(f"{key}: {fill}" for key, fill in FILLS.items() if f"[{key}]" in layers)
    path = cometune.folder / "stack.yaml"
    path.write_text(f"""{HEAD}
core:
  shape: square
  pitch: {pitch}
  legend: {{{legend}}}
  layers: [{layers}]
  boundary: {{sides: {sides}, bottom: vacuum, top: vacuum}}
expansion: {{space: 2, angle: 2}}
histories: {histories}
""")
    return path


def mesh_powers(folder):
    with h5py.File(folder / "results.h5") as results:
        return results["meshes/power"][:]


def western_share(folder):
    with (folder / "pin_powers.csv").open() as file:
        pins = [(float(row["x"]), float(row["power"])) for row in csv.DictReader(file)]
    return sum(power for x, power in pins if x < 0) / sum(power for _, power in pins)


@pytest.mark.parametrize(
    "options", [[], ["--precision", "single"], ["--method", "arnoldi", "--tolerance", "1e-3"]]
)
def test_a_block_that_the_low_order_underrates_still_wins(module_cometune, options):
    """The eastern block sits on the corners of four meshes; its low-order k is 9% too low."""
    cometune = module_cometune

    def solve(west, *words):
        problem = core(cometune, [west + "IIIIcb", west + "IIIIda"], pitch=20, space=4)
        return cometune.json(
            "solve", problem, "--histories", "3e5", "-o", "out", *words, status=None
        )

    alone = solve("II")
    both = solve("FF", *options)
    assert both["k"] == pytest.approx(alone["k"], rel=2e-3)
    assert both["converged"] == (both["estimated_error"]["powers"] <= 0.01)
    assert abs(western_share(cometune.folder / "out")) < 1e-3


def test_twins_in_a_core_with_a_coarse_problem_share_the_power_evenly(cometune):
    problem = core(cometune, ["F" * 20 + "II" + "F" * 20] * 24)
    done = cometune("solve", problem, "-o", "out")
    assert western_share(cometune.folder / "out") == pytest.approx(0.5, abs=1e-4)
    assert "the powers known only to" in done.stderr


@pytest.mark.parametrize("method", ["two-level", "arnoldi", "chebyshev"])
def test_a_loose_tolerance_does_not_mix_blocks_that_nearly_tie(module_cometune, method):
    """One more mesh of reflector raises the eastern block's k by about 1e-8."""
    cometune = module_cometune
    problem = core(cometune, ["WWWWWFFFFFFWWIIIIWWFFFFFFWWWWWW"], boundary=SLAB)
    cometune("solve", problem, "--method", method, "--tolerance", "1e-4", "-o", "out")
    assert abs(western_share(cometune.folder / "out")) < 1e-3


@pytest.mark.parametrize("precision", ["single", "mixed", "double"])
def test_twins_that_never_meet_have_no_answer(module_cometune, precision):
    cometune = module_cometune
    problem = core(cometune, ["FFFFF.FFFFF"], boundary=SLAB)
    done = cometune("solve", problem, "--precision", precision, "-o", "out", status=1)
    assert "how they share the power is unknown" in done.stderr
    assert ("leave out --precision single" in done.stderr) == (precision == "single")


@pytest.mark.parametrize("options", [[], ["--method", "arnoldi", "--tolerance", "1e-9"]])
@pytest.mark.parametrize("shield", ["II", "III"])
def test_three_blocks_in_a_row_share_power_and_importance_as_a_sine(
    module_cometune, shield, options
):
    """Equal blocks, equally coupled, have the shares 1, √2 and 1."""
    cometune = module_cometune
    problem = core(cometune, [shield + ("FFFFF" + shield) * 3], boundary=SLAB)
    cometune("solve", problem, "--adjoint", "--max-applications", 2000, "-o", "out", *options)
    middles = [len(shield) + 2 + block * (5 + len(shield)) for block in range(3)]
    with h5py.File(cometune.folder / "out/results.h5") as results:
        power = results["meshes/power"][middles]
        importance = results["meshes/importance"][middles].sum(axis=(1, 2))
    for values in (power, importance):
        assert values / values[0] == pytest.approx([1, math.sqrt(2), 1], rel=1e-3)


def test_one_mesh_of_water_can_shield_the_blocks_that_it_reflects(cometune):
    water = "{height: 60, meshes: 1, map: [W]}, "
    problem = stack(cometune, water + ("{height: 40, meshes: 8, map: [F]}, " + water) * 3, pitch=20)
    cometune("solve", problem, "--method", "arnoldi", "--tolerance", "1e-3", "-o", "out")
    powers = mesh_powers(cometune.folder / "out")[1:].reshape(3, 9)[:, :8].sum(axis=1)
    assert powers / powers[0] == pytest.approx([1, math.sqrt(2), 1], rel=0.03)


def test_twins_on_either_side_of_one_opaque_mesh_have_no_answer(cometune):
    fuel = "{height: 40, meshes: 8, map: [F]}"
    layers = f"{fuel}, {{height: 60, meshes: 1, map: [W]}}, {fuel}"
    problem = stack(cometune, layers, pitch=100, sides="vacuum", histories=200000)
    done = cometune("solve", problem, "-o", "out", status=1)
    assert "how they share the power is unknown" in done.stderr


@pytest.mark.parametrize(("pitch", "height"), [(1.26, 360), (21.42, 2.5)])
@pytest.mark.parametrize("precision", ["single", "double"])
def test_tall_or_flat_meshes_of_fuel_are_no_shields(module_cometune, pitch, height, precision):
    """A search for loose parts would take hundreds of applications."""
    cometune = module_cometune
    layers = f"{{height: {height}, meshes: 10, map: [F]}}"
    problem = stack(cometune, layers, pitch, histories=20000)
    options = ["--precision", precision, "--tolerance", "1e-3"]
    assert cometune.json("solve", problem, *options, "-o", "out")["applications"] < 30


@pytest.mark.parametrize("method", ["two-level", "arnoldi"])
def test_the_stated_error_covers_faint_blocks_within_a_factor_of_ten(module_cometune, method):
    cometune = module_cometune
    problem = core(cometune, ["WWWWFFFFFWIFFFFFWWWWWWWFFFFFWWWW"], boundary=SLAB)
    cometune("solve", problem, "--tolerance", "1e-11", "-o", "gold")
    summary = cometune.json(
        "solve", problem, "--method", method, "--tolerance", "1e-3", "-o", "out"
    )
    allowed = 10 * summary["estimated_error"]["powers"]
    gold = mesh_powers(cometune.folder / "gold")
    # No pin counts as fainter than a thousandth of the mean.
    expected = pytest.approx(gold, rel=allowed, abs=1e-3 * allowed)
    assert mesh_powers(cometune.folder / "out") == expected


@pytest.mark.parametrize(("threshold", "status"), [("3e-2", 1), ("1e-7", 0)])
def test_a_small_residual_that_hides_a_large_error_is_not_converged(
    module_cometune, threshold, status
):
    cometune = module_cometune
    problem = core(cometune, ["F" * 30], boundary=SLAB)
    options = ["--currents-epsilon", threshold, "--eigenvalue-epsilon", threshold]
    done = cometune("solve", problem, "--method", "power", *options, "-o", "out", status=status)
    assert ("the powers may be off by" in done.stderr) == (status == 1)


@pytest.mark.parametrize("options", [["--precision", "single"], ["--tolerance", "1e-4"]])
def test_the_stated_error_covers_a_slow_tilt_within_a_factor_of_ten(module_cometune, options):
    """Lean fuel is no shield, but the power shifts slowly between the blocks that it parts."""
    cometune = module_cometune
    problem = core(cometune, ["LLLLFFFFFFLLLLLLLLFFFFFFLLLLL"], pitch=10, boundary=SLAB)
    cometune("solve", problem, "--tolerance", "1e-11", "-o", "gold")
    summary = cometune.json("solve", problem, *options, "-o", "out", status=None)
    assert summary["converged"] == (summary["estimated_error"]["powers"] <= 0.01)
    allowed = 10 * summary["estimated_error"]["powers"]
    expected = pytest.approx(mesh_powers(cometune.folder / "gold"), rel=allowed)
    assert mesh_powers(cometune.folder / "out") == expected


@pytest.mark.parametrize("method", ["two-level", "arnoldi"])
def test_a_core_too_long_for_single_precision_states_a_likely_error(module_cometune, method):
    """The low-order Newton step diverges there, and can be 1e18 times the currents."""
    cometune = module_cometune
    problem = stack(cometune, "{height: 4000, meshes: 400, map: [F]}", pitch=10)
    summary = cometune.json(
        "solve", problem, "--method", method, "--precision", "single", "-o", "out", status=None
    )
    # Which side of this the estimate falls on depends on the compiler's rounding.
    assert summary["converged"] == (summary["estimated_error"]["powers"] <= 0.01)
    assert 1e-4 < summary["estimated_error"]["currents"] < 20
