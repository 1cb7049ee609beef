"""Written files, as OpenImageIO reads them."""

import errno
import os
import unittest

import numpy as np
from harness import ERROR_FILE, Case, close, main, read_image, srgb_to_linear


class Write(Case):
    def convert(self, source, name, gain=1, role="color"):
        path = self.folder / name
        self.assertEqual(self.probe(("open", source), ("write", role, path, gain)).errors, [])
        return read_image(path)

    def test_float_formats_with_gain(self):
        pixels = 1e6 * self.noise(4, 300, 5) - 10
        source = self.save("in.exr", pixels)
        for name in "a.exr", "a.tif", "a.TIFF":
            spec, written = self.convert(source, name, gain=2)
            self.assertEqual((spec.channelnames, spec.format), (tuple("RGBA"), "float"))
            self.assertEqual(spec.getattribute("compression"), "zip")
            close(written, pixels * [2, 2, 2, 1], 0)

    def test_pfm(self):
        path, layers = self.save_layers(":RGBA, Z")
        for role, header, pixels in ("color", b"PF", layers[""]), ("depth", b"Pf", layers["Z"]):
            self.probe(("open", path), ("write", role, self.folder / "a.pfm", 1))
            kind, size, scale, data = (self.folder / "a.pfm").read_bytes().split(b"\n", 3)
            self.assertEqual((kind, size), (header, b"9 7"))
            rows = np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4").reshape(7, 9, -1)
            close(rows[::-1], pixels[..., :3], 0)

    def test_grey(self):
        path, layers = self.save_layers(":RGB, Z")
        for name in "a.exr", "a.tif":
            close(self.convert(path, name, role="depth")[1], layers["Z"], 0)
        close(srgb_to_linear(self.convert(path, "a.png", role="depth")[1]), layers["Z"], 0.005)

    def test_png_is_exposed_straight_srgb(self):
        rows = [[0.05, 0.125, 0, 0.5], [np.nan, np.inf, -1, 1], [0, 0, 0, 0]]
        _, written = self.convert(self.save("in.exr", np.array([rows], np.float32)), "a.png", 2)
        close(written * 255, [[[124, 188, 0, 128], [0, 255, 0, 255], [0, 0, 0, 0]]], 1e-4)

    def test_png_comes_back_byte_for_byte_with_its_text(self):
        values = self.random.integers(1, 256, (16, 16, 4)).astype(np.uint8)
        tags = {"oiio:UnassociatedAlpha": 1, "Camera": "left"}
        spec, written = self.convert(
            self.save("in.png", values, sample="uint8", tags=tags), "a.png"
        )
        close(written * 255, values, 1e-4)
        self.assertEqual(spec.getattribute("Camera"), "left")

    def test_png_keeps_16_bits(self):
        values = self.random.integers(0, 65536, (16, 16, 3)).astype(np.uint16)
        for name in "in.png", "in.tif":
            _, written = self.convert(self.save(name, values, sample="uint16"), "a.png")
            self.assertLess(np.abs(written * 65535 - values).max(), 0.1)

    def test_tiff_keeps_its_kind_of_alpha_and_its_tags(self):
        pixels = self.noise(4)
        tags = {"oiio:UnassociatedAlpha": 1, "Artist": "Ada", "XResolution": 300.0}
        source = self.save("in.tif", pixels, tags={**tags, "YResolution": 300.0})
        spec, written = self.convert(source, "a.tif")
        close(written, read_image(source)[1])
        self.assertEqual({name: spec.getattribute(name) for name in tags}, tags)

    def test_windows_survive(self):
        for origin, display in ((3, 2), (0, 0, 20, 20)), ((-4, -5), (-1, -2, 3, 2)):
            pixels = self.noise(3)
            source = self.save("in.exr", pixels, origin=origin, display=display)
            spec, written = self.convert(source, "a.exr")
            self.assertEqual((spec.x, spec.y), origin)
            self.assertEqual((spec.full_x, spec.full_y, spec.full_width, spec.full_height), display)
            close(written, pixels, 0)

    def test_metadata_survives_unless_it_describes_lost_layers(self):
        kept = {"shot": "a12", "frame": 7, "PixelAspectRatio": 2.0}
        lost = {"BlenderMultiChannel": "Blender V2.55.1 and newer", "cryptomatte/0/name": "c"}
        path, _ = self.save_layers("Combined:RGBA", "View.", {**kept, **lost})
        spec, _ = self.convert(path, "a.exr")
        self.assertEqual(spec.channelnames, tuple("RGBA"))
        self.assertEqual({name: spec.getattribute(name) for name in kept}, kept)
        self.assertEqual([spec.getattribute(name) for name in lost], [None, None])

    def test_over_the_input(self):
        pixels = self.noise(3)
        close(self.convert(self.save("a.exr", pixels, tile=16), "a.exr", 2)[1], 2 * pixels, 0)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.exr"])

    @unittest.skipUnless(os.name == "posix", "needs a limit on the size of files")
    def test_failure_leaves_the_old_file_alone(self):
        import resource

        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        source = self.save("in.exr", self.noise(3, 64, 64))
        targets = [self.folder / f"a.{suffix}" for suffix in ("exr", "pfm", "png", "tif")]
        for target in targets:
            target.write_text("old")
        writes = [("write", "color", target, 1) for target in targets]
        # Python ignores SIGXFSZ, and so must the probe to see its writes fail.
        report = self.probe(
            ("open", source), *writes, preexec_fn=limit_files, restore_signals=False
        )
        cause = os.strerror(errno.EFBIG)
        self.assertEqual(
            report.errors, [(ERROR_FILE, f"{t}: cannot write: {cause}") for t in targets]
        )
        self.assertEqual([target.read_text() for target in targets], ["old"] * 4)
        self.assertEqual(sorted(self.folder.iterdir()), [*targets, source])


if __name__ == "__main__":
    main()
