"""tune, its journal and the profile store, on the CPU."""

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import jsonschema
import pytest

CPU = ("--device", "cpu")
QUICK = (*CPU, "--budget", "0.3")
T4_SCHEMA = Path(__file__).resolve().parents[3] / "shared/schemas/t4-results-schema.json"


@pytest.fixture(autouse=True)
def no_shipped_profiles(cometune):
    cometune.environment["COMETUNE_SHIPPED_PROFILES"] = str(cometune.folder / "shipped")


def workload(cometune, rows=48, vectors=40):
    file = cometune.folder / f"batch-{rows}-{vectors}.json"
    matrices = [{"rows": rows, "columns": 32, "vectors": vectors}]
    document = {"format": "cometune-workload", "format_version": 1, "matrices": matrices}
    file.write_text(json.dumps(document))
    return file


def match_of(cometune, *words):
    return cometune.json("profiles", "explain", *words, *CPU)["profile_match"]


def searched(journal):
    lines = [json.loads(line) for line in journal.read_text().splitlines() if line.endswith("}")]
    return [str((e["kernel"], e["settings"])) for e in lines if e.get("final") is False]


def test_lookup_goes_exact_then_nearest_then_default(cometune):
    target = workload(cometune)
    assert match_of(cometune, target) == "default"
    tuned = cometune.json("tune", target, *QUICK)
    assert 0 < tuned["error"] < 4e-6
    choice = cometune.json("profiles", "explain", target, *CPU)
    assert (choice["profile_match"], choice["settings"]) == ("exact", tuned["settings"])

    cometune("tune", target, *CPU, "--budget", "0", "--fresh", "--force")
    assert match_of(cometune, workload(cometune, vectors=44)) == "nearest"
    assert match_of(cometune, workload(cometune, rows=900, vectors=1)) == "default"
    assert match_of(cometune, target, "--accuracy", "fp64") == "default"


def test_a_baseline_is_not_trusted_with_fp32_on_another_workload(cometune):
    target, neighbour = workload(cometune), workload(cometune, vectors=44)
    cometune("tune", target, *QUICK, "--kernel", "openblas-gemm", "--accuracy", "fp32,fp64")
    assert match_of(cometune, target) == "exact"
    choice = cometune.json("profiles", "explain", neighbour, *CPU)
    assert choice["profile_match"] == "default"
    assert any("meet fp32 only on" in line for line in choice["considered"])


