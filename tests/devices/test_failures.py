"""Devices that fail, and disks that fill up once the work is done."""

import resource
import shutil
import unittest

import numpy as np
from command import DENOISE, FAILURE, SAMPLE
from harness import main
from machine import IS_SANITIZED, MachineCase

CAUSES = {
    "no-open": "opening the device",
    "no-allocate": "not enough device memory",
    "no-build": "line 7: error: out of registers",
    "no-upload": "uploading",
    "no-launch": "ran out of resources",
    "no-run": "a kernel failed",
    "no-download": "downloading",
}


class Failures(MachineCase):
    def test_the_next_device_makes_the_picture(self):
        self.register_pocl()
        expected = self.denoise("in.exr", "--device", "cpu")
        self.assertGreater(expected[..., :3].mean(), 0.01)
        for fault, cause in CAUSES.items():
            with self.subTest(fault):
                self.use(f"gpu+{fault}")
                done = self.succeeds(*DENOISE)
                self.says(done, "warning: Mock 0 failed", cause, "; trying ")
                np.testing.assert_array_equal(self.pixels("out.exr"), expected)

    def test_each_failure_is_reported(self):
        self.use("gpu+no-build,gpu+no-run,cpu")
        self.says(self.succeeds(*DENOISE), "trying Mock 1", "Mock 1 failed", "trying Mock 2")

    def test_the_last_failure_is_the_error(self):
        for fault, cause in CAUSES.items():
            with self.subTest(fault):
                self.use(f"gpu+no-open,cpu+{fault}")
                self.fails(DENOISE, "Mock 1 failed", cause)

    def test_a_frame_too_large_moves_on(self):
        self.use("gpu+small,cpu")
        self.save("large.exr", self.noise(3, 600, 600))
        done = self.succeeds("denoise", "large.exr", "-o", "out.pfm", "--quality", "high")
        self.says(done, "MiB of memory is too little", "; trying Mock 1")

    def test_frames_are_shared_and_a_lost_devices_go_to_the_others(self):
        for number in range(12):
            self.save(f"in.{number}.exr", self.noise(3))
        words = ["denoise", "in.#.exr", "-o", "out.#.exr", "--device", "all"]
        self.use("gpu+no-run,cpu+no-run")
        self.says(self.lobecl(*words), "Mock 0 failed", "Mock 1 failed", "12 of 12 frames")
        self.use("gpu+no-run,gpu,cpu")
        self.says(self.succeeds(*words), "Mock 0 failed")
        self.assertEqual(len(list(self.folder.glob("out.*.exr"))), 12)

    def test_a_frame_too_large_for_a_device_loses_no_others(self):
        for number in range(8):
            self.save(f"in.{number}.exr", self.noise(3, *([600, 600] if number == 1 else [])))
        words = ["denoise", "in.#.exr", "-o", "out.#.exr", "--quality", "high", "--device", "all"]
        self.use("gpu+memory=8")
        self.says(self.lobecl(*words), "too little", "1 of 8 frames were not written: 1")
        self.use("gpu+memory=8,cpu")
        self.succeeds(*words)
        self.assertEqual(len(list(self.folder.glob("out.*.exr"))), 8)

    def test_a_crash_names_the_cures(self):
        self.use("gpu+crash")
        self.fails(DENOISE, "OpenCL driver", "cache", "--device")

    @unittest.skipIf(IS_SANITIZED, "ASan reports the crash itself")
    def test_a_damaged_cache_of_pocls_is_named(self):
        self.register_pocl()
        cache = self.folder / "pocl"
        self.environment["POCL_CACHE_DIR"] = str(cache)
        words = [*DENOISE, "--device", "cpu", "--filter", "gaussian"]
        self.succeeds(*words)
        for library in cache.rglob("*.so"):
            library.write_bytes(library.read_bytes()[:1000])
        done = self.lobecl(*words)
        self.assertEqual(done.returncode, FAILURE)
        self.says(done, "POCL_CACHE_DIR")
        shutil.rmtree(cache)
        self.succeeds(*words)

    def test_verbose_shows_the_whole_compiler_log(self):
        self.use("gpu+no-build,cpu")
        self.says(self.succeeds(*DENOISE, "--verbose"), "a remark\n", "\nthe end\n")

    def test_bench_does_not_time_a_wrong_picture(self):
        height, width = self.pixels(SAMPLE).shape[:2]
        self.fails(["bench", "--size", f"{width}x{height}"], "not timed", "reference")

    def test_no_room_for_one_of_two_outputs(self):
        # The mock's zeros compress to a small PNG, and a PFM is far past the limit.
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        for output, weights in ("big.pfm", "small.png"), ("small.png", "big.pfm"):
            words = ["denoise", "in.exr", "-o", output, "--weight-map", weights]
            self.fails(words, "big.pfm: cannot write", "too large", preexec_fn=limit)
        for name in "big.pfm", "small.png":
            (self.folder / name).write_text("earlier work")
        words = ["denoise", "in.exr", "-o", "big.pfm", "--weight-map", "small.png"]
        self.fails(words, "big.pfm: cannot write", preexec_fn=limit)


if __name__ == "__main__":
    main()
