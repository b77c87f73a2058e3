"""Outside responses, on the rod model: neutrons fly only east or west, so R has a closed form."""

import h5py
import numpy as np
import pytest

import cometune

TOTAL, SCATTER, YIELD, PITCH = 0.5, 0.4, 0.12, 4.0
NODES = np.linspace(1.0, 1.3, 8)


def rod_mesh(name="rod", spectra="flat", angle=0):
    functions = cometune.basis_functions(1 if angle else 0, angle, 2)
    size = 4 * len(functions)
    east, west = 0, 2 * len(functions)
    currents, flux = np.zeros((len(NODES), size, size)), np.zeros((len(NODES), size))
    for node, k in enumerate(NODES):
        # d/dx (ψ₊, ψ₋) = A (ψ₊, ψ₋), and A² = −B².
        half = (SCATTER + YIELD / k) / 2
        slope = np.array([[half - TOTAL, half], [-half, TOTAL - half]])
        buckling = np.sqrt(complex(np.linalg.det(slope)))
        phase = buckling * PITCH
        across = (np.cos(phase) * np.eye(2) + np.sin(phase) / buckling * slope).real
        through, back = 1 / across[1, 1], -across[1, 0] / across[1, 1]
        currents[node][np.ix_([east, west], [east, west])] = [[back, through], [through, back]]
        flux[node, [east, west]] = (through + back - 1) / (2 * half - TOTAL)
    return cometune.OutsideMesh(
        name=name,
        spectra=spectra,
        k=NODES,
        currents=currents,
        production=YIELD * flux,
        absorption=(TOTAL - SCATTER) * flux,
        fissions=flux[:, None],
        pin_centres=[(0, 0)],
    )


def problem(folder, meshes, row, legend="{R: rod}", angle=0, extra=""):
    orders = {"space": 1 if angle else 0, "angle": angle}
    cometune.write_library(folder / "rods.h5", meshes, sides=4, pitch=PITCH, groups=1, **orders)
    file = folder / "rods.yaml"
    file.write_text(
        f"version: 1\nresponses: rods.h5\n{extra}core: {{shape: square, pitch: {PITCH}, "
        f"legend: {legend}, map: [{row}], boundary: {{sides: vacuum}}}}\n"
    )
    return file


@pytest.mark.parametrize(("method", "angle"), [("two-level", 0), ("two-level", 2), ("power", 0)])
def test_a_bare_rod_has_its_analytic_k_and_a_cosine_for_its_power(tmp_path, method, angle):
    length = 12 * PITCH
    buckling = 0.05
    for _ in range(100):  # tan(B L / 2) = Σ / B
        buckling = 2 / length * np.arctan(TOTAL / buckling)
    file = problem(tmp_path, [rod_mesh(angle=angle)], " ".join("R" * 12), angle=angle)
    results = cometune.solve(file, method=method)
    assert results.k == pytest.approx(YIELD / (TOTAL - SCATTER + buckling**2 / TOTAL), abs=1e-6)
    assert results.summary["balance"]["k"] == pytest.approx(results.k, abs=1e-6)
    cosine = np.cos(buckling * results.pins.x)
    assert results.pins.power == pytest.approx(cosine / cosine.mean(), rel=1e-5)


def test_neighbours_whose_faces_disagree_are_refused(tmp_path):
    meshes = [rod_mesh(spectra=["hard", "flat", "soft", "flat"])]
    legend = "{R: rod, T: {fill: rod, rotate: 180}}"
    assert cometune.solve(problem(tmp_path, meshes, " ".join("RT" * 6), legend), tmp_path).converged
    with h5py.File(tmp_path / "results.h5") as results:
        assert list(results["types/spectra"]) == [b"hard", b"flat", b"soft", b"flat"]
    with pytest.raises(cometune.InputError, match=r"column 2\) has the spectrum 'soft'.*'hard'"):
        cometune.check(problem(tmp_path, meshes, "R T T", legend))


def test_a_k_outside_the_table_is_refused(tmp_path):
    with pytest.raises(cometune.InputError, match=r"'rod' only from 1 to 1\.3"):
        cometune.solve(problem(tmp_path, [rod_mesh()], "R R"))


def test_mistakes_are_named(tmp_path):
    meshes = [rod_mesh()]
    with pytest.raises(cometune.InputError, match=r"no mesh 'rods'.*'rod'"):
        cometune.check(problem(tmp_path, meshes, "R", "{R: rods}"))
    with pytest.raises(cometune.InputError, match="'histories' has no effect"):
        cometune.check(problem(tmp_path, meshes, "R", extra="histories: 100\n"))
    file = problem(tmp_path, meshes, "R")
    with pytest.raises(cometune.InputError, match="needs materials and geometry"):
        cometune.solve(file, space=2)
    with h5py.File(tmp_path / "rods.h5", "r+") as library:
        library["meshes/0/currents"][0, 0, 0] = np.nan
    with pytest.raises(cometune.InputError, match="'currents' holds a number that is not finite"):
        cometune.solve(file)
    file.write_text(file.read_text().replace("pitch: 4.0", "pitch: 5"))
    with pytest.raises(cometune.InputError, match=r"pitch 5 cm.*pitch 4 cm"):
        cometune.check(file)
