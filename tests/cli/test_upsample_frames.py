"""What upsample makes of numbered frames, with jitter and without."""

import numpy as np
from command import SAMPLE, CommandCase, linear_to_srgb
from harness import close, main, read_image

UPSAMPLE = ["upsample", "low.#.exr", "--guide", "high.#.exr", "-o", "out.#.exr"]
NAMES = [*"RGB", "albedo.R", "albedo.G", "albedo.B", "N.X", "N.Y", "N.Z"]
MOTION = ["motion.X", "motion.Y"]
JITTERS = [(0.25, 0.25), (-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)]
UNREPEATED = [(0.1, -0.17), (-0.25, 0.17), (0.25, -0.39), (-0.38, -0.06), (0.13, 0.28)]
HEIGHT, WIDTH, MIDDLE = 96, 128, 2


def shrinking(size, jitter, width):
    """The matrix of a box that is `width` large pixels wide."""
    centres = 2 * (np.arange(size // 2)[:, None] + 0.5 + jitter)
    weights = np.clip(width / 2 + 0.5 - np.abs(np.arange(size) + 0.5 - centres), 0, 1)
    return weights / weights.sum(1, keepdims=True)


def flash(gain):
    return lambda time: 1 if time else gain


def shadows(speed, gain=0.3):
    """Slanted stripes with sharp edges, which slide `speed` large pixels a frame."""
    y, x = np.indices((HEIGHT, WIDTH, 1))[:2]
    return lambda time: np.where((x + 0.4 * y - speed * time) % 37 < 15, gain, 1)


class Frames(CommandCase):
    def setUp(self):
        super().setUp()
        spec, pixels = read_image(SAMPLE)
        passes = {"Denoising Albedo": "RGB", "Normal": "XYZ"}
        names = [f"ViewLayer.{name}.{c}" for name, letters in passes.items() for c in letters]
        light = read_image(SAMPLE.with_suffix(".reference.exr"))[1][..., :3]
        self.scene = np.dstack([light, pixels[..., list(map(spec.channelnames.index, names))]])

    def render(self, jitters=JITTERS, width=1, pan=0, has_motion=False, noise=0, light=None):
        """The view moves right by `pan` large pixels a frame. `light` gives a frame's gain."""
        for number, (x, y) in enumerate(jitters):
            left = 200 + pan * number
            high = self.scene[90 : 90 + HEIGHT, left : left + WIDTH].copy()
            high[..., :3] *= light(number - MIDDLE) if light else 1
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
                self.assertGreater(self.psnr("--temporal"), unjittered + 3)
                self.says(self.done, "jittered")

    def without(self, *numbers):
        for number in numbers:
            (self.folder / f"low.{number}.exr").unlink()

    def test_frames_that_do_not_match_do_no_harm(self):
        lights = flash(1.25), shadows(1), shadows(4)
        changes = [{"width": 2, "pan": 1}, {"width": 2, "pan": 5}]
        changes += [{"jitters": UNREPEATED, "light": shadows(1)}]
        changes += [{"width": width, "light": light} for light in lights for width in (1, 2)]
        for change in changes:
            with self.subTest(change):
                self.render(**change)
                among = self.psnr("--temporal")
                self.without(MIDDLE - 1, MIDDLE + 1)
                self.assertGreater(among, self.psnr("--temporal") - 0.1)

    def test_a_flash_keeps_its_rise(self):
        self.render()
        steady = self.middle("--temporal")
        for gain in 1.03, 1.1, np.array([1.1, 1, 0.9]):
            with self.subTest(gain=gain):
                self.render(light=flash(gain))
                rise = self.middle("--temporal") / steady - 1
                close(np.median(rise, (0, 1)), np.ones(3) * gain - 1, 0.05 * np.max(gain - 1))

    def test_edges_are_not_dotted_where_offsets_are_missing(self):
        y = np.arange(len(self.scene))[:, None, None]
        self.scene[:] = 0.5
        self.scene[..., :3] = np.where(y % 22 < 9, 0.8, 0.2)
        self.scene[..., 3:6] = self.random.uniform(0.49, 0.51, (*self.scene.shape[:2], 1))
        self.render()
        self.without(0, 1, 4)
        inner = self.middle("--temporal")[4:-4, 4:-4]
        self.says(self.done, "jittered")
        dots = np.abs((inner[:, ::2] - inner[:, 1::2]).mean((1, 2))).max()
        self.assertLess(dots, 0.03)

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

    def test_every_chunk_equals_one_run_where_jitter_comes_and_goes(self):
        none = 0, 0
        jitters = [none, *JITTERS[:2], none, *JITTERS[2:4], none, none, none, JITTERS[0]]
        self.render(jitters, noise=0.3)
        run = *UPSAMPLE, "--temporal", "--temporal-radius", 2
        self.succeeds(*run)
        whole = [self.pixels(f"out.{number}.exr") for number in range(len(jitters))]
        for number, wanted in enumerate(whole):
            with self.subTest(number=number):
                done = self.succeeds(*run, "--frames", number)
                close(self.pixels(f"out.{number}.exr"), wanted, 0)
                self.assertEqual("jittered" in done.stderr, number not in (6, 7, 8))

    def test_two_devices_equal_one(self):
        self.render([(0, 0)] * 3 + JITTERS)
        run = *UPSAMPLE, "--temporal", "--temporal-radius", 1, "--reshade-mask", "mask.#.exr"
        done = self.succeeds(*run)
        self.says(done, "jittered", "mask.0.exr marks", "mask.7.exr marks")
        wanted = [self.pixels(f"out.{number}.exr") for number in range(8)]
        self.succeeds(*run, "--device", "0,0", "-o", "two.#.exr")
        close(np.array([self.pixels(f"two.{number}.exr") for number in range(8)]), wanted, 0)

    def test_neighbours_need_denoising(self):
        self.render()
        self.fails([*UPSAMPLE, "--temporal", "--denoise", "off"], "--denoise off")

    def test_a_radius_without_neighbours_is_refused(self):
        self.render()
        self.fails([*UPSAMPLE, "--temporal-radius", 2], "is for --temporal")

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

    def test_a_frame_that_cannot_be_written_still_serves_its_neighbours(self):
        self.render([(0, 0)] * 5, width=2, noise=0.5)
        wanted = self.middle("--temporal")
        for number in 0, 2, 3, 4:
            self.save(f"answers.{number}.exr", np.zeros((HEIGHT, WIDTH, 3), np.float32))
        done = self.lobecl(*UPSAMPLE, "--temporal", "--reshaded", "answers.#.exr")
        self.says(done, "frame 1", "answers.1.exr", "1 of 5 frames")
        self.assertFalse((self.folder / "out.1.exr").exists())
        close(self.pixels(f"out.{MIDDLE}.exr"), wanted, 0)

    def test_a_thing_that_grows_before_a_sky_is_treated_alike_in_every_frame(self):
        y, x, _ = np.indices((HEIGHT, WIDTH, 1))
        names = [*NAMES, "emission.R", "emission.G", "emission.B"]
        for number in range(5):
            is_ball = np.hypot(x - 64, y - 48) < 5 + 1.5 * number  # 0.6 to 3% of the frame
            sky = np.array([0.3, 0.5, 0.8, 0, 0, 0, 0, 0, 0, 0.3, 0.5, 0.8])
            high = np.where(is_ball, [0.2, 0.2, 0.2, 0.5, 0.5, 0.5, 0, -0.6, 0.8, 0, 0, 0], sky)
            low = high.reshape(HEIGHT // 2, 2, WIDTH // 2, 2, -1).mean((1, 3))
            grain = self.random.gamma(2, 0.5, (*low.shape[:2], 1))
            low[..., :3] = low[..., 9:] + (low[..., :3] - low[..., 9:]) * grain
            self.save(f"high.{number}.exr", np.float32(high), names)
            self.save(f"low.{number}.exr", np.float32(low), names)
        self.assertNotIn("warning", self.succeeds(*UPSAMPLE, "--temporal").stderr)

    def test_no_input_is_overwritten(self):
        self.render()
        self.fails([*UPSAMPLE, "-o", "high.#.exr"], "high.0.exr is an input")
        self.fails([*UPSAMPLE, "--reshade-mask", "low.#.exr"], "low.0.exr is an input")
        self.fails([*UPSAMPLE, "--reshade-mask", "mask.exr"], "mask.exr needs a #")
        single = "upsample", "low.0.exr", "--guide", "high.0.exr", "-o", "out.exr"
        self.fails([*single, "--temporal"], "numbered frames")


if __name__ == "__main__":
    main()
