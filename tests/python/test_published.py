"""Tables of pin powers as other programs save them."""

import pytest

from cometune import InputError
from cometune.published import read_published


def read(tmp_path, text):
    (tmp_path / "pins.csv").write_text(text)
    return read_published(tmp_path / "pins.csv")


@pytest.mark.parametrize(
    "text",
    ['"1,25","0"\n"0,5","1"\n', "1.25,-\n0.5,1\n", "1.25,0\n0.5,1\n\nSource: NEA, 2003\n"],
)
def test_a_grid_is_the_same_however_it_is_saved(tmp_path, text):
    assert read(tmp_path, text).power.tolist() == [[1.25, 0], [0.5, 1]]


@pytest.mark.parametrize(
    "text", ["Power by x, y\nx,y,power\n1,2,0.5\n3,4,1.5\n", "# x y power\n1 2 0.5\n3 4 1.5\n"]
)
def test_a_table_is_the_same_however_it_is_saved(tmp_path, text):
    table = read(tmp_path, text)
    assert (table.positions.tolist(), table.power.tolist()) == ([[1, 2], [3, 4]], [0.5, 1.5])


def test_a_last_row_with_a_mistake_is_no_note(tmp_path):
    with pytest.raises(InputError, match=r"'l\.5' is not a number"):
        read(tmp_path, "1.25,0\nl.5,1\n")


def test_what_may_be_thousands_is_refused(tmp_path):
    with pytest.raises(InputError, match="'1,234' is not a number"):
        read(tmp_path, '987,"1,234"\n765,876\n')
