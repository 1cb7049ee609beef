"""Makes one example of several. Rendering a scene costs far more than learning from it, and a
network that sees too few of them fails on users' pictures."""

from __future__ import annotations

import random
from collections.abc import Callable

import torch
import torch.nn.functional as functional
from example import TARGET, Example, example_planes
from torch import Tensor
from variation import stops, turned

MOST_EDGE_SAMPLES = 24


def adopt(example: Example, other: Example) -> None:
    """Gives the other the example's brightness on display and its scale of depth."""
    other.scale_light(other.display / example.display)
    other["depth"].mul_(other.scene.depth_scale / example.scene.depth_scale)
    example.guides &= other.guides - {"lobe"}


def halve(example: Example, others: list[Example]) -> None:
    """Four pictures at half their size, which have four times the samples, in the target too."""
    for other in others:
        adopt(example, other)
    planes = torch.stack([each.planes for each in (example, *others)])
    planes[:, example_planes("variance")].square_()
    small = functional.avg_pool2d(planes, 2)
    small[:, example_planes("variance")].sqrt_().mul_(0.5)
    small[:, example_planes("depth")] = planes[:, example_planes("depth"), ::2, ::2]
    joined = small.unflatten(0, (2, 2)).permute(2, 0, 3, 1, 4).reshape(example.planes.shape)
    example.planes.copy_(joined.roll([random.randrange(example.side) for _ in range(2)], (1, 2)))
    example.samples *= 4


def bars(example: Example) -> Tensor:
    """The coverage of a slab, slats or a grid. Edges near the axes show raggedness most."""
    a, b = turned(example)
    a, b = a + b * random.gauss(0, 0.05), b + a * random.gauss(0, 0.05)
    period = stops(2.5, 9)
    half_width = max(period * stops(-5, -1.3), 0.25)
    covered = [
        (half_width + 0.5 - (place % period - period / 2).abs()).clamp(0, min(2 * half_width, 1))
        for place in (a, b)
    ]
    lines = random.choice([covered[0], covered[0], torch.maximum(*covered)])
    return lines * (random.uniform(0, example.side) + 0.5 - (b - a * 0.3).abs()).clamp(0, 1)


def occlude(example: Example, other: Example) -> None:
    """At an edge each sample meets one picture or the other, in the light and the guides alike."""
    adopt(example, other)
    other.scale_light(stops(-1.5, 1.5))
    coverage = bars(example)
    hits = example.random(min(example.samples, MOST_EDGE_SAMPLES)) < coverage
    depth = torch.where(coverage > 0.5, other["depth"], example["depth"])
    example.planes[:TARGET].lerp_(other.planes[:TARGET], hits.float().mean(0))
    example["target"].lerp_(other["target"], coverage)
    example["depth"].copy_(depth)
    example.guides -= {"variance"}


def reflect(example: Example, other: Example) -> None:
    """Light that no guide explains, as from a pane of glass."""
    share = other.display / example.display * stops(-3, 0)
    for name in "color", "target":
        example[name].add_(other[name], alpha=share)
    example["detail"].zero_()
    example["variance"].hypot_(other["variance"] * share)
    example.guides -= {"variance"} - other.guides


def paint(example: Example, other: Example) -> None:
    """The other's albedo becomes a texture. Its last version stands for the true one."""
    exact = other.scene.versions[-1, example_planes("albedo")].float()
    floor = stops(-5, 0)
    sampled, exact = (albedo.clamp(0, 1) + floor for albedo in (other["albedo"], exact))
    scale = 1 / exact.mean()
    for name in "color", "variance", "diffuse", "emission":
        example[name].mul_(sampled * scale)
    example["target"].mul_(exact * scale)
    for name in "albedo", "diffuse_albedo", "specular_albedo":
        example[name].mul_(sampled / exact.max())
    example.guides -= {"variance"}


# Each with its probability.
MIXTURES: list[tuple[Callable[[Example, Example], None], float]] = [
    (paint, 0.07),
    (reflect, 0.08),
    (occlude, 0.14),
]
