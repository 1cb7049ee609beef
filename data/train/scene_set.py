"""A folder of scenes, laid out as `lobecl-trace set` writes them, held in a device's memory."""

from __future__ import annotations

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from set_layout import GUIDES, planes_named
from torch import Tensor


class Drawn(NamedTuple):
    """Scenes as they were rendered."""

    noisy: Tensor  # [scenes, PLANES, height, width]
    reference: Tensor  # colour, diffuse light, emission
    rays: Tensor  # [scenes, 3, 3]: through the first pixel, and the steps right and down
    scales: Tensor  # [scenes, 3]: to the network's exposure, to the display's, to a depth of 1
    available: Tensor  # [scenes, GUIDES]
    chances: Tensor  # [scenes, CHANCES], uniform in 0 to 1


CHANCES = 64
NEARLY_CLEAN_EVERY = 8  # one example in so many takes the version with most samples


def rays_of(facts: dict[str, Any], height: int, width: int) -> NDArray[np.float64]:
    if "rays" in facts:
        return np.array(facts["rays"], np.float64)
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


def read_scene(path: Path) -> list[Tensor]:
    facts = json.loads(path.read_text())
    samples = np.array(facts.get("samples", [2]))  # imported scenes have one version
    order = np.argsort(samples)
    noisy = np.load(path.with_suffix(".npy"))[order]
    reference = np.load(path.with_suffix(".reference.npy"))
    depths = noisy[0, planes_named("depth")].astype(np.float32)
    depths = depths[depths > 0]
    scales = (
        network_exposure(reference[:3]),
        facts["exposure"],
        1 / np.median(depths) if depths.size else 1,
    )
    available = np.tile([guide in facts.get("guides", GUIDES) for guide in GUIDES], (len(order), 1))
    available[:, GUIDES.index("variance")] &= samples[order] > 1
    small = rays_of(facts, *noisy.shape[2:]), scales, available
    return [torch.from_numpy(noisy), torch.from_numpy(reference)] + [
        torch.from_numpy(np.array(values, np.float32)) for values in small
    ]


class SceneSet:
    def __init__(self, folder: Path, device: torch.device) -> None:
        paths = sorted(folder.glob("*.json"))
        if not paths:
            raise ValueError(f"{folder} holds no scenes")
        self.tensors = [
            t.new_empty((len(paths), *t.shape), device=device) for t in read_scene(paths[0])
        ]

        def load(index: int) -> None:
            for whole, own in zip(self.tensors, read_scene(paths[index])):
                if own.shape != whole.shape[1:]:
                    raise ValueError(f"{paths[index]} differs from {paths[0]} in size or versions")
                whole[index] = own

        with ThreadPoolExecutor(4) as workers:
            list(workers.map(load, range(len(paths))))
        self.has_diffuse = bool(self.tensors[4][..., GUIDES.index("diffuse")].any())

    def __len__(self) -> int:
        return len(self.tensors[0])

    def draw(self, count: int) -> Drawn:
        noisy, reference, rays, scales, available = self.tensors
        scene = torch.randint(len(noisy), (count,), device=noisy.device)
        # Versions are in order of their samples, and the noisier have more to teach.
        version = (noisy.shape[1] * 0.9999 * torch.rand(count, device=noisy.device) ** 1.25).long()
        version[::NEARLY_CLEAN_EVERY].fill_(noisy.shape[1] - 1)
        chances = torch.rand(count, CHANCES, device=noisy.device)
        return Drawn(
            noisy[scene, version],
            reference[scene],
            rays[scene],
            scales[scene],
            available[scene, version],
            chances,
        )
