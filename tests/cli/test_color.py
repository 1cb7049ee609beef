"""Colour that is easily lost or changed on its way through denoise."""

import numpy as np
from command import DENOISE, CommandCase
from harness import close, main, read_image, srgb_to_linear
from PIL import Image

FAST = ["--filter", "gaussian", "--sigma-spatial", "2"]


class Hidden(CommandCase):
    def denoise_png(self, levels, output="out.png"):
        Image.fromarray(np.uint8(levels)).save(self.folder / "in.png")
        self.succeeds("denoise", "in.png", "-o", output, *FAST)
        return self.pixels(output)

    def test_colour_under_an_alpha_of_0_is_filtered_and_does_not_leak(self):
        levels = np.dstack([100 + 80 * self.noise(3, 24, 24), np.full((24, 24), 255)])
        opaque = self.denoise_png(levels)
        self.assertLess(opaque[..., :3].std(), levels[..., :3].std() / 255 / 2)
        levels[:, :12, 3] = 0
        masked = self.denoise_png(levels)
        close(masked[:, :12, :3], opaque[:, :12, :3], 0.005)
        close(masked[..., 3], levels[..., 3] / 255)
        linear = self.denoise_png(levels, "out.tif")
        close(linear[:, :12, :3], srgb_to_linear(opaque[:, :12, :3]), 0.005)
        close(self.denoise_png(levels, "out.exr")[:, :12], np.zeros((24, 12, 4)))
        levels[:, :12, :3] = 255, 0, 51
        plain = self.denoise_png(levels)
        close(plain[:, :12], levels[:, :12] / 255)
        close(plain[:, 12:], masked[:, 12:], 0)

    def test_a_picture_with_an_alpha_of_0_throughout(self):
        levels = np.dstack([100 + 80 * self.noise(3, 24, 24), np.zeros((24, 24))])
        for output in "out.png", "out.exr":
            expected = self.denoise_png(levels[..., :3], output)
            close(self.denoise_png(levels, output)[..., :3], expected, 0.005)
        levels[..., :3] = 255  # an empty frame
        self.assertEqual(self.denoise_png(levels, "out.exr").max(), 0)


class Tagged(CommandCase):
    def test_a_copy_stays_true_to_its_tag(self):
        pixels = np.tile(np.float32([0.25, 0.4, 1.5, 0.5]), (8, 8, 1))
        for name in "srgb_rec709_scene", "g22_rec709_scene":
            self.save("in.exr", pixels, sample="half", tags={"colorInteropID": name})
            self.succeeds(*DENOISE, *FAST, "--keep-passes")
            spec, written = read_image(self.folder / "out.exr")
            self.assertEqual(spec.getattribute("colorInteropID"), name)
            close(written, pixels, 1e-3)
        close(self.denoise("in.exr", *FAST)[..., :3], 0.5 * (2 * pixels[..., :3]) ** 2.2, 1e-3)

    def test_an_unknown_colour_space_is_named(self):
        for name, is_unknown in ("ocio:acescct_ap1_scene", True), ("linear", False):
            self.save("in.exr", self.noise(3), tags={"colorInteropID": name})
            said = self.succeeds(*DENOISE, *FAST).stderr
            self.assertEqual(f"'{name}' is unknown" in said, is_unknown)


if __name__ == "__main__":
    main()
