"""Runs the commands of docs/tutorial.md as they are printed, and checks what the page promises."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

PAGE = Path(__file__).resolve().parents[2] / "docs/tutorial.md"


def follow(cometune, heading):
    (section,) = (part for part in PAGE.read_text().split("\n## ") if part.startswith(heading))
    commands = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    path = f"{cometune.path.parent}:{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-exc", commands],
        cwd=cometune.folder,
        env={**cometune.environment, "PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for name in re.findall(r"`([\w/-]+\.(?:html|png|csv|h5|json|yaml))`", section):
        assert (cometune.folder / name).is_file(), name
    return done.stdout


def test_the_analysts_path(cometune):
    follow(cometune, "Solve a core")
    first, changed = (
        json.loads((cometune.folder / name / "summary.json").read_text())
        for name in ("c5g7", "more-mox")
    )
    assert first["k"] == pytest.approx(1.18655, abs=0.005)
    assert changed["k"] < first["k"]
    assert first["generated"]
    assert not changed["generated"]


def test_the_engineers_path(cometune):
    printed = follow(cometune, "Tune a batch")
    assert "match   exact" in printed
    rows = json.loads((cometune.folder / "bench.json").read_text())["results"]
    assert {row["role"] for row in rows} >= {"tuned", "baseline"}
