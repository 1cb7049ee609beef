"""What upsample makes of simple frames and of the sample."""

import numpy as np
from command import ROOT, SAMPLE, CommandCase, linear_to_srgb
from harness import close, main, read_image

UPSAMPLE = ["upsample", "low.exr", "--guide", "high.exr", "-o", "out.exr"]
FILTERS = "auto", "lobe", "distribution", "geometry"
VIEW = "--fov=40", "--fixed-roughness=0.4"
GUIDES = ["albedo.R", "albedo.G", "albedo.B", "N.X", "N.Y", "N.Z", "Z"]


def halved(pixels):
    return (pixels[::2, ::2] + pixels[1::2, ::2] + pixels[::2, 1::2] + pixels[1::2, 1::2]) / 4


def wall(height, width):
    """Colour, albedo, normal and depth."""
    return np.tile(np.float32([0.3, 0.3, 0.3, 0.5, 0.5, 0.5, 0, 0, 1, 4]), (height, width, 1))


class UpsampleCase(CommandCase):
    def upsample(self, *flags):
        self.succeeds(*UPSAMPLE, *flags)
        return self.pixels("out.exr")

    def save_frame(self, name, pixels, **options):
        self.save(name, pixels, [*"RGB", *GUIDES][: pixels.shape[2]], **options)


