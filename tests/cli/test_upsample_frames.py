"""What upsample makes of numbered frames, with jitter and without."""

import numpy as np
from command import SAMPLE, CommandCase, linear_to_srgb
from harness import close, main, read_image

UPSAMPLE = ["upsample", "low.#.exr", "--guide", "high.#.exr", "-o", "out.#.exr"]
NAMES = [*"RGB", "albedo.R", "albedo.G", "albedo.B", "N.X", "N.Y", "N.Z"]
MOTION = ["motion.X", "motion.Y"]
JITTERS = [(0.25, 0.25), (-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)]
HEIGHT, WIDTH, MIDDLE = 96, 128, 2


def shrinking(size, jitter, width):
    """The matrix of a box that is `width` large pixels wide."""
    centres = 2 * (np.arange(size // 2)[:, None] + 0.5 + jitter)
    weights = np.clip(width / 2 + 0.5 - np.abs(np.arange(size) + 0.5 - centres), 0, 1)
    return weights / weights.sum(1, keepdims=True)


class Frames(CommandCase):
    def setUp(self):
        super().setUp()
        spec, pixels = read_image(SAMPLE)
        passes = {"Denoising Albedo": "RGB", "Normal": "XYZ"}
        names = [f"ViewLayer.{name}.{c}" for name, letters in passes.items() for c in letters]
        light = read_image(SAMPLE.with_suffix(".reference.exr"))[1][..., :3]
        self.scene = np.dstack([light, pixels[..., list(map(spec.channelnames.index, names))]])

    def render(self, jitters=JITTERS, width=1, pan=0, has_motion=False, noise=0, flash=1):
        """The view moves right by `pan` large pixels a frame."""
        for number, (x, y) in enumerate(jitters):
            left = 200 + pan * number
            high = self.scene[90 : 90 + HEIGHT, left : left + WIDTH].copy()
            high[..., :3] *= flash if number == MIDDLE else 1
            self.save(f"high.{number}.exr", high, NAMES)
            down, across = shrinking(HEIGHT, y, width), shrinking(WIDTH, x, width)
            low = np.einsum("ay,yxc,bx->abc", down, high, across, optimize=True)
            if noise:
                low[..., :3] *= self.random.gamma(noise**-2, noise**2, (*low.shape[:2], 1))
            if has_motion:
                low = np.dstack([low, np.broadcast_to([pan / 2, 0], (*low.shape[:2], 2))])
            self.save(f"low.{number}.exr", np.float32(low), NAMES + MOTION * has_motion)

    def middle(self, *flags):
        self.done = self.succeeds(*UPSAMPLE, "--frames", MIDDLE, *flags)
        return self.pixels(f"out.{MIDDLE}.exr")

    def psnr(self, *flags):
        wanted = read_image(self.folder / f"high.{MIDDLE}.exr")[1][..., :3]
        error = linear_to_srgb(self.middle(*flags)) - linear_to_srgb(wanted)
        psnr = -10 * np.log10(np.mean(error**2))
        print(f"{self.id().split('.')[-1]} {' '.join(flags)}: {psnr:.2f} dB")
        return psnr

    def test_jittered_frames_gain_detail(self):
        for pan in 0, 2:
            with self.subTest(pan=pan):
                self.render([(0, 0)] * 5, width=2, pan=pan)
                unjittered = self.psnr()
                self.render(pan=pan, has_motion=pan > 0)
                self.assertGreater(self.psnr("--temporal"), unjittered + 1.2)
                self.says(self.done, "jittered")

    def test_frames_that_do_not_match_do_no_harm(self):
        for change in {"pan": 1}, {"pan": 5}, {"flash": 1.25}:
            with self.subTest(change):
                self.render(width=2, **change)
                among = self.psnr("--temporal")
                for number in MIDDLE - 1, MIDDLE + 1:
                    (self.folder / f"low.{number}.exr").unlink()
                self.assertGreater(among, self.psnr("--temporal") - 0.1)

    def test_frames_without_jitter_share_their_samples(self):
        self.render([(0, 0)] * 5, width=2, noise=0.7)
        self.assertGreater(self.psnr("--temporal"), self.psnr() + 1)
        self.middle("--temporal")
        self.assertNotIn("jittered", self.done.stderr)

    def test_a_chunk_equals_one_run(self):
        self.render(pan=3, has_motion=True)
        self.succeeds(*UPSAMPLE, "--temporal")
        whole = self.pixels(f"out.{MIDDLE}.exr")
        close(self.middle("--temporal"), whole, 0)

    def test_a_plain_shot_after_a_jittered_one_equals_its_chunk(self):
        self.render([(0, 0)] * 5, width=2, noise=0.7)
        for number in range(5):
            for name in "low", "high":
                (self.folder / f"{name}.{number}.exr").rename(
                    self.folder / f"{name}.{number + 6}.exr"
                )
        self.render(width=2)
        self.says(self.succeeds(*UPSAMPLE, "--temporal"), "jittered")
        whole = self.pixels("out.8.exr")
        self.succeeds(*UPSAMPLE, "--temporal", "--frames", 8)
        close(self.pixels("out.8.exr"), whole, 0)

    def test_neighbours_need_denoising(self):
        self.render()
        self.fails([*UPSAMPLE, "--temporal", "--denoise", "off"], "--denoise off")

    def test_a_frame_that_fails_is_named_and_the_rest_are_written(self):
        self.render()
        (self.folder / "high.1.exr").unlink()
        done = self.lobecl(*UPSAMPLE, "--temporal")
        self.assertEqual(done.returncode, 1)
        self.says(done, "frame 1", "high.1.exr", "1 of 5 frames")
        written = {path: path.stat().st_mtime_ns for path in self.folder.glob("out.*.exr")}
        self.assertEqual(len(written), 4)
        self.render()
        self.succeeds(*UPSAMPLE, "--skip-existing")
        self.assertTrue((self.folder / "out.1.exr").exists())
        self.assertEqual(written, {path: path.stat().st_mtime_ns for path in written})

    def test_no_input_is_overwritten(self):
        self.render()
        self.fails([*UPSAMPLE, "-o", "high.#.exr"], "high.0.exr is an input")
        self.fails([*UPSAMPLE, "--reshade-mask", "low.#.exr"], "low.0.exr is an input")
        self.fails([*UPSAMPLE, "--reshade-mask", "mask.exr"], "mask.exr needs a #")
        single = "upsample", "low.0.exr", "--guide", "high.0.exr", "-o", "out.exr"
        self.fails([*single, "--temporal"], "numbered frames")


if __name__ == "__main__":
    main()
