"""What training minimises. Logarithms make a decibel count alike in noisy and in clean frames."""

from __future__ import annotations

import torch
from torch import Tensor

ERROR_FLOOR = 1.5e-5  # mean square; about the noise of the best references
STRUCTURE_WEIGHT = 0.6
ENERGY_WEIGHT = 6.0
BLOTCH_WEIGHT = 0.15


def display(light: Tensor) -> Tensor:
    """Close to sRGB up to white. Highlights past it still count, though far less."""
    light = light.clamp(min=0)
    return (light.clamp(max=1) + 0.004) ** 0.44 * 1.09 + 0.1 * torch.log(light.clamp(min=1))


def block_mean(image: Tensor, side: int) -> Tensor:
    count, channels, height, width = image.shape
    return image.reshape(count, channels, height // side, side, width // side, side).mean((3, 5))


def block_variance(image: Tensor) -> Tensor:
    return (block_mean(image**2, 8) - block_mean(image, 8) ** 2).clamp(min=0)


def losses_of(result: Tensor, target: Tensor, display_gain: Tensor) -> Tensor:
    """One for each image."""
    result, target = result * display_gain, target * display_gain
    shown, wanted = display(result), display(target)
    error = ((shown - wanted) ** 2).mean((1, 2, 3))
    # As in SSIM, grain counts most where the picture is smooth.
    contrast = block_variance(shown) + block_variance(wanted) + 9e-4
    structure = (block_variance(shown - wanted) / contrast).mean((1, 2, 3))
    gained = (result - target).mean((1, 2, 3)) / (target.mean((1, 2, 3)) + 0.01)
    blotches = (block_mean(shown - wanted, 4) ** 2).mean((1, 2, 3))
    return (
        torch.log(error + ERROR_FLOOR)
        + STRUCTURE_WEIGHT * torch.log(structure + 5e-3)
        + BLOTCH_WEIGHT * torch.log(blotches + ERROR_FLOOR / 4)
        + ENERGY_WEIGHT * 0.01 * torch.log1p(100 * gained**2)
    )
