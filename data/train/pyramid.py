"""The weighted sums that the network steers, as kernels/predict/ has them. Images are
[batch, height, width, channels], and weights are log2."""

from __future__ import annotations

import torch
from model_file import COARSE_TAPS, FINE_TAPS, KEYS
from torch import Tensor

LN2 = 0.6931472
LARGEST_LOG_WEIGHT = 30.0
FAR_PARENT_PENALTY = 1.585  # bilinear weights are 3 to 1
SHARPNESS = FINE_TAPS + COARSE_TAPS
TEXTURE = SHARPNESS + KEYS + 1
FINE_OFFSETS = [(y, x) for y in range(-2, 3) for x in range(-2, 3) if 0 < x * x + y * y <= 5]


def pool(images: list[Tensor], log_weights: Tensor) -> list[Tensor]:
    weights = (
        torch.softmax(LN2 * log_weights[..., :4].float(), 3).unflatten(3, (2, 2, 1)).transpose(2, 3)
    )
    return [(image.view(*weights.shape[:-1], -1) * weights).sum((2, 4)) for image in images]


def blend(
    head: Tensor,
    signal: Tensor,
    keys: Tensor,
    coarse_signal: Tensor | None,
    coarse_keys: Tensor | None,
) -> Tensor:
    """One level. The keys' channels are the learned ones, the normal, and the trust."""
    _, height, width, _ = signal.shape
    y, x = (
        torch.arange(height, device=head.device)[:, None],
        torch.arange(width, device=head.device),
    )
    taps = [(signal, keys, y + dy, x + dx, 0 * x) for dy, dx in FINE_OFFSETS]
    if coarse_signal is not None and coarse_keys is not None:
        for dy, dx in (0, 0), (0, 1), (1, 0), (1, 1):
            far = (y % 2 == dy).int() + (x % 2 == dx).int()
            taps.append((coarse_signal, coarse_keys, (y - 1) // 2 + dy, (x - 1) // 2 + dx, far))
    sharpness = head[..., [SHARPNESS + min(key, KEYS) for key in range(KEYS + 3)]]
    total, total_weight = signal, torch.ones_like(signal[..., 0])
    for index, (values, their_keys, rows, columns, far) in enumerate(taps):
        place = (
            slice(None),
            rows.clamp(0, values.shape[1] - 1),
            columns.clamp(0, values.shape[2] - 1),
        )
        difference = their_keys[place] - keys
        distance = ((difference[..., :-1] * sharpness) ** 2).sum(3)
        log_weight = head[..., index] + difference[..., -1] - distance - FAR_PARENT_PENALTY * far
        weight = torch.exp2(log_weight.clamp(max=LARGEST_LOG_WEIGHT)) * (
            (place[1] == rows) & (place[2] == columns)
        )
        total, total_weight = total + values[place] * weight[..., None], total_weight + weight
    return total / total_weight[..., None]


def textured(filtered: Tensor, signal: Tensor, head: Tensor) -> Tensor:
    """The ratio form, and the gain. The result carries the pixel's own modulation again."""
    texture, gain = head[..., TEXTURE : TEXTURE + 2].float().split(1, 3)
    light, modulation, _ = filtered.split(3, 3)
    ratio = 1 + torch.sigmoid(LN2 * texture) * (signal[..., 3:6] / modulation - 1)
    return torch.cat([light * ratio * torch.exp2(gain / (4 + gain.abs())), signal[..., 3:]], 3)
