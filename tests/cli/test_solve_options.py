"""What `solve` does on request: more histories, starts, checkpoints, units; and `study`."""

import csv
import json
import subprocess
import time

import h5py
import numpy as np
import pytest
import yaml
from agreement import pin_powers
from one_group import huge_core, small_core

pytestmark = pytest.mark.unaudited

ROWS = ["F F P W", "F P P W", "P P W W"]


def kill_once(process, condition):
    while not condition():
        assert process.poll() is None, "it ended before it could be killed"
        time.sleep(0.01)
    process.kill()
    process.wait()


def test_histories_are_added_to_a_library(cometune):
    path = small_core(cometune.folder, ROWS)
    cometune("generate", path)
    added = cometune.json("solve", path, "-o", "out", "--histories", "3e5")
    fresh = cometune.json("solve", path, "-o", "out", "--histories", "3e5", "--cache", "other")
    assert (added["generated_histories"], fresh["generated_histories"]) == (600_000, 900_000)
    assert added["k"] == pytest.approx(fresh["k"], abs=0.05 * fresh["k_sigma"])


def test_a_target_sigma_is_met_with_histories_where_they_count(cometune):
    path = small_core(cometune.folder, ["P P P P P P P W"])
    path.write_text(path.read_text().replace("reflective", "reflective, west: vacuum"))
    start = cometune.json("solve", path, "-o", "out")["k_sigma"]
    options = ["-o", "out", "--target-sigma", 1e5 * start / 2]
    summary = cometune.json("solve", path, *options)
    assert start / 3 < summary["k_sigma"] <= start / 2
    with h5py.File(cometune.folder / "out/results.h5") as results:
        histories = dict(
            zip(results["types/name"].asstr(), results["types/histories"], strict=True)
        )
    assert histories["weak"] > 2 * histories["water"]
    assert cometune.json("solve", path, *options)["generated"] == []
    assert "out of reach" in cometune("solve", path, *options[:3], "1e-6", status=2).stderr


