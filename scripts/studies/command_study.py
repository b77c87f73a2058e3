#!/usr/bin/env python3
"""Times the whole of `cometune solve` with default settings, as an analyst meets it."""

import argparse
import copy
import itertools
import json
import math
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import yaml

import cometune
from cometune.installation import find_program

Document = dict[str, Any]


def layers_of(problem: Document) -> list[Document]:
    layers: list[Document] = problem["core"].get("layers", [problem["core"]])
    return layers


def reshuffled(problem: Document) -> Document:
    """In every third row, the first two neighbours U and M change places."""
    problem = copy.deepcopy(problem)
    for layer in layers_of(problem):
        layer["map"][::3] = [row.replace("U M", "M U", 1) for row in layer["map"][::3]]
    return problem


def with_whole_layers(problem: Document) -> Document:
    problem = copy.deepcopy(problem)
    for layer in layers_of(problem):
        layer.pop("meshes", None)
    return problem


def with_more_fuels(problem: Document, added: int) -> Document:
    """The assemblies U take turns with copies whose pins U are thinner by steps of 5 µm."""
    problem = copy.deepcopy(problem)
    universes, legend = problem["universes"], problem["core"]["legend"]
    names = ["U", *(f"U{number + 1}" for number in range(added))]
    for number, name in enumerate(names[1:], start=1):
        legend[name] = name
        universes[name] = copy.deepcopy(universes[legend["U"]])
        pins = universes[name]["lattice"]["legend"]
        universes[f"{name} pin"] = copy.deepcopy(universes[pins["U"]])
        universes[f"{name} pin"]["pin"]["radii"][0] -= 0.0005 * number
        pins["U"] = f"{name} pin"
    turns = itertools.cycle(names)
    for layer in layers_of(problem):
        rows = [[next(turns) if word == "U" else word for word in r.split()] for r in layer["map"]]
        layer["map"] = [" ".join(row) for row in rows]
    return problem


def time_solve(label: str, problem: Path, cache: Path, output: Path) -> None:
    words = [find_program(), "solve", problem, "--cache", cache, "--output", output, "--json"]
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in words], capture_output=True, check=True)
    seconds = time.perf_counter() - start
    summary = json.loads(done.stdout)
    stored = sum(file.stat().st_size for file in cache.rglob("*.h5"))
    steps = ", ".join(f"{step} {spent:.2f}" for step, spent in summary["seconds"].items())
    print(
        f"  {label:<18}{seconds:6.2f} s ({steps}); {len(summary['generated'])} new responses, "
        f"{stored / 1e9:.2f} GB in the cache; k = {summary['k']:.5f} ± {summary['k_bound']:.5f}; "
        f"on {summary['device']}",
        flush=True,
    )


def compare_pins(problem: Path, cache: Path, histories: str) -> None:
    """The noise of `reference` is most of the difference, so two runs of it measure that noise."""
    solved = cometune.solve(problem, cache=cache, power_sigma=True)
    runs = [cometune.reference(problem, histories=histories, seed=seed) for seed in (1, 2)]
    mean = math.sqrt(
        np.mean([cometune.compare(solved, run).pins.mean_percent ** 2 for run in runs])
    )
    theirs = cometune.compare(*runs).pins.mean_percent / math.sqrt(2)
    shares = np.asarray(solved.pins.power_sigma) / solved.pins.power
    ours = 100 * math.sqrt(2 / math.pi) * np.mean(shares)
    beyond = math.sqrt(max(0, mean**2 - ours**2 - theirs**2))
    print(
        f"  Two runs of `reference` with {histories} histories have k = {runs[0].k:.5f} and "
        f"{runs[1].k:.5f}. COMET's pins differ from them by {mean:.2f}% on average; their noise "
        f"gives {theirs:.2f}% and COMET's {ours:.2f}%, which leaves {beyond:.2f}%"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", type=Path, help="with assemblies U and M")
    parser.add_argument("--more-fuels", type=int, help="also with that many more assemblies")
    parser.add_argument("--whole-layers", action="store_true", help="also without any `meshes`")
    parser.add_argument("--monte-carlo", metavar="HISTORIES", help="compare the pins with that")
    options = parser.parse_args()
    problem = yaml.safe_load(options.problem.read_text(encoding="utf-8"))
    problem["materials"] = str((options.problem.parent / problem["materials"]).resolve())
    problem.pop("reference", None)
    runs = [("empty cache", problem, "a"), ("again", problem, "a")]
    runs.append(("reshuffled", reshuffled(problem), "a"))
    if options.more_fuels:
        more = with_more_fuels(problem, options.more_fuels)
        runs.append((f"{options.more_fuels} more fuels", more, "b"))
    if options.whole_layers:
        runs.append(("whole layers", with_whole_layers(problem), "c"))

    print(options.problem.stem)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "problem.yaml")
        for label, document, cache in runs:
            file.write_text(json.dumps(document), encoding="utf-8")
            time_solve(label, file, Path(scratch, cache), Path(scratch, label))
        if options.monte_carlo:
            compare_pins(options.problem, Path(scratch, "a"), options.monte_carlo)


if __name__ == "__main__":
    main()
