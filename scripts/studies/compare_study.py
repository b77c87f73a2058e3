#!/usr/bin/env python3
"""Counts the verdicts of `compare` on a planted slowdown, and on identical runs under load.

`planted` needs an idle machine. Its runs alternate between a workload and one of the same name
with 10% more matrices, and each is compared with its neighbour. `busy` repeats one workload while
a process spins on every core. Both leave the timing and the threshold at their defaults.
Runs that are in FOLDER already are not repeated, so a study can be made in several sittings.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import median

from cometune.installation import find_program

MATRICES = {
    "fast": {"rows": 128, "columns": 128, "vectors": 48},
    "slow": {"rows": 1024, "columns": 1024, "vectors": 1152},
}
# A GPU needs more matrices, or its time would be that of a launch.
GPU_FACTORS = {"fast": 200, "slow": 10}
USUAL_COUNT = 10
PLANTED_COUNT = 11
# With no tuning, every run times the same kernel.
ONE_ROW = ["--budget", "0", "--baselines", "none", "--skip", "energy,roofline"]


def run_bench(results: Path, matrix_count: int, device: str) -> Path:
    if results.exists():
        return results
    targets = []
    for name, matrix in MATRICES.items():
        target = results.with_name(f"{name}-{matrix_count}.json")
        count = matrix_count * (1 if device == "cpu" else GPU_FACTORS[name])
        workload = {"name": name, "matrices": [matrix | {"count": count}]}
        target.write_text(json.dumps(workload))
        targets.append(str(target))
    options = ["--device", device, "--cache", str(results.with_name("cache")), "--json", *ONE_ROW]
    results.write_bytes(subprocess.check_output([find_program(), "bench", *targets, *options]))
    return results


@contextmanager
def busy_cores() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            spinner = subprocess.Popen([sys.executable, "-c", "while True: pass"])
            stack.enter_context(spinner)
            stack.callback(spinner.kill)
        yield


def print_verdicts(title: str, pairs: Iterable[tuple[Path, Path]]) -> None:
    rows = defaultdict(list)
    for old, new in pairs:
        words = [find_program(), "compare", str(old), str(new), "--json"]
        answer = subprocess.run(words, stdout=subprocess.PIPE, check=False).stdout
        for row in json.loads(answer)["results"]:
            rows[row["name"]].append(row)
    print(title)
    for name, findings in rows.items():
        verdicts = Counter(row["verdict"] for row in findings).most_common()
        changes = [100 * (row["ratio"] - 1) for row in findings]
        print(
            f"  {name}, {median(row['old_ms'] for row in findings):.3g} ms, {len(findings)} pairs, "
            f"changes from {min(changes):+.1f}% to {max(changes):+.1f}%: "
            + ", ".join(f"{count} {verdict}" for verdict, count in verdicts)
        )


def study_planted(folder: Path, pairs: int, device: str) -> None:
    runs = [
        run_bench(
            folder / f"idle-{index}.json", PLANTED_COUNT if index % 2 else USUAL_COUNT, device
        )
        for index in range(pairs + 1)
    ]
    usual = runs[::2]
    planted = runs[1::2]
    neighbours = [*zip(usual, planted, strict=False), *zip(usual[1:], planted, strict=False)]
    print_verdicts("10% more work, on an idle machine", neighbours)
    print_verdicts("The same work, on an idle machine", [*pairwise(usual), *pairwise(planted)])


def study_busy(folder: Path, pairs: int, device: str) -> None:
    with busy_cores():
        runs = [
            run_bench(folder / f"busy-{index}.json", USUAL_COUNT, device)
            for index in range(pairs + 1)
        ]
    print_verdicts("The same work, with every core busy", pairwise(runs))


def main() -> None:
    studies = {"planted": study_planted, "busy": study_busy}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="for the runs' results")
    parser.add_argument("--pairs", type=int, default=20)
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    studies[options.study](options.folder, options.pairs, options.device)


if __name__ == "__main__":
    main()
