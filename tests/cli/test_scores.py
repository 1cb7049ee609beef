"""Quality on the real renders under LOBECL_SHARED, by its own scoring tool."""

import functools
import itertools
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from command import linear_to_srgb
from harness import Case, main, read_image

SHARED = Path(os.environ.get("LOBECL_SHARED", "."))
SCORE = SHARED / "tools/score.py"
JOBS = "spp4", "spp64"
QUALITIES = "fast", "balanced", "high"
CONVERGING = (
    *("distribution", "geometry", "lobe", "svgf", "statmc"),
    *("gaussian", "anisotropic", "tv", "neighbourhood", "nlmeans"),
)
LEAST_MEAN_PSNR = {
    ("geometry", "spp4"): 28.0,
    ("lobe", "spp4"): 28.0,
    ("distribution", "spp4"): 29.5,
    ("distribution", "spp64"): 36.5,
}


@functools.cache
def scores(name, job, *flags, scenes="scenes"):
    """By scene and "mean", then by denoiser."""
    command = ["upsample", "--guide", "{guide}"] if job == "upsample" else ["denoise"]
    denoise = [sys.argv[1], *command, "{in}", "-o", "{out}", "--filter", name, *flags]
    return json.loads(
        subprocess.check_output(
            [sys.executable, SCORE, "--scenes", SHARED / scenes, "--json", job, "--", *denoise]
        )
    )


def psnr(name, job, scene="mean"):
    return scores(name, job)[scene]["ours"]["psnr"]


class Scores(unittest.TestCase):
    def test_mean_psnr(self):
        for case, least in LEAST_MEAN_PSNR.items():
            with self.subTest(case):
                print(*case, f"{psnr(*case):.2f} dB")
                self.assertGreaterEqual(psnr(*case), least)

    def test_mean_energy(self):
        for case in LEAST_MEAN_PSNR:
            with self.subTest(case):
                self.assertAlmostEqual(scores(*case)["mean"]["ours"]["energy"], 1, delta=0.03)

    def test_no_filter_harms_a_clean_render(self):
        for name in CONVERGING:
            for scene, row in scores(name, "spp64").items():
                with self.subTest(f"{name} {scene}"):
                    self.assertGreaterEqual(row["ours"]["psnr"], row["input"]["psnr"])

    def test_lobe_against_geometry(self):
        for scene, lead in ("mean", 0.15), ("plates", 0.5), ("glass", 0.1), ("spaceship", 0.5):
            with self.subTest(scene):
                gained = psnr("lobe", "spp4", scene) - psnr("geometry", "spp4", scene)
                self.assertGreaterEqual(gained, lead)


class Upsampling(unittest.TestCase):
    def test_the_network_is_well_ahead_of_oidn(self):
        for scenes in "scenes", "frames":
            for scene, row in scores("auto", "upsample", scenes=scenes).items():
                with self.subTest(f"{scenes} {scene}"):
                    lead = row["ours"]["psnr"] - row["oidn-albedo"]["psnr"]
                    self.assertGreaterEqual(lead, 1.5 if scene == "mean" else 0)
                    self.assertGreaterEqual(row["ours"]["psnr"], row["oidn-bicubic"]["psnr"])

    def test_ahead_of_oidn_and_bicubic(self):
        row = scores("lobe", "upsample")["mean"]
        self.assertGreaterEqual(row["ours"]["psnr"] - row["oidn-bicubic"]["psnr"], 1.5)

    def test_behind_no_peer_on_any_scene(self):
        for scene, row in scores("lobe", "upsample").items():
            with self.subTest(scene):
                peer = max(peer["psnr"] for name, peer in row.items() if name != "ours")
                self.assertGreaterEqual(row["ours"]["psnr"] - peer, 1 if scene == "mean" else 0)

    def test_lobe_against_geometry(self):
        gained = psnr("lobe", "upsample", "plates") - psnr("geometry", "upsample", "plates")
        self.assertGreaterEqual(gained, 0.3)


