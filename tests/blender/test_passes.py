"""Set Up Passes, and what lobecl finds in the files that follow."""

import bpy
import numpy as np
import scenes
from case import Case, read_passes


class Passes(Case):
    def test_every_pass_is_found_in_every_view_layer(self):
        self.scene.view_layers.new("Second")
        said = self.set_up_passes()
        for change in "Cycles", "denoiser is off", "seed", "MultiLayer":
            self.assertIn(change, said)
        noisy = self.render()
        for layer in "ViewLayer", "Second":
            table = self.lobecl("inspect", noisy, "--view-layer", layer).split("\n\n")[1]
            found = dict(line.split(maxsplit=1) for line in table.splitlines()[1:])
            self.assertEqual([role for role in found if found[role] == "-"], ["variance"])
            self.assertEqual(found["roughness"], f"{layer}.Roughness")
            self.assertEqual(found["motion"], f"{layer}.Vector (blender)")

    def test_chosen_exr_settings_stay(self):
        self.set_up_passes()
        settings = self.scene.render.image_settings
        settings.color_depth, settings.exr_codec = "16", "PIZ"
        self.assertNotIn("MultiLayer", self.set_up_passes())
        self.assertEqual((settings.color_depth, settings.exr_codec), ("16", "PIZ"))

    def test_motion_leads_to_the_same_surface_in_both_neighbours(self):
        """By the convention in docs/files.md: y is up, and the second pair is reversed."""
        scenes.furnish(self.scene)
        scenes.animate(self.scene, 3)
        self.scene.objects["Cube"].hide_render = True
        self.set_up_passes()
        bpy.ops.render.render(animation=True)
        before, own, after = (read_passes(self.folder / f"000{n}.exr") for n in (1, 2, 3))
        motion = own["ViewLayer.Vector"] * [1, -1, -1, 1]
        y, x = np.mgrid[20:54, 10:86]

        def miss(other, offset):
            across, down = np.moveaxis(np.rint(offset[y, x]).astype(int), 2, 0)
            gap = (
                other["ViewLayer.Position"][y + down, x + across] - own["ViewLayer.Position"][y, x]
            )
            return np.median(np.linalg.norm(gap, axis=2))

        for other, offset in (before, motion[..., :2]), (after, motion[..., 2:]):
            for wrong in (1, -1), (-1, 1), (0, 0):
                self.assertLess(miss(other, offset), miss(other, offset * wrong))
