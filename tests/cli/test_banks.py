"""Rod banks, against layers that are cut by hand."""

import csv
import math

import numpy as np
import pytest
from two_groups import FIXED, lattice, write

import cometune as package

UNIVERSES = {
    "open": lattice(["F F F", "F W F", "F F F"], 3),
    "rodded": lattice(["F F F", "F B F", "F F F"], 3),
}
LEGEND = {"F": "fuel", "O": "open", "R": "rodded"}
BANKED = LEGEND | {"A": {"fill": "open", "rodded": "rodded", "bank": "A"}}


def core(layers, legend=BANKED, **more):
    boundary = {"sides": "reflective", "bottom": "vacuum", "top": "vacuum"}
    layers = [{"height": height, "map": [row]} for height, row in layers]
    return {
        "shape": "square",
        "pitch": 9,
        "legend": legend,
        "layers": layers,
        "boundary": boundary,
    } | more


def banked(cometune, bank=40):
    return write(cometune, "core", core([(40, "A F")], banks={"A": bank}), UNIVERSES)


@pytest.mark.parametrize(("bank", "rows"), [(40, "OR"), ({"position": 0, "from": "bottom"}, "RO")])
def test_a_tip_inside_a_mesh_is_two_layers(cometune, bank, rows):
    layers = [(23.5, f"{rows[0]} F"), (16.5, f"{rows[1]} F")]
    by_hand = write(cometune, "hand", core(layers, LEGEND), UNIVERSES)
    expected = cometune.json("reference", by_hand, "--histories", 6e5)
    words = (banked(cometune, bank), "--bank", "A=23.5")
    for found in (
        cometune.json("reference", *words, "--histories", 6e5),
        cometune.json("solve", *words, "-o", "out", "--histories", 2e5, "--no-audit"),
    ):
        sigma = math.hypot(found["k_sigma"], expected["k_sigma"])
        assert found["k"] == pytest.approx(expected["k"], abs=4 * sigma + 1e-3)
        assert found["edits"]["axial_offset"] == pytest.approx(
            expected["edits"]["axial_offset"], abs=0.02
        )
        assert found["banks"] == {"A": 23.5}
    assert abs(expected["edits"]["axial_offset"]) > 0.1


def test_a_move_makes_one_response_at_most(cometune):
    def made(position):
        words = ("solve", banked(cometune), "-o", "out", *FIXED, "--bank", f"A={position}")
        return len(cometune.json(*words)["generated"])

    assert [made(position) for position in (20, 30, 23.5, 13.5, 14)] == [3, 0, 1, 0, 1]


def test_the_worth_rises_as_the_rods_go_in(cometune, monkeypatch):
    monkeypatch.setenv("COMETUNE_CACHE", str(cometune.cache))
    file = cometune.folder / banked(cometune)
    table = cometune.folder / "worth.csv"
    fixed = {"space": 2, "angle": 1, "histories": 1e5, "no_audit": True}
    scan = package.scan(file, "A", steps=12, output=table, **fixed)
    assert scan.position == pytest.approx(np.linspace(40, 0, 13))
    assert scan.worth_pcm[0] == 0
    assert (np.diff(scan.worth_pcm) > 0).all()
    on_face, inside = (package.solve(file, bank={"A": scan.position[n]}, **fixed) for n in (3, 4))
    assert scan.k[3] == pytest.approx(on_face.k, abs=1e-5)
    assert scan.k[4] == pytest.approx(inside.k, abs=3 * inside.k_sigma)
    with table.open() as stream:
        assert [float(row["k"]) for row in csv.DictReader(stream)] == scan.k.tolist()


def test_a_short_step_is_worth_little_but_never_less_than_nothing(cometune):
    positions = "40,39.99,39,38,30.01,30,29.99,25,24.99,2,1,0.01,0"
    words = ("--positions", positions, "--target-error", 500, "--no-audit")
    points = cometune.json("scan", banked(cometune), "A", *words)["points"]
    steps = np.diff([point["worth_pcm"] for point in points])
    lengths = -np.diff([point["position"] for point in points])
    assert (steps[lengths > 0.5] > 0).all()
    # The whole bank is worth 300 pcm for each cm at the most.
    assert np.abs(steps[lengths < 0.5]).max() < 15


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("check", "--bank", "B=3"), "there is no bank 'B'"),
        (("check", "--bank", "A=41"), "from 0 to 40"),
        (("check", "--bank", "12"), "give a name and a height"),
        (("check", "--bank", "A=1", "--bank", "A=2"), "gives 'A' twice"),
        (("scan", "B"), "there is no bank 'B'"),
        (("scan", "A", "--positions", "10,50"), "cannot be at 50 cm"),
        (("scan", "A", "--bank", "A=3"), "has no effect"),
    ],
)
def test_a_position_that_cannot_be_is_refused(cometune, words, message):
    assert message in cometune(words[0], banked(cometune), *words[1:], status=2).stderr


def test_a_bank_and_its_rods_need_each_other(cometune):
    for keys, message in [
        (core([(40, "A F")]), "there is no bank 'A'"),
        (core([(40, "O F")], banks={"A": 3}), "bank 'A' has no rods"),
    ]:
        assert message in cometune("check", write(cometune, "p", keys, UNIVERSES), status=2).stderr
