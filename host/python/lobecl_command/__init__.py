"""Starts the `lobecl` command, which lies in the package `lobecl`. Importing that package would
load NumPy on every run, so this is a package of its own."""

import importlib.util
import os
import signal
import subprocess
import sys
from pathlib import Path


def main() -> int:
    package = importlib.util.find_spec("lobecl")
    folders = (package.submodule_search_locations if package else None) or []
    name = "lobecl.exe" if sys.platform == "win32" else "lobecl"
    places = (Path(folder, "native", name) for folder in folders)
    program = next((str(path) for path in places if path.exists()), None)
    if not program:
        sys.exit("lobecl: error: this package was built with LOBECL_FILES off, and has no command")
    if sys.platform == "win32":
        return subprocess.call([program, *sys.argv[1:]])
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that
    os.execv(program, [program, *sys.argv[1:]])
