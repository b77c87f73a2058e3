"""Twelve workloads from other fields, sized for a large GPU."""

import random
from collections.abc import Iterator
from itertools import product
from typing import Any

Document = dict[str, Any]


def batch(rows: int, columns: int, count: float = 1, vectors: float = 1) -> Document:
    return {"rows": rows, "columns": columns, "count": int(count), "vectors": int(vectors)}


def experts(tokens: int) -> Document:
    """A mixture of 64 experts, of which each token takes six."""
    rows, columns = 1408, 2048
    routing = random.Random(1)
    chosen = [(token, expert) for token in range(tokens) for expert in routing.sample(range(64), 6)]
    return {
        "matrices": [batch(rows, columns, 64, 0)],
        "products": [
            {"matrix": expert, "from": token * columns, "to": place * rows}
            for place, (token, expert) in enumerate(chosen)
        ],
    }


def stencil_blocks(side: int = 48, unknowns: int = 5) -> Document:
    """A block-sparse matrix: each cell of a cube is coupled to itself and its six neighbours."""
    strides = (side * side, side, 1)
    pairs = []
    for cell, place in enumerate(product(range(side), repeat=3)):
        below = [cell - stride for at, stride in zip(place, strides, strict=True) if at > 0]
        above = [cell + stride for at, stride in zip(place, strides, strict=True) if at < side - 1]
        pairs += [(source, cell) for source in sorted([*below, cell, *above])]
    return {
        "matrices": [batch(unknowns, unknowns, len(pairs), 0)],
        "products": [
            {"matrix": block, "from": unknowns * source, "to": unknowns * cell}
            for block, (source, cell) in enumerate(pairs)
        ],
    }


def multipoles(side: int = 16, terms: int = 296) -> Document:
    """One level of the fast multipole method: a matrix for each offset between distant boxes."""

    def targets(shift: int) -> list[int]:
        """The boxes along an axis whose source exists and has a parent that touches theirs."""
        inside = range(max(0, -shift), min(side, side - shift))
        return [box for box in inside if abs((box + shift) // 2 - box // 2) < 2]

    def start(x: int, y: int, z: int) -> int:
        return terms * ((x * side + y) * side + z)

    shifts = [shift for shift in product(range(-3, 4), repeat=3) if not set(shift) <= {-1, 0, 1}]
    runs = []
    for matrix, shift in enumerate(shifts):
        along = targets(shift[2])
        step = terms * (along[1] - along[0])
        for x, y in product(targets(shift[0]), targets(shift[1])):
            to = start(x, y, along[0])
            run = {"matrix": matrix, "from": to + start(*shift), "to": to, "count": len(along)}
            runs.append(run | {"from_step": step, "to_step": step})
    return {"matrices": [batch(terms, terms, len(shifts), 0)], "products": runs}


def field_workloads() -> Iterator[Document]:
    changing = {"applications_per_update": 1}
    yield {"name": "dg-35x35", "matrices": [batch(35, 35, 1, 1e6)]}
    yield {"name": "dg-20x56", "matrices": [batch(20, 56, 1, 1e6)]}
    yield {"name": "jacobi-4x4", "matrices": [batch(4, 4, 1e6)]}
    yield {"name": "jacobi-32x32", "matrices": [batch(32, 32, 5e5)]}
    yield {"name": "jacobi-mixed", "matrices": [batch(size, size, 3e4) for size in range(4, 33)]}
    yield {"name": "gqa-decode-pv", "matrices": [batch(128, 4096, 512, 4)]} | changing
    yield {"name": "lora-shrink", "matrices": [batch(16, 8192, 128)]}
    yield {"name": "krylov-dots", "matrices": [batch(32, 1_000_000)]} | changing
    yield {"name": "moe-8-tokens"} | experts(8)
    yield {"name": "moe-128-tokens"} | experts(128)
    yield {"name": "bsr-7pt-5x5"} | stencil_blocks()
    yield {"name": "fmm-m2l"} | multipoles()
