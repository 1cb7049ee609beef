"""Other people's programs, unchanged, on the drop-in. Each case skips if its program is absent."""

import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from command import CommandCase, linear_to_srgb
from harness import read_image

SKIPPED = 77
TOOLS = Path(os.environ["LOBECL_OIDN_TOOLS"])
BPY = os.environ["LOBECL_BPY_PYTHON"]


@unittest.skipUnless(
    shutil.which(TOOLS / "oidnTest"), "LOBECL_OIDN_TOOLS names no folder with Intel's oidnTest"
)
class Intel(CommandCase):
    def test_oidn_test(self):
        # The cases that are left out take minutes on a CPU, or compare times.
        cases = "~[multi_filter]~[inplace_filter]~[async_filter]~[progress]"
        done = self.succeeds("as-oidn", "--verbose", TOOLS / "oidnTest", cases)
        self.assertIn("All tests passed", done.stdout)
        self.says(done, "lobecl: denoised color")

    def test_oidn_benchmark(self):
        flags = ["--size", "64", "48", "-n", "1", "--type", "half", "--buffer", "devicecopy"]
        done = self.succeeds("as-oidn", "--verbose", TOOLS / "oidnBenchmark", *flags)
        self.assertRegex(done.stdout, r"(?s)RT\.hdr_alb_nrm.* msec/image.*RTLightmap.* msec/image")
        self.says(done, "lobecl: denoised color of 64x48")


@unittest.skipUnless(shutil.which(BPY), "LOBECL_BPY_PYTHON names no interpreter with bpy")
class Blender(CommandCase):
    def render(self, launcher, samples, *kinds):
        """The pictures as they are shown, and the messages."""
        script = Path(__file__).with_name("render.py")
        words = [*launcher, BPY, "-B", script, "160", "120", str(samples), *kinds]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        pictures = [read_image(self.folder / f"{kind}.exr")[1][..., :3] for kind in kinds]
        return linear_to_srgb(np.array(pictures)), done.stderr

    def test_the_tick_and_the_node_are_as_good_as_with_intels_library(self):
        reference, _ = self.render([], 512, "noisy")
        ours, messages = self.render([sys.argv[1], "as-oidn", "-v"], 32, "tick", "node")
        theirs, _ = self.render([], 32, "tick", "node")
        self.assertEqual(messages.count("denoised color of 160x120 at quality high"), 2)
        errors = np.mean((np.array([ours, theirs]) - reference) ** 2, axis=(2, 3, 4))
        print("PSNR of the tick and the node, ours and then Intel's:", -10 * np.log10(errors))
        np.testing.assert_array_less(*errors)


if __name__ == "__main__":
    result = unittest.main(argv=[sys.argv[0], "-v", *sys.argv[2:]], exit=False).result
    all_skipped = len(result.skipped) == result.testsRun
    sys.exit(SKIPPED if all_skipped else not result.wasSuccessful())
