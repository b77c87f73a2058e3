import functools
import subprocess

import pytest
from small_cores import small_core

import cometune
from cometune.installation import find_program


@pytest.fixture(scope="session")
def response_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def _use_that_cache(response_cache, monkeypatch):
    monkeypatch.setenv("COMETUNE_CACHE", str(response_cache))
    # A developer's registered kernels must not enter the tests.
    monkeypatch.setenv("XDG_CONFIG_HOME", str(response_cache / "config"))


@pytest.fixture(scope="session")
def solved(tmp_path_factory):
    """solved(...) is the results folder of small_core(...), which is solved once."""

    @functools.cache
    def solve_once(shape, layered, seed):
        folder = tmp_path_factory.mktemp(shape)
        extras = {"power_sigma": True, "adjoint": True, "power": 1000}
        cometune.solve(small_core(shape, layered, seed), folder, device="cpu", **extras)
        return folder

    return lambda shape, layered=True, seed=1: solve_once(shape, layered, seed)


@pytest.fixture(scope="session")
def monte_carlo(tmp_path_factory):
    """The folder that `reference` makes of the layered square core."""
    folder = tmp_path_factory.mktemp("reference")
    small_core("square").write(folder / "core.yaml")
    words = ["reference", folder / "core.yaml", "-o", folder, "--device", "cpu"]
    subprocess.run([find_program(), *words], capture_output=True, check=True)
    return folder


@pytest.fixture
def run(tmp_path):
    def run_program(*words, status=0):
        done = subprocess.run(
            [find_program(), *map(str, words)],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stderr

    return run_program
