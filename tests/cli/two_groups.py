"""Small problems of two groups, written from Python."""

import json

FUEL = {
    "total": [0.25, 0.9],
    "nu_fission": [0.01, 0.24],
    "fission": [0.004, 0.1],
    "chi": [1, 0],
    "scatter": [[0.19, 0.05], [0, 0.75]],
}
MATERIALS = {
    "fuel": FUEL,
    "rich": FUEL | {"nu_fission": [0.012, 0.28]},
    "water": {"total": [0.25, 1.2], "scatter": [[0.189, 0.06], [0, 1.18]]},
    "boron": {"total": [0.25, 1.2], "scatter": [[0.2, 0.01], [0, 0.4]]},
}
# Of `fuel` alone: (0.01 + 0.24 * 0.05 / 0.15) / 0.06.
K_INFINITY = 1.5
FIXED = ("--space", 2, "--angle", 1, "--histories", 2e4, "--no-audit")


def lattice(rows, pitch, shape="square", **more):
    legend = {"F": "fuel", "R": "rich", "W": "water", "B": "boron"}
    return {"lattice": {"shape": shape, "pitch": pitch, "legend": legend, "map": rows, **more}}


def write(cometune, name, core, universes=None, materials=MATERIALS):
    problem = {"version": 1, "materials": materials, "universes": universes or {}, "core": core}
    (cometune.folder / f"{name}.yaml").write_text(json.dumps(problem, indent=1))
    return f"{name}.yaml"
