#!/usr/bin/env python3
"""Sets the kernels beside the vendors' calls on shapes that users bring, from an empty cache.

table   the default plan on 15 shapes, plain and transposed, on a GPU
random  the default plan against cuBLAS and against the tuned plan, on 60 seeded shapes
numbers fp16, bf16, complex and FP64 matrices, on a GPU
fields  `bench` with default settings on twelve workloads from other fields
core    small matrices on one CPU core, in its cache and beyond it
"""

import argparse
import json
import math
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from field_workloads import Document, batch, field_workloads

from cometune.installation import find_program

TABLE = [
    *(batch(4, 4, 1e6), batch(8, 8, 1e6), batch(16, 16, 5e5), batch(32, 32, 2.5e5)),
    *(batch(64, 64, 65_536), batch(256, 256, 4096)),
    *(batch(9, 9, 1, 4e6), batch(35, 35, 1, 1e6), batch(20, 56, 1, 1e6)),
    *(batch(128, 4096, 512, 4), batch(1408, 2048, 64, 12), batch(16, 8192, 128)),
    *(batch(32, 1_000_000), batch(1_000_000, 32), batch(8192, 8192)),
]
QUICK = ["--baseline-budget", "0.3", "--time", "0.05", "--skip", "energy"]
DEFAULT_PLAN = ["--device", "cuda", "--budget", "0", "--baselines", "cublas-direct", *QUICK]


@dataclass
class Outcome:
    name: str
    plan: Document
    ours: Document
    rival: Document | None  # the fastest baseline, whether or not it meets the class
    rows: list[Document]

    def speedup(self, row: Document) -> float:
        return float(self.rival["total_ms"] / row["total_ms"]) if self.rival else math.nan


def named(shape: Document, **more: str) -> Document:
    name = "{rows}x{columns}, {count} x {vectors}".format(**shape)
    return {"name": " ".join([name, *more.values()]), "matrices": [shape], **more}


def bench(workloads: Iterable[Document], *options: str) -> tuple[list[Outcome], float, str]:
    """Also returns the command's seconds, and the device with its copy bandwidth."""
    with tempfile.TemporaryDirectory() as scratch:
        files: list[Path] = []
        for workload in workloads:
            files.append(Path(scratch, f"{len(files)}.json"))
            files[-1].write_text(json.dumps(workload, separators=(",", ":")), encoding="utf-8")
        words = [find_program(), "bench", *files, "--json", "--cache", scratch, *options]
        start = time.perf_counter()
        run = json.loads(subprocess.check_output([str(word) for word in words]))
        seconds = time.perf_counter() - start
    outcomes = []
    for facts in run["workloads"]:
        rows = [row for row in run["results"] if row["workload"] == facts["workload"]]
        rivals = [row for row in rows if row["role"] == "baseline"]
        rival = min(rivals, key=lambda row: row["total_ms"], default=None)
        ours = next(row for row in rows if row["ours"])
        outcomes.append(Outcome(facts["workload"], rows[0], ours, rival, rows))
    device = f"{run['provenance']['device']}, copying {run['ceilings']['copy_gbps']:.0f} GB/s"
    return outcomes, seconds, device


def print_default_plans(workloads: Iterable[Document], *options: str) -> None:
    outcomes, _, device = bench(workloads, *DEFAULT_PLAN, *options)
    print(f"\n{device}\n{'':<42} floor ms  plan ms  x cuBLAS  ours of floor  planning ms  error")
    for one in outcomes:
        share = one.ours["copy_bandwidth_fraction"]
        print(
            f"{one.name:<42}{share * one.ours['median_ms']:9.4f}{one.plan['median_ms']:9.4f}"
            f"{one.speedup(one.plan):10.2f}{share:15.0%}"
            f"{one.plan['choosing_ms'] + one.plan['planning_ms']:13.2f}  {one.plan['error']:.0e}"
            f"  {one.plan['kernel']}",
            flush=True,
        )


def study_table(_seed: int) -> None:
    print_default_plans(map(named, TABLE))
    print_default_plans(map(named, TABLE), "--transposed")


