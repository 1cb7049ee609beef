"""Emitters smaller than a pixel, seen through a pixel filter wider than one. Few samples meet
them, so they come out as ragged clumps where the converged picture has round dots."""

from __future__ import annotations

import random

import torch
import torch.nn.functional as functional
from example import Example
from variation import stops, tint

SUBPIXELS = 4  # a side
REACH = 6  # of the pixel filter, in subpixels


def add_sparks(example: Example) -> None:
    if random.random() < 0.4:
        example.scale_light(stops(-7, -2))
    side, sigma = example.side * SUBPIXELS, SUBPIXELS * random.uniform(0.35, 0.55)
    is_spark = example.random(1, side) < stops(-9, -6) / SUBPIXELS**2
    areas = is_spark * torch.exp2(-2 * example.random(1, side)) * stops(-1.5, 0.5)  # in pixels
    hues = torch.exp2(-random.choice([0, 3]) * example.random(3, side)) * tint(example, 1.5)
    offsets = torch.arange(2 * REACH, device=areas.device) - (REACH - 0.5)
    bell = torch.exp(-0.5 * (offsets / sigma) ** 2)
    bell = bell * (SUBPIXELS / bell.sum())
    seen = functional.pad(torch.cat([areas, areas * hues]), (REACH - SUBPIXELS // 2,) * 4)
    for axis in 1, 2:
        seen = seen.unfold(axis, 2 * REACH, SUBPIXELS) @ bell
    coverage, hue = seen[:1].clamp(max=1), seen[1:] / (seen[:1] + 1e-20)
    samples = max(example.samples, 8)
    hits = (torch.poisson(coverage * samples) / samples).clamp(max=1)
    radiance = hue * stops(1, 6) / example.display
    example["target"].lerp_(radiance, coverage)
    example["detail"].mul_(coverage == 0)
    for name in "color", "emission":
        example[name].lerp_(radiance, hits)
    example["diffuse"].mul_(1 - hits)
    # Some renderers give an emitter its own colour as an albedo, and others none.
    albedo = radiance.clamp(max=1) * random.choice([0, 1, 1])
    for name in "albedo", "diffuse_albedo":
        example[name].lerp_(albedo, hits)
    example["normal"].lerp_(functional.normalize(example.random(3) - 0.5, dim=0), hits)
    example.guides -= {"variance"}
