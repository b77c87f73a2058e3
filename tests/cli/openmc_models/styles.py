"""Models in the many ways that people write them. Each gives the cells of its root universe."""

import math

import openmc
from library import macroscopic, mixture
from shapes import between, box, cell, pin, universe

R, V = {"boundary_type": "reflective"}, {"boundary_type": "vacuum"}
HEXAGON = "FFFFFFFFFFFF RFRFRF w"


def wedge(degrees, kind):
    angle = math.radians(degrees)
    first = openmc.Plane(0, 1, 0, 0, boundary_type=kind)
    second = openmc.Plane(round(math.sin(angle), 3), -round(math.cos(angle), 3), boundary_type=kind)
    if kind == "periodic":
        second = openmc.Plane(math.sin(angle), -math.cos(angle), boundary_type=kind)
        first.periodic_surface = second
    return +first & +second


def white_cylinder(kit):
    return [cell(kit["F"], -openmc.ZCylinder(r=1.1, boundary_type="white"))]


def reflective_sphere(kit):
    kernel, shell = openmc.Sphere(r=3), openmc.Sphere(r=5, **R)
    return [cell(kit["rich"], -kernel), cell(kit["water"], +kernel & -shell)]


def albedo_box(kit):
    sides = openmc.model.RectangularPrism(8, 6, **R, albedo=0.8)
    ends = +openmc.ZPlane(0, boundary_type="white", albedo=0.5) & -openmc.ZPlane(10, **R)
    return [cell(kit.square((2, 2), "FFRF FwFF FFFR"), -sides & ends)]


def turned_bundle(kit):
    """The planes around the bundle cut meshes that lie beyond its corners."""
    inside = -openmc.model.RectangularPrism(8, 8)

    def pool(lattice):
        return universe(cell(lattice, inside), cell(kit["water"], ~inside))

    whole, middle = box(-6, 18, -8, 8, "vvvv"), openmc.XPlane(6)
    turned = cell(pool(kit.square((2, 2), "FFRF FwFF FFFR RFFF")), whole & +middle)
    straight = cell(pool(kit.square((4, 4), "FR RF")), whole & -middle)
    turned.translation, turned.rotation = (12, 1.5, 0), (0, 0, 30)
    return [turned, straight]


def oblong_lattice(kit):
    return [cell(kit.square((2, 3), "FFRFFFF FwFFFFF FFFRFFF FFFFFwF"), box(-7, 7, -6, 6, "rvrr"))]


def oblong_cell(kit):
    return [cell(kit["F"], box(-0.8, 0.8, -1.237, 1.237, "pppp"))]


def eighth(kit):
    core = kit.square((2, 2), "wFFFFFw FRFFFRF FFFwFFF FFwRwFF FFFwFFF FRFFFRF wFFFFFw")
    diagonal = openmc.Plane(1, -1, 0, 0, **R)
    return [cell(core, +openmc.YPlane(0, **R) & +diagonal & -openmc.XPlane(7, **R))]


def false_half(kit):
    """What lies behind its mirror is no image of the model."""
    kit["A"] = kit.square((2, 2), "bFR bFF bFF")
    return [cell(kit.square((6, 6), "AAw AAw"), box(-6, 9, -6, 6, "rvrr"))]


def hexagonal_sixth(kit):
    return [
        cell(
            kit.hexagonal("x", [2], HEXAGON), wedge(60, "reflective") & -openmc.ZCylinder(r=12, **V)
        )
    ]


def hexagonal_third(kit):
    core = kit.hexagonal("y", [2.5], "FRwFFRwFFRwF RFRFRF w")
    return [cell(core, wedge(120, "periodic") & -openmc.ZCylinder(r=12, **V))]


def ring_fifth(kit):
    rods = [openmc.ZCylinder(x, y, 2) for x, y in [(5, 0), (5 * 0.309017, 5 * 0.951057), (7, 4)]]
    inside = wedge(72, "periodic") & -openmc.ZCylinder(r=14, **V)
    water = inside & +rods[0] & +rods[1] & +rods[2]
    return [*(cell(kit["rich"], -rod & inside) for rod in rods), cell(kit["water"], water)]


def mirrored_tenth(kit):
    rod, inside = openmc.ZCylinder(5, 0, 2), wedge(36, "reflective") & -openmc.ZCylinder(r=14, **V)
    return [cell(kit["rich"], -rod & inside), cell(kit["water"], +rod & inside)]


def octant(kit):
    core, shell = openmc.Sphere(r=9), openmc.Sphere(r=14, **V)
    corner = +openmc.XPlane(0, **R) & +openmc.YPlane(0, **R) & +openmc.ZPlane(0, **R)
    return [cell(kit["rich"], -core & corner), cell(kit["water"], +core & -shell & corner)]


def complement_of_the_core(kit):
    west, south = openmc.XPlane(0, **R), openmc.YPlane(0, **R)
    core = +west & +south & -openmc.XPlane(7) & -openmc.YPlane(9)
    tank = +west & +south & -openmc.XPlane(16, **V) & -openmc.YPlane(17.3, **V)
    return [cell(kit["rich"], core), cell(kit["water"], tank & ~core), cell(kit["steel"], ~tank)]


def boundary_inside(kit):
    vessel = universe(cell(kit["rich"], -openmc.ZCylinder(r=9, **V)))
    return [cell(vessel, between(openmc.ZPlane, 0, 20, "rv"), translation=(1, 2, 0))]


