"""`deplete` on a core with `cycles`."""

import csv
import re
import subprocess

import numpy as np
import pytest
from burning_cores import (
    BURNUPS,
    CPU,
    GRID,
    NU_FISSIONS,
    results_of,
    row_of_three,
    tabled_fuel,
    typed_fuel,
    typed_mesh_by_mesh,
)
from diffusion_cores import WATER, problem, write
from heated_cores import DERIVATIVES, FEEDBACK

from cometune import Problem, load_results, unfold

INWARD = {"map": ["r1c2 r1c3 G W"]}


def burnt(cometune, document, *options):
    return results_of(cometune, "deplete", document, *(options or GRID))


def test_an_endless_core_follows_the_boron_of_its_table(cometune):
    # Its temperatures are the same all through the cycle, and this derivative changes nothing.
    idle = {"fuel_temperature": {"at": 900, "absorption": [0, 0]}}
    fuel = tabled_fuel() | {"derivatives": {"boron_ppm": DERIVATIVES["boron_ppm"]} | idle}
    del fuel["xenon"]
    walls = dict.fromkeys(("sides", "bottom", "top"), "reflective")
    layers = [{"height": 200, "meshes": 2, "map": ["F F F"]}]
    document = problem({"F": fuel}, pitch=21.5, layers=layers, boundary=walls)
    cycles = {"heavy_metal": 800, "steps": {"days": [5, 100]}, "until_boron": 50}
    steps = burnt(cometune, document | {"feedback": FEEDBACK, "cycles": cycles}).cycles

    def critical_nu_fission(boron):
        return (0.08 + 7e-6 * (boron - 500)) * (0.03 + 1e-7 * (boron - 500)) / 0.02

    last = np.interp(-critical_nu_fission(50), -np.array(NU_FISSIONS), BURNUPS)
    assert steps.days == pytest.approx([0, 5, 105, 205, 305, 405, 505, last * 800 / 30], abs=0.2)
    assert steps.burnup == pytest.approx(steps.days * 30 / 800)
    of_table = np.interp(steps.burnup, BURNUPS, NU_FISSIONS)
    assert critical_nu_fission(steps.boron_ppm) == pytest.approx(of_table, rel=1e-5)


def test_each_mesh_burns_by_its_power_and_the_last_state_is_critical(cometune):
    results = burnt(cometune, row_of_three(steps={"days": 8}, reloads=[INWARD]))
    steps, fuelled = results.cycles, results.fuelled
    start = np.flatnonzero(steps.cycle == 2)[0]
    # A quarter of the target in k is 3 ppm.
    assert steps.boron_ppm[[start - 1, -1]] == pytest.approx(10, abs=3)
    for part in (slice(0, start), slice(start, None)):
        days, powers = steps.days[part], steps.mesh_power[part][:, fuelled]
        gain = np.diff(days) @ (powers[1:] + powers[:-1]) / 2 * 30 / 770
        burnups = steps.mesh_burnup[part][:, fuelled]
        assert burnups[-1] - burnups[0] == pytest.approx(gain, rel=1e-3)
        assert 770 * (burnups[-1] - burnups[0]).mean() == pytest.approx(30 * np.ptp(days))

    before, after = steps.mesh_burnup[start - 1 : start + 1].reshape(2, 5, 4)
    assert after[:, :2] == pytest.approx(before[:, 1:3])
    assert not after[:, 2:].any()
    assert results.pins.burnup == pytest.approx(results.meshes.burnup[results.pins.mesh])
    first_cycle = results.summary["cycles"][0]
    assert first_cycle["assembly_burnups"][0][:3] == pytest.approx(before.mean(axis=0)[:3])

    typed = results_of(cometune, "solve", typed_mesh_by_mesh(results, [1, 1, 0.95]), *GRID)
    assert typed.k == pytest.approx(1, abs=2e-5)
    assert results.meshes.power == pytest.approx(typed.meshes.power, abs=1e-3)


def test_one_long_step_ends_where_many_short_ones_do(cometune):
    short = burnt(cometune, row_of_three(steps={"days": 5}, until_days=150)).cycles
    long = burnt(cometune, row_of_three(steps={"days": 1000}, until_days=150)).cycles
    assert long.days.tolist() == [0, 150]
    assert long.boron_ppm[-1] == pytest.approx(short.boron_ppm[-1], abs=1)
    assert long.mesh_burnup[-1] == pytest.approx(short.mesh_burnup[-1], abs=0.03)


def test_short_steps_end_no_cycle_early(cometune):
    def ends(days):
        document = row_of_three(steps={"days": days}, reloads=[INWARD | {"count": 3}])
        steps = burnt(cometune, document).cycles
        assert np.all(np.diff(steps.boron_ppm)[steps.step[1:] > 0] < 0)
        return steps.cycle_days[steps.ends_cycle > 0], steps.boron_ppm[steps.ends_cycle > 0]

    days, borons = ends(3)
    assert borons == pytest.approx(10, abs=3.5)
    assert days == pytest.approx(ends(40)[0], abs=1.5)


