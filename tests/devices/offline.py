"""Compiling for GPUs that are not here. The mock driver stands in for the GPU, and so collects the
very text and flags that the library would give its compiler."""

import os
import re
import subprocess
import sys

from command import ROOT
from harness import main

# tests/run.sh --full unpacks packages here that would change the machine's OpenCL if installed.
COMPILERS = ROOT / "build/compilers/usr"

SPILLING = """// -cl-std=CL1.2
#define EACH _Pragma("unroll") for (int i = 0; i < 280; i++)
kernel void run(global float *values, int rounds)
{
    float sums[280];
    values += get_global_id(0);
    EACH sums[i] = values[i * 77];
    for (int round = 0; round < rounds; round++)
        EACH sums[i] = sums[i] * values[round] + sums[(i + 1) % 280];
    EACH values[i * 77] = sums[i];
}
"""


def name_of(source):
    """Its file and defines, with the number of baked weights in place of their values."""
    head, file = re.match(r'(.*?)#line 1 "(.*?)"', source, re.DOTALL).groups()
    head = re.sub(r"BAKED_WEIGHTS (.*)", lambda found: f"BAKED {found[1].count(',')}", head)
    return " ".join([file, *map("=".join, re.findall(r"#define (\w+) (\S+)", head))])


def largest_of_each_kind(sources):
    """Levels differ in the number of their weights, and more weights take more registers."""
    numbers = r"\b(BAKED|LOCAL_WEIGHTS|INPUT_TILES|OUTPUT_TILES|TEAMS|BANDS)=(\d+)"

    def weights(name):
        return sum(int(number) for _, number in re.findall(numbers, name))

    named = {name_of(source): source for source in sorted(sources)}
    largest = {re.sub(numbers, "", name): name for name in sorted(named, key=weights)}
    return {name: named[name] for name in largest.values()}


class Offline:
    """A vendor's class has DEVICE for the mock, its TARGETS with the newest last, the mock's trait
    for each target with matrix UNITS, `command` and `spills`."""

    def setUp(self):
        super().setUp()
        self.use(self.DEVICE)

    def compile(self, target, source):
        """What the compiler printed."""
        path = self.folder / "program.cl"
        path.write_text(source)
        flags = source[source.index("-cl-std") : source.index("\n")].split()
        done = subprocess.run(
            self.command(target, path, flags),
            env=os.environ | {"LD_LIBRARY_PATH": str(COMPILERS / "lib/x86_64-linux-gnu")},
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_a_spill_is_seen(self):
        self.assertTrue(self.spills(self.compile(self.TARGETS[0], SPILLING)))

    def test_the_default_filter_does_not_spill(self):
        # A layer's rows at once follow the frame's size.
        self.save("large.exr", self.noise(3, 1080, 1920))
        programs = {}
        for quality in "balanced", "high":
            words = "-o", "out.pfm", "--quality", quality
            programs |= largest_of_each_kind(
                self.sources("denoise", "large.exr", *words)
                + self.sources("denoise", "in.exr", *words)
            )
        self.assertTrue(any("FINEST=1" in name for name in programs), programs.keys())
        # Those in floats ran only to check the others.
        programs = {name: text for name, text in programs.items() if "ACTIVATIONS=0" not in name}
        for target in self.TARGETS:
            for name, source in programs.items():
                with self.subTest(name, target=target):
                    printed = self.compile(target, source)
                    self.assertFalse(self.spills(printed), printed)

    def test_the_matrix_units_do_not_spill(self):
        for target, trait in self.UNITS.items():
            self.use(f"{self.DEVICE}+{trait}")
            sources = self.sources("denoise", "in.exr", "-o", "out.pfm", "--quality", "high")
            programs = largest_of_each_kind(text for text in sources if "ACTIVATIONS 2" in text)
            self.assertTrue(any("matrix/convolve" in name for name in programs), programs.keys())
            for name, source in programs.items():
                with self.subTest(name, target=target):
                    printed = self.compile(target, source)
                    self.assertFalse(self.spills(printed), printed)

    def test_every_other_kernel_compiles(self):
        # The self-test runs each filter and job, and fails on the mock's black pictures.
        folder = self.collect_sources()
        self.lobecl("selftest")
        sources = [path.read_text() for path in folder.iterdir()]
        files = {name_of(source).split()[0]: source for source in sorted(sources)}
        self.assertIn("methods/classic/statmc.cl", files)
        for file, source in files.items():
            if not file.startswith("net/"):
                with self.subTest(name_of(source)):
                    self.compile(self.TARGETS[-1], source)


def main_if(tools):
    missing = [str(tool) for tool in tools if not os.path.exists(tool)]
    if missing:
        print(f"skipped: {', '.join(missing)} not found; tests/run.sh --full gets them")
        sys.exit(77)
    main()
