"""A pin's power does not depend on how meshes and boundaries cut it."""

import math

import numpy as np
import pytest
import yaml
from one_group import MATERIALS

from cometune import compare, load_results

ROD = {"pin": {"radii": [0.5], "fills": ["fuel", "water"]}}
WEAK_ROD = {"pin": {"radii": [0.5], "fills": ["weak", "water"]}}
MIRRORS = {"sides": "reflective"}


def lattice(rows, shape="square", **more):
    legend = {"R": "rod", "P": "weak_rod", "L": "plate", "W": "water"}
    return {"lattice": {"shape": shape, "pitch": 1.2, "legend": legend, "map": rows, **more}}


def moved(fill, x, y):
    return {"csg": {"surfaces": {}, "cells": [{"fill": fill, "translate": [x, y]}]}}


def results_of(cometune, core, universes=None, command="solve", options=(), name="out"):
    sides = {"a": {"x_plane": -0.2}, "b": {"x_plane": 0.2}}
    plate = {"surfaces": sides, "cells": [{"region": "+a -b", "fill": "fuel"}], "outer": "water"}
    problem = yaml.safe_load(MATERIALS) | {
        "version": 1,
        "universes": {"rod": ROD, "weak_rod": WEAK_ROD, "plate": {"csg": plate}}
        | (universes or {}),
        "core": {"shape": "square", "legend": {"M": "mesh"}, "boundary": MIRRORS} | core,
        "expansion": {"space": 3, "angle": 2},
        "histories": 200_000,
    }
    (cometune.folder / "p.yaml").write_text(yaml.safe_dump(problem))
    cometune(command, "p.yaml", "-o", name, *options)
    return load_results(cometune.folder / name)


@pytest.mark.parametrize("command", ["solve", "reference"])
@pytest.mark.parametrize(
    ("symbol", "shares"), [("R", [0.25, 0.5, 0.5, 1]), ("L", [0.25, 0.5, 0.5, 1])]
)
def test_pins_on_a_line_of_symmetry_are_as_hot_as_the_rest(cometune, command, symbol, shares):
    universes = {"all": lattice([" ".join(symbol * 3)] * 3), "mesh": moved("all", -0.9, -0.9)}
    results = results_of(cometune, {"pitch": 1.8, "map": ["M"]}, universes, command)
    assert sorted(results.pins.share) == pytest.approx(shares, abs=1e-4)
    assert results.pins.power == pytest.approx(1, abs=0.02)
    assert results.summary["powers"]["peaking"]["pin_column"] == pytest.approx(1, abs=0.02)


def test_a_hexagon_holds_thirds_of_its_corner_pins(cometune):
    universes = {"mesh": lattice(["R R", "R R R", "R R"], "hexagonal", rotate=90, outer="water")}
    core = {"shape": "hexagonal", "pitch": 1.2 * math.sqrt(3), "map": ["M"]}
    results = results_of(cometune, core, universes)
    assert sorted(results.pins.share) == pytest.approx([1 / 3] * 6 + [1], abs=1e-4)
    assert results.pins.power == pytest.approx(1, abs=0.02)


def test_four_quarters_give_what_the_whole_assembly_gives(cometune):
    assembly = lattice(["R R P", "R R R", "W R R"])
    whole = results_of(cometune, {"pitch": 3.6, "map": ["M"]}, {"mesh": assembly}, name="whole")
    places = {"A": (0.9, -0.9), "B": (-0.9, -0.9), "C": (0.9, 0.9), "D": (-0.9, 0.9)}
    universes = {"all": assembly} | {name: moved("all", *at) for name, at in places.items()}
    core = {"pitch": 1.8, "map": ["A B", "C D"], "legend": {name: name for name in places}}
    quarters = results_of(cometune, core, universes, options=["--power", "100"])
    assert (len(whole.pins), len(quarters.pins)) == (8, 15)
    for comparison in [compare(quarters, whole), compare(whole, quarters)]:
        assert comparison.pins.largest_percent < 3
    assert quarters.pins.watts.sum() == pytest.approx(100)
    peaking = [results.summary["powers"]["peaking"]["pin_column"] for results in (whole, quarters)]
    assert peaking[0] == pytest.approx(peaking[1], abs=0.02)


def test_a_periodic_boundary_joins_the_halves_of_a_pin(cometune):
    universes = {"all": lattice(["R P W R"]), "mesh": moved("all", 0, 0)}
    universes["all"]["lattice"]["outer"] = "water"
    core = {"pitch": 3.6, "map": ["M"], "boundary": {"sides": "periodic"}}
    pins = results_of(cometune, core, universes).pins
    assert list(pins.x) == pytest.approx([-1.8, -0.6, 1.8])
    assert pins.power[0] == pins.power[2]
    assert pins.power[0] / pins.power[1] == pytest.approx(0.15 / 0.1, rel=0.1)


@pytest.mark.parametrize("command", ["solve", "reference"])
@pytest.mark.parametrize(("height", "meshes"), [(60, 1), (60, 2), (60, 5), (30, 1)])
def test_the_axial_peak_is_that_of_a_cosine_however_tall_the_meshes(
    cometune, command, height, meshes
):
    """Far from the ends the flux is cos(πz / (H + 2d)), with d = 0.7104 / (cΣ) from Milne."""
    core = {
        "pitch": 12,
        "legend": {"M": "fuel"},
        "layers": [{"height": height, "meshes": meshes, "map": ["M"]}],
        "boundary": MIRRORS | {"bottom": "vacuum", "top": "vacuum"},
    }
    options = ["--space", "6", "--angle", "1"] if command == "solve" else []
    results = results_of(cometune, core, command=command, options=options)
    angle = math.pi / 2 * height / (height + 2 * 0.7104 / 0.5)
    axial = results.axial
    cosine = np.cos(2 * angle * axial.z / height) * angle / math.sin(angle)
    assert axial.height.sum() == pytest.approx(height)
    assert axial.power == pytest.approx(cosine, abs=0.07)
    peaking = results.summary["powers"]["peaking"]
    assert peaking["axial"] == pytest.approx(angle / math.sin(angle), abs=0.05)
    assert peaking["total"] == pytest.approx(peaking["axial"])
    assert results.slices.power == pytest.approx(axial.power)
    assert results.slices.z == pytest.approx(axial.z)


def test_fuel_that_ends_inside_a_mesh_is_rated_by_its_own_length(cometune):
    surfaces = {"end": {"z_plane": 0.5}}
    short = {"surfaces": surfaces, "cells": [{"region": "-end", "fill": "rod"}], "outer": "water"}
    universes = {"short": {"csg": short}, "mesh": lattice(["R S", "S R"])}
    universes["mesh"]["lattice"]["legend"]["S"] = "short"
    core = {
        "pitch": 2.4,
        "layers": [{"height": 2, "map": ["M"]}],
        "boundary": MIRRORS | {"bottom": "reflective", "top": "reflective"},
    }
    pins = results_of(cometune, core, universes).pins
    assert list(pins.length) == pytest.approx([2, 1.5, 1.5, 2])
    assert pins.power == pytest.approx(1, abs=0.03)
