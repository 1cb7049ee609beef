"""Passes from other files and layers, their curves, and the view."""

import json

import numpy as np
from command import DENOISE, ROOT, SAMPLE, CommandCase, layer
from harness import close, main, srgb_to_linear

CAMERA = SAMPLE.with_suffix(".json")
LAYERS = {
    "albedo": "Denoising Albedo",
    "normal": "Normal",
    "depth": "Depth",
    "position": "Position",
    "roughness": "Roughness",
    "transmission-albedo": "TransCol",
}


class Passes(CommandCase):
    def test_files_and_layers_equal_one_multilayer_file(self):
        flags = ["--filter", "lobe", "--split", "off"]
        expected = self.denoise("in.exr", *flags)
        self.save("color.tif", layer("Combined"))
        from_files, from_layers = [], []
        for role, name in LAYERS.items():
            self.save(f"{role}.tif", layer(name))
            from_files += [f"--{role}", f"{role}.tif"]
            from_layers += [f"--{role}", f"in.exr:{name}"]
        close(self.denoise("color.tif", *from_files, *flags), expected)
        close(self.denoise("color.tif", *from_layers, *flags), expected)
        close(self.denoise("in.exr:ViewLayer.Combined", "--normal", ":Normal", *flags), expected)

    def test_each_pass_matters(self):
        usual = self.denoise("in.exr", "--filter", "distribution")
        self.save("noise.exr", self.noise(3, *usual.shape[:2]))
        for role in "diffuse", "diffuse-albedo", "specular-albedo", "emission":
            with self.subTest(role):
                changed = self.denoise("in.exr", "-f", "distribution", f"--{role}", "noise.exr")
                self.differ(changed, usual)

    def test_a_variance_pass_matters_only_if_it_matches_the_noise(self):
        color = 1 + 0.2 * np.random.default_rng(1).standard_normal((48, 48, 3), np.float32)
        self.save("wall.exr", color)
        self.save("right.exr", np.full_like(color, 0.2**2))
        self.save("wrong.exr", np.full_like(color, 0.2))
        words = ["wall.exr", "-f", "distribution"]
        usual = self.denoise(*words)
        self.differ(self.denoise(*words, "--variance", "right.exr"), usual)
        done = self.succeeds("denoise", *words, "--variance", "wrong.exr", "-o", "out.exr")
        self.says(done, "does not match the grain")
        close(self.pixels("out.exr"), usual)

    def test_followed_normals_reach_a_model_that_reads_them(self):
        self.save("followed.exr", layer("Normal")[::-1].copy())
        words = "in.exr", "--model", ROOT / "tests/cli/version1.lobecl", "--followed-normal"
        self.differ(self.denoise(*words, "followed.exr"), self.denoise(*words, "none"))

    def test_a_picture_does_not_stand_in_for_a_pass_that_its_file_lacks(self):
        self.fails([*DENOISE, "--variance", "in.exr"], "name its layer")

    def test_none_drops_a_pass(self):
        self.says(self.succeeds(*DENOISE, "--normal", "none"), "warning: without normal")

    def test_hints_name_only_guides_that_help(self):
        without_depth = [*DENOISE, "--depth", "none", "--position", "none"]
        self.assertNotIn("for more guides", self.succeeds(*without_depth).stderr)
        done = self.succeeds(*without_depth, "--filter", "geometry")
        self.says(done, "for more guides, give --depth; or in Blender, tick View Layer")

    def test_hints_are_in_the_words_of_the_files_renderer(self):
        for text, tags, hint in (
            (":RGB", {}, "--albedo --normal"),
            (":RGB, N:XYZ", {"arnold/version": "7"},
             "--albedo; or in Arnold, add the AOV denoise_albedo"),
            (":RGB", {"rs/camera": "a"},
             "--albedo --normal; or in Redshift, add the AOVs Diffuse Filter and Bump Normals"),
        ):  # fmt: skip
            self.save_layers(text, tags=tags, name="in.exr")
            self.says(self.succeeds(*DENOISE), f"for more guides, give {hint}\n")

    def test_guides_and_mattes_are_no_colour(self):
        for text, tags in (
            ("crypto_object:RGB, crypto_object00:RGBA", {}),
            ("props:RGB, props00:RGBA", {"cryptomatte/f834d0a/name": "props"}),
            ("View.Normal:XYZ, View.Denoising Albedo:RGB, View.IndexOB:X", {}),
            ("Z", {}),
        ):
            with self.subTest(text):
                self.save_layers(text, tags=tags, name="in.exr")
                first = text.partition(":")[0]
                self.fails(DENOISE, "there is no colour", first)
                self.assertEqual(self.passes("in.exr")["color"], "-")
                self.denoise(f"in.exr:{first}")

    def test_a_guessed_colour_is_named(self):
        _, layers = self.save_layers("crypto00:RGBA, mask:RGB, shot:RGB", name="in.exr")
        self.says(self.succeeds(*DENOISE), "warning: in.exr: no layer", "shot is taken")
        self.save("alone.exr", layers["shot"])
        close(self.pixels("out.exr"), self.denoise("alone.exr"), 0)

    def test_curves(self):
        stored = np.uint8(layer("Denoising Albedo").clip(0, 1) * 255)
        self.save("albedo.png", stored, sample="uint8")
        self.save("linear.exr", np.float32(stored / 255))
        self.save("decoded.exr", np.float32(srgb_to_linear(stored / 255)))

        def with_albedo(name, *flags):
            return self.denoise(
                "in.exr", "--split", "off", "-f", "geometry", "--albedo", name, *flags
            )

        linear, decoded = with_albedo("linear.exr"), with_albedo("decoded.exr")
        self.differ(linear, decoded)
        close(with_albedo("albedo.png"), decoded, 1e-4)
        close(with_albedo("albedo.png", "--input-curve", "albedo=linear"), linear, 1e-4)
        close(with_albedo("linear.exr", "--input-curve", "albedo=srgb"), decoded, 1e-4)

    def test_curves_add_up(self):
        flags = ["--input-curve", "color=srgb,depth=srgb", "--input-curve=albedo=srgb"]
        curved = {role for role, text in self.passes("in.exr", *flags).items() if "sRGB" in text}
        self.assertEqual(curved, {"color", "depth", "albedo"})

    def test_the_guess_is_one_line(self):
        guess = "Blender passes: color = ViewLayer.Combined, albedo = Denoising Albedo, normal = "
        done = self.succeeds(*DENOISE)
        self.says(done, guess, "; also diffuse")
        self.assertNotIn("--input-", done.stderr)

    def test_files_beside_the_input(self):
        (self.folder / "in put").mkdir()
        beauty, albedo, normal = (f"in put/a{end}.01.exr" for end in ("", "_albedo", ".N"))
        for path, name in (beauty, "Combined"), (albedo, "Denoising Albedo"), (normal, "Normal"):
            self.save(path, layer(name))
        self.save("lone.exr", layer("Combined"))
        done = self.succeeds("denoise", beauty, "-o", "found.exr")
        self.says(done, f"albedo = {albedo}", f"normal = {normal}")
        given = self.denoise("lone.exr", "--albedo", albedo, "--normal", normal)
        close(self.pixels("found.exr"), given, 0)
        without = self.denoise("lone.exr", "--normal", normal)
        close(self.denoise(beauty, "--albedo", "none"), without, 0)
        self.fails(["denoise", beauty, "-o", normal], "is an input")

    def test_doubts_name_their_flags(self):
        self.save("albedo.png", layer("Denoising Albedo"), sample="uint8")
        self.save("buffer.exr", 1 - 0.1 / layer("Depth").clip(0.2, 100))
        self.assertNotIn("--input-", self.succeeds(*DENOISE, "--depth", "buffer.exr").stderr)
        for flags, answer in (
            (["--albedo", "albedo.png"], "--input-curve albedo=linear"),
            (["--depth", "buffer.exr", "-f", "geometry"], "--input-encoding depth=inverted"),
            (["--input-encoding", "depth=ray", "-f", "geometry"], "--fov"),
        ):
            self.says(self.succeeds(*DENOISE, *flags), answer)
            words = answer.split() if " " in answer else [answer, 40]
            self.assertNotIn(words[0], self.succeeds(*DENOISE, *flags, *words).stderr)
        self.fails([*DENOISE, "--input-encoding", "depth=log"], "input-encoding", "reversed-ndc")

    def test_a_single_frame_does_not_read_motion(self):
        self.save_layers("Combined:RGBA, Vector:XYZW", "View.", name="in.exr")
        self.assertEqual(self.passes("in.exr")["motion"], "View.Vector (blender)")
        self.assertNotIn("motion", self.succeeds(*DENOISE).stderr)


