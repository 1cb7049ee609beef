"""Merges neighbouring frames by the weights that a network predicts, as kernels/methods/temporal/
does. Images are [batch, frames, height, width, channels]. The frames are the frame itself, then
the RADIUS earlier ones and the RADIUS later ones, each from the nearest on."""

from __future__ import annotations

from typing import NamedTuple

import torch
from features import ALBEDO_OFFSET, feature_type
from model_file import Operation
from network import Network, fused
from torch import Tensor

RADIUS = 4
SLOTS = 2 * RADIUS
COLOR, ALBEDO, NORMAL, NEARNESS = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 10)
LEVELS = [(32, 0, 1), (32, 1, 1), (48, 1, 1), (48, 1, 1)]  # from level 1; as in architectures.py
DARKEST, BRIGHTEST = 0.004, 1e4  # exposed light
DISTANCE_SCALES = 4.0, 1.0, 64.0, 2.0, 1.0  # in the order of Tracks.distances


class Tracks(NamedTuple):
    """Where a frame lacks a pixel's surface, the pixel stands in for it."""

    passes: Tensor  # of the pixel that is nearest to each pixel's place in each frame
    found: Tensor  # 1 or 0
    offsets: Tensor  # from the place to that pixel
    travel: Tensor  # the distance to the place, for each frame between

    def distances(self) -> Tensor:
        """Squared, from the frame's own pixel: of albedo, normal, depth, place and light."""
        own, passes = self.passes[:, :1], self.passes
        near, grey = passes[..., NEARNESS], exposed(passes).mean(4, keepdim=True)
        differences = [
            passes[..., ALBEDO].clamp(0, 1) - own[..., ALBEDO].clamp(0, 1),
            passes[..., NORMAL] - own[..., NORMAL],
            (near - near[:, :1]) / (near + near[:, :1] + 1e-30),
            self.offsets,
            (grey - grey[:, :1]) / (grey + grey[:, :1] + 5 * DARKEST),
        ]
        return torch.stack([(each**2).sum(4) for each in differences], 4)


def exposed(passes: Tensor) -> Tensor:
    return passes[..., COLOR].clamp(0, BRIGHTEST)


def temporal_operations() -> list[Operation]:
    """A U-Net from half the frame's resolution down."""
    operations = [Operation("correlate", 1, LEVELS[0][0], ())]

    def add(name: str, level: int, *operands: int) -> None:
        operations.append(Operation(name, level, LEVELS[level - 1][0], operands))

    skips = []
    for level, (_, down, _) in enumerate(LEVELS, 1):
        for name in ["descend"] * (level > 1) + ["convolve"] * down:
            add(name, level, len(operations) - 1)
        skips.append(len(operations) - 1)
    for level in range(len(LEVELS), 0, -1):
        if level < len(LEVELS):
            add("ascend", level, skips[level - 1], len(operations) - 1)
        for _ in range(LEVELS[level - 1][2]):
            add("convolve", level, len(operations) - 1)
    return operations


def track(passes: Tensor, vectors: Tensor, present: Tensor) -> Tracks:
    """These three are in the order of time, and `present` is [batch, frames]."""
    count, _, height, width, _ = passes.shape
    rows, columns = (torch.arange(n, device=passes.device) for n in (height, width))
    pixels = torch.stack(torch.meshgrid(columns, rows, indexing="xy"), 2).float()
    pixels = pixels.expand(count, -1, -1, -1)

    def read(image: Tensor, nearest: Tensor) -> Tensor:
        index = (nearest[..., 1] * width + nearest[..., 0]).long().view(count, -1, 1)
        values = image.flatten(1, 2).gather(1, index.expand(-1, -1, image.shape[3]))
        return values.view(count, height, width, -1)

    own, everywhere = passes[:, RADIUS], torch.ones_like(pixels[..., :1], dtype=torch.bool)
    frames = [(own, everywhere, 0 * pixels, 0 * pixels[..., :1])]
    for side, channels in (-1, slice(0, 2)), (1, slice(2, 4)):
        place, nearest, found = pixels, pixels, everywhere
        for distance in range(1, RADIUS + 1):
            frame = RADIUS + side * distance
            place = place + read(vectors[:, frame - side, ..., channels], nearest)
            x, y = place.split(1, 3)
            found = found & (x > -0.5) & (y > -0.5) & (x < width - 0.5) & (y < height - 0.5)
            found = found & present[:, frame, None, None, None]
            place = torch.where(found, place, pixels)
            nearest = place.round()
            travel = (place - pixels).norm(dim=3, keepdim=True) / distance
            theirs = torch.where(found, read(passes[:, frame], nearest), own)
            frames.append((theirs, found, nearest - place, travel))
    return Tracks(*(torch.stack(each, 1).float() for each in zip(*frames)))


def children(image: Tensor) -> Tensor:
    """Axes -4 and -2 become the rows and the columns within each 2x2 pixels."""
    return image.unflatten(-2, (-1, 2)).unflatten(-4, (-1, 2))


def pooled(image: Tensor) -> Tensor:
    return children(image).mean((-4, -2))


def slopes(image: Tensor) -> Tensor:
    """Across and down, within each 2x2 pixels of one channel."""
    four = children(image)
    across, down = four[..., 1, :] - four[..., 0, :], four[..., 1, :, :, :] - four[..., 0, :, :, :]
    return torch.cat([across.mean(-3), down.mean(-2)], -1)


