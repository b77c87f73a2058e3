"""`cometune report`: draws the results of `cometune bench`."""

import argparse
import json
from pathlib import Path

from cometune.report import write_report


def main(words: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="cometune report",
        description="Draws the results of bench as one page, with its pictures and a table.",
        epilog="Example: cometune report bench.json sweep.json -o report",
    )
    parser.add_argument("results", nargs="+", type=Path, metavar="RESULTS", help="from bench -o")
    parser.add_argument("-o", "--output", type=Path, default=Path("report"), metavar="DIR")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args(words)
    page, table, *pictures = map(str, write_report(options.results, options.output))
    print(
        json.dumps({"page": page, "table": table, "pictures": pictures}) if options.json else page
    )
