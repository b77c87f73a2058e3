"""compare, on results whose rounds are planted."""

import copy
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

STORED = Path(__file__).resolve().parents[1] / "stored/version-1/bench.json"
TUNED, OURS, BASELINE = (f"stored/fp32/{row}" for row in ("tuned", "ours", "openblas-gemv"))


def planted(application=1.0, update=0.0, rounds=10, step=0.001):
    """A run of three rows, with ten applications to an update."""
    run = json.loads(STORED.read_text())
    run["workloads"][0]["applications_per_update"] = 10
    for row in run["results"]:
        row["rounds_ms"] = [application * (1 + step * index) for index in range(rounds)]
        row["update_rounds_ms"] = [update] * rounds
    return run


def row_of(run, name):
    return next(row for row in run["results"] if row["name"] == name)


def without(run, name):
    return run | {"results": [row for row in run["results"] if row["name"] != name]}


def compare(cometune, old, new, *options, status):
    for name, run in (("old.json", old), ("new.json", new)):
        (cometune.folder / name).write_text(json.dumps(run))
    result = cometune.json("compare", "old.json", "new.json", *options, status=status)
    assert result["passed"] == (status == 0)
    return result


@pytest.mark.parametrize(
    ("new", "verdict", "status"),
    [
        (planted(1.05), "slower", 1),
        (planted(6, rounds=3, step=0.05), "slower", 1),
        (planted(0.9), "faster", 0),
        (planted(1.002), "same", 0),
        (planted(0.98), "not slower", 0),
        (planted(1.05, step=0.05), "could not measure", 3),
        (planted(6, rounds=1), "could not measure", 3),
    ],
)
def test_only_what_is_shown_not_to_be_slower_passes(cometune, new, verdict, status):
    assert compare(cometune, planted(), new, status=status)["verdict"] == verdict


@pytest.mark.parametrize(
    ("old", "new", "verdict", "status"),
    [
        ([(1, 50)], [(1.3, 230)], "could not measure", 3),
        ([(1.3, 230)], [(1.1, 50)], "could not measure", 3),
        ([(1, 50), (1.3, 230)], [(1.3, 250)], "same", 0),
        ([(1.3, 230)], [(1.1, 55), (1.43, 230)], "slower", 1),
    ],
)
def test_only_rounds_with_the_threads_placed_alike_count(cometune, old, new, verdict, status):
    def placed(spells):
        run = planted(rounds=10 * len(spells))
        for row in run["results"]:
            row["rounds_ms"] = [time + 1e-4 * step for time, _ in spells for step in range(10)]
            row["handovers_ms"] = [1e-6 * handover for _, handover in spells for _ in range(10)]
        return run

    assert compare(cometune, placed(old), placed(new), status=status)["verdict"] == verdict


def test_a_lone_slow_handover_does_not_count_as_a_distant_placement(cometune):
    distant, near = planted(1.3, rounds=30), planted(1.1, rounds=30)
    for row in distant["results"]:
        row["handovers_ms"] = [230e-6] * 30
    for row in near["results"]:
        row["handovers_ms"] = [230e-6, 50e-6, 50e-6] * 10
    assert compare(cometune, distant, near, status=3)["verdict"] == "could not measure"


@pytest.mark.parametrize(("factor", "verdict", "status"), [(1.05, "slower", 1), (1.001, "same", 0)])
def test_a_gpu_at_its_power_cap_is_judged_by_its_steady_times(cometune, factor, verdict, status):
    def capped(scale, throttling):
        run = planted(rounds=100, step=0)
        for row in run["results"]:
            row["rounds_ms"] = [scale * (0.9 if n < 4 else 1 + 0.001 * (n % 7)) for n in range(100)]
            row["throttling"] = throttling
        return run

    old, new = capped(1, ["power cap"]), capped(factor, ["power cap"])
    assert compare(cometune, old, new, status=status)["verdict"] == verdict
    compare(cometune, capped(1, []), capped(factor, []), status=3)
    for row in new["results"]:
        row["rounds_ms"][5::10] = [5] * 10
    compare(cometune, old, new, status=status or 3)


def test_the_threshold_is_the_slowdown_that_is_tolerated(cometune):
    result = compare(cometune, planted(), planted(1.05), "--threshold", "8", status=0)
    assert result["verdict"] == "same"


