"""The scripts in data/train/, from a folder of renders to a model that the command loads.

Training needs PyTorch, in this interpreter or in one that LOBECL_TORCH_PYTHON names.
"""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from command import CommandCase
from harness import main, read_image

DATA = Path(__file__).resolve().parents[2] / "data"
SAMPLE, REFERENCE = DATA / "samples/studio.exr", DATA / "samples/studio.reference.exr"
TRAINER_RESULT = Path(__file__).resolve().with_name("trainer_result.py")
UPSAMPLER_RESULT = TRAINER_RESULT.with_name("upsampler_result.py")
TORCH_PYTHON = os.environ.get("LOBECL_TORCH_PYTHON") or (
    importlib.util.find_spec("torch") and sys.executable
)


def rgb(path):
    spec, pixels = read_image(path)
    names = [name.removeprefix("ViewLayer.Combined.") for name in spec.channelnames]
    return pixels[..., [names.index(channel) for channel in "RGB"]]


class Scripts(CommandCase):
    def setUp(self):
        super().setUp()
        (self.folder / "pairs").mkdir()
        shutil.copy(SAMPLE, self.folder / "pairs/my shot.4.exr")
        shutil.copy(REFERENCE, self.folder / "pairs/my shot.reference.exr")

    def run_script(self, name, *words, python=sys.executable, preload=""):
        options = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        return subprocess.run(
            [python, "-B", DATA / "train" / name, *map(str, words)],
            cwd=self.folder,
            env=os.environ | {"LD_PRELOAD": preload, "ASAN_OPTIONS": options},
            capture_output=True,
            text=True,
        )

    def import_pairs(self):
        words = os.environ["LOBECL_FIT"], "pairs", "-o", "scenes"
        return self.run_script("import_pairs.py", *words, preload=os.getenv("LOBECL_PRELOAD", ""))

    def test_pairs_become_tiles_with_their_guides(self):
        done = self.import_pairs()
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(len(list(self.folder.glob("scenes/*.json"))), 3 * 2)
        last = self.folder / "scenes/my shot.4.exr.88_256.json"
        guides = json.loads(last.read_text())["guides"]
        self.assertLessEqual({"albedo", "normal", "depth", "lobe", "diffuse"}, set(guides))
        self.assertNotIn("variance", guides)
        noisy = np.load(last.with_suffix(".npy"))[0, :3].astype(float)
        clean = np.load(last.with_suffix(".reference.npy"))[:3].astype(float)
        exposure = noisy.sum() / rgb(SAMPLE)[88:, 256:].sum()
        for tile, path in (noisy, SAMPLE), (clean, REFERENCE):
            expected = exposure * rgb(path)[88:, 256:].transpose(2, 0, 1)
            np.testing.assert_allclose(tile, expected, rtol=2e-3, atol=1e-6)

    def test_a_render_without_a_reference_is_named(self):
        shutil.copy(SAMPLE, self.folder / "pairs/other.exr")
        done = self.import_pairs()
        self.assertNotEqual(done.returncode, 0)
        self.says(done, "other.exr has no reference")
        self.assertFalse((self.folder / "scenes").exists())

    def with_torch(self, name, *words):
        if not TORCH_PYTHON:
            print("skipped: there is no PyTorch, and LOBECL_TORCH_PYTHON is not set")
            self.skipTest("no PyTorch")
        done = self.run_script(name, *words, python=TORCH_PYTHON)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_the_trainer_and_the_kernels_agree_on_the_shipped_weights(self):
        spec, pixels = read_image(SAMPLE)
        pixels, names = pixels[60:188, 120:248], list(spec.channelnames)
        self.save("pairs/my shot.reference.exr", rgb(REFERENCE)[60:188, 120:248], list("RGB"))
        models = [DATA / f"weights/{quality}.lobecl" for quality in ("fast", "balanced", "high")]
        models.append(DATA.parent / "tests/cli/version1.lobecl")
        for passes in ["Combined"], ["Combined", "Albedo", ".Normal"], ["ViewLayer"]:
            kept = [name for name in names if any(word in name for word in passes)]
            self.save("pairs/my shot.4.exr", pixels[..., list(map(names.index, kept))], kept)
            self.import_pairs()
            scene = "scenes/my shot.4.exr.0_0.json"
            noisy = np.load(self.folder / scene.replace(".json", ".npy"))[0, :3]
            exposure = noisy.sum(dtype=float) / rgb(self.folder / "pairs/my shot.4.exr").sum()
            for model in models:
                with self.subTest(passes=passes, model=model.name):
                    self.with_torch(TRAINER_RESULT, scene, model, "result.npy")
                    expected = np.load(self.folder / "result.npy")
                    found = exposure * self.denoise("pairs/my shot.4.exr", "--model", model)
                    errors = np.abs(found[..., :3] - expected) / (expected + 0.05)
                    # Scenes are stored as halves, and so is the command's result.
                    self.assertLess(np.sqrt(np.mean(errors**2)), 1e-3)

    def test_the_trainer_and_the_kernels_agree_on_the_shipped_upsampler(self):
        spec, large = read_image(SAMPLE)
        names = list(spec.channelnames)
        large[..., names.index("ViewLayer.Combined.A")] = 1
        rows, columns = (((np.arange(n) + 0.5) * 1.6).astype(int) for n in (135, 240))
        small = large[rows][:, columns]
        self.save("small.exr", small, names)
        np.savez(self.folder / "given.npz", small=small, large=large, names=names)
        # Importing tells the exposure that the library finds.
        self.save("pairs/my shot.4.exr", rgb(self.folder / "small.exr"), list("RGB"))
        self.save("pairs/my shot.reference.exr", rgb(self.folder / "small.exr"), list("RGB"))
        self.import_pairs()
        tile = np.load(self.folder / "scenes/my shot.4.exr.0_0.npy")[0, :3]
        exposure = tile.sum(dtype=float) / rgb(self.folder / "small.exr")[:128, :128].sum()
        words = "upsample", "small.exr", "--guide", SAMPLE, "-o", "out.exr", "--denoise=off"
        for lobes in "auto", "off":
            with self.subTest(lobes):
                camera = SAMPLE.with_suffix(".json")
                self.with_torch(
                    UPSAMPLER_RESULT, "given.npz", camera, exposure, lobes, "result.npy"
                )
                expected = np.load(self.folder / "result.npy")
                self.succeeds(*words, "--emission=none", "--camera", camera, "--lobe-term", lobes)
                errors = np.abs(exposure * self.pixels("out.exr")[..., :3] - expected)
                self.assertLess(np.sqrt(np.mean((errors / (expected + 0.05)) ** 2)), 1e-3)

    def test_training_improves_an_upsampler(self):
        self.import_pairs()
        # A scene of this name is held out.
        for path in list(self.folder.glob("scenes/*.json")):
            facts = json.loads(path.read_text())
            held_out = {"scene": "held out 4"} if "0_0" in path.name else {}
            path.write_text(json.dumps(facts | {"scene": "a"} | held_out))
        # The rate rises for 200 steps, so a shorter run gains too little to tell from chance.
        words = "scenes", "-o", "up.lobecl", "--steps", 400, "--batch", 3, "--store", 64
        report = self.with_torch("train_upsampler.py", *words)
        scores = [float(score) for score in re.findall(r"([\d.]+) dB held out", report)]
        self.assertGreater(scores[-1], scores[0] + 0.2)

    def test_a_run_goes_on_from_its_checkpoint(self):
        self.import_pairs()
        words = "train.py", "scenes", "-o", "models", "--batch", 1
        self.with_torch(*words, "--quality", "fast", "--steps", 2)
        before = self.denoise("in.exr", "--model", "models/fast.lobecl")
        report = self.with_torch(*words, "--resume", "--steps", 3)
        self.assertRegex(report, r"100%, step 3, .*fast")
        self.assertNotIn("balanced", report)
        # One small step changes the picture, but far less than new weights would.
        after = self.denoise("in.exr", "--model", "models/fast.lobecl")
        self.assertTrue(0 < np.abs(after - before).mean() < 0.01 * before.mean())

    def test_pruning_gives_a_smaller_model_that_still_denoises(self):
        self.assertEqual(self.import_pairs().returncode, 0)
        shipped = DATA / "weights/fast.lobecl"
        words = "scenes -o narrow.lobecl --widths 8 16 32 24 16 --steps 25 --batch 1"
        self.with_torch("prune.py", shipped, *words.split())
        self.assertLess(
            (self.folder / "narrow.lobecl").stat().st_size, 0.8 * shipped.stat().st_size
        )
        before, after = (
            np.mean((np.sqrt(image.clip(0, 1)) - np.sqrt(rgb(REFERENCE).clip(0, 1))) ** 2)
            for image in (rgb(SAMPLE), self.denoise(SAMPLE, "--model", "narrow.lobecl")[..., :3])
        )
        self.assertLess(after, 0.25 * before)

    def test_training_improves_a_model_that_the_command_loads(self):
        self.import_pairs()

        def error_after(*length):
            words = "scenes", "-o", "models", "--quality", "fast", "--batch", 6, *length
            self.with_torch("train.py", *words)
            result = self.denoise(SAMPLE, "--model", "models/fast.lobecl")[..., :3]
            return np.mean((np.sqrt(result.clip(0, 1)) - np.sqrt(rgb(REFERENCE).clip(0, 1))) ** 2)

        untrained = error_after("--steps", 1, "--rate", 1e-9)
        share = error_after("--steps", 160, "--rate", 0.06) / untrained
        print(f"{share:.2f} of the error is left")
        self.assertLess(share, 0.7)


if __name__ == "__main__":
    main()