def test_a_nearest_profile_keeps_to_the_threads_of_this_job(cometune):
    target = workload(cometune)
    cometune.environment["OMP_NUM_THREADS"] = "2"
    cometune("tune", target, *QUICK, "--kernel", "cpu-packed", "--knob", "threads=2")
    cometune.environment["OMP_NUM_THREADS"] = "1"
    choice = cometune.json("profiles", "explain", target, *CPU)
    assert (choice["profile_match"], choice["settings"]["threads"]) == ("nearest", 1)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_the_worker_gets_every_core_when_threads_are_bound(cometune):
    cometune.environment.update(OMP_PROC_BIND="true", OMP_NUM_THREADS="2")
    words = [
        "bench",
        "tiny",
        *CPU,
        "--kernel",
        "cpu-packed",
        "--knob",
        "threads=2",
        "--sweep",
        "--sweep-budget",
        "3",
    ]
    process = cometune.start(*words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    cores = set()
    while len(cores) < 2 and process.poll() is None:
        time.sleep(0.01)
        with contextlib.suppress(OSError):  # either may end meanwhile
            for worker in children.read_text().split():
                for thread in Path(f"/proc/{worker}/task").iterdir():
                    allowed = os.sched_getaffinity(int(thread.name))
                    cores |= allowed if len(allowed) == 1 else set()
    process.kill()
    process.wait()
    assert len(cores) == 2


def test_a_bad_profile_gives_a_warning_and_the_fallback(cometune):
    target = workload(cometune)
    path = Path(cometune.json("tune", target, *QUICK)["profile"])
    good = json.loads(path.read_text())
    for content, cause in [
        (path.read_text()[:200], "cut short"),
        ("[1, 2]", "not a cometune-profile"),
        (json.dumps(good | {"format_version": 2}), "format version 2"),
        (json.dumps(good | {"kernel_version": 0}), "version 0"),
        (json.dumps(good | {"kernel": "gone"}), "no kernel 'gone'"),
        (json.dumps(good | {"settings": {}}), "no value for the knob"),
        (json.dumps(good | {"settings": good["settings"] | {"threads": -4}}), "cannot run"),
        (json.dumps(good | {"shape": 3}), "damaged"),
        (json.dumps(good | {"device": good["device"] | {"name": "Other"}}), "on Other"),
    ]:
        path.write_text(content)
        done = cometune("profiles", "explain", target, *CPU, "--json")
        assert cause in done.stderr
        assert json.loads(done.stdout)["profile_match"] == "default"


def test_profiles_travel_by_import_or_by_shipping(cometune):
    target = workload(cometune)
    profile = Path(cometune.json("tune", target, *QUICK)["profile"])
    cometune("profiles", "import", profile, target, "--cache", "other", status=2)
    assert match_of(cometune, target, "--cache", "other") == "default"
    cometune("profiles", "import", profile, "--cache", "other")
    assert match_of(cometune, target, "--cache", "other") == "exact"

    profile.parent.rename(cometune.folder / "shipped")
    assert match_of(cometune, target) == "exact"
    assert [entry["shipped"] for entry in cometune.json("profiles")["profiles"]] == [True]


def test_a_narrowed_tune_keeps_a_faster_profile_unless_forced(cometune):
    # A GEMM call for each of these vectors is over ten times slower than any tuned plan.
    target = workload(cometune, vectors=4000)
    cometune.environment["OMP_NUM_THREADS"] = "1"
    first = cometune.json("tune", target, *QUICK, "--kernel", "cpu-batch")
    stored = Path(first["profile"]).read_bytes()
    narrowed = ("tune", target, *QUICK, "--kernel", "openblas-gemm", "--knob", "vectors=1")

    assert cometune.json(*narrowed)["kept"]["settings"] == first["settings"]
    assert "--force replaces it" in cometune(*narrowed).stdout
    assert Path(first["profile"]).read_bytes() == stored

    similar = workload(cometune, vectors=4100)
    assert cometune.json("tune", similar, *narrowed[2:])["kept"]["kernel"] == "cpu-batch"
    assert match_of(cometune, similar) == "nearest"

    assert cometune.json(*narrowed, "--force")["kept"] is None
    assert cometune.json("profiles", "explain", target, *CPU)["kernel"] == "openblas-gemm"


def test_an_import_keeps_a_faster_profile_unless_forced_or_stale(cometune):
    path = Path(cometune.json("tune", workload(cometune), *QUICK)["profile"])
    fast = json.loads(path.read_text())
    slow = fast | {"median_ms": 2 * fast["median_ms"]}
    (cometune.folder / "slow.json").write_text(json.dumps(slow))
    for present, options, expected in [
        (fast, [], fast),
        (fast, ["--force"], slow),
        (fast | {"kernel_version": 0}, [], slow),
        (fast | {"median_ms": 3 * fast["median_ms"]}, [], slow),
    ]:
        (cometune.folder / "present.json").write_text(json.dumps(present))
        cometune("profiles", "import", "present.json", "--force")
        result = cometune.json("profiles", "import", "slow.json", *options)
        assert json.loads(path.read_text())["median_ms"] == expected["median_ms"]
        assert len(result["kept"]) == (expected is fast)


def test_the_list_of_profiles_is_narrowed_by_device_and_class(cometune):
    cometune("tune", workload(cometune), *QUICK, "--accuracy", "fp32,fp64")
    shipped = Path(__file__).resolve().parents[2] / "tuning/profiles/shipped"
    for_gpu = next(file for file in shipped.glob("*.json") if '"fp64",' in file.read_text())
    cometune("profiles", "import", for_gpu)

    def listed(*options):
        entries = cometune.json("profiles", "list", *options)["profiles"]
        return sorted(("NVIDIA" in entry["device"], entry["accuracy"]) for entry in entries)

    assert listed() == [(False, "fp32"), (False, "fp64"), (True, "fp64")]
    assert listed(*CPU) == [(False, "fp32"), (False, "fp64")]
    assert listed("--device", "cuda") == [(True, "fp64")]
    assert listed("--accuracy", "fp64") == [(False, "fp64"), (True, "fp64")]
    assert listed(*CPU, "--accuracy", "fast") == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("list --space 2", "--space"),
        ("list --no-symmetry", "--no-symmetry"),
        ("list --device tpu", "tpu"),
        ("list --force", "--force"),
        ("explain tiny --force", "--force"),
        ("import p.json --device cpu", "--device"),
        ("import p.json --accuracy fp64", "--accuracy"),
        ("import p.json --method power", "--method"),
    ],
)
def test_profiles_refuses_an_option_that_would_do_nothing(cometune, line, cause):
    assert cause in cometune("profiles", *line.split(), status=2).stderr