def test_a_faster_application_does_not_hide_a_slower_update(cometune):
    result = compare(cometune, planted(1, update=0), planted(0.9, update=4.2), status=1)
    assert result["verdict"] == "slower"
    assert result["results"][0]["ratio"] == pytest.approx(1.32)


def test_results_with_one_time_for_all_updates_are_judged_by_it(cometune):
    old = json.loads(STORED.read_text())
    new = copy.deepcopy(old)
    row_of(new, TUNED)["update_ms"] *= 100
    rows = compare(cometune, old, new, status=1)["results"]
    assert [row["name"] for row in rows if row["verdict"] == "slower"] == [TUNED]


@pytest.mark.parametrize("name", [TUNED, BASELINE])
def test_a_row_that_vanished_does_not_pass(cometune, name):
    result = compare(cometune, planted(), without(planted(), name), status=3)
    assert result["unpaired"] == [name]


def test_a_new_row_passes_only_beside_rows_that_were_compared(cometune):
    compare(cometune, without(planted(), BASELINE), planted(), status=0)
    compare(cometune, planted() | {"results": []}, planted(), status=3)


def test_our_best_kernel_is_followed_into_the_tuned_row(cometune):
    old = planted()
    compare(cometune, old, without(planted(), OURS), status=0)
    row_of(old, OURS)["rounds_ms"] = [0.5] * 10
    compare(cometune, old, without(planted(), OURS), status=1)


def test_a_row_that_hung_does_not_pass_whatever_it_did_before(cometune):
    hung = without(planted(), TUNED) | {"failures": [{"name": TUNED, "outcome": "hung"}]}
    for old in (planted(), hung, without(planted(), TUNED)):
        assert compare(cometune, old, hung, status=1)["broken"] == [TUNED]


def test_only_a_baseline_that_always_missed_its_class_may_miss_it(cometune):
    for name, status_if_wrong_before in ((TUNED, 1), (OURS, 1), (BASELINE, 0)):
        wrong = planted()
        row_of(wrong, name)["meets_class"] = False
        assert compare(cometune, planted(), wrong, status=1)["broken"] == [name]
        compare(cometune, wrong, wrong, status=status_if_wrong_before)


@pytest.mark.parametrize("fact", ["device", "instruction_set", "units"])
def test_runs_on_different_devices_do_not_pass(cometune, fact):
    new = planted(0.5)
    new["provenance"][fact] = "64"
    result = compare(cometune, planted(), new, status=3)
    assert "different devices" in result["results"][0]["reason"]


@pytest.mark.parametrize(
    "damage",
    [
        {"rounds_ms": []},
        {"update_rounds_ms": [1]},
        {"yardsticks_ms": [1]},
        {"disturbed_rounds": [10]},
        {"name": "stray/tuned"},
    ],
)
def test_damaged_rounds_are_refused(cometune, damage):
    run = planted()
    run["results"][0].update(damage)
    (cometune.folder / "bad.json").write_text(json.dumps(run))
    assert "tuned" in cometune("compare", "bad.json", "bad.json", status=2).stderr


@pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="needs schedstat")
def test_rounds_on_a_core_that_another_process_wants_are_not_judged(cometune):
    # An application lasts many time slices, so the scheduler must share the core in each round.
    matrices = [{"rows": 1024, "columns": 1024, "vectors": 2000}]
    (cometune.folder / "batch.json").write_text(json.dumps({"matrices": matrices}))
    cometune.launcher = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    cometune.environment["OMP_NUM_THREADS"] = "1"
    words = ("bench", "batch.json", "--device", "cpu", "--kernel", "cpu-packed", "--time", "0")
    with subprocess.Popen([*cometune.launcher, sys.executable, "-c", "while True: pass"]) as rival:
        try:
            table = cometune(*words, "--skip", "roofline", "-o", "first.json").stdout
            new = cometune.json(*words, "--skip", "roofline")
        finally:
            rival.kill()
    assert "[disturbed by other processes]" in table
    old = json.loads((cometune.folder / "first.json").read_text())
    (row,) = compare(cometune, old, new, status=3)["results"]
    assert "other processes disturbed" in row["reason"]
