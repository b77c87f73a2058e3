"""Each function gives the root cells of one model. No turn or mirroring leaves one unchanged."""

import numpy as np
import openmc
from library import macroscopic, mixture
from shapes import between, box, cell, filled, pin, prism, universe


def square(kit):
    """Off the origin, with one assembly turned by angles and by a matrix."""
    assembly = kit.square((2, 2), "RRF FwF BFF")
    kit["1"] = assembly
    kit["2"] = filled(assembly, rotation=(0, 0, 90))
    kit["3"] = filled(assembly, rotation=np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]]))
    kit["4"] = kit.square((3, 3), "RS FR")
    core = kit.square((6, 6), "124w 431s 1fww", corner=(1, -20))
    return [cell(core, box(1, 25, -20, -2, "rvvr"))]


def square_3d(kit):
    """A lattice of three levels under a reflector, with a rod that is part way in."""
    tip = openmc.ZPlane(0)
    rod = universe(cell(kit["B"], +tip), cell(kit["w"], -tip))
    kit["C"] = filled(rod, translation=(0, 0, -2.5))
    kit["1"] = kit.square((3, 3), "RF RR")
    kit["2"] = kit.square((3, 3), "FC RF")
    core = kit.square((6, 6, 10), "11w 1s1", "21w 111", "1ww 21w", corner=(0, 0, -5))
    sides = box(0, 18, 0, 12, "rvrv")
    inside = sides & between(openmc.ZPlane, -5, 25, "r-")
    lid = openmc.ZPlane(30, boundary_type="vacuum")
    bottom = inside[-2]
    return [cell(core, inside), cell(kit["water"], sides & bottom & -lid & ~inside)]


def _ducted(kit, orientation, rings):
    bundle = kit.hexagonal("y" if orientation == "x" else "x", (1.8,), rings)
    wall = prism(5.6, "y" if orientation == "x" else "x")
    return universe(cell(bundle, -wall), cell(kit["steel"], +wall))


def hexagonal_x(kit):
    """Ducted bundles, one of them turned, in a cylinder that cuts the meshes."""
    kit["1"] = _ducted(kit, "x", "RRFBFw R")
    kit["2"] = filled(kit["1"], rotation=(0, 0, 60))
    kit["3"] = _ducted(kit, "x", "RRRRRF F")
    core = kit.hexagonal("x", (6,), "33w1wswww2ww 133213 3", centre=(2, -1))
    return [cell(core, -openmc.ZCylinder(2, -1, 16, boundary_type="vacuum"))]


def hexagonal_y(kit):
    """Two levels, in a prism that cuts the meshes."""
    kit["1"] = _ducted(kit, "y", "RRFBFw R")
    kit["2"] = filled(kit["1"], rotation=(0, 0, -120))
    kit["3"] = _ducted(kit, "y", "RRRRRF F")
    levels = ["33w1wswww2ww 133213 3", "3wwwwwww33w1 3312s3 1"]
    core = kit.hexagonal("y", (6, 10), *levels, centre=(0, 0, 4))
    wall = prism(27, "y", boundary_type="vacuum")
    return [cell(core, -wall & between(openmc.ZPlane, -6, 14, "vr"))]


def quarter(kit):
    """Planes of symmetry through the middle of assemblies, and a barrel."""
    kit["1"] = kit.square((1.9, 1.9), "RRFF RwFF FFBF RFFR", outer="w")
    core = kit.square((8, 8), "1ww 11w 11s", corner=(-4, -4), outer="w")
    barrel = openmc.ZCylinder(r=21)
    sides = box(0, 20, 0, 20, "rvrv")
    return [cell(core, sides & -barrel), cell(kit["steel"], sides & +barrel)]


def bundle(kit):
    """One periodic hexagonal assembly of four rings."""
    pins = kit.hexagonal("y", (1.6,), "RRBFFFFFSFFFwFFFFF RFFFBFFwFFFF RFFSFF w")
    return [cell(pins, -prism(10.6, "x", boundary_type="periodic"))]


def oddments(kit):
    """Oblong cells, a repeated outer pin, a void, slanted planes, and fills turned and moved."""
    kit["V"] = pin([0.3, 0.7], [None, kit["fuel"], kit["water"]])
    kit["1"] = kit.square((2, 3), "RFV SRB")
    kit["2"] = kit.square((1.5, 1.5), "RB wR", corner=(-2.25, -0.75), outer="F")
    kit["3"] = filled(kit.square((2, 2), "RB Fs", outer="w"), rotation=(0, 0, 25))
    kit["4"] = filled(kit["3"], rotation=(0, 0, 90), translation=(0.6, -0.3, 0))
    slant = openmc.Plane(-1, 2, 0, 1.5)
    tube = openmc.Cylinder(1, -1, 0, 1.2, 0, 0, 1)
    hole = openmc.ZCylinder(-1.5, 1.5, 0.8)
    either = +slant | -tube
    kit["5"] = universe(
        cell(kit["rich"], either & +hole),
        cell(kit["boron"], -hole),
        cell(kit["water"], ~(either | -hole)),
    )
    return [cell(kit.square((6, 6), "123 45w"), box(-9, 9, -6, 6, "pprv"))]