class Subframes(Case):
    def accumulate(self, files, *flags):
        out = self.folder / "out.exr"
        subprocess.run([sys.argv[1], "accumulate", *files, "-o", out, *flags], check=True)
        return out

    def test_the_mean_and_its_denoising(self):
        scene = SHARED / "scenes/desks"
        files = sorted(scene.glob("subframes/*.exr"))
        mean = np.mean([read_image(path)[1] for path in files], 0, np.float64)
        np.testing.assert_allclose(read_image(self.accumulate(files))[1][..., :3], mean, 1e-6, 1e-6)
        exposure = json.loads((scene / "scene.json").read_text())["exposure"]
        reference = displayed(scene / "reference.exr", exposure)
        plain, denoised = (
            np.mean((displayed(self.accumulate(files, *flags), exposure) - reference) ** 2)
            for flags in ([], ["--denoise", "--quiet"])
        )
        self.assertLess(denoised, plain)


def auto_scores(quality, job):
    return scores("auto", job, "--quality", quality)


def displayed(path, exposure):
    spec, pixels = read_image(path)
    return linear_to_srgb(exposure * pixels[..., [spec.channelnames.index(c) for c in "RGB"]])


class Auto(Case):
    def assert_lead(self, quality, least, measure="psnr", scene="mean"):
        """Over the better of Open Image Denoise's modes."""
        for job in JOBS:
            with self.subTest(f"{scene} {job}"):
                row = auto_scores(quality, job)[scene]
                lead = row["ours"][measure] - max(row["oidn"][measure], row["oidn-fast"][measure])
                print(f"{quality} {job} {scene} {measure}: {lead:+.3f}")
                self.assertGreaterEqual(lead, least)

    def test_fast_is_near_oidn(self):
        self.assert_lead("fast", -0.8)

    def test_balanced_is_level_with_oidn(self):
        self.assert_lead("balanced", 0)

    def test_high_is_ahead_of_oidn(self):
        self.assert_lead("high", 0.5)

    def test_balanced_is_level_in_ssim(self):
        """To the three decimals that the scoring tool prints."""
        self.assert_lead("balanced", -0.0005, measure="ssim")

    def test_balanced_is_far_behind_on_no_scene(self):
        for scene in auto_scores("balanced", JOBS[0]):
            self.assert_lead("balanced", -0.7, scene=scene)

    def test_balanced_keeps_the_energy(self):
        for job in JOBS:
            with self.subTest(job):
                energy = auto_scores("balanced", job)["mean"]["ours"]["energy"]
                self.assertAlmostEqual(energy, 1, delta=0.02)

    def test_no_result_is_worse_than_its_input(self):
        for quality, job in itertools.product(QUALITIES, JOBS):
            for scene, row in auto_scores(quality, job).items():
                with self.subTest(f"{quality} {job} {scene}"):
                    self.assertGreaterEqual(row["ours"]["psnr"], row["input"]["psnr"])

    def test_a_reference_comes_back_within_its_own_noise_or_45_db(self):
        scenes = sorted(SHARED.glob("scenes/*/scene.json"))
        self.assertTrue(scenes)
        for quality, path in itertools.product(QUALITIES, scenes):
            with self.subTest(f"{quality} {path.parent.name}"):
                scene = json.loads(path.read_text())
                given, result = path.with_name("reference.exr"), self.folder / "out.exr"
                denoise = [sys.argv[1], "denoise", given, "-o", result, "--quality", quality]
                subprocess.run([*denoise, "--quiet"], check=True)
                change = displayed(result, scene["exposure"]) - displayed(given, scene["exposure"])
                # The smallest network takes some foliage for noise: see docs/benchmarks.md.
                enough = 42 if quality == "fast" else 45
                least = min(scene["reference"]["estimated_psnr_vs_truth_db"], enough)
                self.assertGreaterEqual(-10 * np.log10(np.mean(change**2)), least)


if __name__ == "__main__":
    if not SCORE.is_file():
        print("skipped: LOBECL_SHARED names no folder that holds tools/score.py")
        sys.exit(77)
    main()
