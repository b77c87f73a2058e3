"""What a release stored opens in every later one, and a newer format is refused by its version.

The files in tests/stored are never changed. A new version of a format adds a folder there.
"""

import json
import re
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from launched import on_ranks

from cometune import InputError, load_benchmark, load_profile, load_response, load_results
from cometune.published import read_published

STORED = Path(__file__).resolve().parents[1] / "stored/version-1"
# Version 2 of the response, and what version 1 of the other formats gained beside it.
SLICED = STORED.with_name("version-2")
CPU = ["--device", "cpu"]


@pytest.fixture
def stored(cometune):
    """A copy of the files, in the folder where the program runs."""
    return shutil.copytree(STORED, cometune.folder, dirs_exist_ok=True)


@pytest.fixture
def sliced(cometune):
    return shutil.copytree(SLICED, cometune.folder, dirs_exist_ok=True)


def read_json(name):
    return json.loads((STORED / name).read_text())


def put_response_in_cache(cometune):
    """It takes the place and the key of a far rougher one, so that k shows which was used."""
    made = cometune.json("generate", "problem.yaml", *CPU, "--histories", "100")
    file = Path(made["responses"][0]["file"])
    with h5py.File(file) as rough:
        key = rough.attrs["key"]
    shutil.copy(cometune.folder / "response.h5", file)
    with h5py.File(file, "r+") as response:
        response.attrs["key"] = key
    return ["solve", "problem.yaml", "-o", "out", *CPU, "--histories", "100"]


def test_a_problem_its_response_and_its_checkpoint_give_the_stored_results(cometune, stored):
    words = put_response_in_cache(cometune)
    cold = cometune.json(*words)
    assert cold["generated"] == []
    assert cold["k"] == pytest.approx(read_json("summary.json")["k"], abs=1e-6)
    assert cold["k_sigma"] == pytest.approx(read_json("summary.json")["k_sigma"], rel=1e-3)
    assert load_results(stored / "out").pins.power == pytest.approx(
        read_published(stored / "pin_powers.csv").power, abs=1e-5
    )
    warm = cometune.json(*words, "--start-from", "checkpoint.h5")
    assert warm["k"] == pytest.approx(cold["k"], abs=1e-6)
    assert warm["low_order_applications"] < cold["low_order_applications"]


def test_python_opens_the_results_and_the_response():
    results = load_results(STORED)
    assert results.summary == read_json("summary.json")
    assert results.k == results.history.k[-1] == results.summary["k"]
    assert list(results.pins.power) == list(read_published(STORED / "pin_powers.csv").power)
    response = load_response(STORED / "response.h5")
    assert (response.name, response.groups, len(response.pin_centres)) == ("assembly", 2, 4)
    # Each neutron that enters or is born leaves or is absorbed.
    rates = response.reactions(results.k)
    lost = rates["outflow"].sum(axis=0) + rates["absorption"]
    assert (lost - rates["production"] / results.k)[::2] == pytest.approx(np.ones(8), abs=1e-4)


def test_an_outside_library_gives_its_infinite_medium_k(cometune, stored):
    """It is the rod model of tests/python/test_outside.py."""
    k = cometune.json("solve", "outside.yaml", "-o", "out", *CPU)["k"]
    assert k == pytest.approx(0.12 / (0.5 - 0.4), abs=1e-6)


def test_a_workload_and_its_profile_open(cometune, stored):
    [imported] = cometune.json("profiles", "import", "profile.json")["imported"]
    assert json.loads(Path(imported).read_text()).items() >= read_json("profile.json").items()
    assert load_profile(stored / "profile.json").workload == "stored"
    assert cometune.json("profiles", "explain", "workload.json", *CPU)["workload"] == "stored"


def test_a_journal_gives_every_evaluation(cometune, stored):
    lines = [json.loads(line) for line in (stored / "journal.jsonl").read_text().splitlines()[1:]]
    latest = {str((line["kernel"], line["settings"])): line["seconds"] for line in lines}
    exported = cometune.json("journal", "export", "journal.jsonl")["results"]
    times = [result["measurements"][0]["value"] / 1e3 for result in exported]
    assert sorted(times) == pytest.approx(sorted(latest.values()))


