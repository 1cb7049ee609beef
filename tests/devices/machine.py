"""The command on a machine whose drivers the test chooses. mock.h describes the devices."""

import os
import re
from pathlib import Path

from command import CommandCase


class MachineCase(CommandCase):
    def setUp(self):
        super().setUp()
        self.vendors = self.folder / "vendors"
        self.vendors.mkdir()
        self.register("mock", os.environ["MOCK_DRIVER"])
        self.environment.pop("OCL_ICD_FILENAMES", None)
        self.environment["OCL_ICD_VENDORS"] = str(self.vendors)
        self.use("gpu")

    def register(self, name, library):
        (self.vendors / f"{name}.icd").write_text(f"{library}\n")

    def register_pocl(self):
        self.register("pocl", Path("/etc/OpenCL/vendors/pocl.icd").read_text().strip())

    def use(self, devices):
        self.environment["MOCK_DEVICES"] = devices

    def listed(self):
        """Each device's (number, type, name)."""
        return re.findall(r"^(\d+) +(\w+) +(.*)$", self.succeeds("devices").stdout, re.MULTILINE)
