"""What befalls real sequences and the path tracer's clips lack: flashes, fades, cuts, vectors that
are wrong or missing, absent guides, short windows, and other kinds of noise."""

from __future__ import annotations

import math

import torch
import torch.nn.functional as functional
from clip_set import FRAMES, Clips, Dice
from merging import ALBEDO, COLOR, NEARNESS, RADIUS
from torch import Tensor

CHANGED_SHARE, PATCHES = 0.4, 3
WHOLE_SHARE, HUE_SHARE = 0.3, 0.45  # of those changes


def as_planes(frames: Tensor) -> Tensor:
    return frames.flatten(0, 1).permute(0, 3, 1, 2)


def as_frames(planes: Tensor, count: int) -> Tensor:
    return planes.permute(0, 2, 3, 1).unflatten(0, (count, -1))


def waves(dice: Dice, places: Tensor) -> Tensor:
    """A grey texture. It is soft, or has edges that are sampled at the pixels' centres alone."""
    texture, is_hard = dice.uniform(0.2, 0.6), dice.chance(0.45)
    for _ in range(3):
        frequency = dice.uniform(-1, 1, 2) * dice.log_uniform(0.15, 1.2) / (1 + 2 * is_hard)
        phase = (places * frequency).sum(4, keepdim=True) + dice.uniform(0, 2 * math.pi)
        bend = dice.uniform(0, 2) * torch.sin(
            places[..., 1:] * dice.uniform(0, 0.4) / (1 + 4 * is_hard)
        )
        wave = torch.sin(phase + bend)
        texture = texture * (1 + dice.uniform(0, 0.3) * torch.where(is_hard, 2 * wave.sign(), wave))
    return texture


def wall(dice: Dice, places: Tensor) -> Tensor:
    """The passes of a textured wall, which may have facets."""
    albedo, has_facets = waves(dice, places) * dice.log_uniform(0.7, 1.2, 3), dice.chance(0.4)
    facets = has_facets * (waves(dice, 0.5 * places) - 0.4)
    normal = functional.normalize(dice.uniform(-1, 1, 3) + facets * dice.uniform(-4, 4, 3), dim=4)
    color = albedo * dice.log_uniform(0.2, 1.5) * torch.exp(facets * dice.uniform(-3, 3))
    return torch.cat([color, albedo, normal * has_facets, torch.exp(facets)], 4)


def made_up(clips: Clips) -> Clips:
    """A clean picture or a wall that slides, as a whole or in a box, under made-up noise."""
    dice, side = Dice(clips.passes), clips.passes.shape[2]
    picture, detail = clips.target[:, None].split(3, 4)
    still = torch.cat([picture, clips.passes[:, RADIUS, None, ..., ALBEDO.start :]], 4)
    places = dice.places(side)
    is_inside = ((places - dice.uniform(0, side, 2)).abs() < dice.log_uniform(8, 50)).all(4, True)
    velocity = dice.uniform(-1, 1, 2) * dice.log_uniform(0.2, 5) * dice.chance(0.6)
    velocity = velocity * (is_inside | dice.chance(0.7))
    places = places - dice.times() * velocity
    frames, grid = as_planes(still.expand(-1, FRAMES, -1, -1, -1)), (2 * places + 1) / side - 1
    frames = functional.grid_sample(frames, grid.flatten(0, 1), "bicubic", "reflection", False)
    frames = torch.where(dice.chance(0.55), wall(dice, places), as_frames(frames, dice.count))
    clean, guides = frames[..., COLOR].clamp(min=0), frames[..., ALBEDO.start : NEARNESS.start]
    normal = torch.randn_like(clean)
    normal = torch.where(dice.chance(0.6), normal, normal[..., :1])
    deviation = torch.where(dice.chance(0.7), dice.uniform(0.4, 1.3), dice.log_uniform(0.01, 0.4))
    color = clean * torch.exp(deviation * normal - deviation**2 / 2)
    passes = torch.cat([color, guides, frames[..., NEARNESS].clamp(min=0)], 4)
    vectors = torch.cat([-velocity, velocity], 4) * dice.chance(0.7)
    target = torch.cat([clean[:, RADIUS], 0 * detail[:, 0]], 3)
    return Clips(passes, vectors.expand_as(clips.vectors), target, clips.display)


def splatted(clips: Clips) -> Clips:
    """As by a pixel filter that gives each sample to several pixels."""
    dice = Dice(clips.passes)
    share = dice.chance(0.08) * dice.uniform(0.05, 0.2)
    passes, target = clips.passes, clips.target[:, None]
    for axis in 2, 3:
        passes, target = (
            image + share * (image.roll(1, axis) + image.roll(-1, axis) - 2 * image)
            for image in (passes, target)
        )
    return clips._replace(passes=passes, target=target[:, 0])


