"""launch.py COMMAND headless|module|window PROGRAM [TEST...]

Zips the add-on, and runs the tests in a Blender that has a home of its own.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SKIPPED = 77


def skip(reason):
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def words_to_start(kind, program):
    if not shutil.which(program):
        skip(f"{program} is not installed")
    if kind == "module":
        has_bpy = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('bpy'))"
        if subprocess.run([program, "-c", has_bpy]).returncode:
            skip(f"{program} has no bpy")
        return [program, HERE / "inside.py"]
    flags = ["--factory-startup", "-noaudio", "--python-exit-code", "1", "--python"]
    if kind == "headless":
        return [program, "--background", *flags, HERE / "inside.py"]
    if not shutil.which("xvfb-run"):
        skip("xvfb-run is not installed")
    return ["xvfb-run", "--auto-servernum", program, *flags, HERE / "window.py"]


def main(command, kind, program, *tests):
    words = words_to_start(kind, program)
    with tempfile.TemporaryDirectory() as home:
        shutil.make_archive(
            f"{home}/add-on", "zip", HERE.parents[1] / "host/blender", "lobecl_denoise"
        )
        environment = {k: v for k, v in os.environ.items() if not k.startswith("BLENDER_USER")}
        environment |= {
            "PATH": f"{Path(command).resolve().parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": home,
            "TMPDIR": home,
            "XDG_CONFIG_HOME": f"{home}/config",
            "LOBECL_TESTS": " ".join(tests),
        }
        # Cycles prints a line for each step; the tests speak on standard error.
        subprocess.run(words, cwd=home, env=environment, stdout=subprocess.DEVNULL, timeout=600)
        # Blender's exit status says nothing of a script that runs on timers.
        return 0 if Path(home, "passed").exists() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
