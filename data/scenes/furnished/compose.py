"""Makes a scene from its seed."""

from __future__ import annotations

from typing import Callable

import effects
import exteriors
import interiors
from library import Library
from stage import Stage

# Each kind of scene, with its share in hundredths.
KINDS: dict[str, tuple[Callable[[Stage], object], int]] = {
    "interior": (interiors.room, 60),
    "exterior": (exteriors.street, 11),
    "studio": (exteriors.studio, 7),
    "fog": (effects.fog, 3),
    "subsurface": (effects.subsurface, 2),
    "hair": (effects.hair, 3),
    "motion": (effects.motion, 3),
    "bokeh": (effects.bokeh, 3),
    "stars": (effects.stars, 2),
    "cutout": (effects.cutout, 2),
    "lightmap": (effects.lightmap, 2),
    "roughness": (effects.roughness, 2),
}
ORDER = [kind for kind, (_, share) in KINDS.items() for _ in range(share)]


def compose(library: Library, seed: int) -> Stage:
    stage = Stage(library, seed)
    # This stride gives every 100 consecutive seeds the exact shares, and mixes shorter runs well.
    stage.kind = ORDER[seed * 37 % len(ORDER)]
    KINDS[stage.kind][0](stage)
    return stage
