"""Denoises Cycles renders with the lobecl command, before Blender composites and saves them."""

import bpy

from . import hooks, panels, settings

# Read where the zip is installed as a legacy add-on; extensions use blender_manifest.toml.
bl_info = {
    "name": "lobecl",
    "description": "Denoise Cycles renders on any OpenCL device",
    "author": "The lobecl authors",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "Properties > Render > Denoise with lobecl",
    "category": "Render",
}

CLASSES = settings.Preferences, settings.SceneSettings, panels.LOBECL_PT_render


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.lobecl = bpy.props.PointerProperty(type=settings.SceneSettings)
    hooks.register()


def unregister() -> None:
    hooks.unregister()
    del bpy.types.Scene.lobecl
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
