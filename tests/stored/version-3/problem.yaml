version: 1
title: Stored with reactions in blocks
materials:
  fuel:
    total: [0.3, 1.0]
    fission: [0.002, 0.06]
    nu_fission: [0.005, 0.15]
    chi: [1, 0]
    scatter: [[0.27, 0.02], [0, 0.9]]
  water:
    total: [0.25, 2.0]
    scatter: [[0.2, 0.049], [0, 1.98]]
universes:
  rod: {pin: {radii: [0.8], fills: [fuel, water]}}
  bundle:
    lattice: {shape: square, pitch: 2, legend: {R: rod}, map: [R R, R R]}
core:
  shape: square
  pitch: 4
  legend: {B: bundle}
  layers:
    - {height: 40, meshes: 4, map: [B B]}
  boundary: {west: vacuum, east: reflective, north: reflective, south: reflective, bottom: reflective, top: vacuum}
expansion: {space: 1, angle: 1}
histories: 2e4
seed: 7
