"""Made-up cross sections in two groups, and the materials that the models share."""

import numpy as np
import openmc

GROUPS = openmc.mgxs.EnergyGroups([0, 0.625, 2e7])

# Absorption, fission, and scatter[from][to].
SETS = {
    "fuel": ([0.02, 0.25], [0.008, 0.17], [[0.40, 0.002], [0.001, 0.45]]),
    "rich": ([0.03, 0.50], [0.016, 0.38], [[0.38, 0.002], [0.001, 0.40]]),
    "water": ([0.001, 0.02], None, [[0.55, 0.09], [0.001, 1.6]]),
    "steel": ([0.006, 0.12], None, [[0.60, 0.003], [0, 0.9]]),
    "boron": ([0.08, 1.5], None, [[0.30, 0.001], [0, 0.3]]),
}


def plain_set(name, absorption, fission, scatter, **options):
    data = openmc.XSdata(name, GROUPS, **options)
    data.order = 0
    data.set_total(np.add(absorption, np.sum(scatter, axis=1)))
    data.set_absorption(absorption)
    data.set_scatter_matrix(np.array(scatter)[:, :, None])
    if fission:
        data.set_fission(fission)
        data.set_nu_fission(np.multiply(fission, [2.7, 2.4]))
        data.set_chi([1, 0])
    return data


def nuclide_set(name, like, weight_ratio, barns, chi=None, out_of_fast=(1.02, 1.1)):
    """At two temperatures, with P1 scattering that multiplies neutrons."""
    absorption, fission, scatter = SETS[like]
    data = openmc.XSdata(name, GROUPS, temperatures=[294.0, 900.0])
    data.order = 1
    data.atomic_weight_ratio = weight_ratio
    multiplicity = np.array([out_of_fast, [1, 1]])
    for kelvin, capture in [(294.0, 1), (900.0, 1.3)]:
        absorbed = barns * capture * np.array(absorption)
        collisions = barns * np.array(scatter)
        data.set_total(absorbed + collisions.sum(axis=1), kelvin)
        data.set_absorption(absorbed, kelvin)
        data.set_scatter_matrix((collisions * multiplicity)[:, :, None] * [1, 0.3], kelvin)
        data.set_multiplicity_matrix(multiplicity, kelvin)
        if fission:
            data.set_fission(barns * np.array(fission), kelvin)
            data.set_nu_fission(barns * np.multiply(fission, [2.7, 2.4]), kelvin)
            data.set_chi(chi, kelvin)
    return data


def write_library(file):
    library = openmc.MGXSLibrary(GROUPS)
    library.add_xsdatas([plain_set(name, *values) for name, values in SETS.items()])
    library.add_xsdata(nuclide_set("U235", "rich", 233.0, 20, chi=[0.9, 0.1]))
    library.add_xsdata(nuclide_set("H1", "water", 1.0, 10))
    library.add_xsdata(nuclide_set("warm", "fuel", 200.0, 1, chi=[0.9, 0.1]))
    library.export_to_hdf5(file)


def macroscopic(name, data=None, density=1.0):
    material = openmc.Material(name=name)
    material.add_macroscopic(data or name)
    material.set_density("macro", density)
    return material


def mixture(name, units, density, kind, **fractions):
    material = openmc.Material(name=name)
    for nuclide, fraction in fractions.items():
        material.add_nuclide(nuclide, fraction, kind)
    material.set_density(units, density)
    return material
