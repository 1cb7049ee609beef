"""lobecl metrics, against NumPy, scikit-image and NVIDIA's FLIP evaluator."""

import importlib.util
import json
import unittest

import numpy as np
from command import ROOT, SAMPLE, CommandCase, linear_to_srgb
from harness import close, main, read_image
from skimage.metrics import structural_similarity

REFERENCE = ROOT / "data/samples/studio.reference.exr"


def sample_colour():
    spec, pixels = read_image(SAMPLE)
    return pixels[..., [spec.channelnames.index(f"ViewLayer.Combined.{c}") for c in "RGB"]]


class Metrics(CommandCase):
    def measure(self, *words):
        return json.loads(self.succeeds("metrics", *words, "--json").stdout)

    def pairs(self):
        """Files, their pixels and an exposure."""
        yield SAMPLE, REFERENCE, sample_colour(), read_image(REFERENCE)[1], 1.7
        image, reference = 3 * self.noise(3, 140, 9) - 0.5, self.noise(3, 140, 9)
        yield self.save("a.exr", image), self.save("b.exr", reference), image, reference, 1

    def test_the_plain_metrics(self):
        for first, second, image, reference, exposure in self.pairs():
            a, b = (exposure * pixels.astype(float) for pixels in (image, reference))
            shown = linear_to_srgb(a), linear_to_srgb(b)
            expected = {
                "psnr": -10 * np.log10(np.mean((shown[0] - shown[1]) ** 2)),
                "ssim": structural_similarity(*shown, channel_axis=2, data_range=1),
                "relmse": np.mean((a - b) ** 2 / (b**2 + 0.01)),
                "energy": a.mean() / b.mean(),
            }
            found = self.measure(first, second, "--exposure", exposure)
            for name, value in expected.items():
                self.assertAlmostEqual(found[name], value, delta=1e-4, msg=name)

    @unittest.skipUnless(importlib.util.find_spec("flip_evaluator"), "flip-evaluator is missing")
    def test_flip_and_its_map(self):
        import flip_evaluator

        for first, second, image, reference, exposure in self.pairs():
            shown = [linear_to_srgb(exposure * x).astype(np.float32) for x in (reference, image)]
            errors, mean, _ = flip_evaluator.evaluate(*shown, "LDR", applyMagma=False)
            found = self.measure(first, second, "--exposure", exposure, "--error-map", "map.pfm")
            self.assertAlmostEqual(found["flip"], mean, delta=1e-4)
            close(self.pixels("map.pfm"), errors.reshape(*image.shape[:2], 1), 1e-3)

    @unittest.skipUnless(importlib.util.find_spec("flip_evaluator"), "flip-evaluator is missing")
    def test_hdr_flip_and_its_map(self):
        import flip_evaluator

        wide = np.exp(8 * self.noise(1, 140, 30) - 6) * self.noise(3, 140, 30)
        mostly_black = wide * (np.arange(30) < 9)[:, None]
        pairs = [(sample_colour(), read_image(REFERENCE)[1])]
        pairs += [(x * (0.5 + self.noise(3, 140, 30)), x) for x in (wide, mostly_black)]
        flags = ["--metrics=hdrflip", "--error-map=map.pfm", "--map-metric=hdrflip"]
        for image, reference in pairs:
            given = [np.ascontiguousarray(x, np.float32) for x in (reference, image)]
            errors, mean, _ = flip_evaluator.evaluate(*given, "HDR", applyMagma=False)
            found = self.measure(self.save("a.exr", image), self.save("b.exr", reference), *flags)
            self.assertEqual(list(found), ["hdrflip"])
            self.assertAlmostEqual(found["hdrflip"], mean, delta=1e-4)
            close(self.pixels("map.pfm"), errors.reshape(*image.shape[:2], 1), 1e-3)

    def test_flicker(self):
        images, references = (np.stack([self.noise(3) for _ in range(3)]) for _ in range(2))
        for number in range(3):
            self.save(f"a.{number + 9:02}.exr", images[number])
            self.save(f"b.{number + 9:02}.exr", references[number])
        shown = linear_to_srgb(2 * images), linear_to_srgb(2 * references)
        for name, errors in ("b.##.exr", shown[0] - shown[1]), ("b.10.exr", shown[0] - shown[1][1]):
            expected = np.sqrt(np.mean(np.diff(errors, axis=0) ** 2, axis=(1, 2, 3)))
            found = self.measure("a.##.exr", name, "--exposure=2", "--error-map=map.#.pfm")
            close(np.array([frame["flicker"] for frame in found["frames"][1:]]), expected, 1e-5)
            self.assertAlmostEqual(found["flicker"], expected.mean(), delta=1e-5)
        self.assertEqual(len(list(self.folder.glob("map.*.pfm"))), 3)
        self.assertEqual(self.measure("a.##.exr", "a.##.exr")["flicker"], 0)
        (self.folder / "b.10.exr").unlink()
        self.assertNotIn("flicker", self.measure("a.##.exr", "b.##.exr"))
        self.fails(["metrics", "a.09.exr", "b.09.exr", "--metrics=flicker"], "two frames")
        self.fails(["metrics", "a.##.exr", "b.09.exr", "--error-map=m.exr"], "needs a #")
        self.fails(["metrics", "a.##.exr", "b.09.exr", "--error-map=a.#.exr"], "is an input")
        self.fails(["metrics", "c.##.exr", "b.09.exr"], "no file matches")

    def test_equal_pictures_of_any_size_are_ideal(self):
        for pixels in self.noise(1, 1, 1), self.noise(4, 3, 200), np.zeros((8, 8, 3), np.float32):
            self.save("a.exr", pixels)
            ideal = {"psnr": 200, "ssim": 1, "relmse": 0, "flip": 0, "energy": 1, "hdrflip": 0}
            for name, value in self.measure("a.exr", "a.exr").items():
                self.assertAlmostEqual(value, ideal.pop(name), delta=1e-5)
            self.assertEqual(ideal, {})

    def test_maps_show_where_the_error_is(self):
        reference = np.full((40, 50, 3), 0.2, np.float32)
        self.save("b.exr", reference)
        reference[10, 30] = 0.9
        self.save("a.exr", reference)
        for name in "psnr", "ssim", "relmse", "flip", "energy", "hdrflip":
            for file in "map.exr", "map.png":
                self.succeeds(
                    "metrics", "a.exr", "b.exr", "--error-map", file, "--map-metric", name
                )
                errors = self.pixels(file).sum(axis=2)
                self.assertGreater(errors[10, 30], errors[30, 10] + 0.05, name)

    def test_a_crop_is_measured_against_its_part_of_the_reference(self):
        whole = self.noise(3, 20, 30)
        self.save("whole.exr", whole)
        self.save("crop.exr", whole[4:15, 7:20], origin=(7, 4), display=(0, 0, 30, 20))
        self.assertEqual(self.measure("crop.exr", "whole.exr")["relmse"], 0)

    def test_faults(self):
        pixels = self.noise(3)
        self.save("a.exr", pixels)
        pixels[2, 5, 1] = np.nan
        self.save("nan.exr", pixels)
        self.fails(["metrics", "nan.exr", "a.exr"], "nan.exr", "NaN", "(5, 2)")
        self.fails(["metrics", "a.exr", "in.exr"], "9x7", "64x36")
        self.fails(["metrics", "a.exr", "a.exr", "--error-map", "a.exr"], "is an input")
        self.fails(["metrics", "a.exr", "a.exr", "--error-map=m.exr", "--map-metric=mae"], "'mae'")
        self.fails(["metrics", "a.exr", "a.exr", "--exposure", 0], "exposure")


if __name__ == "__main__":
    main()
