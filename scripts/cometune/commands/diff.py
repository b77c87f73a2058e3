"""`cometune diff A B`."""

from dataclasses import asdict
from pathlib import Path

from cometune.comparison import compare
from cometune.viewer.outputs import make_parser, write_outputs
from cometune.viewer.scene import scene_of


def main(words: list[str]) -> None:
    parser = make_parser(
        "diff",
        "Compare two cores, and write a web page of their differences.",
        "cometune diff c5g7 c5g7-2d-pin-powers.csv -o errors.html",
        "diff.html",
    )
    parser.add_argument("a", metavar="A", help="a folder of results")
    parser.add_argument("b", metavar="B", help="the reference: a folder, or a CSV of pin powers")
    options = parser.parse_args(words)
    comparison = compare(options.a, options.b, unfolded=options.unfold)
    report = {
        "converged": dict(zip("ab", comparison.converged, strict=True)),
        "warnings": {
            side: results.warnings if results else []
            for side, results in zip("ab", comparison.results, strict=True)
        },
        "delta_k_pcm": comparison.delta_k_pcm,
        "delta_k_sigma_pcm": comparison.delta_k_sigma_pcm,
        "pins": asdict(comparison.pins),
        "meshes": asdict(comparison.meshes),
    }
    write_outputs(scene_of(comparison), options, Path("diff.html"), report, [options.a, options.b])
