"""Cores whose meshes vary along z."""

import pytest

# Sood, Forster and Parsons, LA-13511 (1999): PUb-1-0-SP is critical at this radius.
SPHERE = """
version: 1
materials:
  plutonium: {total: [0.3264], nu_fission: [0.231744], chi: [1], scatter: [[0.225216]]}
  void: {total: [0], scatter: [[0]]}
universes:
  eighth:
    csg:
      surfaces: {ball: {sphere: {radius: 6.082547, centre: [-3.1, -3.1, -3.1]}}}
      cells: [{region: -ball, fill: plutonium}]
      outer: void
core:
  shape: square
  pitch: 6.2
  legend: {S: eighth}
  layers: [{height: 6.2, meshes: 2, map: [S]}]
  boundary: {west: reflective, south: reflective, bottom: reflective, sides: vacuum, top: vacuum}
expansion: {space: 2, angle: 2}
histories: 1e6
"""


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("command", ["solve", "reference"])
def test_a_bare_sphere_is_critical_at_its_published_radius(cometune, command, device):
    if device == "cuda" and not cometune.json("info")["gpus"]:
        pytest.skip("needs a GPU")
    (cometune.folder / "sphere.yaml").write_text(SPHERE)
    summary = cometune.json(command, "sphere.yaml", "--device", device, "-o", "out")
    assert summary["k_sigma"] < 0.003
    assert summary["k"] == pytest.approx(1, abs=4 * summary["k_sigma"])
