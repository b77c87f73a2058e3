"""Writes CSV files for spreadsheets."""

import csv
from collections.abc import Iterable

from cometune.files import PathLike, staged


def as_text(name: str) -> str:
    """A leading apostrophe keeps a spreadsheet from taking a user's name for a formula."""
    risky = name.startswith(("\t", "\r")) or name.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + name if risky else name


def write_rows(file: PathLike, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    with staged(file) as stage, stage.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
