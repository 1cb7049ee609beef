"""lobecl compare on sequences and upsampling jobs, and with Open Image Denoise."""

import csv
import ctypes.util
import json
import os
import sys
import unittest
from pathlib import Path

import numpy as np
from command import small_render
from comparing import COMPARE, CompareCase
from harness import main

INTEL = os.environ.get("LOBECL_OIDN_LIBRARY") or ctypes.util.find_library("OpenImageDenoise")
DROP_INS = list(Path(sys.argv[1]).parents[1].glob("*/lobecl-oidn/libOpenImageDenoise.so.2"))


class Sequences(CompareCase):
    def setUp(self):
        super().setUp()
        self.save_sequence(range(1, 5))

    def test_figures_are_those_of_denoise_and_metrics(self):
        shared = ["--temporal-radius=1", "--frames=2-4"]
        filters = "--filters=gaussian,gaussian:temporal=on"
        results = self.compare("in.#.exr", "-r", "reference.exr", filters, *shared)
        self.succeeds("denoise", "in.#.exr", "-o", "t.#.exr", "-fgaussian", "--temporal", *shared)
        noisy, alone, temporal = results["results"]
        for row, files in (noisy, "in.#.exr"), (temporal, "t.#.exr"):
            expected = self.metrics(files, "reference.exr", "--frames=2-4")
            self.assertEqual([frame["frame"] for frame in row["frames"]], [2, 3, 4])
            for own, other in zip([row, *row["frames"]], [expected, *expected.pop("frames")]):
                for key, value in other.items():
                    self.assertAlmostEqual(own[key], value, delta=2e-3, msg=key)
        self.assertLess(temporal["flicker"], alone["flicker"])
        self.assertLess(alone["flicker"], noisy["flicker"])
        with (self.folder / "out/frames.csv").open(newline="") as file:
            lines = list(csv.DictReader(file))
        self.assertEqual([line["frame"] for line in lines], list("234") * 3)
        self.assertAlmostEqual(float(lines[-1]["flicker"]), temporal["frames"][-1]["flicker"])

    def test_folders_some_references_and_a_sweep_by_flicker(self):
        for number in 3, 4:
            self.save(f"ref.{number}.exr", self.reference)
        flags = ["--inputs=in.#.exr", "-r", "ref.#.exr", "--filters=gaussian", "--metrics=psnr"]
        results = self.compare(".", *flags, "--sweep=strength=0.1,2", "--best-by=flicker")
        self.assertEqual(results["sweeps"][0]["best"]["options"], {"strength": 2})
        keys = [
            set(frame) - {"device_ms", "total_ms"} for frame in results["results"][-1]["frames"]
        ]
        self.assertEqual(keys[1:], [{"frame"}, {"frame", "psnr"}, {"frame", "psnr", "flicker"}])

    def test_faults(self):
        sequence = ["compare", "in.#.exr", "-o", "out", "--filters=gaussian"]
        self.fails([*COMPARE, "--temporal"], "needs a sequence")
        self.fails([*COMPARE, "--frames=1-2"], "is for a sequence")
        self.fails([*sequence, "--frames=4-5"], "in.5.exr")
        self.fails([*sequence, "--frames=2-1"], "'2-1'")
        self.fails([*sequence, "-r", "ref.#.exr"], "ref.#.exr has none")
        self.fails([*sequence, "--filters=tv:temporal=yes"], "'yes'")
        self.save("in.5.exr", self.noise(3))
        self.fails(sequence, "frame 5", "size")


class Upsampling(CompareCase):
    def setUp(self):
        super().setUp()
        pixels, names = small_render()
        self.save("half.exr", pixels[::2, ::2], names)

    def test_figures_are_those_of_upsample_and_metrics(self):
        # The albedo fits only the guide.
        self.save("albedo.exr", self.reference)
        job = ["half.exr", "--guide=in.exr", "--albedo=albedo.exr"]
        self.succeeds("upsample", *job, "-o", "up.exr", "-f", "geometry", "--denoise=off")
        results = self.compare(*job, "-r", "reference.exr", "--filters=geometry:denoise=off")
        for key, value in self.metrics("up.exr", "reference.exr").items():
            self.assertAlmostEqual(results["results"][1][key], value, delta=2e-3, msg=key)
        self.assertGreater(results["results"][1]["device_ms"], 0)
        self.fails(["compare", *job, "-o", "out", "--filters=tv"], "does not upsample")
        self.fails(["compare", *job, "-o", "out", "-r", "half.exr"], "32x18", "64x36")

    def test_the_input_is_enlarged_in_place(self):
        """A cubic reproduces a ramp, so a shift by part of a pixel would show."""
        for name, step in ("small.exr", 2), ("large.exr", 1):
            y, x = (np.mgrid[: 60 // step, : 80 // step] + 0.5) * step
            self.save(name, np.dstack([np.expm1(x / 120), np.expm1(y / 90), 0 * x]))
        job = ["small.exr", "-g", "large.exr", "-r", "large.exr", "--metrics=psnr"]
        results = self.compare(*job, "--filters=geometry:denoise=off")
        self.assertGreater(results["results"][0]["psnr"], 50)


class OpenImageDenoise(CompareCase):
    def test_a_missing_or_wrong_library_is_named(self):
        oidn = [*COMPARE, "--filters=oidn", "--oidn-library"]
        self.fails([*oidn, "./absent.so"], "absent.so", "install Open Image Denoise")
        self.fails([*oidn, ctypes.util.find_library("z")], "is not Open Image Denoise")
        self.fails([*COMPARE, "--filters=oidn:beta=1"], "no option 'beta'")

    @unittest.skipUnless(DROP_INS, "the drop-in is not built")
    def test_our_drop_in_is_not_taken_for_intels(self):
        self.environment["LD_LIBRARY_PATH"] = str(DROP_INS[0].parent)
        self.fails([*COMPARE, "--filters=oidn"], "lobecl's own drop-in")

    def compare_with_intels(self, *words):
        if not INTEL:
            self.skipTest("LOBECL_OIDN_LIBRARY does not name Intel's library")
        if folder := os.path.dirname(INTEL):
            self.environment["LD_LIBRARY_PATH"] = folder  # for a C++ runtime of its own
        return self.compare(*words, "--oidn-library", INTEL)

    def test_in_upsampling_it_gets_the_large_textures(self):
        albedo = self.random.uniform(0.2, 0.8, (48, 64, 3)).astype("f4")
        small = albedo.reshape(24, 2, 32, 2, 3).mean(axis=(1, 3))
        names = [*"RGB", "albedo.R", "albedo.G", "albedo.B"]
        for name, texture in ("small.exr", small), ("large.exr", albedo):
            self.save(name, np.dstack([0.5 * texture, texture]), names)
        job = ["small.exr", "-g", "large.exr", "-r", "large.exr", "--metrics=psnr"]
        plain, denoised = self.compare_with_intels(*job, "--filters=oidn")["results"]
        self.assertGreater(denoised["psnr"], plain["psnr"] + 6)

    def test_three_modes(self):
        flags = ["-r", "reference.exr", "--filters=oidn-fast,oidn,oidn-best"]
        results = self.compare_with_intels("in.exr", *flags)
        noisy, *modes = results["results"]
        self.assertEqual(len({row["psnr"] for row in modes}), 3)
        for row in modes:
            self.assertGreater(row["psnr"], noisy["psnr"])
            self.assertGreaterEqual(row["total_ms"], row["device_ms"])
        self.assertIn('"prefilter": "on"', json.dumps(results["filters"][2]))


if __name__ == "__main__":
    main()
