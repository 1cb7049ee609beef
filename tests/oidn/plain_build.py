"""plain_build.py COMMAND FOLDER builds lobecl without sanitizers, as the tests of installing do."""

import sys

from command import ROOT
from outside import build

build(ROOT, sys.argv[2])
