"""Denoise Render."""

import os
import sys
import tempfile
from pathlib import Path

import bpy
import installing
import scenes
from case import Case, psnr, settings_of, stand_in


class Still(Case):
    def test_result_is_loaded_and_nearer_to_the_reference(self):
        scenes.furnish(self.scene)
        self.set_up_passes()
        noisy = self.render()
        self.assertNotIn("Warning", self.denoise())
        self.assertEqual(list(self.loaded()), [self.still()])
        first = self.still().read_bytes()

        self.scene.lobecl.quality = "fast"
        self.denoise()
        self.assertEqual(self.still().read_bytes(), first)
        self.assertNotEqual(self.still(2).read_bytes(), first)

        reference = self.reference()
        before, after = psnr(noisy, reference), psnr(self.still(), reference)
        print(f"{before:.1f} dB, denoised {after:.1f} dB", end=" ", file=sys.stderr)
        self.assertGreater(after, before + 5)

    def test_output_settings_are_restored(self):
        self.set_up_passes()
        bpy.ops.render.render()
        render = self.scene.render
        settings = render.image_settings
        for chosen in (
            dict(media_type="IMAGE", file_format="PNG", color_mode="BW", color_depth="16"),
            dict(file_format="JPEG", color_mode="RGB"),
            dict(file_format="OPEN_EXR", color_depth="16", exr_codec="DWAA"),
            dict(media_type="VIDEO", file_format="FFMPEG"),
        ):
            for name, value in chosen.items():
                if hasattr(settings, name):
                    setattr(settings, name, value)
            before = settings_of(render, settings, render.ffmpeg)
            stand_in(self.folder, "sys.exit(3)")
            self.refuses("ended with status 3")
            self.assertEqual(settings_of(render, settings, render.ffmpeg), before)

    def test_render_without_passes_is_denoised_with_a_warning(self):
        self.scene.render.engine, self.scene.cycles.use_denoising = "CYCLES", False
        bpy.ops.render.render()
        self.assertIn("lacks guides", self.denoise())
        self.assertEqual(list(self.loaded()), [self.still()])

    def test_unsaved_file_with_a_relative_output(self):
        self.set_up_passes()
        self.scene.render.filepath = "//renders/"
        bpy.ops.render.render()
        self.denoise()
        (result,) = self.loaded()
        self.assertEqual(result.parent, Path(tempfile.gettempdir(), "lobecl-stills"))

    def test_failures_are_explained_and_leave_nothing(self):
        self.refuses("no render to denoise")
        self.set_up_passes()
        bpy.ops.render.render()

        stand_in(self.folder, "sys.exit('lobecl: error: ' + ' '.join(sys.argv[1:]))")
        installing.preferences().device = "gpu"
        self.refuses("lobecl: denoise --keep-passes --quality balanced --device gpu /")
        installing.preferences().command = str(self.folder / "absent")
        self.refuses("absent is not a program")

        installing.preferences().command = ""
        (self.folder / "lobecl-stills").rmdir()
        (self.folder / "lobecl-stills").write_text("in the way")
        self.refuses("lobecl-stills")
        self.scene.render.use_multiview = True
        self.refuses("Stereoscopy")
        self.scene.render.use_multiview = False
        self.addCleanup(os.environ.update, PATH=os.environ["PATH"])
        os.environ["PATH"] = str(self.folder)
        self.refuses("not on PATH")
        self.assertEqual(list(Path(bpy.app.tempdir).rglob("*.exr")), [])
