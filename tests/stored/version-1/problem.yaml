version: 1
title: Stored by version 1
materials:
  fuel:
    total: [0.3, 1.0]
    absorption: [0.01, 0.1]
    fission: [0.002, 0.06]
    nu_fission: [0.005, 0.15]
    chi: [1, 0]
    scatter: [[0.27, 0.02], [0, 0.9]]
  water:
    total: [0.25, 2.0]
    scatter: [[0.2, 0.049], [0, 1.98]]
    scatter_p1: [[0.05, 0.01], [0, 0.3]]
universes:
  rod: {pin: {radii: [0.8], fills: [fuel, water]}}
  assembly:
    lattice: {shape: square, pitch: 2, legend: {R: rod}, map: [R R, R R]}
core:
  shape: square
  pitch: 4
  legend: {A: assembly, T: {fill: assembly, rotate: 90}}
  map: [A T, A .]
  boundary: {east: vacuum, sides: reflective}
expansion: {space: 1, angle: 0}
histories: 2e4
seed: 7
