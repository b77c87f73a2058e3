"""Starts the program under Open MPI, in a way that suits root on a small machine."""

import copy
import os
import shutil

import pytest

# Ranks outnumber the cores, so they must yield; and nothing leaves shared memory and loopback.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    # Open MPI 5 has a launcher of another name.
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}


def has_mpi(cometune):
    return b"MPI_Init_thread" in cometune.path.read_bytes()


def on_ranks(cometune, count, before=""):
    """The same program under mpirun. Each rank first runs the shell commands `before`."""
    if not shutil.which("mpirun") or not has_mpi(cometune):
        pytest.skip("needs Open MPI, and a build with it")
    launched = copy.copy(cometune)
    launched.environment = cometune.environment | OPEN_MPI
    launched.environment.pop("OMP_NUM_THREADS", None)  # the ranks divide the cores themselves
    launched.launcher = ["mpirun", "-n", str(count)]
    if before:
        launched.launcher += ["sh", "-c", f'RANK=$OMPI_COMM_WORLD_RANK; {before}; exec "$@"', "sh"]
    return launched


def messages(done):
    """The program's own errors, without what the launcher adds."""
    return [line for line in done.stderr.splitlines() if line.startswith("cometune: ")]


two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
