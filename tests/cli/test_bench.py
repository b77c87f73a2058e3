"""bench, compare, report and info, on the CPU."""

import copy
import csv
import json
import os
import re

import pytest

NAME = "=<b>$x^$</b>"
WORDS = ("bench", "batch.json", "--device", "cpu", "--budget", "0.3", "--baseline-budget", "0.2")


@pytest.fixture(scope="module")
def run(module_cometune):
    matrices = [{"rows": 50, "columns": 30, "vectors": 20}]
    document = {"format": "cometune-workload", "format_version": 1, "matrices": matrices}
    (module_cometune.folder / "batch.json").write_text(json.dumps(document | {"name": NAME}))
    files = ("-o", "bench.json", "--benchmark-out", "google.json")
    return module_cometune.json(*WORDS, "--time", "0.2", *files)


def test_the_tuned_plan_stands_beside_each_baseline(run):
    roles = {(row["role"], row["kernel"]) for row in run["results"]}
    assert {("baseline", "openblas-gemv"), ("baseline", "openblas-gemm")} < roles
    assert run["results"][0]["role"] == "tuned"
    assert sum(row["ours"] for row in run["results"]) == 1
    for row in run["results"]:
        assert 0 < row["error"] < 4e-6
        assert row["gflops"] * row["median_ms"] * 1e6 == pytest.approx(2 * 50 * 30 * 20)
        assert row["effective_gbps"] * row["median_ms"] * 1e6 == pytest.approx(20 * 1580 * 4)
        assert row["least_bytes"] == (1500 + 20 * 80) * 4
        assert row["roofline_fraction"] > 0
    assert "OpenBLAS" in run["provenance"]["blas"]


def test_google_benchmarks_file_holds_the_same_rounds(run, module_cometune):
    entries = json.loads((module_cometune.folder / "google.json").read_text())["benchmarks"]
    for row in run["results"]:
        name = row["name"] + "/iterations:1/manual_time"
        times = [entry["real_time"] for entry in entries if entry["name"] == name]
        assert times == pytest.approx(row["rounds_ms"])


def test_knobs_are_pinned_listed_and_swept(run, module_cometune):
    words = (*WORDS, "--kernel", "openblas-gemm", "--knob", "vectors=3,7", "--knob", "threads=1")
    words += ("--time", "0", "--skip", "roofline")
    rows = module_cometune.json(*words, "--cold")["results"]
    assert [row["settings"]["vectors"] for row in rows] == [3, 7]
    rows = module_cometune.json(*words, "--sweep", "-o", "sweep.json")["results"]
    assert {row["settings"]["merge"] for row in rows} == {"no", "yes"}
    assert {row["settings"]["threads"] for row in rows} == {1}
    pictures = module_cometune.json("report", "sweep.json", "-o", "sweep")["pictures"]
    assert "sweep/knobs-1.png" in pictures


@pytest.mark.parametrize(
    ("factor", "rounds", "verdict", "status"),
    [(1.05, 10, "slower", 1), (0.9, 10, "faster", 0), (1.002, 10, "same", 0)]
    + [(1.05, 3, "cannot tell", 0)],
)
def test_compare_judges_planted_changes(run, cometune, factor, rounds, verdict, status):
    for name, scale in (("old.json", 1), ("new.json", factor)):
        planted = copy.deepcopy(run)
        for row in planted["results"]:
            row["rounds_ms"] = [scale * (1 + 0.001 * index) for index in range(rounds)]
        (cometune.folder / name).write_text(json.dumps(planted))
    assert cometune.json("compare", "old.json", "new.json", status=status)["verdict"] == verdict


def test_a_row_that_turns_wrong_is_a_regression(run, module_cometune):
    planted = copy.deepcopy(run)
    planted["results"][0]["meets_class"] = False
    (module_cometune.folder / "wrong.json").write_text(json.dumps(planted))
    result = module_cometune.json("compare", "bench.json", "wrong.json", status=1)
    assert result["broken"] == [run["results"][0]["name"]]


