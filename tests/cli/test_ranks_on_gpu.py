"""Ranks that share one card, and NCCL with one rank, give what a plain solve gives."""

import ctypes

import pytest
from agreement import assert_same_results, core
from launched import messages, on_ranks

TIGHT = ["--device", "cuda:0", "--tolerance", "1e-9"]


@pytest.fixture(scope="module")
def on_gpu(module_cometune):
    if not module_cometune.json("info")["gpus"]:
        pytest.skip("needs a GPU")
    return module_cometune


@pytest.fixture
def with_nccl(on_gpu):
    try:
        ctypes.CDLL("libnccl.so.2")
    except OSError:
        pytest.skip("needs libnccl.so.2 on LD_LIBRARY_PATH")
    on_gpu.environment["NCCL_SOCKET_IFNAME"] = "lo"
    return on_gpu


@pytest.mark.parametrize(
    ("name", "ranks", "options"),
    [
        ("square", 2, ["--method", "two-level", "--adjoint"]),
        ("square", 2, ["--precision", "mixed", "--adjoint", "--overlap", "no"]),
        ("hexagonal", 4, ["--method", "arnoldi"]),
        ("periodic", 2, ["--method", "power"]),
        ("periodic", 4, ["--method", "chebyshev"]),
    ],
)
def test_ranks_that_share_a_card_agree_with_one(on_gpu, name, ranks, options):
    words = ["solve", core(on_gpu, name), *TIGHT, *options, "-o"]
    on_gpu(*words, "alone")
    summary = on_ranks(on_gpu, ranks).json(*words, "shared", timeout=60)
    assert_same_results(on_gpu.folder / "shared", on_gpu.folder / "alone")
    assert summary["exchange"] == "mpi"
    assert [share["bytes_sent"] > 0 for share in summary["ranks"]] == [True] * ranks


def test_ranks_that_share_a_card_generate_the_same_responses(on_gpu):
    words = ["solve", core(on_gpu, "periodic"), *TIGHT, "-o"]
    on_gpu(*words, "alone")
    summary = on_ranks(on_gpu, 2).json(*words, "shared", "--cache", "empty", timeout=60)
    assert len(summary["generated"]) == 3
    # A GPU adds its tallies in no fixed order.
    assert_same_results(on_gpu.folder / "shared", on_gpu.folder / "alone", 1e-5)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("periodic-layers", ["--adjoint"]),
        ("periodic-layers", ["--adjoint", "--overlap", "no"]),
        ("periodic-hexagonal", ["--method", "power"]),
    ],
)
def test_nccl_carries_a_lone_ranks_periodic_faces(with_nccl, name, options):
    words = ["solve", core(with_nccl, name), *TIGHT, *options, "-o"]
    with_nccl(*words, "alone")
    summary = with_nccl.json(*words, "looped", "--exchange", "nccl", timeout=60)
    assert_same_results(with_nccl.folder / "looped", with_nccl.folder / "alone")
    assert summary["exchange"] == "nccl"
    assert summary["ranks"][0]["exchanges"] >= summary["applications"]


def test_nccl_is_refused_to_ranks_that_share_a_card(on_gpu):
    words = ["solve", core(on_gpu, "periodic"), *TIGHT, "-o", "out", "--exchange", "nccl"]
    (message,) = messages(on_ranks(on_gpu, 2)(*words, status=2, timeout=60))
    assert "rank 0 shares its GPU" in message