def test_a_refined_cycle_ends_at_its_boron_with_a_critical_core(cometune):
    results = burnt(cometune, row_of_three(steps={"burnup": 3}), "--target-error", 100)
    assert results.cycles.boron_ppm[-1] == pytest.approx(10, abs=3)
    assert results.k_bound is None
    typed = typed_mesh_by_mesh(results, [0.95, 1, 1])
    assert results_of(cometune, "solve", typed, "--target-error", 20).k == pytest.approx(
        1, abs=1e-3
    )


def cross(rows, reload, **core):
    materials = {"F": tabled_fuel(), "G": tabled_fuel(strength=0.95), "W": WATER}
    walls = {"sides": "reflective", "bottom": "vacuum", "top": "vacuum"}
    layers = [{"height": 60, "meshes": 1, "map": rows}] * 2
    cycles = {"heavy_metal": 1390, "steps": {"burnup": 2}, "until_days": 50}
    cycles |= {"fresh": {"N": ["G", "F"]}, "reloads": [{"map": reload}]}
    document = problem(materials, pitch=21.5, layers=layers, boundary=walls, **core)
    return document | {"feedback": FEEDBACK | {"power": 5e7, "flow": 700}, "cycles": cycles}


def quarter(reload, kind="mirrored"):
    symmetry = {"sector": "quarter", "kind": kind, "through": "middles"}
    return cross(["G F", "F G"], reload, symmetry=symmetry)


@pytest.mark.parametrize("kind", ["mirrored", "rotational"])
def test_a_sector_burns_and_reloads_as_its_whole_core(cometune, kind):
    rows = ["N r1c1 N", "r3c1 F r1c3", "N r3c3 N"]
    whole = burnt(cometune, cross(["G F G", "F G F", "G F G"], rows))
    sector = unfold(burnt(cometune, quarter(["F r2c2", "r2c2 N"], kind)))
    assert sector.cycles.boron_ppm == pytest.approx(whole.cycles.boron_ppm, abs=0.3)
    assert sector.cycles.mesh_burnup == pytest.approx(whole.cycles.mesh_burnup, abs=2e-3)
    maps = [np.array(each.summary["cycles"][1]["assembly_burnups"]) for each in (sector, whole)]
    assert maps[0] == pytest.approx(maps[1], abs=2e-3)
    # The fresh fuel is weaker below.
    assert whole.cycles.axial_offset[-1] > 0


def with_lattice(**cycles):
    document = row_of_three(**cycles)
    lattice = {"shape": "square", "pitch": 10.75, "legend": {"f": "F", "g": "G"}}
    document["universes"] = {"M": {"lattice": lattice | {"map": ["f g", "f g"]}}}
    del document["core"]["banks"]
    document["core"]["legend"] = {"M": "M", "F": "F", "W": "W"}
    document["core"]["layers"][0]["map"] = ["F M F W"]
    return document


def test_the_burnups_of_pins_do_not_depend_on_the_steps(cometune):
    def pins(days):
        document = with_lattice(steps={"days": days}, until_days=250)
        # This pin starts at half its power, and has all of it from 4 MWd/kg on.
        document["materials"]["G"]["burnup"][0] |= {"nu_fission": [0, 0.07], "fission": [0, 0.028]}
        return burnt(cometune, document).pins.burnup

    assert pins(250) == pytest.approx(pins(10), abs=0.05)


def test_pins_burn_by_their_own_powers_and_keep_that_when_they_move(cometune):
    document = with_lattice(steps={"days": 10}, until_days=40)
    first = burnt(cometune, document)
    pins = first.pins
    own = pins.mesh == 9
    assert own.sum() > 1
    relative = pins.power[own] / pins.power[own].mean()
    assert pins.burnup[own] / first.meshes.burnup[9] == pytest.approx(relative, abs=3e-3)

    document["cycles"]["reloads"] = [{"map": ["r1c2 F F ."], "until_days": 0.01}]
    moved = burnt(cometune, document).pins
    assert moved.burnup[moved.mesh == 8] == pytest.approx(pins.burnup[own], abs=1e-3)


