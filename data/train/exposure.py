"""The local exposure that the network sees light by, as kernels/net/meter/ finds it."""

from __future__ import annotations

import torch
import torch.nn.functional as functional
from torch import Tensor

BLOCK = 16  # pixels a side
KEY = 0.4  # what the usual light around a pixel becomes
TENT = (1, 2, 3, 3, 2, 1)  # weights of the blocks around a corner, along each axis


def metered_blocks(color: Tensor) -> tuple[Tensor, Tensor]:
    """Each block's log2 level, and how much it counts."""
    level = color.clamp(0, 1e30).mean(1)
    blocks = level.unflatten(2, (-1, BLOCK)).unflatten(1, (-1, BLOCK)).transpose(2, 3)
    most = blocks.amax((3, 4))
    is_most = blocks == most[..., None, None]
    rest = (blocks * ~is_most).sum((3, 4)) + (is_most.sum((3, 4)) - 1) * most
    # One outlier at most doubles a block.
    total = torch.where(rest > 0, rest + torch.minimum(most, rest), most)
    # Backdrops have no noise to remove, and must not set the exposure of what lies before them.
    upper, lower = blocks.chunk(2, 3)
    contrast = ((upper - lower).abs() / (upper + lower + 1e-30)).mean((3, 4))
    weight = ((16 * contrast).clamp(max=1) + 1e-3) * (total > 0)
    return torch.log2(total / BLOCK**2 + 1e-30), weight


def local_exposure(color: Tensor) -> Tensor:
    """A factor for each pixel of [batch, 3, height, width], whose sides are multiples of BLOCK."""
    stops, weight = metered_blocks(color)
    sums = functional.pad(torch.stack([stops * weight, weight], 1), (3, 3, 3, 3))
    for axis in 2, 3:
        length = sums.shape[axis] - len(TENT) + 1
        sums = torch.stack([t * sums.narrow(axis, i, length) for i, t in enumerate(TENT)]).sum(0)
    corners = sums[:, :1] / sums[:, 1:].clamp(min=1e-20)
    size = color.shape[2] + 1, color.shape[3] + 1
    pixels = functional.interpolate(corners, size, mode="bilinear", align_corners=True)
    return KEY * torch.exp2(-pixels[..., :-1, :-1].clamp(-60, 60))
