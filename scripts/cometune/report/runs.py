"""Reads the JSON that `cometune bench` writes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cometune.stored import open_json

Entry = dict[str, Any]


@dataclass(frozen=True)
class Workload:
    facts: Entry
    rows: list[Entry]
    failures: list[Entry]

    @property
    def name(self) -> str:
        return str(self.facts["name"])

    def standings(self) -> list[Entry]:
        """The tuned row, our best and all rivals; failing those, each kernel's fastest."""
        chosen = [r for r in self.rows if r["role"] != "candidate" or r["name"].endswith("/ours")]
        slowest_first = sorted(self.rows, key=lambda row: -row["median_ms"])
        return chosen or list({row["kernel"]: row for row in slowest_first}.values())

    def omissions(self) -> list[str]:
        return [f"{entry['kernel']}: {entry['reason']}" for entry in self.facts["not_run"]] + [
            f"{describe(row)}: {row['outcome']}: {row['message']}" for row in self.failures
        ]


@dataclass(frozen=True)
class Run:
    provenance: dict[str, str]
    ceilings: dict[str, float | None]
    workloads: list[Workload]

    @property
    def device(self) -> str:
        return self.provenance["device"]


def describe(row: Entry) -> str:
    settings = ", ".join(f"{knob}={value}" for knob, value in row["settings"].items())
    return f"{row['kernel']} ({settings})" if settings else str(row["kernel"])


def is_users(row: Entry) -> bool:
    return "kernel_digest" in row


def read_run(file: Path) -> Run:
    with open_json(file, "cometune-bench", 1) as document:

        def rows_of(facts: Entry, kind: str) -> list[Entry]:
            name = facts["name"]
            return [row for row in document[kind] if row["name"].rpartition("/")[0] == name]

        workloads = [
            Workload(facts, rows_of(facts, "results"), rows_of(facts, "failures"))
            for facts in document["workloads"]
        ]
        return Run(document["provenance"], document["ceilings"], workloads)
