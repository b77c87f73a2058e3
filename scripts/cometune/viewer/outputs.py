"""The options and the output that `view` and `diff` share."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cometune.arguments import command_parser
from cometune.errors import InputError
from cometune.viewer.exports import csv_files, write_csv, write_vtk
from cometune.viewer.page import write_page
from cometune.viewer.scene import Scene


def make_parser(command: str, summary: str, example: str, page: str) -> argparse.ArgumentParser:
    parser = command_parser(command, summary, example)
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help=f"the page (default {page})"
    )
    for flag, text in [
        ("--png", "also draw the main plots, in a .png beside the page"),
        ("--vtk", "also write meshes and pins for ParaView, as .vtu beside the page"),
        ("--csv", "also write meshes and pins as .csv beside the page"),
        ("--json", "print one JSON object"),
    ]:
        parser.add_argument(flag, action="store_true", help=text)
    return parser


def write_outputs(
    scene: Scene,
    options: argparse.Namespace,
    default: Path,
    report: dict[str, Any],
    inputs: Sequence[str] = (),
) -> None:
    """Writes the files, and prints the summary, or with --json `report`."""
    output: Path = options.output or default
    suffix = output.suffix.lower()
    if suffix not in (".html", ".htm", ".png"):
        raise InputError(
            f"cannot write a page to {output}; name a .html file, or a .png for the picture alone"
        )
    for table in csv_files(output.with_suffix("")) if options.csv else ():
        if table.exists() and any(map(table.samefile, inputs)):
            raise InputError(
                f"--csv would write over {table}, which was read; give -o another name"
            )
    files = []
    if suffix != ".png":
        write_page(scene, output)
        files.append(output)
    if options.png or suffix == ".png":
        # Loading matplotlib's figures takes longer than writing most pages.
        from cometune.viewer.picture import write_picture

        files.append(output if suffix == ".png" else output.with_suffix(".png"))
        write_picture(scene, files[-1])
    if options.vtk:
        files += write_vtk(scene, output.with_suffix(""))
    if options.csv:
        files += write_csv(scene, output.with_suffix(""))

    if options.json:
        print(json.dumps({**report, "files": [str(file) for file in files]}, indent=2))
        return
    for heading, lines in scene.facts.items():
        print(heading)
        for label, text in lines.items():
            print(f"  {label:17}", "; ".join(text.splitlines()))
    for file in files:
        print(f"Wrote {file}")
