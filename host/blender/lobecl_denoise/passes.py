"""Sets a scene up to render what lobecl can use."""

from __future__ import annotations

import bpy

from . import exr_output, roughness

GUIDES = ("z", "normal", "position", "vector")
LIGHT = ("diffuse_direct", "diffuse_indirect", "emit", "environment")
COLORS = ("diffuse_color", "glossy_color", "transmission_color")


def _set_up_view_layer(layer: bpy.types.ViewLayer) -> None:
    for name in ("combined", *GUIDES, *LIGHT, *COLORS):
        setattr(layer, f"use_pass_{name}", True)
    layer.cycles.denoising_store_passes = True
    if roughness.AOV not in layer.aovs:
        aov = layer.aovs.add()
        aov.name, aov.type = roughness.AOV, "VALUE"


def set_up(scene: bpy.types.Scene) -> list[str]:
    """Gives the changes beyond the passes, which an artist would not expect unless told."""
    changes = []
    if scene.render.engine != "CYCLES":
        scene.render.engine = "CYCLES"
        changes.append("the engine is now Cycles")
    # It would take time for a picture that is replaced, and builds without it refuse to render.
    if scene.cycles.use_denoising:
        scene.cycles.use_denoising = False
        changes.append("Cycles' denoiser is off")
    if not scene.cycles.use_animated_seed:
        scene.cycles.use_animated_seed = True
        changes.append("the seed is animated")
    if not exr_output.is_multilayer(scene):
        exr_output.choose_multilayer(scene)
        changes.append("the output is OpenEXR MultiLayer")
    for layer in scene.view_layers:
        _set_up_view_layer(layer)
    return changes
