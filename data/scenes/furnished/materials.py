"""Random materials. Colours are linear, and roughness is the root of the GGX alpha."""

from __future__ import annotations

import colorsys
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import patterns
from library import Library
from numpy.random import Generator
from numpy.typing import ArrayLike
from shapes import Array

WOOD = "wood|oak|beech|pine$|cherry|teak|teca|madera|rojiza|alder|mahag|butcher|_ash"
STONE = "marble|stone|granite|rock|pebbles|soil|ground$|bricks|ceramica"
CLOTH = "fabric|cloth_|denim|tecido|tela|stripes|checked|wallpaper|pattern|carpet|leather|tatami"


@dataclass(eq=False)
class Material:
    kind: str  # a key of loading.BSDFS
    color: ArrayLike = (1.0, 1.0, 1.0)
    roughness: float = 0.5
    metallic: float = 0
    texture: Array | None = None  # replaces the colour of the kinds diffuse and glossy
    relief: tuple[Array, Array] | None = None  # heights in metres and roughness, for glossy
    repeats: float = 1  # of the texture, for each unit of uv


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def hue(rng: Generator, saturation: float = 0.9, least: float = 0.05) -> Array:
    """A reflectance, more often warm than not."""
    angle = rng.random() if rng.random() < 0.6 else rng.uniform(0.03, 0.14)
    return np.array(colorsys.hsv_to_rgb(angle, rng.uniform(0, saturation), rng.uniform(least, 0.9)))


def light_color(rng: Generator) -> Array:
    if rng.random() < 0.12:
        return hue(rng, 1, 0.8) + 0.02
    return np.asarray(np.array([1.25, 0.95, 0.6]) ** rng.uniform(-0.5, 1.4))


def paint(rng: Generator) -> Material:
    color = hue(rng, 0.12, 0.7) if rng.random() < 0.65 else hue(rng, 0.7, 0.15)
    return Material("diffuse", color)


def lacquer(rng: Generator) -> Material:
    color = hue(rng, 0.08, 0.75) if rng.random() < 0.6 else hue(rng, 1, 0.02)
    return Material("glossy", color, log_uniform(rng, 0.06, 0.6))


def metal(rng: Generator) -> Material:
    tints = [(0.9, 0.9, 0.9), (0.6, 0.6, 0.62), (0.95, 0.7, 0.3), (0.9, 0.55, 0.4), (0.2, 0.2, 0.2)]
    color = tints[rng.choice(5, p=[0.4, 0.3, 0.1, 0.1, 0.1])]
    kind = str(rng.choice(["mirror", "metal", "glossy"]))
    return Material(kind, color, log_uniform(rng, 0.1, 0.55), metallic=1)


def anything(rng: Generator) -> Material:
    """A material for a closed shape."""
    if rng.random() < 0.25:
        return Material("glass" if rng.random() < 0.7 else "frosted", hue(rng, 0.3, 0.85) / 0.9)
    plain = Material("glossy", hue(rng, 1), log_uniform(rng, 0.05, 0.8))
    return [plain, plain, metal(rng), lacquer(rng), paint(rng)][rng.integers(5)]


def photograph(rng: Generator, library: Library, pattern: str = "") -> Array:
    names = [name for name in library.textures if re.search(pattern, name[:-4])]
    return library.texture(str(rng.choice(names)))


def patterned(rng: Generator, library: Library) -> Material:
    """Cloth or wallpaper."""
    if rng.random() < 0.5:
        texture = photograph(rng, library, CLOTH if rng.random() < 0.8 else "photo_")
    else:
        ground = hue(rng, 0.5, 0.3)
        figure = hue(rng) if rng.random() < 0.5 else ground * rng.uniform(0.6, 0.95)
        texture = ground + patterns.motif(rng)[..., None] * (figure - ground)
    return Material("diffuse", texture=texture, repeats=log_uniform(rng, 0.6, 4))


def wood(rng: Generator, library: Library) -> Material:
    texture, roughness = photograph(rng, library, WOOD), log_uniform(rng, 0.12, 0.6)
    return Material("glossy", roughness=roughness, texture=texture, repeats=rng.uniform(0.5, 2))


