"""Makes each drawn scene into one of the many files that a user might have saved of it."""

from __future__ import annotations

from typing import NamedTuple

import torch
from features import Frames, total
from scene_set import NEARLY_CLEAN_EVERY, Drawn
from set_layout import GUIDES, PLANES, planes_named
from torch import Tensor

LIGHT = ("color", "diffuse", "emission")


class Examples(NamedTuple):
    frames: Frames
    target: Tensor
    display_gain: Tensor


class Dice:
    """Hands out each scene's random numbers, shaped [scenes, 1, 1, 1]."""

    def __init__(self, chances: Tensor) -> None:
        self.chances, self.used = chances, 0

    def uniform(self, count: int = 1) -> Tensor:
        self.used += count
        return self.chances[:, self.used - count : self.used, None, None]

    def chance(self, probability: float) -> Tensor:
        return self.uniform() < probability

    def stops(self, most: float, count: int = 1) -> Tensor:
        """A factor of up to `most` stops either way."""
        return torch.exp2(most * (2 * self.uniform(count) - 1))


def turned_places(dice: Dice, side: int) -> tuple[Tensor, Tensor]:
    """Rows and columns under one of a square's eight symmetries."""
    line = torch.arange(side, device=dice.chances.device)
    rows, columns = (torch.where(dice.chance(0.5), side - 1 - c, c) for c in (line[:, None], line))
    swapped = dice.chance(0.5)
    return torch.where(swapped, columns, rows), torch.where(swapped, rows, columns)


def shuffled_channels(dice: Dice) -> Tensor:
    order = torch.arange(3, device=dice.chances.device)[:, None, None]
    return (torch.where(dice.chance(0.5), order, 3 - order) + (dice.uniform() * 3).long()) % 3


def into_random_space(dice: Dice, vectors: list[Tensor]) -> list[Tensor]:
    """Swapped and negated axes, then half of the time a mirror at any angle."""
    order, signs = shuffled_channels(dice), torch.where(dice.uniform(3) < 0.5, -1.0, 1.0)
    mirror = dice.uniform(3) - 0.5
    mirror = mirror * torch.rsqrt(total(mirror**2) + 1e-12) * dice.chance(0.5)
    vectors = [vector.gather(1, order.expand_as(vector)) * signs for vector in vectors]
    return [vector - 2 * mirror * total(mirror * vector) for vector in vectors]


def choose_guides(dice: Dice, available: Tensor, split_count: int) -> Tensor:
    """Commonest are colour alone, colour with albedo and normal, and nearly everything."""
    is_split = (torch.arange(len(available), device=available.device) < split_count).view(
        -1, 1, 1, 1
    )
    kind = dice.uniform()
    is_bare, is_plain = ~is_split & (kind < 0.3), ~is_split & (kind < 0.68)
    usual = {"albedo": 0.85, "normal": 0.85, "followed": 0.6, "depth": 0.75, "roughness": 0.55}
    usual |= {"lobe": 0.8, "variance": 0.35, "diffuse": 0, "emission": 0.3}
    with_split = usual | {
        "albedo": 0.97,
        "normal": 0.96,
        "followed": 0.8,
        "depth": 0.9,
        "roughness": 0.75,
    }
    with_split |= {"lobe": 0.9, "variance": 0.1, "diffuse": 1, "emission": 0.85}
    has = {}
    for index, guide in enumerate(GUIDES):
        drawn = dice.uniform() < torch.where(is_split, with_split[guide], usual[guide])
        drawn = drawn & ~is_plain | (
            is_plain & ~is_bare if guide in ("albedo", "normal") else False
        )
        has[guide] = drawn & (available[:, index].view(-1, 1, 1, 1) > 0)
    has["followed"] = has["followed"] & has["normal"]
    has["lobe"] = has["lobe"] & has["normal"] & has["roughness"]
    return torch.cat([has[guide] for guide in GUIDES], 1).flatten(1).float()


