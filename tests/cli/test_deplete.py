"""`deplete`, and the family `burnup`."""

import re
import subprocess

import numpy as np
import pytest

from cometune import load_results

QUICK = ("--histories", "3e4", "--device", "cpu")


def pin_with(cometune, datasets, depletion):
    text = (datasets / "yardas-pin.yaml").read_text()
    file = cometune.folder / "pin.yaml"
    file.write_text(text[: text.index("depletion:\n")] + depletion)
    return file


@pytest.fixture(scope="module")
def burnt(module_cometune, datasets, either_device):
    """Two of the steps that Yardas published, and then a year's rest."""
    steps = "[{until_days: [0, 30, 60]}, {days: 365, power: 0}]"
    depletion = f"depletion: {{power: 174, capture_energy: 0, steps: {steps}}}"
    file = pin_with(module_cometune, datasets, depletion)
    folder = module_cometune.folder / either_device
    module_cometune("deplete", file, "--histories", "1e5", "--device", either_device, "-o", folder)
    return load_results(folder)


def test_it_follows_openmc(burnt):
    steps = burnt.depletion
    assert steps.days.tolist() == [0, 30, 60, 425]
    assert np.all(np.abs(steps.k[:3] - [1.46544, 1.39812, 1.38580]) < 4 * steps.k_sigma[:3] + 2e-3)
    assert steps.mean_density("U235")[2] == pytest.approx(9.39087e-04, rel=1e-3)
    assert steps.mean_density("Pu239")[2] == pytest.approx(1.76290e-05, rel=0.05)
    assert steps.mean_density("Xe135")[2] == pytest.approx(9.95920e-09, rel=0.03)
    assert [step["k"] for step in burnt.summary["steps"]] == steps.k.tolist()
    assert burnt.summary["steps"][2]["densities"]["U235"] == steps.mean_density("U235")[2]


def test_atoms_and_energy_add_up(burnt):
    steps = burnt.depletion
    assert steps.density.min() >= 0
    assert steps.heavy_atoms + steps.fissions == pytest.approx(steps.heavy_atoms[0], rel=1e-10)
    grams = np.pi * 0.42**2 * 2.320412e-2 / 0.602214 * 237.92
    assert steps.burnup == pytest.approx(np.array([0, 30, 60, 60]) * 174e-3 / grams, rel=1e-4)
    assert steps.pin_burnup[:, 0] == pytest.approx(steps.burnup)


def test_a_fission_in_fresh_fuel_heats_by_202_mev(cometune, datasets, burnt):
    """Serpent's value for U235 is 202.27. The few fissions of U238 give some 4 MeV more."""

    def mev_for_each_fission(steps):
        return 174 * 86400 * steps.days[1] / steps.fissions[1] / 1.602177e-13

    file = pin_with(cometune, datasets, "depletion: {power: 174, steps: {days: 1}}")
    cometune("deplete", file, "-o", "out", *QUICK)
    steps = load_results(cometune.folder / "out").depletion
    assert mev_for_each_fission(steps) == pytest.approx(202.5, abs=0.5)
    assert mev_for_each_fission(burnt.depletion) == pytest.approx(193.7, abs=0.5)


def test_without_power_it_only_decays(burnt):
    steps = burnt.depletion
    before, after = steps.mean_density("Ce144")[2:]
    assert after / before == pytest.approx(2 ** (-365 / 284.91), rel=1e-3)
    assert steps.mean_density("Xe135")[3] < 1e-30
    assert steps.k[3] > steps.k[2] + 0.02


