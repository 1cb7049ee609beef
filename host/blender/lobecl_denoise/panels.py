"""The same panel in the Render properties and beside the rendered picture."""

import bpy

from . import settings
from .denoising import Denoising


def _draw(panel: bpy.types.Panel, context: bpy.types.Context) -> None:
    layout = panel.layout
    layout.use_property_split, layout.use_property_decorate = True, False
    layout.operator("lobecl.set_up_passes", icon="RENDERLAYERS")
    layout.prop(context.scene.lobecl, "quality")
    layout.prop(settings.preferences(context), "device")
    layout.prop(context.scene.lobecl, "temporal")
    if Denoising.current:
        lines = Denoising.current.run.lines
        layout.label(text=lines[-1] if lines else "Denoising...", icon="TIME")
        layout.operator("lobecl.cancel", icon="CANCEL")
        return
    buttons = layout.column(align=True)
    buttons.operator("lobecl.denoise", text="Denoise Render", icon="RENDER_STILL")
    frames = buttons.operator("lobecl.denoise", text="Denoise Frame Range", icon="RENDER_ANIMATION")
    frames.animation = True


class LOBECL_PT_render(bpy.types.Panel):  # type: ignore[misc]
    bl_label = "lobecl"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "render"
    draw = _draw


class LOBECL_PT_image(bpy.types.Panel):  # type: ignore[misc]
    bl_label = bl_category = "lobecl"
    bl_space_type = "IMAGE_EDITOR"
    bl_region_type = "UI"
    draw = _draw
