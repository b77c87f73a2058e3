"""States, and the temperatures of a core at power."""

import csv

import pytest
from diffusion_cores import FUEL, WATER, problem, write
from heated_cores import DERIVATIVES, FEEDBACK, density_at, enthalpy_at, in_state, three_channels

from cometune import Problem, Solver, load_results, unfold

CPU = ("--device", "cpu")
GRID = ("--cells", 2, "--tolerance", 1e-7)


def solved(cometune, document, *options):
    cometune("solve", write(cometune, document), *CPU, "-o", "out", *options)
    return load_results(cometune.folder / "out")


def test_a_state_moves_each_cross_section_along_its_derivatives(cometune):
    state = {"fuel_temperature": 1200, "coolant_temperature": 565, "coolant_density": 0.74}
    materials = {"F": FUEL | {"derivatives": DERIVATIVES}}
    medium = problem(materials, pitch=20, map=["F"], boundary={"sides": "reflective"})
    results = solved(cometune, medium | {"state": state | {"boron_ppm": 0}}, "--boron", 900)
    fuel = in_state(FUEL, state | {"boron_ppm": 900})
    (fast, thermal), slowing = fuel["absorption"], fuel["scatter"][0][1]
    assert results.k == pytest.approx(fuel["nu_fission"][1] / thermal * slowing / (fast + slowing))
    assert results.summary["state"] == state | {"boron_ppm": 900}


@pytest.mark.parametrize("solver", ["sp1", "sp3", "cmfd"])
def test_the_powers_and_the_temperatures_give_each_other(cometune, solver):
    options = (*GRID, "--solver", solver)
    hot = solved(cometune, three_channels(), *options)
    meshes = hot.meshes

    watts = meshes.watts.reshape(5, 4)
    assert watts.sum() == pytest.approx(FEEDBACK["power"])
    rise = (watts.cumsum(axis=0) - watts / 2) / (FEEDBACK["flow"] / 3)
    coolant = meshes.coolant_temperature
    assert enthalpy_at(coolant) - enthalpy_at(560) == pytest.approx(rise.ravel(), rel=1e-3, abs=30)
    assert meshes.coolant_density == pytest.approx(density_at(coolant), abs=1e-4)
    outlet = enthalpy_at(hot.summary["feedback"]["outlet_temperature"])
    assert FEEDBACK["flow"] * (outlet - enthalpy_at(560)) == pytest.approx(3e7, rel=1e-3)

    # The same core, with each mesh's cross sections typed in.
    materials = {"W": WATER}
    for mesh in hot.fuelled:
        is_rodded = meshes.column[mesh] == 0 and meshes.layer[mesh] >= 3
        fuel = FUEL | ({"absorption": [0.011, 0.09]} if is_rodded else {})
        state = {key: getattr(meshes, key)[mesh] for key in DERIVATIVES if key != "boron_ppm"}
        materials[f"F{mesh}"] = in_state(fuel, state)
    layers = [
        {"height": 40, "meshes": 1, "map": [f"F{n} F{n + 1} F{n + 2} W"]} for n in range(0, 20, 4)
    ]
    boundary = three_channels()["core"]["boundary"]
    typed = solved(
        cometune, problem(materials, pitch=21.5, layers=layers, boundary=boundary), *options
    )
    assert hot.k == pytest.approx(typed.k, abs=1e-6)
    assert meshes.power == pytest.approx(typed.meshes.power, abs=1e-4)


def test_the_bounds_hold_and_a_sector_is_its_whole_core(cometune):
    boundary = {"sides": "vacuum", "bottom": "vacuum", "top": "vacuum"}
    layer = {"height": 100, "meshes": 3}
    whole = three_channels(
        layers=[layer | {"map": ["W F W", "F B F", "W F W"]}], banks={"A": 50}, boundary=boundary
    )
    quarter = three_channels(
        layers=[layer | {"map": ["B F", "F W"]}],
        banks={"A": 50},
        boundary=boundary,
        symmetry={"sector": "quarter", "kind": "mirrored", "through": "middles"},
    )
    fine = solved(cometune, whole, "--target-error", 30)
    usual = unfold(solved(cometune, quarter))
    assert abs(usual.k - fine.k) < usual.k_bound <= 1e-3
    assert abs(usual.edits.f_q / fine.edits.f_q - 1) < usual.pin_bound
    assert usual.meshes.fuel_temperature == pytest.approx(fine.meshes.fuel_temperature, abs=2)


