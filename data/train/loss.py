"""What training minimises. Logarithms make a decibel count alike in noisy and in clean frames."""

from __future__ import annotations

import torch
from torch import Tensor

ERROR_FLOOR = 1.5e-5  # mean square; about the noise of the best references
STRUCTURE_WEIGHT = 0.6
ENERGY_WEIGHT = 12.0
EXACT_WEIGHT = 3.0
BLOTCH_WEIGHT = 0.15


def display(light: Tensor) -> Tensor:
    """Close to sRGB up to white. Highlights past it still count, though far less."""
    light = light.clamp(min=0)
    return (light.clamp(max=1) + 0.004) ** 0.44 * 1.09 + 0.15 * torch.log(light.clamp(min=1))


def lost_detail(target: Tensor, detail: Tensor) -> Tensor:
    """What cleaning took from the target, as displayed. `detail` is a share of its light."""
    return detail * 10 * (display(1.05 * target) - display(0.95 * target))


def block_mean(image: Tensor, side: int) -> Tensor:
    count, channels, height, width = image.shape
    return image.reshape(count, channels, height // side, side, width // side, side).mean((3, 5))


def block_covariance(first: Tensor, second: Tensor) -> Tensor:
    return block_mean(first * second, 8) - block_mean(first, 8) * block_mean(second, 8)


def block_variance(image: Tensor) -> Tensor:
    return block_covariance(image, image).clamp(min=0)


def log_mean(squares: Tensor, products: Tensor, floor: Tensor | float) -> Tensor:
    """The log of a mean square error, with the slope that it has against the target and its detail.

    `products` are of the error and the detail. The detail's own square is left out: it is mostly
    noise, which would swamp the error and so change how much each image counts.
    """
    mean, shared = squares.mean((1, 2, 3)) + floor, products.mean((1, 2, 3))
    return torch.log(mean) - 2 * (shared - shared.detach()) / mean.detach()


def exact_error(result: Tensor, target: Tensor, color: Tensor) -> Tensor:
    """The mean relative change of the pixels that had no noise, such as a sky or text. Beside
    noise, the other terms would hardly notice it."""
    is_exact = ((color - target).abs() <= 1e-3 * target).all(1, keepdim=True) & (target > 0)
    change = ((result - target).abs() / (target + 0.02)).clamp(max=1) * is_exact
    return change.mean((1, 2, 3)) / (is_exact.float().mean((1, 2, 3)) + 0.02)


def losses_of(
    result: Tensor, color: Tensor, target: Tensor, detail: Tensor, display_gain: Tensor
) -> Tensor:
    """One for each image. A network that saw only cleaned targets could never learn what the
    cleaner blurs, so `detail` is the share of the target's light that cleaning took away."""
    result, color, target = (light * display_gain for light in (result, color, target))
    shown, wanted = display(result), display(target)
    error, lost = shown - wanted, lost_detail(target, detail)
    # As in SSIM, grain counts most where the picture is smooth.
    contrast = block_variance(shown) + block_variance(wanted) + 9e-4
    structure = block_variance(error) / contrast, block_covariance(error, lost) / contrast.detach()
    gained = (result - target).mean((1, 2, 3)) / (target.mean((1, 2, 3)) + 0.01)
    blotches = block_mean(error, 4)
    return (
        log_mean(error**2, error * lost, ERROR_FLOOR)
        + STRUCTURE_WEIGHT * log_mean(*structure, 5e-3)
        + BLOTCH_WEIGHT * log_mean(blotches**2, blotches * block_mean(lost, 4), ERROR_FLOOR / 4)
        + ENERGY_WEIGHT * 0.01 * torch.log1p(100 * gained**2)
        + EXACT_WEIGHT * exact_error(result, target, color)
    )
