"""Every row of the runs, for a spreadsheet."""

from pathlib import Path

from cometune.files import Outputs
from cometune.report.runs import Entry, Run, describe
from cometune.tables import write_rows

FIELDS = (
    *("workload", "accuracy", "role", "kernel", "median_ms", "update_ms", "error", "bias"),
    *("meets_class", "applications_per_second", "gflops", "effective_gbps", "least_bytes"),
    *("roofline_fraction", "copy_bandwidth_fraction", "plan_bytes", "joules", "core_mhz"),
)


def cells_of(run: Run, row: Entry) -> list[object]:
    figures = [row[field] for field in FIELDS]
    return [run.device, row["name"], *figures, *row["interval_ms"], describe(row)]


def write_table(outputs: Outputs, runs: list[Run], file: Path) -> None:
    write_rows(
        outputs,
        file,
        ["device", "name", *FIELDS, "low_ms", "high_ms", "settings"],
        (cells_of(run, row) for run in runs for workload in run.workloads for row in workload.rows),
    )
