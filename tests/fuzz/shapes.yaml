# A seed for the fuzzer, with every kind of universe and surface.
version: 1
materials:
  f: {total: [0.5], nu_fission: [0.15], chi: [1], scatter: [[0.4]], scatter_p1: [[0.1]]}
  w: &water {total: [0.5], scatter: [[0.49]]}
  s: {<<: *water, multiplicity: [[1]], fuel: false}
universes:
  rod: {pin: {radii: [0.3, 0.4], fills: [f, s, w]}}
  ring:
    lattice: {shape: hexagonal, pitch: 1, rotate: 30, outer: w, legend: {R: rod}, map: [R R, R . R]}
  part:
    csg:
      surfaces:
        a: {sphere: {radius: 1, centre: [0, 0, 0.5]}}
        b: {plane: {normal: [1, 1, 1], offset: 0.2}}
        c: {x_cylinder: {radius: 0.2, centre: [1, -1]}}
        d: {z_plane: -1.5}
      cells:
        - {region: -a ~(+b), fill: rod, rotate: 45, translate: [0.1, 0]}
        - {region: -c | -d, fill: s}
      outer: w
core:
  shape: square
  pitch: 4
  legend: {A: ring, B: {fill: part, rotate: 90}}
  layers: [{height: 4, meshes: 2, map: [A B]}]
  boundary: {sides: periodic, top: vacuum, bottom: reflective}
expansion: {space: 1, angle: 1}
histories: 1e5
