"""Furnished rooms, lit through their windows or by lamps."""

from __future__ import annotations

import joinery
import materials
import numpy as np
from camera import Camera
from materials import Material, log_uniform
from shapes import Array, lathe, quad, sphere, unit
from stage import DAY_SKIES, OUTDOOR_SKIES, Stage
from walls import THICKNESS, Wall

THEMES = ("Living", "Living", "Kitchen", "Bedroom", "Bathroom", "Office", "Living|Misc|Char")
TOPS = "table$|desk$|lower cabinet|drawers|island$|chest$|stand$|vanity|workbench"


def room(stage: Stage, lighting: str = "") -> Array:
    """Builds a room and returns its size. `lighting` is sky, panels, lamps or left to chance.

    Panels are area lights that fill the windows, as artists use in place of a sky.
    """
    rng = stage.rng
    size = rng.uniform([3, 2.4, 3], [7, 3.4, 8]) * (1.5 if stage.chance(0.12) else 1)
    lighting = lighting or str(rng.choice(["sky", "panels", "lamps"], p=[0.32, 0.43, 0.25]))
    theme = str(rng.choice(THEMES))
    walls = _shell(stage, size, lighting)
    _furnish(stage, size, walls, theme)
    floor_area = size[0] * size[2]
    if lighting == "sky":
        stage.set_sky(DAY_SKIES, 5, sun=log_uniform(rng, 2, 25) * stage.chance(0.65))
    elif lighting == "lamps" and stage.chance(0.5):
        stage.set_sky(OUTDOOR_SKIES, log_uniform(rng, 0.02, 0.5))
    if lighting == "lamps" or stage.chance(0.4):
        _lamps(stage, size)
        stage.bulbs.shine(materials.light_color(rng), floor_area * log_uniform(rng, 0.05, 0.5))
    if lighting == "lamps" and stage.chance(0.6):
        _ceiling_lights(stage, size)
    stage.panels.shine(materials.light_color(rng) ** 0.5, floor_area * log_uniform(rng, 0.2, 0.8))
    stage.cameras += [_camera(stage, size) for _ in range(4)]
    return size


def _shell(stage: Stage, size: Array, lighting: str) -> list[Wall]:
    rng, (width, height, depth) = stage.rng, size
    paint, accent = materials.paint(rng), materials.cladding(rng, stage.library)
    trim = materials.lacquer(rng) if stage.chance(0.8) else materials.wood(rng, stage.library)
    ceiling = Material("diffuse", materials.hue(rng, 0.05, 0.75))
    floor = materials.flooring(rng, stage.library)
    stage.block(floor, (-0.3, -0.2, -0.3), (width + 0.3, 0, depth + 0.3))
    stage.block(ceiling, (-0.3, height, -0.3), size + 0.3)
    if stage.chance(0.25):
        for z in np.arange(0.4, depth, rng.uniform(0.3, 1.2)):
            stage.block(trim, (0, height - 0.14, z), (width, height, z + 0.09))
    corners = [(0, 0, 0), (0, 0, depth), (width, 0, depth), (width, 0, 0)]
    walls = [Wall(stage, at, i * np.pi / 2, size[i % 2 * 2]) for i, at in enumerate(corners)]
    glazed, clad = rng.integers(4), rng.choice([0, 0.3, 0.3, 1])
    panelled, cornice = stage.chance(0.3), stage.chance(0.5)
    for index, wall in enumerate(walls):
        windows = index == glazed or stage.chance(0.35 if lighting == "sky" else 0.12)
        surface = accent if stage.chance(clad) else paint
        wall.block(surface, (-THICKNESS, 0, -THICKNESS), (0, height, 0))
        wall.block(trim, (0, 0, 0), (wall.length, 0.11, 0.016))
        for step in (0.025, 0.05, 0.075) if cornice else ():
            wall.block(ceiling, (0, height - 0.1 + step, 0), (wall.length, height, step))
        if windows:
            _windows(wall, surface, trim, height, lighting == "panels")
            continue
        wall.block(surface, (0, 0, -THICKNESS), (wall.length, height, 0))
        if panelled:
            wall.panelling(trim, 0, wall.length, float(rng.choice([0.9, 0.9, 2.1])))
        if stage.chance(0.35):
            joinery.cabinets(wall)
        if stage.chance(0.12):
            joinery.railing(
                wall, materials.metal(rng), rng.uniform(0.7, 1.1), rng.uniform(0.1, 1.2)
            )
        _decorate(wall, trim, height)
    return walls


