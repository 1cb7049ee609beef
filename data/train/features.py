"""The network's inputs, as kernels/net/embed.cl forms them."""

from __future__ import annotations

from typing import NamedTuple

import torch
from exposure import local_exposure
from set_layout import GUIDES
from torch import Tensor

ALBEDO_OFFSET = 0.04  # as in kernels/lib/light.h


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
        return torch.where(self.has("albedo") > 0, self.albedo.clamp(0, 1), 1) + ALBEDO_OFFSET

    def diffuse_modulation(self) -> Tensor:
        return self.diffuse_albedo.clamp(0, 1) + ALBEDO_OFFSET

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
    faults = [
        compressed(total((-color).clamp(min=0)), 1),
        0.25 * torch.log2((level / 256).clamp(1, 1e12)),
        (total(frames.deviation) <= 0) * frames.has("variance"),
    ]
    return [compressed(color, 0.5), compressed(color, modulation), *guided, *faults]


def observed_features(signals: list[Tensor], guide: Tensor) -> Tensor:
    """Of one level's light, channels last. Only the first images have a second, diffuse part."""
    rest, modulation, _ = signals[0].split(3, 3)
    normal, exposure = guide.split(3, 3)
    diffuse, diffuse_light = torch.zeros_like(rest), torch.zeros_like(rest)
    if len(signals) > 1:
        own, own_modulation, _ = signals[1].split(3, 3)
        count = len(own)
        seen = compressed(own * exposure[:count], own_modulation)
        diffuse = torch.cat([own, diffuse[count:]])
        diffuse_light = torch.cat([seen, diffuse_light[count:]])
    color = (rest + diffuse) * exposure
    spread = 1 - (normal**2).sum(3, keepdim=True)
    features = [compressed(color, 0.5), compressed(color, modulation), modulation.sqrt()]
    return torch.cat([*features, normal, spread, diffuse_light], 3).to(feature_type(guide))


def feature_type(image: Tensor) -> torch.dtype:
    """Halves are faster on GPUs, and unlike bfloat16 they still show faint noise."""
    return torch.float16 if image.is_cuda else torch.float32


class Inputs(NamedTuple):
    """What every network needs of a batch."""

    features: Tensor  # [batch, height, width, 48]
    rest: Tensor  # [batch, height, width, 8]: light, its modulation, two zeros
    diffuse: Tensor  # the same, for the frames that have it, which come first
    guide: Tensor  # [batch, height, width, 4]: the normal, and the local exposure


def channels_last(images: list[Tensor]) -> Tensor:
    return torch.cat([image.permute(0, 2, 3, 1) for image in images], 3).contiguous()


def inputs_of(frames: Frames, split_count: int, is_metered: bool) -> Inputs:
    one = torch.ones_like(frames.nearness)
    exposure = local_exposure(frames.color) if is_metered else one
    lights = "color", "deviation", "diffuse", "emission"
    seen = frames._replace(**{name: getattr(frames, name) * exposure for name in lights})
    diffuse, padding = frames.diffuse_part(), torch.zeros_like(frames.color[:, :2])
    split = [diffuse, frames.diffuse_modulation(), padding]
    return Inputs(
        channels_last([feature.to(feature_type(one)) for feature in features_of(seen)]),
        channels_last([frames.color - diffuse, frames.modulation(), padding]),
        channels_last([image[:split_count] for image in split]),
        channels_last([frames.normal * frames.has("normal"), exposure]),
    )
