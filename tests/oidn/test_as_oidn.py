"""lobecl as-oidn, on programs that bring a library of their own."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

from command import USAGE, CommandCase
from harness import main

LIBRARY = "int oidnGetNumPhysicalDevices(void) { return 0; }"
PROGRAM = """
#include <stdio.h>
int oidnGetNumPhysicalDevices(void);
int main(void) { return puts(oidnGetNumPhysicalDevices() ? "ours" : "its own") < 0; }
"""
SONAME = "libOpenImageDenoise.so.2"


class AsOidn(CommandCase):
    def compile(self, source, *flags):
        words = ["cc", "-xc", "-", "-xnone", *flags]
        subprocess.run(words, input=source, text=True, cwd=self.folder, check=True)

    def output(self, *words):
        return subprocess.check_output(words, cwd=self.folder, text=True).strip()

    def copy_lobecl(self, name):
        """Gives the copy's command."""
        built = Path(sys.argv[1]).resolve().parents[1]
        shutil.copytree(built / "lib", self.folder / name / "lib", symlinks=True)
        (self.folder / name / "bin").mkdir()
        return shutil.copy(sys.argv[1], self.folder / name / "bin")

    def test_it_overrides_rpath_and_runpath_even_from_a_path_with_spaces(self):
        self.compile(LIBRARY, "-shared", "-fPIC", f"-Wl,-soname,{SONAME}", "-o", SONAME)
        commands = sys.argv[1], self.copy_lobecl("with spaces")
        for tags in "--enable-new-dtags", "--disable-new-dtags":
            self.compile(PROGRAM, SONAME, f"-Wl,-rpath,$ORIGIN,{tags}", "-o", "program")
            self.assertEqual(self.output("./program"), "its own")
            for command in commands:
                self.assertEqual(self.output(command, "as-oidn", "-q", "./program"), "ours")

    def test_the_program_gets_its_words_and_gives_its_status(self):
        words = ["--help", "-v", "", "--", "--fireflies", "a b", "$HOME", "!#:+"]
        done = self.succeeds("as-oidn", "printf", r"%s\n", *words)
        self.assertEqual(done.stdout.splitlines(), words)
        self.says(done, "standing in for Open Image Denoise")
        self.assertEqual(self.lobecl("as-oidn", "sh", "-c", "exit 7").returncode, 7)
        ended = self.lobecl("as-oidn", "sh", "-c", "ulimit -c 0; kill -XFSZ $$")
        self.assertEqual(ended.returncode, -signal.SIGXFSZ)

    def test_the_environment_is_added_to(self):
        self.environment |= {"LD_PRELOAD": "libm.so.6", "LD_LIBRARY_PATH": "/earlier"}
        lines = self.succeeds("as-oidn", "--device", "0", "--verbose", "env").stdout.splitlines()
        found = dict(line.partition("=")[::2] for line in lines)
        self.assertRegex(found["LD_PRELOAD"], f"^libm.so.6:.*{SONAME}")
        self.assertRegex(found["LD_LIBRARY_PATH"], "lobecl-oidn:/earlier$")
        self.assertEqual((found["LOBECL_OIDN_DEVICE"], found["OIDN_VERBOSE"]), ("0", "2"))
        self.assertIn("stand-in", self.succeeds("as-oidn", "oidnDenoise", "--help").stdout)

    def test_refusals(self):
        self.fails(["as-oidn"], "a program is missing", status=USAGE)
        self.fails(["as-oidn", "./absent"], "./absent", "no such program")
        self.fails(["as-oidn", "--device", "99", "touch", "ran"], "99")
        bare = self.copy_lobecl("bare")
        shutil.rmtree(self.folder / "bare/lib/lobecl-oidn")
        self.fails(["as-oidn", "touch", "ran"], SONAME, "is missing", executable=bare)
        odd = self.copy_lobecl("a;b")
        self.fails(["as-oidn", "touch", "ran"], "cannot search", executable=odd)


if __name__ == "__main__":
    main()
