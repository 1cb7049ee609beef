"""Quality on the shipped sample, and the demo's picture of it."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from command import SAMPLE, CommandCase, linear_to_srgb, listed_in_help
from harness import close, main, read_image

# What the weakest filter must add, on average, to real renders of 4 samples: 21.8 to 28.0 dB.
LEAST_GAIN_DB = 6.2
# The published baselines are held to less: they keep their papers' settings.
BASELINES, LEAST_BASELINE_GAIN_DB = ("svgf", "statmc"), 5


def beauty(path):
    spec, pixels = read_image(path)
    prefix = "" if "R" in spec.channelnames else "ViewLayer.Combined."
    return pixels[..., [spec.channelnames.index(prefix + letter) for letter in "RGB"]]


def psnr(picture, reference):
    return -10 * np.log10(np.mean((linear_to_srgb(picture) - linear_to_srgb(reference)) ** 2))


class Sample(CommandCase):
    def test_each_filter_nears_the_reference_and_keeps_the_light(self):
        noisy, reference = beauty(SAMPLE), beauty(SAMPLE.with_suffix(".reference.exr"))
        for name in listed_in_help("Filters"):
            with self.subTest(name):
                clean = self.denoise(SAMPLE, "--filter", name)[..., :3]
                gain = psnr(clean, reference) - psnr(noisy, reference)
                print(f"{name}: {gain:.2f} dB gained")
                least, loss = (
                    (LEAST_BASELINE_GAIN_DB, 0.06) if name in BASELINES else (LEAST_GAIN_DB, 0.03)
                )
                self.assertGreaterEqual(gain, least)
                self.assertAlmostEqual(clean.mean() / reference.mean(), 1, delta=loss)

    def test_before_and_after(self):
        clean = self.denoise(SAMPLE)[..., :3]
        tool = Path(sys.argv[1]).with_name("side-by-side")
        subprocess.run([tool, SAMPLE, "out.exr", "both.exr"], cwd=self.folder, check=True)
        both, width = self.pixels("both.exr"), clean.shape[1]
        close(both[:, :width], beauty(SAMPLE))
        close(both[:, -width:], clean)


if __name__ == "__main__":
    main()
