#!/usr/bin/env python3
"""Sets sectors beside their whole cores: C5G7's assemblies in each kind, and the model PWR's time.

A sector and its whole core share their responses, so they should agree to the iteration's error.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import cometune
from cometune import Problem

# C5G7 itself has its lines of symmetry along the edges of assemblies.
QUARTERS = {
    "edges": ["U M W", "M U W", "W W W"],
    "middles": ["U M U W", "M U M W", "U M W W", "W W W W"],
}
SECTORS = [("quarter", "mirrored"), ("quarter", "rotational"), ("eighth", "mirrored")]


def unfolded(quarter: Sequence[str], through: str) -> list[str]:
    first = int(through == "middles")
    rows = [" ".join(row.split()[first:][::-1] + row.split()) for row in quarter]
    return rows[first:][::-1] + rows


def with_core(problem: Problem, **changes: Any) -> Problem:
    return replace(problem, core=replace(problem.core, **changes), reference=None)


def study_c5g7(datasets: Path, cache: str) -> None:
    c5g7 = with_core(Problem.read(datasets / "c5g7-2d.yaml"), boundary={"sides": "vacuum"})
    options = {"space": 4, "angle": 2, "histories": 3e6, "no_audit": True, "cache": cache}
    print(f"{'C5G7':<40}{'meshes':>7}{'k':>11}{'Δk, pcm':>9}{'largest pin difference':>24}")
    for through, quarter in QUARTERS.items():
        whole = cometune.solve(with_core(c5g7, map=unfolded(quarter, through)), None, **options)
        print(f"{'whole':<40}{len(whole.meshes):>7}{whole.k:>11.7f}")
        for sector, kind in SECTORS:
            rows = quarter
            if sector == "eighth":
                rows = [" ".join(["."] * n + row.split()[n:]) for n, row in enumerate(quarter)]
            symmetry = {"sector": sector, "kind": kind, "through": through}
            part = cometune.solve(with_core(c5g7, map=rows, symmetry=symmetry), None, **options)
            errors = cometune.compare(part, whole)
            print(
                f"{f'  {kind} {sector} through {through}':<40}{len(part.meshes):>7}{part.k:>11.7f}"
                f"{errors.delta_k_pcm:>9.3f}{errors.pins.largest_percent / 100:>24.1e}"
            )


def quarter_of(problem: Problem) -> Problem:
    """The south-eastern one of a core with an odd number of rows and columns."""
    layers = []
    for layer in problem.core.layers or []:
        middle = len(layer.map) // 2
        rows = [" ".join(str(row).split()[middle:]) for row in layer.map[middle:]]
        layers.append(replace(layer, map=rows))
    symmetry = {"sector": "quarter", "kind": "mirrored", "through": "middles"}
    return with_core(problem, layers=layers, symmetry=symmetry)


def study_pwr(datasets: Path, cache: str) -> None:
    whole = Problem.read(datasets / "pwr-core.yaml")
    # The time of a solve does not depend on the histories.
    options = {"histories": 1e6, "cache": cache}
    cometune.generate(whole, **options)
    print("pwr-core, from stored responses and without the audit")
    for name, problem in [("whole", whole), ("quarter", quarter_of(whole))]:
        start = time.perf_counter()
        results = cometune.solve(problem, None, no_audit=True, **options)
        seconds = time.perf_counter() - start
        print(
            f"  {name:<8}{len(results.meshes):>5} meshes, k = {results.k:.7f}, solve "
            f"{results.summary['seconds']['solve']:.1f} s, all {seconds:.1f} s, "
            f"on {results.summary['device']}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, metavar="FOLDER")
    datasets = parser.parse_args().datasets
    with tempfile.TemporaryDirectory() as cache:
        study_c5g7(datasets, cache)
        study_pwr(datasets, cache)


if __name__ == "__main__":
    main()
