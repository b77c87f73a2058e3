#!/usr/bin/env python3
"""Counts how often the truth lies within `k_bound` and `pin_bound`, with default settings.

The truth is a problem's own reference value for k where it has one, and otherwise `reference`. An
error is given in units of the bound, after that has been widened by twice the truth's own σ.
"""

import argparse
import json
import math
import tempfile
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from random_cores import random_core

import cometune


@dataclass
class Outcome:
    row: str
    k_error: float | None = None
    pin_error: float | None = None


def in_bounds(difference: float, bound: float, sigma: float) -> float:
    rounding = 1e-12
    return abs(difference) / math.hypot(bound, 2 * sigma, rounding)


def judge(problem: Path, histories: str, orders: list[int]) -> Outcome:
    stated = dict(zip(("space", "angle"), orders, strict=False))
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as cache:
        try:
            solved = cometune.solve(problem, None, cache=cache, **stated)
            seconds = time.perf_counter() - start
            truth = cometune.reference(problem, histories=histories, seed=2)
        except cometune.CometuneError as error:
            return Outcome(f"{problem.stem:<30}{error}")
    summary = solved.summary
    true = summary.get("reference", {"k": truth.k, "sigma": truth.k_sigma})
    method = "Monte Carlo"
    if "expansion" in summary:
        method = "{space}, {angle}, {face_groups}".format(**summary["expansion"])
    outcome = Outcome(f"{problem.stem:<30}{method:>12}{seconds:>8.1f}{solved.k:>9.5f}")
    if solved.k_bound is not None:
        difference = solved.k - true["k"]
        sigma = true.get("sigma") or 0
        outcome.k_error = in_bounds(difference, solved.k_bound, sigma)
        outcome.row += f"{1e5 * difference:>+8.0f}{1e5 * solved.k_bound:>8.0f}{1e5 * sigma:>8.0f}"
    if solved.pin_bound is not None:
        peak = summary["powers"]["highest_pin"]["power"]
        true_peak = truth.summary["powers"]["highest_pin"]
        difference = 1 - true_peak["power"] / peak
        sigma = true_peak.get("sigma", 0) / peak
        outcome.pin_error = in_bounds(difference, solved.pin_bound, sigma)
        outcome.row += f"{difference:>+8.2%}{solved.pin_bound:>8.2%}{sigma:>8.2%}"
    return outcome


def print_count(name: str, errors: list[float | None]) -> None:
    known = [error for error in errors if error is not None]
    print(
        f"{name} holds for {sum(error <= 1 for error in known)} of {len(known)}, and "
        f"{len(errors) - len(known)} have none; the largest error is {max(known):.2f} bounds"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*", type=Path, metavar="PROBLEM")
    parser.add_argument("--cores", type=int, default=0, help="the number of random cores")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--histories", default="1e8", help="for `reference`")
    parser.add_argument(
        "--orders", type=int, nargs=2, default=[], help="of space and angle; COMET then answers"
    )
    parser.add_argument("--jobs", type=int, default=1, help="problems to run at once")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # the table shows a missed target
    columns = "".join(f"{name:>8}" for name in ("error", "bound", "its σ"))
    print(f"{'':<30}{'expansion':>12}{'seconds':>8}{'k':>9}{columns}{columns}")
    print(f"{'of k, in pcm':>83}{'of the highest pin':>24}")
    judge_one = partial(judge, histories=options.histories, orders=options.orders)
    outcomes = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(options.jobs) as pool:
        problems = list(options.problems)
        for seed in range(options.first_seed, options.first_seed + options.cores):
            problems.append(Path(folder, f"random-{seed}.yaml"))
            problems[-1].write_text(json.dumps(random_core(seed)), encoding="utf-8")
        for outcome in pool.map(judge_one, problems):
            print(outcome.row, flush=True)
            outcomes.append(outcome)
    print_count("k_bound", [outcome.k_error for outcome in outcomes])
    print_count("pin_bound", [outcome.pin_error for outcome in outcomes])


if __name__ == "__main__":
    main()
