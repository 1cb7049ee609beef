"""Light layers, kept passes and view layers."""

import numpy as np
import OpenImageIO as oiio
from command import DENOISE, CommandCase, small_render
from harness import close, main, make_part

FAST = ["--filter", "geometry", "--split", "off"]
KINDS = "Diff", "Gloss", "Trans"
SIZE = 20, 24


def read_parts(path):
    """The spec of each part, and its channels by name, in their own types."""
    file, parts = oiio.ImageInput.open(str(path)), []
    while file.seek_subimage(len(parts), 0):
        spec, index = oiio.ImageSpec(file.spec()), len(parts)
        channels = {
            name: file.read_image(index, 0, c, c + 1, spec.channelformat(c))[..., 0]
            for c, name in enumerate(spec.channelnames)
        }
        parts.append((spec, channels))
    file.close()
    return parts


def rgb(channels, layer):
    return np.dstack([channels[f"{layer}.{letter}".lstrip(".")] for letter in "RGB"]).astype(float)


def blenders_sum(channels, prefix="View."):
    def get(name):
        return rgb(channels, prefix + name)

    lit = sum((get(f"{kind}Dir") + get(f"{kind}Ind")) * get(f"{kind}Col") for kind in KINDS)
    return lit + get("Emit") + get("Env")


class LayersCase(CommandCase):
    def channels(self, name="out.exr"):
        return {k: v for _, part in read_parts(self.folder / name) for k, v in part.items()}

    def changed(self):
        """The layers that differ in any bit. Channels and their types must be the same."""
        before, after = self.channels("in.exr"), self.channels()
        self.assertEqual(*({k: v.dtype for k, v in side.items()} for side in (before, after)))
        return {k.rpartition(".")[0] for k in before if before[k].tobytes() != after[k].tobytes()}

    def blender(self, prefix="View."):
        """Noisy channels that add up. Colours are black in places, and all of them in some."""
        channels = {}

        def add(layer, letters, pixels):
            channels.update({f"{prefix}{layer}.{c}": pixels[..., i] for i, c in enumerate(letters)})

        for kind in KINDS:
            add(f"{kind}Col", "RGB", (0.1 + self.noise(3, *SIZE)) * (self.noise(3, *SIZE) > 0.4))
            add(f"{kind}Dir", "RGB", self.noise(3, *SIZE))
            add(f"{kind}Ind", "RGB", self.noise(3, *SIZE))
        for layer in (
            "Emit",
            "Env",
            "Shadow Catcher",
            "Noisy Shadow Catcher",
            "CryptoObject00",
            "AO",
        ):
            add(layer, "RGB", self.noise(3, *SIZE))
        total = np.float32(blenders_sum(channels, prefix))
        share = self.noise(3, *SIZE)
        add("Combined", "RGBA", np.dstack([total, np.ones(SIZE, np.float32)]))
        add("Combined_key_color", "RGB", total * share)
        add("Combined_fill", "RGB", total * (1 - share))
        add("Normal", "XYZ", np.float32([0, 0, 1]) + 0.1 * self.noise(3, *SIZE))
        return channels

    def part(self, channels, **options):
        return make_part(np.dstack(list(channels.values())), list(channels), **options)

    def save_input(self, channels, **options):
        self.save_parts("in.exr", [self.part(channels, **options)])


