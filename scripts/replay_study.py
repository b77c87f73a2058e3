#!/usr/bin/env python3
"""Replays our search strategies and Kernel Tuner's on recorded journals, without a device.

Counts the distinct evaluations that each needs to come near the journal's best. Ours search all
kernels. Kernel Tuner tunes one kernel at a time, so it is given the winning kernel's points alone,
which favours it; it has no cost model, which favours us.
"""

import argparse
import contextlib
import importlib
import io
import json
import math
import random
import statistics
import subprocess
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from cometune.installation import find_program

STRATEGIES = (
    "random_sample,genetic_algorithm,simulated_annealing,pso,diff_evo,greedy_ils,mls,bayes_opt"
)

Entry = dict[str, Any]
Scores = dict[tuple[int, ...], float]


def read_points(journal: Path) -> list[Entry]:
    """The last word on each."""
    latest: dict[str, Entry] = {}
    for line in journal.read_text(encoding="utf-8").splitlines():
        with contextlib.suppress(ValueError, KeyError):  # the header, or a torn line
            entry = json.loads(line)
            latest[f"{entry['kernel']} {entry['kernel_version']} {entry['settings']}"] = entry
    return list(latest.values())


def score(entry: Entry) -> float:
    return entry["score"] if entry["outcome"] in ("measured", "dropped") else math.inf


def describe_cost_model(points: list[Entry]) -> str:
    timed = [point for point in points if math.isfinite(score(point))]
    predicted = np.log([point["predicted_seconds"] for point in timed])
    measured = np.log([point["seconds"] for point in timed])
    ranks = [values.argsort().argsort() for values in (predicted, measured)]
    factor = np.exp(np.median(np.abs(predicted - measured)))
    correlation = statistics.correlation(ranks[0].tolist(), ranks[1].tolist())
    return f"rank correlation {correlation:.2f}, median error a factor of {factor:.2f}"


def winning_kernels_scores(points: list[Entry]) -> Scores:
    """Its points by the ranks of their knobs' values; infinite where one failed."""
    best = min(points, key=score)
    entries = [
        entry
        for entry in points
        if (entry["kernel"], entry["kernel_version"]) == (best["kernel"], best["kernel_version"])
    ]
    values = {knob: sorted({e["settings"][knob] for e in entries}) for knob in best["settings"]}
    return {tuple(values[k].index(e["settings"][k]) for k in values): score(e) for e in entries}


def write_cache(scores: Scores, file: Path) -> dict[str, list[int]]:
    """Writes Kernel Tuner's cache file, and returns its tunable parameters."""
    axes = zip(*scores, strict=True)
    knobs = {f"knob{index}": sorted(set(axis)) for index, axis in enumerate(axes)}
    entries = {
        ",".join(map(str, point)): {
            **dict(zip(knobs, point, strict=True)),
            "time": 1e3 * score if math.isfinite(score) else "RuntimeFailedConfig",
            **dict.fromkeys(("compile_time", "verification_time", "benchmark_time"), 0),
        }
        for point, score in scores.items()
    }
    header = {"device_name": "recorded", "kernel_name": "recorded", "problem_size": 1}
    tunables = {"tune_params_keys": list(knobs), "tune_params": knobs, "objective": "time"}
    file.write_text(json.dumps(header | tunables | {"cache": entries}, indent=""))
    return knobs


def kernel_tuner_counts(scores: Scores, strategy: str, options: argparse.Namespace) -> list[float]:
    """One count for each seed; infinite where it did not get there."""
    kernel_tuner = importlib.import_module("kernel_tuner")
    target = (1 + options.within / 100) * min(scores.values())
    settings = {"max_fevals": min(len(scores), options.most)}
    if strategy in ("diff_evo", "bayes_opt"):  # their first samples would outnumber the space
        settings["popsize"] = max(5, len(scores) // 4)
    counts = []
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
        cache = Path(scratch, "cache.json")
        knobs = write_cache(scores, cache)

        # Not a lambda, whose source Kernel Tuner would try to parse.
        def is_recorded(point: dict[str, int]) -> bool:
            return tuple(point[knob] for knob in knobs) in scores

        for seed in range(1, options.seeds + 1):
            random.seed(seed)
            np.random.seed(seed)
            results, _ = kernel_tuner.tune_kernel(
                *("recorded", "__global__ void recorded() {}", 1, [], knobs),
                restrictions=is_recorded,
                cache=str(cache),
                simulation_mode=True,
                strategy=strategy,
                strategy_options=dict(settings),
                quiet=True,
            )
            points = (tuple(result[knob] for knob in knobs) for result in results if result)
            seen = dict.fromkeys(point for point in points if point in scores)
            hits = (count for count, point in enumerate(seen, 1) if scores[point] <= target)
            counts.append(next(hits, math.inf))
    return counts


def print_counts(strategy: str, counts: list[float]) -> None:
    misses = counts.count(math.inf)
    print(f"  {strategy:<34} median {statistics.median(counts):>6}, missed {misses}", flush=True)


def study(journal: Path, options: argparse.Namespace) -> None:
    words = ["journal", "replay", str(journal), "--json", "--seeds", str(options.seeds)]
    done = subprocess.run(
        [find_program(), *words, "--within", str(options.within)],
        stdout=subprocess.PIPE,
        check=False,
    )
    if done.returncode != 0:
        raise SystemExit(done.returncode)
    ours = json.loads(done.stdout)
    points = read_points(journal)
    scores = winning_kernels_scores(points)
    print(
        f"{ours['workload']} in {ours['accuracy']}: {ours['points']} points, {len(scores)} of the "
        f"winning kernel; the cost model's default over the best: "
        f"{ours['default_over_best'] or math.nan:.3f}"
    )
    print(f"  the cost model: {describe_cost_model(points)}")
    for strategy, result in ours["strategies"].items():
        counts = [n if n <= ours["points"] else math.inf for n in result["evaluations"]]
        print_counts(strategy, counts)
    for strategy in filter(None, options.strategies.split(",")):
        name = f"Kernel Tuner's {strategy}"
        try:
            print_counts(name, kernel_tuner_counts(scores, strategy, options))
        except (IndexError, ValueError) as error:  # a population can need more points than exist
            print(f"  {name:<34} cannot search this space: {type(error).__name__}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journals", nargs="+", type=Path, metavar="JOURNAL")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--within", type=float, default=3, metavar="PERCENT")
    parser.add_argument("--strategies", default=STRATEGIES, help="Kernel Tuner's; may be empty")
    parser.add_argument("--most", type=int, default=200, help="evaluations for Kernel Tuner")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print(f"Evaluations to come within {options.within}% of the best, {options.seeds} seeds")
    for journal in options.journals:
        study(journal, options)


if __name__ == "__main__":
    main()
