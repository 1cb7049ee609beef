"""Denoises Cycles renders by running the lobecl command on multilayer OpenEXR files."""

import bpy

from . import denoising, operators, panels, settings

# Read where the zip is installed as a legacy add-on; extensions use blender_manifest.toml.
bl_info = {
    "name": "lobecl",
    "description": "Denoise Cycles renders on any OpenCL device",
    "author": "The lobecl authors",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "Properties > Render > lobecl, and the Image Editor's sidebar",
    "category": "Render",
}

CLASSES = (
    settings.Preferences,
    settings.SceneSettings,
    operators.LOBECL_OT_set_up_passes,
    operators.LOBECL_OT_denoise,
    operators.LOBECL_OT_cancel,
    panels.LOBECL_PT_render,
    panels.LOBECL_PT_image,
)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.lobecl = bpy.props.PointerProperty(type=settings.SceneSettings)


def unregister() -> None:
    denoising.stop_running()
    del bpy.types.Scene.lobecl
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
