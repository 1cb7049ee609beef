"""Each quality keeps its scores on small renders that it was not trained on.

Beside the sample, they are seeds 900000, 900005 and 900007 of
`lobecl-trace set --size 96x64 --frame 400-1920 --samples 4,64 --reference 1536`, exposed.
The test prints its scores, from which renders/scores.json is renewed after training.
"""

import json
from pathlib import Path

import numpy as np
from command import SAMPLE, CommandCase
from harness import main, read_image
from scipy.ndimage import gaussian_filter
from test_sample import beauty, psnr

RENDERS = Path(__file__).resolve().with_name("renders")
NAMES = "window", "floor", "tiles"
ALLOWED_LOSS_DB = 0.2
SCORES = json.loads((RENDERS / "scores.json").read_text())


def splatted(pixels):
    return gaussian_filter(pixels, (0.55, 0.55, 0), mode="nearest")


class Renders(CommandCase):
    def score(self, quality, samples, channels=9, alter=np.asarray):
        """The mean PSNR."""
        scores = []
        for name in NAMES:
            spec, pixels = read_image(RENDERS / f"{name}.{samples}.exr")
            self.save("in.exr", alter(pixels[..., :channels]), spec.channelnames[:channels])
            result = self.denoise("in.exr", "--quality", quality)
            scores.append(psnr(result, alter(beauty(RENDERS / f"{name}.reference.exr"))))
        return np.mean(scores)

    def test_no_score_falls(self):
        reference = beauty(SAMPLE.with_suffix(".reference.exr"))
        for quality, expected in SCORES.items():
            found = {
                "4 samples": self.score(quality, 4),
                "64 samples": self.score(quality, 64),
                "colour alone": self.score(quality, 4, channels=3),
                "splatted": self.score(quality, 4, alter=splatted),
                "sample": psnr(self.denoise(SAMPLE, "--quality", quality)[..., :3], reference),
            }
            print(json.dumps({quality: {job: round(float(x), 2) for job, x in found.items()}}))
            for job, score in found.items():
                with self.subTest(quality=quality, job=job):
                    self.assertGreaterEqual(score, expected[job] - ALLOWED_LOSS_DB)


if __name__ == "__main__":
    main()
