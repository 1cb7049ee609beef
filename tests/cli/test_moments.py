"""The moments that accumulate keeps, and what statmc makes of them."""

import numpy as np
from harness import close, main
from scipy.stats import norm, t
from subframes import SubframeCase

MOMENTS = "moment1", "moment2", "moment3", "sample-count"


def moments_of(samples, weights=None):
    roots = np.sqrt(np.maximum(samples, 0), dtype=float)
    mean = np.average(roots, 0, weights)
    return [mean, *(np.average((roots - mean) ** power, 0, weights) for power in (2, 3))]


def as_published(samples, albedo, radius, corrects_skew=True, freedom=None):
    """Sakai et al.'s filter with a flat normal. Also the nearest that each pixel's tests come to
    their threshold, as a share of it."""
    n, height, width = samples.shape[:3]
    transformed = 2 * (np.sqrt(samples, dtype=float) - 1)
    variance = transformed.var(0, ddof=1)
    third = ((transformed - transformed.mean(0)) ** 3).mean(0)
    estimate = transformed.mean(0) + corrects_skew * third / (6 * variance * n)
    critical = t.ppf(norm.cdf(2.8), freedom or 2 * n - 2)
    y, x = np.mgrid[:height, :width]
    result, nearest = np.empty(samples.shape[1:]), np.empty((height, width))
    for at in np.ndindex(height, width):
        welch = (abs(estimate - estimate[at]) / np.sqrt((variance + variance[at]) / n)).max(2)
        distance = np.hypot(y - at[0], x - at[1])
        unlike = ((albedo - albedo[at]) ** 2).sum(2) / 0.02**2
        weights = np.exp(-((distance / 10) ** 2 + unlike) / 2) * (distance <= radius)
        result[at] = np.tensordot(weights * (welch < critical), samples.mean(0), 2)
        result[at] /= (weights * (welch < critical)).sum()
        nearest[at] = abs(welch / critical - 1)[distance <= radius].min()
    return result, nearest


class Moments(SubframeCase):
    def assert_moments(self, found, samples, weights):
        for name, expected in zip(MOMENTS, moments_of(samples, weights)):
            close(found[name], expected)
        count = np.sum(weights) ** 2 / np.sum(np.square(weights))
        close(found["sample-count"], np.full((*samples.shape[1:3], 1), count))

    def test_they_are_those_of_the_roots_under_the_shutter(self):
        pixels = np.stack([self.noise(4) ** 3 - 0.01 for _ in range(4)])
        names = self.save_series(pixels)
        for flags, weights in ([], [1] * 4), (["--shutter-open=1"], [0, 1, 2, 3]):
            found = self.accumulate(*names, "--moments", *flags)
            self.assert_moments(found, pixels[..., :3], weights)
        self.assertEqual([self.passes("out.exr")[name] for name in MOMENTS], [*MOMENTS])
        self.assertEqual(set(self.accumulate(*names)), {"", "variance"})
        self.assertEqual(set(self.accumulate(names[0], "--moments")), {""})

    def test_states_keep_them(self):
        pixels = np.stack([self.noise(3, 40, 300) ** 3 for _ in range(9)])
        names = self.save_series(pixels)
        for state, part in ("a", names[:3]), ("b", names[3:7]):
            self.succeeds("accumulate", *part, "--strata=3", "--moments", "--state", state)
        for flags in [], ["--max-memory=1M"]:
            self.assert_moments(self.accumulate("a", "b", *names[7:], *flags), pixels, [1] * 9)

    def test_states_with_and_without_them_do_not_mix(self):
        names, _ = self.series(4)
        self.succeeds("accumulate", *names[:2], "--strata=2", "--moments", "--state=with")
        self.succeeds("accumulate", *names[2:], "--strata=2", "--state=without")
        self.fails(["accumulate", "with", "without", "-o", "x.exr"], "without: ", "moments")
        self.fails(["accumulate", "without", "with", "-o", "x.exr"], "with: ", "has moments")
        self.fails(["accumulate", *names, "--state=without", "--moments"], "without moments")
        self.accumulate(*names, "--state=without", "--denoise", "-f", "statmc")

    def test_statmc_follows_the_paper(self):
        y, x, _ = np.indices((12, 16, 1))
        albedo = (0.5 + 0.01 * (y // 4)).repeat(3, 2)
        for count, doubt in (4, 0.01), (16, 0.001):
            samples = np.float32((0.1 + x / 8) ** 2 * self.random.gamma(0.2, 5, (count, 12, 16, 3)))
            layers = [*"RGB", *(f"albedo.{letter}" for letter in "RGB")]
            frames = [np.dstack([sample, albedo]) for sample in samples]
            names = self.save_series(frames, f"n{count}_{{:02}}.exr", names=layers)
            statmc = "-f", "statmc", "--radius=5"
            found = self.accumulate(*names, "--denoise", *statmc)[""]
            expected, nearest = as_published(samples, albedo, 5)
            decided = nearest > doubt  # our t is that near Student's
            self.assertGreater(decided.mean(), 0.5)
            close(found[decided], expected[decided], 1e-4)
            departure = {"freedom": 1e6} if count == 4 else {"corrects_skew": False}
            self.differ(found[decided], as_published(samples, albedo, 5, **departure)[0][decided])
            self.succeeds("accumulate", *names, "--moments", "-o", "mean.exr")
            close(self.denoise("mean.exr", *statmc), found, 0)
        lacking = "denoise", "mean.exr", "-o", "x.exr", "--moment2=none", *statmc
        self.says(self.lobecl(*lacking), "error: ", "lacks moment2")

    def test_statmc_converges_with_and_without_them(self):
        """On a fine pattern of light, which no guide shows."""
        y, x, _ = np.indices((32, 32, 1))
        truth = (0.4 + 0.25 * np.sin(x / 1.5) * np.sin(y / 2)).repeat(3, 2)
        for count in 4, 64:
            samples = truth * self.random.gamma(2, 0.5, (count, 32, 32, 3))
            names = self.save_series(samples, f"n{count}_{{:02}}.exr")
            self.succeeds("accumulate", *names, "--moments", "-o", "mean.exr")
            for flags in [], [f"--{name}=none" for name in MOMENTS]:
                clean = self.denoise("mean.exr", "-f", "statmc", *flags)
                errors = [np.mean((picture - truth) ** 2) for picture in (clean, samples.mean(0))]
                self.assertLess(*errors)


if __name__ == "__main__":
    main()