def course(dice: Dice) -> Tensor:
    """How far a change has gone in each frame: a flash, a switch, a fade or a flicker."""
    times, kind = dice.times(), dice.uniform(0, 1)
    when = (dice.below(7) - 3) * dice.chance(0.35)
    flash = torch.where(dice.chance(0.75), times == when, times != when)
    other = torch.where(kind < 0.85, times / RADIUS, dice.uniform(-1, 1, frames=FRAMES))
    return torch.where(
        kind < 0.55, flash * 1.0, torch.where(kind < 0.7, (times >= when) * 1.0, other)
    )


def changed(clips: Clips) -> tuple[Clips, Tensor]:
    """Light changes in the whole frame or in patches, which may move like shadows or lie in front
    like things. Also gives the log of each frame's gain."""
    dice, side = Dice(clips.passes), clips.passes.shape[2]
    is_whole, reach = dice.chance(WHOLE_SHARE), dice.log_uniform(1.7, 30)
    # Smaller patches need larger changes to stand out from the noise.
    faintest = torch.where(is_whole, 0.06, (2 / reach).clamp(min=0.15))
    velocity = dice.uniform(-1, 1, 2) * dice.log_uniform(0.5, 20) * dice.chance(0.25) * ~is_whole
    is_changed, is_thing = dice.chance(CHANGED_SHARE), dice.chance(0.15) & ~is_whole
    amount = torch.where((velocity != 0).any(4, True), 1.0, course(dice)) * is_changed
    softness = torch.where(dice.chance(0.6), 0.01, reach * dice.uniform(0, 1))
    log_gain, nearness = torch.zeros_like(clips.passes[..., COLOR]), clips.passes[..., NEARNESS]
    for patch in range(PATCHES):
        apart = dice.places(side) - dice.uniform(0, side, 2) - dice.times() * velocity
        apart = apart.abs() * dice.log_uniform(0.7, 1.2, 2)
        distance = torch.where(
            dice.chance(0.6), apart.amax(4, True), apart.norm(dim=4, keepdim=True)
        )
        coverage = ((reach - distance) / softness + 0.5).clamp(0, 1)
        coverage = torch.where(is_whole, float(patch == 0), coverage) * amount
        size = (faintest * dice.log_uniform(1, 5)).clamp(max=3.5)
        hue = dice.uniform(-1, 1, 3)
        hue = hue - hue.mean(4, keepdim=True) * dice.chance(0.7)
        hue = torch.where(
            dice.chance(HUE_SHARE), hue / hue.abs().amax(4, True).clamp(min=1e-3), 1.0
        )
        log_gain = log_gain + coverage * size * hue * torch.where(dice.chance(0.7), 1.0, -1.0)
        nearness = nearness * (1 + (coverage > 0.5) * is_thing * dice.log_uniform(0.1, 2))
    gain, guides = log_gain.exp(), clips.passes[..., ALBEDO.start : NEARNESS.start]
    passes = torch.cat([clips.passes[..., COLOR] * gain, guides, nearness], 4)
    target = torch.cat([clips.target[..., :3] * gain[:, RADIUS], clips.target[..., 3:]], 3)
    return clips._replace(passes=passes, target=target), log_gain


def with_cuts(passes: Tensor) -> Tensor:
    dice = Dice(passes)
    is_beyond = dice.chance(0.04) & (dice.times() * dice.sign() > dice.below(3))
    return torch.where(is_beyond, passes.roll(1, 0), passes)


def spoilt(vectors: Tensor) -> Tensor:
    """Vectors that are missing or far off, or smooth and inexact as estimated ones are."""
    dice, side = Dice(vectors), vectors.shape[2]
    coarse = functional.avg_pool2d(as_planes(vectors), 8)
    kind = dice.uniform(0, 1)
    error = torch.where(kind < 0.03, dice.log_uniform(1, 6), dice.log_uniform(0.03, 0.8))
    coarse = coarse + as_planes(torch.randn_like(as_frames(coarse, dice.count)) * error)
    smooth = functional.interpolate(coarse, side, mode="bilinear", align_corners=False)
    return torch.where(kind < 0.3, as_frames(smooth, dice.count), vectors * (kind < 0.92))


def kept_guides(dice: Dice) -> Tensor:
    """1 or 0 for each channel of the passes."""
    has_any = dice.chance(0.88)
    albedo, normal, depth = (has_any & dice.chance(share) for share in (0.95, 0.92, 0.65))
    return (
        torch.cat([torch.ones_like(has_any)] * 3 + [albedo] * 3 + [normal] * 3 + [depth], 4) * 1.0
    )


def window(dice: Dice) -> Tensor:
    """Which frames are present. The default radius is 3, and a viewport has only earlier frames."""
    radius = torch.where(dice.chance(0.6), 3, 1 + dice.below(RADIUS))
    shorter = torch.where(dice.chance(0.5), radius, dice.below(radius) * dice.chance(0.7))
    times = dice.times() * torch.where(dice.chance(0.7), 1, -1)
    return ((times >= -radius) & (times <= shorter)).flatten(1)
