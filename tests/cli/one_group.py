"""Problems of one group."""

import json

# One group. Without leakage, `fuel` has k = 1.5 and `weak` has 1.0.
MATERIALS = """\
materials:
  fuel: {total: [0.5], absorption: [0.1], nu_fission: [0.15], chi: [1], scatter: [[0.4]]}
  weak: {total: [0.5], absorption: [0.1], nu_fission: [0.1], chi: [1], scatter: [[0.4]]}
  water: {total: [0.5], absorption: [0.01], scatter: [[0.49]]}"""


def small_core(folder, rows, pitch=8, boundary="{sides: reflective}"):
    path = folder / "core.yaml"
    path.write_text(f"""
version: 1
title: small
{MATERIALS}
core:
  shape: square
  pitch: {pitch}
  legend: {{F: fuel, P: weak, W: water}}
  map: {json.dumps(rows)}
  boundary: {boundary}
expansion: {{space: 1, angle: 1}}
histories: 100000
""")
    return path


def huge_core(folder):
    """900,000 meshes, which fit no machine at high orders."""
    path = small_core(folder, ["F"])
    layers = f"layers: [{{height: 1000, meshes: 1000, map: {[' '.join('F' * 30)] * 30}}}]"
    text = path.read_text().replace('map: ["F"]', layers)
    path.write_text(text.replace("reflective", "reflective, bottom: vacuum, top: vacuum"))
    return path
