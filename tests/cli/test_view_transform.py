"""PNG files through the views of OpenColorIO."""

import shutil
import subprocess
import tempfile

import numpy as np
from browser import Browser
from command import ROOT, CommandCase
from harness import close, main, srgb_to_linear
from ocio_config import CONFIG, TO_ACES, film, root, save_config
from PIL import Image

FAST = ["--filter", "gaussian"]
PNG = ["denoise", "in.exr", "-o", "out.png", *FAST]
STEP = 0.6 / 255
BPY = ROOT / "build/bpy"
SAVE_IN_BLENDER = """
import bpy, sys
scene = bpy.context.scene
scene.render.dither_intensity = 0
scene.render.image_settings.color_mode = "RGBA"
for view, look in zip(sys.argv[2::2], sys.argv[3::2]):
    scene.view_settings.view_transform, scene.view_settings.look = view, look
    bpy.data.images.load(f"{sys.argv[1]}/in.exr").save_render(f"{sys.argv[1]}/{view}{look}.png")
"""


class ViewCase(CommandCase):
    def setUp(self):
        super().setUp()
        self.environment.pop("OCIO", None)
        self.film = save_config(self.folder)
        self.config = self.film[:2]
        self.light = 3 * self.noise(3) ** 2
        self.save("in.exr", self.light)

    def shown(self, *flags, name="in.exr"):
        """The input's own pixels, as a PNG holds them."""
        self.succeeds("denoise", name, "-o", "out.png", *FAST, "--mix=1", *flags)
        return self.pixels("out.png")

    def looks_like(self, actual, expected):
        self.assertEqual(actual.shape, expected.shape)
        self.assertLess(np.abs(actual - expected).max(), STEP)


