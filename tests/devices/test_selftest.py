"""The self-test on devices that fail in each way."""

import re

from command import FAILURE
from harness import main
from machine import MachineCase


class Selftest(MachineCase):
    def report(self, devices, *words):
        self.use(devices)
        done = self.lobecl("selftest", *words)
        self.assertEqual(done.returncode, FAILURE)
        self.says(done, "of the checks failed")
        self.assertNotRegex(done.stdout, r"\n\w+ +ok ")
        return done.stdout

    def test_wrong_pictures(self):
        text = self.report("gpu")
        self.assertIn("floats packed came back changed", text)
        self.assertRegex(text, r"auto matches the known picture to \d+ dB, and needs 60")

    def test_a_failure_does_not_move_to_the_next_device(self):
        text = self.report("gpu+no-build,cpu")
        self.assertIn("line 7: error: out of registers", text)
        self.assertNotIn("Mock 1", text)

    def test_the_plain_kernels_do_not_hide_a_failure(self):
        self.environment["LOBECL_CACHE_DIR"] = ""
        self.assertIn("does not build", self.report("gpu+no-local"))

    def test_a_crash_does_not_end_the_report(self):
        self.assertRegex(self.report("gpu+crash"), r"\naccumulate +FAILED .* signal")

    def test_all_devices(self):
        text = self.report("gpu,cpu", "--device", "all")
        self.assertEqual(re.findall(r"\ndevice +(Mock \d)", text), ["Mock 0", "Mock 1"])


if __name__ == "__main__":
    main()
