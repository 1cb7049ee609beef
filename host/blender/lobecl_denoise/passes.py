"""The passes that lobecl needs, and their pixels in a render result."""

from __future__ import annotations

import re
from array import array
from collections.abc import Collection

import bpy

from .scene import has_grease_pencil

# Each is a name before Blender 5, a name since, and the channels.
GUIDES = (
    ("Denoising Albedo", "Denoising Albedo", "RGB"),
    ("Normal", "Normal", "XYZ"),
    ("DiffDir", "Diffuse Direct", "RGB"),
    ("DiffInd", "Diffuse Indirect", "RGB"),
    ("DiffCol", "Diffuse Color", "RGB"),
    ("Emit", "Emission", "RGB"),
)
ENVIRONMENT = "Env", "Environment", "RGB"
FOR_LIGHT = ("GlossCol", "Glossy Color", "RGB"), ("TransCol", "Transmission Color", "RGB")
DEPTH = "Depth", "Depth", "Z"
POSITION = "Position", "Position", "XYZ"
MOTION = "Vector", "Vector", "XYZW"

# Cycles has these copies while its own denoiser is on. Each is of one pass that is always denoised.
NOISY_COPIES = {"Noisy Image": "Combined", "Noisy Shadow Catcher": "Shadow Catcher"}
SCATTERED = re.compile(r"(Diff|Gloss|Trans|Volume)(\w* )?(Dir|Ind|Direct|Indirect)")
GROUP_PREFIX = "Combined_"


def light(depsgraph: bpy.types.Depsgraph, present: set[str]) -> list[str]:
    """Those of the artist's passes that are denoised along with the picture."""
    names = set(filter(SCATTERED.fullmatch, present))
    if names:  # light moves between all of these, so they add up only if all are denoised
        names |= {"Emit", "Emission"}
        if not depsgraph.scene_eval.render.film_transparent:
            names |= {"Env", "Environment"}
    names |= {GROUP_PREFIX + group.name for group in depsgraph.view_layer.lightgroups}
    return sorted(names & present)


def guides(depsgraph: bpy.types.Depsgraph, present: set[str], temporal: bool) -> dict[str, str]:
    """Names and channels."""
    render, rows = depsgraph.scene_eval.render, list(GUIDES)
    if not render.film_transparent:  # or else it holds light that the picture lacks
        rows.append(ENVIRONMENT)
    if any(map(SCATTERED.fullmatch, present)):
        rows += FOR_LIGHT
    if temporal:
        rows.append(POSITION)
        if not render.use_motion_blur:  # Cycles cannot render both
            rows.append(MOTION)
        # A new depth pass would hide the strokes that lie behind objects.
        if "Depth" in present or not has_grease_pencil(depsgraph):
            rows.append(DEPTH)
    return {new if bpy.app.version >= (5, 0) else old: channels for old, new, channels in rows}


def name_in_file(name: str) -> str:
    """The command would split a light group's name at a comma, and overlook its case."""
    group = name.removeprefix(GROUP_PREFIX)
    return name if group == name else GROUP_PREFIX + group.encode().hex()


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
            f"ViewLayer.{name_in_file(name)}.{channel}": place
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