def boards(rng: Generator, library: Library) -> Material:
    height, shades = patterns.tiling(rng, int(rng.integers(1, 4)), int(rng.integers(10, 24)), 0.002)
    tone = (1 - rng.uniform(0.1, 0.6) * shades) * (0.3 + 0.7 * height)
    roughness = log_uniform(rng, 0.1, 0.5) * (0.7 + 0.6 * patterns.clouds(rng, 1.2, 8))
    texture = photograph(rng, library, WOOD) * tone[..., None]
    return Material("glossy", texture=texture, relief=(height * 5e-4, roughness), repeats=0.5)


def tiles(rng: Generator, library: Library) -> Material:
    columns = int(rng.choice([2, 4, 6, 10, 20]))
    rows = columns * int(rng.choice([1, 1, 2, 3]))
    height, shades = patterns.tiling(rng, columns, rows, rng.uniform(0.002, 0.006))
    face = photograph(rng, library, STONE) if rng.random() < 0.4 else hue(rng, 0.5, 0.3)
    face = face * (1 - log_uniform(rng, 0.02, 0.7) * shades[..., None])
    grout = height[..., None] < 0.7
    texture = np.where(grout, rng.uniform(0.05, 0.8), face)
    roughness = np.where(grout[..., 0], 0.8, log_uniform(rng, 0.05, 0.6))
    relief = (1e-3 * (height + rng.uniform(0, 2) * patterns.clouds(rng, 2.5)), roughness)
    return Material("glossy", texture=texture, relief=relief, repeats=rng.uniform(0.4, 1))


def plaster(rng: Generator, library: Library) -> Material:
    """Plaster, concrete, asphalt or stone."""
    grain = patterns.clouds(rng, rng.uniform(0.5, 1.6))
    face = photograph(rng, library, STONE) if rng.random() < 0.35 else hue(rng, 0.25, 0.2)
    texture = face * (1 - log_uniform(rng, 0.03, 0.8) * grain[..., None])
    relief = (grain * log_uniform(rng, 3e-4, 6e-3), rng.uniform(0.2, 0.7) + 0.3 * grain)
    return Material("glossy", texture=texture, relief=relief, repeats=log_uniform(rng, 0.3, 1.5))


def smudged(rng: Generator) -> Material:
    """One colour and no bumps, so that the guides do not show the pattern."""
    mask = patterns.motif(rng)
    roughness = rng.uniform(0.05, 0.2) + rng.uniform(0.1, 0.5) * mask
    texture = np.ones_like(mask)[..., None] * hue(rng) * rng.choice([0.1, 1])
    metallic = float(rng.random() < 0.5 and texture.max() > 0.2)
    return Material("glossy", metallic=metallic, texture=texture, relief=(0 * mask, roughness))


def flooring(rng: Generator, library: Library) -> Material:
    makers = [boards, boards, boards, tiles, tiles, plaster, patterned]
    return lacquer(rng) if rng.random() < 0.1 else makers[rng.integers(7)](rng, library)


def cladding(rng: Generator, library: Library) -> Material:
    return [tiles, tiles, plaster, patterned, wood, boards][rng.integers(6)](rng, library)


def interpret(rng: Generator, library: Library, source: dict[str, Any]) -> Material:
    """A model's material. Its file holds only a colour or a texture, so the name gives the rest."""
    name, color = source["name"], np.clip(source["color"], 0.1, 0.94) ** 2.2
    if source["clear"] or "glass" in name:
        return Material("pane" if rng.random() < 0.7 else "glass")
    if "mirror" in name:
        return Material("mirror", (0.9, 0.9, 0.9))
    if re.search("chrom|metal|steel|alumin|brass|silver|gold|inox|handle", name):
        return metal(rng)
    texture = library.texture(source["texture"]) * 0.9 if source["texture"] else None
    if texture is not None:
        color = texture[::16, ::16].mean((0, 1))
    elif rng.random() < 0.2:
        color = hue(rng)
    if re.search("lea[fv]|shade|curtain", name) and rng.random() < 0.5:
        return Material("translucent", color)
    soft = re.search("fabric|cloth|cushion|mattress|sheet|pillow", name) or rng.random() < 0.25
    kind, roughness = "diffuse" if soft else "glossy", log_uniform(rng, 0.08, 0.7)
    return Material(kind, color, roughness, texture=texture)
