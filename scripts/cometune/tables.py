"""Writes CSV files for spreadsheets."""

import re
from collections.abc import Iterable
from itertools import chain

from cometune.files import Outputs, PathLike

# Spreadsheets end a cell at a comma, a semicolon or a tab, as their locale has it, and one that
# expects another separator than ours also overlooks our quotes. So a formula could start after any.
FORMULA_START = re.compile(r"""(?:^|[;\t\r\n])(?=[\s"]*[-=+@])|^(?=[\t\r])""")
NEEDS_QUOTES = re.compile(r"""[,;"\t\r\n]""")


def _cell(value: object) -> str:
    """An apostrophe keeps a spreadsheet from taking a user's text for a formula."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = FORMULA_START.sub(r"\g<0>'", value)
    # The csv module would leave a semicolon and a carriage return bare.
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text


def write_rows(
    outputs: Outputs, file: PathLike, header: Iterable[str], rows: Iterable[Iterable[object]]
) -> None:
    with outputs.staged(file) as stage, stage.open("w", newline="", encoding="utf-8") as stream:
        for row in chain([header], rows):
            stream.write(",".join(map(_cell, row)) + "\n")
