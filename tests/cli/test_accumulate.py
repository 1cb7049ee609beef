"""What accumulate and jitter compute, and how files are told apart."""

import numpy as np
from command import DENOISE, layer, small_render
from harness import close, main, read_image
from subframes import SubframeCase


def mitchell(x, b=1 / 3, c=1 / 3):
    near = (12 - 9 * b - 6 * c) * x**3 + (-18 + 12 * b + 6 * c) * x**2 + 6 - 2 * b
    far = (-b - 6 * c) * x**3 + (6 * b + 30 * c) * x**2 - (12 * b + 48 * c) * x + 8 * b + 24 * c
    return (near if x < 1 else far if x < 2 else 0) / 6


def blackman_harris(x):
    turn = 2 * np.pi * (x / 3 + 0.5)
    terms = 0.35875, -0.48829, 0.14128, -0.01168
    return sum(term * np.cos(k * turn) for k, term in enumerate(terms)) * (x < 1.5)


FILTERS = {
    "box": lambda x: float(x < 0.5),
    "tent": lambda x: max(1 - x, 0),
    "gaussian": lambda x: max(np.exp(-(x**2) / 0.5) - np.exp(-(1.5**2) / 0.5), 0),
    "blackman-harris": blackman_harris,
    "mitchell": mitchell,
}


class Sums(SubframeCase):
    def test_mean_and_variance(self):
        names, pixels = self.series(9, channels=4)
        found = self.accumulate(*names)
        close(found[""], pixels.mean(0), 1e-6)
        close(found["variance"], pixels[..., :3].var(0, ddof=1) / 9, 1e-6)
        self.assertEqual(self.passes("out.exr")["variance"], "variance")
        self.assertEqual(set(self.accumulate(names[4])), {""})

    def test_a_shutter_weighs_both(self):
        names, pixels = self.series(4)
        weights = np.array([0, 0.25, 0.5, 0.75])
        mean = np.average(pixels, 0, weights)
        samples = weights.sum() ** 2 / (weights**2).sum()
        for shutter in ["--shutter-open=1"], ["--shutter-curve=0,1"], ["--shutter-curve=0:0,1:5"]:
            found = self.accumulate(*names, *shutter)
            close(found[""], mean)
            close(found["variance"], np.average((pixels - mean) ** 2, 0, weights) / (samples - 1))

    def test_pixel_filters(self):
        names, pixels = self.series(9)
        padded = np.pad(pixels, ((0, 0), (2, 2), (2, 2), (0, 0)), "edge")
        height, width = pixels.shape[1:3]
        flags = "--strata=3", "--order=shuffled", "--shutter-close=0.5"
        for name, kernel in FILTERS.items():
            total, weights = 0, 0
            for subframe, row in zip(padded, self.jitter(*flags)):
                for y, x in np.ndindex(5, 5):
                    across, down = np.abs(np.add(row["offset"], (x - 2, y - 2)))
                    weight = row["weight"] * kernel(across) * kernel(down)
                    total += weight * subframe[y : y + height, x : x + width]
                    weights += weight
            with self.subTest(name):
                close(self.accumulate(*names, *flags, "--pixel-filter", name)[""], total / weights)

    def edge(self, offset, samples=1):
        """A slanted half plane, sampled at the offset or all over each pixel."""
        y, x = (np.mgrid[: 24 * samples, : 24 * samples] + 0.5) / samples
        inside = 0.8 * (x + offset[0]) + 0.37 * (y + offset[1]) < 14.13
        return inside.reshape(24, samples, 24, samples).mean((1, 3))[..., None].repeat(3, 2)

    def test_an_edge_gets_its_coverage_and_denoising_keeps_it(self):
        names = self.save_series([self.edge(row["offset"]) for row in self.jitter()])
        exact = self.edge((0, 0), 64)
        found = self.accumulate(*names)[""]
        self.assertLess(np.abs(found - exact).max(), 1 / 16)
        self.assertLess(abs((found - exact)[..., 0].sum() / 24), 0.01)  # pixels of shift
        close(self.accumulate(*names, "--denoise")[""], found, 1e-3)

    def test_guides_accumulate_and_denoise_does_both_steps(self):
        pixels, channels = small_render()
        scales = 0.5, 1, 1.25, 1.25
        lit = np.array(["Combined" in name and name[-1] != "A" for name in channels])
        subframes = [pixels * np.where(lit, scale, 1) for scale in scales]
        names = self.save_series(subframes, names=channels)
        found = self.accumulate(*names)
        close(found[""], layer("Combined"))
        close(found["normal"], layer("Normal"))
        had = {role for role, source in self.passes("in.exr").items() if source != "-"}
        has = {role for role, source in self.passes("out.exr").items() if source != "-"}
        self.assertEqual(has, had | {"variance"})
        (self.folder / "out.exr").replace(self.folder / "in.exr")
        self.succeeds(*DENOISE, "--filter", "distribution")
        in_two_steps = self.pixels("out.exr")
        close(self.accumulate(*names, "--denoise", "-f", "distribution")[""], in_two_steps, 0)

    def test_depth_is_never_mixed_with_the_background(self):
        depths = np.float32([[1e10, 4, 1e10, 6], [1e10] * 4, [2, np.inf, 0, np.nan]]).T
        pixels = np.zeros((4, 1, 3, 4))
        pixels[:, 0, :, 3] = depths
        found = self.accumulate(*self.save_series(pixels, names=[*"RGBZ"]))
        close(found["depth"].ravel(), [5, 1e10, 2])

    def test_subframes_cropped_to_their_contents(self):
        whole = np.zeros((4, 12, 12, 3), np.float32)
        for i in range(4):
            whole[i, 2 : 9 + i, 3 - i : 8] = crop = self.noise(3, 7 + i, 5 + i)
            self.save(f"s{i}.exr", crop, origin=(3 - i, 2), display=(0, 0, 12, 12))
        close(self.accumulate(*(f"s{i}.exr" for i in range(4)))[""], whole.mean(0)[2:, :8])
        spec = read_image(self.folder / "out.exr")[0]
        self.assertEqual((spec.x, spec.y, spec.full_width), (0, 2, 12))


