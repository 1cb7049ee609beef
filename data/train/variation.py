"""Random factors, colours, shapes and noise, from which examples are altered."""

from __future__ import annotations

import math
import random

import torch
from example import Example
from torch import Tensor


def stops(low: float, high: float) -> float:
    return float(2 ** random.uniform(low, high))


def tint(example: Example, most: float) -> Tensor:
    """A colour of up to `most` stops either way in each channel."""
    return torch.exp2(most * (2 * example.random(3, 1) - 1))


def turned(example: Example) -> tuple[Tensor, Tensor]:
    """Coordinates in pixels about a random point, often along the image's axes."""
    angle = random.choice([0, random.uniform(0, 2 * math.pi)])
    y, x = (place - example.side * random.uniform(0.15, 0.85) for place in example.places())
    return x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)


def shape(example: Example) -> Tensor:
    """The coverage of a box or an ellipse, from a dozen pixels to the image's width."""
    a, b = turned(example)
    size, aspect = 6 * stops(0, math.log2(example.side / 12)), stops(-1, 1)
    distance = random.choice([torch.hypot, torch.maximum])(a.abs(), b.abs() * aspect)
    return ((size - distance) * random.choice([1, 1e3]) + 0.5).clamp(0, 1)


def gamma_noise(example: Example, power: float) -> Tensor:
    """Of mean 1 and variance 1 / power."""
    powers = torch.full_like(example["color"][: random.choice([1, 1, 3])], power)
    return torch.distributions.Gamma(powers, powers, validate_args=False).sample()