class Lights(LayersCase):
    def test_blenders_passes_and_light_groups_still_add_up(self):
        self.save_input(self.blender())
        for flags in FAST, []:
            self.succeeds(*DENOISE, *flags, "--layers", "all", "--keep-passes")
            after = self.channels()
            combined = rgb(after, "View.Combined")
            close(blenders_sum(after), combined, 1e-4)
            groups = rgb(after, "View.Combined_key_color") + rgb(after, "View.Combined_fill")
            close(groups, combined, 1e-4)
        lights = [kind + way for kind in KINDS for way in ("Dir", "Ind")]
        lights += ["Emit", "Env", "Combined", "Combined_key_color", "Combined_fill"]
        self.assertEqual(self.changed(), {f"View.{name}" for name in lights})

    def test_without_kept_passes_lights_come_with_their_colours(self):
        self.save_input(self.blender())
        self.succeeds(*DENOISE, *FAST, "--layers", "all", "--weight-map", "map.exr")
        after = self.channels()
        close(blenders_sum(after), rgb(after, ""), 1e-4)
        self.assertNotIn("View.Normal.X", after)
        self.assertGreater(self.pixels("map.exr").mean(), 1)

    def test_a_layer_has_no_holes_where_the_samples_missed_its_surface(self):
        is_hit = self.noise(1, *SIZE) > 0.1
        color = np.float32(np.repeat(0.5 * is_hit, 3, 2))
        light = np.float32(0.5 + self.noise(3, *SIZE)) * is_hit
        layers = {"Combined": light * color, "DiffDir": light, "DiffCol": color}
        names = [f"View.{layer}.{letter}" for layer in layers for letter in "RGB"]
        self.save("in.exr", np.dstack(list(layers.values())), names)
        blur = "--filter", "gaussian", "--sigma-spatial", "3", "--albedo", "none"
        self.succeeds(*DENOISE, *blur, "--layers", "all")
        after = self.channels()
        light, tint = rgb(after, "View.DiffDir"), rgb(after, "View.DiffCol")
        close(light * tint, rgb(after, ""), 1e-5)
        self.assertGreater(light.min(), 0.7 * light.mean())
        np.testing.assert_array_equal(tint[color > 0], color[color > 0])

    def test_named_layers_are_filtered_as_the_colour_is(self):
        a, b = self.noise(3, *SIZE), self.noise(3, *SIZE)
        names = [layer + letter for layer in ("", "one.", "two.", "three.") for letter in "RGB"]
        self.save("in.exr", np.dstack([a + b, a, b, a]), names)
        done = self.succeeds(
            *DENOISE, *FAST, "--layers", "one", "--layers=two,one", "--keep-passes"
        )
        self.says(done, "layers: one, two\n")
        after = self.channels()
        close(rgb(after, "one") + rgb(after, "two"), rgb(after, ""), 1e-5)
        self.assertLess(rgb(after, "one").std(), a.std() / 2)
        self.assertEqual(self.changed(), {"", "one", "two"})
        self.says(self.succeeds(*DENOISE, *FAST, "--layers", "all"), "warning: no layer of light")

    def test_alpha(self):
        self.save("in.exr", self.noise(4, *SIZE) * [1, 1, 1, 0.002] + [0, 0, 0, 0.998])
        noisy = self.pixels("in.exr")[..., 3]
        for name in "alpha", "A", "all":
            self.assertLess(
                self.denoise("in.exr", *FAST, "--layers", name)[..., 3].std(), noisy.std() / 2
            )
        close(self.denoise("in.exr", *FAST, "--layers", "all", "--alpha", "keep")[..., 3], noisy, 0)

    def test_what_counts_as_light(self):
        for tags, light, data in (
            ({"arnold/version": "7"}, "diffuse specular_direct coat sss RGBA_key emission",
             "diffuse_albedo N P crypto_object00 shadow_matte RGBA_variance motionvector mine"),
            ({"vrayInfo/w": "9"}, "lighting GI reflect refract specular selfIllum",
             "diffuse VRayDiffuseFilter reflectionFilter rawLight reflectionGlossiness"),
            ({}, "glossy", "diffuse glossy_colour specular_roughness direction"),
        ):  # fmt: skip
            text = ", ".join(f"{name}:RGB" for name in ["", *light.split(), *data.split()])
            lines = self.succeeds("inspect", self.save_layers(text, tags=tags)[0]).stdout
            found = {line.split()[0] for line in lines.splitlines() if line.endswith("(light)")}
            self.assertEqual(found, set(light.split()))

    def test_refusals(self):
        self.save_input(self.blender())
        self.save("a.png", self.noise(3), sample="uint8")
        self.fails([*DENOISE, "--layers", "Missing"], "no layer or channel 'Missing'", "View.Emit")
        self.fails([*DENOISE, "--layers", "CryptoObject00"], "holds no light")
        self.fails([*DENOISE, "--layers", "Emit,"], "layers: expected")
        self.fails(["denoise", "in.exr", "-o", "b.png", "--layers", "all"], "needs an .exr")
        self.fails(["denoise", "in.exr", "-o", "b.tif", "--keep-passes"], "needs an .exr")
        self.fails(["denoise", "a.png", "-o", "b.exr", "--keep-passes"], "OpenEXR input")
        self.fails(["denoise", "gone.exr", "-o", "b.exr", "--keep-passes"], "No such file")
        self.fails(["denoise", "in.exr", "-o", "in.exr", "--keep-passes"], "is an input")


