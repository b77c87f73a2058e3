"""Prints a core, its universes and its materials as a problem file."""

import math
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from cometune.errors import InputError
from cometune.openmc.core import Core, refuse
from cometune.openmc.materials import Materials
from cometune.openmc.parts import Array, Medium, Named, Placed, Rings
from cometune.openmc.plane import Frame, Tile, tidy_point
from cometune.openmc.regions import (
    VACUUM,
    Boundary,
    Join,
    Region,
    Side,
    Surface,
    sides_of,
    surfaces_of,
)
from cometune.openmc.shapes import Ball, Circle, Line, Quadric, Slope, Torus, Tube
from cometune.spelling import Names, flow, printable

Rows = Sequence[Sequence[Placed | None]]


def _indent(lines: Iterable[str]) -> list[str]:
    return ["  " + line for line in lines]


def _tube(tube: Tube) -> dict[str, Any]:
    normal, offset = tube.plane.normal, tube.plane.offset
    if normal in (1, 1j):
        kind = "y_cylinder" if normal == 1 else "x_cylinder"
        return {kind: {"radius": tube.radius, "centre": [offset, tube.z]}}
    point = tidy_point(offset * normal)
    centre = [point.real, point.imag, tube.z]
    return {"level_cylinder": {"radius": tube.radius, "centre": centre, "axis": 1j * normal}}


def _torus(torus: Torus) -> dict[str, Any]:
    keys: dict[str, Any] = {"radius": torus.radius, "tube": torus.across}
    if torus.along != torus.across:
        keys["tube_along_axis"] = torus.along
    keys["centre"] = [torus.centre.real, torus.centre.imag, torus.z]
    if torus.axis:
        keys["axis"] = [torus.axis.real, torus.axis.imag, torus.axis_z]
    return {"torus": keys}


def _surface(surface: Surface) -> dict[str, Any]:
    shape = surface.shape
    if isinstance(shape, Circle):
        centre = {"centre": shape.centre} if shape.centre else {}
        return {"cylinder": {"radius": shape.radius, **centre}}
    if isinstance(shape, Ball):
        middle = [shape.centre.real, shape.centre.imag, shape.z]
        return {"sphere": {"radius": shape.radius, **({"centre": middle} if any(middle) else {})}}
    if isinstance(shape, Tube):
        return _tube(shape)
    if isinstance(shape, Slope):
        normal = [shape.normal.real, shape.normal.imag, shape.normal_z]
        return {"plane": {"normal": normal, "offset": shape.offset}}
    if isinstance(shape, Quadric):
        return {"quadric": shape.factors}
    if isinstance(shape, Torus):
        return _torus(shape)
    assert isinstance(shape, Line)
    if shape.normal in (1, 1j):
        return {"x_plane" if shape.normal == 1 else "y_plane": shape.offset}
    return {"plane": {"normal": shape.normal, "offset": shape.offset}}


def _region(region: Region, names: dict[Surface, str]) -> str:
    if isinstance(region, Side):
        return ("+" if region.positive else "-") + names[region.surface]
    assert isinstance(region, Join)
    terms = [
        f"({_region(term, names)})" if isinstance(term, Join) else _region(term, names)
        for term in region.terms
    ]
    return (" | " if region.union else " ").join(terms)


def _grid(tile: Tile) -> list[str]:
    if tile.pitch != tile.pitch_y:
        return ["shape: rectangular", f"pitch: {flow([tile.pitch, tile.pitch_y])}"]
    return [f"shape: {'square' if tile.sides == 4 else 'hexagonal'}", f"pitch: {flow(tile.pitch)}"]


def _condition(boundary: Boundary) -> str | dict[str, Any]:
    return boundary.kind if boundary.albedo == 1 else boundary._asdict()


def _wall(side: Side) -> str:
    keys = {
        "surface": _surface(side.surface),
        **({"inside": "positive"} if side.positive else {}),
        "boundary": _condition(side.surface.boundary or VACUUM),
    }
    return f"  - {flow(keys)}  # {printable(side.surface.source.label)}"


def _map(rows: Rows, symbols: dict[Placed, str]) -> list[str]:
    width = max(map(len, symbols.values()))
    texts = [
        " ".join((symbols[fill] if fill else ".").ljust(width) for fill in row) for row in rows
    ]
    longest = max(map(len, texts))
    return ["map:", *(f"  - {' ' * ((longest - len(text)) // 2)}{text.rstrip()}" for text in texts)]


