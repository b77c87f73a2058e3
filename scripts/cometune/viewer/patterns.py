"""The few arrangements of pins that a core's meshes repeat."""

from dataclasses import dataclass

import numpy as np

from cometune.results import Results
from cometune.shapes import Floats, Integers


@dataclass(frozen=True, eq=False)
class PinPatterns:
    offsets: list[Floats]  # by pattern, [pin, xy] from the mesh's centre
    spacings: (
        Floats  # by pattern, the distance between neighbouring pins, which is drawn as their width
    )
    of_mesh: Integers  # each mesh's pattern
    first_pin: Integers  # each mesh's first pin

    @property
    def homogeneous(self) -> bool:
        """No mesh has more than a pin at its centre, so pin powers add nothing to mesh powers."""
        return all(len(offsets) <= 1 and not offsets.any() for offsets in self.offsets)


def _spacing(offsets: Floats, pitch: float) -> float:
    sample = offsets[:: len(offsets) // 50 + 1]
    distances = np.linalg.norm(sample[:, None] - offsets[None], axis=2)
    return float(distances[distances > 1e-5].min(initial=pitch))


def find_patterns(core: Results) -> PinPatterns:
    meshes, pins = core.meshes, core.pins
    starts = np.searchsorted(pins.mesh, np.arange(len(meshes) + 1))
    mirrored = 0 if meshes.mirrored is None else meshes.mirrored
    _, examples, of_mesh = np.unique(
        (2 * meshes.type + mirrored) * core.sides + meshes.turns,
        return_index=True,
        return_inverse=True,
    )
    offsets = []
    for mesh in examples:
        own = slice(starts[mesh], starts[mesh + 1])
        shifts = [pins.x[own] - meshes.x[mesh], pins.y[own] - meshes.y[mesh]]
        offsets.append(np.column_stack(shifts).round(6))
    narrowest = min(core.pitch, core.pitch_y or core.pitch)
    spacings = np.array([_spacing(pattern, narrowest) for pattern in offsets])
    return PinPatterns(offsets, spacings, of_mesh, starts[:-1])
