"""OpenEXR's ways of storing pixels, and the alignment of passes."""

import numpy as np
import OpenImageIO as oiio
from harness import ERROR_ARGUMENT, ERROR_FILE, Case, close, main, make_part, read_image

COMPRESSIONS = "none", "rle", "zips", "zip", "piz", "pxr24", "b44", "b44a", "dwaa", "dwab"


class Storage(Case):
    def test_every_compression_in_lines_and_tiles(self):
        pixels = self.noise(4, height=300, width=21)  # more than one band of rows
        for compression in COMPRESSIONS:
            for sample, tile in ("half", 0), ("float", 48):
                with self.subTest(compression=compression, sample=sample):
                    tags = {"compression": compression}
                    path = self.save("a.exr", pixels, sample=sample, tile=tile, tags=tags)
                    close(self.color(path), read_image(path)[1], 0)

    def test_values_are_left_alone(self):
        pixels = np.array([[[np.nan, np.inf, -np.inf, 0], [-0.25, 1e30, 1e-40, 0.5]]], np.float32)
        close(self.color(self.save("a.exr", pixels)), pixels, 0)

    def test_grey_is_expanded(self):
        pixels = self.noise(2)
        close(self.color(self.save("a.exr", pixels, ["Y", "A"])), pixels[..., [0, 0, 0, 1]], 0)

    def test_format_is_told_by_content_from_file_or_memory(self):
        for suffix, name in ("exr", "OpenEXR"), ("tif", "TIFF"), ("png", "PNG"):
            path = self.save(f"a.{suffix}", self.noise(3))
            expected = self.color(path)
            report = self.load(path.rename(self.folder / "misnamed.pfm"), how="memory")
            self.assertEqual(report.format, name)
            close(report.pixels["color"], expected, 0)

    def test_deep_is_refused(self):
        spec = oiio.ImageSpec(2, 2, 2, "float")
        spec.channelnames, spec.deep = ["A", "Z"], True
        path = self.folder / "samples.exr"
        self.assertTrue(oiio.ImageBuf(spec).write(str(path)))
        self.refuses([("open", path)], ERROR_FILE, path, "deep images")


class Alignment(Case):
    DISPLAY = (0, 0, 20, 310)

    def setUp(self):
        super().setUp()
        self.canvas = self.noise(1, 310, 20)
        self.beauty = self.noise(3, 300, 12)

    def beauty_part(self):
        return make_part(self.beauty, origin=(3, 5), display=self.DISPLAY, tags={"name": "rgba"})

    def test_parts_with_other_data_windows(self):
        crop = self.canvas[100:, :10]
        depth = make_part(crop, ["Z"], origin=(0, 100), display=self.DISPLAY, tags={"name": "z"})
        report = self.load(self.save_parts("a.exr", [self.beauty_part(), depth]))
        expected = np.zeros_like(self.canvas)
        expected[100:, :10] = crop
        close(report.pixels["color"], self.beauty, 0)
        close(report.pixels["depth"], expected[5:305, 3:15], 0)

    def test_separate_file_holds_the_display_window_or_the_crop(self):
        path = self.save_parts("a.exr", [self.beauty_part()])
        crop = self.canvas[5:305, 3:15]
        for name, pixels in ("full.exr", self.canvas), ("full.tif", self.canvas), ("c.tif", crop):
            report = self.load(path, ("depth", self.save(name, pixels), None))
            close(report.pixels["depth"], crop, 0)

    def test_pass_outside_the_colour_is_zero(self):
        far = self.save("far.exr", self.noise(1), origin=(-(10**8), 10**8), display=self.DISPLAY)
        report = self.load(self.save_parts("a.exr", [self.beauty_part()]), ("depth", far, None))
        close(report.pixels["depth"], np.zeros((300, 12, 1)), 0)

    def test_size_mismatch(self):
        path, small = self.save("a.exr", self.noise(3)), self.save("b.exr", self.noise(3, 4, 5))
        steps = [("open", path), ("assign", "albedo", small, None)]
        self.refuses(steps, ERROR_ARGUMENT, small, "albedo", "5x4", "9x7")

    def test_colour_that_no_longer_fits_the_guides(self):
        path, _ = self.save_layers(":RGB, Z")
        small = self.save("b.exr", self.noise(3, 4, 5))
        steps = [("open", path), ("assign", "color", small, None), *self.read_steps()]
        self.refuses(steps, ERROR_ARGUMENT, path, "depth", "5x4", "9x7")

    def test_guides_come_from_the_colours_eye(self):
        left, right = self.noise(1), self.noise(1)
        parts = [
            make_part(self.noise(3), tags={"name": "rgba_right", "view": "right"}),
            make_part(left, ["Z"], tags={"name": "depth_left", "view": "left"}),
            make_part(right, ["Z"], tags={"name": "depth_right", "view": "right"}),
        ]
        path = self.save_parts("a.exr", parts)
        close(self.load(path).pixels["depth"], right, 0)
        close(self.load(path, ("depth", None, "depth_left")).pixels["depth"], left, 0)


if __name__ == "__main__":
    main()
