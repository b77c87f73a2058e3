"""`solve` and `generate`, from a problem file to the files they leave."""

import csv
import json
import os
import pty
import subprocess

import h5py
import numpy as np
import pytest
from one_group import small_core

pytestmark = pytest.mark.unaudited

QUICK = ["--device", "cpu", "--histories", "1e5", "--space", "2", "--angle", "1"]


def read_pins(folder):
    with (folder / "pin_powers.csv").open() as file:
        return [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]


def test_c5g7_matches_the_published_k_and_pin_powers(cometune, datasets):
    summary = cometune.json("solve", datasets / "c5g7-2d.yaml", "-o", "out", "--histories", "2e6")
    assert summary["converged"]
    assert summary["k"] == pytest.approx(1.18655, abs=150e-5)
    assert 15e-5 < summary["k_sigma"] < 80e-5
    assert summary["balance"]["k"] == pytest.approx(summary["k"], abs=2e-5)
    assert summary["profile_match"] in {"default", "nearest", "exact"}
    assert set(summary["seconds"]) == {"survey", "generate", "load", "solve", "audit"}
    assert 0 < summary["applications"] < summary["low_order_applications"]
    assert json.loads((cometune.folder / "out/summary.json").read_text()) == summary

    published = np.loadtxt(datasets / "c5g7-2d-pin-powers.csv", delimiter=",")
    pins = read_pins(cometune.folder / "out")
    errors = [
        pin["power"] / published[int((32.13 - pin["y"]) / 1.26), int((32.13 + pin["x"]) / 1.26)] - 1
        for pin in pins
    ]
    assert len(pins) == 1056
    assert np.mean(np.abs(errors)) < 0.01
    with h5py.File(cometune.folder / "out/results.h5") as results:
        assert results.attrs["k"] == summary["k"]
        assert list(results["pins/power"]) == [pin["power"] for pin in pins]
        assert results["history/k"][-1] == summary["k"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("sood-pua-1-0-in", []),
        ("sood-urr-3-0-in", []),
        ("sood-ud2o-1-0-sl", []),
        ("sood-urra-2-1-sl", []),
        ("takeda1-rod-in", []),
        ("takeda4-rods-in", ["--histories", "2e5", "--space", "1", "--angle", "2"]),
    ],
)
def test_benchmarks_are_within_their_noise(cometune, datasets, name, options):
    histories = [] if "--histories" in options else ["--histories", "2e6"]
    summary = cometune.json("solve", datasets / f"{name}.yaml", "-o", "out", *histories, *options)
    assert summary["k_sigma"] < 600e-5
    assert summary["k"] == pytest.approx(summary["reference"]["k"], abs=4 * summary["k_sigma"])


def test_powers_are_per_unit_height_with_mean_one(cometune):
    path = small_core(cometune.folder, ["F"])
    layers = "layers: [{height: 2, meshes: 1, map: [F]}, {height: 10, meshes: 2, map: [F]}]"
    text = path.read_text().replace('map: ["F"]', layers)
    path.write_text(text.replace("reflective}", "reflective, bottom: reflective, top: reflective}"))
    cometune("solve", path, "-o", "out", "--histories", "1e6")
    pins = read_pins(cometune.folder / "out")
    assert [(pin["layer"], pin["z"]) for pin in pins] == [(0, -5), (1, -1.5), (2, 3.5)]
    assert [pin["power"] for pin in pins] == pytest.approx([1, 1, 1], abs=0.01)
    assert np.average([pin["power"] for pin in pins], weights=[2, 5, 5]) == pytest.approx(1)


def test_north_is_up_and_west_is_left(cometune):
    cometune("solve", small_core(cometune.folder, ["F P P", "P P P"]), "-o", "out")
    hottest = max(read_pins(cometune.folder / "out"), key=lambda pin: pin["power"])
    assert (hottest["x"], hottest["y"]) == (-8, 4)


def test_a_reshuffled_core_generates_only_what_is_new(cometune):
    def generated(rows):
        return cometune.json("solve", small_core(cometune.folder, rows), "-o", "out")["generated"]

    assert sorted(generated(["F P", "F F"])) == ["fuel", "weak"]
    assert generated(["P F", "F P"]) == []
    assert generated(["F P", "F W"]) == ["water"]


def test_a_solve_far_from_the_library_makes_a_new_one(cometune):
    first = cometune.json("solve", small_core(cometune.folder, ["F"]), "-o", "out")
    leaky = small_core(cometune.folder, ["F F", "F F"], boundary="{sides: vacuum}")
    second = cometune.json("solve", leaky, "-o", "out")
    assert second["k"] < 0.9 * first["k"]
    assert second["generated"] == ["fuel"]
    with h5py.File(second["library"][0]) as library:
        assert library.attrs["k_lowest"] < second["k"] < library.attrs["k_highest"]


def test_a_stored_library_just_out_of_reach_is_not_stretched(cometune):
    """Its span misses k by less than the pilot run can tell, so only the solve finds out."""
    path = small_core(cometune.folder, ["F"])
    stored = cometune.json("solve", path, "-o", "out")["library"][0]
    with h5py.File(stored, "r+") as library:
        library.attrs.modify("k_highest", 1.49)
    summary = cometune.json("solve", path, "-o", "out")
    assert summary["generated"] == ["fuel"]
    assert summary["k"] == pytest.approx(1.5, abs=1e-4)


