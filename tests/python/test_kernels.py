import multiprocessing
import os
import re
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from array_libraries import MUTABLE, NAMES, converter, on_host, product, whole_numbers
from numpy.testing import assert_array_equal

import cometune
from cometune import InputError
from cometune.installation import own_prefix
from cometune.kernels import Plan, contexts, gemv_batched

SHAPES = [
    ((50, 8, 8), (50, 8)),
    ((7, 33, 5), (7, 3, 5)),
    ((9, 4), (1000, 4)),
    ((9, 4), (4,)),
    ((9, 4), (5, 2, 3, 4)),
    ((1, 9, 4), (20, 4)),
    ((2, 3, 4, 5), (2, 3, 5)),
    ((6, 1, 5), (6, 5)),
    ((6, 5, 1), (6, 1)),
    ((3, 130, 300), (3, 40, 300)),
    ((0, 4, 5), (0, 5)),
    ((3, 4, 0), (3, 0)),
]
VIEWS = {
    "transposed": lambda a: a[:, :6, :].swapaxes(1, 2)[:, :5, :],
    "padded": lambda a: a[::2, :5, :6],
    "offset": lambda a: a[1:, 1:6, 1:7],
    "every other entry": lambda a: a[:, ::2, ::2],
    "interleaved": lambda a: a.swapaxes(0, 1)[:, :5, :6],
    "one column": lambda a: a[:, :, 3:4],
    "one row": lambda a: a[:, 3:4, ::2],
}


@pytest.fixture(params=NAMES)
def array(request):
    return converter(request.param)


@pytest.fixture(params=MUTABLE)
def mutable(request):
    return converter(request.param)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128, np.float16])
def test_multiplies_each_shape_and_type(array, dtype):
    for of_a, of_x in SHAPES:
        a, x = array(whole_numbers(*of_a, dtype=dtype)), array(whole_numbers(*of_x, dtype=dtype))
        y = gemv_batched(a, x)
        assert (type(y), y.dtype) == (type(x), x.dtype)
        assert_array_equal(on_host(y), product(a, x), err_msg=f"{of_a} {of_x}")
        assert y.shape == (*of_x[:-1], of_a[-2])


def test_matrices_of_16_bits_take_wider_vectors(array):
    a, x = array(whole_numbers(5, 6, 7, dtype=np.float16)), array(whole_numbers(5, 7) + 2**-12)
    assert_array_equal(on_host(gemv_batched(a, x)), product(a, x))


@pytest.mark.parametrize("view", VIEWS)
def test_takes_any_strides(mutable, view):
    a = VIEWS[view](mutable(whole_numbers(9, 10, 12)))
    x = mutable(whole_numbers(len(a), 2 * a.shape[2]))[:, ::2]
    assert_array_equal(on_host(gemv_batched(a, x)), product(a, x))
    plan = Plan(a, x)
    a += 1
    assert_array_equal(on_host(plan(x)), product(a, x))


def test_takes_what_only_numpy_has():
    a, x = whole_numbers(6, 4, 5), whole_numbers(6, 5)
    record = np.zeros(a.shape, [("flag", "u1"), ("value", "f4")])
    record["value"] = a
    unaligned = np.frombuffer(b"?" + a.tobytes(), "f4", offset=1).reshape(a.shape)
    shared = np.broadcast_to(a[0], a.shape)
    for view in (a[::-1, ::-1, ::-1], a.astype(">f4"), record["value"], unaligned, shared):
        assert_array_equal(gemv_batched(view, x), product(view, x))
    out = np.zeros((6, 4), ">f4")
    assert_array_equal(gemv_batched(a, x.astype(">f4"), out=out), product(a, x))


@pytest.mark.parametrize("view", ["transposed", "padded", "offset", "one column"])
def test_copies_no_matrices_whose_strides_suit(view, monkeypatch):
    monkeypatch.delattr(cometune.kernels.frameworks.NumPy, "packed")
    a = VIEWS[view](whole_numbers(9, 10, 12))
    x = whole_numbers(len(a), a.shape[2])
    assert_array_equal(gemv_batched(a, x), product(a, x))


