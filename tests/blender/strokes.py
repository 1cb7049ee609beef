"""Grease Pencil, which Blender draws with OpenGL. These tests need a display."""

import bpy
import numpy as np
import scenes
from case import Case, picture, psnr


class Strokes(Case):
    def setUp(self):
        super().setUp()
        self.scene.render.resolution_x = 120
        operators = bpy.ops.object
        add = operators.grease_pencil_add if bpy.app.version >= (4, 3) else operators.gpencil_add
        add(type="MONKEY", location=(-1, 1, 0), rotation=(0, 0, 0.8))
        self.strokes = bpy.context.object
        self.strokes.scale, self.strokes.show_in_front = (3, 3, 3), False

    def covered(self):
        """The pixels that show nothing but strokes, and so do not follow Cycles' exposure."""
        self.strokes.hide_render = True
        bare = picture(self.noisy("bare.exr"))
        self.strokes.hide_render, self.scene.cycles.film_exposure = False, 100
        other = picture(self.noisy("other.exr"))
        self.scene.cycles.film_exposure = 1
        noisy = picture(self.noisy("noisy.exr"))
        mask = ((noisy == other) & (noisy != bare)).all(axis=2)
        self.assertGreater(mask.sum(), 300)
        return noisy, mask

    def test_strokes_are_not_filtered(self):
        scenes.choose_format(self.scene, "OPEN_EXR", color_depth="32")
        # One tile, one tile that is narrower than the picture, and several.
        for self.scene.cycles.tile_size in 2048, 88, 87:
            noisy, mask = self.covered()
            clean = picture(self.render("clean.exr"))
            np.testing.assert_allclose(clean[mask], noisy[mask], atol=1e-3)
            self.assertTrue(20 < psnr(clean[~mask], noisy[~mask]) < 35)

    def test_temporal_hides_no_strokes(self):
        scenes.choose_format(self.scene, "OPEN_EXR", color_depth="32")
        self.scene.frame_end = 2
        noisy, mask = self.covered()
        clean = picture(self.render("", animation=True) / "0002.exr")
        self.assertEqual(self.said, "")
        np.testing.assert_allclose(clean[mask], noisy[mask], atol=1e-3)
