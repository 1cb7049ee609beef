"""Quality with default options on the real renders under LOBECL_SHARED, by its own scoring tool."""

import functools
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

from harness import main

SCORE = Path(os.environ.get("LOBECL_SHARED", ".")) / "tools/score.py"
LEAST_MEAN_PSNR = {
    ("geometry", "spp4"): 28.0,
    ("lobe", "spp4"): 28.0,
    ("distribution", "spp4"): 29.5,
    ("distribution", "spp64"): 36.5,
}


@functools.cache
def scores(name, job):
    """By scene and "mean", then by denoiser."""
    denoise = [sys.argv[1], "denoise", "{in}", "-o", "{out}", "--filter", name]
    return json.loads(
        subprocess.check_output([sys.executable, SCORE, "--json", job, "--", *denoise])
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

    def test_distribution_harms_no_clean_render(self):
        for scene, row in scores("distribution", "spp64").items():
            with self.subTest(scene):
                self.assertGreaterEqual(row["ours"]["psnr"], row["input"]["psnr"])

    def test_lobe_against_geometry(self):
        for scene, lead in ("mean", 0), ("plates", 0.5):
            with self.subTest(scene):
                gained = psnr("lobe", "spp4", scene) - psnr("geometry", "spp4", scene)
                self.assertGreaterEqual(gained, lead)


if __name__ == "__main__":
    if not SCORE.is_file():
        print("skipped: LOBECL_SHARED names no folder that holds tools/score.py")
        sys.exit(77)
    main()
