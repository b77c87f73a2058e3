"""The picture of `cometune check --plot`.

The words are its file and then the problem's. The model comes as JSON on standard input.
"""

import json
import math
import sys
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from cometune.figures import label_map, literal, picture_format, save
from cometune.files import Outputs
from cometune.shapes import Floats, corners

COLUMNS = 3
MOST_LAYERS = 24
MOST_LABELS = 500


def palette(count: int) -> Floats:
    """[count, RGBA]: strong colours first, then their pale twins."""
    colours = colormaps["tab20"](np.r_[0:20:2, 1:20:2])
    return np.asarray(colours[np.arange(count) % len(colours)])


def different_layers(places: Floats) -> list[tuple[str, Floats]]:
    """Runs of equal layers, each as a title and rows of type, turns, x and y."""
    runs: list[tuple[int, int, Floats]] = []
    for rows in np.split(places, np.flatnonzero(np.diff(places[:, 0])) + 1):
        layer = int(rows[0, 0])
        if runs and runs[-1][1] == layer - 1 and np.array_equal(runs[-1][2], rows[:, 1:]):
            runs[-1] = (runs[-1][0], layer, runs[-1][2])
        else:
            runs.append((layer, layer, rows[:, 1:]))
    return [
        (f"Layer {first}" if first == last else f"Layers {first} to {last}", rows)
        for first, last, rows in runs
    ]


def draw_layer(axes: Axes, model: dict[str, Any], rows: Floats) -> None:
    sides = 4 if model["shape"] == "square" else 6
    outlines = rows[:, None, 2:] + corners(sides, model["pitch"], model["pitch_y"])
    colours = palette(len(model["types"]))[rows[:, 0].astype(int)]
    axes.add_collection(
        PolyCollection(list(outlines), facecolors=colours, edgecolors="white", alpha=0.55)
    )
    if len(rows) <= MOST_LABELS:
        size = min(12, 130 * model["pitch"] / np.ptp(outlines, axis=(0, 1)).max())
        for kind, turns, x, y in rows:
            label = f"{kind + 1:.0f}" + (f"\n{turns * 360 / sides:.0f}°" if turns else "")
            axes.text(x, y, label, ha="center", va="center", fontsize=size)


def draw_mesh(axes: Axes, model: dict[str, Any], kind: int, colours: dict[str, Floats]) -> None:
    runs = model["scans"][kind]
    materials = np.repeat(runs[::2], runs[1::2])
    # Outside the mesh the material is -1, which picks the last colour: none.
    own = np.array([*(colours[name] for name in model["types"][kind]["materials"]), np.zeros(4)])
    half = model["scan_width"] / 2
    axes.imshow(
        own[materials.reshape(math.isqrt(materials.size), -1)], extent=(-half, half, -half, half)
    )
    label_map(axes, f"Type {kind + 1}: {model['types'][kind]['name']}")


def main(words: list[str]) -> None:
    file, *inputs = words
    model = json.load(sys.stdin.buffer)
    picture_format(file)
    outputs = Outputs("check", inputs, model["force"])
    outputs.claim([file])

    layers = different_layers(np.array(model["places"]))[:MOST_LAYERS]
    kinds = range(len(model["scans"]))
    names = sorted({name for kind in kinds for name in model["types"][kind]["materials"]})
    colours = dict(zip(names, palette(len(names)), strict=True))

    rows = math.ceil((len(layers) + len(kinds)) / COLUMNS)
    figure = Figure(figsize=(4.4 * COLUMNS, 4.2 * rows + 1), layout="constrained")
    figure.suptitle(literal(model["title"]))
    for panel, (title, places) in enumerate(layers, start=1):
        axes = figure.add_subplot(rows, COLUMNS, panel)
        draw_layer(axes, model, places)
        label_map(axes, f"{title if model['dimensions'] == 3 else 'Core'}, by mesh type")
    for kind in kinds:
        draw_mesh(figure.add_subplot(rows, COLUMNS, len(layers) + kind + 1), model, kind, colours)
    figure.legend(
        [Patch(color=tuple(colours[name])) for name in names],
        [literal(name) for name in names],
        loc="outside lower center",
        ncols=min(len(names), 5),
        title="Materials in the meshes",
    )
    save(outputs, figure, file)
