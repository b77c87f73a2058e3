"""Pages, pictures and exports of one core, or of the difference between two."""

from cometune.viewer.exports import write_csv, write_vtk
from cometune.viewer.page import write_page
from cometune.viewer.scene import Scene, scene_of

__all__ = ["Scene", "scene_of", "write_csv", "write_page", "write_vtk"]
