"""Chooses a scene's tiles, renders them and writes their files."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from camera import Crop
from materials import log_uniform
from numpy.random import Generator
from shapes import Array
from stage import Stage
from tracing import PLANES, Tracer

SAMPLE_RANGES = ((1, 2), (3, 5), (6, 14), (15, 48))
FRAME_HEIGHTS = (720, 720, 1080, 1080, 1080, 1440, 2160)
PREVIEW = Crop(64, 36, 0, 0, 64, 36)
LARGEST = 60000  # half floats end at 65504


class Tile(NamedTuple):
    versions: Array
    reference: Array
    description: dict[str, Any]


def _exposure(preview: Array) -> float:
    """Brings the typical lit pixel to middle grey, unless that would burn out much of the frame."""
    light = preview[:3].mean(0)
    light = light[light > 0]
    if not light.size:
        return 1.0
    typical = float(np.median(light[light >= 0.02 * np.median(light)]))
    return 1 / max(typical / 0.22, float(np.percentile(light, 85)) / 0.9, 1e-4)


def _choose_crop(rng: Generator, preview: Array, exposure: float, side: int) -> Crop:
    """The best of a few random crops: lit, and for most tiles with some detail."""
    large = rng.random() < 0.55
    height = max(side, int(rng.choice(FRAME_HEIGHTS) if large else side * rng.uniform(1, 2.2)))
    width, scale = height * 16 // 9, PREVIEW.height / height
    shown = (preview[:3] * exposure).clip(0, 1) ** 0.45
    candidates = []
    for _ in range(10):
        left, top = int(rng.integers(width - side + 1)), int(rng.integers(height - side + 1))
        rows, columns = (slice(int(x * scale), int((x + side) * scale) + 1) for x in (top, left))
        patch = shown[:, rows, columns]
        detail = preview[3:9, rows, columns].clip(-1, 1).std((1, 2)).mean()
        usable = 0.1 < patch.mean() < 0.97
        candidates.append((usable, detail, Crop(width, height, left, top, side, side)))
    lit = [candidate for candidate in candidates if candidate[0]] or candidates
    return max(lit[: rng.choice([1, 4, 10, 10])])[2]


def _is_empty(reference: Array, exposure: float) -> bool:
    shown = (reference[:3] * exposure).clip(0, 1)
    blank = (shown.max(0) < 0.004) | (shown.min(0) == 1) | ~reference[6:9].any(0)
    return bool(blank.mean() > 0.95 and shown.std() < 0.02)


def render_tiles(
    stage: Stage, tracer: Tracer, count: int, side: int, reference_samples: int
) -> Iterator[Tile | None]:
    """Yields `count` times, with None in place of an empty tile."""
    rng = stage.rng
    if stage.kind in ("fog", "subsurface"):  # their paths take seven times as long
        count, reference_samples = -(-count // 2), -(-reference_samples // 2)

    def seed() -> int:
        return int(rng.integers(1 << 31))

    previews = [tracer.render(view, PREVIEW, [32], seed())[0] for view in stage.cameras[:count]]
    for index in range(count):
        camera, preview = stage.cameras[index % len(previews)], previews[index % len(previews)]
        exposure = _exposure(preview)
        crop = _choose_crop(rng, preview, exposure, side)
        samples = [int(log_uniform(rng, low, high + 1)) for low, high in SAMPLE_RANGES]
        images = tracer.render(camera, crop, [*samples, reference_samples], seed())
        images = np.nan_to_num(images).clip(-1, LARGEST)
        images[:, :3] = images[:, :3].clip(0)
        description = {
            "planes": PLANES,
            "samples": samples,
            "reference_samples": reference_samples,
            "exposure": exposure,
            "kind": stage.kind,
            "sampler": tracer.sampler,
            "frame": crop[:2],
        }
        halves = images.astype(np.float16)
        yield (
            None if _is_empty(images[-1], exposure) else Tile(halves[:-1], halves[-1], description)
        )


def write_tile(stem: Path, tile: Tile, scene: int) -> None:
    """Each file appears whole, and the description last."""

    def write(ending: str, data: bytes) -> None:
        partial = stem.with_name(f".{stem.name}.{os.getpid()}.partial")
        partial.write_bytes(data)
        partial.replace(f"{stem}{ending}")

    for ending, array in ((".reference.npy", tile.reference), (".npy", tile.versions)):
        stream = io.BytesIO()
        np.save(stream, array)
        write(ending, stream.getvalue())
    write(".json", json.dumps({**tile.description, "scene": scene}).encode())