class KeptPasses(LayersCase):
    def test_only_the_beauty_changes(self):
        pixels, names = small_render()
        pixels = np.dstack([pixels, self.noise(2, *pixels.shape[:2])])
        pixels[0, :2, -1] = np.nan, np.inf
        names = [*names, "id", "Crypto00.R"]
        types = ["half"] * (len(names) - 2) + ["uint32", "float"]
        tags = {"BlenderMultiChannel": "Blender V2.55.1", "cryptomatte/abc/name": "Crypto"}
        for compression, tile in ("piz", 0), ("dwaa", 0), ("zip", 16):
            spec, _ = make_part(
                pixels, names, "half", (-3, 5), (0, 0, 80, 50), tile,
                {**tags, "compression": compression},
            )  # fmt: skip
            spec.channelformats = tuple(map(oiio.TypeDesc, types))
            self.save_parts("in.exr", [(spec, pixels)])
            expected = self.denoise("in.exr", *FAST)[..., :3]
            self.succeeds(*DENOISE, *FAST, "--keep-passes")
            self.assertEqual(self.changed(), {"ViewLayer.Combined"})
            [(kept, channels)] = read_parts(self.folder / "out.exr")
            close(rgb(channels, "ViewLayer.Combined"), expected, 1e-3)
            self.assertEqual((kept.roi, kept.roi_full), (spec.roi, spec.roi_full))
            self.assertEqual({name: kept.getattribute(name) for name in tags}, tags)

    def test_a_part_for_each_pass(self):
        layers = {}
        for name, pixels in self.blender().items():
            layers.setdefault(name.rpartition(".")[0], {})[name] = pixels
        layers["crop"] = {"crop.Y": self.noise(1)}
        options = {"display": (0, 0, *SIZE[::-1])}
        for tile in 0, 16:
            parts = [
                self.part(v, tags={"name": k}, tile=tile, **options) for k, v in layers.items()
            ]
            self.save_parts("in.exr", parts)
            self.succeeds(*DENOISE, *FAST, "--keep-passes", "--layers", "all")
            kept = read_parts(self.folder / "out.exr")
            self.assertEqual([spec.getattribute("name") for spec, _ in kept], list(layers))
            self.assertEqual(len(self.changed()), 11)
            close(blenders_sum(self.channels()), rgb(self.channels(), "View.Combined"), 1e-4)

    def test_taller_than_a_band_of_rows(self):
        self.save("in.exr", self.noise(6, 300, 5), ["R", "G", "B", "x.R", "x.G", "x.B"])
        expected = self.denoise("in.exr", *FAST)
        self.succeeds(*DENOISE, *FAST, "--keep-passes")
        close(rgb(self.channels(), ""), expected, 0)
        self.assertEqual(self.changed(), {""})

    def test_blenders_noisy_image_stays(self):
        self.save_layers("Combined:RGBA, Noisy Image:RGBA", "View.", name="in.exr")
        expected = self.denoise("in.exr", *FAST)[..., :3]
        self.succeeds(*DENOISE, *FAST, "--keep-passes")
        self.assertEqual(self.changed(), {"View.Combined"})
        close(rgb(self.channels(), "View.Combined"), expected, 0)

    def save_beside_noisy_image(self, make_combined):
        noisy = np.float16(2 * self.noise(3, *SIZE))
        names = [f"View.{layer}.{c}" for layer in ("Noisy Image", "Combined") for c in "RGB"]
        self.save("in.exr", np.dstack([noisy, make_combined(noisy)]), names, "half")

    def test_what_blender_has_denoised_is_kept_unless_a_filter_is_named(self):
        self.save_beside_noisy_image(lambda noisy: 0.9 + noisy / 10)
        self.says(self.succeeds(*DENOISE, "--keep-passes"), "Combined is already denoised", "kept")
        self.assertEqual(self.changed(), set())
        self.says(self.succeeds(*DENOISE, "--keep-passes", "--filter", "auto"), "replaced")
        self.assertEqual(self.changed(), {"View.Combined"})

    def test_a_combined_that_is_noisy_or_black_is_replaced(self):
        for make_combined in np.copy, np.zeros_like:
            self.save_beside_noisy_image(make_combined)
            self.assertNotIn("already", self.succeeds(*DENOISE, "--keep-passes").stderr)
            self.assertEqual(self.changed(), {"View.Combined"})

    def test_enlarged_noise_does_not_pass_for_a_denoised_render(self):
        coarse = np.kron(self.noise(3, 66, 66), np.ones((2, 2, 1)))
        smooth = sum(np.roll(coarse, (y, x), (0, 1)) for y in range(3) for x in range(3)) / 9
        self.save("in.exr", np.float32(smooth), [f"View.Combined.{c}" for c in "RGB"], "half")
        self.assertNotIn("already", self.succeeds(*DENOISE).stderr)
        self.differ(self.denoise("in.exr"), self.pixels("in.exr"))

    def test_lights_that_are_only_copied_are_named(self):
        self.save_input(self.blender())
        words = [*DENOISE, *FAST, "--keep-passes"]
        self.says(self.succeeds(*words), "keep their noise: Combined_fill", "DiffDir, DiffInd")
        self.assertNotIn("keep their noise", self.succeeds(*words, "--layers", "all").stderr)

    def test_only_an_aces_container_is_flagged_as_one(self):
        for compression, flags, expected in (
            ("none", ["--keep-passes"], 1),
            ("zip", ["--keep-passes"], None),
            ("none", [], None),
        ):
            tags = {"acesImageContainerFlag": 1, "compression": compression}
            self.save("in.exr", self.noise(3), sample="half", tags=tags)
            self.succeeds(*DENOISE, *FAST, *flags)
            [(spec, _)] = read_parts(self.folder / "out.exr")
            self.assertEqual(spec.getattribute("acesImageContainerFlag"), expected)


