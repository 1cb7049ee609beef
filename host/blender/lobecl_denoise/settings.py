"""The options. Those of the machine are preferences; those of the picture are the scene's."""

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty


class Preferences(bpy.types.AddonPreferences):  # type: ignore[misc]
    bl_idname = __package__

    command: StringProperty(  # type: ignore[valid-type]
        name="Command",
        description="Another lobecl program, to run in place of the add-on's own",
        subtype="FILE_PATH",
    )
    device: EnumProperty(  # type: ignore[valid-type]
        name="Device",
        items=[
            ("best", "Best", "The best OpenCL device that works"),
            ("gpu", "GPU", "Only a GPU"),
            ("cpu", "CPU", "Only the CPU"),
        ],
    )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "command")
        self.layout.prop(self, "device")


class SceneSettings(bpy.types.PropertyGroup):  # type: ignore[misc]
    enabled: BoolProperty(  # type: ignore[valid-type]
        name="Denoise with lobecl",
        description="Denoise each render with lobecl, in place of Cycles' own denoiser",
        options=set(),
    )
    quality: EnumProperty(  # type: ignore[valid-type]
        name="Quality",
        items=[
            ("fast", "Fast", "The smallest network"),
            ("balanced", "Balanced", "Suits most renders"),
            ("high", "High", "The largest network"),
        ],
        default="balanced",
        options=set(),
    )
    temporal: BoolProperty(  # type: ignore[valid-type]
        name="Temporal",
        description="In an animation, draw on earlier frames: steadier, but slower",
        default=True,
        options=set(),
    )


def preferences() -> bpy.types.AddonPreferences:
    return bpy.context.preferences.addons[__package__].preferences
