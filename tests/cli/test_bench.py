"""bench, report and info, on the CPU."""

import csv
import json
import os
import re

import pytest

NAME = "=<b>$x^$</b>"
WORDS = ("bench", "batch.json", "--device", "cpu", "--budget", "0.3", "--baseline-budget", "0.2")
CHOSEN = ("bench", "batch.json", "--device", "cpu", "--time", "0", "--skip", "roofline", "--kernel")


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
        assert row["planning_ms"] > 0
    assert "OpenBLAS" in run["provenance"]["blas"]


def test_a_speedup_counts_the_share_of_an_update(cometune):
    matrices = [{"rows": 90, "columns": 90, "vectors": 2}]
    document = {"applications_per_update": 1, "matrices": matrices}
    (cometune.folder / "batch.json").write_text(json.dumps(document))
    result = cometune.json(*WORDS, "--time", "0", "--skip", "roofline")
    totals = {row["name"]: row["median_ms"] + row["update_ms"] for row in result["results"]}
    (workload,) = result["workloads"]
    assert {"openblas-gemv", "openblas-gemm", "openblas-direct"} <= workload["against"].keys()
    for rival in workload["against"].values():
        assert rival["speedup"] == pytest.approx(totals[rival["row"]] / totals[workload["ours"]])


def test_google_benchmarks_file_holds_the_same_rounds(run, module_cometune):
    entries = json.loads((module_cometune.folder / "google.json").read_text())["benchmarks"]
    for row in run["results"]:
        name = row["name"] + "/iterations:1/manual_time"
        times = [entry["real_time"] for entry in entries if entry["name"] == name]
        assert times == pytest.approx(row["rounds_ms"])
        (mean,) = (entry for entry in entries if entry["name"] == name + "_mean")
        assert mean["real_time"] == mean["cpu_time"] == pytest.approx(sum(times) / len(times))


def test_knobs_are_pinned_listed_and_swept(run, module_cometune):
    words = (*CHOSEN, "openblas-gemm", "--knob", "vectors=3,7", "--knob", "threads=1")
    rows = module_cometune.json(*words, "--cold")["results"]
    assert [row["settings"]["vectors"] for row in rows] == [3, 7]
    rows = module_cometune.json(*words, "--sweep", "-o", "sweep.json")["results"]
    assert {row["settings"]["merge"] for row in rows} == {"no", "yes"}
    assert {row["settings"]["threads"] for row in rows} == {1}
    pictures = module_cometune.json("report", "sweep.json", "-o", "sweep")["pictures"]
    assert "sweep/knobs-1.png" in pictures


