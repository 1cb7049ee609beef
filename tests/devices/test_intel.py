"""The kernels, compiled for Intel's GPUs from Skylake to Arc."""

from machine import MachineCase
from offline import COMPILERS, Offline, main_if

OCLOC = COMPILERS / "bin/ocloc"


class Intel(Offline, MachineCase):
    DEVICE = "gpu+integrated+vendor=0x8086+units=96+local=65536"
    TARGETS = "skl", "tgllp", "acm-g10"
    UNITS = {"acm-g10": "xmx=8", "pvc": "xmx=16"}

    def command(self, target, path, flags):
        return [OCLOC, "compile", "-file", path, "-device", target, "-options", " ".join(flags)]

    def spills(self, printed):
        return "spilled" in printed


if __name__ == "__main__":
    main_if([OCLOC])