def endless_reflector(kit):
    face = openmc.XPlane(4)
    return [cell(kit["rich"], +openmc.XPlane(0, **R) & -face), cell(kit["water"], +face)]


def slab_along_z(kit):
    middle, ends = openmc.ZPlane(6), between(openmc.ZPlane, 0, 15, "rv")
    return [cell(kit["rich"], -middle & ends), cell(kit["water"], +middle & ends)]


def rod_along_x(kit):
    core, tank = openmc.XCylinder(r=7), openmc.XCylinder(r=12, **V)
    return [cell(kit["rich"], -core), cell(kit["water"], +core & -tank)]


def cone(kit):
    funnel = openmc.model.ZConeOneSided(z0=-12, r2=0.3)
    tank = -openmc.ZCylinder(r=14, **V) & between(openmc.ZPlane, -14, 10, "vv")
    return [cell(kit["rich"], -funnel & tank), cell(kit["water"], +funnel & tank)]


def bare_ellipsoid(kit):
    return [cell(kit["rich"], -openmc.Quadric(a=1 / 400, b=1 / 144, c=1 / 256, k=-1, **V))]


def ellipsoid_in_a_ball(kit):
    egg = openmc.Quadric(a=1 / 196, b=1 / 64, c=1 / 100, k=-1).rotate((20, 30, 0))
    return [cell(kit["rich"], -egg), cell(kit["water"], +egg & -openmc.Sphere(r=16, **V))]


def leaning_block(kit):
    """Only its surroundings name the boundary."""
    block = -openmc.model.RectangularParallelepiped(-9, 9, -7, 7, -6, 6).rotate((25, 35, 10))
    tank = box(-15, 15, -15, 15, "vvvv") & between(openmc.ZPlane, -15, 15, "vv")
    return [cell(kit["rich"], block), cell(kit["water"], ~block & tank)]


def bare_torus(kit):
    return [cell(kit["rich"], -openmc.ZTorus(x0=3, a=20, b=14, c=11, **V))]


def leaning_torus(kit):
    ring = openmc.XTorus(y0=1, a=6, b=5, c=3)
    body = universe(cell(kit["rich"], -ring), cell(kit["water"], +ring))
    tank = box(-10, 10, -10, 10, "rvrr") & between(openmc.ZPlane, -4, 12, "vr")
    return [cell(body, tank, rotation=(10, 40, 25))]


def elliptic_pins(kit):
    ellipse = openmc.Quadric(a=1, b=3, d=1, k=-0.6)
    kit["E"] = universe(cell(kit["fuel"], -ellipse), cell(kit["water"], +ellipse))
    return [cell(kit.square((2, 2), "EEF EwE"), box(-3, 3, -2, 2, "rrrr"))]


def lattice_on_its_side(kit):
    bundle = kit.square((2, 2), "FRF RwF", outer="w")
    sides = box(-3.5, 3.5, -4, 4, "rrrr") & between(openmc.ZPlane, -2, 2.5, "rr")
    return [cell(bundle, sides, rotation=(90, 0, 0))]


def materials_by_instance(kit):
    rod = pin([0.7], [None, kit["water"]])
    next(iter(rod.cells.values())).fill = [
        kit[name] for name in ["rich"] * 5 + ["fuel", "boron", "boron"]
    ]
    kit["D"] = rod
    return [cell(kit.square((2, 2), "DwD DDD DDD"), box(-3, 3, -3, 3, "rvrv"))]


def hexagons_by_instance(kit):
    rod = pin([1], [None, kit["water"]])
    next(iter(rod.cells.values())).fill = [kit[name] for name in ["rich"] * 3 + ["boron"] * 4]
    kit["D"] = rod
    return [cell(kit.hexagonal("y", [3], "DDDDDD D"), box(-5, 12, -5, 12, "rvrv"))]


def densities_by_instance(kit):
    rod = pin([0.7], [kit["rich"], mixture("light", "g/cm3", 0.15, "ao", H1=1)])
    list(rod.cells.values())[1].density = [0.03, 0.06, 0.3, 0.2]
    kit["D"] = rod
    return [cell(kit.square((2, 2), "DD DD"), box(-2, 2, -2, 2, "rvrr"))]


def slab_of(name, density):
    return [cell(macroscopic(name, density=density), between(openmc.XPlane, 0, 5, "rv"))]


def histogram(_kit):
    return slab_of("histogram", 1)


def denser_histogram(_kit):
    return slab_of("histogram", 1.3)


def tabular(_kit):
    return slab_of("tabular", 1)


def denser_tabular(_kit):
    return slab_of("tabular", 1.3)


def delayed(_kit):
    return slab_of("delayed", 1)


def denser_delayed(_kit):
    return slab_of("delayed", 1.3)


ALL = [
    *(white_cylinder, reflective_sphere, albedo_box, oblong_lattice, oblong_cell),
    *(eighth, false_half, hexagonal_sixth, hexagonal_third, ring_fifth, mirrored_tenth, octant),
    *(complement_of_the_core, boundary_inside, endless_reflector, slab_along_z, rod_along_x),
    *(cone, bare_ellipsoid, elliptic_pins, lattice_on_its_side, turned_bundle),
    *(ellipsoid_in_a_ball, leaning_block, bare_torus, leaning_torus),
    *(materials_by_instance, hexagons_by_instance, densities_by_instance),
    *(histogram, denser_histogram, tabular, denser_tabular, delayed, denser_delayed),
]