def test_it_resumes_after_a_kill(cometune):
    document = row_of_three(steps={"days": 10}, reloads=[INWARD | {"count": 2}])
    unbroken = burnt(cometune, document)
    words = ("deplete", "core.yaml", *CPU, *GRID, "-o", "out")
    with cometune.start(*words, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Cycle 2, step 3"))
        process.kill()
    assert re.search(r"Resuming after step \d+ of cycle", cometune(*words).stderr)
    resumed = load_results(cometune.folder / "out")
    assert resumed.cycles.days == pytest.approx(unbroken.cycles.days, abs=0.3)
    assert resumed.cycles.boron_ppm == pytest.approx(unbroken.cycles.boron_ppm, abs=0.6)
    assert resumed.pins.burnup == pytest.approx(unbroken.pins.burnup, abs=0.03)
    assert not (cometune.folder / "out/checkpoint.h5").exists()


def test_the_viewer_and_python_have_the_cycles(cometune):
    document = row_of_three(until_days=30, fresh={"1": ["G"]}, reloads=[{"map": ["1 F F W"]}])
    results = burnt(cometune, document)
    cometune("view", "deplete", "--csv", "--png")
    for name, key, values in [
        ("steps", "boron_ppm", results.cycles.boron_ppm),
        ("pins", "burnup", results.pins.burnup),
    ]:
        with (cometune.folder / f"deplete/view-{name}.csv").open(encoding="utf-8-sig") as file:
            assert [float(row[key]) for row in csv.DictReader(file)] == pytest.approx(values)
    Problem.read(cometune.folder / "core.yaml").write(cometune.folder / "again.yaml")
    again = cometune.json("deplete", "again.yaml", *CPU, *GRID)
    assert [step["boron_ppm"] for step in again["steps"]] == pytest.approx(results.cycles.boron_ppm)


def with_fuel(fuel, **cycles):
    document = row_of_three(until_boron=10, **cycles)
    return document | {"materials": document["materials"] | {"F": fuel}}


def reloaded(*rows, **cycles):
    return row_of_three(reloads=[{"map": list(rows)}], **cycles)


def without_unused_symbol():
    document = reloaded("F F F W")
    del document["core"]["legend"]["unused"]
    return document


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (row_of_three(heavy_metal=0.77), "give 'heavy_metal' in kg"),
        (row_of_three(steps={"burnup": 1000}), "from 0.001 to 100"),
        (with_fuel(typed_fuel(0) | {"xenon": tabled_fuel()["xenon"]}), "has no 'burnup'"),
        (row_of_three(until_days=9) | {"state": {"xenon": 0}}, "remove 'xenon'"),
        (row_of_three(until_days=9) | {"state": {"burnup": 70}}, "ends at a burnup of 60"),
        (reloaded("r1c2 r1c2 F W"), "has 1 of the assembly from r1c2"),
        (reloaded("r1c4 F F W"), "'r1c4' is neither a place with fuel"),
        (reloaded("F . F W"), "r1c2 had fuel, and gets none"),
        (reloaded("F F F F"), "r1c4 has no fuel"),
        (reloaded("F F W W"), "does not have its fuel where"),
        (reloaded("F F F"), "pad them with '.'"),
        (reloaded("N F F W", fresh={"N": ["F", "G"]}), "each of the 1 layers"),
        (reloaded("F F F W", fresh={"F": ["G"]}), "two things"),
        (without_unused_symbol(), "'F' comes under bank 'A' at r1c1"),
        (quarter(["F F", "F r1c2"]), "has 2 of the assembly from r1c2"),
        (quarter(["F r1c2", "F F"], "rotational"), "another place's image"),
    ],
)
def test_a_plan_is_checked_before_any_work(cometune, document, message):
    assert message in cometune("check", write(cometune, document), status=2).stderr


def halted(cometune, document):
    file = write(cometune, document)
    return cometune("deplete", file, *CPU, *GRID, "-o", "out", status=1).stderr


def test_a_first_core_that_cannot_be_critical_is_refused(cometune):
    assert "no boron to burn off" in halted(cometune, with_fuel(tabled_fuel(strength=0.8)))
    assert "which is the most" in halted(cometune, with_fuel(tabled_fuel(strength=1.6)))


def test_a_core_that_cannot_go_on_keeps_its_steps(cometune):
    document = reloaded("r1c1 r1c2 r1c3 W")
    assert "cycle 2 cannot go on from day 0" in halted(cometune, document)
    results = load_results(cometune.folder / "out")
    assert "no boron to burn off" in results.summary["halt"]
    assert "end before its plan" in cometune("diff", "out", "out").stdout
    assert len(results.summary["cycles"]) == 1
    assert results.meshes.burnup.tolist() == results.cycles.mesh_burnup[-1].tolist()

    short = tabled_fuel()
    short["burnup"] = short["burnup"][:2]
    assert "the table of material 'F' ends at 4" in halted(cometune, with_fuel(short))
    assert 2 < load_results(cometune.folder / "out").meshes.burnup.max() <= 4
    assert "ends at 4" in cometune("view", "out").stdout


def test_a_limit_holds_within_a_step(cometune):
    hump = tabled_fuel()
    hump["burnup"][1] |= {"nu_fission": [0, 0.23], "fission": [0, 0.092]}
    assert "which is the most" in halted(cometune, with_fuel(hump, steps={"burnup": 20}))
