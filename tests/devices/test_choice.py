"""Which device is chosen."""

from command import DENOISE
from harness import main
from machine import MachineCase


class Choice(MachineCase):
    def tried(self, *flags):
        """With devices that all fail, the one that is reported was the last allowed."""
        return self.fails([*DENOISE, *flags], "failed").partition(" failed")[0][-6:]

    def test_best_comes_first(self):
        self.use("other+fast,cpu+fast,gpu+integrated+fast,gpu,gpu+fast,gpu")
        self.assertEqual(
            self.listed(),
            [
                ("0", "gpu", "Mock 4 (default)"),
                ("1", "gpu", "Mock 3"),
                ("2", "gpu", "Mock 5"),
                ("3", "gpu", "Mock 2"),
                ("4", "cpu", "Mock 1"),
                ("5", "other", "Mock 0"),
            ],
        )

    def test_unusable_devices_are_skipped_aloud(self):
        self.use("gpu+busy,gpu+old,cpu")
        self.assertEqual(self.listed(), [("0", "cpu", "Mock 2 (default)")])
        self.says(self.succeeds("devices"), "skipping Mock 0", "skipping Mock 1")

    def test_work_goes_only_to_the_chosen(self):
        for devices, choice in (
            ("cpu+no-open,gpu", "auto"),
            ("cpu+no-open,gpu", "gpu"),
            ("cpu,gpu+no-open", "cpu"),
            ("cpu+no-open,gpu", "0"),
            ("cpu,gpu+no-open", "1"),
        ):
            with self.subTest(choice):
                self.use(devices)
                self.assertNotIn("failed", self.succeeds(*DENOISE, "--device", choice).stderr)

    def test_fallback_stays_within_the_choice(self):
        self.use("gpu+no-open,gpu+no-open,cpu+no-open,other+no-open")
        self.assertEqual(self.tried(), "Mock 3")
        self.assertEqual(self.tried("--device", "gpu"), "Mock 1")
        self.assertEqual(self.tried("--device", "cpu"), "Mock 2")
        self.assertEqual(self.tried("-d", "0"), "Mock 0")

    def test_absent_choices(self):
        self.fails([*DENOISE, "--device", "cpu"], "no OpenCL driver for the CPU", "install")
        for number in "1", "9" * 30:
            self.fails([*DENOISE, "--device", number], f"no device {number}", "0 to 0")
        for choice in "", "-1", "0.0", "GPU":
            self.fails([*DENOISE, f"--device={choice}"], "expected auto, gpu, cpu or a number")
        self.use("cpu")
        self.fails([*DENOISE, "--device", "gpu"], "no OpenCL GPU")


if __name__ == "__main__":
    main()
