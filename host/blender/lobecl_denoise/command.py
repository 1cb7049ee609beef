"""Finds the lobecl command, and runs it without blocking."""

from __future__ import annotations

import os
import shutil
import subprocess
import threading
from pathlib import Path

ERROR, WARNING = "error: ", "warning: "


class Failure(Exception):
    """Its text is for the artist."""


def find(preferred: str) -> str:
    found = shutil.which(os.path.expanduser(preferred) or "lobecl")
    if not found:
        problem = f"{preferred} is not a program" if preferred else "lobecl is not on PATH"
        raise Failure(f"{problem}: give the command's path in the add-on's preferences")
    return found


class Run:
    """One process, and the lines that it has printed so far."""

    def __init__(self, words: list[str], output_folder: Path) -> None:
        self.lines: list[str] = []
        self._output_folder = output_folder
        self._process = subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self.lines.append(line.rstrip().removeprefix("lobecl: "))

    def _marked(self, mark: str) -> list[str]:
        return [line.removeprefix(mark) for line in self.lines if line.startswith(mark)]

    def is_over(self) -> bool:
        return self._process.poll() is not None

    def finish(self) -> list[str]:
        """Waits for the end, and gives the warnings."""
        status = self._process.wait()
        self._reader.join()
        if status:
            errors = self._marked(ERROR)
            if len(errors) > 3:
                errors[2:-1] = [f"and {len(errors) - 3} more"]
            ending = ": ".join([f"ended with status {status}", *self.lines[-1:]])
            raise Failure("lobecl: " + ("\n".join(errors) or ending))
        return self._marked(WARNING)

    def stop(self) -> None:
        """Outputs appear whole or not at all, so a kill leaves only the command's .part files."""
        self._process.kill()
        self._process.wait()
        for part in self._output_folder.glob(f".lobecl-{self._process.pid}-*.part"):
            part.unlink(missing_ok=True)
