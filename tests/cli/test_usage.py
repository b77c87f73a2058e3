"""Slips on the command line."""

import shutil
from pathlib import Path

import pytest
from one_group import small_core


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solv p.yaml", "there is no command 'solv'; did you mean 'solve'?"),
        ("solve p.yaml -o out --histores 9", "no option '--histores'; did you mean '--histories'?"),
        ("solve p.yaml --ouput=out", "solve has no option '--ouput'; did you mean '--output'?"),
        ("check p.yaml q.yaml", "q.yaml\nRun with --help for the usage."),
    ],
)
def test_a_word_that_nothing_takes_is_named_with_the_remedy(cometune, line, message):
    assert message in cometune(*line.split(), status=2).stderr


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("solve core.yaml -o out --budget 5", "--budget"),
        ("solve core.yaml -o out --min-inner 3", "--min-inner"),
        ("solve core.yaml -o out --method arnoldi --max-inner 3", "--max-inner"),
        ("solve core.yaml -o out --fission-energy 190", "--fission-energy"),
        ("reference core.yaml --power 1000", "--power"),
        ("reference core.yaml --force", "--force"),
        ("check core.yaml --force", "--force"),
        ("cache list --keep 1", "--keep"),
        ("example -o out", "--output"),
        ("info --accuracy fp32,fp64", "--accuracy"),
        ("journal export j.jsonl --seeds 5", "--seeds"),
        ("journal export j.jsonl --within 5", "--within"),
        ("journal export j.jsonl --strategy random", "--strategy"),
        ("study scaling core.yaml --threads 2 --launcher srun", "--launcher"),
        ("convert square.xml -o p.yaml --library mgxs.h5 --mesh-height 5", "--mesh-height"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(cometune, line, option):
    small_core(cometune.folder, ["F"])
    for name in ("square.xml", "mgxs.h5"):
        shutil.copy(Path(__file__).parent / "openmc_models" / name, cometune.folder)
    before = set(cometune.folder.iterdir())
    assert f"{option} has no effect" in cometune(*line.split(), status=2).stderr
    assert set(cometune.folder.iterdir()) == before
