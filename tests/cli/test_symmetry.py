"""A sector gives the answer of the whole core. With the same responses it does so to rounding."""

import numpy as np
import pytest
from launched import on_ranks
from two_groups import FIXED, lattice, write

from cometune import compare, load_results, unfold

UNIVERSES = {
    "even": lattice(["R F R", "F W F", "R F R"], 3),
    "ridge": lattice(["F R F", "F F F", "W F W"], 3),  # its own image from west to east
    "corner": lattice(["R F F", "F F F", "F F W"], 3),  # and this one across a diagonal
    "skew": lattice(["R W F", "F F F", "F F F"], 3),
    "bundle": lattice(["R R", "R F R", "R R"], 2.4, "hexagonal", outer="water"),
    "rod": {"pin": {"radii": [1.8], "fills": ["rich", "water"]}},
    # The mesh's edges halve its outer pins.
    "shared": lattice(["F F F"] * 3, 4.5, legend={"F": "rod"}),
    "astride": {
        "csg": {
            "surfaces": {
                f"rod{n}": {"cylinder": {"radius": 2, "centre": centre}}
                for n, centre in enumerate([[4.5, 0], [0, 4.5], [-4.5, 0], [0, -4.5]])
            },
            "cells": [{"region": f"-rod{n}", "fill": "rich"} for n in range(4)],
            "outer": "water",
        }
    },
}
LEGEND = {"E": "even", "F": "fuel", "W": "water", "H": "bundle", "A": "astride", "P": "shared"} | {
    f"{name[0].upper()}{turns}": {"fill": name, "rotate": 90 * turns}
    for name in ("ridge", "corner", "skew")
    for turns in range(4)
}
HEXAGONAL = {"shape": "hexagonal", "legend": {key: LEGEND[key] for key in "FWH"}}
ODD = ["W W F W W", "W C0 R0 C3 W", "F R1 E R3 F", "W C1 R2 C2 W", "W W F W W"]
EVEN = ["W F F W", "F C0 C3 F", "F C1 C2 F", "W F F W"]
ODD_WHEEL = ["W F W W W", "W S1 S0 S0 F", "W S1 E S3 W", "F S2 S2 S3 W", "W W W F W"]
EVEN_WHEEL = ["W F W W", "W S1 S0 F", "F S2 S3 W", "W W F W"]
STAR = ["W F W", "F H H F", "W H F H W", "F H H F", "W F W"]
TRIAD = ["W F W", "W F H W", "W H H F W", "F F H F", "W W W"]


def sector(name, kind, **more):
    return {"sector": name, "kind": kind, **more}