def correlated_features(tracks: Tracks, distances: Tensor) -> Tensor:
    """Four for each neighbour, and then 16 of all frames together."""
    color, share = exposed(tracks.passes), tracks.found / tracks.found.sum(1, keepdim=True)
    albedo = tracks.passes[..., ALBEDO].clamp(0, 1).mean(4, keepdim=True)
    grey = color.mean(4, keepdim=True)
    mean_grey, mean_albedo = (share * grey).sum(1), (share * albedo).sum(1)
    tones = torch.log(pooled(color) + DARKEST)
    changes = tones[:, 1:] - tones[:, :1]
    change, hues = changes.mean(4, keepdim=True), changes[..., ::2] - changes[..., 1:2]
    by_albedo, by_normal, by_depth, by_place, _ = pooled(distances[:, 1:]).split(1, 4)
    each = [
        change,
        pooled(tracks.found[:, 1:]),
        2 * (by_albedo + by_normal / 4 + 4 * by_depth).sqrt(),
        2 * pooled(distances[:, 1:, ..., 4:].sqrt()),
    ]
    tone = torch.log(pooled(mean_grey) + DARKEST)
    gradient = slopes(torch.log(mean_grey + DARKEST))
    slide = gradient * (change[:, RADIUS:].sum(1) - change[:, :RADIUS].sum(1))
    together = [
        0.5 * tone + 1,
        0.5 * hues[:, :RADIUS].sum(1),
        0.5 * hues[:, RADIUS:].sum(1),
        *((squares.sum(1) / 2).sqrt() for squares in (change**2, by_albedo, by_normal, by_place)),
        pooled(mean_albedo).sqrt(),
        4 * slopes(mean_albedo).norm(dim=3, keepdim=True),
        gradient.norm(dim=3, keepdim=True),
        2 * slide / (slide.abs() + 0.5),
        0.5 * torch.log1p(pooled((share * tracks.travel).sum(1))),
        2 * (tone - torch.log(pooled(grey[:, 0]) + DARKEST)),
    ]
    return torch.cat([torch.cat(each, 4).permute(0, 2, 3, 1, 4).flatten(3), *together], 3)


def centred(weights: Tensor, offsets: Tensor, ridge: Tensor) -> Tensor:
    """The weights of a plane that is fitted to the pixels at their offsets, and read at 0."""
    mean = (weights * offsets).sum(1, keepdim=True)
    (x, y), (mean_x, mean_y) = (offsets - mean).split(1, 4), mean.split(1, 4)
    xx, xy, yy = ((weights * product).sum(1, keepdim=True) for product in (x * x, x * y, y * y))
    xx, yy = xx + ridge, yy + ridge
    tilt = (x * (yy * mean_x - xy * mean_y) + y * (xx * mean_y - xy * mean_x)) / (xx * yy - xy * xy)
    weights = weights * (1 - tilt).clamp(min=0)
    return weights / weights.sum(1, keepdim=True)


def correlate(tracks: Tracks) -> tuple[Tensor, Tensor]:
    """The network's features, and the distances that its head weighs."""
    distances = tracks.distances()
    return correlated_features(tracks, distances).to(feature_type(distances)), distances


def weigh(head: Tensor, tracks: Tracks, distances: Tensor) -> tuple[Tensor, Tensor]:
    """The merged passes, and each frame's share of each pixel."""
    head = head[:, None, :, None, :, None, : SLOTS + 7].float().expand(-1, -1, -1, 2, -1, 2, -1)
    head = head.flatten(4, 5).flatten(2, 3)
    logits, sharpness, ridge, texture = head.split([SLOTS, 5, 1, 1], 4)
    scaled = torch.cat([s * d for s, d in zip(DISTANCE_SCALES, sharpness.square().split(1, 4))], 4)
    penalty = (scaled * distances[:, 1:]).sum(4, keepdim=True)
    shares = torch.exp2((2 * logits.transpose(1, 4) - penalty).clamp(-14, 6)) - 2**-14
    shares = torch.cat([tracks.found[:, :1], shares * tracks.found[:, 1:]], 1)
    ridge = 0.005 + torch.exp2((2 * ridge - 2).clamp(-10, 10))
    shares = centred(shares / shares.sum(1, keepdim=True), tracks.offsets, ridge)
    modulation = tracks.passes[..., ALBEDO].clamp(0, 1) + ALBEDO_OFFSET
    ratio = modulation[:, 0] / (shares * modulation).sum(1)
    gain = 1 + (ratio - 1) * torch.sigmoid(2 * texture[:, 0] - 2)
    textured, others = (shares * tracks.passes).sum(1).tensor_split([NORMAL.start], 3)
    return torch.cat([textured * gain.repeat(1, 1, 1, 2), others], 3), shares


class Merger(Network):
    def __init__(
        self, operations: list[Operation], device: torch.device, is_compiled: bool = False
    ) -> None:
        super().__init__(operations, device)
        self.correlate, self.weigh = fused(correlate, is_compiled), fused(weigh, is_compiled)

    def predict(self, weights: Tensor, features: Tensor) -> Tensor:
        self.unpack(weights, features.dtype)
        tensors = [self.layer(0, features)]
        for index, (name, _, _, operands) in enumerate(self.operations[1:], 1):
            tensors.append(getattr(self, name)(index, *(tensors[i] for i in operands)))
        self.pieces = {}
        return tensors[-1]

    def merge(self, weights: Tensor, tracks: Tracks) -> tuple[Tensor, Tensor]:
        features, distances = self.correlate(tracks)
        return self.weigh(self.predict(weights, features), tracks, distances)