def _windows(wall: Wall, surface: Material, trim: Material, height: float, panels: bool) -> None:
    stage, rng = wall.stage, wall.rng
    edges = np.linspace(0, wall.length, max(2, int(wall.length / rng.uniform(1.4, 3)) + 1))
    margin, sill, lintel = rng.uniform([0.1, 0.15, 0.2], [0.45, 1.1, 0.45])
    panes = (int(rng.integers(1, 5)), int(rng.integers(1, 5)))
    blinds, curtains, is_moulded = (stage.chance(share) for share in (0.3, 0.4, 0.5))
    cloth = Material(str(rng.choice(["translucent", "diffuse"])), materials.hue(rng, 0.6, 0.5))
    for left, right in zip(edges, edges[1:]):
        opening = np.array([left + margin, sill, right - margin, height - lintel])
        wall.pierced(surface, np.array([left, 0, right, height]), opening)
        wall.window(trim, opening, panes)
        if is_moulded:
            joinery.trim_around(wall, trim, opening + [-0.06, -0.06, 0.06, 0.06], 0.07)
        if panels:
            stage.panels.meshes.append(wall.sheet(opening, -THICKNESS + 0.01))
        if blinds:
            wall.blind(trim, opening)
        for x in (left + 0.05, right - 0.55) if curtains else ():
            wall.curtain(cloth, x, x + 0.5, height - 0.12)


def _decorate(wall: Wall, trim: Material, height: float) -> None:
    stage, rng = wall.stage, wall.rng
    if stage.chance(0.07):
        wall.stairs(materials.wood(rng, stage.library), materials.metal(rng), height)
        return
    for left in np.arange(rng.uniform(0.2, 0.8), wall.length - 1.3, 1.6):
        opening = np.array([left, 1, left + 0.5, 1.6]) + rng.uniform(0, [0.1, 0.2, 0.8, 0.6])
        choice = rng.random()
        if choice < 0.2:
            picture = Material("glossy", texture=materials.photograph(rng, stage.library, "photo_"))
            wall.hang(picture, materials.lacquer(rng), opening)
        elif choice < 0.35:
            wall.hang(Material("mirror", (0.9, 0.9, 0.9)), materials.metal(rng), opening)
        elif choice < 0.5:
            wall.shelves(trim, left, left + 1.2)
        elif choice < 0.65:
            door = stage.pick("Doors", "^(exterior |glass )?door")
            stage.place(door, wall.point((left + 0.6, 0, 0.03)), wall.turn)
        elif choice < 0.72:
            for x in np.arange(left, left + 1.4, 0.07):
                wall.block(trim, (x, 0, 0), (x + 0.035, height, 0.04))


def _furnish(stage: Stage, size: Array, walls: list[Wall], theme: str) -> None:
    rng = stage.rng
    if stage.chance(0.4):
        rug = materials.patterned(rng, stage.library)
        stage.block(rug, size * [0.25, 0, 0.3], size * [0.75, 0.004, 0.7])
    for attempt in range(int(size[0] * size[2] * 0.25) + 18):
        if attempt % 8 == 7:
            model = stage.pick("Living", "plant|yucca|orchids|tree", 0.5)
        elif attempt % 8 == 0:
            model = stage.pick("Living|Office|Kitchen", TOPS, 0.6, 2.4)
        else:
            model = stage.pick(theme, "^(?!.*(rug|carpet))", 0.55, 2.8)
        wall = walls[rng.integers(4)]
        width, height, depth = model["size"]
        along = width / 2 + rng.random() * (wall.length - width)
        at, turn = wall.point((along, model["elevation"], depth / 2 + 0.04)), wall.turn
        if attempt % 4 == 0 and height < 1.3 and not model["elevation"]:
            at = size * rng.uniform(0.3, 0.7, 3) * [1, 0, 1]
            turn += rng.uniform(-0.6, 0.6) * stage.chance(0.4)
        if stage.place(model, at, turn) and model in stage.library.find("", TOPS):
            for _ in range(rng.integers(2, 7)):
                offset = rng.uniform(-0.35, 0.35, 3) * min(width, depth) * [1, 0, 1]
                tabletop(stage, at + offset + [0, height, 0], theme + "|Kitchen")