def test_a_kernel_that_failed_in_every_setting_still_gets_a_row(cometune):
    (cometune.folder / "batch.json").write_text(
        '{"matrices": [{"rows": 9, "columns": 9, "vectors": 9}]}'
    )
    cometune.environment["OMP_NUM_THREADS"] = "1"
    tuned = cometune.json("tune", "batch.json", "--device", "cpu", "--kernel", "openblas-gemv")
    journal = cometune.folder / tuned["journal"]
    words = (*WORDS, "--baselines", "openblas-gemv", "--time", "0", "--skip", "roofline")
    recorded = journal.read_text()
    for outcome, rows in (("crashed", 1), ("out-of-memory", 0)):
        journal.write_text(re.sub('"(measured|dropped)"', f'"{outcome}"', recorded))
        result = cometune.json(*words)
        assert [row["role"] for row in result["results"]].count("baseline") == rows
        assert len(result["workloads"][0]["not_run"]) == 1 - rows


def test_our_kernels_all_missing_the_class_is_a_failure(cometune):
    # Thousands of equal terms all round the same way, which only the FP64 sums of a baseline bear.
    products = [{"matrix": 0, "count": 3000, "from_step": 0, "to_step": 0}]
    document = {"matrices": [{"rows": 1, "columns": 64}], "products": products}
    (cometune.folder / "batch.json").write_text(json.dumps(document))
    cometune.environment["OMP_NUM_THREADS"] = "1"
    cometune("tune", "batch.json", "--device", "cpu", "--kernel", "openblas-gemv")
    words = (*WORDS, "--baselines", "none", "--time", "0", "--skip", "roofline")
    rows = cometune.json(*words, status=1)["results"]
    assert [(row["ours"], row["meets_class"]) for row in rows] == [(False, True), (True, False)]


def test_a_declined_setting_is_shown_as_not_run(run, module_cometune):
    words = (*WORDS, "--kernel", "cpu-packed", "--knob", "depth=3,64", "--skip", "roofline")
    (omission,) = module_cometune.json(*words, "--time", "0")["workloads"][0]["not_run"]
    assert "1 of 2 settings" in omission["reason"]
    assert "depth must be from 64" in omission["reason"]


def test_the_output_replaces_no_pipe_link_or_workload(run, module_cometune):
    folder = module_cometune.folder
    words = (*WORDS, "--kernel", "openblas-gemv", "--time", "0", "--skip", "roofline", "-o")
    os.mkfifo(folder / "pipe")
    assert "a pipe" in module_cometune(*words, "pipe", status=2).stderr
    assert "would replace" in module_cometune(*words, "./batch.json", status=2).stderr
    (folder / "linked.json").touch()
    (folder / "link").symlink_to("linked.json")
    result = module_cometune.json(*words, "link")
    assert json.loads((folder / "linked.json").read_text()) == result


def test_bench_warns_of_a_crippled_openblas(cometune):
    cometune.environment["OPENBLAS_CORETYPE"] = "Prescott"
    device = cometune.json("info", "--device", "cpu")["device"]
    if device["instruction_set"] == "portable" or "Prescott" not in device["blas"]:
        pytest.skip("this OpenBLAS cannot be slowed down here")
    words = ("bench", "tiny", "--device", "cpu", "--kernel", "openblas-gemv", "--time", "0")
    advice = re.search(r"OPENBLAS_CORETYPE=(\w+)", cometune(*words, "--skip", "roofline").stderr)
    cometune.environment["OPENBLAS_CORETYPE"] = advice[1]
    assert "OPENBLAS_CORETYPE" not in cometune(*words, "--skip", "roofline").stderr


def test_a_newer_format_is_refused_by_its_version(run, cometune):
    (cometune.folder / "new.json").write_text(json.dumps(run | {"format_version": 2}))
    assert "version 2" in cometune("compare", "new.json", "new.json", status=2).stderr
    assert "version 2" in cometune("report", "new.json", status=2).stderr


def test_the_report_says_what_was_not_run_and_keeps_names_as_text(run, module_cometune):
    files = module_cometune.json("report", "bench.json")
    page = (module_cometune.folder / files["page"]).read_text()
    assert page.count("data:image/png") == len(files["pictures"]) == 3
    assert 'Unified against explicit memory</h2><p class="absent">Not run' in page
    assert "<b>" not in page
    with (module_cometune.folder / files["table"]).open() as stream:
        rows = list(csv.DictReader(stream))
    assert [float(row["median_ms"]) for row in rows] == [row["median_ms"] for row in run["results"]]
    assert rows[0]["workload"] == "'" + NAME


def test_info_lists_the_kernels_and_their_knobs(cometune):
    kernels = {k["name"]: k for k in cometune.json("info", "--device", "cpu")["kernels"]}
    assert kernels["openblas-gemv"]["baseline"]
    assert "threads=" in cometune("info", "--device", "cpu").stdout
