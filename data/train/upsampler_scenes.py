"""Pictures that an upsampler must get right, and that rendered scenes hold too seldom."""

from __future__ import annotations

import random

import torch
import torch.nn.functional as functional
from example import Example
from mixing import bars
from torch import Tensor
from variation import gamma_noise, shape, stops, tint, turned


def smooth_noise(example: Example, channels: int, cell: float) -> Tensor:
    """From about -1 to 1, with features of `cell` pixels."""
    coarse = example.random(channels, max(int(example.side / cell), 2))[None]
    return 2 * functional.interpolate(coarse, example.side, mode="bicubic")[0] - 1


def pattern(example: Example) -> Tensor:
    """From 0 to 1: bars, tiles, patches or stains."""
    a, b = turned(example)
    period = stops(1, 4.5)
    tiles = torch.sin(a / period) * torch.sin(b / period * random.choice([0, 1]) + 1) * period
    stains = smooth_noise(example, 1, stops(2.5, 5.5))[0] * stops(-1, 4)
    return (random.choice([bars(example) - 0.5, tiles, stains]) + 0.5).clamp(0, 1)


def unit(vectors: Tensor) -> Tensor:
    return functional.normalize(vectors, dim=0)


def make_plate(example: Example, rays: Tensor) -> tuple[Tensor, float]:
    """Fills the guides with bent or bumpy facets. Gives the direction that each pixel reflects, and
    the angle between those of two neighbours."""
    example.planes.zero_()
    angle, (a, b) = stops(-9, -6.5), turned(example)
    first, second = (unit(example.random(3, 1) - 0.5) for _ in range(2))
    bend = angle * (first * a + second * b)
    bumps = smooth_noise(example, 3, stops(2, 4.5)) * random.choice([0, angle * stops(0, 4)])
    facet = shape(example) * random.choice([0, 1])
    normal = unit(example.random(3, 1) - 0.5 - rays + bumps + facet * first * stops(-3, 0))
    # The view of a flat plate widens as a bend would, without any change in the normals.
    example["normal"].copy_(random.choice([normal, unit(normal + bend)]))
    example["albedo"].copy_(
        torch.lerp(*example.random(6, 1).split(3), facet * random.choice([0, 1]))
    )
    example["depth"].copy_(1 + facet.round() * random.choice([0, 0.3]))
    normal = unit(normal + bend)
    return rays - 2 * (normal * rays).sum(0) * normal, 2 * angle


def add_matte_surface(example: Example) -> Tensor:
    """Before or behind the picture. Gives its coverage."""
    inside = random.choice([shape, bars])(example)
    inside = random.choice([inside, 1 - inside])
    albedo, normal = example.random(3, 1), unit(example.random(3, 1) - 0.5)
    values = {"albedo": albedo, "normal": normal, "target": albedo * stops(-4, 0)}
    for name, value in values.items():
        example[name].lerp_(value.expand_as(example[name]), inside)
    example["roughness"].add_((random.choice([0, 0.5, 1, 1]) - example["roughness"]) * inside)
    example["depth"].mul_(1 + inside.round() * random.uniform(-0.3, 0.5))
    return inside


def make_highlights(example: Example, rays: Tensor) -> None:
    """Round lamps, reflected in a plate whose roughness may vary."""
    axis, step = make_plate(example, rays)
    shares = pattern(example) * random.choice([0, 1, 1])
    roughnesses = stops(-4.3, -2), stops(-3, -0.7)
    blended = roughnesses[0] + (roughnesses[1] - roughnesses[0]) * shares
    # Either two materials share a pixel, or the roughness passes from one to the other.
    parts = random.choice([[(blended, 1)], [*zip(roughnesses, [1 - shares, shares])]])
    light, brightest = torch.zeros_like(axis), stops(1, 8)
    for _ in range(1 + example.side // 40):
        centre = axis[:, random.randrange(example.side), random.randrange(example.side)]
        angle = (axis - centre[:, None, None]).norm(dim=0)
        radius, color = step * stops(0, 4.5), tint(example, 0.7) * brightest * stops(-2, 0)
        for roughness, share in parts:
            spread = 2 * roughness**2 + 0.4 * step
            # The tail of GGX falls with the fourth power of the angle.
            outside = functional.softplus((angle - radius) / spread * 3) / 3
            light += color * share * radius**2 / (radius**2 + spread**2) / (1 + outside**2) ** 2
    light /= (light.mean(0).median() / 0.3).clamp(min=1)
    example["target"].copy_(light + example["albedo"] * stops(-7, -1))
    example["roughness"].copy_(blended)
    if random.random() < 0.6:
        light *= 1 - add_matte_surface(example)
    example["color"].copy_(example["target"] * gamma_noise(example, stops(4, 9)))
    if random.random() < 0.4:  # an albedo that follows sharp reflections shows the lamps, noisily
        each = light.amax().clamp(min=1e-6) / example.samples
        hits = torch.poisson(light.mean(0) / each) * each / (light.mean(0) + 1e-9)
        example["albedo"].add_(light * hits * (blended < 0.2))
    example.guides = {"albedo", "normal", "depth", "lobe"}
    example.required, example.display = {"normal"}, stops(-1, 1)


def add_fog(example: Example) -> None:
    """Smooth light before the surfaces, which the guides still show in full."""
    cell = stops(3.5, 6.5)
    thickness = smooth_noise(example, 1, cell) * random.choice([0, 0.5, 1, 2])
    visibility = (random.choice([0, 1, 1]) * stops(-6, -1) * torch.exp2(-thickness)).clamp(max=1)
    glow = smooth_noise(example, random.choice([1, 1, 3]), cell) * random.uniform(0, 1.5)
    fog = tint(example, 0.4) * torch.exp2(glow) * stops(-3.5, -1) / example.display
    example.scale_light(visibility)
    example["color"].add_(fog * gamma_noise(example, stops(0, 8)))
    example["target"].add_(fog)
    example["detail"].zero_()


def make_flats(example: Example) -> None:
    """Plain or speckled regions without noise, each of which has some guide of its own."""
    example.planes.zero_()
    slope = turned(example)[0] * random.choice([0, 1, 1]) * stops(-8, -3)
    is_sharp, usual = random.random() < 0.6, tint(example, 0.5) * stops(-4, 1)
    contrast = random.choice([1, stops(-5, -1)])  # faint edges must stay as sharp as strong ones
    for layer in range(random.choice([1, 3, 5])):
        changed = random.sample(["albedo", "normal", "depth"], random.choice([1, 1, 2]))
        fresh = {
            "target": usual * (tint(example, 0.5) * stops(-4, 1) / usual) ** contrast,
            "albedo": example.random(3, 1),
            "normal": unit(example.random(3, 1) - 0.5) * (random.random() < 0.8),
            "depth": example.random(1, 1) * 0 + stops(-3, 3),
        }
        inside = random.choice([shape, bars])(example) if layer else example.random(1)[0] * 0 + 1
        for name, value in fresh.items():
            if name in ("target", *changed) or not layer:
                hard = is_sharp or name == "depth"
                example[name].lerp_(
                    value.expand_as(example[name]), inside.round() if hard else inside
                )
    example["target"].mul_(0.3 + (slope % 4 - 2).abs())
    if random.random() < 0.3:
        texture = 0.2 + 0.8 * example.random(random.choice([1, 3]))
        for name in random.choice([["albedo", "target"]] * 2 + [["albedo"]]):
            example[name].mul_(texture)
    example["color"].copy_(example["target"])
    example.guides = {"albedo", "normal", "depth"}
    example.required, example.display = set(example.guides), stops(-1, 1)
