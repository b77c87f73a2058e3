"""A user's text stays text, and in its cell."""

import csv

import pytest

from cometune import load_results, viewer

NAMES = ["a\rb", "a;b", "a\tb", 'say "a,b"', "a\r\nb"]
FORMULAS = ["=1+1", " @a", "a;=1+1", "a\r=1+1", 'a;"=1+1', "a\t+1", "a\n-1"]


def exported(solved, folder, name, delimiter):
    results = load_results(solved("square"))
    results.type_names[:] = [name] * len(results.type_names)
    meshes, _ = viewer.write_csv(viewer.scene_of(results), folder / "core")
    with meshes.open(newline="", encoding="utf-8") as stream:
        return list(csv.reader(stream, delimiter=delimiter))[1:], len(results.meshes)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_one_quoted_cell(solved, tmp_path, name):
    rows, meshes = exported(solved, tmp_path, name, ",")
    assert [row.count(name) for row in rows] == [1] * meshes
    quoted = '"' + name.replace('"', '""') + '"'
    assert quoted.encode() in (tmp_path / "core-meshes.csv").read_bytes()


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("name", FORMULAS)
def test_no_separator_lets_a_name_start_a_formula(solved, tmp_path, name, delimiter):
    rows, _ = exported(solved, tmp_path, name, delimiter)
    starts = ("=1", "@a", "+1", '-1"')
    assert rows
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(starts)]