def test_a_timing_is_not_measured_again(cometune, stored):
    words = ["solve", "problem.yaml", "-o", "out", *CPU, "--histories", "100"]
    on_ranks(cometune, 2)(*words)
    files = [shutil.copy(stored / "timing.json", file) for file in cometune.cache.glob("timings/*")]
    on_ranks(cometune, 2)(*words)
    assert {file.read_text() for file in files} == {(STORED / "timing.json").read_text()}


def test_bench_results_give_every_row(cometune, stored):
    names = [row["name"] for row in read_json("bench.json")["results"]]
    assert list(load_benchmark(stored / "bench.json")["name"]) == names
    verdicts = cometune("compare", "bench.json", "bench.json").stdout
    assert all(name in verdicts for name in names)


def test_a_sliced_response_gives_the_stored_slices(cometune, sliced):
    summary = cometune.json(*put_response_in_cache(cometune))
    before = load_results(sliced / "results")
    assert summary["generated"] == []
    assert summary["k"] == pytest.approx(before.k, abs=1e-6)
    assert summary["warnings"] == before.warnings == ["A warning that the file brings."]
    # Four meshes of 15 cm, in slices of 5 cm.
    assert load_response(sliced / "response.h5").slices == 3
    assert before.slices.z == pytest.approx(np.arange(-27.5, 30, 5))
    assert load_results(sliced / "out").slices.power == pytest.approx(before.slices.power, abs=1e-5)


def test_a_response_with_reactions_in_blocks_gives_the_stored_pins(cometune):
    shutil.copytree(STORED.with_name("version-3"), cometune.folder, dirs_exist_ok=True)
    summary = cometune.json(*put_response_in_cache(cometune), "--no-audit")
    assert summary["generated"] == []
    assert summary["k"] == pytest.approx(0.582912, abs=2e-6)
    before = np.loadtxt(cometune.folder / "pin_powers.csv", delimiter=",", skiprows=1)
    assert load_results(cometune.folder / "out").pins.power == pytest.approx(before[:, 5], abs=1e-5)
    assert load_response(cometune.folder / "response.h5").slices == 3


def test_stored_face_groups_and_their_response_give_the_stored_k(cometune):
    shutil.copytree(SLICED / "face-groups", cometune.folder, dirs_exist_ok=True)
    cometune("generate", "problem.yaml", *CPU, "--histories", "100")
    [record] = cometune.cache.glob("face-groups/*.json")
    shutil.rmtree(cometune.cache / "responses")
    shutil.copy(cometune.folder / "face-groups.json", record)
    summary = cometune.json(*put_response_in_cache(cometune), "--no-audit")
    assert summary["generated"] == []
    assert summary["k"] == pytest.approx(
        read_json(SLICED / "face-groups/summary.json")["k"], abs=1e-6
    )
    assert record.read_bytes() == (SLICED / "face-groups/face-groups.json").read_bytes()
    response = load_response(cometune.folder / "response.h5")
    assert (response.groups, response.face_groups) == (2, 1)
    # Each neutron that enters or is born leaves or is absorbed.
    rates = response.reactions(summary["k"])
    lost = rates["outflow"].sum(axis=0) + rates["absorption"] - rates["production"] / summary["k"]
    assert lost[:: len(response.functions)] == pytest.approx(np.ones(6), abs=1e-4)


def test_stored_records_tell_an_edited_output_from_an_unedited_one(cometune, sliced):
    words = ["solve", "problem.yaml", "-o", "results", *CPU, "--histories", "1000"]
    (sliced / "results/pin_powers.csv").write_text("mine")
    assert "pin_powers.csv" in cometune(*words, status=2).stderr
    shutil.copy(SLICED / "results/pin_powers.csv", sliced / "results")
    cometune(*words)
    assert load_results(sliced / "results").summary["histories"] == 1000


