"""What happens to renders before users denoise them, and pictures that random scenes lack."""

from __future__ import annotations

import math
import random
from collections.abc import Callable

import torch
import torch.nn.functional as functional
from example import Example
from foliage import add_foliage
from mattes import make_matte
from mixing import bars
from relief import add_relief
from resampling import bake, resize, splat
from sparks import add_sparks
from torch import Tensor
from variation import gamma_noise, shape, stops, tint, turned

GRAIN_SAMPLES = 6


def cut_out(example: Example) -> None:
    """An object on a transparent film, or before a plain backdrop."""
    inside = random.choice([shape, shape, bars])(example)
    inside = random.choice([inside, inside, (inside < 0.5).float()])
    guides = {name: example[name][:, :1, :1].clone() for name in ("albedo", "normal")}
    example.planes.mul_(inside)
    if random.random() < 0.4:
        return
    backdrop = (1 - inside) * tint(example, 0.5) * stops(-8, 7)
    for name in "color", "target", "emission":
        example[name].add_(backdrop)
    # An emitter has guides, and they may be those of the surface beside it.
    for name, guide in guides.items() if random.random() < 0.5 else ():
        example[name].add_((1 - inside) * guide)


def add_grain(example: Example) -> None:
    """A texture as fine as the pixels, such as sand under a box filter. Noise in the albedo looks
    the same, but it comes with few samples, and so with noisy light."""
    if example.samples < GRAIN_SAMPLES or "albedo" not in example.guides:
        return
    values = example.random(3).lerp(example.random(1), random.choice([1, 1, random.random()]))
    part = random.choice([1, shape(example), 1 - shape(example)])
    grain = 1 + part * stops(-3.5, -0.7) * (2 * values - 1)
    example.scale_light(grain)
    for name in "albedo", "diffuse_albedo", "specular_albedo":
        example[name].mul_(grain)
    example.required |= {"albedo"}


def flatten(example: Example) -> None:
    """A plain or a textured wall, lit evenly or with a slow gradient, and perhaps of two hues. A
    part of it may have no noise."""
    slope = turned(example)[0] * (random.choice([0, 1, 1]) * random.uniform(0, 2) / example.side)
    coarse = example.random(random.choice([1, 3]), int(example.side * stops(-4, -0.5)))[None]
    pattern = functional.interpolate(coarse, example.side, mode="bicubic")[0] - 0.5
    texture = 1 + pattern * random.choice([0, 0, 1, random.random()])
    if random.random() < 0.25:
        hue = tint(example, 1.5)
        texture = texture * (1 + random.choice([shape, bars])(example) * (hue / hue.mean() - 1))
    example["target"].copy_(0.18 * tint(example, 0.4) * torch.exp2(slope) * texture)
    power = stops(-4.5, random.choice([7, 7, 7, 13]))
    part = random.choice([1, 1, 1, 1, shape(example).round(), (turned(example)[0] > 0).float()])
    example["color"].copy_(example["target"] * (1 + part * (gamma_noise(example, power) - 1)))
    example.samples = math.ceil(power)
    example["albedo"].copy_(0.5 * tint(example, 0.2) * stops(-1, 0.3) * texture)
    if random.random() < 0.5:
        example.required |= {"albedo"} & example.guides
    example["normal"].copy_(functional.normalize(example.random(3, 1) - 0.5, dim=0))
    example["detail"].zero_()
    example.guides &= {"albedo", "normal"}
    example.display = stops(-1, 1)
    if random.random() < 0.4:
        add_grain(example)


def varnish(example: Example) -> None:
    """The sheen of a clear coat, which is white whatever the albedo beneath it."""
    coarse = example.random(1, random.choice([2, 4, 8]))[None]
    smooth = functional.interpolate(coarse, example.side, mode="bicubic")[0].clamp(min=0)
    facing = ((example["normal"] * (example.random(3, 1) - 0.5)).sum(0) * 3).sigmoid()
    sheen = smooth**2 * facing * tint(example, 0.3) * stops(-2, 2) / example.display
    example["detail"].mul_(example["target"].sum(0) / ((example["target"] + sheen).sum(0) + 1e-20))
    example["target"].add_(sheen)
    example["color"].add_(sheen * gamma_noise(example, example.samples * stops(-3, 1)))
    example.guides -= {"variance"}


def add_noise(example: Example) -> None:
    noise = gamma_noise(example, stops(-3, 3))
    for name in "color", "diffuse":
        example[name].copy_(torch.lerp(example[name] * noise, example[name], emitted(example)))
    example.guides -= {"variance"}


def emitted(example: Example) -> Tensor:
    return (example["emission"] / (example["color"] + 1e-6)).clamp(0, 1)


def brighten_part(example: Example) -> None:
    part = random.choice([shape(example), (turned(example)[0] > 0).float()])
    example.scale_light(1 + part * stops(2, 11))


def add_outliers(example: Example) -> None:
    """Single pixels, from fireflies to faults of the renderer."""
    is_hit = example.random(1) < stops(-14, -10)
    size = torch.exp2(2 + example.random(1) * random.choice([6, 12, 22]))
    sign = torch.where(example.random(1) < random.choice([0, 0.4]), -1, 1)
    example["color"].add_(is_hit * size * sign * tint(example, random.choice([0, 3])))


