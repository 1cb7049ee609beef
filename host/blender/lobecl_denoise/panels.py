"""The tick and its settings, in the Render properties."""

import textwrap

import bpy

from . import hooks, settings

MOST_WARNINGS, LINE_LENGTH = 3, 48


class LOBECL_PT_render(bpy.types.Panel):  # type: ignore[misc]
    bl_label = "Denoise with lobecl"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "render"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.engine == "CYCLES")

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(context.scene.lobecl, "enabled", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.active = context.scene.lobecl.enabled
        layout.prop(context.scene.lobecl, "quality")
        layout.prop(settings.preferences(), "device")
        layout.prop(context.scene.lobecl, "temporal")
        # Cycles shows this tick only while its own denoiser is on.
        layout.prop(context.view_layer.cycles, "use_denoising", text="This View Layer")
        for warning in hooks.warnings[:MOST_WARNINGS]:
            lines = layout.column(align=True)
            for index, line in enumerate(textwrap.wrap(warning, LINE_LENGTH)):
                lines.label(text=line, icon="BLANK1" if index else "ERROR")
