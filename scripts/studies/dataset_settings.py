"""The orders and histories at which the studies solve the datasets, so that no choice varies."""

from pathlib import Path
from typing import Any

# Space, angle and histories for each distinct mesh.
SETTINGS = {
    "hex-core": (4, 2, "2e8"),
    "pwr-core": (4, 2, "2e8"),
    "sood-pua-1-0-in": (2, 1, "2e7"),
    "sood-ud2o-1-0-sl": (2, 6, "2e7"),
    "sood-urr-3-0-in": (2, 1, "2e7"),
    "sood-urra-2-1-sl": (2, 6, "2e7"),
    "takeda1-rod-in": (2, 3, "1e7"),
    "takeda1-rod-out": (2, 4, "1e7"),
    "takeda4-rods-in": (2, 3, "1e7"),
}


def settings_of(problem: Path) -> dict[str, Any]:
    """Options for `cometune.solve`."""
    space, angle, histories = SETTINGS.get(problem.stem, (4, 2, "1e7"))
    return {"space": space, "angle": angle, "histories": histories, "no_audit": True}
