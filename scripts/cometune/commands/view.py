"""`cometune view RESULTS`."""

from pathlib import Path

from cometune.errors import InputError
from cometune.results import load_results
from cometune.unfolding import unfold
from cometune.viewer.outputs import make_parser, write_outputs
from cometune.viewer.scene import scene_of


def main(words: list[str]) -> None:
    parser = make_parser(
        "view",
        "Write one web page, which needs no network, that shows a solved core.",
        "cometune view c5g7 --png",
        "RESULTS/view.html",
    )
    parser.add_argument("results", metavar="RESULTS", type=Path, help="a folder of results")
    options = parser.parse_args(words)
    results = load_results(options.results)
    if options.unfold and not results.symmetry:
        raise InputError("--unfold has no effect on a core without `symmetry`; leave it out")
    results = unfold(results) if options.unfold else results
    folder = options.results if options.results.is_dir() else options.results.parent
    report = {
        "k": results.k,
        "k_sigma": results.k_sigma,
        "k_bound": results.k_bound,
        "pin_bound": results.pin_bound,
        "edits": results.summary.get("edits"),
        "converged": results.converged,
        "warnings": results.warnings,
    }
    write_outputs(scene_of(results), options, folder / "view.html", report, [options.results])
