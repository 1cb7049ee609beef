"""The smoothers and baselines as users meet them, and the list of filters."""

import json

import numpy as np
from command import DENOISE, CommandCase, layer, listed_in_help
from harness import close, main

SMOOTHERS = ["gaussian", "anisotropic", "tv", "neighbourhood", "nlmeans"]


def roughness_of(picture):
    return np.abs(np.diff(np.log1p(picture[..., :3]), axis=1)).mean()


class Variants(CommandCase):
    def test_gaussian_of_colour_alone_is_the_textbook_blur(self):
        color = self.noise(3, 20, 31)
        self.save("color.exr", color)
        blurs = []
        for size, sigma in (20, 1.0), (31, 2.0):
            steps = np.subtract.outer(np.arange(size), np.arange(size))
            weights = np.exp(-(steps**2) / (2 * sigma**2)) * (abs(steps) <= 3 * sigma)
            blurs.append(weights / weights.sum(axis=1, keepdims=True))
        result = self.denoise("color.exr", "-f", "gaussian", "--sigma-x", 2, "--sigma-y", 1)
        close(result, np.einsum("ay,bx,yxc->abc", *blurs, color), 1e-5)

    def test_diffusion_keeps_the_mean(self):
        color = self.noise(3, 20, 31) ** 4
        self.save("color.exr", color)
        result = self.denoise("color.exr", "-f", "anisotropic", "--iterations", 40, "--fade=off")
        close(result.mean(axis=(0, 1)), color.mean(axis=(0, 1)), 1e-5)

    def test_fading_keeps_the_detail_of_a_nearly_clean_frame(self):
        y, x, _ = np.indices((40, 40, 1))
        clean = np.where((x % 13 < 2) & (y % 13 < 2), 0.33, 0.3).repeat(3, 2)
        self.save("spots.exr", np.float32(clean + 0.004 * (self.noise(3, 40, 40) - 0.5)))
        for name in *SMOOTHERS, "statmc":
            flags = ["spots.exr", "-f", name, *(["--strength=10"] if name in SMOOTHERS else [])]
            faded, plain = (
                np.std(self.denoise(*flags, "--fade", fade) - clean) for fade in ("on", "off")
            )
            self.assertLess(faded, plain, name)

    def test_each_smoother_is_a_filter_and_serves_distribution(self):
        pictures = [self.denoise("in.exr", "-f", "distribution")]
        for name in SMOOTHERS:
            pictures.append(self.denoise("in.exr", "-f", name))
            pictures.append(self.denoise("in.exr", "-f", "distribution", "--smoother", name))
        for index, picture in enumerate(pictures):
            self.assertLess(roughness_of(picture), roughness_of(layer("Combined")))
            for other in pictures[:index]:
                self.differ(picture, other)

    def test_options_that_would_do_nothing_are_refused(self):
        distribution = [*DENOISE, "-f", "distribution", "--iterations", 3]
        self.fails(distribution, "iterations", "--smoother")
        self.fails([*distribution, "--smoother", "nlmeans"], "iterations", "nlmeans")
        self.fails([*DENOISE, "-f", "svgf", "--iterations", 7], "at most 6")
        self.fails([*DENOISE, "-f", "statmc", "--radius", 33], "at most 32")
        self.fails(["upsample", "in.exr", "-g", "in.exr", "-o", "o.exr", "-f", "tv"], "tv", "lobe")

    def test_the_list_has_every_filter_and_its_defaults_hold(self):
        listed = json.loads(self.succeeds("filters", "--json").stdout)["filters"]
        self.assertEqual([item["name"] for item in listed], listed_in_help("Filters"))
        text = self.succeeds("filters").stdout
        for item in listed:
            self.assertIn(self.succeeds("filters", item["name"]).stdout, text)
        svgf = next(item for item in listed if item["name"] == "svgf")
        flags = [f"--{option['name']}={option['default']}" for option in svgf["options"]]
        self.assertIn("--phi-normal=128", flags)
        flags.remove("--temporal-radius=3")  # refused without --temporal
        close(self.denoise("in.exr", "-f", "svgf", *flags), self.denoise("in.exr", "-f", "svgf"))
        self.fails(["filters", "blur"], "unknown filter 'blur'")


if __name__ == "__main__":
    main()
