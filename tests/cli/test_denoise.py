"""What denoise writes and says."""

import numpy as np
from command import DENOISE, CommandCase, layer, linear_to_srgb, listed_in_help
from harness import close, main, read_image


class Denoise(CommandCase):
    def write(self, name, *flags):
        self.succeeds("denoise", "in.exr", "--output", name, *flags)
        return self.pixels(name)

    def test_each_filter_gives_its_own_picture_and_the_first_is_the_default(self):
        pictures = [self.denoise("in.exr", "-f", name) for name in listed_in_help("Filters")]
        close(self.denoise("in.exr"), pictures[0])
        for index, picture in enumerate(pictures):
            for other in [layer("Combined"), *pictures[:index]]:
                self.differ(picture, other)

    def test_formats_hold_one_picture(self):
        clean = self.write("out.exr")
        self.assertEqual(read_image(self.folder / "out.exr")[0].channelnames, tuple("RGBA"))
        close(self.write("out.tif"), clean)
        close(self.write("OUT.TIFF"), clean)
        close(self.write("out.png")[..., :3], linear_to_srgb(clean[..., :3]), 0.003)
        self.succeeds("denoise", "in.exr", "-o", "out.pfm")
        content = (self.folder / "out.pfm").read_bytes()
        stored = np.frombuffer(content[-clean[..., :3].nbytes :], "<f4")
        close(stored.reshape(*clean.shape[:2], 3)[::-1], clean[..., :3])

    def test_exposure_is_for_png_only(self):
        clean = self.write("out.exr")
        brighter = self.write("out.PNG", "--exposure", "2.5")
        close(brighter[..., :3], linear_to_srgb(2.5 * clean[..., :3]), 0.003)
        self.says(self.succeeds(*DENOISE, "--exposure", "2.5"), "warning: --exposure is for .png")
        close(self.pixels("out.exr"), clean)

    def test_weight_map(self):
        flags = ["--filter", "geometry"]
        close(self.write("a.exr", *flags, "--weight-map", "w.exr"), self.write("b.exr", *flags))
        weights = self.pixels("w.exr")
        self.assertEqual(weights.shape, (*layer("Depth").shape[:2], 1))
        self.assertGreaterEqual(weights.min(), 1)
        self.assertGreater(weights.max(), 2 * weights.min())
        self.write("a.exr", *flags, "--weight-map", "w.png")
        close(self.pixels("w.png"), linear_to_srgb(weights / weights.max()), 0.003)

    def test_windows_survive(self):
        self.save("crop.exr", self.noise(3), origin=(-2, 3), display=(0, 0, 20, 30))
        self.succeeds("denoise", "crop.exr", "-o", "out.exr", "--weight-map", "w.exr")
        for name in "out.exr", "w.exr":
            spec = read_image(self.folder / name)[0]
            self.assertEqual((spec.x, spec.y, spec.full_width, spec.full_height), (-2, 3, 20, 30))

    def test_a_grey_eight_bit_picture_stays_as_bright(self):
        self.save("grey.png", np.full((5, 4, 1), 100, np.uint8), sample="uint8")
        self.succeeds("denoise", "grey.png", "-o", "out.png")
        close(self.pixels("out.png"), np.full((5, 4, 3), 100 / 255), 0.005)

    def test_an_earlier_output_is_replaced_through_its_link(self):
        (self.folder / "real.exr").write_text("earlier work")
        (self.folder / "out.exr").symlink_to("real.exr")
        close(self.write("out.exr"), self.pixels("real.exr"))
        names = {path.name for path in self.files()}
        self.assertEqual(names, {"in.exr", "out.exr", "real.exr"})

    def test_levels_of_messages(self):
        pixels = self.noise(3)
        pixels[3, 3] = np.nan
        self.save("in.exr", pixels)
        done = self.succeeds(*DENOISE)
        self.says(done, "warning: without albedo and normal", "warning: 1 pixel held NaN")
        self.assertEqual(done.stdout, "")
        self.assertNotIn(".cl", done.stderr)
        self.says(self.succeeds(*DENOISE, "-v"), ".cl", "held NaN")
        self.assertEqual(self.succeeds(*DENOISE, "--quiet").stderr, "")

    def test_lost_light_is_reported(self):
        pixels = np.zeros((30, 30, 3), np.float32)
        pixels[5::10, 5::10] = 100
        self.save("in.exr", pixels)
        done = self.succeeds(*DENOISE, "-f", "geometry", "--fireflies", "replace")
        self.says(done, "% less light than the input")


if __name__ == "__main__":
    main()
