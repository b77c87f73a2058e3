"""Albedos, white faces, walls, rectangles and quadrics, against what must be equal to them."""

import math

import numpy as np
import pytest
from two_groups import FIXED, K_INFINITY, MATERIALS, lattice, write

from cometune import load_results

MIRRORS = {"sides": "reflective"}
LEGEND = {"F": "fuel", "W": "water"}


def core(rows, pitch, boundary, legend=LEGEND, **more):
    return {
        "shape": "square",
        "pitch": pitch,
        "legend": legend,
        "map": rows,
        "boundary": boundary,
    } | more


def sampled(cometune, keys, universes=None, histories=3e5, materials=MATERIALS):
    file = write(cometune, "p", keys, universes, materials)
    cometune("reference", file, "-o", "out", "--histories", histories)
    return load_results(cometune.folder / "out")


def assert_same_k(first, second, allowed=0):
    sigma = math.hypot(first.k_sigma, second.k_sigma)
    assert sigma < 0.004
    assert first.k == pytest.approx(second.k, abs=4 * sigma + allowed)


def test_an_albedo_gives_the_k_of_a_slab_that_only_absorbs(cometune):
    """Fuel of one group that never scatters, between white faces, by collision probabilities.

    In so thin a slab the flux is flat. A neutron escapes with P = (1 - 2 E3(t)) / 2t, and crosses
    it with T = 2 E3(t), where E3(0.1) = 0.4162915 (Abramowitz and Stegun, table 5.4).
    """
    materials = {"fuel": {"total": [1], "nu_fission": [3], "scatter": [[0]]}}
    crossing, albedo = 2 * 0.4162915, 0.8
    escape = (1 - crossing) / 0.2
    k = 3 * (1 - escape * (1 - albedo) / (1 - albedo * crossing))
    face = {"albedo": albedo, "kind": "white"}
    keys = core(["F"], [0.1, 4], MIRRORS | {"east": face, "west": face}, {"F": "fuel"})
    by_monte_carlo = sampled(cometune, keys, materials=materials)
    assert by_monte_carlo.k == pytest.approx(k, abs=4 * by_monte_carlo.k_sigma + 1e-3)
    by_comet = cometune.json("solve", "p.yaml", "-o", "comet", "--angle", 4, "--histories", 4e5)
    assert by_comet["method"] != "monte-carlo"
    assert by_comet["k"] == pytest.approx(k, abs=by_comet["k_bound"] + 1e-3)
    for balance in (by_monte_carlo.summary["balance"], by_comet["balance"]):
        assert balance["leakage"] == pytest.approx(1 - k / 3, rel=0.01)
        assert balance["leakage"] + balance["absorption"] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("kind", ["reflective", "white", "periodic"])
def test_comet_and_monte_carlo_agree_on_an_albedo(cometune, kind):
    expected = sampled(
        cometune, core(["F F W", "F W F"], 6, {"sides": {"albedo": 0.7, "kind": kind}})
    )
    cometune("solve", "p.yaml", "-o", "comet", "--histories", 2e5, "--no-audit")
    assert_same_k(load_results(cometune.folder / "comet"), expected, 1e-3)
    assert 0.1 < expected.summary["balance"]["leakage"] < 0.5


def test_rectangles_are_the_squares_that_they_hold(cometune):
    boundary = {"west": "reflective", "south": "reflective", "sides": "vacuum"}
    squares = sampled(cometune, core(["F F W W W W", "F F F F F W", "F F W F F F"], 5, boundary))
    universes = {"left": lattice(["F W"], 5), "right": lattice(["W W F F"], [2.5, 5])}
    legend = LEGEND | {"L": "left", "T": {"fill": "left", "rotate": 180}, "R": "right"}
    for turned in "TR":
        keys = core(
            ["F W W", "F F L", f"F {turned} F"], [10, 5], boundary, legend, shape="rectangular"
        )
        assert_same_k(sampled(cometune, keys, universes), squares)
    cometune("solve", "p.yaml", "-o", "comet", "--histories", 3e5, "--no-audit")
    results = load_results(cometune.folder / "comet")
    assert_same_k(results, squares, 2e-3)
    assert np.ptp(results.outline, axis=0) == pytest.approx([10, 5])
    assert sorted(set(results.meshes.y)) == [-5, 0, 5]


def wall(surface, boundary="reflective", **more):
    return {"surface": surface, "boundary": boundary, **more}


