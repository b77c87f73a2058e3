"""Small cores with no symmetry, so that a flip or a transpose cannot pass unseen."""

from cometune import Core, Lattice, Layer, Material, Pin, Problem

TITLE = 'Réacteur </script><img src=x onerror="window.broken=1"> $\\x$'
FUEL_MESH = "=1+1<b>"


def small_core(shape, layered=True, seed=1):
    """Fuel lies to the north and west. The north-west mesh is turned half way round."""
    square = shape == "square"
    lower = ["T A W", "A W ."] if square else ["T A", "A A W", "W ."]
    upper = [row.replace("T", "W") for row in lower]
    maps = {"layers": [Layer(6, lower, meshes=2), Layer(4, upper)]} if layered else {"map": lower}
    ends = {"bottom": "reflective", "top": "vacuum"} if layered else {}
    return Problem(
        title=TITLE,
        materials={
            "fuel": Material(
                total=[0.3, 1.0],
                scatter=[[0.26, 0.02], [0, 0.7]],
                nu_fission=[0.02, 0.6],
                chi=[1, 0],
            ),
            "water": Material(total=[0.25, 1.0], scatter=[[0.18, 0.069], [0, 0.96]]),
        },
        universes={
            "rod": Pin([0.6], ["fuel", "water"]),
            FUEL_MESH: Lattice(
                shape,
                pitch=1.3,
                legend={"R": "rod", "W": "water"},
                map=["R R R", "R R W", "R W W"] if square else ["R R", "R R W", "R W"],
                outer="water",
            ),
        },
        core=Core(
            shape,
            pitch=4,
            legend={"A": FUEL_MESH, "T": {"fill": FUEL_MESH, "rotate": 180}, "W": "water"},
            boundary={"sides": "reflective", "east": "vacuum", **ends},
            **maps,
        ),
        expansion={"space": 1, "angle": 1},
        histories=5e4,
        seed=seed,
    )
