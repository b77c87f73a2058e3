"""Users' kernels on the CPU: their faults, their profiles, and when their code is loaded."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from one_group import small_core
from user_kernels import ROOT, ROW_SUMS, build_kernel, loading

pytestmark = pytest.mark.unaudited

CPU = ("--device", "cpu")
BATCH = ("--rows", "12", "--columns", "7", "--count", "50", *CPU)
SIMILAR = ("--rows", "12", "--columns", "7", "--count", "52", *CPU)
QUICK_BENCH = ("--time", "0.05", "--baseline-budget", "0.1", "--skip", "energy,roofline")


@pytest.fixture(autouse=True)
def plain_machine(cometune):
    # On a busy machine, threads that wait for each other could make our kernels the slow ones.
    cometune.environment["OMP_NUM_THREADS"] = "1"
    cometune.environment["COMETUNE_SHIPPED_PROFILES"] = str(cometune.folder / "shipped")


@pytest.fixture
def mine(cometune):
    return build_kernel(cometune.folder, "mine", description="knob WIDTH 1 2 9\nrequire WIDTH < 8")


def insist_on(cometune, file, *target):
    words = ["--load", file, "--kernel", file.stem, "--force", "--budget", "0"]
    return cometune.json("tune", *(target or BATCH), *words)


def chosen(cometune, *words):
    return cometune.json("profiles", "explain", *BATCH, *words)


def take_mark(cometune, name):
    """Whether a kernel has left this file since the last look."""
    is_there = (cometune.folder / name).exists()
    (cometune.folder / name).unlink(missing_ok=True)
    return is_there


def test_each_fault_is_rejected_with_its_reason_and_the_search_goes_on(cometune):
    faults = {
        "wrong": ("sum *= 1.001", "inaccurate", "error"),
        "wrong-if-signed": ("sum = sum < 0 ? -sum : sum", "inaccurate", "error"),
        "overrunning": ("((float*)b->y)[at + 1] = 0", "failed", "outside"),
        "crashing": ("*(volatile int*)8 = 0", "crashed", "Segmentation fault"),
        "exiting": ("exit(7)", "crashed", "exited with status 7"),
        "endless": ("for (;;) {}", "hung", "more than 1.5 s"),
        "refusing": ('return "no such luck"', "failed", "refusing says: no such luck"),
        "unlinked": ("void lost(void); lost()", "failed", "undefined symbol: lost"),
    }
    files = [build_kernel(cometune.folder, name, fault[0]) for name, fault in faults.items()]
    files.append(build_kernel(cometune.folder, "right", 'if (calls == 1) puts("not JSON")'))
    scope = ["--kernel", ",".join(file.stem for file in files), "--strategy", "exhaustive"]
    done = cometune("tune", *BATCH, *loading(*files), *scope, "--timeout", "1.5", "--json")

    tuned = json.loads(done.stdout)
    found = {fault["kernel"]: fault for fault in tuned["faults"]}
    assert set(found) == set(faults)
    for name, (_, outcome, reason) in faults.items():
        assert found[name]["outcome"] == outcome
        assert reason in found[name]["message"]
        assert f"{name}: {outcome}: {found[name]['message']}" in done.stderr
    journal = [json.loads(line) for line in Path(tuned["journal"]).read_text().splitlines()[1:]]
    assert [entry["kernel"] for entry in journal if not entry["final"]] == [*faults, "right"]
    assert tuned["kernel"] == "right"


def test_a_kernel_that_ignores_beta_gets_no_profile(cometune):
    file = build_kernel(cometune.folder, "lazy", "((float*)b->y)[at] = 0")
    done = cometune("tune", *BATCH, "--load", file, "--kernel", "lazy", status=1)
    assert "lazy: inaccurate" in done.stderr
    assert chosen(cometune, "--load", file)["profile_match"] == "default"


def test_the_search_keeps_to_the_limits(cometune, mine):
    scope = ["--load", mine, "--kernel", "mine", "--strategy", "exhaustive"]
    journal = Path(cometune.json("tune", *BATCH, *scope)["journal"]).read_text().splitlines()
    assert {json.loads(line)["settings"]["WIDTH"] for line in journal[1:]} == {1, 2}
    refusal = cometune("tune", *BATCH, *scope, "--knob", "WIDTH=9", status=2).stderr
    assert "'require WIDTH < 8' does not hold" in refusal


def test_a_profile_is_keyed_by_the_code(cometune, mine):
    insist_on(cometune, mine)
    (cometune.folder / "moved").mkdir()
    moved = shutil.move(mine, cometune.folder / "moved")
    choice = chosen(cometune, "--load", moved)
    assert (choice["kernel"], choice["profile_match"]) == ("mine", "exact")
    assert cometune.json("profiles", "explain", *SIMILAR, "--load", moved)["kernel"] != "mine"

    edited = build_kernel(cometune.folder, "mine", "sum *= 2", "knob WIDTH 1 2 9")
    choice = chosen(cometune, "--load", edited)
    assert choice["profile_match"] == "default"
    assert any("other code than mine has now" in line for line in choice["considered"])
    # Nor does the journal vouch for the new code.
    done = cometune("tune", *BATCH, "--load", edited, "--kernel", "mine", status=1)
    assert "inaccurate" in done.stderr


def test_our_profile_stays_beside_a_users_and_wins_back_its_place(cometune):
    slow = build_kernel(cometune.folder, "slow", "if (at == 0) usleep(5000)")
    ours = cometune.json("tune", *BATCH, "--budget", "0")
    profile = Path(insist_on(cometune, slow)["profile"])
    assert chosen(cometune, "--load", slow)["kernel"] == "slow"
    without = cometune("profiles", "explain", *BATCH, "--json")
    assert json.loads(without.stdout)["profile"] == ours["profile"]
    assert without.stderr == ""

    again = cometune.json("tune", *BATCH, "--load", slow, "--budget", "0", "--force")
    assert [entry["kernel"] for entry in again["user_kernels"]] == ["slow"]
    assert chosen(cometune, "--load", slow)["profile"] == ours["profile"]
    assert not profile.exists()


def test_no_stored_file_loads_code(cometune, mine):
    core = small_core(cometune.folder, ["F P"])
    insist_on(cometune, mine, core, *CPU)
    assert take_mark(cometune, "loaded")

    profiles = list((cometune.cache / "profiles").iterdir())
    for index, file in enumerate(profiles):
        named = json.loads(file.read_text()) | {"kernel": str(mine), "file": str(mine)}
        file.with_name(f"named-{index}.json").write_text(json.dumps(named))
    listed = {"format": "cometune-kernels", "format_version": 1, "files": [str(mine)]}
    for folder in (cometune.cache, cometune.folder, cometune.folder / "cometune"):
        folder.mkdir(exist_ok=True)
        (folder / "kernels.json").write_text(json.dumps(listed))
    cometune.environment |= {"XDG_CONFIG_HOME": ".", "HOME": str(cometune.folder / "home")}
    summary = cometune.json("solve", core, "-o", "out", *CPU)
    assert summary["profile_match"] == "default"
    cometune("tune", core, *CPU, "--budget", "0")

    workload = {"matrices": [{"rows": 4, "columns": 4, "vectors": 1}], "kernel": str(mine)}
    (cometune.folder / "workload.json").write_text(json.dumps(workload))
    assert 'unknown key "kernel"' in cometune("tune", "workload.json", *CPU, status=2).stderr
    assert not take_mark(cometune, "loaded")


def test_describing_a_kernel_runs_none_of_its_code(cometune, mine):
    cometune("kernels", "add", mine)
    assert f"loaded from {mine}" in cometune("info", *BATCH).stdout
    assert chosen(cometune)["kernel"] != "mine"
    assert not take_mark(cometune, "loaded")


def test_a_solve_uses_a_kernel_once_it_is_tuned(cometune, mine):
    core = small_core(cometune.folder, ["F F P W", "F P P W"])
    solve = ["solve", core, "-o", "out", *CPU, "--load", mine, "--adjoint", "--tolerance", "1e-10"]
    untuned = cometune(*solve, "--json")
    assert "mine is not used" in untuned.stderr
    assert not take_mark(cometune, "ran")

    insist_on(cometune, mine, core, *CPU)
    take_mark(cometune, "ran")
    tuned = cometune(*solve, "--json")
    assert "is not used" not in tuned.stderr
    assert take_mark(cometune, "ran")
    ours, users = json.loads(untuned.stdout), json.loads(tuned.stdout)
    assert {part["kernel"] for part in (users, users["low_order"], users["reactions"])} == {"mine"}
    assert users["k"] == pytest.approx(ours["k"], abs=1e-9)
    assert users["adjoint"]["k"] == pytest.approx(ours["k"], abs=1e-8)


def test_a_solve_can_tune_a_kernel_first(cometune, mine):
    core = small_core(cometune.folder, ["F P"])
    cometune("solve", core, "-o", "out", *CPU, "--load", mine, "--tune", "--budget", "0")
    entries = [
        json.loads(line)
        for journal in (cometune.cache / "journals").iterdir()
        for line in journal.read_text().splitlines()[1:]
    ]
    outcomes = {entry["outcome"] for entry in entries if entry["kernel"] == "mine"}
    assert outcomes in ({"measured"}, {"dropped"}, {"measured", "dropped"})


def test_the_report_shows_a_kernel_beside_ours(cometune):
    slow = build_kernel(cometune.folder, "slow", "if (at == 0) usleep(2000)")
    words = [*QUICK_BENCH, "--budget", "0", "--baselines", "none", "-o", "bench.json"]
    results = cometune.json("bench", *BATCH, "--load", slow, *words)
    assert results["workloads"][0]["against"]["slow"]["speedup"] > 2

    cometune("report", "bench.json", "-o", "report")
    with (cometune.folder / "report/results.csv").open(encoding="utf-8-sig") as table:
        rows = {row["role"]: row for row in csv.DictReader(table)}
    assert rows["user"]["kernel"] == "slow"
    assert float(rows["tuned"]["median_ms"]) < 2 < float(rows["user"]["median_ms"])
    assert "<td>user</td><td>slow</td>" in (cometune.folder / "report/report.html").read_text()


def test_bench_fails_on_a_wrong_kernel_and_still_times_ours(cometune):
    wrong = build_kernel(cometune.folder, "wrong", "sum *= 1.001")
    words = [*QUICK_BENCH, "--budget", "0", "--baselines", "none"]
    results = cometune.json("bench", *BATCH, "--load", wrong, *words, status=1)
    verdicts = {row["role"]: row["meets_class"] for row in results["results"]}
    assert verdicts == {"tuned": True, "user": False}
    assert "wrong" not in results["workloads"][0]["against"]


def test_a_registered_kernel_needs_no_option_until_it_is_removed(cometune, mine):
    for _ in range(2):
        listed = cometune.json("kernels", "add", "mine.so")["kernels"]
        assert [(entry["name"], entry["file"]) for entry in listed] == [("mine", str(mine))]
    cometune("tune", *BATCH, "--kernel", "mine", "--budget", "0")
    assert chosen(cometune)["kernel"] == "mine"

    mine.unlink()
    assert "passing over a registered kernel" in cometune("info", *BATCH).stderr
    assert "not usable" in cometune("kernels").stdout
    assert cometune.json("kernels", "remove", "mine.so")["kernels"] == []
    assert "not the file of a registered" in cometune("kernels", "remove", mine, status=2).stderr


def test_a_stored_list_opens_and_a_damaged_one_is_named_and_spared(cometune):
    file = cometune.configuration / "cometune/kernels.json"
    file.parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests/stored/version-1/kernels.json", file)
    assert cometune.json("kernels")["kernels"][0]["file"] == "/opt/kernels/row-sums.cu"
    damaged = file.read_text().replace("/opt/", "")
    file.write_text(damaged)
    refusal = cometune("info", *BATCH, status=2).stderr
    assert f"{file}: its 'files' must be a list of absolute paths" in refusal
    cometune("kernels", "add", ROW_SUMS, status=2)
    assert file.read_text() == damaged


def test_what_is_no_kernel_is_refused_with_the_remedy(cometune):
    cases = {
        "absent.cu": "cannot read the kernel",
        ROOT / "examples/kernels/row-strips.c": "must be built into a shared object",
        shutil.which("true"): "has no COMETUNE_KERNEL",
        build_kernel(cometune.folder, "cpu-packed"): "one of our kernels has the name",
        build_kernel(cometune.folder, "odd", "", "\ngrid 1"): "line 2 of its description",
    }
    for file, message in cases.items():
        assert message in cometune("tune", *BATCH, "--load", file, status=2).stderr
    assert "row-sums is for the GPU" in cometune("info", *BATCH, "--load", ROW_SUMS).stderr


def test_a_kernels_file_is_never_replaced(cometune, mine):
    code = mine.read_bytes()
    cometune("bench", *BATCH, "--load", mine, "-o", mine, "--force", status=2)
    assert mine.read_bytes() == code


def test_the_manual_shows_the_whole_example_of_at_most_40_lines():
    source = ROW_SUMS.read_text()
    assert f"```cuda\n{source}```" in (ROOT / "docs/kernels/own-kernels.md").read_text()
    assert len(source.splitlines()) <= 40
