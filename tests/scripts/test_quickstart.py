"""scripts/quickstart for a user who may not install packages. Every tool it meets is a mock."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
NOBODY = 65534
MOCKS = {
    "pkg-config": 'test "$2" != yaml-cpp',
    "sudo": "exit 1",
    "apt-get": "echo apt-get was run",
    "cmake": "echo cmake was run",
    "g++": "cat",
    "make": "true",
    "python3": "true",
}


@pytest.fixture
def checkout():
    """pytest's own folders are closed to other users."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "scripts").mkdir()
        for script in ("quickstart", "setup.sh"):
            shutil.copy(SCRIPTS / script, folder / "scripts")
        for tool, body in MOCKS.items():
            (folder / tool).write_text(f"#!/bin/sh\n{body}\n")
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755)
        yield folder


def quickstart(checkout, **variables):
    return subprocess.run(
        ["scripts/quickstart"],
        cwd=checkout,
        env={"PATH": f"{checkout}:/usr/bin:/bin", **variables},
        user=NOBODY if os.geteuid() == 0 else None,
        capture_output=True,
        text=True,
        check=False,
    )


def test_a_missing_package_gives_the_one_command_to_run(checkout):
    done = quickstart(checkout)
    assert done.returncode == 1
    assert done.stdout == "Missing packages: libyaml-cpp-dev\n"
    assert done.stderr.splitlines()[1:] == [
        "  sudo sh -c 'apt-get update && apt-get install -y --no-install-recommends "
        "libyaml-cpp-dev'"
    ]


def test_a_conda_environment_replaces_the_system_only_if_it_has_a_compiler(checkout):
    prefix = checkout / "conda"
    (prefix / "bin").mkdir(parents=True)
    assert quickstart(checkout, CONDA_PREFIX=str(prefix)).stdout.startswith("Missing packages")
    shutil.copy(checkout / "g++", prefix / "bin")
    assert "cmake was run" in quickstart(checkout, CONDA_PREFIX=str(prefix)).stdout
