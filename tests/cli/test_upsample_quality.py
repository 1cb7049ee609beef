"""The learned upsampler's picture, on renders of our own that it was not trained on."""

from pathlib import Path

import numpy as np
from command import CommandCase, linear_to_srgb
from harness import main, read_image

RENDERS = Path(__file__).resolve().with_name("renders")
SCENES = "floor", "tiles", "window"
NAMES = [*"RGB", "albedo.R", "albedo.G", "albedo.B", "normal.X", "normal.Y", "normal.Z"]
# By factor: the mean PSNR, and the lead over the hand-set weights. Raise them when they improve.
LEAST = {2: (31.6, 0.9), 4: (29.1, 1.1), 8: (26.0, 0.8)}


def shrunk(pixels, factor):
    height, width, _ = pixels.shape
    return pixels.reshape(height // factor, factor, width // factor, factor, -1).mean((1, 3))


def bilinear(pixels, factor):
    for axis in 0, 1:
        count = pixels.shape[axis]
        places = (np.arange(count * factor) + 0.5) / factor - 0.5
        pixels = np.apply_along_axis(
            lambda x, p=places: np.interp(p, range(len(x)), x), axis, pixels
        )
    return pixels


def psnr(pixels, reference):
    return -10 * np.log10(np.mean((linear_to_srgb(pixels) - linear_to_srgb(reference)) ** 2))


def render(name, samples):
    spec, pixels = read_image(RENDERS / f"{name}.{samples}.exr")
    channels = list(spec.channelnames)
    return pixels[..., [channels.index(own) for own in NAMES if own in channels]]


class Quality(CommandCase):
    def upsample(self, low, high, *flags, names=NAMES):
        self.save("low.exr", np.float32(low), names)
        self.save("high.exr", np.float32(high), names)
        self.succeeds("upsample", "low.exr", "--guide", "high.exr", "-o", "out.exr", *flags)
        return self.pixels("out.exr")

    def test_faint_grain_does_not_become_specks(self):
        high = np.ones((96, 128, 1)) * [0.5, 0.5, 0.5, 0.6, 0.6, 0.6, 0, 0.6, 0.8]
        for deviation in 0.003, 0.01, 0.03:
            low = shrunk(high, 2)
            low[..., :3] *= self.random.normal(1, deviation, (*low.shape[:2], 1))
            grain = self.upsample(low, high, "--denoise=off") / 0.5 - 1
            with self.subTest(deviation):
                self.assertLess(np.abs(grain).max(), 1.3 * np.abs(low[..., 0] / 0.5 - 1).max())

    def test_the_network_is_ahead_of_the_hand_set_weights(self):
        for factor, (least, lead) in LEAST.items():
            scores = {"auto": [], "distribution": []}
            for scene in SCENES:
                low, high = shrunk(render(scene, 4), factor), render(scene, 64)
                for name, own in scores.items():
                    own.append(
                        psnr(self.upsample(low, high, "-f", name), render(scene, "reference"))
                    )
            learned, hand_set = map(np.mean, scores.values())
            print(f"factor {factor}: {learned:.2f} dB, and {hand_set:.2f} dB by hand")
            with self.subTest(factor):
                self.assertGreater(learned, least)
                self.assertGreater(learned - hand_set, lead)

    def test_light_that_ignores_the_guides_is_no_worse_than_bilinear(self):
        for factor in 2, 4:
            for scene, other in zip(SCENES, np.roll(SCENES, 1)):
                light = render(scene, "reference")
                for kind, guides in (
                    ("other", render(other, 64)),
                    ("upside down", render(scene, 64)[::-1]),
                ):
                    high = np.dstack([light, guides[..., 3:]])
                    low = shrunk(high, factor)
                    gain = psnr(self.upsample(low, high, "--denoise=off"), light)
                    gain -= psnr(bilinear(low[..., :3], factor), light)
                    print(f"{scene}, {kind} guides, factor {factor}: {gain:+.2f} dB")
                    with self.subTest(scene=scene, kind=kind, factor=factor):
                        self.assertGreaterEqual(gain, 0)

    def test_fog_takes_no_texture_from_the_surfaces_behind_it(self):
        for scene in SCENES:
            surfaces = np.minimum(render(scene, "reference"), 2)
            for visibility, least in (0, 100), (0.02, 57):
                light = 0.4 + visibility * surfaces
                high = np.dstack([light, render(scene, 64)[..., 3:]])
                found = psnr(self.upsample(shrunk(high, 2), high, "--denoise=off"), light)
                print(f"{scene}, visibility {visibility}: {found:.1f} dB")
                with self.subTest(scene=scene, visibility=visibility):
                    self.assertGreater(found, least)

    def test_smooth_light_is_no_worse_than_bilinear_before_any_surface(self):
        y, x = np.mgrid[:64, :96][..., None] * np.ones(3)
        light = 0.35 + 0.2 * np.sin(x / 12) * np.sin(y / 16)
        inner = np.s_[4:-4, 4:-4]
        for scene in SCENES:
            high = np.dstack([light, render(scene, 64)[..., 3:]])
            low = shrunk(high, 2)
            gain = psnr(self.upsample(low, high, "--denoise=off")[inner], light[inner])
            gain -= psnr(bilinear(low[..., :3], 2)[inner], light[inner])
            print(f"smooth light before {scene}: {gain:+.1f} dB")
            with self.subTest(scene):
                self.assertGreater(gain, 0)

    def test_an_edge_that_the_guides_show_is_not_taken_for_smooth_light_or_fog(self):
        y, x = np.mgrid[:256, :256][..., None]
        side = ((x + 0.13 * y) // 47 + (y - 0.21 * x) // 53) % 2
        for name, lights, albedos, least in (
            ("faint", (0.3, 0.4), (0.5, 0.5), 10),
            ("very faint", (0.3, 0.324), (0.5, 0.5), 6),
            ("fainter than its albedo", (0.3, 0.4), (0.1, 0.8), 10),
            ("of hue alone", ([0.5, 0.2, 0.1], [0.1, 0.2, 0.5]), (0.3, 0.6), 10),
        ):
            light, albedo = (np.where(side, *pair) * np.ones(3) for pair in (lights, albedos))
            normal = [0, 0, 1] + side * [0, 0.6, -0.2]
            high = shrunk(np.dstack([light * (1 + y / 4000), albedo, normal]), 4)
            low = shrunk(high, 2)
            gain = psnr(self.upsample(low, high, "--denoise=off"), high[..., :3])
            gain -= psnr(bilinear(low[..., :3], 2), high[..., :3])
            print(f"an edge {name}: {gain:+.1f} dB")
            with self.subTest(name):
                self.assertGreater(gain, least)

    def test_a_grey_texture_of_single_pixels_survives_denoising(self):
        albedo = self.random.uniform(0.2, 0.8, (96, 128, 1)) * np.ones(3)
        high = np.dstack([0.7 * albedo, albedo, np.broadcast_to([0, 0.6, 0.8], albedo.shape)])
        for power in 1000, 50:
            low = shrunk(high, 2)
            low[..., :3] *= self.random.gamma(power, 1 / power, (*low.shape[:2], 1))
            found = psnr(self.upsample(low, high), high[..., :3])
            print(f"noise of {power**-0.5:.0%}: {found:.1f} dB")
            with self.subTest(power):
                self.assertGreater(found, 35)

    def test_a_texture_that_is_put_back_hardly_changes_with_the_noise(self):
        albedo = self.random.uniform(0.35, 0.65, (96, 128, 1)) * np.ones(3)
        high = np.dstack([0.6 * albedo, albedo, np.broadcast_to([0, 0, 1], albedo.shape)])
        results = []
        for _ in range(2):
            low = shrunk(high, 2)
            low[..., :3] *= self.random.gamma(30, 1 / 30, (*low.shape[:2], 1))
            results.append(self.upsample(low, high))
        self.assertLess(np.std(results[0] - results[1]) / 0.3, 0.03)

    def test_noise_in_the_small_albedo_is_not_taken_for_texture(self):
        high = np.ones((96, 128, 1)) * [0.35, 0.35, 0.35, 0.5, 0.5, 0.5, 0, 0.6, 0.8]
        high[..., 3:6] *= self.random.normal(1, 0.01, (96, 128, 1))
        low = shrunk(high, 2)
        low[..., :6] *= self.random.normal(1, 0.1, (*low.shape[:2], 1))
        self.assertLess(np.std(self.upsample(low, high)) / 0.35, 0.025)

    def test_roughness_sharpens_patches_that_no_other_guide_shows(self):
        y, x = np.mgrid[:192, :192] - 96.0
        is_rough = np.sin((x + 0.3 * y) / 7) * np.sin((y - 0.3 * x) / 7) > 0
        width = np.where(is_rough, 120, 30)
        light = 900 / width**2 * np.exp(-(x * x + y * y) / width**2 / 2) + 0.01
        flat = np.broadcast_to([0.5, 0.5, 0.5, 0, 0, 1], (192, 192, 6))
        high = shrunk(np.dstack([light, light, light, flat, np.where(is_rough, 0.5, 0.25)]), 2)
        scores = [
            psnr(
                self.upsample(
                    shrunk(high, 2),
                    high,
                    "--denoise=off",
                    "--fov=20",
                    "--lobe-term",
                    term,
                    names=[*NAMES, "roughness"],
                ),
                high[..., :3],
            )
            for term in ("auto", "off")
        ]
        print(f"{scores[0]:.2f} dB with lobes, and {scores[1]:.2f} dB without")
        self.assertGreater(scores[0], scores[1] + 4)

    def test_a_round_highlight_has_a_round_rim(self):
        y, x = np.mgrid[:256, :256] - 127.3
        radius = np.hypot(x, y)
        light = 30 / (1 + (np.maximum(radius - 60, 0) / 5) ** 2) ** 2 + 0.02
        high = shrunk(
            np.dstack([light] * 3 + [np.broadcast_to([0.5, 0.5, 0.5, 0, 0, 1], (256, 256, 6))]), 4
        )
        rim = np.abs(shrunk(radius[..., None], 4)[..., 0] - 72) < 12
        errors = [
            np.std(
                (
                    linear_to_srgb(
                        self.upsample(shrunk(high, 2), high, "--denoise=off", "-f", name)
                    )
                    - linear_to_srgb(high[..., :3])
                )[rim]
            )
            for name in ("auto", "distribution")
        ]
        print(f"the rim strays by {errors[0]:.4f}, and by {errors[1]:.4f} by hand")
        self.assertLess(errors[0], 0.45 * errors[1])


if __name__ == "__main__":
    main()