class View(CommandCase):
    def lobe(self, *flags):
        done = self.succeeds(*DENOISE, "--filter", "lobe", *flags)
        return self.pixels("out.exr"), done

    def test_sources_of_the_view_agree(self):
        camera = json.loads(CAMERA.read_text())["camera"]
        solved, done = self.lobe()
        self.says(done, "solved from the position pass")
        given, done = self.lobe("--camera", CAMERA)
        self.says(done, "taken from the camera", "in world space")
        by_angle, done = self.lobe("--fov", camera["fov_x_deg"], "--position", "none")
        self.says(done, "taken from the camera")
        wrong, _ = self.lobe("--camera", CAMERA, "--fov", "150")
        for picture in given, by_angle:
            self.assertLess(np.abs(picture - solved).mean(), np.abs(wrong - solved).mean() / 4)

        camera["camera_to_world"] = np.ravel(camera["camera_to_world"][:3]).tolist()
        (self.folder / "flat.json").write_text(json.dumps(camera))
        close(self.lobe("--camera", "flat.json")[0], given)

    def test_lobe_says_what_to_supply(self):
        lobe = [*DENOISE, "--filter", "lobe"]
        self.fails([*lobe, "--position", "none"], "needs a view", "--camera", "--fov")
        self.fails([*lobe, "--roughness", "none"], "--roughness", "--fixed-roughness")
        self.fails([*lobe, "--normal", "none"], "--normal")

    def test_bad_cameras(self):
        self.fails([*DENOISE, "--camera", "gone.json"], "gone.json", "No such file")
        self.fails([*DENOISE, "--camera", "."], "directory")
        for content, cause in (
            (b'{\n"fov_x_deg": 40,', "not valid JSON at line 2"),
            (b"[]", "fov_x_deg"),
            (b'{"fov_x_deg": "40"}', "fov_x_deg"),
            (b'{"fov_x_deg": 200}', "between 0 and 180 degrees, not 200"),
            (b'{"fov_x_deg": 40, "camera_to_world": [[1, 0, 0]]}', "four rows of four"),
            ('{"fov_x_deg": 40}'.encode("utf-16"), "UTF-16"),
        ):
            with self.subTest(cause):
                (self.folder / "bad.json").write_bytes(content)
                self.fails([*DENOISE, "--camera", "bad.json"], "bad.json", cause)


if __name__ == "__main__":
    main()
