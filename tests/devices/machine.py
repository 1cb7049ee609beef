"""The command on a machine whose drivers the test chooses. mock.h describes the devices."""

import os
import re
import sys
import tempfile
from pathlib import Path

from command import CommandCase

IS_SANITIZED = b"__asan_init" in Path(sys.argv[1]).read_bytes()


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

    def collect_sources(self):
        """A new folder, which gets the programs that later runs build."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        self.environment |= {"MOCK_SOURCES": str(folder), "LOBECL_CACHE_DIR": ""}
        return folder

    def sources(self, *words):
        """The programs that one run builds."""
        folder = self.collect_sources()
        self.succeeds(*words)
        return [path.read_text() for path in folder.iterdir()]

    def listed(self):
        """Each device's (number, type, name)."""
        return re.findall(r"^(\d+) +(\w+) +(.*)$", self.succeeds("devices").stdout, re.MULTILINE)
