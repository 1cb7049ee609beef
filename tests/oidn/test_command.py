"""oidnDenoise, above all as Godot's lightmapper calls it."""

import subprocess
import sys

import numpy as np
from command import FAILURE, USAGE, linear_to_srgb
from harness import Case, main, read_image

HEIGHT, WIDTH = 64, 96


def error(image, truth):
    return np.sqrt(np.mean((image - truth) ** 2))


class Command(Case):
    def setUp(self):
        super().setUp()
        self.ramp = np.linspace(-1, 1, WIDTH)[None, :, None] * np.ones((HEIGHT, 1, 3))
        self.normal = np.zeros((HEIGHT, WIDTH, 3))
        self.normal[:20, :, 1], self.normal[20:, :, 2] = -1, 1
        self.light = (0.4 + 0.1 * self.ramp) * (1 + 0.5 * self.normal[..., 1:2])
        self.grain = 0.5 + self.noise(3, HEIGHT, WIDTH)
        self.store("normal.pfm", self.normal)

    def store(self, name, pixels):
        """As Godot writes it, with the top row first."""
        header = f"PF\n{WIDTH} {HEIGHT}\n-1.0\n".encode()
        (self.folder / name).write_bytes(header + pixels.astype("<f4").tobytes())

    def call(self, *words):
        return subprocess.run(
            [sys.argv[1], *words], cwd=self.folder, capture_output=True, text=True
        )

    def denoise(self, pixels, *words):
        """Reads the result as Godot does."""
        self.store("in.pfm", pixels)
        done = self.call(*words, "--output", "out.pfm")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        kind, size, order, data = (self.folder / "out.pfm").read_bytes().split(b"\n", 3)
        self.assertEqual((kind, size, float(order)), (b"PF", b"%d %d" % (WIDTH, HEIGHT), -1))
        return np.frombuffer(data, "<f4").reshape(HEIGHT, WIDTH, 3)

    def test_godots_lightmaps_shadow_masks_and_signed_harmonics(self):
        start = "--device", "default", "--filter", "RTLightmap"
        for flag, truth in (
            ("--hdr", 20 * self.light),
            ("--ldr", self.light),
            ("--hdr", 20 * self.light * self.ramp),
        ):
            with self.subTest(flag, least=truth.min()):
                noisy = truth * self.grain
                result = self.denoise(noisy, *start, flag, "in.pfm", "--nrm", "normal.pfm")
                self.assertLess(error(result, truth), error(noisy, truth) / 4)

    def test_other_kinds_of_input(self):
        for flags, encode in (
            (["--alb"], lambda light: light),
            (["--nrm"], lambda light: light - 0.4),
            (["--srgb", "--ldr"], linear_to_srgb),
            (["-f", "RTLightmap", "--is", "0.1", "--dir"], lambda light: 10 * light - 4),
        ):
            with self.subTest(flags):
                noisy, truth = encode(self.light * self.grain), encode(self.light)
                result = self.denoise(noisy, "-q", "f", *flags, "in.pfm")
                self.assertLess(error(result, truth), error(noisy, truth) / 3)

    def test_an_exr_keeps_its_alpha(self):
        alpha = np.full((HEIGHT, WIDTH, 1), 0.75)
        self.save("in.exr", np.dstack([self.light * self.grain, alpha]).astype("f4"), list("RGBA"))
        self.assertEqual(self.call("--hdr", "in.exr", "-q", "fast", "-o", "out.exr").returncode, 0)
        result = read_image(self.folder / "out.exr")[1]
        self.assertLess(error(result[..., :3], self.light), 0.03)
        np.testing.assert_array_equal(result[..., 3:], alpha)

    def test_refusals(self):
        self.save("small.exr", self.noise(3))
        good = "--hdr normal.pfm -o out.pfm"
        for words, status, part in (
            ("", USAGE, "give one of"),
            ("--hdr normal.pfm", USAGE, "--output is missing"),
            (f"{good} --weights a.tza", USAGE, "--weights"),
            (f"{good} stray", USAGE, "stray"),
            ("--dir normal.pfm -o out.pfm", USAGE, "RTLightmap"),
            ("--hdr absent.pfm -o out.pfm", FAILURE, "absent.pfm"),
            (f"{good} --alb small.exr", FAILURE, "small.exr"),
            (f"{good} --device cuda", FAILURE, "no CUDA device"),
            (f"{good} --device 99", FAILURE, "99"),
            (f"{good} --filter other", FAILURE, "expected RT or RTLightmap"),
            (f"{good} --quality best", FAILURE, "--quality"),
            (f"{good} --srgb", FAILURE, "srgb"),
        ):
            with self.subTest(words):
                done = self.call(*words.split())
                self.assertEqual(done.returncode, status, done.stderr)
                self.assertRegex(done.stderr, rf"\AoidnDenoise: error: .*{part}.*\n\Z")
                self.assertFalse((self.folder / "out.pfm").exists())


if __name__ == "__main__":
    main()
