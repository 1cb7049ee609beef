"""Runs the test_*.py beside it, inside a headless Blender."""

import faulthandler
import os
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE))

import installing  # noqa: E402

faulthandler.enable()
installing.install()
names = os.environ["LOBECL_TESTS"].split() or sorted(path.stem for path in HERE.glob("test_*.py"))
tests = unittest.defaultTestLoader.loadTestsFromNames(names)
if unittest.TextTestRunner(verbosity=2).run(tests).wasSuccessful():
    installing.PASSED.touch()
