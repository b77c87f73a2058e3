"""However a model is written, it converts and has OpenMC's k.

openmc_models/make_styles.py wrote the models and measured their k.
"""

import json
import math
from pathlib import Path

import pytest
import yaml

from cometune import InputError
from cometune.openmc import convert

STYLES = Path(__file__).parent / "openmc_models/styles"
MEASURED = json.loads((STYLES / "k.json").read_text())

# How the meshes were laid, where that matters to what COMET and the edits can do.
SECTORS = {"eighth": 8, "hexagonal_sixth": 6, "hexagonal_third": 3}
WALLED = {"white_cylinder", "reflective_sphere", "mirrored_tenth"}


@pytest.mark.parametrize("name", MEASURED)
def test_a_model_has_openmcs_k(cometune, name):
    size = convert(STYLES / f"{name}.xml", cometune.folder / "p.yaml").size
    assert (size["sectors"], size["walls"]) == (SECTORS.get(name, 1), name in WALLED)
    ours = cometune.json("reference", "p.yaml", "--histories", 1.5e5)
    k, sigma = MEASURED[name]
    assert ours["k_sigma"] < 0.004
    assert ours["k"] == pytest.approx(k, abs=4 * math.hypot(sigma, ours["k_sigma"]))


def test_a_mixed_set_keeps_its_delayed_neutrons_and_speeds(cometune):
    """Only the lengths of the two slabs differ, in mean free paths."""
    convert(STYLES / "denser_delayed.xml", cometune.folder / "p.yaml")
    (material,) = yaml.safe_load((cometune.folder / "p.yaml").read_text())["materials"].values()
    # Of 100 neutrons, 90 are prompt and fast, 3.8 delayed and fast, and 6.2 delayed and thermal.
    assert material["beta"][0] == pytest.approx([3.8 / 93.8, 1])
    assert material["speed"] == pytest.approx([2e7, 1e6 / 3])
    mixed = cometune.json("reference", "p.yaml", "--histories", 2e5)["edits"]
    text = (STYLES / "delayed.xml").read_text().replace('coeffs="5"', 'coeffs="6.5"')
    (cometune.folder / "model.xml").write_text(text)
    convert(cometune.folder, cometune.folder / "p.yaml", library=STYLES / "delayed.h5")
    named = cometune.json("reference", "p.yaml", "--histories", 2e5)["edits"]
    assert named["beta_effective"] == pytest.approx(mixed["beta_effective"], rel=0.1)
    assert named["generation_time"] == pytest.approx(1.3 * mixed["generation_time"], rel=0.1)


def edited(folder, name, *changes):
    text = (STYLES / f"{name}.xml").read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (folder / "model.xml").write_text(text.replace("mgxs.h5", str(STYLES / "mgxs.h5")))
    return convert(folder, folder / "p.yaml")


FAR_PLANES = "".join(
    f'<surface id="{90 + n}" type="y-plane" boundary="reflective" coeffs="{y}"/>'
    for n, y in enumerate(["-1e+50", "1e+50"])
)


@pytest.mark.parametrize("far", ["1e+50", "1000", "0.01"])
def test_mirrors_along_an_axis_in_which_nothing_varies_change_nothing(tmp_path, far):
    expected = edited(tmp_path, "histogram").size["types"]
    planes = FAR_PLANES.replace("1e+50", far) + "</geometry>"
    found = edited(tmp_path, "histogram", ('region="', 'region="90 -91 '), ("</geometry>", planes))
    assert found.size["types"] == expected


def test_a_hexagon_that_is_typed_to_three_digits_is_regular(tmp_path):
    sides = ["1 0 0 0.909", "1 1.732 0 1.82", "-0.5 0.866 0 0.909"]
    sides += ["-1 0 0 0.909", "-1 -1.732 0 1.82", "0.5 -0.866 0 0.909"]
    planes = [
        f'<surface id="{90 + n}" type="plane" boundary="periodic" coeffs="{side}"/>'
        for n, side in enumerate(sides)
    ]
    text = (STYLES / "oblong_cell.xml").read_text()
    region = text.rpartition('region="')[2].partition('"')[0]
    changes = (region, "-90 -91 -92 -93 -94 -95"), ("</geometry>", "".join(planes) + "</geometry>")
    size = edited(tmp_path, "oblong_cell", *changes).size
    assert (size["shape"], size["meshes"], size["walls"]) == ("hexagonal", 1, False)
    assert size["pitch"] == pytest.approx(2 * (0.909 + 0.910 + 0.909) / 3, abs=1e-4)


def test_an_overlap_is_told_in_the_models_own_terms(tmp_path):
    moved = '<surface id="99" type="z-cylinder" coeffs="20 30 5"/></geometry>'
    stray = '<cell id="77" name="stray" material="1" region="-99" universe="0"/>'
    model = f"""<model><materials><cross_sections>{STYLES / "mgxs.h5"}</cross_sections>
      <material id="1"><density value="1" units="macro"/><macroscopic name="rich"/></material>
      </materials><geometry>{stray}<cell id="78" material="void" region="-98 97" universe="0"/>
      <surface id="97" type="z-cylinder" coeffs="20 30 4.9"/>
      <surface id="98" type="z-cylinder" coeffs="20 30 9" boundary="vacuum"/>{moved}
      <settings><energy_mode>multi-group</energy_mode></settings></model>"""
    (tmp_path / "model.xml").write_text(model)
    with pytest.raises(InputError, match=r"cell 77 \('stray'\) and cell 78 overlap at") as raised:
        convert(tmp_path, tmp_path / "p.yaml")
    x, y, _ = map(float, str(raised.value).rpartition("(")[2].partition(")")[0].split(","))
    assert 4.9 < math.hypot(x - 20, y - 30) < 5
    assert "line" not in str(raised.value)