class ShadowCatcher(LayersCase):
    """A soft shadow on a checked floor, which the pass has divided out and the colour lacks."""

    def setUp(self):
        super().setUp()
        y, x = np.mgrid[:64, :96]
        self.shadow = np.dstack([1 - 0.8 * np.exp(-((x - 48) ** 2 + (y - 32) ** 2) / 400)] * 3)
        self.noisy = self.shadow + (1 - self.shadow) * 0.4 * (self.noise(1, 64, 96) - 0.5)
        self.albedo = np.dstack([0.2 + 0.6 * ((x // 8 + y // 8) % 2)] * 3)

    def save_catcher(self, *more):
        layers = {
            "Combined": ("RGBA", np.zeros((64, 96, 4))),
            "Denoising Albedo": ("RGB", self.albedo),
            "Normal": ("XYZ", np.zeros((64, 96, 3)) + [0, 0, 1]),
            **dict.fromkeys(["Shadow Catcher", *more], ("RGB", self.noisy)),
        }
        self.save_input(
            {
                f"View.{name}.{letter}": np.float32(pixels[..., i])
                for name, (letters, pixels) in layers.items()
                for i, letter in enumerate(letters)
            }
        )

    def assert_clean(self, result):
        self.assertLess((result - self.shadow).std(), (self.noisy - self.shadow).std() / 3)

    def test_a_kept_pass_is_filtered_by_itself(self):
        self.save_catcher()
        for flags in [], ["--layers", "Shadow Catcher"]:
            done = self.succeeds(*DENOISE, "--keep-passes", *flags)
            self.says(done, "View.Shadow Catcher is filtered by itself")
            self.assertNotIn("warning", done.stderr)
            self.assert_clean(rgb(self.channels(), "View.Shadow Catcher"))
            self.assertEqual(self.changed(), {"View.Shadow Catcher"})

    def test_it_is_filtered_once_whatever_names_it(self):
        self.save_catcher()
        expected = self.denoise("in.exr:Shadow Catcher")
        for flags in ["--keep-passes"], []:
            self.succeeds(*DENOISE, *flags, "--layers", "Shadow Catcher")
            close(rgb(self.channels(), "View.Shadow Catcher"), expected, 0)

    def test_it_has_the_guides_beside_the_input(self):
        self.save_catcher()
        normal = np.float32(self.noise(3, 64, 96) - 0.5)
        self.save_input({k: v for k, v in self.channels("in.exr").items() if "Normal" not in k})
        unguided = self.denoise("in.exr:Shadow Catcher")
        self.save("in_normal.exr", normal)
        guided = self.denoise("in.exr:Shadow Catcher")
        self.differ(guided, unguided)
        self.succeeds(*DENOISE, "--keep-passes")
        close(rgb(self.channels(), "View.Shadow Catcher"), guided, 0)

    def test_a_view_layer_of_a_like_name_keeps_its_albedo(self):
        self.save_input(self.blender())
        expected = self.denoise("in.exr")
        channels = self.channels("in.exr")
        self.save_input({k.replace("View", "Shadow Catcher BG"): v for k, v in channels.items()})
        close(self.denoise("in.exr"), expected, 0)

    def test_the_named_pass_takes_no_texture(self):
        self.save_catcher()
        self.assert_clean(self.denoise("in.exr:Shadow Catcher"))

    def test_a_pass_that_blender_has_denoised_stays(self):
        self.save_catcher("Noisy Shadow Catcher")
        self.succeeds(*DENOISE, "--keep-passes")
        self.assertEqual(self.changed(), set())


class ViewLayers(LayersCase):
    def setUp(self):
        super().setUp()
        self.layers = {name: self.blender(f"{name}.") for name in ("Back", "Front")}
        composite = {f"Composite.Combined.{letter}": self.noise(1, *SIZE) for letter in "RGB"}
        self.save_input(self.layers["Back"] | self.layers["Front"] | composite)

    def alone(self, name):
        self.save_parts("alone.exr", [self.part(self.layers[name])])
        return self.denoise("alone.exr", *FAST)[..., :3]

    def test_each_has_its_own_guides(self):
        expected = {name: self.alone(name) for name in self.layers}
        self.says(self.succeeds(*DENOISE, *FAST, "--keep-passes"), "Composite layer stays noisy")
        self.assertEqual(self.changed(), {"Back.Combined", "Front.Combined"})
        for name, pixels in expected.items():
            close(rgb(self.channels(), f"{name}.Combined"), pixels, 0)
        self.says(self.succeeds(*DENOISE, *FAST), "view layer 'Back' (of Back, Composite, Front)")
        close(self.pixels("out.exr")[..., :3], expected["Back"], 0)
        for words in ["in.exr", "--view-layer", "Front"], ["in.exr:Front.Combined"]:
            close(self.denoise(*words, *FAST)[..., :3], expected["Front"], 0)

    def test_layers_belong_to_their_view_layer(self):
        self.succeeds(*DENOISE, *FAST, "--keep-passes", "--layers", "Emit,Front.Env")
        beauties = {"Back.Combined", "Front.Combined"}
        self.assertEqual(self.changed(), beauties | {"Back.Emit", "Front.Emit", "Front.Env"})
        self.succeeds(*DENOISE, *FAST, "--keep-passes", "--view-layer", "Front")
        self.assertEqual(self.changed(), {"Front.Combined"})
        self.fails([*DENOISE, "--layers", "Front.Env"], "another view layer")
        self.fails([*DENOISE, "--view-layer", "Side"], "no view layer 'Side'", "Back, Composite")


if __name__ == "__main__":
    main()
