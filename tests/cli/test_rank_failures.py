"""A job of several ranks that goes wrong ends at once, says why once, and loses nothing."""

import json
import os
import re
import signal
import subprocess
import time

import pytest
from launched import has_mpi, messages, on_ranks
from one_group import huge_core, small_core

pytestmark = pytest.mark.unaudited


def test_a_killed_rank_ends_the_job_and_leaves_its_checkpoint(cometune):
    path = small_core(cometune.folder, [" ".join("F" * 20 + "P" * 20)] * 2)
    words = ["solve", path, "--device", "cpu", "--method", "power", "--max-inner", "20"]
    cometune.environment["OMP_NUM_THREADS"] = "1"
    whole = cometune.json(*words, "-o", "whole")
    endless = ["--tolerance", "1e-30", "--max-applications", "1e9", "--checkpoint-every", "0"]
    job = on_ranks(cometune, 3, "echo $$ > pid$RANK").start(
        *words, "-o", "out", *endless, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        while not (cometune.folder / "out/checkpoint.h5").exists():
            assert job.poll() is None, "it ended before it could be killed"
            time.sleep(0.01)
        os.kill(int((cometune.folder / "pid1").read_text()), signal.SIGKILL)
        assert job.wait(timeout=60) != 0
    finally:
        job.terminate()

    done = on_ranks(cometune, 2)(*words, "-o", "out", "--json")
    assert done.stderr.count("Resuming from") == 1
    resumed = json.loads(done.stdout)
    assert resumed["generated"] == []
    assert resumed["k"] == pytest.approx(whole["k"], abs=1e-6)


def test_a_failure_of_one_rank_ends_those_that_wait_for_it(cometune):
    small_core(cometune.folder, ["F P"])
    (cometune.folder / "elsewhere").mkdir()
    job = on_ranks(cometune, 3, '[ "$RANK" = 1 ] && cd elsewhere')
    (message,) = messages(job("solve", "core.yaml", "-o", "out", status=2, timeout=25))
    assert message.startswith("cometune: rank 1: ")
    assert "core.yaml" in message


@pytest.mark.parametrize(
    ("words", "before", "cause"),
    [
        (["solve", "nowhere.yaml", "-o", "out"], "", "nowhere.yaml"),
        (["solve", "core.yaml"], "", "--output"),
        (["solve", "core.yaml", "-o", "out"], 'set -- "$@" --seed $RANK', "their command lines"),
        (["solve", "core.yaml", "-o", "out", "--device", "cpu", "--exchange", "nccl"], "", "a GPU"),
        (["bench", "tiny"], "", "bench runs on one rank, and 3 were started"),
        (["tune", "tiny", "--device", "cpu"], "export OMP_NUM_THREADS=4096", "share theirs"),
    ],
)
def test_what_all_ranks_find_wrong_is_said_once(cometune, words, before, cause):
    small_core(cometune.folder, ["F P"])
    (message,) = messages(on_ranks(cometune, 3, before)(*words, status=2, timeout=25))
    assert cause in message


def test_a_damaged_profile_of_any_rank_gives_a_warning(cometune):
    words = ["solve", small_core(cometune.folder, ["F P"]), "-o", "out", "--device", "cpu"]
    cometune(*words, "--tune", "--budget", "0.2")
    for profile in cometune.cache.glob("profiles/*.json"):
        profile.write_text("{")
    before = '[ "$RANK" = 0 ] && export COMETUNE_CACHE=elsewhere'
    assert "warning: rank 1: " in on_ranks(cometune, 2, before)(*words).stderr


def test_slurm_tasks_are_ranks_unless_told_to_work_alone(cometune):
    cometune.environment |= {"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"}
    assert "4 were started" in cometune("info", status=2).stderr
    cometune.environment["SLURM_PROCID"] = "3"
    assert "cometune: rank 3: " in cometune("info", status=2).stderr
    cometune.environment["COMETUNE_ALONE"] = "1"
    assert cometune.json("solve", small_core(cometune.folder, ["F"]), "-o", "out")["converged"]


def test_a_build_without_mpi_refuses_several_ranks(cometune):
    if has_mpi(cometune):
        pytest.skip("this build has MPI")
    cometune.environment |= {"OMPI_COMM_WORLD_SIZE": "2", "OMPI_COMM_WORLD_RANK": "0"}
    done = cometune("solve", small_core(cometune.folder, ["F"]), "-o", "out", status=2)
    assert "this build has no MPI" in done.stderr


def test_ranks_refuse_a_core_too_large_with_its_own_need(cometune):
    """Even the sample that they time before they divide it is too large."""
    path = huge_core(cometune.folder)
    words = ["solve", path, "-o", "out", "--device", "cpu", "--space", "16", "--angle", "12"]
    (alone,) = messages(cometune(*words, status=1))
    (divided,) = messages(on_ranks(cometune, 2)(*words, status=1))
    need = re.search(r"needs about \S+ GB", alone)[0]
    assert need in divided