def test_jobs_that_share_a_cache_lose_nothing(cometune):
    targets = [workload(cometune, rows=rows) for rows in (8, 16, 24)]
    jobs = [
        cometune.start("tune", target, *QUICK, "--json", stdout=subprocess.PIPE)
        for target in [*targets, targets[0]]
    ]
    results = [json.loads(job.communicate()[0]) for job in jobs]
    assert len(cometune.json("profiles")["profiles"]) == 3
    made = sum(results[index]["evaluations"] - results[index]["resumed"] for index in (0, 3))
    assert len(searched(Path(results[0]["journal"]))) == made


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_tune_resumes_and_repeats_nothing(cometune, interruption):
    depths = ",".join(str(16 * step) for step in range(1, 9))
    words = ["tune", workload(cometune), *CPU, "--strategy", "exhaustive", "--knob", "threads=1"]
    words += ["--kernel", "cpu-packed", "--knob", f"depth={depths}"]
    job = cometune.start(*words, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not any(len(searched(file)) > 2 for file in cometune.cache.glob("journals/*")):
        assert job.poll() is None
        time.sleep(0.002)
    job.send_signal(interruption)
    assert job.wait() == -interruption
    (journal,) = cometune.cache.glob("journals/*")
    finished = len(searched(journal))
    with journal.open("a") as stream:
        stream.write('{"kernel": "cpu-pa')

    result = cometune.json(*words)
    assert result["resumed"] == finished
    assert result["faults"] == []
    assert len(searched(journal)) == len(set(searched(journal))) == result["space"]


def test_a_journal_replays_and_exports_as_t4(cometune):
    tuned = cometune.json("tune", workload(cometune), *QUICK)
    replay = cometune.json("journal", "replay", tuned["journal"], "--seeds", "400", "--within", "0")
    assert replay["points"] == tuned["evaluations"]
    # Drawing without replacement finds one point among n after (n + 1) / 2 tries on average.
    expected = (replay["points"] + 1) / 2
    assert replay["strategies"]["random"]["mean"] == pytest.approx(expected, rel=0.15)

    exported = cometune.json("journal", "export", tuned["journal"])
    assert len(exported["results"]) == tuned["evaluations"]
    assert {"compilation", "compilation_time"} < exported["results"][0]["times"].keys()
    if not T4_SCHEMA.exists():
        pytest.skip(f"the T4 schema is not at {T4_SCHEMA}")
    jsonschema.validate(exported, json.loads(T4_SCHEMA.read_text()))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["vthr"], "vhtr"),
        (["tiny", "--budget", "-1"], "--budget"),
        (["tiny", "--budget", "soon"], "'soon'"),
        (["tiny", "--kernel", "chunked-l1"], "openblas-gemm"),
        (["tiny", "--knob", "thread=1"], "threads"),
        (["tiny", "--memory", "unified"], "needs a GPU"),
        (["tiny", "--memory", "explicit", "--knob", "memory=unified"], "give one"),
        (
            ["p.yaml", "--method=power", "--precision=single", "--accuracy=fp64"],
            "give one",
        ),
        (["tiny", "--objective", "energy"], "needs a GPU"),
    ],
)
def test_bad_usage_is_named(cometune, words, cause):
    assert cause in cometune("tune", *words, *CPU, status=2).stderr
