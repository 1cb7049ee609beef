"""Building in a scratch folder, as someone who has none of our build trees would."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from command import ROOT

CMAKE, CPACK = os.environ.get("CMAKE", "cmake"), os.environ.get("CPACK", "cpack")
# What the command alone needs, as a CMake cache names it.
COMMANDS_NEEDS = r"(?m)^(popt)_"
# Every build gets the same flags and this launcher, so that they share their objects.
LAUNCHER = str(Path(__file__).resolve().with_name("compile_once.sh"))
os.environ |= {
    "LOBECL_OBJECTS": str(Path(sys.argv[1]).resolve().parents[1] / "cache/objects"),
    **dict.fromkeys(["CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER"], LAUNCHER),
    # pip's builds would otherwise take the compilers that Python names.
    "CC": os.environ.get("CC", "cc"),
    "CXX": os.environ.get("CXX", "c++"),
    **dict.fromkeys(["CFLAGS", "CXXFLAGS"], "-Werror"),
}


def run(*words, environment=None, **options):
    """What the command printed; a failure raises that."""
    done = subprocess.run(
        [*map(str, words)],
        env=os.environ | (environment or {}),
        capture_output=True,
        encoding="utf-8",
        **options,
    )
    if done.returncode:
        raise AssertionError(f"{done.args} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def build(source, folder, *options):
    run(CMAKE, "-S", source, "-B", folder, *options)
    run(CMAKE, "--build", folder, "--parallel", len(os.sched_getaffinity(0)))
    return folder


def make_repository(folder):
    """Gives its URL. The checkout may have no history, and the user no identity."""
    # A git hook that runs the tests has variables that would point at the real repository.
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        del os.environ[name]
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email="]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--message=Copy the source")
    return folder.as_uri()


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


class OutsideCase(unittest.TestCase):
    """The tests of a class share `scratch`, which holds copies of `source` and `consumer`."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.scratch = Path(folder.name).resolve()
        cls.version = run(sys.argv[1], "--version").split()[1]
        cls.source = cls.scratch / "source"
        for name in ("data", "docs", "host", "include", "kernels"):
            shutil.copytree(ROOT / name, cls.source / name)
        for name in ("CMakeLists.txt", "LICENSE", "README.md"):
            shutil.copy(ROOT / name, cls.source)
        cls.consumer = shutil.copytree(ROOT / "tests/install/consumer", cls.scratch / "consumer")

    def consumer_denoises(self, program):
        headers, library, error_left = run(program).split()
        self.assertEqual([headers, library], [self.version] * 2)
        self.assertLess(float(error_left), 0.25)
