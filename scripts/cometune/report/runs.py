"""Reads the JSON that `cometune bench` writes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cometune.errors import InputError

FORMAT = "cometune-bench"
FORMAT_VERSION = 1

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
        """The tuned row, our best and the baselines; failing those, each kernel's fastest."""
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


def read_run(file: Path) -> Run:
    try:
        document = json.loads(file.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"cannot read {file}: it is cut short, or is not JSON") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{file} does not hold the results of `cometune bench -o FILE`")

    def rows_of(facts: Entry, kind: str) -> list[Entry]:
        return [row for row in document[kind] if row["name"].rpartition("/")[0] == facts["name"]]

    try:
        if document["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{file} has format version {document['format_version']}, "
                f"and this Cometune reads up to {FORMAT_VERSION}"
            )
        workloads = [
            Workload(facts, rows_of(facts, "results"), rows_of(facts, "failures"))
            for facts in document["workloads"]
        ]
        return Run(document["provenance"], document["ceilings"], workloads)
    except (KeyError, TypeError) as error:
        raise InputError(f"{file} is damaged at {error}") from error