@pytest.mark.parametrize("kind", ["reflective", "white"])
def test_one_material_inside_any_wall_is_an_infinite_medium(cometune, kind):
    layers = [{"height": 12, "meshes": 2, "map": ["F F F"] * 3}]
    ends = {"sides": "vacuum", "bottom": "vacuum", "top": "vacuum"}
    walls = [
        wall({"sphere": {"radius": 6}}, kind),
        wall({"x_cylinder": {"radius": 1, "centre": [3, 0]}}, kind, inside="positive"),
        wall({"quadric": [1, 2, 0, 0, 0, 0, 0, 0, -3, -30]}, kind),
    ]
    keys = {"shape": "square", "pitch": 4, "legend": LEGEND, "layers": layers, "walls": walls}
    found = cometune.json(
        "solve", write(cometune, "p", keys | {"boundary": ends}), "-o", "out", "--target-error", 500
    )
    assert found["why_monte_carlo"] == "walls cut through the meshes"
    assert found["balance"]["leakage"] == 0
    assert found["k"] == pytest.approx(K_INFINITY, abs=2 * found["k_bound"])


def test_a_wedge_between_walls_has_the_k_and_the_pins_of_the_whole(cometune):
    universes = {
        "rod": {"pin": {"radii": [1.5], "fills": ["fuel", "water"]}},
        "rods": {
            "lattice": {"shape": "square", "pitch": 4, "legend": {"P": "rod"}, "map": ["P P P"] * 3}
        },
    }
    keys = core(["A A A"] * 3, 12, {"sides": "vacuum"}, {"A": "rods"})
    whole = sampled(cometune, keys, universes, 1e6)
    walls = [
        wall({"y_plane": 0}, inside="positive"),
        wall({"plane": {"normal": [-1, 1], "offset": 0}}),
    ]
    wedge = sampled(cometune, keys | {"walls": walls}, universes)
    assert_same_k(wedge, whole)
    assert sorted(set(wedge.pins.share.round(3))) == [0.125, 0.5, 1]
    powers = dict(zip(zip(whole.pins.x, whole.pins.y, strict=True), whole.pins.power, strict=True))
    expected = [powers[place] for place in zip(wedge.pins.x, wedge.pins.y, strict=True)]
    assert wedge.pins.power == pytest.approx(expected, rel=0.06)
    refusal = cometune("solve", "p.yaml", "-o", "x", "--adjoint", *FIXED, status=2)
    assert "only Monte Carlo" in refusal.stderr


def test_a_wall_that_lies_in_a_face_comes_before_it(cometune):
    walls = [wall({"x_plane": 3}), wall({"x_plane": -3}, inside="positive")]
    keys = core(["W F W"], 6, {"sides": "vacuum", "north": "reflective", "south": "reflective"})
    found = sampled(cometune, keys | {"walls": walls})
    assert (len(found.meshes), found.summary["balance"]["leakage"]) == (1, 0)


def inside(surface, **placing):
    body = {
        "surfaces": {"s": surface},
        "cells": [{"region": "-s", "fill": "fuel"}],
        "outer": "water",
    }
    cells = [{"fill": "body", **placing}]
    return {"body": {"csg": body}, "placed": {"csg": {"cells": cells}}}


def test_a_quadric_or_a_torus_holds_its_volume(cometune):
    """In a flat flux, each material's collisions go as its volume."""
    same = {"total": [1], "scatter": [[0.5]], "nu_fission": [0.6]}
    materials = {"fuel": same, "water": same | {"fission": [0.2]}, "unused": same}
    materials["fuel"] = same | {"fission": [0.3]}
    ends = {"sides": "reflective", "bottom": "reflective", "top": "reflective"}
    keys = {"shape": "square", "pitch": 8, "legend": {"P": "placed"}, "boundary": ends}
    keys["layers"] = [{"height": 4, "map": ["P"]}]
    torus = {"radius": 2, "tube": 1.2, "tube_along_axis": 0.9, "axis": [1, 0.5, 4]}
    for surface, volume in [
        ({"quadric": [1, 9, 0, 0, 0, 0, 0, 0, 0, -9]}, 4 * 3 * math.pi),  # an elliptic cylinder
        ({"quadric": [1, 1, -1, 0, 0, 0, 0, 0, 0, 0]}, 2 * 8 * math.pi / 3),  # a double cone
        ({"quadric": [1, 1, 1, 0, 0, -2, 0, 0, 0, -1]}, 4 * math.pi),  # a leaning cylinder
        ({"torus": torus}, 2 * math.pi * 2 * math.pi * 1.2 * 0.9),  # by Pappus' theorem
    ]:
        universes = inside(surface, rotate=30, translate=[0.3, -0.2])
        rates = sampled(cometune, keys, universes, materials=materials).edits.reaction_rates
        assert rates["fuel"].total[0] / 2 == pytest.approx(volume / 256, rel=0.04)
