"""Reads pin powers from a CSV file: a table with x, y and power, or a grid drawn like the core."""

import csv
import math
import re
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

import numpy as np

from cometune.errors import InputError
from cometune.files import PathLike
from cometune.shapes import Floats

Row = tuple[int, list[str]]  # a line's number and its cells
COMMENT = re.compile(r'\s*"?#(?!N/A|[A-Z/0]+[!?])')  # but not a spreadsheet's #DIV/0!
# As NumPy's savetxt writes it.
COMMENTED_HEADER = re.compile(r"^# *(x[^\w\n]+y[^\w\n]+(z[^\w\n]+)?power\s*?)$", re.I | re.M)
NO_THOUSANDS = re.compile(r"-?(0,\d+|\d+,(\d\d?|\d{4,}))")
NO_FUEL = ("", "-", "\N{EN DASH}", "\N{EM DASH}")


@dataclass(frozen=True)
class PinTable:
    positions: Floats  # [pin, x y] or [pin, x y z]
    power: Floats
    converged: bool = True


@dataclass(frozen=True)
class PinGrid:
    power: Floats  # [row from the north, column from the west]; 0 where there is no fuel


@dataclass(frozen=True)
class _Sheet:
    file: PathLike
    rows: list[Row]
    decimal_comma: bool

    def parse(self, cell: str) -> float:
        """NaN unless the cell is a number."""
        text = cell.lower().replace("d", "e").replace("\N{MINUS SIGN}", "-")
        try:
            return float(text.replace(",", ".") if self.decimal_comma else text)
        except ValueError:
            return math.nan

    def count_numbers(self, cells: list[str]) -> int:
        return sum(not math.isnan(self.parse(cell)) for cell in cells)

    def number(self, line: int, cell: str) -> float:
        value = self.parse(cell)
        if not math.isfinite(value):
            raise InputError(f"{self.file}:{line}: '{cell}' is not a number; write it like 1.25")
        return value


def _without_notes(rows: list[Row]) -> list[Row]:
    """A note below the data starts with words and a colon, like "Source: …"."""
    while len(rows) > 1 and re.match(r"[^\W\d][\w ]*:", " ".join(rows[-1][1])):
        rows.pop()
    return rows


def _read_sheet(file: PathLike) -> _Sheet:
    try:
        raw = Path(file).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {file} ({error.strerror}); check the path") from error
    encoding = "utf-16" if raw.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8"
    text = raw.decode(encoding, errors="replace").translate(dict.fromkeys([0xFEFF, 0x200B, 0x1A]))
    text = COMMENTED_HEADER.sub(r"\1", text)
    lines = [
        (number, line)
        for number, line in enumerate(text.splitlines(), start=1)
        if line.strip(' \t\xa0,;"') and not COMMENT.match(line)
    ]
    if not lines or "\0" in text:
        raise InputError(f"{file} holds no pin powers as text; give a CSV file or a results folder")
    sample = lines[len(lines) // 2][1].rstrip()
    # Where spaces alone part two numbers, commas are decimal ones.
    marks = ";\t|" if re.search(r"\d[^\S\t]+[-+\N{MINUS SIGN}]?\d", sample) else ";\t|,"
    separator = next((mark for mark in marks if mark in sample), None)
    rows = []
    for number, line in lines:
        cells = (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if separator
            else line.split()
        )
        rows.append((number, [cell.strip() for cell in cells]))
    # Between commas, a quoted "1,234" may be a thousand, unless another cell shows that it is not.
    decimal_comma = separator != "," or any(
        NO_THOUSANDS.fullmatch(cell) for _, cells in rows for cell in cells
    )
    return _Sheet(file, _without_notes(rows), decimal_comma)


def _column_names(cells: list[str]) -> list[str]:
    """'X (cm)' and 'x [cm]' are both x. Any other unit stays, so that it is not taken for cm."""
    names = [cell.lower().removesuffix("(cm)").removesuffix("[cm]") for cell in cells]
    return [name.strip(" :*") for name in names]


def _without_units(sheet: _Sheet, names: list[str], rows: list[Row]) -> list[Row]:
    """A first row with no number in it gives the units."""
    if not rows or sheet.count_numbers(rows[0][1]) or any(cell[:1] == "#" for cell in rows[0][1]):
        return rows
    line, units = rows[0]
    for name, unit in zip(names, units, strict=False):
        if name in ("x", "y", "z") and unit.lower().strip("[]() ") not in ("cm", "-", ""):
            raise InputError(f"{sheet.file}:{line}: {name} is in '{unit}'; give it in cm")
    return rows[1:]


def _read_table(sheet: _Sheet, header: int) -> PinTable:
    names = _column_names(sheet.rows[header][1])
    wanted = [name for name in ("x", "y", "z", "power") if name in names]
    for name in wanted:
        if names.count(name) > 1:
            raise InputError(
                f"{sheet.file}:{sheet.rows[header][0]}: two columns are named {name}; remove one"
            )
    columns = [names.index(name) for name in wanted]
    rows = _without_units(sheet, names, sheet.rows[header + 1 :])
    values = []
    for line, cells in rows:
        if len(cells) <= max(columns) or any(cells[len(names) :]):
            raise InputError(
                f"{sheet.file}:{line}: the row has {len(cells)} cells and the header "
                f"{len(names)}; give every row the same columns"
            )
        values.append([sheet.number(line, cells[column]) for column in columns])
    table = np.array(values).reshape(-1, len(columns))
    marks = [
        dict(zip(names, cells, strict=False)).get("converged", "").lower()
        for _, cells in rows
        if "converged" in names
    ]
    return PinTable(table[:, :-1], table[:, -1], converged="false" not in marks)


def _is_title(sheet: _Sheet, cells: list[str]) -> bool:
    """It has no numbers, or has words and is unlike the last row in length or in kind."""
    numbers = sheet.count_numbers(cells)
    words = sum(cell[:1].isalpha() and math.isnan(sheet.parse(cell)) for cell in cells)
    is_unlike = words >= numbers or len(cells) != len(sheet.rows[-1][1])
    return numbers == 0 or (words > 0 and is_unlike)


def _read_grid(sheet: _Sheet) -> PinGrid:
    rows = list(dropwhile(lambda row: _is_title(sheet, row[1]), sheet.rows)) or sheet.rows
    grid = np.zeros((len(rows), max(len(cells) for _, cells in rows)))
    for row, (line, cells) in zip(grid, rows, strict=True):
        row[: len(cells)] = [0 if cell in NO_FUEL else sheet.number(line, cell) for cell in cells]
    return PinGrid(grid)


def read_published(file: PathLike) -> PinTable | PinGrid:
    sheet = _read_sheet(file)
    fault = ""
    for index, (line, cells) in enumerate(sheet.rows):
        missing = {"x", "y", "power"} - set(_column_names(cells))
        if not missing:
            return _read_table(sheet, index)
        if len(missing) < 3:
            fault = f"{file}:{line}: the header has no column {' or '.join(sorted(missing))}"
    if fault:
        raise InputError(f"{fault}; name the columns x, y, z (in cm) and power")
    return _read_grid(sheet)
