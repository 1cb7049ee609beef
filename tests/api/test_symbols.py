"""What the shared library exports and imports. The arguments are nm and the library."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

NM, LIBRARY = sys.argv.pop(1), sys.argv.pop(1)
HERE = Path(__file__).resolve().parent
STORED = set((HERE / "exports.txt").read_text().split())


def symbols(which):
    lines = subprocess.check_output([NM, "--dynamic", which, LIBRARY], text=True).splitlines()
    return {line.split()[-1].partition("@")[0] for line in lines}


class Symbols(unittest.TestCase):
    def test_exports_are_the_stored_list(self):
        self.assertEqual(symbols("--defined-only"), STORED)

    def test_headers_declare_the_stored_list(self):
        text = "".join(path.read_text() for path in HERE.parents[1].glob("include/lobecl/*.h"))
        self.assertEqual(set(re.findall(r"\nLOBECL_API [^(]*\b(\w+)\(", text)), STORED)

    def test_nothing_that_prints_or_exits_is_imported(self):
        imported = symbols("--undefined-only")
        self.assertIn("malloc", imported)
        forbidden = r"stdout|stderr|(__)?v?printf(_chk)?|puts|putchar|perror|_?exit|abort"
        forbidden += r"|setlocale|_ZSt4c(out|err|log)"
        self.assertEqual([name for name in imported if re.fullmatch(forbidden, name)], [])


if __name__ == "__main__":
    unittest.main()