def test_a_killed_generation_resumes(cometune):
    path = small_core(cometune.folder, ["F"])
    # Two groups of faces, each of which takes long enough to be saved.
    path.write_text(path.read_text().replace('map: ["F"]', "layers: [{height: 8, map: [F]}]"))
    text = path.read_text().replace("reflective", "reflective, bottom: reflective, top: reflective")
    path.write_text(text)
    cometune.environment["OMP_NUM_THREADS"] = "1"
    words = ["generate", path, "--device", "cpu", "--histories"]
    trial = cometune.json(*words, "1e6", "--cache", "trial")
    words.append(round(1e6 * 18 / trial["seconds"]))
    process = cometune.start(*words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    kill_once(process, lambda: any(cometune.cache.rglob("[0-9a-f]*.sums")))
    assert "Resuming the response of mesh 'fuel'" in cometune(*words).stderr
    assert not list(cometune.cache.rglob("*.unfinished"))


def fuel_under_water(folder, datasets):
    path = folder / "column.yaml"
    path.write_text(f"""
version: 1
materials: {datasets / "c5g7-materials.yaml"}
core:
  shape: hexagonal
  pitch: 21
  legend: {{U: uo2, W: moderator}}
  layers: [{{height: 42.84, meshes: 2, map: [U]}}, {{height: 21.42, map: [W]}}]
  boundary: {{sides: reflective, bottom: reflective, top: vacuum}}
expansion: {{space: 2, angle: 1}}
histories: 1e5
""")
    return path


def test_few_inner_iterations_find_the_same_k_from_one_library(cometune, datasets):
    words = ["solve", fuel_under_water(cometune.folder, datasets), "-o", "out"]
    usual = cometune.json(*words)
    hasty = cometune.json(*words, "--method", "chebyshev", "--max-inner", "5")
    assert hasty["generated"] == []
    assert hasty["k"] == pytest.approx(usual["k"], abs=1e-6)


def test_a_negative_leakage_is_not_converged(cometune, datasets):
    words = ["solve", fuel_under_water(cometune.folder, datasets), "-o", "out"]
    short = cometune.json(*words, "--space", "1", status=1)
    assert short["balance"]["leakage"] < 0
    assert not short["converged"]
    assert "the expansion is too short" in short["warnings"][0]
    assert cometune.json(*words)["warnings"] == []


def test_a_warm_start_saves_work_and_changes_nothing(cometune):
    cometune("solve", small_core(cometune.folder, ROWS), "-o", "before")
    path = small_core(cometune.folder, [*ROWS[:2], "P F W W"])
    options = ["--method", "power", "--tolerance", "1e-8"]
    cold = cometune.json("solve", path, "-o", "cold", *options)
    warm = cometune.json("solve", path, "-o", "warm", *options, "--start-from", "before")
    assert warm["applications"] < cold["applications"]
    assert warm["k"] == pytest.approx(cold["k"], abs=1e-7)
    assert pin_powers(cometune.folder / "warm") == pytest.approx(
        pin_powers(cometune.folder / "cold"), rel=1e-6
    )
    assert cometune.json("solve", path, "-o", "again", "--start-from", "cold")["applications"] < 6


def test_a_start_from_another_kind_of_core_is_refused(cometune):
    cometune("solve", small_core(cometune.folder, ["F P"]), "-o", "before")
    words = ["solve", small_core(cometune.folder, ["F P W"]), "-o", "out", "--start-from"]
    message = cometune(*words, "before", status=2).stderr
    assert "is for 2 meshes" in message
    assert "this problem has 3 meshes" in message
    assert "there is no nowhere" in cometune(*words, "nowhere", status=2).stderr


def test_a_killed_solve_resumes_from_its_checkpoint(cometune):
    path = small_core(cometune.folder, [" ".join("F" * 40 + "P" * 40)] * 4)
    words = ["solve", path, "--device", "cpu", "--method", "power", "--max-inner", "20"]
    whole = cometune.json(*words, "-o", "whole")
    checkpoint = cometune.folder / "out/checkpoint.h5"
    words += ["-o", "out"]
    process = cometune.start(*words, "--checkpoint-every", "0", stderr=subprocess.DEVNULL)
    kill_once(process, checkpoint.exists)
    kept = checkpoint.read_bytes()

    done = cometune(*words, "--json")
    assert "Resuming from" in done.stderr
    assert json.loads(done.stdout)["k"] == pytest.approx(whole["k"], abs=1e-6)
    assert not checkpoint.exists()

    checkpoint.write_bytes(kept)
    assert "from another problem" in cometune("solve", path, "-o", "out", "--seed", "2").stderr


def test_a_core_too_large_for_memory_is_refused_before_any_work(cometune):
    path = huge_core(cometune.folder)
    message = cometune(
        "solve", path, "-o", "out", "--space", "16", "--angle", "12", status=1
    ).stderr
    assert "GB are free" in message
    assert "(see --space, --angle" in message
    assert not cometune.cache.exists()


def test_watts_neighbours_and_peaking(cometune):
    path = small_core(cometune.folder, ["F", "F"], boundary="{north: vacuum, sides: reflective}")
    words = ["solve", path, "-o", "out", "--power", "1000", "--adjoint", "--power-sigma"]
    # Without `fission`, nothing says how many neutrons a watt brings.
    assert cometune.json(*words)["rating"]["neutrons_per_second"] is None
    path.write_text(path.read_text().replace("[0.15],", "[0.15], fission: [0.06],"))
    summary = cometune.json(*words)
    with h5py.File(cometune.folder / "out/results.h5") as results:
        watts = results["pins/watts"][()]
        assert watts == pytest.approx(500 * results["pins/power"][()])
        assert results["meshes/neighbours"][()].tolist() == [[-2, -1, -2, 1], [-2, 0, -2, -2]]
        assert np.all(results["pins/power_sigma"][()] > 0)
        assert results["meshes/importance"][1].mean() > results["meshes/importance"][0].mean()
        flux = results["meshes/flux"][:, 0] * results.attrs["neutrons_per_second"]
        assert 0.06 * flux * 64 * 200 * 1.602177e-13 == pytest.approx(watts, rel=0.01)
    assert summary["powers"]["peaking"]["assembly"] == pytest.approx(watts[1] / 500)
    assert summary["adjoint"]["k"] == pytest.approx(summary["k"], abs=1e-6)


def test_pin_fluxes_give_the_pins_rates_and_keep_the_cores_symmetry(cometune, datasets):
    options = ["--pin-details", "--histories", "3e5", "--space", "2", "--angle", "1"]
    cometune("solve", datasets / "c5g7-2d.yaml", "-o", "out", *options)
    uo2 = yaml.safe_load((datasets / "c5g7-materials.yaml").read_text())["uo2"]
    with h5py.File(cometune.folder / "out/results.h5") as results:
        pins = {name: values[()] for name, values in results["pins"].items()}
        in_mesh = results["meshes/production"][0]
    assert pins["volume"] == pytest.approx(np.pi * 0.54**2, rel=0.01)
    first = pins["mesh"] == 0
    track_length = (pins["flux"] * pins["volume"][:, None])[first]
    for rate, cross_section in [("fissions", "fission"), ("production", "nu_fission")]:
        assert track_length @ np.array(uo2[cross_section], float) == pytest.approx(
            pins[rate][first]
        )
    absorption = track_length @ np.array(uo2["absorption"], float)
    assert absorption == pytest.approx(pins["absorption"][first], rel=1e-3)
    assert pins["production"][first].sum() == pytest.approx(in_mesh, rel=0.01)
    mirrored = np.lexsort((-pins["y"], pins["x"]))
    assert pins["flux"][mirrored] == pytest.approx(
        pins["flux"][np.lexsort((pins["x"], -pins["y"]))], rel=0.01
    )


def test_tune_covers_every_workload_of_a_mixed_solve(cometune):
    path = small_core(cometune.folder, ROWS)
    cometune("tune", path, "--device", "cpu", "--budget", "2")
    summary = cometune.json("solve", path, "-o", "out", "--device", "cpu", "--precision", "mixed")
    parts = [summary, summary["low_order"], summary["reactions"], summary["corrections"]]
    assert [part["profile_match"] for part in parts] == ["exact"] * 4
    assert 0 < summary["fast_applications"] < summary["applications"]


def test_a_convergence_study_finds_errors_that_fall_with_the_threshold(cometune):
    options = ["--method", "chebyshev", "--precision", "double", "--thresholds", "1e-3,1e-7"]
    study = cometune.json("study", "convergence", small_core(cometune.folder, ROWS), *options)
    loose, tight = study["cases"]
    assert loose["pin_largest_percent"] > 100 * tight["pin_largest_percent"] > 0
    assert loose["applications"] < tight["applications"]
    assert (cometune.folder / study["picture"]).read_bytes().startswith(b"\x89PNG")


def test_an_order_study_measures_against_the_highest_orders(cometune):
    path = small_core(cometune.folder, ROWS)
    cometune("study", "order", path, "--space", "0,2", "--angle", "1", "-o", "orders")
    with (cometune.folder / "orders/order.csv").open() as file:
        flat, highest = csv.DictReader(file)
    assert float(flat["pin_mean_percent"]) > 0.5
    assert float(highest["k_error_pcm"]) == 0
