"""A folder of results holds one run, and loses nothing of the user's."""

import fcntl
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import h5py
import pytest
from folders import snapshot, visible
from one_group import small_core

STORED = Path(__file__).resolve().parents[1] / "stored/version-1"
OPTIONS = ["core.yaml", "--device", "cpu", "--histories", "1e3", "-o", "out"]
OF_REFERENCE = ["pin_powers.csv", "results.h5", "summary.json"]
OF_SOLVE = sorted([*OF_REFERENCE, "restart.h5"])


@pytest.fixture
def out(cometune):
    small_core(cometune.folder, ["F P"])
    return cometune.folder / "out"


@pytest.fixture
def unrecorded(out):
    """As the first release left it."""
    out.mkdir()
    for name in OF_REFERENCE:
        shutil.copy(STORED / name, out)
    for name in ("restart.h5", "checkpoint.h5"):
        shutil.copy(STORED / "checkpoint.h5", out / name)
    return out


def assert_refused(cometune, command, name):
    before = snapshot(cometune.folder)
    assert name in cometune(command, *OPTIONS, status=2).stderr
    assert snapshot(cometune.folder) == before


def test_an_edited_problem_is_solved_again_into_its_moved_folder(cometune, out):
    cometune("solve", *OPTIONS[:-1], "first")
    (cometune.folder / "first").rename(out)
    small_core(cometune.folder, ["F"])
    cometune("solve", *OPTIONS)
    assert json.loads((out / "summary.json").read_text())["k"] == pytest.approx(1.5, abs=0.1)


@pytest.mark.parametrize(
    ("first", "second", "left"),
    [("solve", "reference", OF_REFERENCE), ("reference", "solve", OF_SOLVE)],
)
def test_solve_and_reference_keep_off_each_others_results(cometune, out, first, second, left):
    cometune(first, *OPTIONS)
    assert_refused(cometune, second, f"written by {first}")
    cometune(second, *OPTIONS, "--force")
    assert visible(out) == left


def test_the_users_own_checkpoint_stays(cometune, out):
    out.mkdir()
    (out / "checkpoint.h5").write_text("mine")
    assert_refused(cometune, "solve", "checkpoint.h5")
    cometune("reference", *OPTIONS)
    assert (out / "checkpoint.h5").read_text() == "mine"


def test_what_showed_the_earlier_results_goes_with_them(cometune, out):
    cometune("solve", *OPTIONS)
    cometune("view", "out", "--csv")
    cometune("view", "out", "-o", "out/before.html")
    (out / "view-pins.csv").write_text("edited")
    cometune("solve", *OPTIONS, "--max-applications", "1", status=1)
    assert visible(out / "last-converged") == OF_SOLVE
    cometune("solve", *OPTIONS, "--start-from", "out")
    assert visible(out) == sorted([*OF_SOLVE, "before.html", "view-pins.csv"])


def test_results_that_were_set_aside_and_edited_stay(cometune, out):
    cometune("solve", *OPTIONS)
    cometune("solve", *OPTIONS, "--max-applications", "1", status=1)
    (out / "last-converged/summary.json").write_text("edited")
    cometune("solve", *OPTIONS)
    assert visible(out / "last-converged") == OF_SOLVE
    assert_refused(cometune, "solve", "last-converged/summary.json")


def test_results_that_a_solve_starts_from_stay(cometune, out):
    cometune("solve", *OPTIONS)
    cometune("solve", *OPTIONS, "--max-applications", "1", status=1)
    cometune("solve", *OPTIONS, "--start-from", "out/last-converged")
    assert visible(out / "last-converged") == OF_SOLVE


def test_reference_keeps_off_an_interrupted_solve(cometune, out):
    out.mkdir()
    shutil.copy(STORED / "checkpoint.h5", out)
    assert_refused(cometune, "reference", "checkpoint.h5")
    cometune("reference", *OPTIONS, "--force")
    assert visible(out) == OF_REFERENCE


def test_a_folder_of_the_first_release_is_solved_into(cometune, unrecorded):
    (unrecorded / "view.html").write_text("of the earlier results")
    assert_refused(cometune, "reference", "out/")
    cometune("solve", *OPTIONS)
    assert json.loads((unrecorded / "summary.json").read_text())["title"] == "small"
    assert visible(unrecorded) == ["earlier-views", *OF_SOLVE]
    assert (unrecorded / "earlier-views/view.html").read_text() == "of the earlier results"


@pytest.mark.parametrize("name", OF_SOLVE)
def test_an_edit_in_a_folder_of_the_first_release_is_seen(cometune, unrecorded, name):
    if name.endswith(".h5"):
        with h5py.File(unrecorded / name, "r+") as file:
            file.attrs["note"] = 1
    else:
        (unrecorded / name).write_text((STORED / name).read_text().replace("1", "2", 1))
    assert_refused(cometune, "solve", name)


def test_a_file_that_appears_during_the_work_stays_and_the_answer_is_printed(cometune, out):
    """The solve stands still on its full pipe of messages, after it has claimed the folder."""
    reader, writer = os.pipe()
    size = fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)
    os.write(writer, b" " * size)
    job = cometune.start("solve", *OPTIONS, stdout=subprocess.PIPE, stderr=writer, text=True)
    os.close(writer)
    while not out.exists() and job.poll() is None:
        time.sleep(0.01)
    (out / "summary.json").write_text("mine")
    with os.fdopen(reader) as errors:
        assert "summary.json" in errors.read()
    assert "k = 1." in job.communicate()[0]
    assert job.returncode == 1
    assert snapshot(out) == {"summary.json": b"mine"}