def test_baselines_are_timed_beside_a_chosen_kernel_only_when_named(run, module_cometune):
    def roles(*options):
        rows = module_cometune.json(*CHOSEN, "cpu-packed", *options)["results"]
        return [(row["role"], row["kernel"]) for row in rows]

    assert roles() == [("candidate", "cpu-packed")]
    named = roles("--baselines", "openblas-gemv", "--baseline-budget", "0.1")
    assert named == [("baseline", "openblas-gemv"), ("candidate", "cpu-packed")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--sweep-budget 5", "--sweep-budget"),
        ("--kernel cpu-packed --budget 5", "--budget"),
        ("--knob threads=1 --baseline-budget 5", "--baseline-budget"),
        ("--kernel cpu-packed --fresh", "--fresh"),
        ("--kernel cpu-packed --baselines cpu-packed", "only baselines"),
        ("--space 2", "--space"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(cometune, line, cause):
    assert cause in cometune("bench", "tiny", "--device", "cpu", *line.split(), status=2).stderr


def test_a_row_gets_its_rounds_however_short_the_time(run, module_cometune):
    (row,) = module_cometune.json(*CHOSEN, "cpu-packed")["results"]
    assert len(row["rounds_ms"]) == 10


def test_google_benchmarks_variables_change_nothing(cometune):
    (cometune.folder / "batch.json").write_text(
        '{"matrices": [{"rows": 9, "columns": 9, "vectors": 9}]}'
    )
    (cometune.folder / "notes.txt").write_text("mine")
    cometune.environment.update(
        BENCHMARK_OUT="notes.txt",
        BENCHMARK_FILTER="nothing",
        BENCHMARK_LIST_TESTS="true",
        BENCHMARK_FORMAT="nonsense",
        BENCHMARK_TIME_UNIT="nonsense",
        BENCHMARK_MIN_WARMUP_TIME="1000",
        BENCHMARK_REPORT_AGGREGATES_ONLY="true",
        BENCHMARK_CONTEXT="planted=1",
    )
    (row,) = cometune.json(*CHOSEN, "cpu-packed", "--benchmark-out", "google.json")["results"]
    assert (cometune.folder / "notes.txt").read_text() == "mine"
    google = json.loads((cometune.folder / "google.json").read_text())
    assert "planted" not in google["context"]
    rounds = [entry for entry in google["benchmarks"] if entry["run_type"] == "iteration"]
    assert [entry["real_time"] for entry in rounds] == pytest.approx(row["rounds_ms"])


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
    # So do those of cpu-by-output, which the map keeps out.
    after = {"patterns": [{"diagonal": [1]}], "transfers": [{"pattern": 0}]}
    document = {"matrices": [{"rows": 1, "columns": 64}], "products": products, "after": after}
    (cometune.folder / "batch.json").write_text(json.dumps(document))
    cometune.environment["OMP_NUM_THREADS"] = "1"
    cometune("tune", "batch.json", "--device", "cpu", "--kernel", "openblas-gemv")
    words = (*WORDS, "--baselines", "none", "--time", "0", "--skip", "roofline")
    rows = cometune.json(*words, status=1)["results"]
    assert [(row["ours"], row["meets_class"]) for row in rows] == [(False, True), (True, False)]


def test_a_declined_setting_is_shown_as_not_run(run, module_cometune):
    words = (*CHOSEN, "cpu-packed", "--knob", "depth=3,64")
    (omission,) = module_cometune.json(*words)["workloads"][0]["not_run"]
    assert "1 of 2 settings" in omission["reason"]
    assert "depth must be from 64" in omission["reason"]


def test_the_output_replaces_no_pipe_link_or_workload(run, module_cometune):
    folder = module_cometune.folder
    words = (*CHOSEN, "openblas-gemv", "-o")
    os.mkfifo(folder / "pipe")
    assert "a pipe" in module_cometune(*words, "pipe", status=2).stderr
    assert "would replace" in module_cometune(*words, "./batch.json", status=2).stderr
    (folder / "linked.json").touch()
    (folder / "link").symlink_to("linked.json")
    result = module_cometune.json(*words, "link")
    assert json.loads((folder / "linked.json").read_text()) == result


def test_the_output_is_not_the_file_that_takes_the_table(run, module_cometune):
    with (module_cometune.folder / "table.txt").open("w") as table:
        process = module_cometune.start(*CHOSEN, "openblas-gemv", "-o", "table.txt", stdout=table)
    assert process.wait() == 2


def test_openblas_runs_kernels_that_fit_the_processor(cometune):
    device = cometune.json("info", "--device", "cpu")["device"]
    fitting = {
        "avx512": "SkylakeX|Cooperlake|SapphireRapids",
        "avx2": "Haswell|Zen|Excavator",
        "portable": "core",
    }
    assert re.search(fitting[device["instruction_set"]], device["blas"], re.IGNORECASE)


def test_a_crippled_openblas_gives_no_ratio(cometune):
    cometune.environment["OPENBLAS_CORETYPE"] = "Prescott"
    device = cometune.json("info", "--device", "cpu")["device"]
    if device["instruction_set"] == "portable" or "Prescott" not in device["blas"]:
        pytest.skip("this OpenBLAS cannot be slowed down here")
    words = ("bench", "tiny", "--device", "cpu", "--budget", "0", "--time", "0")
    result = cometune.json(*words, "--skip", "roofline")
    assert [row["role"] for row in result["results"]] == ["tuned"]
    (workload,) = result["workloads"]
    assert workload["against"] == {}
    assert {"Prescott" in omission["reason"] for omission in workload["not_run"]} == {True}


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
