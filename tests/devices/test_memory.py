"""Memory that a device lists, but that the process cannot have."""

import resource
import unittest

import numpy as np
from command import CommandCase
from harness import main
from machine import IS_SANITIZED, MachineCase

LARGE = ["denoise", "large.exr", "-o", "out.pfm", "--quality", "fast"]


class TakenByOtherPrograms(MachineCase):
    def setUp(self):
        super().setUp()
        self.save("large.exr", self.noise(3, 1200, 1200))

    def test_smaller_tiles_come_before_the_next_device(self):
        for devices in "gpu+free=140,cpu", "gpu+free=140+lazy,cpu":
            with self.subTest(devices):
                self.use(devices)
                done = self.succeeds(*LARGE)
                self.says(done, "warning: Mock 0: ", "; trying smaller tiles")
                self.assertNotRegex(done.stderr, "Mock 1|plain")

    def test_seams_are_risked_only_on_the_last_device(self):
        words = ["denoise", "large.exr", "-o", "out.pfm", "--quality", "high"]
        self.use("gpu+free=130,cpu")
        self.assertNotRegex(self.succeeds(*words).stderr, "Mock 1|seams")
        self.use("gpu+free=75,cpu")
        done = self.succeeds(*words)
        self.says(done, "; trying Mock 1")
        self.assertNotIn("seams", done.stderr)
        self.use("gpu+free=75")
        self.says(self.succeeds(*words), "seams")

    def test_a_device_that_is_nearly_full_is_left(self):
        self.use("gpu+free=10,cpu")
        self.says(self.succeeds(*LARGE), "not enough device memory", "; trying Mock 1")


def limited(kind, mebibytes):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (mebibytes << 20,) * 2)}


@unittest.skipIf(IS_SANITIZED, "ASan reserves terabytes of address space")
class LimitedByTheSystem(CommandCase):
    """On the real driver for the CPU, which aborts when an allocation fails."""

    def setUp(self):
        super().setUp()
        # Each thread takes address space, so their number must not follow the machine's.
        self.environment |= {"POCL_MAX_PTHREAD_COUNT": "2", "MALLOC_ARENA_MAX": "2"}

    def test_tiles_fit_the_limit(self):
        self.save("large.exr", self.noise(3, 2000, 2000))
        words = [*LARGE, "--device", "cpu", "--verbose"]
        self.assertNotIn("tiles of", self.succeeds(*words).stderr)
        whole = self.pixels("out.pfm")
        for kind, mebibytes in (resource.RLIMIT_AS, 1100), (resource.RLIMIT_DATA, 700):
            with self.subTest(kind):
                done = self.lobecl(*words, **limited(kind, mebibytes))
                self.assertEqual(done.returncode, 0, done.stderr)
                self.says(done, "tiles of")
                np.testing.assert_allclose(self.pixels("out.pfm"), whole, atol=1e-3)

    def test_with_no_room_the_error_names_the_limit(self):
        words = ["denoise", "in.exr", "-o", "out.pfm", "--device", "cpu"]
        self.fails(words, "ulimit", **limited(resource.RLIMIT_DATA, 128))


if __name__ == "__main__":
    main()
