version: 1
title: Stored with face groups
materials:
  fuel:
    total: [0.3, 1.0]
    absorption: [0.01, 0.1]
    fission: [0.002, 0.06]
    nu_fission: [0.005, 0.15]
    chi: [[1, 0], [0.9, 0.1]]
    scatter: [[0.27, 0.02], [0, 0.9001]]
    tallied: true
  water:
    total: [0.25, 2.0]
    scatter: [[0.2, 0.049], [0, 1.98]]
universes:
  rod: {pin: {radii: [1.6], fills: [fuel, water]}}
core:
  shape: square
  pitch: 4
  legend: {R: rod}
  layers:
    - {height: 60, meshes: 4, map: [R]}
  boundary: {sides: reflective, bottom: reflective, top: vacuum}
expansion: {space: 1, angle: 0, face_groups: 1}
histories: 2e4
seed: 7
