"""Drives a control rod into a small two-group core, and plots its worth.

    PYTHONPATH=scripts build/venv/bin/python examples/rod_worth.py rod-worth.png

Every position is made of the same three meshes, and each mesh's response is generated once. The
positions share the responses' noise too, which therefore mostly cancels in the worth.
"""

import sys

import numpy as np
from matplotlib.figure import Figure

import cometune
from cometune import Core, Layer, Material, Problem

LAYERS = 8
MESH_SIZE = 8.0  # cm

MATERIALS = {
    "fuel": Material(
        total=[0.22, 1.0], scatter=[[0.19, 0.021], [0, 0.85]], nu_fission=[0.009, 0.26], chi=[1, 0]
    ),
    "water": Material(total=[0.25, 1.6], scatter=[[0.195, 0.0545], [0, 1.58]]),
    "rod": Material(total=[0.25, 1.2], scatter=[[0.22, 0.005], [0, 0.7]]),
}


def quarter_core(inserted: int) -> Problem:
    """The rod fills the top `inserted` layers of a water channel."""
    channel = ["W"] * (LAYERS - inserted) + ["R"] * inserted
    return Problem(
        materials=MATERIALS,
        core=Core(
            shape="square",
            pitch=MESH_SIZE,
            legend={"F": "fuel", "W": "water", "R": "rod"},
            layers=[
                Layer(MESH_SIZE, ["F F F W", f"F F {symbol} W", "F F F W", "W W W W"])
                for symbol in channel
            ],
            boundary={
                "west": "reflective",
                "north": "reflective",
                "sides": "vacuum",
                "bottom": "vacuum",
                "top": "vacuum",
            },
        ),
        expansion={"space": 1, "angle": 1},
        histories=3e5,
    )


def main(picture: str) -> None:
    steps = np.arange(LAYERS + 1)
    solves = [cometune.solve(quarter_core(inserted)) for inserted in steps]
    k = np.array([results.k for results in solves])
    worth = 1e5 * (1 / k - 1 / k[0])

    print("depth_cm k worth_pcm responses_generated")
    for depth, results, pcm in zip(steps * MESH_SIZE, solves, worth, strict=True):
        print(f"{depth:8.1f} {results.k:.5f} {pcm:7.1f} {len(results.summary['generated'])}")

    figure = Figure(layout="constrained")
    axes = figure.add_subplot(xlabel="Rod inserted (cm)", ylabel="Worth (pcm)", title="Rod worth")
    axes.plot(steps * MESH_SIZE, worth, "o-")
    figure.savefig(picture)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "rod-worth.png")
