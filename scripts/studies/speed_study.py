#!/usr/bin/env python3
"""Times a core's solve on the GPU, and goes from the thesis' scheme to ours a factor at a time.

It needs a cache without profiles, and leaves there those of the thesis' scheme.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from dataset_settings import settings_of

import cometune
from cometune.study.cases import GOLD_TOLERANCE, solve_anyway

THESIS_SCHEME = {"method": "chebyshev", "precision": "single"}
THESIS_STOP = {"currents_epsilon": 3.16e-7, "eigenvalue_epsilon": 3.16e-7, "max_inner": 250}


def pin_error(results: cometune.Results, gold: cometune.Results) -> float:
    return cometune.compare(results, gold).pins.largest_percent / 100


def time_solves(problem: Path, gold: cometune.Results, tolerance: float, runs: int) -> float:
    """Prints each run, and returns the median of `seconds.solve`."""
    seconds = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            results = cometune.solve(
                problem, folder, device="cuda", tolerance=tolerance, **settings_of(problem)
            )
            whole = time.perf_counter() - start
        summary = results.summary
        seconds.append(summary["seconds"]["solve"])
        steps = ", ".join(f"{name} {value:.2f}" for name, value in summary["step_seconds"].items())
        print(f"  solve {seconds[-1]:.3f} s ({steps}); whole command {whole:.1f} s")
    print(
        f"  --tolerance {tolerance:g}, {summary['precision']} precision, profile "
        f"{summary['profile_match']}: {summary['applications']} applications and "
        f"{summary['low_order_applications']} of low order; largest pin error "
        f"{pin_error(results, gold):.1e}, stated {summary['estimated_error']['powers']:.1e}",
        flush=True,
    )
    return float(statistics.median(seconds))


def compare_with_unsplit(
    problem: Path, gold: cometune.Results, split: cometune.Profile, budget: float
) -> None:
    unsplit = cometune.tune(
        problem, device="cuda", no_symmetry=True, precision="double", budget=budget
    )
    kept = statistics.mean(response.stored_fraction for response in cometune.load_library(gold))
    print(
        f"Symmetry, in {split.accuracy}: an application takes {split.median_ms:.3f} ms "
        f"({split.kernel}) for {unsplit.median_ms:.3f} ({unsplit.kernel}), "
        f"{unsplit.median_ms / split.median_ms:.1f} times as fast; "
        f"the matrices are {1 / kept:.2f} times smaller"
    )


def run_thesis_scheme(
    label: str,
    problem: Path,
    gold: cometune.Results,
    tuning: dict[str, Any],
    most_seconds: float,
    no_symmetry: bool,
) -> None:
    """Only the iteration counts: planning and the low-order start are no part of that scheme."""
    scheme = THESIS_SCHEME | {"device": "cuda", "no_symmetry": no_symmetry}
    profile = cometune.tune(problem, fresh=True, force=True, **scheme, **tuning)
    most_applications = round(1e3 * most_seconds / profile.median_ms)
    stop = THESIS_STOP | {"max_applications": most_applications}
    results = solve_anyway(problem, settings_of(problem) | scheme | stop)
    summary = results.summary
    print(
        f"  {label}: {summary['kernel_description']}\n"
        f"    {profile.median_ms:.3f} ms an application; {summary['applications']} of them in "
        f"{summary['step_seconds']['iteration']:.2f} s; "
        f"{'converged' if results.converged else 'not converged'} at residual "
        f"{summary['residual']:.1e}; largest pin error {pin_error(results, gold):.1e}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", type=Path, metavar="PROBLEM")
    parser.add_argument("--tolerance", type=float, default=1e-6)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--budget", type=float, default=8, help="seconds for each tune")
    parser.add_argument(
        "--patience", type=float, default=60, help="seconds for each run of the thesis' scheme"
    )
    options = parser.parse_args()
    problem = options.problem

    gold = cometune.solve(
        problem, device="cuda", tolerance=GOLD_TOLERANCE, precision="double", **settings_of(problem)
    )
    summary = gold.summary
    print(f"{problem.stem} on {summary['device']}: k = {gold.k:.6f} ± {gold.k_sigma:.6f}")
    generating = summary["seconds"]["generate"]
    print(f"  {summary['generated_histories']:.1e} histories in {generating:.1f} s")
    split = cometune.tune(problem, device="cuda", budget=options.budget)
    seconds = time_solves(problem, gold, options.tolerance, options.runs)
    print(f"  median {seconds:.3f} s")
    compare_with_unsplit(problem, gold, split, options.budget)

    print("The thesis' scheme:", flush=True)
    most = options.patience
    tuning = {"budget": options.budget}
    chunked = {"budget": 2 * options.budget, "kernel": "chunked-l1"}
    run_thesis_scheme("its own kernel", problem, gold, chunked, most, no_symmetry=True)
    run_thesis_scheme("the tuned kernel", problem, gold, tuning, most, no_symmetry=True)
    run_thesis_scheme("and symmetry", problem, gold, tuning, most, no_symmetry=False)


if __name__ == "__main__":
    main()
