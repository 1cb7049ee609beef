"""Drivers and devices that differ from those on which the library has been run."""

import os

import numpy as np
from command import DENOISE, SAMPLE
from harness import main
from machine import MachineCase


class Quirks(MachineCase):
    def setUp(self):
        super().setUp()
        self.environment["LOBECL_CACHE_DIR"] = ""

    def uses_local_memory(self, *words):
        sources = self.sources(*DENOISE, *words)
        return any("#define TILED 1" in text or "#define LOCAL_WEIGHTS" in text for text in sources)

    def test_a_fill_that_needs_an_event(self):
        self.use("gpu+lax-fill")
        self.assertFalse(self.denoise("in.exr")[..., :3].any())

    def test_local_memory_that_is_global_is_not_used(self):
        self.assertTrue(self.uses_local_memory())
        self.use("gpu+global-local")
        self.assertFalse(self.uses_local_memory())
        self.assertTrue(self.uses_local_memory("--schedule", "tiled"))

    def test_rusticl_calls_all_local_memory_global(self):
        self.environment["MOCK_PLATFORM"] = "rusticl"
        self.use("gpu+global-local")
        self.assertTrue(self.uses_local_memory())

    def test_the_plain_kernels_come_before_the_next_device(self):
        self.use("gpu+no-local,cpu")
        done = self.succeeds(*DENOISE)
        self.says(done, "warning: Mock 0: ", "does not build", "; trying the plain kernels")
        self.assertNotIn("Mock 1", done.stderr)

    def test_the_plain_kernels_are_tried_when_less_memory_does_not_help(self):
        self.save("large.exr", self.noise(3, 1080, 1920))
        words = "denoise", "large.exr", "-o", "out.pfm", "--quality", "high"
        self.use("gpu,cpu")
        self.succeeds(*words)
        self.use("gpu+no-launch,cpu")
        self.says(self.succeeds(*words), "trying smaller tiles", "trying the plain kernels")

    def test_kernels_that_the_user_chose_are_not_replaced(self):
        self.use("gpu+no-local")
        self.fails([*DENOISE, "--schedule", "tiled"], "does not build")
        self.environment["LOBECL_TUNING"] = "rows=1"
        self.fails(DENOISE, "does not build")

    def test_long_kernels_stay_clear_of_the_watchdog(self):
        self.use("gpu+integrated+vendor=0x8086+units=24+watchdog=100")
        self.save("large.exr", self.noise(3, 1000, 1000))
        words = ["denoise", "large.exr", "-o", "out.pfm", "--filter", "neighbourhood"]
        words += ["--radius", "10"]
        self.assertNotIn("trying", self.succeeds(*words).stderr)
        self.environment["LOBECL_TUNING"] = "launch_work=0"
        self.fails(words, "was reset")

    def test_bands_give_the_same_picture(self):
        self.environment = dict(os.environ)
        for words in ["--quality", "fast"], ["--filter", "svgf", "--schedule", "tiled"]:
            with self.subTest(words):
                self.environment.pop("LOBECL_TUNING", None)
                whole = self.denoise(SAMPLE, *words)
                self.environment["LOBECL_TUNING"] = "launch_work=1"
                np.testing.assert_array_equal(self.denoise(SAMPLE, *words), whole)


if __name__ == "__main__":
    main()
