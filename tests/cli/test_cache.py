"""The cache stays under its cap, and gives up only responses."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest
from folders import snapshot
from one_group import small_core

pytestmark = pytest.mark.unaudited

CORE = ["core.yaml", "--device", "cpu", "--histories", "1e3"]


@pytest.fixture(autouse=True)
def _one_mesh(cometune):
    small_core(cometune.folder, ["F"])
    cometune.environment["OMP_NUM_THREADS"] = "1"


def generate(cometune, seed):
    return Path(cometune.json("generate", *CORE, "--seed", seed)["responses"][0]["file"])


def stored(cometune):
    return set(cometune.cache.glob("responses/*/*"))


def set_cap(cometune, size):
    cometune.environment["COMETUNE_CACHE_GB"] = str(size / 1e9)


def test_the_least_recently_used_response_makes_room(cometune):
    first, second = generate(cometune, 1), generate(cometune, 2)
    set_cap(cometune, 2.5 * first.stat().st_size)
    assert cometune.json("solve", *CORE, "--seed", 1, "-o", "out")["generated"] == []
    third = generate(cometune, 3)
    assert stored(cometune) == {first, third}
    assert not second.parent.exists()


def test_generate_holds_the_cap_with_nothing_to_make(cometune):
    first, _ = generate(cometune, 1), generate(cometune, 2)
    set_cap(cometune, 0)
    generate(cometune, 1)
    assert stored(cometune) == {first}


def test_a_job_keeps_its_own_library_whatever_the_cap(cometune):
    other = generate(cometune, 2)
    small_core(cometune.folder, ["F P W"])
    cometune("generate", *CORE)
    set_cap(cometune, 0)
    summary = cometune.json("solve", *CORE, "-o", "out")
    assert summary["generated"] == []
    assert stored(cometune) == set(map(Path, summary["library"]))
    assert not other.exists()


def test_the_default_cap_leaves_room_on_the_disk(cometune):
    size = generate(cometune, 1).stat().st_size
    disk = os.statvfs(cometune.cache)
    expected = min(10e9, (disk.f_bavail * disk.f_frsize + size) / 2)
    assert cometune.json("cache")["cap_bytes"] == pytest.approx(expected, rel=0.1)


def test_list_gives_each_response_in_the_order_of_use(cometune):
    assert cometune.json("cache", "list")["responses"] == []
    files = [generate(cometune, seed) for seed in (1, 2)]
    os.utime(files[1], (0, 86400))
    listing = cometune.json("cache", "list")
    assert [Path(entry["file"]) for entry in listing["responses"]] == files[::-1]
    assert listing["responses"][0]["last_used"] == "1970-01-02T00:00:00Z"
    assert listing["bytes"] == sum(file.stat().st_size for file in files)
    assert "fuel" in cometune("cache", "list").stdout


def test_clean_spares_profiles_journals_and_work_in_progress(cometune):
    cometune("tune", "tiny", "--device", "cpu", "--budget", "0.05")
    tuned = snapshot(cometune.cache)
    assert {name.split("/")[0] for name in tuned} == {"profiles", "journals"}
    older, newer = generate(cometune, 1), generate(cometune, 2)
    cleaned = cometune.json("cache", "clean", "--keep", 1.5e-9 * newer.stat().st_size)
    assert cleaned["removed"] == [str(older)]

    running, abandoned = (newer.with_name(f"{count}.unfinished") for count in (10, 20))
    for folder in (running, abandoned):
        folder.mkdir()
        (folder / "a.sums").write_text("sums")
    os.utime(abandoned, (time.time() - 7200,) * 2)
    cometune("cache", "clean")
    assert stored(cometune) == {running}
    assert tuned.items() <= snapshot(cometune.cache).items()


def test_jobs_that_evict_each_others_responses_all_finish_right(cometune):
    words = ["solve", *CORE, "--json", "--seed"]
    alone = [json.loads(cometune(*words, seed, "-o", "alone").stdout)["k"] for seed in (0, 1)]
    set_cap(cometune, 0)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    jobs = [cometune.start(*words, job % 2, "-o", job, **pipes) for job in range(6)]
    while any(job.poll() is None for job in jobs):
        cometune("cache", "clean")
    for number, job in enumerate(jobs):
        output, errors = job.communicate()
        assert "warning" not in errors
        assert json.loads(output)["k"] == pytest.approx(alone[number % 2], abs=1e-9)


@pytest.mark.parametrize("cap", ["10GB", "-1", "nan"])
def test_a_cap_that_is_no_size_is_refused_before_the_work(cometune, cap):
    cometune.environment["COMETUNE_CACHE_GB"] = cap
    assert "COMETUNE_CACHE_GB" in cometune("solve", *CORE, "-o", "out", status=2).stderr
    assert not cometune.cache.exists()
