"""Every row of the runs, for a spreadsheet."""

import csv
from pathlib import Path

from cometune.files import staged
from cometune.report.runs import Run, describe

FIELDS = (
    *("workload", "accuracy", "role", "kernel", "median_ms", "update_ms", "error", "bias"),
    *("meets_class", "applications_per_second", "gflops", "effective_gbps", "least_bytes"),
    *("roofline_fraction", "copy_bandwidth_fraction", "plan_bytes", "joules", "core_mhz"),
)


def as_cell(value: object) -> object:
    """Keeps a spreadsheet from running a name as a formula."""
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value


def write_table(runs: list[Run], file: Path) -> None:
    with staged(file) as stage, stage.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream)
        writer.writerow(["device", "name", *FIELDS, "low_ms", "high_ms", "settings"])
        for run in runs:
            for row in (row for workload in run.workloads for row in workload.rows):
                cells = [run.device, row["name"], *(row[field] for field in FIELDS)]
                writer.writerow(map(as_cell, [*cells, *row["interval_ms"], describe(row)]))
