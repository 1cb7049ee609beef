"""JPEG files that Pillow writes, against its own reading of them."""

import numpy as np
from harness import ERROR_FILE, ERROR_LIMIT, Case, close, main, read_image, srgb_to_linear
from PIL import Image, ImageOps

ORIENTATION = 274


class Jpeg(Case):
    def jpeg(self, mode="RGB", **options):
        stored = np.uint8(255 * self.noise(len(mode), 21, 34))
        path = self.folder / "a.jpg"
        Image.frombytes(mode, (34, 21), stored.tobytes()).save(path, **options)
        return path

    def test_like_openimageio(self):
        for mode, options in (
            ("RGB", {"subsampling": 0}),
            ("RGB", {"subsampling": 2}),
            ("RGB", {"progressive": True, "icc_profile": bytes(9000)}),
            ("L", {}),
        ):
            with self.subTest(mode=mode, options=list(options)):
                path = self.jpeg(mode, **options)
                report = self.load(path)
                self.assertEqual(report.format, "JPEG")
                expected = srgb_to_linear(read_image(path)[1])
                close(report.pixels["color"], np.broadcast_to(expected, (21, 34, 3)))

    def test_cmyk(self):
        path = self.jpeg("CMYK")
        with Image.open(path) as image:
            paper = 1 - np.asarray(image) / 255
        close(self.color(path), srgb_to_linear(paper[..., :3] * paper[..., 3:]))

    def test_exif_orientations_in_both_byte_orders(self):
        for orientation in range(1, 9):
            exif = Image.Exif()
            exif.endian = "<>"[orientation % 2]
            exif[271], exif[ORIENTATION] = "a maker's name", orientation
            path = self.jpeg(exif=exif.tobytes())
            with Image.open(path) as image:
                upright = np.asarray(ImageOps.exif_transpose(image)) / 255
            close(self.color(path), srgb_to_linear(upright))

    def test_bad_files(self):
        path = self.jpeg()
        whole = path.read_bytes()
        size = whole.index(b"\xff\xc0") + 5
        for content, status, cause in (
            (whole[:-200], ERROR_FILE, "truncated"),
            (whole[:-200] + b"\xff\xd9", ERROR_FILE, "damaged"),
            (whole[:size] + b"\xf0\0\xf0\0" + whole[size + 4 :], ERROR_LIMIT, "past the limit"),
        ):
            path.write_bytes(content)
            self.refuses([("open", path), *self.read_steps(["color"])], status, "a.jpg", cause)

    def test_it_is_not_written(self):
        steps = [("open", self.jpeg()), ("write", "color", self.folder / "b.jpg", 1)]
        self.refuses(steps, ERROR_FILE, "expected .exr")


if __name__ == "__main__":
    main()
