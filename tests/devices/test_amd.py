"""The kernels, compiled for AMD's GPUs from Polaris to RDNA 4."""

import re

from machine import MachineCase
from offline import COMPILERS, Offline, main_if

CLANG, BUILT_INS = "/usr/bin/clang-22", COMPILERS / "lib/clc/amdgcn-amd-amdhsa.bc"


class Amd(Offline, MachineCase):
    DEVICE = "gpu+vendor=0x1002+units=36+local=65536"
    TARGETS = "gfx803", "gfx906", "gfx1030", "gfx1100"
    UNITS = {"gfx1100": "rdna3", "gfx1201": "rdna4"}

    def command(self, target, path, flags):
        machine = "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-nogpulib"
        built_ins = "-Xclang", "-mlink-builtin-bitcode", "-Xclang", BUILT_INS
        report = "-Rpass-analysis=kernel-resource-usage"
        return [CLANG, "-x", "cl", "-O3", "-S", *flags, *machine, *built_ins, report, path]

    def spills(self, printed):
        """To memory. Scalar registers spill first to the lanes of a vector one, which is cheap,
        and for which the compiler may reserve scratch memory that no instruction uses."""
        code = (self.folder / "program.s").read_text()
        # Clang adds a copy of the kernel, for other kernels to call.
        code = re.sub(r"(?ms)^__clang_ocl_kern_imp_run:.*?^; ScratchSize", "", code)
        return len(re.findall(r"\b(?:scratch|buffer)_(?:load|store)", code))


if __name__ == "__main__":
    main_if([CLANG, BUILT_INS])
