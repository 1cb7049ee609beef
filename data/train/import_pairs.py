#!/usr/bin/env python3
"""Cuts a folder of your own renders into scenes for train.py.

Each NAME.reference.EXT is the clean picture of every other NAME.EXT or NAME.ANYTHING.EXT. Guides
are those that `lobecl inspect` finds in the noisy file.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from fitted_constants import TABLE_SHAPE
from library import Filter, Findings, Floats, Library
from set_layout import GUIDES, PLANES

SIDE = 128
EXTENSIONS = {".exr", ".tif", ".tiff", ".pfm", ".png"}
LARGEST_HALF = 65504


def find_pairs(folder: Path) -> Iterator[tuple[Path, Path]]:
    images = sorted(path for path in folder.iterdir() if path.suffix.lower() in EXTENSIONS)
    references = {
        path.stem.removesuffix(".reference"): path
        for path in images
        if path.stem.endswith(".reference")
    }
    for path in images:
        if path in references.values():
            continue
        names = [name for name in references if f"{path.stem}.".startswith(f"{name}.")]
        if not names:
            raise ValueError(f"{path} has no reference, such as {path.stem}.reference{path.suffix}")
        yield path, references[max(names, key=len)]


def planes_of(passes: dict[str, Floats], found: Findings) -> dict[str, Floats]:
    """In the path tracer's conventions, and exposed so that halves can hold them."""
    given = {role.replace("-normal", "").replace("-", "_"): image for role, image in passes.items()}
    given.setdefault("diffuse_albedo", given.get("albedo", np.ones_like(given["color"])))
    for name, power in ("color", 1), ("diffuse", 1), ("emission", 1), ("variance", 2):
        if name in given:
            given[name] = given[name] * np.float32(found.exposure**power)
    if "normal" in given:
        solid = given["normal"].any(2, keepdims=True)
        given["normal"] = (given["normal"] * found.normal_scale + found.normal_offset) * solid
    if "depth" in given:
        depth = np.abs(given["depth"])
        depth[~(depth < 1e10) | (depth == LARGEST_HALF)] = 0
        given["depth"] = depth / np.median(depth[depth > 0]) if depth.any() else depth
    shape = given["color"].shape[:2]
    return {
        name: np.broadcast_to(given.get(name, np.float32(0)), (*shape, count))
        for name, count in PLANES.items()
    }


def save(path: Path, images: list[Floats], place: tuple[slice, slice], versions: bool) -> None:
    tile = np.nan_to_num(np.concatenate([image[place] for image in images], 2), posinf=0, neginf=0)
    planes = tile.transpose(2, 0, 1).clip(-LARGEST_HALF, LARGEST_HALF).astype(np.float16)
    np.save(path, np.ascontiguousarray(planes[None] if versions else planes))


def import_pair(library: Library, noisy: Path, reference: Path, output: Path) -> int:
    """Gives the number of scenes."""
    passes, clean = library.read_frame(noisy), library.read_frame(reference)["color"]
    height, width, _ = passes["color"].shape
    if clean.shape[:2] != (height, width) or min(height, width) < SIDE:
        raise ValueError(f"{noisy} and {reference} must have one size, of at least {SIDE}x{SIDE}")
    found = Filter(library, "auto", passes, None).findings()
    planes = planes_of(passes, found)
    clean = np.broadcast_to(clean, (height, width, 3)) * np.float32(found.exposure)
    # The reference's parts only serve to make fainter noise, for which a rough share will do.
    parts = [
        clean * np.nansum(planes[name]) / (np.nansum(planes["color"]) + 1e-9)
        for name in ("diffuse", "emission")
    ]
    known = {role.replace("-normal", "") for role in passes} | (
        {"lobe"} if found.rays.any() else set()
    )
    tops, lefts = (np.linspace(0, n - SIDE, -(-n // SIDE)).astype(int) for n in (height, width))
    for top in tops:
        for left in lefts:
            stem, place = f"{noisy.name}.{top}_{left}", np.s_[top : top + SIDE, left : left + SIDE]
            save(output / f"{stem}.npy", list(planes.values()), place, True)
            save(output / f"{stem}.reference.npy", [clean, *parts], place, False)
            first, right, down = found.rays
            facts: dict[str, Any] = {"exposure": 1, "guides": [g for g in GUIDES if g in known]}
            facts["rays"] = np.array([first + left * right + top * down, right, down]).tolist()
            (output / f"{stem}.json").write_text(json.dumps(facts))
    return len(tops) * len(lefts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="build/lib/liblobecl_fit.so")
    parser.add_argument("pairs", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="folder for the scenes")
    arguments = parser.parse_args()
    pairs = list(find_pairs(arguments.pairs))
    if not pairs:
        raise ValueError(f"{arguments.pairs} holds no noisy renders")
    library = Library(arguments.library, TABLE_SHAPE)
    arguments.output.mkdir(parents=True, exist_ok=True)
    for noisy, reference in pairs:
        print(f"{noisy.name}: {import_pair(library, noisy, reference, arguments.output)} scenes")


if __name__ == "__main__":
    try:
        main()
    except (OSError, RuntimeError, ValueError) as error:
        raise SystemExit(f"import_pairs.py: {error}") from error
