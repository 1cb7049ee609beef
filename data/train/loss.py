"""What training minimises. Logarithms make a decibel count alike in noisy and in clean frames."""

from __future__ import annotations

import torch
from torch import Tensor

ERROR_FLOOR = 1.5e-5  # mean square; about the noise of the best references
STRUCTURE_WEIGHT = 0.35
ENERGY_WEIGHT = 6.0


def display(light: Tensor) -> Tensor:
    """Close to sRGB up to white. Highlights past it still count, though far less."""
    light = light.clamp(min=0)
    return (light.clamp(max=1) + 0.004) ** 0.44 * 1.09 + 0.07 * torch.log(light.clamp(min=1))


def block_variance(image: Tensor) -> Tensor:
    count, channels, height, width = image.shape
    blocks = image.reshape(count, channels, height // 8, 8, width // 8, 8)
    return ((blocks**2).mean((3, 5)) - blocks.mean((3, 5)) ** 2).clamp(min=0)


def losses_of(result: Tensor, target: Tensor, display_gain: Tensor) -> Tensor:
    """One for each image."""
    result, target = result * display_gain, target * display_gain
    shown, wanted = display(result), display(target)
    error = ((shown - wanted) ** 2).mean((1, 2, 3))
    # As in SSIM, grain counts most where the picture is smooth.
    contrast = block_variance(shown) + block_variance(wanted) + 9e-4
    structure = (block_variance(shown - wanted) / contrast).mean((1, 2, 3))
    gained = (result - target).mean((1, 2, 3)) / (target.mean((1, 2, 3)) + 0.01)
    return (
        torch.log(error + ERROR_FLOOR)
        + STRUCTURE_WEIGHT * torch.log(structure + 5e-3)
        + ENERGY_WEIGHT * 0.01 * torch.log1p(100 * gained**2)
    )
