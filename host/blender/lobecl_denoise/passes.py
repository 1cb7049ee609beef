"""The passes that lobecl needs, and their pixels in a render result."""

from __future__ import annotations

import re
from array import array
from collections.abc import Collection

import bpy

# Each is a name before Blender 5, a name since, and the channels.
GUIDES = (
    ("Denoising Albedo", "Denoising Albedo", "RGB"),
    ("Normal", "Normal", "XYZ"),
    ("DiffDir", "Diffuse Direct", "RGB"),
    ("DiffInd", "Diffuse Indirect", "RGB"),
    ("DiffCol", "Diffuse Color", "RGB"),
    ("Emit", "Emission", "RGB"),
    ("Env", "Environment", "RGB"),
)
FOR_LIGHT = ("GlossCol", "Glossy Color", "RGB"), ("TransCol", "Transmission Color", "RGB")
FOR_TEMPORAL = ("Depth", "Depth", "Z"), ("Position", "Position", "XYZ")
MOTION = "Vector", "Vector", "XYZW"

# Cycles has these copies while its own denoiser is on. Each is of one pass that is always denoised.
NOISY_COPIES = {"Noisy Image": "Combined", "Noisy Shadow Catcher": "Shadow Catcher"}
LIGHT = re.compile(r"Combined_\w+|(Diff|Gloss|Trans|Volume)(\w* )?(Dir|Ind|Direct|Indirect)")


def guides(has_light: bool, temporal: bool, motion_blur: bool) -> dict[str, str]:
    """Names and channels. Cycles cannot render vectors together with motion blur."""
    rows = [*GUIDES, *(FOR_LIGHT if has_light else ()), *(FOR_TEMPORAL if temporal else ())]
    if temporal and not motion_blur:
        rows.append(MOTION)
    return {new if bpy.app.version >= (5, 0) else old: channels for old, new, channels in rows}


class Pixels:
    """A copy of a render layer's passes, end to end: the one form that Blender copies quickly."""

    def __init__(self, layer: bpy.types.RenderLayer, pixel_count: int) -> None:
        self._passes = layer.passes
        self._places: dict[tuple[int, str], dict[str, slice]] = {}  # by view, pass and channel
        start = 0
        for each in layer.passes:
            end = start + pixel_count * each.channels
            self._places[each.view_id, each.name] = {
                channel: slice(start + index, end, each.channels)
                for index, channel in enumerate(each.channel_id)
            }
            start = end
        self._values = array("f", [0]) * start
        layer.passes.foreach_get("rect", self._values)
        self.views = sorted({view for view, _ in self._places})

    def _channels(self, view: int, names: Collection[str]) -> dict[str, slice]:
        return {
            f"ViewLayer.{name}.{channel}": place
            for name in names
            for channel, place in self._places.get((view, name), {}).items()
        }

    def planes(self, view: int, names: Collection[str]) -> dict[str, array[float]]:
        """Those passes' channels, under their names in a multilayer file."""
        return {name: self._values[place] for name, place in self._channels(view, names).items()}

    def replace(self, view: int, names: Collection[str], planes: dict[str, array[float]]) -> None:
        for name, place in self._channels(view, names).items():
            self._values[place] = planes[name]

    def copy_pass(self, source: str, target: str) -> None:
        for view in self.views:
            for channel, place in self._places[view, target].items():
                self._values[place] = self._values[self._places[view, source][channel]]

    def store(self) -> None:
        self._passes.foreach_set("rect", self._values)