def test_every_front_end_has_the_feedback(cometune):
    hot = solved(cometune, three_channels(), "--cells", 2)
    assert solved(cometune, three_channels(), "--cells", 2, "--power", 1).k > hot.k + 0.005
    scan = cometune.json("scan", "core.yaml", "A", *CPU, "--cells", 2, "--positions", 120)
    assert scan["points"][0]["k"] == pytest.approx(hot.k, abs=1e-6)
    again = Problem.read(cometune.folder / "core.yaml")
    in_memory = Solver(again, device="cpu", cache=cometune.cache, cells=2).solve()
    assert in_memory.meshes.fuel_temperature == pytest.approx(hot.meshes.fuel_temperature, abs=0.1)

    hot = solved(cometune, three_channels(), "--cells", 2)
    cometune("view", "out", "--csv")
    with (cometune.folder / "out/view-pins.csv").open(encoding="utf-8-sig") as file:
        shown = [float(row["fuel_temperature"]) for row in csv.DictReader(file)]
    assert shown == pytest.approx(hot.meshes.fuel_temperature[hot.pins.mesh])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"flow": 60}, "the coolant boils at row 1, column 1 of the map"),
        ({"power": 1.2e8, "flow": 2000}, "at or near melting at row 1"),
        ({"pressure": 7}, "boils at the inlet"),
        ({"inlet_temperature": 286}, "559.15 if it is in °C"),
        ({"pressure": 155}, "from 0.1 to 16.5"),
        ({"radii": [0.0041, 0.0042, 0.00475]}, "from 0.05 to 2"),
        ({"rods": None}, "the fullest mesh has 1 fuel rods"),
    ],
)
def test_what_cannot_be_cooled_is_refused(cometune, changes, message):
    feedback = {key: value for key, value in (FEEDBACK | changes).items() if value is not None}
    file = write(cometune, three_channels() | {"feedback": feedback})
    assert message in cometune("solve", file, *CPU, "--cells", 2, "-o", "out", status=2).stderr
    assert not (cometune.folder / "out/results.h5").exists()


def test_a_state_that_would_have_no_effect_is_refused(cometune, datasets):
    def refusal(document, *options):
        return cometune("check", write(cometune, document), *options, status=2).stderr

    plain = problem({"F": FUEL}, pitch=20, map=["F"], boundary={"sides": "reflective"})
    assert "follows 'boron_ppm'" in refusal(plain, "--boron", 100)
    assert "follows 'coolant_density'" in refusal(plain | {"state": {"coolant_density": 0.7}})
    assert "needs a core with 'layers'" in refusal(plain | {"feedback": FEEDBACK})
    assert "beside 'feedback'" in refusal(three_channels() | {"state": {"fuel_temperature": 900}})
    odd = FUEL | {"derivatives": {"boron_ppm": {"at": 0, "total": [1, 1]}}}
    assert "has no 'total'" in refusal(plain | {"materials": {"F": odd}})
    far = cometune("check", datasets / "neacrp-a1.yaml", "--boron", 90000, status=2).stderr
    assert "negative; they do not reach that far" in far


def test_transport_does_not_pass_over_the_feedback(cometune):
    fuel = {"total": [1], "scatter": [[0.9]], "nu_fission": [0.11]}
    fuel["derivatives"] = {"fuel_temperature": {"at": 900, "nu_fission": [-1e-4]}}
    file = write(cometune, three_channels() | {"materials": dict.fromkeys("FRW", fuel)})
    for command in ("solve", "reference"):
        assert "sp1, sp3 or cmfd" in cometune(command, file, *CPU, "-o", "out", status=2).stderr


def test_a_state_that_does_not_settle_gives_marked_results(cometune):
    run = ("solve", write(cometune, three_channels()), *CPU, "--cells", 2, "-o", "out")
    cometune(*run)
    cometune(*run, "--max-applications", 2, status=1)
    results = load_results(cometune.folder / "out")
    assert not results.converged
    assert results.k_bound is None
    assert "not converged" in results.warnings[-1]
    assert load_results(cometune.folder / "out/last-converged").converged
