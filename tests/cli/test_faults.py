"""Kills, full disks and crowded caches lose no finished work and give no wrong answer.

COMETUNE_KILLS sets how often each command is killed.
"""

import json
import os
import random
import resource
import shutil
import subprocess
import time

import h5py
import pytest
from one_group import small_core

KILLS = int(os.environ.get("COMETUNE_KILLS", 2))
RESULTS = ["pin_powers.csv", "restart.h5", "results.h5", "summary.json"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture
def core(cometune):
    """The words that name a problem with three distinct meshes."""
    cometune.environment["OMP_NUM_THREADS"] = "1"
    return [small_core(cometune.folder, ["F P W"]), "--device", "cpu", "--histories", "2e4"]


def contents(folder):
    """Without the records of what was written."""
    files = (file for file in folder.iterdir() if file.suffix != ".cometune")
    return {file.name: file.read_bytes() for file in files}


def read_whole(file):
    """Reading a dataset verifies its checksum."""
    with h5py.File(file) as opened:
        names = []
        opened.visit(names.append)
        arrays = {name: opened[name][()] for name in names if hasattr(opened[name], "shape")}
        return {**opened.attrs, **arrays}


def timed(call):
    start = time.monotonic()
    return call(), time.monotonic() - start


def kill_at_random(process, seconds, watched, turn):
    """Writing takes so little of a run that every other kill waits for a file to be begun."""
    time.sleep(random.Random(turn).uniform(0, seconds))
    earlier = set(watched.rglob("*.partial"))
    while turn % 2 and process.poll() is None and set(watched.rglob("*.partial")) <= earlier:
        pass
    process.kill()
    process.wait()


def test_a_killed_generate_keeps_what_it_finished(cometune, core):
    clean, seconds = timed(lambda: cometune.json("solve", *core, "-o", "out"))
    for turn in range(KILLS):
        shutil.rmtree(cometune.cache)
        cometune.cache.mkdir()
        kill_at_random(cometune.start("generate", *core, **QUIET), seconds, cometune.cache, turn)
        finished = {read_whole(file)["name"].decode() for file in cometune.cache.rglob("*.h5")}
        done = cometune("solve", *core, "-o", "out", "--json")
        summary = json.loads(done.stdout)
        assert "warning" not in done.stderr
        assert set(summary["generated"]) == {"fuel", "weak", "water"} - finished
        assert summary["k"] == pytest.approx(clean["k"], abs=1e-9)


def test_a_killed_solve_leaves_each_file_old_or_new(cometune, core):
    out = cometune.folder / "out"
    cometune("solve", *core, "-o", "old", "--seed", "2")
    old = contents(cometune.folder / "old")
    words = ["solve", *core, "--checkpoint-every", "0"]
    cometune(*words, "-o", "new")
    clean, seconds = timed(lambda: cometune.json(*words, "-o", "new"))
    new_k = pytest.approx(clean["k"], abs=1e-6)
    for turn in range(KILLS):
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(cometune.folder / "old", out)
        kill_at_random(cometune.start(*words, "-o", out, **QUIET), seconds, out, turn)
        for name in RESULTS:
            content = (out / name).read_bytes()
            if content == old[name]:
                continue
            if name.endswith(".h5"):
                assert read_whole(out / name)["k"] == new_k
            elif name.endswith(".json"):
                assert json.loads(content)["k"] == new_k
            else:
                assert content == (cometune.folder / "new" / name).read_bytes()
        done = cometune(*words, "-o", out, "--json")
        assert "warning" not in done.stderr
        assert json.loads(done.stdout)["k"] == new_k


def test_a_killed_tune_keeps_its_evaluations(cometune, core):
    workload = cometune.folder / "workload.json"
    workload.write_text('{"matrices": [{"rows": 16, "columns": 16, "vectors": 8}]}')
    words = ["tune", workload, "--device", "cpu", "--budget", "0.2"]
    clean, seconds = timed(lambda: cometune.json(*words))
    for turn in range(KILLS):
        shutil.rmtree(cometune.cache)
        cometune.cache.mkdir()
        kill_at_random(cometune.start(*words, **QUIET), seconds, cometune.cache, turn)
        text = "".join(file.read_text() for file in cometune.cache.rglob("*.jsonl"))
        lines = [json.loads(line) for line in text.split("\n")[1:-1]]
        assert "warning" not in cometune("profiles").stderr
        tuned = cometune.json(*words)
        assert tuned["resumed"] == sum(not line["final"] for line in lines)
        assert tuned["profile"] == clean["profile"]


def with_room(cometune, size, *words):
    """Writes past a limit on the size of files fail as they do on a full disk."""
    process = cometune.start(
        *words,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    output, errors = process.communicate()
    return process.returncode, output, errors


@pytest.mark.parametrize("size", [0, 12_000])
def test_a_full_disk_is_named_and_spares_earlier_results(cometune, core, size):
    cometune("solve", *core, "-o", "out")
    results = contents(cometune.folder / "out")
    library = set(cometune.cache.rglob("*.*"))
    for command in (["solve", "-o", "out"], ["generate"]):
        status, _, errors = with_room(cometune, size, *command, *core, "--seed", "2")
        assert status == 1
        assert errors.endswith("File too large\n")
    assert contents(cometune.folder / "out") == results
    assert set(cometune.cache.rglob("*.*")) == library


@pytest.mark.parametrize("command", ["solve", "reference"])
def test_the_answer_is_printed_though_nothing_can_be_saved(cometune, core, command):
    k = cometune.json(command, *core, "-o", "roomy", "--cache", "roomy")["k"]
    status, output, errors = with_room(cometune, 0, command, *core, "-o", "out")
    assert status == 1
    assert f"k = {k:.6f}" in output
    assert "Results are in" not in output
    _, output, errors = with_room(cometune, 0, command, *core, "-o", "out", "--json")
    assert json.loads(output)["k"] == pytest.approx(k, abs=1e-9)
    assert f"cometune: k = {k:.6f}" in errors


def test_bench_prints_what_it_cannot_save(cometune):
    quick = ["--budget", "0", "--baselines", "none", "--time", "0.01", "--skip", "roofline"]
    words = ["bench", "tiny", "--device", "cpu", *quick, "--json"]
    cometune(*words)
    status, output, errors = with_room(cometune, 500, *words, "-o", "a.json")
    assert status == 1
    assert "cannot write a.json" in errors
    assert json.loads(output)["format"] == "cometune-bench"


def test_a_full_disk_spares_an_earlier_page(cometune, core):
    cometune("solve", *core, "-o", "out")
    (cometune.folder / "out/view.html").write_text("earlier")
    results = contents(cometune.folder / "out")
    status, _, errors = with_room(cometune, 1_000_000, "view", "out", "--force")
    assert status == 1
    assert errors.endswith("cometune: cannot write out/view.html: File too large\n")
    assert contents(cometune.folder / "out") == results


def test_a_tune_goes_on_after_a_full_disk(cometune, core):
    words = ["tune", "tiny", "--device", "cpu", "--budget", "0.3"]
    status, _, errors = with_room(cometune, 100, *words)
    assert status == 1
    assert errors.endswith("No space left on device\n")
    assert cometune.json(*words)["evaluations"] > 0


def test_generate_finds_a_cache_unwritable_before_the_work(cometune, core):
    cometune.cache.mkdir()
    (cometune.cache / "responses").write_text("a file where the folder should be")
    done = cometune("generate", core[0], "--device", "cpu", "--histories", "1e13", status=1)
    assert "cannot write" in done.stderr


def test_generate_refuses_a_library_too_large_for_memory_before_the_work(cometune, core):
    """Each of these heights needs 7 GB or more."""
    layers = [{"height": 1 + index / 1000, "map": ["W"]} for index in range(500)]
    layers.append({"height": 800, "meshes": 100, "map": ["F"]})
    text = core[0].read_text().replace('map: ["F P W"]', f"layers: {layers}")
    core[0].write_text(text.replace("reflective}", "vacuum, top: vacuum, bottom: vacuum}"))
    errors = cometune("generate", *core, "--space", "16", "--angle", "12", status=1).stderr
    assert "GB of memory" in errors
    assert "Generating" not in errors


def test_a_folder_in_a_result_s_place_spares_the_others(cometune, core):
    out = cometune.folder / "out"
    cometune("solve", *core, "-o", out)
    results = contents(out)
    (out / "pin_powers.csv").unlink()
    (out / "pin_powers.csv").mkdir()
    assert "is a folder" in cometune("solve", *core, "-o", out, "--seed", "2", status=2).stderr
    assert all((out / name).read_bytes() == results[name] for name in RESULTS[1:])


def test_converged_results_outlive_unconverged_ones(cometune, core):
    out = cometune.folder / "out"
    cometune("solve", *core, "-o", out)
    results = contents(out)
    for _ in range(2):
        cometune("solve", *core, "-o", out, "--max-applications", "1", status=1)
        assert not json.loads((out / "summary.json").read_text())["converged"]
        assert contents(out / "last-converged") == results


def test_what_a_killed_job_left_is_swept_up_once_it_is_old(cometune, core):
    out = cometune.folder / "out"
    out.mkdir()
    names = [".a.h5.0123456789abcdef.partial", ".b.h5.0123456789abcdef.partial", "mine.partial"]
    for name, age in zip(names, [7200, 0, 7200], strict=True):
        (out / name).touch()
        os.utime(out / name, (time.time() - age,) * 2)
    cometune("solve", *core, "-o", out)
    assert set(contents(out)) == {*RESULTS, *names[1:]}


def test_eight_solves_share_a_cache(cometune, core):
    alone = cometune.json("solve", *core, "-o", "alone", "--cache", "own")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    jobs = [cometune.start("solve", *core, "-o", job, "--json", **pipes) for job in range(8)]
    for output, errors in [job.communicate() for job in jobs]:
        assert "warning" not in errors
        assert json.loads(output)["k"] == pytest.approx(alone["k"], abs=1e-9)
    assert cometune.json("generate", *core)["generated"] == []
    assert [file.suffix for file in cometune.cache.rglob("*.*")] == [".h5"] * 3