class Writer:
    def __init__(self, core: Core, materials: Materials) -> None:
        self._core = core
        self._materials = materials
        self._parts: dict[Medium | Named, None] = {}  # each after all that it holds
        for layer in core.layers:
            for fill in layer.map.values():
                self._collect(fill.part)
        self.names: dict[Medium | Named, str] = {}
        self._unique = Names()

    def text(self, title: str, source: str) -> str:
        core = self._core
        x, y = core.frame.origin.real, core.frame.origin.imag
        origin = "centre of symmetry" if core.symmetry else "middle of the core"
        lines = [
            f"# Converted from the OpenMC model {printable(source)}.",
            f"# The {origin} is at ({x:.10g}, {y:.10g}, {core.z:.10g}) cm of the model.",
            "version: 1",
            f"title: {flow(printable(title))}",
            *(["warnings:"] if core.warnings else []),
            *(f"  - {flow(printable(warning))}" for warning in core.warnings),
            "",
            "materials:",
            *_indent(self._material_lines()),
        ]
        universes = [part for part in self._parts if isinstance(part, Named)]
        if universes:
            lines += ["", "universes:"]
        for part in universes:
            self.names[part] = self._unique.claim(part.name)
            lines.append(f"  {flow(self.names[part])}:  # {part.origin}")
            lines += _indent(_indent(self._universe(part)))
        lines += ["", "core:", *_indent(self._core_lines())]
        lines += [""]
        return "\n".join(lines)

    def _collect(self, part: Medium | Named) -> None:
        if part not in self._parts:
            for fill in part.fills() if isinstance(part, Named) else []:
                self._collect(fill.part)
            self._parts[part] = None

    def _material_lines(self) -> list[str]:
        """Media of one material that have the same data share an entry."""
        entries: dict[tuple[int | str, str], tuple[dict[str, Any], list[Medium]]] = {}
        faults = []
        for medium in (part for part in self._parts if isinstance(part, Medium)):
            try:
                keys = self._materials.keys(medium)
                entries.setdefault((medium.material, flow(keys)), (keys, []))[1].append(medium)
            except InputError as fault:
                faults.append(str(fault))
        refuse(faults)
        versions = Counter(material for material, _ in entries)
        lines = []
        for (material, _), (keys, media) in sorted(entries.items(), key=_material_order):
            name, comment = str(material), ""
            if isinstance(material, int):
                kelvin = self._materials.kelvin(media[0])
                name = self._materials.source(media[0]).text("name") or f"material_{material}"
                if media[0].density:
                    name += f"_density_{media[0].density:g}"
                elif versions[material] > 1:
                    name += f"_{kelvin:g}K"
                comment = f"  # material {material}"
            name = self._unique.claim(name)
            self.names |= dict.fromkeys(media, name)
            if "library" in keys:
                lines.append(f"{flow(name)}: {flow(keys)}{comment}")
                continue
            lines.append(f"{flow(name)}:{comment}")
            for key, values in keys.items():
                if isinstance(values[0], list):
                    lines += [f"  {key}:", *(f"    - {flow(row)}" for row in values)]
                else:
                    lines.append(f"  {key}: {flow(values)}")
            # A library's noise leaves these numbers out of balance, as a typing mistake would.
            if "absorption" in keys:
                lines.append("  tallied: true")
        return lines

    def _placing(self, fill: Placed) -> dict[str, Any]:
        keys = {"rotate": fill.frame.degrees, "translate": fill.frame.origin}
        return {"fill": self.names[fill.part], **{key: each for key, each in keys.items() if each}}

    def _fill(self, fill: Placed) -> str | dict[str, Any]:
        return self.names[fill.part] if fill.frame == Frame() else self._placing(fill)

    def _legend(self, maps: Iterable[Rows]) -> tuple[list[str], dict[Placed, str]]:
        fills = dict.fromkeys(fill for rows in maps for row in rows for fill in row if fill)
        letters = [letter for letter in string.ascii_uppercase if letter not in "NY"]
        symbols = {}
        for index, fill in enumerate(fills):
            lap, letter = divmod(index, len(letters))
            symbols[fill] = letters[letter] + (str(lap) if lap else "")
        lines = [f"  {symbol}: {flow(self._fill(fill))}" for fill, symbol in symbols.items()]
        return ["legend:", *lines], symbols

    def _universe(self, part: Named) -> list[str]:
        body = part.body
        if isinstance(body, Rings):
            return [f"pin: {flow({'radii': body.radii, 'fills': [*map(self._fill, body.fills)]})}"]
        outer = [f"outer: {flow(self._fill(body.outer))}"] if body.outer else []
        if isinstance(body, Array):
            legend, symbols = self._legend([body.rows])
            lines = [*_grid(body.tile), *outer, *legend, *_map(body.rows, symbols)]
            return ["lattice:", *_indent(lines)]
        unique = Names()
        surfaces = dict.fromkeys(each for region, _ in body.cells for each in surfaces_of(region))
        names = {each: unique.claim(f"s{each.source.integer('id')}") for each in surfaces}
        lines = ["surfaces:"] if names else []
        lines += [f"  {name}: {flow(_surface(surface))}" for surface, name in names.items()]
        lines.append("cells:")
        for (region, fill), label in zip_longest(body.cells, part.cell_labels):
            where = {} if region is True else {"region": _region(region, names)}
            comment = f"  # {printable(label)}" if label else ""
            lines.append(f"  - {flow(where | self._placing(fill))}{comment}")
        return ["csg:", *_indent(lines + outer)]

    def _core_lines(self) -> list[str]:
        core = self._core
        maps = [
            [[layer.map.get(site) for site in row] for row in core.rows] for layer in core.layers
        ]
        legend, symbols = self._legend(maps)
        lines = [*_grid(core.tile), *legend]
        if math.isinf(core.layers[0].height):
            lines += _map(maps[0], symbols)
        else:
            lines.append("layers:  # from the bottom")
            for layer, rows in zip(core.layers, maps, strict=True):
                lines += [f"  - height: {flow(layer.height)}", f"    meshes: {layer.meshes}"]
                lines += _indent(_indent(_map(rows, symbols)))
        if core.symmetry:
            lines.append(f"symmetry: {flow(core.symmetry)}")
        if walls := [_wall(side) for side in sides_of(core.walls)]:
            lines += ["walls:", *walls]
        conditions = {name: _condition(boundary) for name, boundary in core.boundary.items()}
        return [*lines, f"boundary: {flow(conditions)}"]


def _material_order(entry: tuple[tuple[int | str, str], object]) -> float:
    material = entry[0][0]
    return material if isinstance(material, int) else math.inf
