"""The example of docs/library.md removes noise, as the page says. The argument is the program."""

import re
import subprocess
import sys
import unittest

EXAMPLE = sys.argv.pop(1)


class Example(unittest.TestCase):
    def test_the_error_falls(self):
        printed = subprocess.check_output([EXAMPLE], text=True)
        before, after = map(float, re.findall(r"\d\.\d+", printed))
        self.assertLess(after, before / 2)


if __name__ == "__main__":
    unittest.main()
