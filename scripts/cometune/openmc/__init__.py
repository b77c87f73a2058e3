"""Turns an OpenMC multigroup model into a problem file. docs/reactors/openmc.md is the manual.

`inputs`, `quadrics`, `geometry` and `instances` read the XML. `domain` and `endless` find where
neutrons can be. `grids` and `sectors` propose coarse meshes, which `attempts` tries in turn:
`sections` finds what one mesh holds within one slab, and `core` stacks those into layers.
`materials` picks the data, `writer` prints it all, and `complaints` explains what the program
then refuses.
"""

from cometune.openmc.conversion import Conversion, convert

__all__ = ["Conversion", "convert"]