class Pictures(ViewCase):
    def test_view_look_and_exposure(self):
        self.looks_like(self.shown(*self.film), film(self.light))
        self.looks_like(self.shown(*self.film, "--exposure=0.3"), film(0.3 * self.light))
        self.looks_like(self.shown(*self.film, "--look=dim"), film(0.25 * self.light))
        self.says(self.succeeds(*PNG, *self.config), "'Root'", "'sRGB'")
        self.looks_like(self.shown(*self.config), root(self.light))
        self.environment["OCIO"] = self.config[1]
        self.looks_like(self.shown("--view-transform=film"), film(self.light))

    def test_looks_have_the_names_in_blenders_menu(self):
        for look, gain in ("dim", 0.5), ("Root - Dim", 0.5), ("None", 1):
            self.looks_like(self.shown(*self.config, f"--look={look}"), root(gain * self.light))

    def test_the_view_is_of_the_straight_colour(self):
        alpha = 0.1 + 0.9 * self.noise(1)
        self.save("in.exr", np.dstack([self.light * alpha, alpha]))
        self.looks_like(self.shown(*self.film), np.dstack([film(self.light), alpha]))

    def test_the_inputs_colour_space(self):
        stored = self.noise(3)
        for tag, flags, light in (
            ("linear", [], stored),
            ("lin_rec709_scene", [], stored @ TO_ACES.T),
            ("srgb_rec709_scene", [], srgb_to_linear(stored) @ TO_ACES.T),
            ("srgb_rec709_scene", ["--input-curve=color=linear"], stored @ TO_ACES.T),
            ("ours:studio_root", [], stored**2),
            ("lin_rec709_scene", ["--colorspace=root", "--exposure=2"], 2 * stored**2),
            ("g22_rec709_scene", ["--colorspace=scene_linear"], stored),
        ):
            with self.subTest(f"{tag} {flags}"):
                self.save("in.exr", stored, tags={"colorInteropID": tag})
                self.looks_like(self.shown(*self.film, *flags), film(light))

    def test_integers_are_srgb_unless_a_colour_space_is_named(self):
        Image.fromarray(np.uint8(255 * self.noise(3))).save(self.folder / "in.png")
        stored = self.pixels("in.png")
        light = srgb_to_linear(stored) @ TO_ACES.T
        self.looks_like(self.shown(*self.film, name="in.png"), film(light))
        self.looks_like(self.shown(*self.config, "--colorspace=root", name="in.png"), stored)

    def test_the_file_names_its_display(self):
        for flag, tag, bits in (
            ("--display=sRGB", b"sRGB\0", 8),
            ("--display=Display P3", b"cICP\x0c\x0d\0\1", 8),
            ("--display=Rec.2100-PQ - Display", b"cICP\x09\x10\0\1", 16),
            ("--display=Projector", b"IDAT", 8),
            ("--view-transform=Raw", b"IDAT", 8),
        ):
            self.succeeds(*PNG, *self.config, flag)
            written = (self.folder / "out.png").read_bytes()
            self.assertEqual((written[37:][: len(tag)], written[24]), (tag, bits), flag)

    def test_every_frame_of_a_sequence_with_one_loading(self):
        for number in 1, 2, 3:
            self.save(f"in.{number}.exr", self.light / number)
        said = self.succeeds("denoise", "in.#.exr", "-o", "#.png", *FAST, *self.config, "--mix=1")
        self.assertEqual(said.stderr.count("the view transform is"), 1)
        for number in 1, 2, 3:
            self.looks_like(self.pixels(f"{number}.png"), root(self.light / number))

    def test_upsample_takes_the_small_files_colour_space(self):
        self.save("low.exr", self.light, tags={"colorInteropID": "lin_rec709_scene"})
        self.save("high.exr", np.ones((14, 18, 4), np.float32), ["N.X", "N.Y", "N.Z", "Z"])
        words = ["upsample", "low.exr", "-g", "high.exr", "--denoise=off", "--filter=geometry"]
        self.succeeds(*words, "-o", "out.exr")
        self.succeeds(*words, "-o", "out.png", *self.film, "--reshade-mask=mask.png")
        self.looks_like(self.pixels("out.png"), film(self.pixels("out.exr") @ TO_ACES.T))
        self.assertLessEqual(set(self.pixels("mask.png").ravel()), {0, 1})

    def test_accumulate(self):
        for number in range(4):
            self.save(f"s{number}.exr", self.light * number)
        self.succeeds("accumulate", *(f"s{i}.exr" for i in range(4)), "-o", "out.png", *self.film)
        self.looks_like(self.pixels("out.png"), film(1.5 * self.light))

    def test_the_comparison_page_at_any_exposure(self):
        self.save("tagged.exr", self.light, tags={"colorInteropID": "lin_rec709_scene"})
        shutil.copy(self.folder / "tagged.exr", self.folder / "again.exr")
        scenes = {"in.exr": self.light}
        scenes["tagged.exr"] = scenes["again.exr"] = self.light @ TO_ACES.T
        flags = ["--filters=gaussian", "--runs=1", "--exposure=0.5", *self.film]
        self.succeeds("compare", *scenes, "-o", "out", *flags)
        path = self.folder / "out/index.html"
        self.assertEqual(path.read_text(encoding="utf-8").count('data-width="65"'), 2)
        if not shutil.which("chromium"):
            print("skipped: Chromium is not installed (apt install chromium)")
            self.skipTest("no Chromium")
        profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(profile.cleanup)
        page = Browser(profile.name)
        self.addCleanup(page.close)
        page.open(path)
        canvas = "byId('left-picture').getContext('2d').getImageData(0, 0, 9, 7).data"
        for name, light in scenes.items():
            page.choose("scene", name)
            for stops in 0, -3:
                page.choose("exposure", stops)
                shown = np.reshape(page.value(f"[...{canvas}]"), (7, 9, 4))[..., :3]
                self.assertLess(np.abs(shown - 255 * film(0.5 * 2**stops * light)).max(), 1.5)
        self.assertEqual(page.faults, [])

    def test_as_blender_shows_it(self):
        configs = list(BPY.glob("lib/*/site-packages/bpy/*/datafiles/colormanagement/config.ocio"))
        if not configs:
            print("skipped: there is no bpy in build/bpy (tests/run.sh --full installs it)")
            self.skipTest("no bpy")
        alpha = 0.1 + 0.9 * self.noise(1, 32, 32)
        self.save("in.exr", np.dstack([alpha * 2 ** (14 * self.noise(3, 32, 32) - 9), alpha]))
        views = [("AgX", "None"), ("AgX", "AgX - High Contrast"), ("Filmic", "None")]
        blender = [BPY / "bin/python", "-B", "-c", SAVE_IN_BLENDER, self.folder, *np.ravel(views)]
        subprocess.run(blender, check=True, env=self.environment, stdout=subprocess.DEVNULL)
        for view, look in views:
            flags = [f"--view-transform={view}", f"--look={look.removeprefix('AgX - ')}"]
            ours = self.shown("--ocio", configs[0], *flags)
            self.assertLess(np.abs(ours - self.pixels(f"{view}{look}.png")).max(), 1.5 / 255)


