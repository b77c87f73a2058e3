"""Slips on the command line."""

import pytest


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