def tabletop(stage: Stage, at: Array, category: str) -> None:
    """Stands a small model or a turned vessel at a point."""
    rng = stage.rng
    if stage.chance(0.7):
        finish = materials.anything(rng) if stage.chance(0.2) else None
        stage.place(stage.pick(category, "", 0.1, 0.5), at, rng.uniform(0, 6.3), material=finish)
        return
    t = np.linspace(0, 1, 24)
    radii = rng.uniform(0.025, 0.07) * (1 + 0.45 * np.sin(t * rng.uniform(2, 8) + rng.random()))
    heights = 0.001 + t * rng.uniform(0.08, 0.35)
    low, high = at - radii.max() * np.array([1, 0, 1]), at + [radii.max(), heights[-1], radii.max()]
    if stage.is_free(low + [0, 0.001, 0], high):
        profile = np.r_[0, radii, radii[:0:-1] - 0.004, 0]
        vessel = lathe(profile, np.r_[0.001, heights, heights[:0:-1], heights[1]])
        stage.add(materials.anything(rng), vessel.placed(at))
        stage.bounds.append((low, high))


def _lamps(stage: Stage, size: Array) -> None:
    rng = stage.rng
    stem, bulb = materials.metal(rng), log_uniform(rng, 0.015, 0.07)
    shade = Material("translucent", materials.hue(rng, 0.4, 0.7)) if stage.chance(0.7) else stem
    for _ in range(rng.integers(1, 5)):
        pendant = stage.chance(0.55)
        at = 0.3 + rng.random(3) * (size - 0.6)
        at[1] = size[1] - rng.uniform(0.35, 0.8) if pendant else rng.uniform(1.1, 1.6)
        ends = [at[1] + bulb, size[1]] if pendant else [0, at[1] - bulb]
        stage.add(stem, lathe([0.008, 0.008], ends, 8).placed(at * [1, 0, 1]))
        stage.bulbs.meshes.append(sphere(at, bulb, 8))
        if stage.chance(0.8):
            radii = np.linspace(rng.uniform(0.15, 0.26), rng.uniform(0.08, 0.16), 3)
            stage.add(shade, lathe(radii, [-0.12, 0, 0.12]).placed(at))
        stage.bounds.append((at - 0.25, at + 0.25))


def _ceiling_lights(stage: Stage, size: Array) -> None:
    width, depth = log_uniform(stage.rng, 0.05, 0.6), log_uniform(stage.rng, 0.05, 1.2)
    for x in np.arange(0.5, size[0] - width, stage.rng.uniform(1.2, 3)):
        for z in np.arange(0.6, size[2] - depth, 1.9):
            stage.panels.meshes.append(quad((x, size[1] - 0.02, z), (width, 0, 0), (0, 0, depth)))


def _camera(stage: Stage, size: Array) -> Camera:
    rng = stage.rng
    for _ in range(200):
        position = rng.uniform([0.3, 0.8, 0.3], [size[0] - 0.3, 1.8, size[2] - 0.3])
        low, high = stage.bounds[rng.integers(len(stage.bounds))]
        target = (low + high) / 2
        ahead = position + 0.5 * unit(target - position)
        clear = stage.is_free(position - 0.2, position + 0.2)
        far = np.linalg.norm((target - position)[::2]) > 0.5 * max(size[0], size[2])
        if clear and far and stage.is_free(ahead - 0.2, ahead + 0.2):
            break
    if stage.chance(0.3):
        target[1] = position[1]  # a level camera keeps the verticals upright
    aperture = log_uniform(rng, 0.002, 0.015) * stage.chance(0.15)
    return Camera(position, target, rng.uniform(40, 85), aperture)
