"""Several ranks give what one gives, and each holds only its share."""

import csv
import json

import h5py
import numpy as np
import pytest
from launched import OPEN_MPI, on_ranks, two_cores
from one_group import small_core

HEAD = """
version: 1
title: shared
materials:
  fuel: {total: [0.25, 0.9], absorption: [0.01, 0.15], nu_fission: [0.01, 0.24], chi: [1, 0],
         scatter: [[0.19, 0.05], [0, 0.75]]}
  water: {total: [0.25, 1.2], absorption: [0.001, 0.02], scatter: [[0.189, 0.06], [0, 1.18]]}
universes:
  corner: {lattice: {shape: square, pitch: 2, legend: {F: fuel, W: water}, map: [F F, F W]}}
expansion: {space: 2, angle: 1}
histories: 20000
core:
"""
CORES = {
    "square": """
  shape: square
  pitch: 4
  legend: {F: fuel, C: corner, T: {fill: corner, rotate: 90}, W: water}
  layers:
    - {height: 40, meshes: 10, map: [F F F C, F T F F, F F F .]}
    - {height: 24, meshes: 6, map: [F F F W, F F F W, C F F .]}
  boundary: {sides: reflective, east: vacuum, bottom: reflective, top: vacuum}
""",
    "hexagonal": """
  shape: hexagonal
  pitch: 8
  legend: {F: fuel, W: water}
  map: [F F W, F F F W, F W F F F, F F F F, W F F]
  boundary: {sides: vacuum}
""",
    "periodic": """
  shape: square
  pitch: 4
  legend: {F: fuel, C: corner, W: water}
  map: [F C F W F F, W F F F C F]
  boundary: {sides: periodic}
""",
}
TIGHT = ["--device", "cpu", "--tolerance", "1e-9"]


@pytest.fixture(autouse=True)
def one_thread(cometune, module_cometune):
    """On cores this small, more threads only spin."""
    for program in (cometune, module_cometune):
        program.environment["OMP_NUM_THREADS"] = "1"


def core(cometune, name):
    path = cometune.folder / f"{name}.yaml"
    path.write_text(HEAD + CORES[name])
    return path


def arrays(file, groups):
    with h5py.File(file) as stored:
        return {
            f"{group}/{name}": values[()]
            for group in groups
            for name, values in stored[group].items()
            if isinstance(values, h5py.Dataset) and values.dtype.kind in "fi"
        }


def assert_same_arrays(found, expected, tolerance):
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        floor = 1e-3 * tolerance * np.abs(values).max(initial=0)
        np.testing.assert_allclose(found[name], values, rtol=tolerance, atol=floor, err_msg=name)


def assert_same_results(found, expected, tolerance=1e-7):
    summaries = [json.loads((folder / "summary.json").read_text()) for folder in (found, expected)]
    assert summaries[0]["k"] == pytest.approx(summaries[1]["k"], rel=tolerance)
    assert summaries[0]["k_sigma"] == pytest.approx(summaries[1]["k_sigma"], rel=1e-3)
    assert summaries[0]["method"] == summaries[1]["method"]
    both = [arrays(folder / "results.h5", ["meshes", "pins"]) for folder in (found, expected)]
    # A σ rests on the low-order modes, which are only converged to 1e-4.
    noise = [{name: each.pop(name) for name in list(each) if "sigma" in name} for each in both]
    assert_same_arrays(*both, tolerance)
    assert_same_arrays(*noise, 1e-2)


@pytest.mark.parametrize(
    ("name", "ranks", "method"),
    [
        ("square", 1, "two-level"),
        ("square", 2, "arnoldi"),
        ("square", 3, "two-level"),
        ("square", 4, "two-level"),
        ("hexagonal", 2, "two-level"),
        ("hexagonal", 3, "chebyshev"),
        ("hexagonal", 4, "arnoldi"),
        ("periodic", 2, "power"),
        ("periodic", 3, "two-level"),
        ("periodic", 4, "chebyshev"),
    ],
)
def test_ranks_agree_with_one_process(module_cometune, name, ranks, method):
    cometune = module_cometune
    words = ["solve", core(cometune, name), *TIGHT, "--method", method, "-o"]
    cometune(*words, "alone")
    shares = on_ranks(cometune, ranks).json(*words, "shared")["ranks"]
    assert_same_results(cometune.folder / "shared", cometune.folder / "alone")
    assert len(shares) == ranks
    assert all(share["meshes"] > 0 and (share["cut_faces"] > 0) == (ranks > 1) for share in shares)


def test_a_long_core_is_cut_across_into_equal_parts(cometune):
    path = small_core(cometune.folder, [" ".join("F" * 60)] * 2)
    shares = on_ranks(cometune, 3).json("solve", path, "-o", "out", "--device", "cpu")["ranks"]
    assert [share["meshes"] for share in shares] == pytest.approx([40] * 3, abs=2)
    assert sum(share["cut_faces"] for share in shares) <= 12
    assert all(share["border_meshes"] <= 6 for share in shares)


def test_scattered_types_with_large_matrices_stay_together(cometune):
    path = small_core(cometune.folder, ["F P F P", "P F P F"])
    words = ["solve", path, "-o", "out", "--device", "cpu", "--space", "8", "--histories", "1e4"]
    assert [share["types"] for share in on_ranks(cometune, 2).json(*words)["ranks"]] == [1, 1]