def test_adds_into_an_output_wherever_it_lies(mutable):
    a, x = mutable(whole_numbers(6, 5, 5)), mutable(whole_numbers(6, 5))
    room = mutable(whole_numbers(6, 10))
    gaps = on_host(room[:, 1::2])
    for out in (mutable(whole_numbers(6, 5, seed=1)), room[:, ::2], x):
        expected = 2 * product(a, x) - 3 * on_host(out)
        assert gemv_batched(a, x, out=out, alpha=2, beta=-3) is out
        assert_array_equal(on_host(out), expected)
    assert_array_equal(on_host(room[:, 1::2]), gaps)
    out = mutable(np.full((6, 5), np.nan, np.float32))
    assert_array_equal(on_host(gemv_batched(a, x, out=out)), product(a, x))


@pytest.mark.parametrize("constant", [False, True])
def test_a_plan_follows_its_matrices(mutable, constant):
    a, x = mutable(whole_numbers(2, 256, 512)), mutable(whole_numbers(2, 300, 512))
    plan = Plan(a, x, constant=constant)
    assert_array_equal(on_host(plan(x)), product(a, x))
    a *= -2
    if constant:
        plan.update()
    assert_array_equal(on_host(plan(x + 1)), product(a, x + 1))
    with pytest.raises(InputError, match="number of vectors"):
        plan(x[:, :7])


def test_a_plan_keeps_its_matrices_alive(array):
    x = array(whole_numbers(300, 20))
    plan = Plan(array(whole_numbers(300, 20, 20)), x)
    array(whole_numbers(300, 20, 20, seed=1))
    assert_array_equal(on_host(plan(x)), product(whole_numbers(300, 20, 20), x))


def ones(*shape, dtype=np.float32):
    return np.ones(shape, dtype)


@pytest.mark.parametrize(
    ("a", "x", "options", "cause"),
    [
        (ones(3, 4, 5), ones(3, 4), {}, "a has the shape (3, 4, 5) and x has (3, 4)"),
        (ones(3, 4, 5), ones(2, 5), {}, "x has (2, 5)"),
        (ones(3, 4, 5), ones(5), {}, "x has (5,)"),
        (ones(5), ones(5), {}, "a has the shape (5,)"),
        (ones(4, 5), ones(5, dtype=float), {}, "a is float32 and x is float64"),
        (ones(4, 5, dtype=int), ones(5, dtype=int), {}, "int64"),
        ([[1.0]], ones(1), {}, "a list is not an array"),
        (np.ma.array(ones(4, 5)), ones(5), {}, "mask"),
        (ones(4, 5), ones(5), {"out": ones(5)}, "with 4 on the last axis"),
        (ones(4, 5), ones(5), {"out": ones(4, dtype=float)}, "out is float64"),
        (ones(4, 5), ones(5), {"out": np.broadcast_to(ones(4), 4)}, "read-only"),
        (ones(4, 5), ones(5), {"alpha": np.complex64(1j)}, "give a real number"),
        (ones(4, 5), ones(5), {"beta": 1}, "without `out`"),
        (ones(4, 5), ones(5), {"accuracy": "fp64"}, "'fp32' or 'fast'"),
    ],
)
def test_names_what_is_wrong(a, x, options, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        gemv_batched(a, x, **options)


def test_threads_multiply_side_by_side():
    a = whole_numbers(2000, 8, 8)
    vectors = [whole_numbers(2000, 8, seed=seed) for seed in range(16)]
    plan = Plan(a, vectors[0])
    with ThreadPoolExecutor(4) as pool:
        for multiply in (plan, lambda x: gemv_batched(a, x)):
            for x, y in zip(vectors, pool.map(multiply, vectors), strict=True):
                assert_array_equal(y, product(a, x))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_multiply():
    a, x = whole_numbers(50_000, 8, 8), whole_numbers(50_000, 8)
    y = gemv_batched(a, x)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(gemv_batched, (a, x)).get(timeout=60), y)


