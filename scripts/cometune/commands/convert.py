"""`cometune convert MODEL -o PROBLEM`."""

import json
import sys
from dataclasses import asdict

from cometune.arguments import add_force, command_parser
from cometune.openmc import convert


def main(words: list[str]) -> None:
    parser = command_parser(
        "convert",
        "Turn an OpenMC multigroup model into a problem file.",
        "cometune convert model.xml -o problem.yaml",
    )
    add = parser.add_argument
    add("model", metavar="MODEL", help="model.xml, geometry.xml, or the folder that holds one")
    add("-o", "--output", metavar="FILE", required=True, help="the problem file to write")
    add("--library", metavar="FILE", help="the multigroup .h5 (default: the one the model names)")
    add("--pitch", metavar="CM", type=float, help="of square meshes (default: the core lattice's)")
    add(
        "--mesh-height",
        metavar="CM",
        type=float,
        help="cut layers into meshes at most this tall (default: the pitch, but at least 10)",
    )
    add_force(parser)
    add("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args(words)
    done = convert(
        options.model,
        options.output,
        library=options.library,
        pitch=options.pitch,
        mesh_height=options.mesh_height,
        force=options.force,
    )
    for warning in done.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if options.json:
        print(json.dumps(asdict(done), indent=2))
        return
    size = done.size
    print(f"wrote {done.problem}")
    pitch = " by ".join(map(str, dict.fromkeys([size["pitch"], size["pitch_y"]])))
    sector = f", 1 of {size['sectors']} sectors" if size["sectors"] > 1 else ""
    print(f"  core   {size['dimensions']}-D, {size['shape']}, pitch {pitch} cm{sector}")
    print(
        f"  size   meshes {size['meshes']} ({len(size['types'])} distinct), "
        f"layers {size['layers']}, fuel pins {size['pins']}, groups {size['groups']}"
    )
    place = "({:g}, {:g}, {:g})".format(*done.origin)
    print(f"  {'centre' if sector else 'middle'} at {place} cm of the model")
