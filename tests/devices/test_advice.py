"""What the command says on a machine that lacks something."""

import os
import shutil

from command import DENOISE
from harness import main
from machine import MachineCase

UNREGISTERED = "NVIDIA's OpenCL driver is present but not registered"


class Advice(MachineCase):
    def add_library(self, name):
        shutil.copy(os.environ["EMPTY_LIBRARY"], self.folder / name)
        self.environment["LD_LIBRARY_PATH"] = str(self.folder)

    def test_no_driver(self):
        (self.vendors / "mock.icd").unlink()
        for words in DENOISE, ["devices"], ["bench"]:
            line = self.fails(words, "no OpenCL device was found", "GPU")
            self.assertRegex(line, "(?i)for the CPU, .* pocl")

    def test_a_driver_without_devices(self):
        self.use("")
        self.fails(DENOISE, "no OpenCL device was found", "for the CPU")

    def test_pocl_without_a_cache_is_not_called_missing(self):
        self.environment["MOCK_PLATFORM"] = "Portable Computing Language"
        self.use("")
        self.assertNotIn("for the CPU", self.fails(DENOISE, "PoCL is installed", "POCL_CACHE_DIR"))

    def test_rusticl_is_to_be_enabled(self):
        self.environment["MOCK_PLATFORM"] = "rusticl"
        self.use("")
        self.fails(DENOISE, "RUSTICL_ENABLE=radeonsi")
        self.register_pocl()
        self.fails([*DENOISE, "--device", "gpu"], "RUSTICL_ENABLE=radeonsi")
        self.says(self.succeeds("devices"), "RUSTICL_ENABLE=radeonsi")
        self.use("gpu")
        self.assertNotIn("RUSTICL", self.succeeds("devices").stderr)

    def test_no_usable_loader(self):
        self.add_library("libOpenCL.so.1")
        self.fails(DENOISE, "OpenCL is not installed", "for the loader", "ocl-icd")
        self.assertIn("OpenEXR", self.succeeds("inspect", "in.exr").stdout)
        self.assertIn("--radius", self.succeeds("denoise", "--help").stdout)

    def test_unregistered_nvidia_driver(self):
        self.add_library("libnvidia-opencl.so.1")
        self.use("cpu")
        self.says(self.succeeds(*DENOISE), "warning: " + UNREGISTERED, "vendors/nvidia.icd")
        self.fails([*DENOISE, "--device", "gpu"], UNREGISTERED)
        self.use("")
        self.fails(["devices"], UNREGISTERED)

    def test_registered_nvidia_driver(self):
        self.add_library("libnvidia-opencl.so.1")
        self.register("nvidia", "libnvidia-opencl.so.1")
        self.assertNotIn("NVIDIA", self.succeeds("devices").stderr)


if __name__ == "__main__":
    main()