SQUARES = {
    "quarter through middles": (
        ODD,
        ["E R3 F", "R2 C2 W", "F W W"],
        sector("quarter", "mirrored", through="middles"),
    ),
    "quarter along edges": (
        EVEN,
        ["F W", "C3 F"],
        sector("quarter", "mirrored", through="edges", centre="southwest"),
    ),
    "eighth through middles": (
        ODD,
        ["E R3 F", ". C2 W", ". . W"],
        sector("eighth", "mirrored", through="middles"),
    ),
    "eighth along edges": (EVEN, ["C2 .", "F W"], sector("eighth", "mirrored", through="edges")),
    "half through middles": (
        ODD,
        [" ".join(row.split()[2:]) for row in ODD],
        sector("half", "mirrored", through="middles", centre="west"),
    ),
    "half along a diagonal": (
        ODD,
        [" ".join(["."] * n + row.split()[n:]) for n, row in enumerate(ODD)],
        sector("half", "mirrored", centre="middle"),
    ),
    "turned quarter through middles": (
        ODD_WHEEL,
        ["E S3 W", "S2 S3 W", "W F W"],
        sector("quarter", "rotational", through="middles"),
    ),
    "turned quarter along edges": (
        EVEN_WHEEL,
        ["S3 W", "F W"],
        sector("quarter", "rotational", through="edges"),
    ),
    "turned half": (ODD_WHEEL, ODD_WHEEL[2:], sector("half", "rotational", through="middles")),
    "cut pins in a quarter": (
        ["P P P"] * 3,
        ["P P"] * 2,
        sector(90, "mirrored", through="middles"),
    ),
    "cut pins in a turned quarter": (
        ["P P P"] * 3,
        ["P P"] * 2,
        sector(90, "rotational", through="middles"),
    ),
    "cut pins in an eighth": (
        ["P P P P"] * 4,
        ["P P", ". P"],
        sector(45, "mirrored", through="edges"),
    ),
    "pins astride the line": (
        ["W F W W", "W A A F", "F A A W", "W W F W"],
        ["A W", "F W"],
        sector("quarter", "rotational", through="edges"),
    ),
}
HEXAGONS = {
    "30 degrees": (
        STAR,
        [". . .", ". . . F", ". . F H W", ". . . .", ". . ."],
        sector(30, "mirrored"),
    ),
    "60 degrees": (STAR, ["W", "H F", "F H W"], sector(60, "mirrored", centre=[3, 1])),
    "turned 60 degrees": (STAR, ["W", "H F", "F H W"], sector(60, "rotational", centre=[3, 1])),
    "turned 120 degrees": (
        TRIAD,
        ["W F W", ". F H W", ". . H F W", ". . . .", ". . ."],
        sector(120, "rotational"),
    ),
}


def core(rows, **more):
    keys = {"shape": "square", "pitch": 9, "legend": LEGEND, "boundary": {"sides": "vacuum"}}
    return keys | ({} if "layers" in more else {"map": rows}) | more


def solved(cometune, name, keys, *options, command="solve"):
    cometune(command, write(cometune, name, keys, UNIVERSES), "-o", name, "--force", *options)
    return load_results(cometune.folder / name)


def assert_same(part, whole, tolerance=2e-5):
    assert part.k == pytest.approx(whole.k, rel=tolerance)
    assert compare(part, whole).pins.largest_percent < 100 * tolerance
    assert part.summary["powers"]["peaking"] == pytest.approx(
        whole.summary["powers"]["peaking"], rel=tolerance
    )
    assert part.summary["balance"] == pytest.approx(whole.summary["balance"], rel=tolerance)
    unfolded = unfold(part)
    np.testing.assert_allclose(
        unfolded.edits.assembly_map.shape[0], whole.edits.assembly_map.shape[0]
    )
    for name in [
        "x",
        "y",
        "power",
        "absorption",
        "flux",
        "incoming_current",
        "importance",
        "watts",
    ]:
        ours, theirs = (getattr(each.meshes, name) for each in (unfolded, whole))
        if theirs is not None:
            np.testing.assert_allclose(ours, theirs, rtol=10 * tolerance, atol=1e-9, err_msg=name)


@pytest.mark.parametrize("name", [*SQUARES, *HEXAGONS])
def test_a_sector_is_the_whole_core(module_cometune, name):
    whole, part, symmetry = (SQUARES | HEXAGONS)[name]
    grid = HEXAGONAL if name in HEXAGONS else {}
    options = (*FIXED, "--adjoint", "--power", 1e6)
    expected = solved(module_cometune, "whole", core(whole, **grid), *options)
    found = solved(module_cometune, "part", core(part, **grid, symmetry=symmetry), *options)
    assert len(found.meshes) < len(expected.meshes)
    assert_same(found, expected)


def layered(rows, heights, **more):
    layers = [{"height": height, "map": rows} for height in heights]
    return core(None, layers=layers, **more) | {
        "boundary": {"sides": "vacuum", "bottom": "reflective", "top": "vacuum"}
    }


