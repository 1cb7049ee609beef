"""What the add-on's tests share. Each starts from the factory file, rendering to its own folder."""

import contextlib
import io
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


def picture(path, name=""):
    return read_passes(path)[name][..., :3]


def psnr(image, reference):
    return -10 * np.log10(np.mean((np.clip(image, 0, 1) - np.clip(reference, 0, 1)) ** 2))


def note(text):
    print(text, end=" ", file=sys.stderr)


def settings_of(scene):
    """The plain values of all that a denoiser might be tempted to change."""
    render, layers = scene.render, scene.view_layers
    owners = [render, render.image_settings, render.ffmpeg, scene.cycles, scene.view_settings]
    owners += [*layers, *(layer.cycles for layer in layers)]
    values = [
        (each.identifier, str(getattr(owner, each.identifier)))
        for owner in owners
        for each in owner.bl_rna.properties
        if each.type not in ("POINTER", "COLLECTION") and not getattr(each, "is_array", False)
    ]
    trees = [each.node_tree for each in bpy.data.materials if each.node_tree]
    return values, [len(tree.nodes) for tree in trees], [len(layer.aovs) for layer in layers]


def leftovers():
    return list(Path(bpy.app.tempdir).glob("lobecl-*"))


def stand_in(folder, source):
    """Has the add-on run this Python in place of the command, once its check has passed."""
    script = folder / "stand in"
    start = "#!/usr/bin/env python3\nimport os, sys, time\nif sys.argv[1] == 'devices': sys.exit()"
    script.write_text(f"{start}\n{source}\n")
    script.chmod(0o755)
    installing.preferences().command = str(script)


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.scene = scenes.factory_scene()
        scenes.furnish(self.scene)
        installing.preferences().command = ""
        installing.preferences().device = "best"

    def render(self, name, animation=False):
        """Gives the output's path. It keeps the warnings, and checks that nothing else changed."""
        self.scene.render.filepath = f"{self.folder}/{name}"
        before = settings_of(self.scene)
        with contextlib.redirect_stderr(io.StringIO()) as printed:
            bpy.ops.render.render(animation=animation, write_still=True)
        self.said = printed.getvalue()
        self.assertNotIn("Traceback", self.said)
        self.assertEqual(settings_of(self.scene), before)
        self.assertEqual(leftovers(), [])
        return self.folder / name

    def noisy(self, name, animation=False):
        """As Cycles renders it without any denoiser."""
        self.scene.lobecl.enabled = self.scene.cycles.use_denoising = False
        path = self.render(name, animation)
        self.scene.lobecl.enabled = self.scene.cycles.use_denoising = True
        return path

    def reference(self, name):
        cycles = self.scene.cycles
        before, cycles.samples, cycles.seed = cycles.samples, 128, 99
        path = self.noisy(name)
        cycles.samples, cycles.seed = before, 0
        return path