def splatted(image: Tensor, spill: Tensor) -> Tensor:
    """As renderers leave it whose samples count in several pixels. Changes only the last image."""
    padded = torch.nn.functional.pad(image[-1:], (1, 1, 1, 1), "replicate")
    sides = (
        padded[..., 1:-1, :-2]
        + padded[..., 1:-1, 2:]
        + padded[..., :-2, 1:-1]
        + padded[..., 2:, 1:-1]
    )
    image[-1:].lerp_(sides / 4, spill)
    return image


def make_examples(drawn: Drawn, split_count: int) -> Examples:
    dice = Dice(drawn.chances)
    count, _, side, _ = drawn.noisy.shape
    scenes = torch.arange(count, device=drawn.noisy.device).view(-1, 1, 1, 1)
    rows, columns = turned_places(dice, side)
    colors, spill = shuffled_channels(dice), 0.15 + 0.45 * dice.uniform()[-1:]

    places = (rows * side + columns).flatten(2)

    def read(planes: Tensor, first: int, name: str) -> Tensor:
        own = planes[:, first : first + PLANES[name]].flatten(2)
        own = own.gather(2, places.expand_as(own)).view(count, -1, side, side)
        is_color = PLANES[name] == 3 and name not in ("normal", "followed")
        return (own.gather(1, colors.expand_as(own)) if is_color else own).float()

    noisy = {name: read(drawn.noisy, planes_named(name).start, name) for name in PLANES}
    clean = {name: read(drawn.reference, 3 * i, name) for i, name in enumerate(LIGHT)}

    # Scaling the error down stands in for thousands of samples.
    is_faint = (scenes % NEARLY_CLEAN_EVERY == 0) & dice.chance(0.7)
    kept = torch.where(is_faint, 0.6 * dice.uniform() ** 1.5, 1)
    exposure, display, depth_scale = drawn.scales.T.reshape(3, -1, 1, 1, 1)
    # A small image stands for any part of a frame, which may be far darker or brighter.
    stray = torch.where(dice.chance(0.12), dice.stops(4), dice.stops(1))
    gain = exposure * stray * dice.stops(0.25, 3)
    light = {name: torch.lerp(clean[name], noisy[name], kept) * gain for name in LIGHT}
    display_gain = (display / exposure).sqrt() * stray ** (-0.6) * dice.stops(0.5)

    present = choose_guides(dice, drawn.available, split_count)
    can = {guide: drawn.available[:, i].view(-1, 1, 1, 1) > 0 for i, guide in enumerate(GUIDES)}
    has = {guide: present[:, i].view(-1, 1, 1, 1) > 0 for i, guide in enumerate(GUIDES)}
    first_hit = noisy["diffuse_albedo"] + noisy["specular_albedo"] * dice.chance(0.7)
    albedo = torch.where(dice.chance(0.15) & can["diffuse"], first_hit, noisy["albedo"])
    diffuse_albedo = torch.where(
        dice.chance(0.06), torch.where(has["albedo"], albedo, 1), noisy["diffuse_albedo"]
    )
    follows = dice.chance(0.5) & can["followed"] & ~has["followed"] & ~has["lobe"]
    first, right, down = (step[:, :, None, None] for step in drawn.rays.unbind(1))
    rays = first + right * columns + down * rows
    rays = rays * torch.rsqrt(total(rays**2) + 1e-20)
    normal = torch.where(follows, noisy["followed"], noisy["normal"])
    normal, rays = into_random_space(dice, [normal, rays])
    (followed,) = into_random_space(dice, [noisy["followed"]])
    depth = noisy["depth"] * depth_scale * dice.stops(1.5)

    frames = Frames(
        color=splatted(light["color"], spill),
        albedo=splatted(albedo, spill),
        normal=splatted(normal, spill),
        followed=followed,
        nearness=splatted(torch.where(depth > 0, 1 / depth.clamp(min=1e-6), 0), spill),
        roughness=noisy["roughness"],
        rays=rays,
        deviation=noisy["variance"].sqrt() * gain * kept,
        diffuse=splatted(light["diffuse"], spill),
        diffuse_albedo=splatted(diffuse_albedo, spill),
        emission=light["emission"],
        present=present,
    )
    return Examples(frames, splatted(clean["color"] * gain, spill), display_gain)
