#!/usr/bin/env python3
"""Sets ranks that share one device beside one rank, and projects to a device for each.

PERIODIC is PROBLEM with periodic faces, which one rank then sends to itself. The exit status is 1
if any run disagrees with the plain one.
"""

import argparse
import sys
from pathlib import Path

import cometune
from cometune.results import Results
from cometune.study.cases import solve_anyway

# Two solves that each meet the default tolerance of 1e-7, on estimates of their errors.
AGREEMENT = 5e-7

# Assumed, not measured: what one PCIe 4 link carries each way.
LINK_BYTES_PER_SECOND = 25e9


def report(label: str, results: Results, plain: Results) -> bool:
    """Prints a run, and says whether it agrees with the plain one."""
    k_error = abs(results.k / plain.k - 1)
    pin_error = cometune.compare(results, plain).pins.largest_percent / 100
    summary = results.summary
    print(
        f"{label:<20}{summary['exchange']:>9}{results.k:>16.12f}{k_error:>10.1e}{pin_error:>11.1e}"
        f"{summary['applications']:>14}{summary['seconds']['solve']:>9.2f}",
        flush=True,
    )
    return max(k_error, pin_error) <= AGREEMENT


def step_seconds(results: Results) -> float:
    return float(results.summary["step_seconds"]["iteration"] / results.summary["applications"])


def project(plain: Results, looped: Results, divided: list[Results]) -> None:
    whole = step_seconds(plain)
    looped_bytes = looped.summary["ranks"][0]["bytes_per_application"]
    print(
        f"Measured: a step of power iteration takes {1e3 * whole:.3f} ms, and "
        f"{1e3 * step_seconds(looped):.3f} ms with {looped_bytes / 1e6:.2f} MB sent to itself"
    )
    splitting = max(step_seconds(looped) - whole, 0)
    for results in divided:
        ranks = results.summary["ranks"]
        share = max(rank["meshes"] for rank in ranks) / sum(rank["meshes"] for rank in ranks)
        sent = max(rank["bytes_per_application"] for rank in ranks)
        seconds = share * whole + splitting * max(sent / looped_bytes, 1)
        seconds += sent / LINK_BYTES_PER_SECOND
        print(
            f"Measured: of {len(ranks)} ranks, one has at most {share:.1%} of the meshes and sends "
            f"{sent / 1e6:.2f} MB a step\n"
            f"  Projected, not run: {len(ranks)} devices take {1e3 * seconds:.3f} ms a step, a "
            f"speed-up of {whole / seconds:.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", type=Path, metavar="PROBLEM")
    parser.add_argument("periodic", type=Path, metavar="PERIODIC")
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument("--exchange", default="nccl", help="for the rank that sends to itself")
    parser.add_argument("--histories", default="2e6")
    parser.add_argument("--steps", type=int, default=500, help="of power iteration on PERIODIC")
    given = parser.parse_args()
    options = {"device": given.device, "histories": given.histories, "no_audit": True}

    alone = cometune.solve(given.problem, **options)
    print(f"{alone.title}, on {alone.summary['device']}; differences are relative")
    print(
        f"{'':<20}{'exchange':>9}{'k':>16}{'in k':>10}{'worst pin':>11}{'applications':>14}"
        f"{'seconds':>9}"
    )
    agreed = report("1 rank", alone, alone)
    divided = []
    for count in (2, 4):
        launcher = ["mpirun", "-n", str(count)]
        divided.append(cometune.solve(given.problem, launcher=launcher, **options))
        agreed &= report(f"{count} ranks", divided[-1], alone)

    options |= {"method": "power", "max_applications": given.steps}
    plain = solve_anyway(given.periodic, options)
    report("periodic, power", plain, plain)
    looped = solve_anyway(given.periodic, options | {"exchange": given.exchange})
    agreed &= report("  sending to itself", looped, plain)
    project(plain, looped, divided)
    sys.exit(0 if agreed else f"a run differs from the plain one by more than {AGREEMENT:g}")


if __name__ == "__main__":
    main()
