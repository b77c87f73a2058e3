"""Whose files a scene's pages, pictures and exports are."""

import hashlib
from collections.abc import Sequence

from cometune.files import Outputs, PathLike
from cometune.viewer.scene import Scene


def outputs_of(scene: Scene, force: bool, inputs: Sequence[PathLike] = ()) -> Outputs:
    shown = hashlib.sha256(repr(scene.facts).encode(errors="replace"))
    for quantity in scene.quantities:
        shown.update(quantity.pins.tobytes())
    command = "diff" if scene.is_difference else "view"
    return Outputs(command, [*inputs, *scene.inputs], force, shown.hexdigest())
