"""The installed zip."""

import re
import sys
import zipfile

import bpy
import installing
from case import Case


class Install(Case):
    def test_runs_from_the_users_folder(self):
        self.assertIn(str(installing.ZIP.parent), sys.modules[installing.MODULE].__file__)

    def test_versions_are_the_commands(self):
        version = self.lobecl("--version").split()[1]
        with zipfile.ZipFile(installing.ZIP) as package:
            manifest = package.read("lobecl_denoise/blender_manifest.toml").decode()
            source = package.read("lobecl_denoise/__init__.py").decode()
        self.assertEqual(re.search(r'^version = "(.*)"', manifest, re.MULTILINE)[1], version)
        self.assertEqual(re.search(r'"version": \((.*)\)', source)[1].replace(", ", "."), version)

    def test_can_be_turned_off_and_on(self):
        bpy.ops.preferences.addon_disable(module=installing.MODULE)
        left = hasattr(self.scene, "lobecl") or hasattr(bpy.types, "LOBECL_PT_render")
        bpy.ops.preferences.addon_enable(module=installing.MODULE)
        self.assertFalse(left)
        self.assertEqual(self.scene.lobecl.quality, "balanced")
