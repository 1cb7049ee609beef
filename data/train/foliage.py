"""Leaves of a few pixels. They look much like noise, and a network that rarely sees them blurs
them even in a converged picture."""

from __future__ import annotations

import math
import random

import torch
import torch.nn.functional as functional
from example import Example
from torch import Tensor
from variation import gamma_noise, stops, tint, turned

SUBPIXELS = 3  # a side
LAYERS = 4
SIZES = [1, 3, 3, 3]  # of the planes: coverage, and light, albedo and normal times it


def crowns(example: Example) -> Tensor:
    """How likely a leaf is at each pixel."""
    coarse = example.random(1, random.choice([3, 5, 9]))[None]
    smooth = functional.interpolate(coarse, example.side, mode="bicubic")[0, 0]
    return ((smooth - random.uniform(0, 0.5)) * stops(0, 2)).clamp(0, 1)


def leaf_looks(example: Example, cells: int, palette: Tensor, sun: Tensor) -> Tensor:
    """Planes with a pixel for each leaf."""
    share = (example.random(1, cells) * 3 - 1).clamp(0, 1)
    albedo = torch.lerp(*palette, share) * (0.7 + 0.3 * example.random(1, cells))
    normal = functional.normalize(example.random(3, cells) - 0.5 + 0.2 * sun.roll(1, 0), dim=0)
    sunlit = (normal * sun).sum(0).clamp(min=0) * (example.random(1, cells) < 0.6)
    light = albedo * (0.15 + 0.3 * example.random(1, cells) + sunlit)
    return torch.cat([torch.ones_like(share), light, albedo, normal])


def leaves(example: Example) -> Tensor:
    """Planes of subpixels. Each layer is a grid of cells, of which some hold an ellipse."""
    size, slimness, density = 2.5 * stops(0, 2), stops(0.3, 2), crowns(example)
    palette = (0.3 * tint(example, 1.3) * torch.stack([tint(example, 1), tint(example, 1)])).clamp(
        max=1
    )
    sun = (example.random(3, 1) - 0.5) * stops(-1, 2.5)
    line = torch.arange(example.side * SUBPIXELS, device=density.device) / SUBPIXELS
    planes = density.new_zeros(sum(SIZES), len(line), len(line))
    for _ in range(LAYERS):
        cell = size * stops(-0.3, 0.3)
        cells, plain = int(example.side / cell) + 4, line / cell + 1
        # Waves hide the grid.
        y = plain[:, None] + 0.5 * torch.sin(plain * random.uniform(0.7, 1.7)) + random.random()
        x = plain + 0.5 * torch.sin(plain[:, None] * random.uniform(0.7, 1.7)) + random.random()
        rows, columns = y.long(), x.long()
        centres = (
            (torch.arange(cells, device=line.device) * cell).long().clamp(max=example.side - 1)
        )
        chance, angle, length = example.random(3, cells)
        radius = (0.25 + 0.25 * length) * (chance < density[centres[:, None], centres])
        traits = torch.stack([radius, (angle * math.pi).cos(), (angle * math.pi).sin()])
        radius, cosine, sine = traits[:, rows, columns]
        down, across = y % 1 - 0.5, x % 1 - 0.5
        along, aside = across * cosine + down * sine, down * cosine - across * sine
        looks = leaf_looks(example, cells, palette, sun)[:, rows, columns]
        planes = torch.where(torch.hypot(along, aside * slimness) < radius, looks, planes)
    is_filtered = random.random() < 0.6  # by a pixel filter wider than a box
    return (
        functional.avg_pool2d(planes, 3, 1, 1, count_include_pad=False) if is_filtered else planes
    )


def open_sky(example: Example) -> None:
    """Above a horizon. Cycles gives the sky its own colour as an albedo, and Mitsuba none."""
    height = turned(example)[1]
    is_sky = (random.choice([0.5, example.side]) - height).clamp(0, 1)
    sky = tint(example, 0.6) * stops(-2.5, 1) * torch.exp2(height / example.side * random.random())
    example.planes.mul_(1 - is_sky)
    for name in "color", "target", "emission":
        example[name].add_(is_sky * sky / example.display)
    example["albedo"].add_(is_sky * (sky * stops(-1, 1)).clamp(max=1), alpha=random.choice([0, 1]))


def add_foliage(example: Example) -> None:
    if random.random() < 0.6:
        open_sky(example)
    fine = leaves(example)
    fine[1:4] *= stops(-1.5, 1.5) / example.display
    # How often each subpixel is sampled; stratified samplers share them out more evenly.
    power = torch.full_like(fine[:1], example.samples * stops(0, 3) / SUBPIXELS**2)
    hits = torch.distributions.Gamma(power, power, validate_args=False).sample() + 1e-20
    sampled = functional.avg_pool2d(fine * hits, SUBPIXELS) / functional.avg_pool2d(hits, SUBPIXELS)
    covered, light, albedo, normal = sampled.split(SIZES)
    light = light * gamma_noise(example, example.samples * stops(-1, 3))
    exact = functional.avg_pool2d(fine[:4], SUBPIXELS)
    target = example["target"] * (1 - exact[:1]) + exact[1:]
    depth = torch.where(covered > 0.5, stops(-1, 1) / example.scene.depth_scale, example["depth"])
    example.planes.mul_(1 - covered)
    example["target"].copy_(target)
    example["depth"].copy_(depth)
    example["roughness"].add_(covered, alpha=random.random())
    for names, planes in (
        (("color", "diffuse"), light),
        (("albedo", "diffuse_albedo"), albedo),
        (("normal", "followed"), normal),
    ):
        for name in names:
            example[name].add_(planes)
    example.guides -= {"variance"}
