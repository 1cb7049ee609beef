"""Single frames."""

import re

import bpy
import installing
import numpy as np
import scenes
from case import Case, note, picture, psnr, read_passes, stand_in
from numpy.testing import assert_allclose, assert_array_equal

COMBINED = "ViewLayer.Combined"


class Still(Case):
    def test_a_png_is_nearer_to_the_reference(self):
        reference, noisy = picture(self.reference("reference.png")), picture(self.noisy("a.png"))
        clean = picture(self.render("clean.png"))
        self.assertEqual(self.said, "")
        note(f"{psnr(noisy, reference):.1f} dB, denoised {psnr(clean, reference):.1f}")
        self.assertGreater(psnr(clean, reference), psnr(noisy, reference) + 5)
        bpy.data.images["Render Result"].save_render(str(self.folder / "saved.png"))
        assert_array_equal(picture(self.folder / "saved.png"), clean)
        self.scene.lobecl.quality = "fast"
        self.assertFalse(np.array_equal(picture(self.render("fast.png")), clean))

    def test_the_compositor_gets_the_denoised_and_the_noisy_image(self):
        scenes.choose_format(self.scene, "OPEN_EXR", color_depth="32")
        noisy, clean = picture(self.noisy("noisy.exr")), picture(self.render("clean.exr"))
        for socket, expected in ("Image", clean), ("Noisy Image", noisy):
            tree = scenes.composite(self.scene, socket)
            links = len(tree.links)
            assert_allclose(picture(self.render("inverted.exr")), 1 - expected, atol=1e-4)
            self.assertEqual(len(tree.links), links)

    def test_a_second_scene_in_the_compositor(self):
        scenes.choose_format(self.scene, "OPEN_EXR", color_depth="32")
        clean, other = picture(self.render("clean.exr")), self.scene.copy()
        tree = scenes.composite(self.scene, "Image")
        for node in tree.nodes:
            if node.type == "R_LAYERS" and node.outputs[0].is_linked:
                node.scene = other
        tree.nodes.new("CompositorNodeRLayers")
        assert_allclose(picture(self.render("inverted.exr")), 1 - clean, atol=1e-4)

    def test_layers_and_light_passes_are_denoised_and_data_is_kept(self):
        scenes.choose_format(self.scene, "OPEN_EXR_MULTILAYER", color_depth="32")
        layer = self.scene.view_layers.new("Été 1.5")
        layer.use_pass_glossy_indirect = layer.use_pass_cryptomatte_object = True
        layer.use_pass_normal = layer.use_pass_z = True
        paths = self.reference("reference.exr"), self.noisy("noisy.exr"), self.render("clean.exr")
        reference, noisy, clean = map(read_passes, paths)
        self.assertEqual(self.said, "")
        denoised = [name for name in noisy if "Combined" in name or "Gloss" in name]
        self.assertEqual(len(denoised), 3)
        for name in noisy:
            if name in denoised:
                before, after = (psnr(each[name], reference[name]) for each in (noisy, clean))
                self.assertGreater(after, before + 2, name)
            else:
                assert_allclose(clean[name], noisy[name], atol=1e-5, err_msg=name)

    def test_a_view_layer_whose_denoising_is_off_is_left_alone(self):
        scenes.choose_format(self.scene, "OPEN_EXR_MULTILAYER", color_depth="32")
        self.scene.view_layers.new("matte").cycles.use_denoising = False
        noisy, clean = read_passes(self.noisy("noisy.exr")), read_passes(self.render("clean.exr"))
        self.assertEqual([name for name in clean if "matte" in name], ["matte.Combined"])
        assert_array_equal(clean["matte.Combined"], noisy["matte.Combined"])
        self.assertLess(psnr(clean[COMBINED], noisy[COMBINED]), 40)

    def test_light_groups_of_any_name_are_denoised_and_add_up(self):
        scenes.choose_format(self.scene, "OPEN_EXR_MULTILAYER", color_depth="32")
        layer = self.scene.view_layers[0]
        layer.use_pass_emit = True
        for source, name in (self.scene.objects["Light"], "Été, key"), (self.scene.world, "été-2"):
            source.lightgroup = layer.lightgroups.add(name=name).name
        paths = self.reference("reference.exr"), self.noisy("noisy.exr"), self.render("clean.exr")
        reference, noisy, clean = map(read_passes, paths)
        groups = [f"{COMBINED}_{group.name}" for group in layer.lightgroups]
        for name in groups:
            before, after = (psnr(each[name], reference[name]) for each in (noisy, clean))
            self.assertGreater(after, before + 2, name)
        assert_allclose(sum(clean[name] for name in groups), clean[COMBINED][..., :3], atol=1e-3)
        self.assertEqual([clean[name].max() for name in clean if ".Emi" in name], [0])

    def test_light_passes_add_up(self):
        scenes.choose_format(self.scene, "OPEN_EXR_MULTILAYER", color_depth="32")
        layer = self.scene.view_layers[0]
        layer.use_pass_emit = layer.use_pass_environment = True
        for kind in "diffuse", "glossy":
            for part in "direct", "indirect", "color":
                setattr(layer, f"use_pass_{kind}_{part}", True)
        clean = read_passes(self.render("clean.exr"))

        def total(pattern):
            return sum(clean[name] for name in clean if re.match(rf"ViewLayer\.{pattern}", name))

        lit = (total(f"{kind}.*(Dir|Ind)") * total(f"{kind}.*Col") for kind in ("Diff", "Gloss"))
        assert_allclose(sum(lit) + total("(Emi|Env)"), clean[COMBINED][..., :3], atol=1e-3)

    def test_only_a_whole_panorama_is_joined_at_its_edges(self):
        stand_in(self.folder, "sys.exit('lobecl: error: ' + sys.argv[-1])")
        camera, render = self.scene.camera.data, self.scene.render
        lens = camera if bpy.app.version >= (4, 0) else camera.cycles
        lens.panorama_type, render.border_max_x = "EQUIRECTANGULAR", 0.5
        for camera.type, render.use_border, is_joined in (
            ("PERSP", False, False),
            ("PANO", True, False),
            ("PANO", False, True),
        ):
            self.render("panorama.png")
            self.assertEqual("--wrap=x" in self.said, is_joined)

    def test_a_shadow_catcher_on_a_transparent_film(self):
        scenes.choose_format(self.scene, "OPEN_EXR_MULTILAYER", color_depth="32")
        self.scene.objects["Plane"].is_shadow_catcher = self.scene.render.film_transparent = True
        self.scene.view_layers[0].cycles.use_pass_shadow_catcher = True
        paths = self.reference("reference.exr"), self.noisy("noisy.exr"), self.render("clean.exr")
        for name in COMBINED, "ViewLayer.Shadow Catcher":
            reference, noisy, clean = (read_passes(path)[name] for path in paths)
            self.assertGreater(psnr(clean, reference), psnr(noisy, reference) + 1, name)

    def test_a_sky_that_the_film_hides_does_not_guide(self):
        stand_in(
            self.folder, "sys.exit(str(b'.Env' in open(sys.argv[2][:-5] + '1.exr', 'rb').read()))"
        )
        layer = self.scene.view_layers[0]
        layer.use_pass_environment = layer.use_pass_glossy_direct = True
        for self.scene.render.film_transparent, has_sky in (True, False), (False, True):
            self.render("a.png")
            self.assertIn(f"status 1: {has_sky}", self.said)

    def test_a_region_in_tiles_and_both_eyes(self):
        render = self.scene.render
        render.use_border, render.border_min_x, render.border_max_y = True, 0.2, 0.8
        render.use_multiview, self.scene.cycles.tile_size = True, 32
        self.scene.camera.data.stereo.interocular_distance = 2
        self.reference("reference.png"), self.noisy("noisy.png"), self.render("clean.png")
        for eye in "LR":
            names = (f"{name}_{eye}.png" for name in ("reference", "noisy", "clean"))
            reference, noisy, clean = (picture(self.folder / name) for name in names)
            self.assertGreater(psnr(clean, reference), psnr(noisy, reference) + 4)

    def test_a_failure_leaves_the_noisy_picture(self):
        noisy = picture(self.noisy("noisy.png"))
        installing.preferences().device = "gpu"
        damage = "open(sys.argv[4].replace('#', '1'), 'wb').write(bytes(10**6))"
        for source, message in (
            ("sys.exit('lobecl: error: ' + sys.argv[-1])", "stays noisy: --device=gpu"),
            ("os.abort()", "ended with status -6"),
            ("", "No such file"),
            (damage, "does not have the render's size"),
        ):
            stand_in(self.folder, source)
            assert_array_equal(picture(self.render("failed.png")), noisy)
            self.assertIn(message, self.said)

    def test_without_a_command_that_works_cycles_is_left_alone(self):
        noisy = picture(self.noisy("noisy.png"))
        self.scene.cycles.use_denoising = False
        for command, message in ("absent", "absent is not a program"), ("false", "status 1"):
            installing.preferences().command = command
            assert_array_equal(picture(self.render("failed.png")), noisy)
            self.assertRegex(self.said, f"cannot run.*{message}")
