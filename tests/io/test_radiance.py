"""Radiance files."""

import numpy as np
from harness import ERROR_FILE, ERROR_LIMIT, Case, close, main, read_image

HEADER = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"


class Radiance(Case):
    def refuses_content(self, content, status, word):
        path = self.folder / "bad.hdr"
        path.write_bytes(content)
        self.refuses([("open", path), *self.read_steps(["color"])], status, path, word)

    def test_flat_and_run_length_rows(self):
        for width in 5, 300:
            pixels = 100 * self.noise(3, 4, width)
            pixels[1] = 0.25
            path = self.save("a.hdr", pixels)
            report = self.load(path)
            self.assertEqual(report.format, "Radiance")
            close(report.pixels["color"], read_image(path)[1], 0)
            self.assertLess(np.abs(report.pixels["color"] - pixels).max(), 1)

    def test_guides_beside_it(self):
        paths = [self.save(f"{name}.hdr", self.noise(3)) for name in ("color", "albedo", "normal")]
        steps = ("open", paths[0]), ("find", "|".join(map(str, paths))), *self.read_steps()
        pixels = self.probe(*steps).pixels
        for path in paths:
            close(pixels[path.stem], read_image(path)[1], 0)

    def test_a_file_cut_anywhere_is_truncated(self):
        for width in 5, 20:
            content = self.save("a.hdr", self.noise(3, 10, width)).read_bytes()
            for size in 12, len(content) // 2, *range(len(content) - 5, len(content)):
                with self.subTest(width=width, size=size):
                    self.refuses_content(content[:size], ERROR_FILE, "truncated")

    def test_bad_headers(self):
        for rest, status, word in (
            (b"-Y 16000 +X 16000\n", ERROR_FILE, "truncated"),
            (b"-Y 90000 +X 1\n", ERROR_LIMIT, "past the limit"),
            (b"-Y -1 +X 1\n", ERROR_FILE, "expected RGBE"),
            (b"+X 1 -Y 1\n", ERROR_FILE, "top row first"),
        ):
            self.refuses_content(HEADER + rest + bytes(200), status, word)


if __name__ == "__main__":
    main()
