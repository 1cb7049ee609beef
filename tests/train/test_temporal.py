"""From the path tracer's clips to the network that weighs neighbouring frames."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from command import CommandCase
from harness import main
from test_scripts import DATA, TORCH_PYTHON

sys.path.append(str(DATA / "train"))
from model_file import read_model  # noqa: E402

HERE = Path(__file__).resolve().parent


class Temporal(CommandCase):
    def run_program(self, *words):
        done = subprocess.run([*map(str, words)], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def setUp(self):
        super().setUp()
        if not TORCH_PYTHON:
            print("skipped: there is no PyTorch, and LOBECL_TORCH_PYTHON is not set")
            self.skipTest("no PyTorch")
        words = "set --first 1 --length 9 --size 96x96 --samples 2 --reference 8 -o clips"
        self.run_program(os.environ["LOBECL_TRACE"], *words.split())

    def test_the_trainer_and_the_kernels_agree_on_the_shipped_weights(self):
        self.run_program(sys.executable, "-B", HERE.parent / "peers/clips.py", "clips", ".")
        self.run_program(TORCH_PYTHON, "-B", HERE / "temporal_result.py", "clips/1.json", "out.npy")
        expected = np.load(self.folder / "out.npy")
        self.succeeds("denoise", "1/in.#.exr", "-o", "out.#.exr", "--temporal", "--frames", "4")
        together, alone = (
            np.mean(np.abs(found[..., :3] - expected) / (expected + 0.05))
            for found in (self.pixels("out.4.exr"), self.denoise("1/in.4.exr"))
        )
        self.assertLess(together, 3e-3)
        self.assertGreater(alone, 1e-2)

    def test_training_changes_the_weights_and_keeps_the_shape(self):
        shipped = DATA / "weights/temporal.lobecl"
        words = "clips -o new.lobecl --steps 2 --batch 4 --side 32 --room 1"
        self.run_program(
            TORCH_PYTHON, "-B", DATA / "train/train_temporal.py", *words.split(), "--start", shipped
        )
        old, new = map(read_model, (shipped, self.folder / "new.lobecl"))
        self.assertEqual(old.operations, new.operations)
        change = np.abs(new.weights - old.weights)
        self.assertTrue(1e-6 < change.mean() < 1e-2, change.mean())


if __name__ == "__main__":
    main()
