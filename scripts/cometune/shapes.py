"""The outline of a mesh."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def corners(sides: int, pitch: float, pitch_y: float | None = None) -> Floats:
    """[corner, xy] of a rectangle or hexagon around the origin with a flat side to the east.

    Corners f and f + 1 bound face f, counter-clockwise.
    """
    angles = (np.arange(sides) - 0.5) * 2 * np.pi / sides
    radius = pitch / 2 / np.cos(np.pi / sides)
    stretch = np.array([1, (pitch_y or pitch) / pitch])
    return np.asarray(radius * stretch * np.column_stack([np.cos(angles), np.sin(angles)]))