def test_a_profile_with_a_checksum_opens(cometune, sliced):
    [imported] = cometune.json("profiles", "import", "profile.json")["imported"]
    assert json.loads(Path(imported).read_text()) == read_json(SLICED / "profile.json")
    assert load_profile(sliced / "profile.json").workload == "stored"


def test_bench_results_with_disturbed_rounds_open(cometune, sliced):
    [row] = read_json(SLICED / "bench.json")["results"]
    assert list(load_benchmark(sliced / "bench.json")["name"]) == [row["name"]]
    [compared] = cometune.json("compare", "bench.json", "bench.json", status=None)["results"]
    assert (compared["name"], compared["ratio"]) == (row["name"], 1)


def make_newer(file):
    if file.suffix == ".h5":
        with h5py.File(file, "r+") as opened:
            opened.attrs["format_version"] = 99
    else:
        file.write_text(re.sub(r'(version"?: ?)1\b', r"\g<1>99", file.read_text(), count=1))


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("problem.yaml", "check problem.yaml"),
        ("workload.json", "tune workload.json"),
        ("outside.h5", "check outside.yaml"),
        ("profile.json", "profiles import profile.json"),
        ("journal.jsonl", "journal export journal.jsonl"),
        ("bench.json", "compare bench.json bench.json"),
        ("checkpoint.h5", "solve problem.yaml -o out --start-from checkpoint.h5"),
    ],
)
def test_the_program_refuses_a_newer_format(cometune, stored, name, command):
    make_newer(stored / name)
    assert re.search(r"version (is )?99\b", cometune(*command.split(), status=2).stderr)


def test_a_newer_response_is_passed_over(cometune, stored):
    make_newer(stored / "response.h5")
    assert "format version 99" in cometune(*put_response_in_cache(cometune)).stderr


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("results.h5", load_results),
        ("response.h5", load_response),
        ("profile.json", load_profile),
        ("bench.json", load_benchmark),
    ],
)
def test_python_refuses_a_newer_format(stored, name, load):
    make_newer(stored / name)
    with pytest.raises(InputError, match="format version 99"):
        load(stored / name)


def test_a_stored_depletion_opens_and_its_checkpoint_resumes(cometune):
    shutil.copytree(STORED.with_name("version-4"), cometune.folder, dirs_exist_ok=True)
    steps = load_results(cometune.folder / "depleted").depletion
    assert steps.days.tolist() == [0, 10, 20]
    assert steps.mean_density("U235")[0] == 9.982402e-4
    cometune("view", "depleted", "--csv")
    table = np.genfromtxt(cometune.folder / "depleted/view-steps.csv", delimiter=",", names=True)
    assert table["k"].tolist() == steps.k.tolist()

    # Its steps counted the chain's Q alone.
    problem = cometune.folder / "problem.yaml"
    problem.write_text(problem.read_text().replace("  chain:", "  capture_energy: 0\n  chain:"))
    done = cometune("deplete", "problem.yaml", "-o", "killed", *CPU)
    assert "Resuming after step 1" in done.stderr
    resumed = load_results(cometune.folder / "killed").depletion
    assert resumed.density[1].tolist() == steps.density[1].tolist()


def test_stored_cycles_open_and_their_checkpoint_resumes(cometune):
    shutil.copytree(STORED.with_name("version-5"), cometune.folder, dirs_exist_ok=True)
    steps = load_results(cometune.folder / "burnt").cycles
    assert steps.cycle_days[:3].tolist() == [0, 100, 200]
    assert steps.burnup[1] == pytest.approx(100 * 30 / 770)

    done = cometune("deplete", "problem.yaml", "--cells", 1, "-o", "killed", *CPU)
    assert "Resuming after step" in done.stderr
    resumed = load_results(cometune.folder / "killed").cycles
    assert resumed.mesh_burnup[1].tolist() == steps.mesh_burnup[1].tolist()
    assert resumed.days == pytest.approx(steps.days, abs=0.2)
