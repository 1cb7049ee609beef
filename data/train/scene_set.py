"""Folders of rendered scenes, held in a device's memory. They may grow while training runs."""

from __future__ import annotations

import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from set_layout import GUIDES, PLANES, planes_named
from torch import Tensor

HELD_OUT_EVERY = 20
REFERENCE_PLANES = ("color", "diffuse", "emission")
REFERENCE_GUIDES = ("albedo", "normal")


class Scene(NamedTuple):
    versions: Tensor  # [versions, planes, side, side], fewest samples first
    planes: Tensor  # the place of each in PLANES
    reference: Tensor  # [REFERENCE_PLANES and perhaps REFERENCE_GUIDES, side, side]
    detail: Tensor  # [1, side, side]: the share of its light that cleaning took from the reference
    samples: list[int]
    guides: frozenset[str]
    rays: NDArray[np.float64]  # through the first pixel, and the steps right and down
    exposure: float  # brings the light to the network's range
    display: float  # shows the light well
    depth_scale: float  # brings the median depth to 1
    kind: str


def rays_of(facts: dict[str, Any], height: int, width: int) -> NDArray[np.float64]:
    if "rays" in facts or "camera" not in facts:
        return np.array(facts.get("rays", np.eye(3)), np.float64)
    right, up, back = np.array(facts["camera"]["camera_to_world"])[:3, :3].T
    step = 2 * np.tan(np.radians(facts["camera"]["fov_x_deg"]) / 2) / width
    first = step * (up * (height - 1) - right * (width - 1)) / 2 - back
    return np.stack([first, step * right, -step * up])


def network_exposure(color: NDArray[np.float16]) -> float:
    """Brings the geometric mean of 16x16 blocks to 0.18, as the library's analysis does."""
    _, height, width = color.shape
    blocks = color.astype(np.float32).reshape(3, height // 16, 16, width // 16, 16).mean((0, 2, 4))
    if not (blocks > 0).any():
        return 1.0
    stops = np.log2(blocks[blocks > 0])
    return float(0.18 * 2 ** -np.clip(stops, np.median(stops) - 7, np.median(stops) + 7).mean())


def read_scene(path: Path, facts: dict[str, Any], device: torch.device) -> Scene:
    names = facts.get("planes", list(PLANES))
    planes = [i for name in names for i in range(*planes_named(name).indices(len(PLANES) * 3))]
    samples = facts.get("samples", [2])  # imported scenes have one version
    versions = np.load(path.with_suffix(".npy"))[np.argsort(samples)]
    reference = np.load(path.with_suffix(".reference.npy"))
    if "planes" in facts:  # then the reference has the versions' planes
        whole = np.zeros((sum(PLANES.values()), *reference.shape[1:]), reference.dtype)
        whole[planes] = reference
        kept = *REFERENCE_PLANES, *REFERENCE_GUIDES
        reference = np.concatenate([whole[planes_named(name)] for name in kept])
    depths = versions[0, planes.index(planes_named("depth").start), ::4, ::4].astype(np.float32)
    depths = depths[depths > 0]
    return Scene(
        torch.from_numpy(versions).to(device),
        torch.tensor(planes, device=device),
        torch.from_numpy(reference).to(device),
        torch.zeros(1, *reference.shape[1:], device=device),
        sorted(samples),
        frozenset(facts.get("guides", facts.get("planes", GUIDES))),
        rays_of(facts, *reference.shape[1:]),
        network_exposure(reference[:3]),
        facts["exposure"],
        float(1 / np.median(depths)) if depths.size else 1,
        facts.get("kind", "imported"),
    )


class SceneSet:
    def __init__(
        self, folders: list[Path], device: torch.device, prepare: Callable[[Scene], None] | None
    ) -> None:
        self.folders, self.device, self.prepare = folders, device, prepare
        self.seen: set[Path] = set()
        self.held_out: list[Scene] = []
        self.whole: list[Scene] = []
        self.split: list[Scene] = []  # those with the diffuse light apart
        self.side = 0
        self.read_new()

    def read_new(self) -> None:
        for path in sorted({p for f in self.folders for p in f.glob("*.json")} - self.seen):
            self.seen.add(path)
            facts = json.loads(path.read_text())
            scene = read_scene(path, facts, self.device)
            self.side = self.side or scene.reference.shape[1]
            if scene.reference.shape[1:] != (self.side, self.side) or self.side % 32:
                raise ValueError(f"{path}: scenes must be squares of one size, a multiple of 32")
            if self.prepare:
                self.prepare(scene)
            # Tiles of one scene stay together.
            if zlib.crc32(str(facts.get("scene", path.stem)).encode()) % HELD_OUT_EVERY == 0:
                self.held_out.append(scene)
            else:
                (self.split if "diffuse" in scene.guides else self.whole).append(scene)

    def __len__(self) -> int:
        return len(self.whole) + len(self.split)
