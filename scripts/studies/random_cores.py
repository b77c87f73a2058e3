"""Small cores of the kinds that are hard for an expansion, drawn from a seed."""

from random import Random
from typing import Any

Document = dict[str, Any]


def material(random: Random, absorption: list[float], down: float, is_linear: bool) -> Document:
    """Two groups, with the given cross sections varied by up to a quarter."""

    def varied(value: float) -> float:
        return round(value * random.uniform(0.75, 1.25), 5)

    scatter = [[varied(0.25), varied(down)], [0, varied(0.9)]]
    total = [
        round(sum(row) + varied(lost), 5) for row, lost in zip(scatter, absorption, strict=True)
    ]
    data: Document = {"total": total, "scatter": scatter}
    if is_linear:
        cosine = random.uniform(0.1, 0.33)
        data["scatter_p1"] = [[round(cosine * term, 5) for term in row] for row in scatter]
    return data


def materials(random: Random) -> Document:
    is_linear = random.random() < 0.5
    fission = {"nu_fission": [0.012, round(random.uniform(0.2, 0.35), 4)], "chi": [1, 0]}
    return {
        "fuel": material(random, [0.012, 0.15], 0.025, is_linear) | fission,
        "water": material(random, [0.001, 0.02], 0.05, is_linear),
        "absorber": material(random, [0.1, 3], 0.01, is_linear),
        "void": {"total": [0, 0], "scatter": [[0, 0], [0, 0]]},
    }


def core_map(random: Random, lengths: list[int], symbols: list[str]) -> list[str]:
    """About two thirds fuel, and always fuel in the middle."""
    rows = [
        [
            random.choice("FP") if random.random() < 0.65 else random.choice(symbols)
            for _ in range(n)
        ]
        for n in lengths
    ]
    middle = rows[len(rows) // 2]
    middle[len(middle) // 2] = "P"
    return [" ".join(row) for row in rows]


def random_core(seed: int) -> Document:
    """A problem file's content, with no orders or histories."""
    random = Random(seed)
    shape = random.choice(["square", "hexagonal"])
    pitch = random.choice([3, 6, 9, 15])
    if shape == "square":
        lengths = [random.randint(2, 5)] * random.randint(2, 5)
        pins = ["R R R"] * 3
    else:
        lengths = random.choice([[2, 3, 2], [3, 4, 5, 4, 3]])
        pins = ["R R", "R R R", "R R"]
    symbols = random.sample("WAV", random.randint(1, 3))
    fills = {"F": "fuel", "P": "bundle", "W": "water", "A": "absorber", "V": "void"}
    core: Document = {"shape": shape, "pitch": pitch, "legend": fills}
    core["boundary"] = {"sides": random.choice(["vacuum", "vacuum", "reflective"])}
    if random.random() < 0.5:
        core["map"] = core_map(random, lengths, symbols)
    else:
        heights = [random.choice([1, 2.5, 10, 20]) for _ in range(random.randint(2, 3))]
        core["layers"] = [{"height": h, "map": core_map(random, lengths, symbols)} for h in heights]
        core["boundary"] |= {"bottom": random.choice(["vacuum", "reflective"]), "top": "vacuum"}
    lattice = {"shape": shape, "pitch": pitch / 3, "outer": "water", "legend": {"R": "rod"}}
    return {
        "version": 1,
        "materials": materials(random),
        "universes": {
            "rod": {"pin": {"radii": [0.12 * pitch], "fills": ["fuel", "water"]}},
            "bundle": {"lattice": lattice | {"map": pins}},
        },
        "core": core,
    }
