"""Installs the zip that launch.py made, as Install from Disk does."""

from pathlib import Path

import bpy

ZIP, PASSED = Path.home() / "add-on.zip", Path.home() / "passed"
LEGACY, EXTENSION = "lobecl_denoise", "bl_ext.user_default.lobecl_denoise"
MODULE = EXTENSION if bpy.app.version >= (4, 2) else LEGACY


def install():
    if MODULE == EXTENSION:
        bpy.ops.extensions.package_install_files(
            filepath=str(ZIP), repo="user_default", enable_on_install=True
        )
    else:
        bpy.ops.preferences.addon_install(filepath=str(ZIP))
        bpy.ops.preferences.addon_enable(module=LEGACY)


def preferences():
    return bpy.context.preferences.addons[MODULE].preferences
