"""The installed zip."""

import os
import re
import subprocess
import sys
import unittest
import zipfile
from pathlib import Path

import bpy
import cycles
import installing
import scenes
from case import Case, picture, psnr


class Install(Case):
    def test_runs_from_the_users_folder(self):
        self.assertIn(str(installing.ZIP.parent), sys.modules[installing.MODULE].__file__)

    def test_versions_are_the_commands(self):
        version = subprocess.check_output(
            [os.environ["LOBECL_COMMAND"], "--version"], text=True
        ).split()[1]
        with zipfile.ZipFile(installing.ZIP) as package:
            manifest = package.read("lobecl_denoise/blender_manifest.toml").decode()
            source = package.read("lobecl_denoise/__init__.py").decode()
        self.assertEqual(re.search(r'^version = "(.*)"', manifest, re.MULTILINE)[1], version)
        self.assertEqual(re.search(r'"version": \((.*)\)', source)[1].replace(", ", "."), version)

    def test_the_program_takes_its_libraries_from_the_zip(self):
        command = sys.modules[installing.MODULE].command
        program = command.find("")
        listing = subprocess.check_output(["ldd", program], env=command._environment(program))
        folders = dict(re.findall(r"(lib[a-zA-Z]+)\S* => (.*)/", listing.decode()))
        for name in "liblobecl", "libOpenEXR", "libtiff", "libpopt":
            self.assertEqual(Path(folders[name]), command.BUNDLED)
        self.assertNotEqual(Path(folders["libc"]), command.BUNDLED)

    @unittest.skipUnless(bpy.app.binary_path, "the module has no command line")
    def test_a_saved_file_is_denoised_from_the_command_line(self):
        scenes.animate(self.scene, 2)
        reference, noisy = picture(self.reference("reference.png")), self.noisy("noisy.png")
        self.scene.render.filepath = "//-take #2: été/"
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot.blend"))
        bpy.ops.wm.save_userpref()
        subprocess.run([bpy.app.binary_path, "-b", self.folder / "shot.blend", "-a"], check=True)
        frames = sorted((self.folder / "-take #2: été").iterdir())
        self.assertEqual([path.name for path in frames], ["0001.png", "0002.png"])
        self.assertGreater(psnr(picture(frames[0]), reference), psnr(picture(noisy), reference) + 4)

    def test_can_be_turned_off_and_on(self):
        bpy.ops.preferences.addon_disable(module=installing.MODULE)
        left = hasattr(self.scene, "lobecl") or hasattr(bpy.types, "LOBECL_PT_render")
        renderer = cycles.CyclesRender.render.__module__
        bpy.ops.preferences.addon_enable(module=installing.MODULE)
        self.assertFalse(left)
        self.assertEqual(renderer, "cycles")
        self.assertEqual(self.scene.lobecl.quality, "balanced")
