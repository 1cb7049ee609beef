"""Clips from the path tracer, held in one array on a device so that a CUDA graph can draw from
them. The folder may grow while training runs."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from merging import RADIUS
from scene_set import Scene, read_scene
from set_layout import planes_named
from torch import Tensor

FRAMES = 2 * RADIUS + 1
PASSES = "color", "albedo", "normal", "followed", "depth"


class Clips(NamedTuple):
    """Frames are in the order of time, and channels come last. Light is exposed."""

    passes: Tensor  # [batch, FRAMES, side, side, 10], with the channels of merging.py
    vectors: Tensor  # [batch, FRAMES, side, side, 4]
    target: Tensor  # [batch, side, side, 4]: the middle frame's light, and its detail
    display: Tensor  # [batch]


class Dice:
    """Draws a value for each clip of a batch, shaped to multiply its frames."""

    def __init__(self, like: Tensor) -> None:
        self.count, self.device = len(like), like.device

    def uniform(self, low: float, high: float, channels: int = 1, frames: int = 1) -> Tensor:
        shape = self.count, frames, 1, 1, channels
        return low + (high - low) * torch.rand(shape, device=self.device)

    def log_uniform(self, low: float, high: float, channels: int = 1) -> Tensor:
        return self.uniform(math.log(low), math.log(high), channels).exp()

    def chance(self, probability: float, channels: int = 1) -> Tensor:
        return self.uniform(0, 1, channels) < probability

    def sign(self, channels: int = 1) -> Tensor:
        return 2.0 * self.chance(0.5, channels) - 1

    def below(self, end: Tensor | int) -> Tensor:
        return (self.uniform(0, 0.999999) * end).long()

    def line(self, length: int, axis: int) -> Tensor:
        """0 to length - 1 along that axis."""
        return torch.arange(length, device=self.device).view(-1, *[1] * (4 - axis))

    def times(self) -> Tensor:
        return self.line(FRAMES, 1) - RADIUS

    def places(self, side: int) -> Tensor:
        return torch.cat(torch.broadcast_tensors(self.line(side, 3), self.line(side, 2)), 2).float()


class ClipSet:
    def __init__(
        self, folder: Path, room: int, device: torch.device, clean: Callable[[Scene], None]
    ) -> None:
        self.folder, self.device, self.clean = folder, device, clean
        self.seen: set[Path] = set()
        first = next(folder.glob("*.json"), None)
        if not first:
            raise ValueError(f"there are no clips to train on in {folder}")
        self.side = np.load(first.with_suffix(".reference.npy")).shape[1]
        self.frames = torch.zeros(
            room, FRAMES, self.side, self.side, 17, dtype=torch.float16, device=device
        )
        self.targets = torch.zeros(room, self.side, self.side, 4, device=device)
        self.exposures = torch.ones(room, 2, device=device)  # for the network, and for display
        self.count = torch.zeros((), device=device)
        self.read_new()

    def read_new(self) -> None:
        paths = sorted(set(self.folder.glob("*.json")) - self.seen)
        for path in paths[: len(self.frames) - len(self.seen)]:
            scene = read_scene(path, json.loads(path.read_text()), self.device)
            if scene.versions.shape[:1] + scene.versions.shape[2:] != self.frames.shape[1:4]:
                raise ValueError(f"{path}: clips must have {FRAMES} square frames of one size")
            self.clean(scene._replace(versions=scene.versions[RADIUS, None], samples=[1]))
            vectors = torch.from_numpy(np.load(path.with_suffix(".motion.npy"))).to(self.device)
            planes = [scene.versions[:, planes_named(name)] for name in PASSES]
            place = len(self.seen)
            self.frames[place] = torch.cat([*planes, vectors], 1).permute(0, 2, 3, 1)
            self.targets[place] = torch.cat([scene.reference[:3], scene.detail]).permute(1, 2, 0)
            self.exposures[place] = torch.tensor([scene.exposure, scene.display])
            self.seen.add(path)
        self.count.fill_(len(self.seen))

    def draw(self, count: int, side: int) -> Clips:
        """Crops that are mirrored in space and time, with their colour channels shuffled."""
        dice = Dice(self.targets.new_empty(count))
        chosen, signs, direction = dice.below(self.count), dice.sign(2), dice.sign()
        lines = [
            dice.below(self.side - side + 1) + torch.where(sign > 0, line, side - 1 - line)
            for sign, line in zip(signs.split(1, 4), (dice.line(side, 3), dice.line(side, 2)))
        ]
        times = RADIUS + dice.times() * direction.long()
        clip, time, x, y = (index[..., 0] for index in (chosen, times, *lines))
        planes = self.frames[clip, time, y, x].float()
        color, albedo, normal, followed, depth, vectors = planes.split([3, 3, 3, 3, 1, 4], 4)
        target, detail = self.targets[clip, y, x].split(3, 4)
        exposure, display = self.exposures[clip].split(1, 4)
        exposure = exposure * dice.log_uniform(0.3, 3)
        display = (display / exposure).sqrt() * dice.log_uniform(0.6, 2.5)
        order = dice.uniform(0, 1, 3).argsort(4)
        color, albedo, target = (
            image.gather(4, order.expand_as(image)) for image in (color, albedo, target)
        )
        normal = torch.where(dice.chance(0.3), followed, normal)
        nearness = torch.where(depth > 0, 1 / depth.clamp(min=1e-6), 0)
        vectors = torch.where(direction > 0, vectors, vectors.roll(2, 4))
        return Clips(
            torch.cat([color * exposure, albedo, normal, nearness], 4),
            vectors * signs.repeat(1, 1, 1, 1, 2),
            torch.cat([target * exposure, detail], 4)[:, 0],
            display.flatten(),
        )
