import base64
import csv
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.backends.backend_agg import FigureCanvasAgg
from small_cores import FUEL_MESH

import cometune
from cometune.viewer import scene_of
from cometune.viewer.picture import draw


def read_vtk(file):
    return {
        array.get("Name"): np.frombuffer(
            base64.b64decode(array.text)[8:], array.get("type").lower()
        )
        for array in ElementTree.parse(file).iter("DataArray")
    }


@pytest.mark.parametrize(
    ("shape", "north_west", "area"),
    [("square", (-4, 2), 16), ("hexagonal", (-2, 12**0.5), 8 * 3**0.5)],
)
def test_exports_lie_as_the_map_does(solved, run, tmp_path, shape, north_west, area):
    results = cometune.load_results(solved(shape))
    run("view", solved(shape), "-o", "new/core.html", "--vtk", "--csv")

    grid = read_vtk(tmp_path / "new/core-meshes.vtu")
    corners = grid["points"].reshape(len(results.meshes), -1, 3)[0]
    np.testing.assert_allclose(corners.mean(0), [*north_west, -3.5])
    # VTK wants the bottom first, counter-clockwise from above.
    x, y, z = corners[: results.sides].T
    assert (x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2 == pytest.approx(area)
    np.testing.assert_allclose(z, -5)
    np.testing.assert_array_equal(np.nan_to_num(grid["power"]), results.meshes.power)
    points = read_vtk(tmp_path / "new/core-pins.vtu")
    np.testing.assert_array_equal(points["points"][1::3], results.pins.y)

    first, *_, last = csv.DictReader((tmp_path / "new/core-meshes.csv").read_text().splitlines())
    assert (float(first["x"]), float(first["y"])) == pytest.approx(north_west)
    assert float(first["flux_2"]) == results.meshes.flux[0, 1]
    assert first["name"].startswith("'" + FUEL_MESH)
    assert last["power"] == ""
    exported, own = (
        np.genfromtxt(file, delimiter=",", names=True)
        for file in [tmp_path / "new/core-pins.csv", solved(shape) / "pin_powers.csv"]
    )
    for name in own.dtype.names:
        np.testing.assert_array_equal(exported[name], own[name])
    np.testing.assert_array_equal(exported["power_sigma"], results.pins.power_sigma)
    assert exported["watts"].sum() == pytest.approx(1000)


@pytest.mark.parametrize("shape", ["square", "hexagonal"])
def test_the_picture_colours_each_place_by_its_power(solved, shape):
    results = cometune.load_results(solved(shape, layered=False))
    figure = draw(scene_of(results))
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())
    for title, table in [("Meshes", results.meshes), ("Pins", results.pins)]:
        (axes,) = (axes for axes in figure.axes if axes.get_title() == title)
        assert not axes.yaxis_inverted()
        fuel = table.power > 0
        power = table.power[fuel]
        x, y = axes.transData.transform(np.c_[table.x, table.y][fuel]).astype(int).T
        expected = colormaps["viridis"]((power - power.min()) / np.ptp(power), bytes=True)
        np.testing.assert_allclose(pixels[-y, x], expected, atol=3)


def test_view_will_not_overwrite_results(solved, run):
    assert "name a .html" in run("view", solved("square"), "-o", "results.h5", status=2)
    assert "there is no file" in run("view", ".", status=2)


def test_diff_will_not_overwrite_the_table_it_read(solved, run, tmp_path):
    table = Path(shutil.copy(solved("square") / "pin_powers.csv", tmp_path / "diff-pins.csv"))
    before = table.read_bytes()
    assert "an input" in run("diff", solved("square"), table, "--csv", status=2)
    assert table.read_bytes() == before


def test_a_link_stays_one_and_a_bad_place_is_named(solved, run, tmp_path):
    (tmp_path / "link.html").symlink_to("page.html")
    run("view", solved("square"), "-o", "link.html")
    assert (tmp_path / "link.html").is_symlink()
    assert (tmp_path / "page.html").read_text().startswith("<!DOCTYPE html>")
    message = run("view", solved("square"), "-o", "page.html/core.html", status=2)
    assert "cannot write page.html/core.html" in message