class SimpleFrames(UpsampleCase):
    def test_a_constant_stays_at_any_factor(self):
        for low, high in (
            ((26, 51), (51, 101)),
            ((1, 1), (8, 8)),
            ((7, 9), (7, 9)),
            ((4, 3), (39, 9)),
        ):
            self.save_frame("low.exr", wall(*low)[..., :3])
            self.save_frame("high.exr", wall(*high))
            for name in FILTERS:
                close(self.upsample("--filter", name, *VIEW), np.full((*high, 3), 0.3))

    def test_a_factor_of_one_is_denoising(self):
        self.succeeds("denoise", "in.exr", "-o", "clean.exr")
        self.succeeds("upsample", "in.exr", "--guide", "in.exr", "-o", "out.exr", "--emission=none")
        close(self.pixels("out.exr"), self.pixels("clean.exr"), 1e-4)

    def test_a_step_at_an_odd_column_is_exact(self):
        for far_side in [1, 0, 0, 4], [0, 0, 1, 16], [0, 0, 0, 1e10]:
            high = wall(12, 24)
            high[:, 11:, :3], high[:, 11:, 6:] = 1, far_side
            self.save_frame("high.exr", high)
            # Averaged or shaded at one point; without guides of its own, and with them.
            for low in halved(high)[..., :3], high[::2, ::2, :3], high[::2, ::2]:
                self.save_frame("low.exr", low)
                for name in FILTERS:
                    with self.subTest(f"{far_side} {low.shape} {name}"):
                        close(self.upsample("--filter", name, *VIEW), high[..., :3], 1e-3)

    def test_a_gradient_has_no_seams(self):
        for width in 24, 37, 128:
            low = wall(2, 16)[..., :3] + (np.arange(16, dtype=np.float32)[:, None] + 0.5) / 16
            self.save_frame("low.exr", low)
            self.save_frame("high.exr", wall(5, width))
            inner = slice(width // 4, -width // 4)
            expected = 0.3 + (np.arange(width) + 0.5) / width
            close(self.upsample()[2, inner, 0], expected[inner], 0.002)

    def test_textures_come_from_the_guide(self):
        high = wall(16, 16)
        high[..., 3:6] = 0.2 + 0.7 * self.noise(3, 16, 16)
        high[..., :3] = 2 * high[..., 3:6]
        self.save_frame("high.exr", high)
        self.save_frame("low.exr", halved(high))
        self.assertLess(np.abs(self.upsample("--denoise=off") / high[..., :3] - 1).mean(), 0.04)

    def test_alpha_follows_the_silhouette(self):
        high = wall(8, 24)
        high[:, 11:] = 0
        self.save_frame("high.exr", high)
        expected = np.dstack([high[..., :3], high[..., 8]])
        self.save("low.exr", halved(expected))
        close(self.upsample(), expected, 1e-3)

    def test_an_antialiased_disc_stays_opaque_and_premultiplied(self):
        y, x = np.mgrid[:128, :128]
        coverage = halved(halved(np.float32(np.hypot(x - 62.3, y - 65.1) < 45)))[..., None]
        high = wall(32, 32) * coverage
        high[..., 9] = np.where(coverage[..., 0] > 0.5, 4, 1e10)
        self.save_frame("high.exr", high)
        expected = np.dstack([high[..., :3], coverage])
        self.save("low.exr", halved(halved(expected)))
        close(self.upsample("--denoise=off"), expected, 0.02)
        # Normals alone take a pixel that is a sixteenth covered for background.
        close(self.upsample("--denoise=off", "--albedo=none"), expected, 0.07)

    def test_emission_that_the_colour_lacks_is_not_added(self):
        sky = np.dstack([wall(8, 8), np.full((8, 8, 3), 2, np.float32)])
        self.save("high.exr", sky, [*"RGB", *GUIDES, "emission.R", "emission.G", "emission.B"])
        self.save_frame("low.exr", wall(4, 4))
        close(self.upsample(), np.full((8, 8, 3), 0.3))

    def test_small_lamps_leave_no_halo(self):
        y, x = np.indices((48, 64))
        lamps = np.float32(((x % 23 < 2) & (y % 17 < 3))[..., None] * [50, 30, 10])
        high = np.dstack([wall(48, 64), lamps])
        high[..., :3] += lamps
        names = [*"RGB", *GUIDES, "emission.R", "emission.G", "emission.B"]
        self.save("high.exr", high, names)
        low = halved(high)
        low[20, 7, 0] = np.nan
        self.save("low.exr", low, names)
        for name in "auto", "geometry":
            with self.subTest(name):
                self.says(self.succeeds(*UPSAMPLE, "-f", name), "1 pixel held NaN")
                close(self.pixels("out.exr") - lamps, np.full(lamps.shape, 0.3), 0.003)

    def test_the_result_has_the_colour_space_of_the_light(self):
        self.save(
            "low.png", wall(4, 4)[..., :3], sample="uint16", tags={"oiio:ColorSpace": "Linear"}
        )
        self.save_frame("high.exr", wall(8, 8))
        self.succeeds("upsample", "low.png", "--guide", "high.exr", "-o", "out.png")
        close(self.pixels("out.png"), np.full((8, 8, 3), 0.3), 1e-4)

    def test_crops_that_do_not_line_up_give_the_whole_picture(self):
        self.save_frame("low.exr", wall(4, 4), origin=(2, 2), display=(0, 0, 10, 10))
        self.save_frame("high.exr", wall(8, 8), origin=(4, 4), display=(0, 0, 20, 20))
        close(self.upsample(), np.full((8, 8, 3), 0.3))
        self.save_frame("high.exr", wall(6, 6), origin=(5, 5), display=(0, 0, 20, 20))
        close(self.upsample()[[8, 1], 8, 0], [0.3, 0], 1e-3)

    def test_faults_are_named(self):
        self.save_frame("low.exr", wall(4, 4))
        for size in (3, 8), (40, 8):
            self.save_frame("high.exr", wall(*size))
            self.fails(UPSAMPLE, "4x4", "1 to 8 times")
        self.save_frame("high.exr", wall(8, 8))
        self.fails([*UPSAMPLE[:2], *UPSAMPLE[4:]], "--guide is missing")
        self.fails([*UPSAMPLE, "-o", "high.exr"], "high.exr is an input")
        self.fails([*UPSAMPLE, "--filter=lobe"], "roughness", "a view")
        self.fails([*UPSAMPLE, "--reshaded=low.exr"], "low.exr", "4x4")
        self.fails([*UPSAMPLE, "--reshade-mask=m.png", "--reshade-budget=5"], "0 to 1")
        self.fails([*UPSAMPLE, "--filter=lobe", "--lobe-term=off", *VIEW], "lobe-term off")
        model = ROOT / "data/weights/upsampler.lobecl"
        self.fails([*UPSAMPLE, "--model", model], "not for denoising")

    def test_a_constant_of_the_hand_set_weights_chooses_them(self):
        self.save_frame("low.exr", wall(4, 4))
        self.save_frame("high.exr", wall(8, 8))
        self.says(self.succeeds(*UPSAMPLE), "with the auto filter")
        self.says(self.succeeds(*UPSAMPLE, "--texture=0.5"), "with the distribution filter")
        self.says(self.succeeds(*UPSAMPLE, "--kappa=9", *VIEW), "with the lobe filter")


class Sample(UpsampleCase):
    def setUp(self):
        super().setUp()
        spec, self.high = read_image(SAMPLE)
        self.names = list(spec.channelnames)
        self.save("high.exr", self.high, self.names)
        self.save("low.exr", halved(self.high), self.names)
        self.reference = read_image(SAMPLE.with_suffix(".reference.exr"))[1][..., :3]

    def psnr(self, pixels):
        error = linear_to_srgb(pixels[..., :3]) - linear_to_srgb(self.reference)
        return -10 * np.log10(np.mean(error**2))

    def changed(self, *parts):
        return np.array([any(part in name for part in parts) for name in self.names])

    def test_no_light_is_read_from_the_guide(self):
        expected = self.upsample()
        lit = self.changed("Combined.R", "Combined.G", "Combined.B", "Dir.", "Ind.")
        self.save("high.exr", np.where(lit, np.float32(np.nan), self.high), self.names)
        close(self.upsample(), expected, 0)

    def test_small_guides_in_another_space_are_replaced(self):
        usual = self.succeeds(*UPSAMPLE)
        self.assertNotIn("warning", usual.stderr)
        expected = self.psnr(self.pixels("out.exr"))
        self.save(
            "low.exr", halved(self.high) * np.where(self.changed(".Normal."), -1, 1), self.names
        )
        self.says(self.succeeds(*UPSAMPLE), "normal differs")
        self.assertAlmostEqual(self.psnr(self.pixels("out.exr")), expected, delta=0.05)

    def test_lobes_can_be_left_out(self):
        without = self.upsample("--lobe-term=off")
        close(without, self.upsample("--roughness=none"), 0)
        self.differ(without, self.upsample())

    def test_reshading(self):
        plain = self.upsample("--reshade-mask=mask.exr", "--reshade-budget=0.02")
        mask = self.pixels("mask.exr") > 0
        self.assertEqual(mask.sum(), int(0.02 * mask.size))
        chance = self.random.random(mask.shape) < 0.02
        gains = []
        for answered, blank in (mask, 0), (chance, np.nan):
            self.save("answers.exr", np.where(answered, self.reference + 1e-6, np.float32(blank)))
            merged = self.upsample("--reshaded=answers.exr")[..., :3]
            close(merged, np.where(answered, self.reference, plain[..., :3]))
            gains.append(self.psnr(merged) - self.psnr(plain))
        self.assertGreater(gains[0], 2 * gains[1])
        self.reference[20:] = 0
        self.save("answers.exr", self.reference)
        whole = self.upsample("--reshaded=answers.exr", "--reshade-budget=0.02")[..., :3]
        close(whole, np.where(mask, self.reference, plain[..., :3]))


if __name__ == "__main__":
    main()
