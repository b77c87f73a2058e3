#!/usr/bin/env python3
"""Scans a bank through C5G7 in 3-D, and sets its cost and worth beside `solve` and `reference`."""

import argparse
import math
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import cometune
from cometune import Layer, Problem

POSITIONS = 40


def with_bank(problem: Problem) -> Problem:
    """The rods of the inner assembly move through the fuel, and all others stay above it."""
    core, (*_, reflector) = problem.core, problem.core.layers or []
    legend = {**core.legend, "A": {"fill": "uo2_assembly", "rodded": "uo2_rodded", "bank": "A"}}
    layers = [Layer(42.84, ["A M W", "M U W", "W W W"], meshes=3), reflector]
    core = replace(core, legend=legend, layers=layers, banks={"A": 20})
    return replace(problem, core=core, reference=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", type=Path, metavar="C5G7-RODDED")
    parser.add_argument("--histories", default="2e7", help="for `reference`")
    options = parser.parse_args()
    problem = with_bank(Problem.read(options.problem))
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        start = time.perf_counter()
        device = cometune.solve(problem, cache=one).summary["device"]
        middle = time.perf_counter()
        scan = cometune.scan(problem, "A", positions=np.linspace(42.84, 0, POSITIONS), cache=other)
        alone, scanned = middle - start, time.perf_counter() - middle
    print(f"From an empty cache on {device}, one solve takes {alone:.1f} s.")
    print(f"{POSITIONS} positions take {scanned:.1f} s, or {scanned / alone:.2f} times as long.")
    steps = np.diff(scan.worth_pcm)
    worth = scan.worth_pcm[-1]
    print(f"The worth is {worth:.0f} pcm, in steps of {steps.min():+.1f} to {steps.max():+.1f}.")
    print(f"The bound of k at the middle position is {1e5 * np.nanmax(scan.k_bound):.0f} pcm.")
    print("position        k  reference  difference, pcm")
    for index in (5, 22, 36):
        bank = {"A": scan.position[index]}
        true = cometune.reference(problem, bank=bank, histories=options.histories, seed=index)
        print(
            f"{scan.position[index]:8.2f}{scan.k[index]:9.5f}{true.k:11.5f}"
            f"{1e5 * (scan.k[index] - true.k):+9.0f} with σ "
            f"{1e5 * math.hypot(scan.k_sigma[index], true.k_sigma):.0f}"
        )


if __name__ == "__main__":
    main()
