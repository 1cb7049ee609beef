"""launch.py COMMAND headless|module|display|window PROGRAM [TEST...]

Packs the add-on, and runs the tests in a Blender that has a home of its own.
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
    headless = [program, "--background", *flags, HERE / "inside.py"]
    if kind == "headless":
        return headless
    for tool in "xvfb-run", "xdotool":
        if not shutil.which(tool):
            skip(f"{tool} is not installed")
    words = headless if kind == "display" else [program, *flags, HERE / "window.py"]
    return ["xvfb-run", "--auto-servernum", *words]


def main(command, kind, program, *tests):
    words = words_to_start(kind, program)
    with tempfile.TemporaryDirectory() as home:
        pack = HERE.parents[1] / "host/blender/pack.cmake"
        names = f"-DPROGRAM={command}", f"-DOUTPUT={home}/add-on.zip"
        subprocess.run(["cmake", *names, "-P", pack], check=True)
        environment = {k: v for k, v in os.environ.items() if not k.startswith("BLENDER_USER")}
        environment |= {
            "LOBECL_COMMAND": str(Path(command).resolve()),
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
