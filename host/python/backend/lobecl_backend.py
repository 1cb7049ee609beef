"""The build backend: scikit-build-core's, with source distributions that hold the C library too."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Any, Optional

from scikit_build_core import build  # type: ignore[import-not-found]

build_editable = build.build_editable
build_wheel = build.build_wheel
get_requires_for_build_editable = build.get_requires_for_build_editable
get_requires_for_build_sdist = build.get_requires_for_build_sdist
get_requires_for_build_wheel = build.get_requires_for_build_wheel

# Where the C library lies, from the package's folder.
IN_CHECKOUT, IN_DISTRIBUTION = "../..", "library"
LEFT_OUT = shutil.ignore_patterns(".*", "__pycache__", "build", "dist", "blender", "python")


def add_library(package: Path) -> None:
    root, library = Path(IN_CHECKOUT), package / IN_DISTRIBUTION
    for folder in "data/samples", "data/weights", "host", "include", "kernels":
        shutil.copytree(root / folder, library / folder, ignore=LEFT_OUT)
    for file in "CMakeLists.txt", "LICENSE":
        shutil.copy(root / file, library)
    for path in package / "CMakeLists.txt", package / "pyproject.toml":
        path.write_bytes(path.read_bytes().replace(IN_CHECKOUT.encode(), IN_DISTRIBUTION.encode()))


def build_sdist(sdist_directory: str, config_settings: Optional[dict[str, Any]] = None) -> str:
    """As with every hook, the current folder is the package's."""
    target, original = os.path.abspath(sdist_directory), Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        package = shutil.copytree(original, Path(scratch, "package"), ignore=LEFT_OUT)
        if not (package / IN_DISTRIBUTION).exists():
            add_library(package)
        os.chdir(package)
        try:
            return str(build.build_sdist(target, config_settings))
        finally:
            os.chdir(original)