def test_generate_leaves_nothing_for_solve_to_make(cometune):
    path = small_core(cometune.folder, ["F W"])
    made = cometune.json("generate", path)
    assert made["histories"] == 200_000
    summary = cometune.json("solve", path, "-o", "out")
    assert summary["generated"] == []
    assert summary["library"] == [response["file"] for response in made["responses"]]


def test_the_thread_count_does_not_change_the_answer_but_the_seed_does(cometune, datasets):
    def k(threads, seed):
        cometune.environment["OMP_NUM_THREADS"] = str(threads)
        options = ["--seed", seed, "--cache", f"cache-{threads}"]
        return cometune.json("solve", datasets / "c5g7-2d.yaml", "-o", "out", *QUICK, *options)["k"]

    alone = k(1, 5)
    assert k(3, 5) == pytest.approx(alone, abs=1e-9)
    assert abs(k(3, 6) - alone) > 1e-6


def test_a_mesh_that_is_supercritical_alone_is_refused_by_name(cometune):
    """Monte Carlo would answer, but it has no adjoint, and only squares can be cut."""
    path = small_core(cometune.folder, ["F W"], pitch=100)
    path.write_text(path.read_text().replace("square", "hexagonal"))
    message = cometune("solve", path, "-o", "out", "--adjoint", status=2).stderr
    assert "mesh 'fuel' is supercritical on its own" in message
    assert "Cut it smaller" in message
    assert not list(cometune.cache.rglob("*.h5"))


@pytest.mark.parametrize("damage", ["cut", "flip", "newer"])
def test_a_damaged_or_newer_library_is_made_anew(cometune, damage):
    path = small_core(cometune.folder, ["F P"])
    first = cometune.json("solve", path, "-o", "out")
    stored = cometune.folder / first["library"][0]
    if damage == "newer":
        with h5py.File(stored, "r+") as library:
            library.attrs.modify("format_version", 99)
    else:
        with h5py.File(stored) as library:
            place = library["currents"].id.get_chunk_info(0).byte_offset + 6
        content = bytearray(stored.read_bytes())
        content[place] ^= 8
        stored.write_bytes(content if damage == "flip" else content[: len(content) // 2])
    done = cometune("solve", path, "-o", "out", "--json")
    assert "passing over the stored response" in done.stderr
    assert json.loads(done.stdout)["k"] == pytest.approx(first["k"], abs=1e-9)


def test_a_cache_that_cannot_be_written_costs_solve_nothing_and_fails_generate(cometune):
    path = small_core(cometune.folder, ["F"])
    cometune.cache.mkdir()
    (cometune.cache / "responses").write_text("a file where the folder should be")
    done = cometune("solve", path, "-o", "out", "--json")
    assert "is not kept for later runs" in done.stderr
    assert json.loads(done.stdout)["converged"]
    cometune("generate", path, status=1)


@pytest.mark.parametrize("method", ["two-level", "arnoldi", "chebyshev", "power"])
def test_the_iteration_limit_gives_status_1_and_marked_results(cometune, method):
    path = small_core(cometune.folder, ["F P W"])
    options = ["--method", method, "--max-applications", "2"]
    assert not cometune.json("solve", path, "-o", "out", *options, status=1)["converged"]
    with h5py.File(cometune.folder / "out/results.h5") as results:
        assert results.attrs["converged"] == 0


def test_solve_runs_the_kernel_that_tune_stored(cometune):
    path = small_core(cometune.folder, ["F P W"])
    before = cometune.json("solve", path, "-o", "out", "--device", "cpu")
    tuned = cometune.json(
        "tune", path, "--device", "cpu", "--budget", "2", "--kernel", "openblas-gemv"
    )
    done = cometune("solve", path, "-o", "out", "--device", "cpu", "--json")
    after = json.loads(done.stdout)
    assert before["profile_match"] == "default"
    assert after["profile_match"] == after["low_order"]["profile_match"] == "exact"
    assert (after["kernel"], after["profile"]) == ("openblas-gemv", tuned["profile"])
    assert "openblas-gemv" in done.stderr
    assert after["k"] == pytest.approx(before["k"], abs=1e-7)


def test_solve_can_tune_first(cometune):
    path = small_core(cometune.folder, ["F P W"])
    options = ["--tune", "--budget", "2", "--precision", "single", "--method", "arnoldi"]
    assert cometune.json("solve", path, "-o", "out", *options)["profile_match"] == "exact"


def test_progress_is_drawn_on_a_terminal_only(cometune):
    path = small_core(cometune.folder, [" ".join("F" * 40 + "P" * 40)] * 4)
    words = ["solve", path, "-o", "out", "--device", "cpu", "--histories", "2e6"]
    words += ["--method", "power", "--max-inner", "20", "--max-applications", "6000"]
    reader, terminal = pty.openpty()
    process = cometune.start(*words, stderr=terminal, stdout=subprocess.DEVNULL)
    os.close(terminal)
    drawn = b""
    with pytest.raises(OSError, match="Input/output"):  # noqa: PT012 (how a terminal closes)
        while True:
            drawn += os.read(reader, 4096)
    assert process.wait() == 1
    assert b"Responses" in drawn
    assert b"Solving" in drawn
    assert b"left" in drawn
    assert "\r" not in cometune(*words, status=1).stderr