class WithoutView(ViewCase):
    def test_the_variable_alone_changes_nothing(self):
        plain = self.succeeds(*PNG).stderr, self.files()
        for config in self.config[1], "missing.ocio", "in.exr":
            self.environment["OCIO"] = config
            self.assertEqual((self.succeeds(*PNG).stderr, self.files()), plain)

    def test_floats_stay_linear_with_a_warning(self):
        for name in "out.exr", "out.tif", "out.pfm":
            words = ["denoise", "in.exr", "-o", name, *FAST]
            self.succeeds(*words)
            plain = self.files()
            for flags in self.film, ["--ocio=missing.ocio", "--view-transform=Film"]:
                self.says(self.succeeds(*words, *flags), "warning: --view-transform is for .png")
                self.assertEqual(self.files(), plain)

    def test_a_weight_map_is_data(self):
        self.succeeds(*PNG, "--weight-map=plain.png")
        self.succeeds(*PNG, "--weight-map=map.png", *self.film)
        close(self.pixels("map.png"), self.pixels("plain.png"), 0)


class Errors(ViewCase):
    def test_an_unknown_name_lists_the_known(self):
        self.fails([*PNG, *self.config, "--view-transform=AgX"], "'AgX'", "'Root', 'Film', 'Raw'")
        self.fails([*PNG, *self.film, "--display=Projector"], "'Projector'", "one of 'Root'\n")
        self.fails([*PNG, *self.config, "--display=TV"], "'TV'", "'sRGB', 'Display P3'")
        self.fails([*PNG, *self.config, "--colorspace=log"], "'log'", "'working', 'data'")
        self.fails([*PNG, *self.config, "--look=Punchy"], "'Punchy'", "'Dim'")
        self.fails(["compare", "in.exr", "-o", "out", *self.config, "--display=TV"], "'TV'")

    def test_a_config_that_is_missing_or_broken(self):
        self.fails([*PNG, "--view-transform=Film"], "--ocio FILE", "$OCIO")
        self.environment["OCIO"] = "missing.ocio"
        self.fails([*PNG, "--view-transform=Film"], "$OCIO: missing.ocio")
        self.fails([*PNG, "--ocio=in.exr"], "--ocio: in.exr")
        (self.folder / "studio/tables/flare.spi1d").unlink()
        self.fails([*PNG, *self.film], "flare.spi1d")

    def test_primaries_that_the_config_cannot_place(self):
        save_config(self.folder, CONFIG.replace(", aces_interchange: working", ""))
        self.save("in.exr", self.light, tags={"colorInteropID": "lin_rec2020_scene"})
        self.fails([*PNG, *self.film], "aces_interchange", "--colorspace")
        self.looks_like(self.shown(*self.film, "--colorspace=working"), film(self.light))

    def test_a_newer_config_serves_as_far_as_it_can(self):
        newer = CONFIG.replace("version: 2", "version: 2.99").replace("e: data}", "e: new}")
        newer += "  - !<ColorSpace>\n    name: new\n    new_key: 1\n    from_scene_reference: "
        save_config(self.folder, newer + "!<BuiltinTransform> {style: ACES 9.0}\n")
        self.assertEqual(self.succeeds(*PNG, *self.film, "--quiet").stderr, "")
        self.looks_like(self.shown(*self.film), film(self.light))
        self.fails([*PNG, *self.config, "--view-transform=Raw"], "'Raw'", "newer OpenColorIO")
        save_config(self.folder, newer + '!<BuiltinTransform> {style: "IDENTITY"}\n')
        self.looks_like(self.shown(*self.config, "--view-transform=Raw"), self.light.clip(0, 1))
        save_config(self.folder, newer + "!<NewTransform> {}\n")
        self.fails([*PNG, *self.film], "version 2.99", "newer OpenColorIO", "NewTransform")


if __name__ == "__main__":
    main()
