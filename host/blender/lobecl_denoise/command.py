"""Finds the lobecl command, and runs it."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

BUNDLED = Path(__file__).with_name("native")  # pack.cmake puts the program and its libraries here
SECONDS_BETWEEN_POLLS = 0.1


class Failure(Exception):
    """Its text is for the artist."""


class Cancelled(Exception):
    """The artist stopped the render."""


def find(preferred: str) -> str:
    bundled = BUNDLED / ("lobecl.exe" if sys.platform == "win32" else "lobecl")
    if not preferred and bundled.exists():
        if not os.access(bundled, os.X_OK):  # Blender unpacks a zip without its permissions
            bundled.chmod(0o755)
        return str(bundled)
    found = shutil.which(os.path.expanduser(preferred) or "lobecl")
    if not found:
        problem = f"{preferred} is not a program" if preferred else "lobecl is not on PATH"
        raise Failure(f"{problem}: give the command's path in the add-on's preferences")
    return found


def _environment(program: str) -> dict[str, str]:
    environment = dict(os.environ)
    if Path(program).parent == BUNDLED:
        name = "DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH"
        environment[name] = os.pathsep.join(filter(None, [str(BUNDLED), os.getenv(name)]))
    return environment


def _marked(lines: list[str], mark: str) -> list[str]:
    return [line.removeprefix(mark) for line in lines if line.startswith(mark)]


def run(words: list[str], is_cancelled: Callable[[], bool]) -> list[str]:
    """Waits for the end, and gives the warnings."""
    with subprocess.Popen(
        words,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=_environment(words[0]),
        encoding="utf-8",
        errors="replace",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        while True:
            try:
                lines = process.communicate(timeout=SECONDS_BETWEEN_POLLS)[1].splitlines()
                break
            except subprocess.TimeoutExpired:
                if is_cancelled():
                    process.kill()
                    raise Cancelled from None
    if process.returncode:
        ending = ": ".join([f"the command ended with status {process.returncode}", *lines[-1:]])
        raise Failure(next(iter(_marked(lines, "lobecl: error: ")), ending))
    return _marked(lines, "lobecl: warning: ")
