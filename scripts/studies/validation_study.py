#!/usr/bin/env python3
"""Solves problems that have a reference value, and prints a Markdown table of the differences."""

import argparse
import math
import statistics
from pathlib import Path
from typing import Any

from dataset_settings import settings_of

import cometune

COLUMNS = ["Problem", "Orders", "Histories", "k", "σ", "Difference", "Allowed", "Seconds"]

# At its usual orders, the expansion alone puts k about 60 pcm high.
RAISED_ORDERS: dict[str, dict[str, Any]] = {"takeda1-rod-in": {"space": 3, "angle": 5}}


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def compare_with_references(problems: list[Path], target_sigma: float) -> None:
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    devices = set()
    for problem in problems:
        settings = settings_of(problem) | RAISED_ORDERS.get(problem.stem, {})
        summary = cometune.solve(problem, target_sigma=target_sigma, **settings).summary
        reference = summary["reference"]
        combined_sigma = math.hypot(summary["k_sigma"], reference.get("sigma") or 0)
        devices.add(summary["device"])
        print_row(
            [
                f"`{problem.stem}`",
                "{space}, {angle}".format(**summary["expansion"]),
                f"{summary['generated_histories']:.1e}",
                f"{summary['k']:.5f}",
                f"{1e5 * summary['k_sigma']:.1f}",
                f"{reference['difference_pcm']:+.0f}",
                f"{40 + 2e5 * combined_sigma:.0f}",
                f"{sum(summary['seconds'].values()):.0f}",
            ]
        )
    print(f"\nOn {', '.join(sorted(devices))}.")


def compare_seeds(problem: Path, seeds: int, histories: str) -> None:
    settings = settings_of(problem) | {"histories": histories}
    runs = [cometune.solve(problem, seed=seed + 1, **settings) for seed in range(seeds)]
    scatter = statistics.stdev(run.k for run in runs)
    stated = math.sqrt(statistics.mean(run.k_sigma**2 for run in runs))
    print(
        f"{problem.stem}, {seeds} seeds of {histories} histories: k scatters by "
        f"{1e5 * scatter:.1f} pcm, the stated σ is {1e5 * stated:.1f}; ratio {scatter / stated:.2f}"
    )


def compare_with_monte_carlo(problem: Path, histories: str) -> None:
    solved = cometune.solve(problem, **settings_of(problem))
    counted = cometune.reference(problem, histories=histories)
    comparison = cometune.compare(solved, counted)
    noise = counted.summary["mean_relative_sigma"]
    print(
        f"{problem.stem} on {solved.summary['device']}\n"
        f"  solve      k = {solved.k:.6f} ± {solved.k_sigma:.6f}\n"
        f"  reference  k = {counted.k:.6f} ± {counted.k_sigma:.6f}, from {histories} histories in "
        f"{sum(counted.summary['seconds'].values()):.0f} s; its mean σ is "
        f"{100 * noise['meshes']:.2f}% for meshes and {100 * noise['pins']:.2f}% for pins\n"
        f"  they differ by {1e5 * (solved.k - counted.k):+.0f} pcm, and on average by "
        f"{comparison.meshes.mean_percent:.2f}% in mesh power and "
        f"{comparison.pins.mean_percent:.2f}% in pin power",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="+", type=Path, metavar="PROBLEM")
    parser.add_argument("--target-sigma", type=float, default=15, metavar="PCM")
    parser.add_argument("--seeds", type=int, help="set the scatter of k beside its σ instead")
    parser.add_argument("--histories", default="3e5", help="for each of the seeds")
    parser.add_argument(
        "--monte-carlo", metavar="HISTORIES", help="compare with `reference` instead"
    )
    options = parser.parse_args()
    if options.seeds is not None:
        for problem in options.problems:
            compare_seeds(problem, options.seeds, options.histories)
    elif options.monte_carlo is not None:
        for problem in options.problems:
            compare_with_monte_carlo(problem, options.monte_carlo)
    else:
        compare_with_references(options.problems, options.target_sigma)


if __name__ == "__main__":
    main()
