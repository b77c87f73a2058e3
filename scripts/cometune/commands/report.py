"""`cometune report`: draws the results of `cometune bench`."""

import json
from pathlib import Path

from cometune.arguments import add_force, command_parser
from cometune.report import write_report


def main(words: list[str]) -> None:
    parser = command_parser(
        "report",
        "Draw the results of bench as one page, with its pictures and a table.",
        "cometune report bench.json sweep.json -o report",
    )
    parser.add_argument("results", nargs="+", type=Path, metavar="RESULTS", help="from bench -o")
    parser.add_argument("-o", "--output", type=Path, default=Path("report"), metavar="DIR")
    add_force(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args(words)
    files = write_report(options.results, options.output, force=options.force)
    page, table, *pictures = map(str, files)
    print(
        json.dumps({"page": page, "table": table, "pictures": pictures}) if options.json else page
    )
