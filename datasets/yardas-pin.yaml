# The pin that O. Yardas depleted with OpenMC and ENDF/B-VII.1 (yardasol/2023-openmc-depletion-data,
# BSD-3). Its k is 1.46544 at first, 1.39812 after 30 days and 1.29531 after 300.
version: 1
title: A cold PWR pin, burnt for 300 days
temperature: 293.6
materials:
  fuel:
    nuclides: {U234: 8.922411e-6, U235: 9.982402e-4, U236: 4.572420e-6, U238: 2.219239e-2,
      O16: 4.639065e-2, O17: 1.758872e-5}
  clad: {formula: Zr, density: 6}
  water: {formula: H2O, density: 1}
universes:
  rod: {pin: {radii: [0.42, 0.45], fills: [fuel, clad, water]}}
core:
  shape: square
  pitch: 1.24
  legend: {R: rod}
  map: [R]
  boundary: {sides: reflective}
depletion:
  power: 174
  # The published run counts only the Q of fission. Leave this out for a real reactor.
  capture_energy: 0
  steps: {days: 30, count: 10}