class Files(SubframeCase):
    def test_the_number_gives_the_index(self):
        flags = ["--shutter-open", "1"]
        names, pixels = self.series(16)
        expected = self.accumulate(*names, *flags)[""]
        for folder in range(16):
            (self.folder / str(folder)).mkdir()
        for pattern, first in ("a{}.tif", 0), ("b7_{}_v2.exr", 1001), ("{}/c.exr", 0):
            others = sorted(self.save_series(pixels, pattern, first))
            close(self.accumulate(*others, *flags)[""], expected, 0)

    def test_more_subframes_give_numbered_frames(self):
        names, pixels = self.series(8, first=1)
        for output, second in ("f.exr", "f.0001.exr"), ("g_##.exr", "g_01.exr"):
            self.succeeds("accumulate", *names, "--strata=2", "-o", output)
            close(self.layers(second)[""], pixels[4:].mean(0))

        self.succeeds("accumulate", *names[4:], "--first-frame=12", "-o", "g_##.exr")
        close(self.layers("g_12.exr")[""], pixels[4:].mean(0))

    def test_a_pass_in_files_of_its_own(self):
        names, _ = self.series(4, first=1)
        _, albedos = self.series(4, "albedo{:03}.tif", first=1)
        close(self.accumulate(*names, "--albedo=albedo###.tif")["albedo"], albedos.mean(0))

    def test_faults_are_named(self):
        names, _ = self.series(16)

        def fails(words, *parts):
            self.fails(["accumulate", "-o", "out.exr", *words], *parts)

        fails(names[:7] + names[8:], "s07.exr is missing")
        fails([*names[:15], "--strata=4"], "s15.exr is missing")
        fails(names[:5], "8x8", "--strata")
        fails([*names, "in.exr"], "in.exr", "no number")
        fails([*names, names[3]], "s03.exr", "both")
        fails([*names, "-o", names[2]], "s02.exr is an input")
        fails([*names, "--pixel-filter=sinc"], "'sinc'", "mitchell")
        fails([*names, "--filter=tent"], "--denoise", "--pixel-filter")
        fails([*names, "--shutter-curve=0,0"], "weight of 0")
        fails([*names, "--shutter-curve=1:1,0:1"], "times rise")
        fails([*names, "--shutter-curve=0:1,2"], "expected points")
        fails([*names, "--shutter-open=0.6", "--shutter-close=0.5"], "before it is open")
        fails([*names, "--strata=257"], "1 to 256")
        self.fails(["accumulate", *names], "--output is missing")
        self.save(names[9], self.noise(4))
        fails(names, "s09.exr", "4 channels")
        self.save(names[9], self.noise(3, 5, 5))
        fails(names, "s09.exr is 5x5")

    def test_jitter(self):
        rows = self.jitter("--strata=2", "--pattern=unity")
        self.assertEqual(
            [row["offset"] for row in rows], [[0, 0.5], [-0.5, 0], [0, 0], [-0.5, 0.5]]
        )
        # The documented shuffle: 11 strata a step.
        rows = self.jitter("--strata=4", "--order=shuffled")
        self.assertEqual(
            rows[1], {"index": 1, "offset": [0.375, 0.125], "time": 1 / 16, "weight": 1}
        )
        table = self.succeeds("jitter", "--shutter-interval=0.5")
        self.assertEqual(len(table.stdout.splitlines()), 65)
        self.says(table, "--order shuffled")


if __name__ == "__main__":
    main()
