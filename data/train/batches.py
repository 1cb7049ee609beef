"""Draws scenes, and makes each into one of the many files that a user might have saved of it."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import numpy as np
import torch
from alterations import alter
from example import EXAMPLE_PLANES, Example, example_planes
from features import Frames, total
from mixing import MIXTURES, halve
from numpy.typing import NDArray
from scene_set import SceneSet
from set_layout import GUIDES
from torch import Tensor
from variation import stops

NEARLY_CLEAN_SHARE, HALVED_SHARE = 0.1, 0.3
WHOLE_SCENE_SHARE = 0.75  # of examples that are not split, from scenes that cannot be
WAITING_BATCHES = 16

# How often a file has each guide: one with more than albedo and normal, and one with split light.
GUIDE_SHARES = {
    **{"albedo": (0.85, 0.97), "normal": (0.85, 0.96), "followed": (0.6, 0.8)},
    **{"depth": (0.75, 0.9), "roughness": (0.55, 0.75), "lobe": (0.8, 0.9)},
    **{"variance": (0.5, 0.1), "diffuse": (0, 1), "emission": (0.3, 0.85)},
}


class Batch(NamedTuple):
    frames: Frames
    target: Tensor
    detail: Tensor
    display_gain: Tensor


def choose_guides(example: Example, is_split: bool) -> set[str]:
    """Commonest are colour alone, colour with albedo and normal, and nearly everything."""
    kind = 1 if is_split else random.random()
    if kind < 0.75:
        guides = set() if kind < 0.28 else {"albedo"} if kind < 0.32 else {"albedo", "normal"}
    else:
        guides = {name for name in GUIDES if random.random() < GUIDE_SHARES[name][is_split]}
    guides = (guides | example.required) & example.guides
    if "normal" not in guides:
        guides -= {"followed", "lobe"}
    return guides if "roughness" in guides else guides - {"lobe"}


def vary_guides(example: Example) -> None:
    """Renderers differ in what their albedo and normal passes hold."""
    if "diffuse" in example.guides:
        if random.random() < 0.15:
            example["albedo"].copy_(example["diffuse_albedo"])
            example["albedo"].add_(example["specular_albedo"], alpha=random.choice([0, 1, 1]))
        if random.random() < 0.06:
            example["diffuse_albedo"].copy_(example["albedo"])
    if "followed" in example.scene.guides and not example.guides & {"followed", "lobe"}:
        example["normal"].lerp_(example["followed"], random.choice([0.0, 1.0]))


def draw_example(scenes: SceneSet, planes: Tensor, is_split: bool) -> Example:
    is_whole = not is_split and random.random() < WHOLE_SCENE_SHARE
    choices = is_whole and scenes.whole or scenes.split or scenes.whole
    rank, kept = random.random() ** 1.4, 1.0  # among a scene's versions, from the noisiest
    if random.random() < NEARLY_CLEAN_SHARE:
        rank, kept = 0.99, 0.08 + 0.6 * random.random() ** 1.5

    def draw_into(own: Tensor) -> Example:
        scene = random.choice(choices)
        drawn = Example(own, scene, int(len(scene.samples) * rank), kept)
        drawn.display **= 0.5  # the part of a frame that users look at is seldom very dark
        return drawn

    example = draw_into(planes)
    if random.random() < HALVED_SHARE:
        halve(example, [draw_into(own) for own in blank_planes(3, scenes.side, scenes.device)])
    else:
        for mix, probability in MIXTURES:
            if random.random() < probability:
                mix(example, draw_into(torch.zeros_like(planes)))
    alter(example, is_split)
    example.guides = choose_guides(example, is_split)
    vary_guides(example)
    return example


def random_space() -> NDArray[np.float64]:
    """Swapped and negated axes, or half of the time any rotation or mirror."""
    if random.random() < 0.5:
        axes = np.linalg.qr(np.random.normal(size=(3, 3)))[0]
    else:
        axes = np.random.permutation(np.eye(3))
    return np.asarray(axes * np.random.choice([-1, 1], 3), np.float64)


def numbers_of(example: Example, is_varied: bool) -> list[float]:
    """What `assemble` needs of an example."""
    spaces = [random_space() if is_varied else np.eye(3) for _ in range(2)]
    colors = np.random.permutation(3) if is_varied else np.arange(3)
    flips = [is_varied and random.random() < 0.5 for _ in range(3)]
    stray = stops(-1, 1) if is_varied else 1
    gains = [stray * stops(-0.25, 0.25) if is_varied else 1 for _ in range(3)]
    display = example.display / stray * (stops(-0.8, 1.3) if is_varied else 1)
    depth_scale = example.scene.depth_scale * (stops(-1.5, 1.5) if is_varied else 1)
    present = [guide in example.guides for guide in GUIDES]
    matrices = np.ravel([*spaces, example.scene.rays])
    return [*matrices, *colors, *flips, *gains, display, depth_scale, *present]


def assemble(planes: Tensor, numbers: Tensor) -> Batch:
    """Flips each example, shuffles its colour channels and turns its normals."""
    count, _, side, _ = planes.shape
    sizes = [9, 9, 9, 3, 3, 3, 1, 1, len(GUIDES)]
    space, followed_space, rays, colors, flips, gain, display, depth_scale, present = numbers[
        ..., None, None
    ].split(sizes, 1)
    line = torch.arange(side, device=planes.device)
    down, across, swapped = (flips > 0).split(1, 1)
    rows = torch.where(down, side - 1 - line[:, None], line[:, None])
    columns = torch.where(across, side - 1 - line, line)
    rows, columns = torch.where(swapped, columns, rows), torch.where(swapped, rows, columns)
    examples = torch.arange(count, device=planes.device).view(-1, 1, 1, 1)

    def read(name: str) -> Tensor:
        own = example_planes(name)
        is_color = own.stop - own.start == 3 and name not in ("normal", "followed")
        channels = colors.long() if is_color else line[: own.stop - own.start, None, None]
        return planes[examples, own.start + channels, rows, columns]

    def turn(matrix: Tensor, vector: Tensor) -> Tensor:
        x, y, z = vector.split(1, 1)
        return matrix[:, :3] * x + matrix[:, 3:6] * y + matrix[:, 6:] * z

    rays = rays[:, :3] + rays[:, 3:6] * columns + rays[:, 6:] * rows
    depth = read("depth") * depth_scale
    frames = Frames(
        color=read("color") * gain,
        albedo=read("albedo"),
        normal=turn(space, read("normal")),
        followed=turn(followed_space, read("followed")),
        nearness=torch.where(depth > 0, 1 / depth.clamp(min=1e-6), 0),
        roughness=read("roughness"),
        rays=turn(space, rays * torch.rsqrt(total(rays**2) + 1e-20)),
        deviation=read("variance") * gain,
        diffuse=read("diffuse") * gain,
        diffuse_albedo=read("diffuse_albedo"),
        emission=read("emission") * gain,
        present=present.flatten(1),
    )
    return Batch(frames, read("target") * gain, read("detail"), display)


def blank_planes(count: int, side: int, device: torch.device) -> Tensor:
    return torch.zeros(count, EXAMPLE_PLANES, side, side, device=device)


def stack_numbers(examples: list[Example], is_varied: bool) -> Tensor:
    numbers = torch.from_numpy(np.array([numbers_of(e, is_varied) for e in examples], np.float32))
    device = examples[0].planes.device
    return (numbers.pin_memory() if device.type == "cuda" else numbers).to(
        device, non_blocking=True
    )


def draw(
    scenes: SceneSet, count: int, split_count: int, guides: Collection[str]
) -> tuple[Tensor, list[Example]]:
    """Examples and their planes. Those with split light come first."""
    planes = blank_planes(count, scenes.side, scenes.device)
    examples = [draw_example(scenes, own, i < split_count) for i, own in enumerate(planes)]
    for example in examples:
        example.guides &= set(guides)
    return planes, examples


def twice_each(
    draw_batch: Callable[[], tuple[Tensor, list[Example]]],
) -> Iterator[tuple[Tensor, Tensor]]:
    """The arguments of `assemble`, without end. Drawing a batch takes as long as learning from it,
    so each serves again a little later, with other flips, colours and exposures."""
    waiting: deque[tuple[Tensor, list[Example]]] = deque()
    while True:
        planes, examples = draw_batch()
        waiting.append((planes, examples))
        yield planes, stack_numbers(examples, True)
        if len(waiting) > WAITING_BATCHES:
            planes, examples = waiting.popleft()
            yield planes, stack_numbers(examples, True)
