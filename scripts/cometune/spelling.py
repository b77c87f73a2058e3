"""Spells names and values in YAML, so that a user's text stays text."""

import json
import re
from collections.abc import Mapping
from typing import Any

NOT_TEXT = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


def printable(text: str) -> str:
    """On one line, with single spaces."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def flow(value: Any, *, exact: bool = False) -> str:
    """A value on one line. Unless it is `exact`, numbers lose the noise of their last digits."""
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, str):
        plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_./]*", value) and value.lower() not in NOT_TEXT
        if plain:
            return value
        # Escapes keep the program from tidying a set's name or a path, as it does typed text.
        quoted = json.dumps(value, ensure_ascii=False)
        return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)
    if isinstance(value, Mapping):
        pairs = (f"{flow(key)}: {flow(item, exact=exact)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, complex):
        return flow([value.real, value.imag])
    if isinstance(value, list | tuple):
        return "[" + ", ".join(flow(item, exact=exact) for item in value) + "]"
    digits = repr(value).removesuffix(".0") if exact else f"{value + 0:.13g}"
    # YAML 1.1 reads 1e-05 as text, and 1.0e-05 as a number.
    return re.sub(r"^(-?\d)e", r"\1.0e", digits)


class Names:
    """Hands out names that no one else has."""

    def __init__(self) -> None:
        self._taken = {"<<"}  # YAML's merge key

    def claim(self, wanted: str) -> str:
        stem = printable(wanted)[:80].strip() or "unnamed"
        name, count = stem, 1
        while name in self._taken:
            count += 1
            name = f"{stem}_{count}"
        self._taken.add(name)
        return name
