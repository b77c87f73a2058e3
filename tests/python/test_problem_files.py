"""A problem that is read and written again is the same problem, in YAML that a person can read."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from small_cores import small_core

import cometune
from cometune import Lattice, Layer, Material, Problem

DATASETS = Path(__file__).resolve().parents[2] / "datasets"

AS_TYPED = """\
Version: 1
title: 2024
materials:
  "1": &fuel {Total: [1.0D0], nu-fission: ["0.6"], scatter: [[0.5]], scatter_p1: [[1e-5]]}
  No: {<<: *fuel, fuel: No}
universes:
  half:
    CSG:
      surfaces: {Cut: {X-plane: 0}}
      cells: [{region: -Cut, fill: "1"}]
      outer: No
core:
  shape: Square
  pitch: [2, 3]
  legend: {N: half, 7: {fill: No, rodded: "1", bank: 1}}
  banks: {1: 2.5}
  layers:
    - height: 10
      map: |
        N 7   # north
        7 .
  boundary: {Sides: Reflective, bottom: {albedo: 0.5, kind: white}, top: vacuum}
seed: 12345678901234567890
"""


def described(problem):
    return {key: value for key, value in cometune.check(problem).items() if key != "files"}


@pytest.mark.parametrize("name", ["c5g7-3d-rodded-b", "takeda4-rods-in", "sood-urra-2-1-sl"])
def test_a_dataset_comes_back_as_it_was(tmp_path, name):
    Problem.read(DATASETS / f"{name}.yaml").write(tmp_path / "again.yaml")
    assert described(tmp_path / "again.yaml") == described(DATASETS / f"{name}.yaml")
    assert Problem.read(tmp_path / "again.yaml") == Problem.read(DATASETS / f"{name}.yaml")


def test_names_stay_text_and_numbers_become_numbers(tmp_path):
    (tmp_path / "p.yaml").write_text(AS_TYPED)
    problem = Problem.read(tmp_path / "p.yaml")
    assert (problem.title, problem.seed) == ("2024", 12345678901234567890)
    assert problem.materials["No"] == Material(
        [1], [[0.5]], nu_fission=[0.6], fuel=False, legendre=[[[1e-5]]]
    )
    assert problem.core.legend == {"N": "half", "7": {"fill": "No", "rodded": "1", "bank": "1"}}
    assert (problem.core.banks, problem.core.pitch) == ({"1": 2.5}, [2, 3])
    assert described(problem) == described(tmp_path / "p.yaml")


def test_a_written_file_looks_typed_and_names_its_neighbours_by_relative_paths(tmp_path):
    (tmp_path / "xs.yaml").write_text((DATASETS / "c5g7-materials.yaml").read_text())
    problem = Problem(
        materials=tmp_path / "xs.yaml",
        universes={"block": Lattice("square", 0.1 + 0.2, {"U": "uo2"}, ["U U", "U U"])},
        core=cometune.Core("square", 0.6, {"B": "block"}, {"sides": "reflective"}, ["B B"]),
        histories=1e6,
    )
    problem.write(tmp_path / "p.yaml")
    assert (tmp_path / "p.yaml").read_text().splitlines() == [
        "version: 1",
        "materials: xs.yaml",
        "universes:",
        "  block:",
        "    lattice:",
        "      shape: square",
        "      pitch: 0.30000000000000004",
        "      legend:",
        "        U: uo2",
        "      map:",
        "        - U U",
        "        - U U",
        "core:",
        "  shape: square",
        "  pitch: 0.6",
        "  legend:",
        "    B: block",
        "  map:",
        "    - B B",
        "  boundary: {sides: reflective}",
        "histories: 1000000",
    ]


@pytest.mark.parametrize("title", ["a: b # c", "yes", "1e3", 'say "x"\n- y', "né  σ", "[", "a b"])
def test_any_text_stays_text(title):
    problem = replace(small_core("square"), title=title)
    assert yaml.safe_load(problem.as_text())["title"] == title


def test_an_error_names_the_field():
    problem = small_core("square")
    first, *rest = problem.core.layers
    short = replace(problem.core, layers=[first, Layer(-1, first.map), *rest])
    with pytest.raises(cometune.InputError, match=r"^core.layers\[1\]: 'height'"):
        cometune.check(replace(problem, core=short))
    problem.materials["water"].total = np.array([0.25, np.nan])
    with pytest.raises(cometune.InputError, match=r"^materials\['water'\].total: ") as raised:
        cometune.solve(problem)
    assert ".yaml" not in str(raised.value)
