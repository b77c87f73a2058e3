"""The change between two problems, and coefficients of reactivity."""

import numpy as np
import pytest
import two_groups
from diffusion_cores import FUEL, WATER, problem, write
from heated_cores import FEEDBACK, density_at, three_channels

import cometune as package

CPU = ("--device", "cpu")
QUICK = (*CPU, "--target-error", 600)
ENDLESS = {"pitch": 6, "map": ["F"], "boundary": {"sides": "reflective"}}


def medium(state, **derivatives):
    """Without derivatives its k is 0.13 / 0.1."""
    fuel = {"total": [0.3], "scatter": [[0.2]], "nu_fission": [0.13], "derivatives": derivatives}
    return problem({"F": fuel}, **ENDLESS) | {"state": state}


def pin_core(cometune, name, rows=("A A W", "A A W"), radius=0.5, water=1.2):
    materials = two_groups.MATERIALS | {
        "water": two_groups.MATERIALS["water"] | {"total": [0.25, water]}
    }
    universes = {
        "pin": {"pin": {"radii": [radius], "fills": ["fuel", "water"]}},
        "A": two_groups.lattice(["P P P"] * 3, 1.5, legend={"P": "pin"}),
    }
    core = {
        "shape": "square",
        "pitch": 4.5,
        "legend": {"A": "A", "W": "water", "B": "boron"},
        "map": list(rows),
        "boundary": {"sides": "reflective"},
    }
    return two_groups.write(cometune, name, core, universes, materials)


@pytest.mark.parametrize("solver", ["comet", "sp1"])
def test_the_boron_coefficient_of_an_endless_medium(cometune, solver):
    """The reactivity is 1 − (0.1 + 2e-5 × boron) / 0.13."""
    file = write(cometune, medium({"boron_ppm": 100}, boron_ppm={"at": 0, "total": [2e-5]}))
    found = cometune.json("perturb", file, "--coefficient", "boron", "--solver", solver, *QUICK)
    coefficient = found["coefficient"]
    assert abs(coefficient["pcm"] + 2 / 0.13) <= 4 * coefficient["sigma_pcm"] + 0.03 < 0.5
    assert found["dk"] == pytest.approx(0.13 / 0.1022 - 0.13 / 0.102, rel=0.03)
    assert found["changed"]["state"] == {"boron_ppm": 110}
    assert found["shares_noise"] == (solver == "comet")


def test_the_coolants_density_follows_its_temperature(cometune):
    derivatives = {
        "coolant_temperature": {"at": 580, "total": [1e-5]},
        "coolant_density": {"at": 0.7, "total": [-0.02]},
    }
    state = {"coolant_temperature": 580, "coolant_density": 0.7}
    words = ("perturb", write(cometune, medium(state, **derivatives)), "--solver", "sp1", *CPU)
    found = cometune.json(*words, "--coefficient", "coolant-temperature", "--step", -10)
    denser = 0.7 * (density_at(570) / density_at(580) - 1)
    assert found["reactivity_pcm"] == pytest.approx(1e5 * (1e-4 + 0.02 * denser) / 0.13, rel=2e-3)
    boiling = cometune(*words, "--coefficient", "coolant-temperature", "--pressure", 7, status=2)
    assert "boiling at 55" in boiling.stderr


def test_the_scatter_over_seeds_is_the_stated_sigma_and_far_below_that_of_k(cometune):
    files = pin_core(cometune, "base"), pin_core(cometune, "changed", water=1.2002)
    runs = [cometune.json("perturb", *files, *QUICK, "--seed", seed) for seed in range(1, 9)]
    scatter = np.std([run["dk"] for run in runs], ddof=1)
    assert 0.35 < scatter / np.mean([run["dk_sigma"] for run in runs]) < 2
    assert scatter < runs[0]["base"]["k_sigma"] / 20


def test_the_sigma_covers_the_scatter_when_a_void_gets_a_response_of_its_own(cometune):
    def with_gap(name, height):
        fuel = {"height": 10, "map": ["F F"] * 2}
        core = {
            "shape": "square",
            "pitch": 10,
            "legend": {"F": "fuel", "V": "gap"},
            "layers": [fuel, {"height": height, "meshes": 1, "map": ["V V"] * 2}, fuel],
            "boundary": {"sides": "vacuum", "top": "reflective", "bottom": "reflective"},
        }
        gap = {"total": [0, 0], "scatter": [[0, 0], [0, 0]]}
        return two_groups.write(cometune, name, core, None, two_groups.MATERIALS | {"gap": gap})

    words = ("perturb", with_gap("base", 10), with_gap("changed", 10.5), *CPU)
    words += ("--space", 4, "--angle", 2, "--histories", 1e5, "--target-error", 3000)
    runs = [cometune.json(*words, "--seed", seed) for seed in range(1, 17)]
    scatter = np.std([run["dk"] for run in runs], ddof=1)
    assert 0.5 < scatter / np.mean([run["dk_sigma"] for run in runs]) < 1.3