def remove_noise(example: Example) -> None:
    example["color"].copy_(example["target"])
    example["detail"].zero_()
    example.guides -= {"variance", "diffuse", "emission"}


def add_converged_foliage(example: Example) -> None:
    add_foliage(example)
    remove_noise(example)


def add_point_lights(example: Example) -> None:
    """Only the emission pass, or the lack of any noise, tells them from fireflies."""
    if "emission" not in example.guides:
        example.planes.mul_(random.choice([0, 0, 1]))
        remove_noise(example)
    size = torch.exp2(example.random(1) * 7 - 2) * (example.random(1) < stops(-12, -7))
    lights = size * tint(example, 0.4)
    for name in "color", "target", "emission":
        example[name].add_(lights)
    example.required |= {"emission"} & example.guides


def add_stars(example: Example) -> None:
    example.guides -= {"emission"}
    add_point_lights(example)


def burn_in(example: Example) -> None:
    """Lines of glyphs without noise, which no guide shows."""
    stroke = random.choice([1, 1, 1.5, 2, 3])
    cells = int(example.side / stroke)
    dots = example.random(2, cells)[None] < 0.14
    bars = [functional.max_pool2d(dots[:, i].float(), k, 1, (k[0] // 2, k[1] // 2))
            for i, k in enumerate([(5, 1), (1, 3)])]  # fmt: skip
    line = torch.arange(cells, device=dots.device)
    in_row = (line + random.randrange(cells)) % random.choice([14, 30, 60]) < 8
    glyphs = torch.maximum(bars[0] * (line % 2), bars[1] * (line[:, None] % 3 == 0))
    glyphs = glyphs * in_row[:, None] * (line % 7 < 5)
    # Slanted and bent strokes cover parts of pixels, as those of a smoothed font do.
    y, x = example.places()
    bend = random.choice([0, 0.4, 0.4]) * stroke
    x, y = x + bend * torch.sin(y / stroke) + random.random(), y + bend * torch.sin(x / stroke)
    grid = (torch.stack([x, y], 2)[None] * 2 + 1) / example.side - 1
    ink = functional.grid_sample(glyphs[None], grid, align_corners=False)
    ink = (ink * stops(0, 0.8)).clamp(max=1)
    color = random.choice([0, 1, 1, 1]) * stops(-1, 2) / example.display
    for name in "color", "target":
        example[name].mul_(1 - ink[0]).add_(ink[0] * color)


def mislead_albedo(example: Example) -> None:
    """An albedo that the light does not carry, as behind fog, glass or an emitter."""
    albedo = example.random(3, 1) ** 2
    for _ in range(3):
        inside = shape(example)
        for name in "albedo", "diffuse_albedo":
            example[name].lerp_(albedo.expand_as(example[name]), inside)
        albedo = albedo.roll(1, 0) * stops(-1, 0)


def misplace_guides(example: Example) -> None:
    """Guides that are shifted, upside down or of another frame must cost little."""
    shift = [random.choice([0, 1, 3, example.side // 3]) for _ in range(2)]
    flips = [1] if random.random() < 0.4 or not any(shift) else []
    for name in random.choice([("albedo",), ("normal",), ("albedo", "normal")]):
        example[name].copy_(example[name].roll(shift, (1, 2)).flip(flips))


def lose_variance(example: Example) -> None:
    """Some renderers write 0 where they keep no statistics."""
    example["variance"].mul_(random.choice([shape(example), 1 - shape(example)]))


def misjudge_variance(example: Example) -> None:
    """Stratified samples have less error than their variance says, and reused ones have more."""
    example["variance"].mul_(stops(-0.5, 0.8))


# Each with its probability, in the order that they could happen to a render.
ALTERATIONS: list[tuple[Callable[[Example], None], float]] = [
    (flatten, 0.06),
    (make_matte, 0.02),
    (add_grain, 0.06),
    (varnish, 0.06),
    (add_relief, 0.12),
    (add_foliage, 0.04),
    (add_converged_foliage, 0.025),
    (add_noise, 0.05),
    (mislead_albedo, 0.025),
    (brighten_part, 0.04),
    (cut_out, 0.08),
    (remove_noise, 0.01),
    (add_point_lights, 0.03),
    (add_stars, 0.004),
    (add_sparks, 0.02),
    (add_outliers, 0.05),
    (lose_variance, 0.1),
    (misjudge_variance, 0.3),
    (splat, 0.11),
    (resize, 0.05),
    (bake, 0.025),
    (burn_in, 0.04),
    (misplace_guides, 0.015),
]
# These would leave the diffuse light out of step with the colour.
NOT_FOR_SPLIT_LIGHT = {
    flatten,
    make_matte,
    remove_noise,
    add_converged_foliage,
    add_stars,
    bake,
    burn_in,
    misplace_guides,
}


def alter(example: Example, is_split: bool) -> None:
    for alteration, probability in ALTERATIONS:
        if random.random() < probability and not (is_split and alteration in NOT_FOR_SPLIT_LIGHT):
            alteration(example)
