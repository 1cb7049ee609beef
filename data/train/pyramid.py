"""The weighted sums that the network steers, as kernels/net/ has them. Images are
[batch, height, width, channels], and weights are log2."""

from __future__ import annotations

import torch
import torch.nn.functional as functional
from model_file import COARSE_TAPS, FINE_TAPS, KEYS
from torch import Tensor

LN2 = 0.6931472
LARGEST_LOG_WEIGHT = 30.0
LOG_WEIGHT_RANGE = -100.0, LARGEST_LOG_WEIGHT  # smaller weights are slow on CPUs
FAR_PARENT_PENALTY = 1.585  # bilinear weights are 3 to 1
SHARPNESS = FINE_TAPS + COARSE_TAPS
TEXTURE = SHARPNESS + KEYS + 1
FINE_OFFSETS = [(y, x) for y in range(-2, 3) for x in range(-2, 3) if 0 < x * x + y * y <= 5]


def pool(images: list[Tensor], log_weights: Tensor) -> list[Tensor]:
    weights = (
        torch.softmax(LN2 * log_weights[..., :4].float(), 3).unflatten(3, (2, 2, 1)).transpose(2, 3)
    )
    return [(image.view(*weights.shape[:-1], -1) * weights).sum((2, 4)) for image in images]


def channels_first(image: Tensor) -> Tensor:
    return image.permute(0, 3, 1, 2).contiguous()


def with_border(signal: Tensor, keys: Tensor, border: int) -> list[Tensor]:
    """Both with their channels first, and a plane that is 0 in the border."""
    images = signal, keys, torch.ones_like(signal[..., :1])
    return [functional.pad(channels_first(image), (border,) * 4) for image in images]


def blend(
    head: Tensor,
    signal: Tensor,
    keys: Tensor,
    coarse_signal: Tensor | None,
    coarse_keys: Tensor | None,
) -> Tensor:
    """One level. The keys' channels are the learned ones, the normal, and the trust."""
    _, height, width, _ = signal.shape
    rows, columns = (torch.arange(n, device=head.device) for n in (height, width))
    padded = with_border(signal, keys, 2)
    taps = [
        (
            [image[..., 2 + y : 2 + y + height, 2 + x : 2 + x + width] for image in padded],
            0 * columns,
        )
        for y, x in FINE_OFFSETS
    ]
    if coarse_signal is not None and coarse_keys is not None:
        padded = [
            functional.interpolate(image, scale_factor=2)
            for image in with_border(coarse_signal, coarse_keys, 1)
        ]
        for y, x in (0, 0), (0, 1), (1, 0), (1, 1):
            place = ..., slice(1 + 2 * y, 1 + 2 * y + height), slice(1 + 2 * x, 1 + 2 * x + width)
            far = (rows[:, None] % 2 == y).int() + (columns % 2 == x).int()
            taps.append(([image[place] for image in padded], far))
    head, total, keys = (channels_first(image) for image in (head, signal, keys))
    sharpness = head[:, [SHARPNESS + min(key, KEYS) for key in range(KEYS + 3)]] ** 2
    total_weight = torch.ones_like(total[:, :1])
    for predicted, ((values, their_keys, is_inside), far) in zip(head.split(1, 1), taps):
        difference, trust = (their_keys - keys).split([KEYS + 3, 1], 1)
        distance = (difference * difference * sharpness).sum(1, keepdim=True)
        log_weight = predicted + trust - distance - FAR_PARENT_PENALTY * far
        weight = torch.exp2(log_weight.clamp(*LOG_WEIGHT_RANGE)) * is_inside
        total, total_weight = torch.addcmul(total, values, weight), total_weight + weight
    return (total / total_weight).permute(0, 2, 3, 1).contiguous()


def textured(filtered: Tensor, signal: Tensor, head: Tensor) -> Tensor:
    """The ratio form, and the gain. The result carries the pixel's own modulation again."""
    texture, gain = head[..., TEXTURE : TEXTURE + 2].float().split(1, 3)
    light, modulation, _ = filtered.split(3, 3)
    ratio = 1 + torch.sigmoid(LN2 * texture) * (signal[..., 3:6] / modulation - 1)
    return torch.cat([light * ratio * torch.exp2(gain / (4 + gain.abs())), signal[..., 3:]], 3)
