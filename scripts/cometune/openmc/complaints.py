"""Retells what the program says of a problem file in the terms of the model that it came from."""

import re

from cometune.openmc.core import Core
from cometune.openmc.parts import Medium, Named
from cometune.openmc.plane import Frame

_POINT = r"its point \((?P<own>[^)]*)\), which is \((?P<point>[^)]*)\) in mesh '(?P<mesh>.*)',"
_OVERLAP = re.compile(rf"in universe '.*', {_POINT} is in both this cell and the one on line (\d+)")
_HOLE = re.compile(rf"universe '(?P<name>.*)' leaves {_POINT} undefined")


def _place_in_model(found: re.Match[str], core: Core, names: dict[Medium | Named, str]) -> str:
    x, y, *_ = map(float, found["point"].split(","))
    # A universe that varies along z measures it from the middle of its layer.
    rise = [*map(float, found["own"].split(",")), 0][2]
    is_flat = core.layers[0].height == float("inf")
    bottom = core.z - sum(layer.height for layer in core.layers) / 2
    for layer in core.layers:
        for site, (part, frame) in layer.map.items():
            if names[part] == found["mesh"]:
                mesh = core.grid_frame.then(Frame(core.tile.centre(site))).then(frame)
                point = mesh.place(complex(x, y))
                z = 0 if is_flat else bottom + layer.height / 2 + rise
                return "({:.6g}, {:.6g}, {:.6g})".format(
                    *(round(each, 6) + 0.0 for each in (point.real, point.imag, z))
                )
        bottom += layer.height
    return "some point"


def retold(message: str, text: str, core: Core, names: dict[Medium | Named, str]) -> str:
    """`message` begins after the file's name, and `text` is that file."""
    place, _, cause = message.partition(": ")
    line = place.removeprefix(":").partition(":")[0]
    lines = text.splitlines()
    if overlap := _OVERLAP.search(cause):
        cells = (lines[int(each) - 1].rpartition("  # ")[2] for each in (overlap[4], line))
        return (
            f"{' and '.join(cells)} overlap at {_place_in_model(overlap, core, names)}; take the "
            "region of one out of the other"
        )
    if hole := _HOLE.search(cause):
        parts = (part for part, name in names.items() if name == hole["name"])
        origin = next((part.origin for part in parts if isinstance(part, Named)), hole["name"])
        return (
            f"nothing in {origin} holds the point {_place_in_model(hole, core, names)}; make its "
            "cells cover all that it fills, or give a lattice an outer universe"
        )
    return cause