def study_numbers(_seed: int) -> None:
    shapes = [batch(64, 64, 65_536), batch(256, 256, 4096)]
    kinds = [named(shape, numbers=kind) for kind in ("fp16", "bf16", "complex") for shape in shapes]
    print_default_plans(kinds)
    print_default_plans(kinds, "--transposed")
    wide = [named(shape, numbers=kind) for kind in ("real", "complex") for shape in shapes]
    print_default_plans(wide, "--accuracy", "fp64")


def random_shapes(seed: int) -> Iterator[Document]:
    """Sizes and bytes are log-uniform. Every other shape is one shared matrix."""
    draw = random.Random(seed)
    for index in range(60):
        rows, columns = (round(4096 ** draw.random()) for _ in range(2))
        numbers = 0.2e9 * 10 ** draw.random() / 4
        entries = rows * columns
        if index % 2:
            yield named(batch(rows, columns, 1, (numbers - entries) / (rows + columns)))
        else:
            yield named(batch(rows, columns, numbers / (entries + rows + columns)))


def study_random(seed: int) -> None:
    defaults, _, device = bench(random_shapes(seed), *DEFAULT_PLAN)
    tuning = ["--device", "cuda", "--budget", "1", "--baselines", "none", *QUICK]
    tuned, _, _ = bench(random_shapes(seed), *tuning)
    print(f"{device}, seed {seed}\n{'':<30}  plan ms  x cuBLAS  of floor  / tuned")
    speedups, losses = [], []
    for one, best in zip(defaults, tuned, strict=True):
        speedups.append(one.speedup(one.plan))
        losses.append(one.plan["median_ms"] / best.plan["median_ms"])
        print(
            f"{one.name:<30}{one.plan['median_ms']:9.4f}{speedups[-1]:10.2f}"
            f"{one.plan['copy_bandwidth_fraction']:10.0%}{losses[-1]:9.2f}"
            f"  {one.plan['kernel']}, tuned {best.plan['kernel']}"
        )
    print(
        f"Over cuBLAS: least {min(speedups):.2f}, geometric mean {geometric_mean(speedups):.2f}. "
        f"Within 15% of the tuned plan: {sum(loss <= 1.15 for loss in losses)} of {len(losses)}."
    )


def study_fields(_seed: int) -> None:
    print(f"{'':<16} bench s  ours ms  x the best baseline")
    for workload in field_workloads():
        (one,), seconds, device = bench([workload])
        print(
            f"{one.name:<16}{seconds:8.1f}{one.ours['median_ms']:9.4f}{one.speedup(one.ours):8.2f}"
            f"  {one.ours['kernel']} against {one.rival['kernel'] if one.rival else 'none'}",
            flush=True,
        )
    print(device)


def study_core(_seed: int) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    shapes = [
        shape
        for numbers in (1e5, 3e7)
        for size in (4, 5, 6, 8, 9, 12, 16, 20, 24, 32)
        for shape in (
            batch(size, size, numbers / (size * (size + 2))),
            batch(size, size, 1, numbers / (2 * size)),
        )
    ]
    rivals = ("libxsmm", "mkl", "openblas-direct")
    options = ["--device", "cpu", "--budget", "0", "--baselines", ",".join(rivals), "--time", "0.3"]
    outcomes, _, device = bench(map(named, shapes), *options, "--baseline-budget", "0.5")
    print(f"{device}\n{'':<24}  ours ms", *(f"{'x ' + rival:>18}" for rival in rivals))
    for one in outcomes:
        best = {row["kernel"]: min(row["rounds_ms"]) for row in one.rows}
        ours = min(one.ours["rounds_ms"])
        ratios = (f"{best.get(rival, math.nan) / ours:18.2f}" for rival in rivals)
        print(f"{one.name:<24}{ours:9.4f}", *ratios, f" {one.ours['kernel']}")


STUDIES = {
    "table": study_table,
    "random": study_random,
    "numbers": study_numbers,
    "fields": study_fields,
    "core": study_core,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--seed", type=int, default=1, help="of the random shapes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as no_profiles:
        os.environ["COMETUNE_SHIPPED_PROFILES"] = no_profiles
        STUDIES[options.study](options.seed)


if __name__ == "__main__":
    main()
