"""The network's inputs, as kernels/predict/embed.cl forms them."""

from __future__ import annotations

from typing import NamedTuple

import torch
from set_layout import GUIDES
from torch import Tensor


class Frames(NamedTuple):
    """A batch, each image [batch, channels, height, width]. Light is exposed."""

    color: Tensor
    albedo: Tensor
    normal: Tensor
    followed: Tensor
    nearness: Tensor  # 1 / depth, about 1; 0 on the background
    roughness: Tensor
    rays: Tensor  # of unit length, in the normals' space
    deviation: Tensor
    diffuse: Tensor
    diffuse_albedo: Tensor
    emission: Tensor
    present: Tensor  # [batch, GUIDES]: 1 or 0

    def has(self, guide: str) -> Tensor:
        return self.present[:, GUIDES.index(guide), None, None, None]

    def modulation(self) -> Tensor:
        return torch.where(self.has("albedo") > 0, self.albedo.clamp(0, 1), 1) + 0.04

    def diffuse_modulation(self) -> Tensor:
        return self.diffuse_albedo.clamp(0, 1) + 0.04

    def diffuse_part(self) -> Tensor:
        return torch.minimum(self.diffuse, self.color.clamp(min=0)) * self.has("diffuse")


def total(image: Tensor) -> Tensor:
    return image.sum(1, keepdim=True)


def compressed(light: Tensor, modulation: Tensor | float) -> Tensor:
    return 0.5 * torch.log1p(4 * light.clamp(0, 1e4) / modulation)


def depth_step(near: Tensor, following: Tensor) -> Tensor:
    step = following - near
    return step / (step.abs() + 0.03 * torch.maximum(near, following) + 1e-20)


def depth_features(near: Tensor) -> list[Tensor]:
    right = torch.cat([near[..., 1:], near[..., -1:]], 3)
    below = torch.cat([near[:, :, 1:], near[:, :, -1:]], 2)
    return [2 * near / (near + 1) - 1, depth_step(near, right), depth_step(near, below)]


def lobe_features(frames: Frames) -> list[Tensor]:
    normal = frames.normal * torch.rsqrt(total(frames.normal**2) + 1e-30)
    along = total(normal * frames.rays)
    variance = 2 * (frames.roughness**2).clamp(1e-3, 1) ** 2 * along.abs().clamp(0.05, 1)
    breadth = 0.5 * torch.log2(64 * variance + 0.0625)
    return [0.5 * (frames.rays - 2 * along * normal), along.abs(), 0.25 * breadth]


def features_of(frames: Frames) -> list[Tensor]:
    """A guide's features end with a 1, and are all 0 where it is absent."""
    color, modulation = frames.color, frames.modulation()
    diffuse, diffuse_modulation = frames.diffuse_part(), frames.diffuse_modulation()
    level = total(color.clamp(min=0))
    groups = {
        "albedo": [modulation.sqrt()],
        "normal": [frames.normal, 1 - total(frames.normal**2)],
        "followed": [frames.followed],
        "depth": depth_features(frames.nearness),
        "roughness": [frames.roughness.clamp(0, 1)],
        "lobe": lobe_features(frames),
        "variance": [(total(frames.deviation) / (level + 0.03)).clamp(0, 4).sqrt()],
        "diffuse": [
            compressed(diffuse, diffuse_modulation),
            compressed(color - diffuse, 0.5),
            diffuse_modulation.sqrt(),
        ],
        "emission": [(total(frames.emission) / (level + 1e-3)).clamp(0, 1)],
    }
    one = torch.ones_like(level)
    guided = [value * frames.has(guide) for guide in GUIDES for value in (*groups[guide], one)]
    return [compressed(color, 0.5), compressed(color, modulation), *guided]


class Inputs(NamedTuple):
    """What every network needs of a batch."""

    features: Tensor  # [batch, height, width, 48], the last three 0
    rest: Tensor  # [batch, height, width, 8]: light, its modulation, two zeros
    diffuse: Tensor  # the same, for the frames that have it, which come first
    normal: Tensor  # [batch, height, width, 3]


def signal_of(light: Tensor, modulation: Tensor) -> Tensor:
    padding = torch.zeros_like(light[:, :2])
    return torch.cat([light, modulation, padding], 1).permute(0, 2, 3, 1).contiguous()


def inputs_of(frames: Frames, split_count: int) -> Inputs:
    # Halves are faster on GPUs, and unlike bfloat16 they still show faint noise.
    dtype = torch.float16 if frames.color.is_cuda else torch.float32
    features = torch.cat([*features_of(frames), torch.zeros_like(frames.color)], 1)
    diffuse = frames.diffuse_part()
    return Inputs(
        features.permute(0, 2, 3, 1).to(dtype, memory_format=torch.contiguous_format).contiguous(),
        signal_of(frames.color - diffuse, frames.modulation()),
        signal_of(diffuse[:split_count], frames.diffuse_modulation()[:split_count]),
        (frames.normal * frames.has("normal")).permute(0, 2, 3, 1).contiguous(),
    )