def test_it_resumes_after_a_kill(cometune, datasets):
    file = pin_with(cometune, datasets, "depletion: {power: 174, steps: {days: 9, count: 3}}")
    words = ("deplete", file, "-o", "out", *QUICK)
    with cometune.start(*words, stderr=subprocess.PIPE, text=True) as process:
        lines = iter(process.stderr)
        first = next(line for line in lines if line.startswith("Step 0"))
        next(line for line in lines if line.startswith("Step 2"))
        process.kill()
    done = cometune(*words)
    assert re.search("Resuming after step [12]", done.stderr)
    steps = load_results(cometune.folder / "out").depletion
    assert f"k = {steps.k[0]:.5f}" in first
    assert steps.days.tolist() == [0, 9, 18, 27]
    summary = load_results(cometune.folder / "out").summary
    assert [step["solves"] for step in summary["steps"]] == [1, 2, 2, 2]
    assert steps.burnup == pytest.approx(steps.days * steps.burnup[1] / 9, rel=1e-5)
    assert not (cometune.folder / "out/checkpoint.h5").exists()


def test_gadolinia_burns_from_the_outside_in(cometune, datasets):
    file = pin_with(cometune, datasets, "depletion: {specific_power: 38, steps: {burnup: 0.3}}")
    text = file.read_text().replace("map: [R]", "map: [R G R]").replace("R: rod", "R: rod, G: dark")
    text = text.replace("  rod:", "  dark: {pin: {radii: [0.42], fills: [poison, water]}}\n  rod:")
    poison = "  poison: {weights: {UO2: 96, Gd2O3: 4}, enrichment: 2, density: 10}\n"
    file.write_text(text.replace("  clad:", poison + "  clad:"))
    cometune("deplete", file, "-o", "out", *QUICK)
    steps = load_results(cometune.folder / "out").depletion
    assert steps.burnup[-1] == pytest.approx(0.3, rel=1e-5)
    assert steps.days[-1] == pytest.approx(300 / 38)
    assert steps.region_material == ["fuel"] + 10 * ["poison"]
    first, last = steps.density[:, steps.nuclides.index("Gd157"), 1:]
    assert 1 - last[-1] / first[-1] > 10 * (1 - last[0] / first[0]) > 0
    assert steps.pin_burnup[1, 0] == steps.pin_burnup[1, 2] > 2 * steps.pin_burnup[1, 1]


@pytest.mark.parametrize(
    ("depletion", "message"),
    [
        ("", "has no 'depletion'"),
        ("depletion: {steps: {days: 30}}", "needs a 'power'"),
        ("depletion: {power: 174, steps: {burnup: 2000}}", "a burnup is in MWd/kg"),
        ("depletion: {power: 0, steps: {burnup: 2}}", "without power there is no burnup"),
        ("depletion: {power: 174, steps: {until_days: [30, 20]}}", "already reach 30"),
        ("depletion: {power: 174, steps: {days: 30, burnup: 1}}", "just one of"),
        ("depletion: {power: 174, steps: {days: 1, count: 5000}}", "1000"),
        ("depletion: {power: 174, steps: {days: 1}, chain: few.xml}", "lacks U234, U236, U238"),
    ],
)
def test_mistakes_are_refused_before_any_work(cometune, datasets, depletion, message):
    chain = '<depletion_chain><nuclide name="U235"/></depletion_chain>'
    (cometune.folder / "few.xml").write_text(chain)
    file = pin_with(cometune, datasets, depletion)
    assert message in cometune("deplete", file, "-o", "out", status=2).stderr
    assert not (cometune.folder / "out").exists()


def test_a_tuned_profile_serves_the_depletion(cometune, datasets):
    file = pin_with(cometune, datasets, "depletion: {power: 0, steps: {days: 1}}")
    cometune("tune", file, "--family", "burnup", "--kernel", "cpu-bicgstab", *QUICK[2:])
    summary = cometune.json("deplete", file, *QUICK)
    assert summary["depletion"]["kernel_description"] == "cpu-bicgstab"


def test_bench_takes_a_chain(cometune, datasets):
    options = ("--regions", "5", "--budget", "0", "--time", "0.01", "--skip", "energy,roofline")
    done = cometune("bench", datasets / "nuclear-data/chain.xml", *options, *QUICK[2:])
    assert re.search("^tuned .* cpu-sparse-lu", done.stdout, re.M)
    assert re.search("^baseline .* eigen-lu", done.stdout, re.M)
