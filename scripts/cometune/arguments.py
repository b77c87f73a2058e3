"""What the command lines of the Python commands share."""

import argparse


def command_parser(command: str, summary: str, example: str) -> argparse.ArgumentParser:
    """Like the program's own: its help ends in an example, and options are spelt out."""
    return argparse.ArgumentParser(
        prog=f"cometune {command}",
        description=summary,
        epilog=f"Example:\n  {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force",
        action="store_true",
        help="also replace files that were edited, or that this command did not write",
    )