def test_a_thicker_pellet_agrees_with_monte_carlo(cometune):
    files = pin_core(cometune, "base"), pin_core(cometune, "changed", radius=0.53)
    found = cometune.json("perturb", *files, *CPU, "--target-error", 300, "-o", "out")
    before, after = (cometune.json("reference", file, *CPU, "--histories", 2e6) for file in files)
    sigma = np.linalg.norm([found["dk_sigma"], before["k_sigma"], after["k_sigma"]])
    assert found["shares_noise"]
    assert abs(found["dk"] - (after["k"] - before["k"])) < 4 * sigma < found["dk"] / 4

    base, changed = (package.load_results(cometune.folder / "out" / f) for f in ("base", "changed"))
    assert changed.k - base.k == pytest.approx(found["dk"])
    cometune("diff", "out/changed", "out/base")


def test_a_mirrored_map_has_the_same_k_to_the_last_digits(cometune):
    base = pin_core(cometune, "base", rows=("A A W", "A B W"))
    changed = pin_core(cometune, "changed", rows=("W A A", "W B A"))
    found = package.perturb(
        cometune.folder / base,
        cometune.folder / changed,
        device="cpu",
        cache=cometune.cache,
        space=2,
        angle=1,
        histories=2e4,
        target_error=5000,
    )
    assert abs(found["dk"]) < 1e-6
    assert found["dk_sigma"] < 1e-6 < found["base"]["k_sigma"] / 100
    assert found["largest_pin_change"] is None


def test_what_a_change_builds_does_not_reach_the_cache(cometune):
    files = pin_core(cometune, "base"), pin_core(cometune, "changed", water=1.2002)
    cometune("solve", files[0], *QUICK, "-o", "out")
    stored = set(cometune.cache.rglob("*.h5"))
    cometune("perturb", *files, *QUICK)
    assert set(cometune.cache.rglob("*.h5")) == stored


def test_diffusion_takes_a_difference_on_the_same_grids(cometune):
    def core(name, absorption):
        materials = {"F": FUEL | {"absorption": [0.01, absorption]}, "W": WATER}
        keys = {"pitch": 20, "map": ["F F F W", "F F W W"], "boundary": {"sides": "vacuum"}}
        file = cometune.folder / write(cometune, problem(materials, **keys))
        return file.rename(cometune.folder / name)

    files = core("base.yaml", 0.08), core("changed.yaml", 0.0801)
    before, after = (
        cometune.json("solve", f, *CPU, "--target-error", 2, "-o", f.stem) for f in files
    )
    found = cometune.json("perturb", *files, *CPU)
    assert found["dk"] == pytest.approx(after["k"] - before["k"], abs=3e-6)
    assert found["dk_sigma"] == 0


def test_the_boron_coefficient_at_power_is_the_slope_of_a_search(cometune):
    file = write(cometune, three_channels() | {"state": {"boron_ppm": 500}})
    grid = (*CPU, "--cells", 2)
    found = cometune.json("perturb", file, "--coefficient", "boron", *grid)
    searched = cometune.json("search", file, "--for", "boron", "--k", found["base"]["k"], *grid)
    assert 1e5 * found["dk"] / 10 == pytest.approx(searched["search"]["slope_pcm"], rel=0.02)
    refusal = cometune("perturb", file, "--coefficient", "fuel-temperature", status=2)
    assert "'feedback' sets the temperatures" in refusal.stderr


def test_the_power_coefficient_is_the_slope_between_two_fine_solves(cometune):
    def at_power(watts):
        document = three_channels() | {"feedback": FEEDBACK | {"power": watts}}
        file = cometune.folder / write(cometune, document)
        return file.rename(cometune.folder / f"{watts:.0f}.yaml")

    low, high = (
        cometune.json("solve", at_power(watts), *CPU, "--target-error", 20, "-o", watts)["k"]
        for watts in (1e7, 1.21e7)
    )
    found = cometune.json("perturb", at_power(1.1e7), at_power(1.11e7), *CPU)
    assert found["dk"] == pytest.approx((high - low) / 21, rel=0.1)
    assert found["changed"]["rating"]["watts"] == 1.11e7


def test_few_stated_histories_still_share_their_noise(cometune):
    files = pin_core(cometune, "base"), pin_core(cometune, "changed", water=1.2002)
    found = cometune.json("perturb", *files, *CPU, "--histories", 2e4, "--target-error", 200)
    assert found["base"]["k_bound"] > 4e-3
    assert found["dk_sigma"] < found["base"]["k_sigma"] / 20


def test_the_settings_of_the_base_hold_for_homogenising(cometune):
    base, changed = pin_core(cometune, "base"), cometune.folder / pin_core(cometune, "changed")
    changed.write_text(changed.read_text().replace('"version": 1', '"version": 1, "seed": 7'))
    assert cometune.json("perturb", base, changed, *QUICK, "--solver", "sp3")["dk"] == 0


def test_mistakes_are_refused_before_any_work(cometune):
    file = write(cometune, medium({}, boron_ppm={"at": 0, "total": [2e-5]}))
    for words, message in [
        ([], "either a changed problem or --coefficient"),
        ([file, "--coefficient", "boron"], "either a changed problem or --coefficient"),
        (["--coefficient", "boron"], "give 'boron_ppm' in the problem's 'state'"),
        (["--coefficient", "boron", "--boron", 5, "--step", -10], "cannot be -5"),
        (["--coefficient", "boron", "--step", 0], "at least 0.5"),
        ([file, "--step", 5], "no effect"),
        (["absent.yaml"], "absent.yaml"),
    ]:
        assert message in cometune("perturb", file, *words, *CPU, status=2).stderr
    assert not list(cometune.cache.rglob("*.h5"))
