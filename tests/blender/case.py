"""What the add-on's tests share. Each starts from the factory file, rendering to its own folder."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import bpy
import installing
import numpy as np
import scenes

if hasattr(bpy.utils, "expose_bundled_modules"):
    bpy.utils.expose_bundled_modules()

import OpenImageIO as oiio


def read_passes(path):
    """By their full names, from one part or many."""
    file = oiio.ImageInput.open(str(path))
    assert file, oiio.geterror()
    channels, part = {}, 0
    while file.seek_subimage(part, 0):
        names = file.spec().channelnames
        channels |= zip(names, np.moveaxis(file.read_image(part, 0, 0, len(names), "float"), 2, 0))
        part += 1
    file.close()
    passes = {}
    for name in sorted(channels, key=lambda name: "RGBAXYZW".find(name[-1].upper())):
        passes.setdefault(name.rpartition(".")[0], []).append(channels[name])
    return {name: np.dstack(planes) for name, planes in passes.items()}


def psnr(path, reference, layer="ViewLayer"):
    shown, wanted = (
        np.clip(read_passes(each)[f"{layer}.Combined"][..., :3], 0, 1) ** (1 / 2.2)
        for each in (path, reference)
    )
    return -10 * np.log10(np.mean((shown - wanted) ** 2))


def settings_of(*owners):
    """Their plain values, to compare before and after."""
    return [
        (owner.bl_rna.identifier, each.identifier, str(getattr(owner, each.identifier)))
        for owner in owners
        for each in owner.bl_rna.properties
        if each.type not in ("POINTER", "COLLECTION")
    ]


def stand_in(folder, source):
    """Has the add-on run this Python in place of the command."""
    script = folder / "stand in"
    script.write_text(f"#!/usr/bin/env python3\nimport os, sys, time\n{source}\n")
    script.chmod(0o755)
    installing.preferences().command = str(script)


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.scene = scenes.factory_scene()
        self.scene.render.filepath = f"{self.folder}/"
        installing.preferences().command = ""
        installing.preferences().device = "best"

    def press(self, operator, **options):
        """Gives the reports, which a headless Blender prints."""
        with tempfile.TemporaryFile("w+", encoding="utf-8") as printed:
            sys.stdout.flush()
            before = os.dup(1)
            os.dup2(printed.fileno(), 1)
            try:
                self.assertEqual(operator("INVOKE_DEFAULT", **options), {"FINISHED"})
            finally:
                sys.stdout.flush()
                os.dup2(before, 1)
                os.close(before)
            printed.seek(0)
            return printed.read()

    def set_up_passes(self):
        return self.press(bpy.ops.lobecl.set_up_passes)

    def denoise(self, animation=False):
        return self.press(bpy.ops.lobecl.denoise, animation=animation)

    def refuses(self, message, animation=False):
        before = self.files()
        with self.assertRaisesRegex(RuntimeError, message) as caught:
            self.denoise(animation)
        self.assertNotIn("Traceback", str(caught.exception))
        self.assertEqual(self.files(), before)

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def render(self, name="noisy.exr"):
        bpy.ops.render.render()
        bpy.data.images["Render Result"].save_render(str(self.folder / name))
        return self.folder / name

    def reference(self):
        self.scene.cycles.samples, self.scene.cycles.seed = 128, 99
        return self.render("reference.exr")

    def still(self, number=1):
        return self.folder / f"lobecl-stills/denoised-{number}.exr"

    def loaded(self):
        return {Path(image.filepath): image for image in bpy.data.images if image.filepath}

    def lobecl(self, *words):
        return subprocess.check_output(["lobecl", *map(str, words)], encoding="utf-8")
