"""bench and tune on batches that are given by their sizes, on the CPU."""

import json

import pytest

QUICK = ("--device", "cpu", "--budget", "0", "--time", "0", "--skip", "roofline")
ALONE = (*QUICK, "--baselines", "none")


def sizes_of(run):
    names = ("rows", "columns", "count", "vectors")
    return [tuple(workload["sizes"][name] for name in names) for workload in run["workloads"]]


def test_lists_and_ranges_make_every_shape(cometune):
    run = cometune.json("bench", "--rows", "2:9,3", "--count", "1e1", *ALONE)
    assert sizes_of(run) == [(size, size, 10, 1) for size in (2, 4, 8, 3)]
    run = cometune.json("bench", "--rows", "5", "--columns", "1:8:3", "--count", "2", *ALONE)
    assert sizes_of(run) == [(5, columns, 2, 1) for columns in (1, 4, 7)]


@pytest.mark.parametrize(
    ("options", "entry_bytes", "number_bytes", "flops"),
    [
        (["--transposed"], 4, 4, 2),
        (["--row-major", "--pointers", "--accuracy", "fp64"], 8, 8, 2),
        (["--numbers", "fp16"], 2, 4, 2),
        (["--numbers", "complex", "--transposed"], 8, 8, 8),
    ],
)
def test_each_kind_is_verified_and_counted(cometune, options, entry_bytes, number_bytes, flops):
    shape = ("--rows", "7", "--columns", "3", "--count", "11", "--vectors", "2")
    run = cometune.json("bench", *shape, *options, *QUICK, "--baseline-budget", "0.05")
    assert not run["failures"]
    for row in run["results"]:
        assert row["meets_class"]
        assert row["least_bytes"] == 11 * 21 * entry_bytes + 22 * 10 * number_bytes
        assert row["gflops"] * row["median_ms"] * 1e6 == pytest.approx(22 * 21 * flops)
    kernels = {row["kernel"] for row in run["results"]}
    assert ("openblas-direct" in kernels) == (entry_bytes > 2)


def test_a_profile_serves_the_same_batch_in_a_file_but_not_its_transpose(cometune):
    shape = ("--rows", "8", "--columns", "8", "--count", "3000")
    cometune("tune", *shape, "--transposed", "--device", "cpu", "--budget", "0.3")
    matrices = [{"rows": 8, "columns": 8, "count": 3000, "vectors": 1}]

    def match(**more):
        (cometune.folder / "batch.json").write_text(json.dumps({"matrices": matrices, **more}))
        return cometune("profiles", "explain", "batch.json", "--device", "cpu").stdout

    assert "was tuned for this device and workload" in match(layout="row-major")
    assert "the cost model chose" in match()
    explained = cometune.json("profiles", "explain", *shape, "--transposed", "--device", "cpu")
    assert explained["profile_match"] == "exact"
    kernels = cometune.json("info", *shape, "--device", "cpu")["kernels"]
    is_left_out = {kernel["name"]: kernel["left_out"] is not None for kernel in kernels}
    assert is_left_out["cpu-packed"]
    assert not is_left_out["cpu-batch"]


def test_the_report_plots_speed_against_size(cometune):
    cometune("bench", "--rows", "2:8", "--count", "50", *ALONE, "-o", "sizes.json")
    pictures = cometune.json("report", "sizes.json", "-o", "report")["pictures"]
    assert "report/sizes-1.png" in pictures


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "a TARGET is required"),
        (["tiny", "--count", "5"], "--count"),
        (["--rows", "0"], "not from 1 to"),
        (["--rows", "8:4"], "FIRST at most LAST"),
        (["--rows", "2.5"], "--rows"),
        (["--rows", "1:2000000000:1"], "more than 1000 shapes"),
        (["--rows", "2e9", "--count", "1e9"], "2^48"),
        (["--rows", "4", "--numbers", "fp16", "--accuracy", "fp64"], "use the fp32 class"),
    ],
)
def test_wrong_sizes_are_refused(cometune, words, message):
    assert message in cometune("bench", *words, "--device", "cpu", status=2).stderr
