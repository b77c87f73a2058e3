"""Finds a model's XML, and reads the values of its elements."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from cometune.errors import InputError


@dataclass(frozen=True)
class Element:
    """As in OpenMC, a value may be an attribute or a child element."""

    xml: ElementTree.Element
    owner: str = ""  # the label of the element that holds it, if it has no id of its own

    @property
    def label(self) -> str:
        """How a message names it, such as `cell 12 ('fuel')`."""
        if not self.text("id"):
            return self.owner or f"<{self.xml.tag}>"
        name = f" ({self.text('name')!r})" if self.text("name") else ""
        return f"{self.xml.tag.removeprefix('hex_')} {self.text('id')}{name}"

    def children(self, *tags: str) -> list["Element"]:
        return [Element(child, self.label) for child in self.xml if child.tag in tags]

    def text(self, key: str) -> str:
        return (self.xml.get(key) or self.xml.findtext(key) or "").strip()

    def numbers(self, key: str, *counts: int) -> list[float]:
        """`counts` are the lengths allowed, if not any."""
        try:
            values = [float(word) for word in self.text(key).split()]
        except ValueError as error:
            raise InputError(f"'{key}' of {self.label} is not numeric: {error}") from error
        if not all(map(math.isfinite, values)):
            raise InputError(f"'{key}' of {self.label} is not finite; correct it")
        if counts and len(values) not in counts:
            wanted = " or ".join(str(count) for count in counts if count)
            raise InputError(f"'{key}' of {self.label} has {len(values)} values; give {wanted}")
        return values

    def integers(self, key: str, *counts: int) -> list[int]:
        values = self.numbers(key, *counts)
        if not all(value.is_integer() for value in values):
            raise InputError(f"'{key}' of {self.label} is not whole; correct it")
        return [int(value) for value in values]

    def number(self, key: str, default: float) -> float:
        return (self.numbers(key, 0, 1) or [default])[0]

    def integer(self, key: str) -> int:
        return self.integers(key, 1)[0]


def by_id(elements: Iterable[Element]) -> dict[int, Element]:
    table: dict[int, Element] = {}
    for element in elements:
        if table.setdefault(element.integer("id"), element) is not element:
            raise InputError(f"{element.label} is defined twice; give each its own id")
    return table


@dataclass(frozen=True)
class Inputs:
    file: Path
    geometry: Element
    materials: Element
    settings: Element
    has_tallies: bool


def _parse(file: Path) -> Element:
    if not file.is_file():
        raise InputError(f"there is no file {file}; check the path")
    try:
        return Element(ElementTree.fromstring(file.read_bytes()))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{file} is not XML that OpenMC wrote: {error}") from error


def read_inputs(path: Path) -> Inputs:
    """`path` is a model.xml, a geometry.xml with the other files beside it, or their folder."""
    if path.is_dir():
        path /= "model.xml" if (path / "model.xml").exists() else "geometry.xml"
    top = _parse(path)
    if top.xml.tag == "geometry":
        materials = _parse(path.with_name("materials.xml"))
        settings = _parse(path.with_name("settings.xml"))
        return Inputs(path, top, materials, settings, path.with_name("tallies.xml").exists())
    if top.xml.tag != "model":
        raise InputError(f"{path} holds <{top.xml.tag}>; name a model.xml or a geometry.xml")

    def part(tag: str) -> Element:
        if not top.children(tag):
            raise InputError(f"{path} has no <{tag}>; write it with Model.export_to_model_xml")
        return top.children(tag)[0]

    has_tallies = top.xml.find("tallies/tally") is not None
    return Inputs(path, part("geometry"), part("materials"), part("settings"), has_tallies)
