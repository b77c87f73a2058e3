"""Turns an OpenMC multigroup model into a problem file. docs/reactors/openmc.md is the manual.

`inputs`, `quadrics` and `geometry` read the XML. `grids` proposes coarse meshes, `sections` finds
what one mesh holds within one slab, and `core` stacks those into layers. `materials` picks the
data, and `writer` prints it all.
"""

from cometune.openmc.conversion import Conversion, convert

__all__ = ["Conversion", "convert"]
