#!/usr/bin/env python3
"""Times the compiled module as a user of Python meets it, with no tuned profile.

calls       what a call costs beside its kernel, on a GPU (needs PyTorch and CuPy)
table       gemv_batched beside torch.bmm and cupy.matmul, on 15 row-major shapes (the same)
cpu         gemv_batched beside numpy.matmul
reshuffles  twenty reshuffles of a core with one `Solver`
unaudited   the same without the audit, and so without bounds
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from shapes_study import TABLE

import cometune
from cometune.kernels import Plan, gemv_batched

Call = Callable[[], Any]


def seconds_in_turns(
    calls: Mapping[str, Call], repeats: int, wait: Call = lambda: None, rounds: int = 9
) -> dict[str, float]:
    """Medians for one call. The calls take turns, so that a drift of the clocks hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds + 1):
        for name, call in calls.items():
            wait()
            start = time.perf_counter()
            for _ in range(repeats):
                call()
            wait()
            times[name].append((time.perf_counter() - start) / repeats)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}


def print_calls() -> None:
    import cupy
    import torch

    print(f"{torch.cuda.get_device_name()}; µs for a call on 8 x 8 matrices, back to back")
    for count in (16, 1_000_000):
        a, x, y = (torch.rand(count, *shape, device="cuda") for shape in ((8, 8), (8,), (8,)))
        calls: dict[str, Call] = {"torch.bmm": partial(torch.bmm, a, x[..., None])}
        for library, convert in (("PyTorch", torch.as_tensor), ("CuPy", cupy.asarray)):
            matrices, vectors, out = map(convert, (a, x, y))
            plan = Plan(matrices, vectors)
            calls[f"{library}: plan(x, out=y)"] = partial(plan, vectors, out=out)
            calls[f"{library}: plan(x)"] = partial(plan, vectors)
            calls[f"{library}: gemv_batched(a, x)"] = partial(gemv_batched, matrices, vectors)
        launches = 200
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            for _ in range(launches):
                gemv_batched(a, x, out=y)
        kernel = seconds_in_turns({"": graph.replay}, 1, torch.cuda.synchronize)[""] / launches
        print(f"{count} matrices: the kernel takes {1e6 * kernel:.1f} in a CUDA graph")
        for name, seconds in seconds_in_turns(calls, launches, torch.cuda.synchronize).items():
            print(f"  {name:<28} {1e6 * seconds:7.1f}, or {1e6 * (seconds - kernel):+.1f}")


def vendor_calls(multiply: Callable[[Any, Any], Any], a: Any, x: Any) -> dict[str, Call]:
    """Both ways of writing the product."""
    return {
        "a x": partial(multiply, a, x.swapaxes(1, 2)),
        "x a": partial(multiply, x, a.swapaxes(1, 2)),
    }


def print_table() -> None:
    import cupy
    import torch

    print(f"{torch.cuda.get_device_name()}; PyTorch {torch.__version__}, CuPy {cupy.__version__}")
    print(f"{'':<28} ms  x torch.bmm  x cupy.matmul  error    kernel")
    for shape in TABLE:
        a = torch.rand(shape["count"], shape["rows"], shape["columns"], device="cuda")
        x = torch.rand(shape["count"], shape["vectors"], shape["columns"], device="cuda")
        exact = torch.bmm(x.double(), a.double().mT)
        error = float((gemv_batched(a, x) - exact).norm() / exact.norm())
        ratios = []
        for multiply, convert in ((torch.bmm, torch.as_tensor), (cupy.matmul, cupy.asarray)):
            arrays = convert(a), convert(x)
            calls: dict[str, Call] = {
                "ours": partial(gemv_batched, *arrays),
                **vendor_calls(multiply, *arrays),
            }
            times = seconds_in_turns(calls, 20, torch.cuda.synchronize, rounds=5)
            ours = times.pop("ours")
            ratios.append(min(times.values()) / ours)
        name = "{rows}x{columns}, {count} x {vectors}".format(**shape)
        print(
            f"{name:<25} {1e3 * ours:.3f} {ratios[0]:12.2f} {ratios[1]:14.2f}  {error:.1e}  "
            f"{Plan(a, x).kernel.split()[0]}"
        )


def print_cpu() -> None:
    print(f"NumPy {np.__version__}; 200,000 matrices of 8 x 8")
    for dtype in (np.float32, np.float64):
        a, x = (np.random.default_rng(1).random((200_000, *s), dtype) for s in ((8, 8), (1, 8)))
        np.testing.assert_allclose(gemv_batched(a, x), x @ a.swapaxes(1, 2), rtol=1e-5)
        calls: dict[str, Call] = {
            "ours": partial(gemv_batched, a, x),
            **vendor_calls(np.matmul, a, x),
        }
        times = seconds_in_turns(calls, 10)
        ours = times.pop("ours")
        ratio = min(times.values()) / ours
        print(f"{dtype.__name__}: {1e3 * ours:.2f} ms, {ratio:.2f} x numpy.matmul")


def reshuffle(core: cometune.Core, chance: random.Random) -> None:
    """Two unlike assemblies of fuel change places, over the whole height."""
    maps = [[str(row).split() for row in layer.map] for layer in core.layers or []]
    places = {
        name: [
            (r, c) for r, row in enumerate(maps[1]) for c, word in enumerate(row) if word == name
        ]
        for name in "UM"
    }
    (row, column), (other_row, other_column) = (chance.choice(places[name]) for name in "UM")
    for layer, rows in zip(core.layers or [], maps, strict=True):
        one, other = rows[row], rows[other_row]
        one[column], other[other_column] = other[other_column], one[column]
        layer.map = [" ".join(words) for words in rows]


def print_reshuffles(problem: Path, no_audit: bool) -> None:
    solver = cometune.Solver(cometune.Problem.read(problem), no_audit=no_audit)
    chance = random.Random(1)
    times = []
    for number in range(21):
        start = time.perf_counter()
        results = solver.solve()
        times.append(time.perf_counter() - start)
        summary = results.summary
        error = results.k_bound or results.k_sigma
        steps = ", ".join(f"{step} {spent:.2f}" for step, spent in summary["seconds"].items())
        print(
            f"{number:2} {times[-1]:.2f} s: k = {results.k:.5f} ± {error:.5f}, "
            f"{summary['applications']} applications; {steps}"
        )
        reshuffle(solver.problem.core, chance)
    del times[0]
    print(
        f"{summary['device']}: a reshuffle takes {statistics.median(times):.2f} s in the median, "
        f"and at most {max(times):.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    problem = Path(__file__).resolve().parents[2] / "datasets/pwr-core.yaml"
    studies: dict[str, Call] = {
        "calls": print_calls,
        "table": print_table,
        "cpu": print_cpu,
        "reshuffles": partial(print_reshuffles, problem, False),
        "unaudited": partial(print_reshuffles, problem, True),
    }
    parser.add_argument("study", choices=studies)
    studies[parser.parse_args().study]()


if __name__ == "__main__":
    main()