def test_products_use_the_profile_of_their_arrays(tmp_path, monkeypatch):
    monkeypatch.setenv("COMETUNE_CACHE", str(tmp_path))
    a, x = whole_numbers(40, 9, 16)[:, :, :11], whole_numbers(40, 3, 11)
    assert "cost model" in Plan(a, x).reason
    profile = cometune.tune(a, x, kernel="cpu-packed", budget=0.2)
    plan = Plan(a, x)
    assert (profile.kernel, profile.accuracy) == ("cpu-packed", "fp32")
    assert plan.kernel.startswith("cpu-packed")
    assert plan.reason == "a profile was tuned for this device and workload"
    assert_array_equal(plan(x), product(a, x))

    (stored,) = (tmp_path / "profiles").glob("*.json")
    stored.write_text("{")
    with pytest.warns(UserWarning, match="passing over the profile"):
        assert_array_equal(gemv_batched(a, x), product(a, x))
    with warnings.catch_warnings(action="error"):
        gemv_batched(a, x)


def test_a_loaded_kernel_is_tuned_and_used(tmp_path, monkeypatch):
    monkeypatch.setenv("COMETUNE_CACHE", str(tmp_path))
    monkeypatch.setattr(contexts, "_loaded", [])
    monkeypatch.setattr(contexts, "_contexts", {})
    source = Path(__file__).parents[2] / "examples/kernels/row-strips.c"
    library = tmp_path / "row-strips.so"
    headers = own_prefix() / "include/kernels"
    build = ["cc", "-shared", "-fPIC", "-I", headers, source, "-o", library]
    subprocess.run(build, check=True)
    a, x = whole_numbers(30, 5, 6), whole_numbers(30, 6)
    cometune.kernels.load(library)
    cometune.tune(a, x, kernel="row-strips", budget=0.2)
    plan = Plan(a, x)
    assert plan.kernel.startswith("row-strips")
    assert_array_equal(plan(x), product(a, x))

    # A rebuilt kernel has no profile yet, and one that is gone holds nothing up.
    library.unlink()
    subprocess.run([*build, "-O1"], check=True)
    cometune.kernels.load(library)
    assert "cost model" in Plan(a, x).reason
    library.unlink()
    with pytest.warns(UserWarning, match="no longer there"):
        cometune.Solver(device="cpu")


def test_the_interpreter_can_end_while_daemon_threads_work(tmp_path):
    script = """
import threading, time, numpy, cometune
from cometune.kernels import gemv_batched

def multiply():
    while True:
        gemv_batched(numpy.ones((9, 4, 4)), numpy.ones((9, 4)))

solver = cometune.Solver("datasets/c5g7-2d.yaml", device="cpu", histories=1e11)
for work in (multiply, solver.solve):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""
    root = Path(__file__).parents[2]
    environment = os.environ | {
        "PYTHONPATH": str(root / "scripts"),
        "COMETUNE_CACHE": str(tmp_path),
    }
    ended = subprocess.run([sys.executable, "-c", script], cwd=root, env=environment, timeout=120)
    assert ended.returncode == 0


def test_bench_takes_dictionaries_beside_arrays():
    workload = {"name": "mine", "matrices": [{"rows": np.int64(6), "columns": 7, "vectors": 9}]}
    pair = (ones(5, 3, 4, dtype=float), ones(5, 4, dtype=float))
    quick = {"budget": 0, "baselines": "none", "time": 0.02, "skip": "energy,roofline"}
    timings = cometune.bench(workload, pair, **quick)
    assert set(timings["workload"]) == {"mine", "3x4-count5-vectors1"}
    assert set(timings["accuracy"]) == {"fp64"}
    with pytest.raises(InputError, match="colums"):
        cometune.tune({"matrices": [{"rows": 2, "colums": 2}]})
    with pytest.raises(InputError, match="two arrays"):
        cometune.tune(pair[0])