@pytest.mark.parametrize(
    ("name", "heights", "options"),
    [
        ("turned quarter through middles", [30], FIXED),
        # Thin layers are joined only if no order is stated.
        ("eighth through middles", [3, 3, 4], FIXED[4:]),
    ],
)
def test_layers_are_cut_and_joined_in_a_sector_too(module_cometune, name, heights, options):
    whole, part, symmetry = SQUARES[name]
    expected = solved(module_cometune, "whole", layered(whole, heights), *options)
    found = solved(module_cometune, "part", layered(part, heights, symmetry=symmetry), *options)
    assert found.summary["solved_meshes"] < expected.summary["solved_meshes"] / 3
    assert_same(found, expected)
    assert found.edits.axial_offset == pytest.approx(expected.edits.axial_offset, abs=1e-5)
    ours, theirs = unfold(found), expected
    for results in (ours, theirs):
        assert (results.pins.z[results.slices.pin] - results.slices.z).max() < heights[0]
    np.testing.assert_allclose(np.sort(ours.slices.power), np.sort(theirs.slices.power), rtol=1e-4)


@pytest.mark.parametrize("name", ["eighth through middles", "turned quarter through middles"])
def test_monte_carlo_in_a_sector_is_the_whole_core(module_cometune, name):
    whole, part, symmetry = SQUARES[name]
    expected, found = (
        solved(module_cometune, "sampled", keys, "--histories", 6e5, command="reference")
        for keys in (core(whole), core(part, symmetry=symmetry))
    )
    assert found.k == pytest.approx(expected.k, abs=4 * np.hypot(found.k_sigma, expected.k_sigma))
    assert compare(found, expected).pins.mean_percent < 1.5


@pytest.mark.parametrize("name", ["eighth through middles", "turned quarter through middles"])
def test_ranks_share_a_sector(module_cometune, name):
    whole, part, symmetry = SQUARES[name]
    expected = solved(module_cometune, "whole", core(whole), *FIXED)
    found = solved(on_ranks(module_cometune, 3), "part", core(part, symmetry=symmetry), *FIXED)
    assert_same(found, expected)


def test_the_viewer_unfolds_a_sector(module_cometune):
    _, part, symmetry = SQUARES["eighth through middles"]
    solved(module_cometune, "part", core(part, symmetry=symmetry), *FIXED)
    shown = module_cometune.json("view", "part", "--unfold", "--csv")
    assert np.shape(shown["edits"]["assembly_map"]) == (5, 5)
    assert len((module_cometune.folder / "part/view-meshes.csv").read_text().splitlines()) == 26


QUARTER = sector("quarter", "mirrored", through="middles")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (core(["E S0", "F W"], symmetry=QUARTER), "'skew' in row 1, column 2 lies on a line"),
        (
            core(["E S0", "S0 W"], symmetry=QUARTER | {"kind": "rotational"}),
            "takes 'skew' in row 1, column 2 onto 'skew' in row 2, column 1",
        ),
        (core(["F"], symmetry=sector("quarter", "mirrored")), "has no 'through'"),
        (core(["F"], symmetry=sector("eighth", "rotational")), "a core of squares has"),
        (core(["F"], **HEXAGONAL, symmetry=sector(120, "mirrored")), "a core of hexagons has"),
        (core(STAR, **HEXAGONAL, symmetry=sector(60, "mirrored")), "do not lie within 60"),
        (core(["F F"], symmetry=sector(90, "rotational", centre="middle")), "meshes onto meshes"),
        (
            core(["F"], symmetry=QUARTER, boundary={"west": "reflective", "sides": "vacuum"}),
            "the symmetry makes them one",
        ),
        (core(["F"], symmetry=QUARTER, boundary={"sides": "periodic"}), "cannot have periodic"),
        (
            core(["F"], symmetry=QUARTER, walls=[{"surface": {"x_plane": 2}, "boundary": "white"}]),
            "cannot have both 'walls' and a 'symmetry'",
        ),
    ],
)
def test_a_symmetry_that_the_core_lacks_is_refused(cometune, keys, message):
    assert message in cometune("check", write(cometune, "p", keys, UNIVERSES), status=2).stderr
