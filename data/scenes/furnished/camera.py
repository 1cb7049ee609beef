"""A thin-lens camera, and the rectangles of its frame that are rendered."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from shapes import Array, unit


@dataclass
class Camera:
    position: Array
    target: Array  # in focus, at the frame's centre
    field_of_view: float  # across the frame, in degrees
    aperture: float = 0  # radius in metres
    near: float = 0.01  # nothing closer along the axis is seen
    travel: Array = field(default_factory=lambda: np.zeros(3))  # while the shutter is open
    pan: Array = field(default_factory=lambda: np.zeros(3))  # the target's travel

    @property
    def up(self) -> Array:
        steep = abs(unit(self.target - self.position)[1]) > 0.99
        return np.array([0.0, 0, 1] if steep else [0.0, 1, 0])


class Crop(NamedTuple):
    frame_width: int
    frame_height: int
    left: int
    top: int
    width: int
    height: int