@pytest.mark.parametrize(
    ("options", "tolerance"),
    [
        (["--adjoint", "--power-sigma", "--pin-details", "--precision", "mixed", *TIGHT], 1e-7),
        (["--no-symmetry", "--adjoint", "--precision", "single", "--device", "cpu"], 1e-3),
    ],
)
def test_options_give_the_same_arrays(module_cometune, options, tolerance):
    cometune = module_cometune
    words = ["solve", core(cometune, "square"), *options, "-o"]
    cometune(*words, "alone")
    shares = on_ranks(cometune, 2).json(*words, "shared")["ranks"]
    assert_same_results(cometune.folder / "shared", cometune.folder / "alone", tolerance)
    assert all(0 < share["border_meshes"] < share["meshes"] for share in shares)


def test_more_ranks_than_meshes_meet_a_target_sigma(cometune):
    path = small_core(cometune.folder, ["F W"], boundary="{west: vacuum, sides: reflective}")
    words = ["solve", path, *TIGHT, "--adjoint", "--power-sigma", "--histories", "1e4"]
    words += ["--target-sigma", 0.6e5 * cometune.json(*words, "-o", "first")["k_sigma"]]
    alone = cometune.json(*words, "-o", "alone", "--cache", "one")
    shared = on_ranks(cometune, 4).json(*words, "-o", "shared", "--cache", "four")
    assert [share["meshes"] for share in shared["ranks"]] == [1, 1, 0, 0]
    assert shared["generated_histories"] == pytest.approx(alone["generated_histories"], rel=1e-3)
    assert shared["generated_histories"] > 20_000
    assert_same_results(cometune.folder / "shared", cometune.folder / "alone")


def test_a_start_serves_any_count_of_ranks(module_cometune):
    words = ["solve", core(module_cometune, "square"), "--device", "cpu", "-o"]
    cold = on_ranks(module_cometune, 2).json(*words, "cold")
    warm = on_ranks(module_cometune, 3).json(*words, "warm", "--start-from", "cold")
    assert warm["applications"] < 6 < cold["applications"]


def test_ranks_generate_the_same_library(cometune):
    words = ["generate", core(cometune, "periodic"), "--device", "cpu", "--cache"]
    alone = cometune.json(*words, "one")
    shared = on_ranks(cometune, 4).json(*words, "four")
    assert shared["histories"] == alone["histories"]
    for ours, theirs in zip(shared["responses"], alone["responses"], strict=True):
        found, expected = (arrays(cometune.folder / each["file"], ["/"]) for each in (ours, theirs))
        for name, values in expected.items():
            rounding = 1e-6 if values.dtype == np.float32 else 1e-12
            assert found[name] == pytest.approx(
                values, abs=float(rounding * abs(values).max(initial=0))
            )


def test_ranks_run_the_same_monte_carlo(cometune):
    words = ["reference", small_core(cometune.folder, ["F P", "P W"]), "--device", "cpu", "-o"]
    alone = cometune.json(*words, "alone")
    shared = on_ranks(cometune, 3).json(*words, "shared")
    assert (shared["k"], shared["generations"]) == (alone["k"], alone["generations"])
    files = [cometune.folder / name / "results.h5" for name in ("shared", "alone")]
    assert_same_arrays(*(arrays(file, ["meshes", "pins", "history"]) for file in files), 1e-12)


@two_cores
def test_each_rank_solves_on_the_plan_that_it_tuned(cometune):
    words = ["solve", small_core(cometune.folder, ["F F P W"] * 3), "--device", "cpu", "-o", "out"]
    summary = on_ranks(cometune, 2).json(*words, "--tune", "--budget", "0.5")
    assert [share["profile_match"] for share in summary["ranks"]] == ["exact"] * 2


@two_cores
def test_ranks_search_a_space_together_and_repeat_nothing(cometune):
    words = ["tune", "tiny", "--device", "cpu", "--strategy", "exhaustive"]
    tuned = on_ranks(cometune, 2).json(*words, "--kernel", "openblas-gemm,openblas-gemv")
    with (cometune.folder / tuned["journal"]).open() as file:
        lines = [json.loads(line) for line in file][1:]
    searched = [str([line["kernel"], line["settings"]]) for line in lines if not line["final"]]
    assert len(searched) == len(set(searched)) == tuned["space"] > 1
    assert tuned["faults"] == []


def test_a_scaling_study_has_a_row_for_each_configuration(cometune):
    on_ranks(cometune, 2)
    cometune.environment |= OPEN_MPI
    path = small_core(cometune.folder, ["F F P W"] * 3)
    options = ["--threads", "2", "--ranks", "2", "--generation", "--histories", "1e4"]
    cometune("study", "scaling", path, *options, "--max-applications", "20")
    with (cometune.folder / "study/scaling.csv").open() as file:
        one, threads, ranks = csv.DictReader(file)
    assert [row["series"] + row["count"] for row in (threads, ranks)] == ["threads2", "ranks2"]
    speed_up = float(ranks["applications_per_second"]) / float(one["applications_per_second"])
    assert float(ranks["efficiency"]) == pytest.approx(speed_up / 2)
    assert float(ranks["communicating_seconds"]) > 0 == float(threads["communicating_seconds"])
    assert float(ranks["histories_per_second"]) > 0