def _embedded(kit, **regions):
    """Materials by name, in water."""
    rest = ~openmc.Union(regions.values())
    cells = [cell(kit[name], region) for name, region in regions.items()]
    return universe(*cells, cell(kit["water"], rest))


def pebbles(kit):
    """Spheres, level cylinders and slopes, in fills that are tilted, mirrored and repeated."""
    ball = openmc.Sphere(0.7, -0.4, 0.5, 1.9)
    slope = openmc.Plane(1, 2, -3, 0.5)
    kit["1"] = _embedded(kit, rich=-ball & -slope, fuel=-ball & +slope)
    kit["2"] = filled(kit["1"], rotation=(30, 40, 50), translation=(0.2, 0.3, -0.4))
    kit["3"] = filled(kit["2"], rotation=np.diag([1.0, -1, 1]))
    rod = -openmc.ZCylinder(0.5, 0.9, 1.3)
    tip = openmc.ZPlane(1)
    kit["4"] = filled(_embedded(kit, rich=rod & -tip, steel=rod & +tip), rotation=(90, 0, 25))
    kit["5"] = _embedded(
        kit, fuel=-openmc.XCylinder(1, 1.1, 1), steel=-openmc.YCylinder(-1.5, -1.4, 0.8)
    )
    kit["6"] = _embedded(kit, rich=-openmc.Cylinder(1, 0, -0.7, 1.5, 1, 2, 0))
    core = kit.square((6, 6, 5), "12R 345", "611 R2w", corner=(0, 0, 1), outer="1")
    return [cell(core, box(0, 18, 0, 12, "rrrv") & between(openmc.ZPlane, 1, 16, "rv"))]


def dome(kit):
    """Hexagons under a vacuum sphere, with a beam tube that is skew to them."""
    kit["1"] = kit.hexagonal("x", (1.8,), "RRFBRw R")
    core = kit.hexagonal("y", (6,), "1r1f1s r")
    inside = -openmc.Sphere(0.3, -0.2, 2, 7.5, boundary_type="vacuum")
    inside &= +openmc.ZPlane(2, boundary_type="reflective")
    tube = openmc.XCylinder(1, 4, 1.2)
    return [cell(core, inside & +tube), cell(kit["water"], inside & -tube)]


def globe(kit):
    """No lattice: half of a reflected sphere, whose fuel is off centre."""
    fuel = openmc.Sphere(4, 1, 0, 6)
    inside = -openmc.Sphere(2, 0, 0, 10, boundary_type="vacuum")
    inside &= +openmc.ZPlane(0, boundary_type="reflective")
    return [cell(kit["rich"], inside & -fuel), cell(kit["water"], inside & +fuel)]


def _lump(kit, inside):
    """No lattice: fuel up to the boundary, with a rod off centre."""
    rod = openmc.ZCylinder(3, -2, 2.5)
    return [cell(kit["rich"], inside & +rod), cell(kit["water"], inside & -rod)]


def block(kit):
    return _lump(kit, box(-15, 15, -15, 15, "vvvv"))


def brick(kit):
    """No square tiles it, and its mirror is to the east."""
    return _lump(kit, box(-17.3, 9, -10, 11.9, "vrvv"))


def slug(kit):
    return _lump(kit, -prism(30, "x", boundary_type="vacuum"))


def mixtures(kit):
    """Each way to give a density or a temperature, in solid cells."""
    hot = macroscopic("hot", "warm")
    hot.temperature = 850
    materials = [
        macroscopic("thin", "warm", 0.6),
        mixture("summed", "sum", None, "ao", U235=0.01, H1=0.06),
        mixture("atom fractions", "atom/b-cm", 0.08, "ao", U235=1, H1=9),
        mixture("mass density", "g/cm3", 3.0, "ao", U235=1, H1=7),
        mixture("weight fractions", "kg/m3", 2500, "wo", U235=0.96, H1=0.04),
        hot,
    ]
    for letter, material in zip("123456", materials, strict=True):
        kit[letter] = material
    kit["7"] = filled(hot, temperature=300)
    kit["8"] = filled(hot, temperature=700)
    return [cell(kit.square((4, 4), "1234 5678"), box(-8, 8, -4, 4, "pprv"))]


def unconvertible(kit):
    """Five faults, which one message must name."""
    ring = openmc.ZTorus(a=0.5, b=0.2, c=0.2, boundary_type="reflective", name="doughnut")
    kit["1"] = universe(cell(kit["fuel"], -ring), cell(kit["water"], +ring))
    kit["2"] = filled(kit.square((1, 1), "fw wf"), rotation=(90, 0, 0), name="on its side")
    kit["3"] = filled([kit["fuel"], kit["rich"]], name="burnt")
    wall = openmc.XPlane(0, boundary_type="reflective", name="inner wall")
    kit["4"] = universe(cell(kit["fuel"], -wall), cell(kit["water"], +wall))
    kit["5"] = filled(
        _embedded(kit, fuel=-openmc.ZCylinder(r=0.5, name="leaning")), rotation=(20, 0, 0)
    )
    return [cell(kit.square((2, 2), "123 345"), box(-3, 3, -2, 2, "rrrr"))]


ALL = [
    square,
    square_3d,
    hexagonal_x,
    hexagonal_y,
    quarter,
    bundle,
    oddments,
    pebbles,
    dome,
    globe,
    block,
    brick,
    slug,
    mixtures,
    unconvertible,
]
