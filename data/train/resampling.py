"""Alterations that give neighbouring pixels some of the same noise."""

from __future__ import annotations

import math
import random

import torch
import torch.nn.functional as functional
from example import Example
from torch import Tensor
from variation import stops


def resample(example: Example, x: Tensor, y: Tensor, mode: str) -> None:
    grid = (torch.stack([x, y], 2)[None] * 2 + 1) / example.side - 1
    moved = functional.grid_sample(example.planes[None], grid, mode, "reflection", False)[0]
    example.planes.copy_(moved)
    example["target"].clamp_(min=0)
    example["depth"].clamp_(min=0)
    example.guides -= {"lobe", "variance"}


def splat(example: Example) -> None:
    """Samples count in the pixels around them, by a Gaussian of their distance."""
    sigma = random.choice([0.5, 0.5, random.uniform(0.35, 0.65)])
    jitter = (example.random(2) - 0.5) * random.choice([0.2, 0.5, 0.5, 1])
    jitter = functional.pad(jitter, (1, 1, 1, 1))
    planes = functional.pad(example.planes, (1, 1, 1, 1), "replicate")
    # Samples spread over a pixel widen the filter by the variance of a box, 1 / 12.
    spread, side = 2 * sigma**2 + 1 / 9, example.side
    total, total_weight = torch.zeros_like(example.planes), torch.zeros_like(example["depth"])
    target, target_weight = torch.zeros_like(example["target"]), 0.0
    for y in range(3):
        for x in range(3):
            dy, dx = jitter[:, y : y + side, x : x + side]
            weight = torch.exp(((dy + y - 1) ** 2 + (dx + x - 1) ** 2) / -spread)
            total.addcmul_(planes[:, y : y + side, x : x + side], weight)
            total_weight += weight
            usual = math.exp(((y - 1) ** 2 + (x - 1) ** 2) / -(2 * sigma**2 + 1 / 6))
            target.add_(planes[-3:, y : y + side, x : x + side], alpha=usual)
            target_weight += usual
    example.planes.copy_(total / total_weight)
    example["target"].copy_(target / target_weight)
    example.guides -= {"variance"}


def resize(example: Example) -> None:
    """Enlarged, shifted by part of a pixel, or distorted as by a lens."""
    y, x = example.places()
    zoom = random.choice([1, 2, 2, stops(0, 1.2)])
    if zoom == 1:
        shift = random.choice([0.5, random.random()])
        bend = random.choice([0, 1e-6]) * (x * x + y * y)
        x, y = x + shift - x * bend, y + shift - y * bend
    else:
        x, y = ((place + 0.5) / zoom - 0.5 + example.side // 4 for place in (x, y))
    modes = ["bilinear", "bilinear", "bicubic"] + ["nearest"] * 2 * (zoom == 2)
    resample(example, x, y, random.choice(modes))


def bake(example: Example) -> None:
    """A lightmap: islands whose edge pixels are repeated into a margin."""
    y, x = example.places()
    margin, cell = random.choice([0, 2, 4, 8, 16, 16]), random.uniform(40, 160)
    gap, roundness = random.uniform(2, 20), random.choice([1, 1.2, 2])
    down, across = ((place + random.uniform(0, cell)) % cell - cell / 2 for place in (y, x))
    half = max(cell / 2 - gap, 8)
    inner_y, inner_x = down.clamp(-half, half), across.clamp(-half, half)
    shrink = (half * roundness / torch.hypot(inner_y, inner_x).clamp(min=1)).clamp(max=1)
    dy, dx = inner_y * shrink - down, inner_x * shrink - across
    resample(example, x + dx, y + dy, "nearest")
    example.planes.mul_(torch.hypot(dx, dy) <= margin + 0.5)
    if random.random() < 0.7:
        example.guides.clear()
