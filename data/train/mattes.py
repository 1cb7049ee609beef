"""Soft shadows and smoke, as they look in alpha. Each sample is opaque or clear, so the noise ends
where the coverage reaches 0 or 1, which a lit surface's never does."""

from __future__ import annotations

import random

import torch
from example import Example
from torch import Tensor
from variation import shape, stops, tint, turned


def soft_coverage(example: Example) -> Tensor:
    a, b = turned(example)
    if random.random() < 0.4:
        return (a / stops(2.5, 7) + 0.5).clamp(0, 1)
    radius = torch.hypot(a / stops(3, 7), b / stops(3, 7))
    blob = torch.exp(-(radius ** random.choice([1, 2, 4]))) * random.uniform(0.4, 1.3)
    return (blob - random.choice([0, 0.1])).clamp(0, random.choice([0.95, 1]))


def make_matte(example: Example) -> None:
    coverage = soft_coverage(example)
    count = random.choice([2, 4, 4, 8, 8, 16, 32])
    sampled = (example.random(count) < coverage).float().mean(0)
    opaque = shape(example) * random.choice([0, 1, 1])
    color = tint(example, random.choice([0, 0, 1.5])) * stops(-2, 1)
    example.planes.zero_()
    for name, own in ("color", sampled), ("target", coverage):
        example[name].copy_(color * (own + (1 - own) * opaque))
    example["normal"].copy_(torch.nn.functional.normalize(example.random(3, 1) - 0.5, dim=0))
    example.guides &= random.choice([set(), {"normal"}])
    example.display = stops(-1, 1)
