#!/usr/bin/env python3
"""Solves a square core, and one of the same assemblies with about ten times the meshes."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import yaml

import cometune


def twice_as_wide(rows: list[str]) -> list[str]:
    """Each assembly becomes four."""
    wide = [" ".join(f"{symbol} {symbol}" for symbol in row.split()) for row in rows]
    return [row for row in wide for _ in range(2)]


def enlarged(problem: Path) -> dict[str, Any]:
    """Twice as wide and 2.5 times as high. The meshes keep their sizes, and so their responses."""
    document: dict[str, Any] = yaml.safe_load(problem.read_text(encoding="utf-8"))
    document["materials"] = str(problem.resolve().parent / document["materials"])
    for layer in document["core"]["layers"]:
        meshes = int(2.5 * layer["meshes"] + 0.5)
        layer["height"] = round(layer["height"] * meshes / layer["meshes"], 9)
        layer["meshes"] = meshes
        layer["map"] = twice_as_wide(layer["map"])
    return document


def measure(problem: Path, options: dict[str, Any]) -> list[float]:
    cometune.generate(problem, **options)
    results = cometune.solve(problem, no_audit=True, **options)
    summary = results.summary
    return [
        len(results.meshes.power),
        summary["applications"],
        summary["low_order_applications"],
        summary["seconds"]["solve"],
        summary["ranks"][0]["peak_bytes"] / 1e9,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem", type=Path, metavar="PROBLEM")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--histories", default="2e6")
    parser.add_argument("--space", type=int)
    parser.add_argument("--angle", type=int)
    options = vars(parser.parse_args())
    problem = options.pop("problem")

    small = measure(problem, options)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "enlarged.yaml")
        file.write_text(yaml.safe_dump(enlarged(problem)), encoding="utf-8")
        large = measure(file, options)
    print(f"{'':<24}{problem.stem:>12}{'enlarged':>12}{'ratio':>8}")
    names = ["meshes", "applications", "low-order applications", "seconds to solve", "peak host GB"]
    for name, before, after in zip(names, small, large, strict=True):
        print(f"{name:<24}{before:>12.5g}{after:>12.5g}{after / before:>8.1f}")


if __name__ == "__main__":
    main()
