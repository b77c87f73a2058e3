"""What a cluster does differently: Slurm's shells, file systems without locks, shared folders."""

import errno
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest
from launched import OPEN_MPI
from one_group import small_core

import cometune as package

SOLVE = ["solve", "core.yaml", "-o", "out", "--device", "cpu", "--histories", "1e3"]
# What `srun -n 4 --pty bash` leaves in its shell, and so in all that the shell starts.
PTY_STEP = {
    "SLURM_PTY_PORT": "40405",
    "SLURM_STEP_NUM_TASKS": "4",
    "SLURM_PROCID": "0",
    "SLURM_TASK_PID": str(os.getpid()),
}
PMI2 = {"PMI_SIZE": "4", "PMI_RANK": "0"}


def run_in_session(cometune, words, terminal):
    """Runs with a controlling terminal, as a typed command does, or with none, as a task does."""
    master, slave = pty.openpty()
    attach = ["--ctty"] if terminal else []
    cometune.launcher = ["setsid", "--wait", *attach, *cometune.launcher]
    process = cometune.start(*words, stdin=slave, stderr=subprocess.PIPE, text=True)
    _, errors = process.communicate(timeout=60)
    os.close(master)
    os.close(slave)
    return process.returncode, errors


@pytest.mark.parametrize("step", [PTY_STEP, PTY_STEP | PMI2], ids=["pmix", "pmi2"])
@pytest.mark.parametrize(
    ("words", "terminal"), [(SOLVE, True), (["info"], True), (["info"], False)]
)
def test_a_command_typed_into_slurms_shell_runs_alone(cometune, step, words, terminal):
    small_core(cometune.folder, ["F"])
    cometune.environment |= step
    status, errors = run_in_session(cometune, words, terminal)
    assert status == 0, errors


@pytest.mark.parametrize(("task", "terminal"), [(0, False), (2, False), (0, True)])
def test_the_tasks_of_a_step_do_not_each_solve_the_whole(cometune, task, terminal):
    """No MPI server stands behind these variables, so a task that seeks the others must fail."""
    small_core(cometune.folder, ["F"])
    cometune.environment |= PTY_STEP | OPEN_MPI | {"SLURM_PROCID": str(task)}
    if terminal:  # as by `srun -n 4 --pty cometune solve`
        cometune.launcher = ["sh", "-c", 'SLURM_TASK_PID=$$ exec "$@"', "sh"]
    status, errors = run_in_session(cometune, SOLVE, terminal)
    assert status != 0
    assert "MPI" in errors
    assert not (cometune.folder / "out").exists()


@pytest.mark.parametrize("reason", [errno.ENOLCK, 524])  # 524 is the kernel's own ENOTSUPP
def test_nothing_needs_file_locks(cometune, reason):
    shim = cometune.folder / "no_locks.so"
    source = f"#include <errno.h>\nint flock(int file, int how) {{ errno = {reason}; return -1; }}"
    subprocess.run(["cc", "-shared", "-xc", "-", "-o", shim], input=source, text=True, check=True)
    cometune.environment["LD_PRELOAD"] = str(shim)
    cometune.environment["PYTHONPATH"] = str(Path(package.__file__).parents[1])

    def python(code):
        options = {"cwd": cometune.folder, "env": cometune.environment, "capture_output": True}
        return subprocess.run([sys.executable, "-c", code], check=False, **options)

    assert b"unable to lock" in python("import h5py; h5py.File('locked.h5', 'w')").stderr

    small_core(cometune.folder, ["F"])
    assert cometune.json(*SOLVE)["generated"] == ["fuel"]
    assert cometune.json(*SOLVE, "--start-from", "out")["generated"] == []
    cometune("view", "out")
    cometune("convert", Path(__file__).parent / "openmc_models/block.xml", "-o", "block.yaml")
    written = python(
        "import cometune, numpy as np;"
        "mesh = cometune.OutsideMesh(name='m', currents=np.zeros((1, 4, 4)),"
        " absorption=np.ones((1, 4)), spectra='flat');"
        "cometune.write_library('library.h5', [mesh], sides=4, pitch=1, groups=1)"
    )
    assert written.returncode == 0, written.stderr


def test_no_library_is_sought_in_the_current_folder(cometune):
    listing = subprocess.run(["readelf", "-d", cometune.path], capture_output=True, check=True)
    names = re.findall(r"\(NEEDED\).*\[(.*)\]", listing.stdout.decode())
    assert names
    for name in names:
        (cometune.folder / name).write_text("not a library")
    assert cometune("--version").stdout.startswith("cometune")
