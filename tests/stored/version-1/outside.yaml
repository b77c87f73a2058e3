version: 1
responses: outside.h5
core: {shape: square, pitch: 4, legend: {R: rod}, map: [R R], boundary: {sides: reflective}}
