"""Grooves, ridges and mouldings of a few pixels or less, cut into a finished picture. The albedo
seldom shows them, so that a network must follow them in the normals and along their length."""

from __future__ import annotations

import random

import numpy as np
import torch
import torch.nn.functional as functional
from example import Example
from torch import Tensor
from variation import shape, stops, turned

STEPS = 8  # of the profile in one pixel
MOST_SAMPLES = 12


def profile(period: float) -> Tensor:
    """For each step across the lines: the slope in radians, and the factors of light and albedo."""
    rows = np.tile(np.array([[0], [1], [1]], np.float32), int(period * STEPS))
    contrast, side, first = stops(-2.5, 1), random.choice([-1, 1]), 0
    for _ in range(random.randrange(1, 7)):
        width = max(round(STEPS * stops(-2.5, 2)), 1)
        slope = random.choice([0, 1.5, -1.5, random.uniform(-1.5, 1.5)])
        slopes = np.linspace(slope, random.choice([slope, slope, -slope]), width)
        # Gaps are dark, faces are lit by their slope, and an edge may catch a highlight.
        shade = random.choice([0, 0, 0.3, 1, 4]) * random.random()
        light = 2 ** (contrast * side * np.sin(slopes) - shade)
        light[random.randrange(width)] *= random.choice([1, 1, 1, stops(0, 2.5)])
        albedo = np.full(width, random.choice([1] * 9 + [stops(-3, 0)]))
        strip = rows[:, first : first + width]
        strip[...] = np.stack([slopes, light * albedo, albedo])[:, : strip.shape[1]]
        first += width
    return torch.from_numpy(rows)


def add_relief(example: Example) -> None:
    a, b = turned(example)
    a, b = a + b * random.gauss(0, 0.1), b + a * random.gauss(0, 0.1)
    across = random.choice([a, a * torch.exp2(b * random.gauss(0, 1e-3)), a.abs().maximum(b.abs())])
    slope, light, albedo = profile(stops(2, 7)).to(across.device, non_blocking=True)
    inside = random.choice([shape(example), (turned(example)[0] > 0).float(), 1.0])
    count = min(example.samples, MOST_SAMPLES)
    offsets = example.random(count)
    even = ((torch.arange(STEPS, device=across.device) + 0.5) / STEPS).view(-1, 1, 1)
    if count == MOST_SAMPLES:
        offsets = (even + (offsets[:STEPS] - 0.5) / STEPS).contiguous()
    hits, all_hits = (
        ((across + own) * STEPS).floor().long() % len(slope) for own in (offsets, even)
    )
    sampled = torch.stack([slope.cos(), slope.sin(), light, albedo])[:, hits].mean(1)
    cosine, sine, gain, tone = sampled.split(1)
    example["target"].mul_(1 + inside * (light[all_hits].mean(0) - 1))
    for name in "color", "diffuse", "emission", "variance":
        example[name].mul_(1 + inside * (gain - 1))
    for name in "albedo", "diffuse_albedo":
        example[name].mul_(1 + inside * (tone - 1))
    direction = example.random(3, 1) - 0.5
    for name in "normal", "followed":
        normal = example[name]
        tangent = functional.normalize(normal.cross(direction.expand_as(normal), 0), dim=0)
        normal.add_(inside * (normal * (cosine - 1) + tangent * sine))
    example.guides -= {"variance"}
