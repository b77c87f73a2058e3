"""Short ways to build the models' geometry with OpenMC's own classes."""

import openmc
from library import SETS, macroscopic


class Kit:
    """Materials, and universes by letter. Capitals are pins, and small letters are solid."""

    def __init__(self):
        self.materials = {name: macroscopic(name) for name in SETS}
        self.universes = {}
        for name, material in self.materials.items():
            self.universes[name[0]] = filled(material)
            self.universes[name[0].upper()] = pin([0.7], [material, self.materials["water"]])

    def __getitem__(self, key):
        return self.universes[key] if len(key) == 1 else self.materials[key]

    def __setitem__(self, letter, fill):
        self.universes[letter] = fill if isinstance(fill, openmc.Universe) else filled(fill)

    def rows(self, text):
        return [[self[letter] for letter in row] for row in text.split()]

    def square(self, pitch, *levels, corner=None, outer=None):
        """Rows from the north; levels from the bottom. Centred, unless `corner` is given."""
        lattice = openmc.RectLattice()
        lattice.pitch = pitch
        rows = [self.rows(level) for level in levels]
        lattice.universes = rows if len(pitch) == 3 else rows[0]
        lattice.lower_left = corner or [
            -count * step / 2 for count, step in zip(lattice.shape, pitch, strict=True)
        ]
        if outer:
            lattice.outer = self[outer]
        return lattice

    def hexagonal(self, orientation, pitch, *levels, centre=(0, 0), outer="w"):
        """Rings from the outside, as OpenMC takes them; levels from the bottom."""
        lattice = openmc.HexLattice()
        lattice.orientation = orientation
        lattice.pitch = pitch
        lattice.center = centre
        rings = [self.rows(level) for level in levels]
        lattice.universes = rings if len(pitch) == 2 else rings[0]
        lattice.outer = self[outer]
        return lattice


def cell(fill, region=None, **attributes):
    made = openmc.Cell(fill=fill, region=region)
    for name, value in attributes.items():
        setattr(made, name, value)
    return made


def universe(*cells):
    return openmc.Universe(cells=cells)


def filled(fill, **attributes):
    return universe(cell(fill, **attributes))


def pin(radii, fills):
    regions = openmc.model.subdivide([openmc.ZCylinder(r=radius) for radius in radii])
    return universe(*map(cell, fills, regions))


def between(plane, low, high, conditions):
    """`conditions` has a letter for each of the two planes."""
    kinds = {"v": "vacuum", "r": "reflective", "p": "periodic", "-": "transmission"}
    first = plane(low, boundary_type=kinds[conditions[0]])
    second = plane(high, boundary_type=kinds[conditions[1]])
    if conditions == "pp":
        first.periodic_surface = second
    return +first & -second


def box(west, east, south, north, conditions):
    across = between(openmc.XPlane, west, east, conditions[:2])
    return across & between(openmc.YPlane, south, north, conditions[2:])


def prism(width, orientation, **options):
    """`width` is flat to flat."""
    return openmc.model.HexagonalPrism(width / 3**0.5, orientation, **options)
