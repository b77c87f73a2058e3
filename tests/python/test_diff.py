import json
from dataclasses import replace

import numpy as np
import pytest

import cometune

# The pins of the square core's map, drawn by hand.
FUEL = [
    "..#" "###",
    ".##" "##.",
    "###" "#..",
    "###" "...",
    "##." "...",
    "#.." "...",
]  # fmt: skip


def grid_of(results):
    """The powers, in reading order, put on the drawing."""
    grid = np.array([[float(mark == "#") for mark in row] for row in FUEL])
    pins = results.pins
    grid[grid > 0] = pins.power[np.lexsort([pins.x, -pins.y])]
    return grid


def as_csv(rows):
    return "".join(",".join(str(cell) for cell in row) + "\n" for row in rows)


def test_errors_follow_their_definitions(solved):
    b = cometune.load_results(solved("square", layered=False))
    b = replace(b, pins=replace(b.pins, power=np.ones(18)))
    power = np.r_[1.03, 0.96, np.ones(16)]
    comparison = cometune.compare(replace(b, k=b.k + 0.001, pins=replace(b.pins, power=power)), b)
    assert comparison.delta_k_pcm == pytest.approx(100)
    assert comparison.pins.mean_percent == pytest.approx(7 / 18)
    assert comparison.pins.rms_percent == pytest.approx(5 / 18**0.5)
    assert comparison.pins.l2_percent == pytest.approx(5 / 18**0.5)
    assert comparison.pins.largest_percent == pytest.approx(4)
    assert comparison.pins.largest_absolute == pytest.approx(0.04)
    assert comparison.meshes.largest_percent == pytest.approx(1 / 6)


@pytest.mark.parametrize("shape", ["square", "hexagonal"])
def test_a_core_equals_its_own_table_in_any_order(solved, tmp_path, shape):
    results = cometune.load_results(solved(shape))
    pins = results.pins
    rows = np.column_stack([7 * pins.power, pins.z.round(2), pins.y.round(2), pins.x.round(2)])
    text = "Published\nPower,Z (cm),Y (cm),X (cm)\n" + as_csv([*rows[::-1], [0, 0, 99, 99]])
    (tmp_path / "pins.csv").write_text(text)
    for pair in [(results, tmp_path / "pins.csv"), (tmp_path / "pins.csv", results)]:
        comparison = cometune.compare(*pair)
        assert comparison.pins.largest_percent < 1e-10
        assert comparison.csv_scale == pytest.approx(1 / 7)
        np.testing.assert_allclose(comparison.mesh_power[1], results.meshes.power)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: (
            ("# source\nPin powers,,\n\n" + text).replace("\n", "\r\n").encode("utf-8-sig")
        ),
        lambda text: text.replace(",", ";").replace(".", ",").encode(),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: text.replace(",", "  ").encode(),
        lambda text: text.replace(",", " ").replace(".", ",").encode(),
        lambda text: text.replace(",", ", ").encode(),
        lambda text: ("Table 3, pin powers, 2003\n" + text).encode(),
        lambda text: ("Cycle 12 2003\n" + text.replace(",", " ")).encode(),
        lambda text: text.replace("0.0,", ",").replace(",0.0\n", "\n").encode(),
    ],
)
def test_a_grid_has_north_first(solved, tmp_path, save):
    results = cometune.load_results(solved("square", layered=False))
    (tmp_path / "grid.csv").write_bytes(save(as_csv(grid_of(results))))
    assert cometune.compare(results, tmp_path / "grid.csv").pins.largest_percent < 1e-10


def test_a_row_of_units_is_skipped_if_it_says_cm(solved, tmp_path):
    results = cometune.load_results(solved("square", layered=False))
    rows = as_csv(np.column_stack([results.pins.x, results.pins.y, results.pins.power]))
    table = tmp_path / "pins.csv"
    spaced = rows.replace(",", " ").replace(".", ",")
    for text in ("x,y,power\n[cm],(cm),-\n" + rows, "x y power\ncm cm W/cm\n" + spaced):
        table.write_text(text)
        assert cometune.compare(results, table).pins.largest_percent < 1e-10
    table.write_text("x,y,power\nmm,mm,-\n" + rows)
    with pytest.raises(cometune.InputError, match=r"pins.csv:2: x is in 'mm'"):
        cometune.compare(results, table)


def test_cores_that_do_not_match_say_how(solved, tmp_path):
    flat, square = solved("square", layered=False), solved("square")
    grid = grid_of(cometune.load_results(flat))
    table = (square / "pin_powers.csv").read_text()
    for core, text, message in [
        (flat, as_csv(grid[::-1]), "do not match in .* places: in row 1, column 1"),
        (flat, as_csv(grid[1:]), "6 rows and 6 columns, but .* has 5 and 5"),
        (flat, as_csv(grid).replace("0.0,", "n/a,", 1), "b.csv:1: 'n/a' is not a number"),
        (flat, "x,y,pwr\n1,2,3\n", "no column power"),
        (flat, "#DIV/0!,1\n1,1\n", "b.csv:1: '#DIV/0!' is not a number"),
        (flat, "", "holds no pin powers"),
        (square, as_csv(grid), "fuel in several layers"),
        (
            square,
            table.rsplit("\n", 2)[0],
            r"\(48 and 47\): .* has 1 that .* lacks, the first at x",
        ),
        (square, table + table.splitlines()[-1].rpartition(",")[0] + ",9", "listed twice"),
    ]:
        (tmp_path / "b.csv").write_text(text)
        with pytest.raises(cometune.InputError, match=message):
            cometune.compare(core, tmp_path / "b.csv")
    with pytest.raises(cometune.InputError, match="3-D square core, but .* 2-D square core"):
        cometune.compare(square, flat)


def test_the_summary_sets_the_noise_beside_the_errors(solved, monte_carlo, run):
    pins = cometune.load_results(monte_carlo).pins
    noise = 100 * np.linalg.norm(pins.power_sigma / pins.power) / len(pins) ** 0.5
    summary = run("diff", solved("square"), monte_carlo)
    assert summary.startswith("Eigenvalue\n  Δk")
    assert f" {noise:.3g}% RMS" in summary.partition("\nB\n")[2]


def test_the_command(solved, run, tmp_path):
    a, b = solved("square"), solved("square", seed=2)
    report = json.loads(run("diff", a, b, "--json", "--png"))
    k = [json.loads((folder / "summary.json").read_text())["k"] for folder in (a, b)]
    powers = [np.loadtxt(f / "pin_powers.csv", delimiter=",", skiprows=1)[:, 5] for f in (a, b)]
    assert report["delta_k_pcm"] == pytest.approx(1e5 * (k[0] - k[1]))
    assert report["pins"]["mean_percent"] == pytest.approx(
        100 * abs(powers[0] / powers[1] - 1).mean()
    )
    assert (
        sorted(file.name for file in tmp_path.glob("[!.]*"))
        == report["files"]
        == ["diff.html", "diff.png"]
    )
    assert "hexagonal core" in run("diff", a, solved("hexagonal"), status=2)
    assert "Example" in run("diff", "--help")
