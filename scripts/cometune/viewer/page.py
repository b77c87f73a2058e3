"""Writes one HTML file that holds the data, plotly.js and the scripts in this folder."""

import base64
import html
import json
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from numpy.typing import ArrayLike
from plotly.offline import get_plotlyjs

from cometune.files import PathLike, staged
from cometune.shapes import corners
from cometune.viewer.patterns import find_patterns
from cometune.viewer.scene import Quantity, Scene

SCRIPTS = ["data.js", "maps.js", "solids.js", "curves.js", "controls.js"]
COLOURS = 128


def _packed(values: ArrayLike | None) -> dict[str, str] | None:
    """Five bytes and a third a number. data.js unpacks it."""
    if values is None:
        return None
    return {"float32": base64.b64encode(np.asarray(values, "<f4").tobytes()).decode()}


def _describe_quantity(scene: Scene, quantity: Quantity) -> dict[str, Any]:
    profile = scene.axial_profile(quantity)
    colours = colormaps[quantity.colour_map](np.linspace(0, 1, COLOURS))
    by_group = [] if quantity.currents is None else list(np.moveaxis(quantity.currents, 2, 0))
    return {
        "label": quantity.label,
        "colours": [to_hex(colour) for colour in colours],
        "meshes": {
            "values": _packed(quantity.meshes),
            "range": quantity.colour_range(quantity.meshes),
        },
        "pins": {"values": _packed(quantity.pins), "range": quantity.colour_range(quantity.pins)},
        "currentsLabel": quantity.currents_label,
        "currents": [
            {"values": _packed(values), "range": quantity.colour_range(values)}
            for values in by_group
        ],
        "axial": [[name, _packed(values)] for name, values in profile.curves.items()],
    }


def _describe(scene: Scene) -> dict[str, Any]:
    core = scene.core
    patterns = find_patterns(core)
    columns = ["type", "layer", "row", "column", "x", "y", "z", "height"]
    return {
        "dimensions": core.dimensions,
        "pitch": core.pitch,
        "corners": corners(core.sides, core.pitch).tolist(),
        "typeNames": core.type_names,
        "meshes": {name: _packed(getattr(core.meshes, name)) for name in columns}
        | {"pattern": _packed(patterns.of_mesh), "firstPin": patterns.first_pin.tolist()},
        "patterns": [
            {"x": _packed(offsets[:, 0]), "y": _packed(offsets[:, 1]), "spacing": spacing}
            for offsets, spacing in zip(patterns.offsets, patterns.spacings, strict=True)
        ],
        "homogeneous": patterns.homogeneous,
        "firstLayer": scene.first_layer,
        "quantities": [_describe_quantity(scene, quantity) for quantity in scene.quantities],
        "histories": [
            {
                "name": name,
                "k": [k if np.isfinite(k) else None for k in history.k.tolist()],
                "residual": _packed(history.residual),
            }
            for name, history in scene.histories.items()
        ],
    }


def _summary(scene: Scene) -> str:
    parts = []
    for heading, lines in scene.facts.items():
        rows = "".join(
            f"<dt>{label}</dt><dd>{html.escape(text)}</dd>" for label, text in lines.items()
        )
        parts.append(f"<h2>{heading}</h2><dl>{rows}</dl>")
    return "\n".join(parts)


def write_page(scene: Scene, file: PathLike) -> None:
    folder = files(__package__)
    page = Template((folder / "page.html").read_text("utf-8")).substitute(
        title=html.escape(scene.title),
        summary=_summary(scene),
        # Without "<", no name can end the script element.
        data=json.dumps(_describe(scene), allow_nan=False).replace("<", "\\u003c"),
        plotly=get_plotlyjs(),
        scripts="\n".join((folder / name).read_text("utf-8") for name in SCRIPTS),
    )
    with staged(file) as stage:
        stage.write_text(page, encoding="utf-8", errors="replace")
