"""Streets with houses, cars and plants, and product shots in a studio."""

from __future__ import annotations

import joinery
import materials
import numpy as np
from interiors import tabletop
from materials import Material, log_uniform
from shapes import Array, grid, lathe, quad, sphere, strands, unit
from stage import DAY_SKIES, OUTDOOR_SKIES, SKIES, Stage
from walls import Wall


def street(stage: Stage, night: bool = False) -> None:
    rng = stage.rng
    ground = materials.plaster if stage.chance(0.6) else materials.tiles
    stage.block(ground(rng, stage.library), (-90, -1, -90), (90, 0, 90))
    for left in (-17, -5, 7):
        _house(stage, np.array([left, 0, rng.uniform(-9, -5)]), night)
    for index in range(14):
        model = stage.pick("Vehicles", "", 1.4, 6.5) if index < 3 else stage.pick("Ext|Char", "", 1)
        at = rng.uniform([-9, 0, -4], [9, 0, 3]) * (index > 0)
        stage.place(model, at, rng.uniform(0, 6.3))
    for _ in range(rng.integers(1, 7)):
        _tree(stage, rng.uniform([-12, 0, -5], [12, 0, -1]))
    if stage.chance(0.5):
        _lawn(stage, rng.uniform([-6, 0, -3], [2, 0, 1]))
    if night:
        stage.set_sky(OUTDOOR_SKIES, 0.02)
        stage.bulbs.meshes += [sphere(rng.uniform([-9, 2, -4], [9, 5, 4]), 0.1, 8) for _ in "1234"]
        stage.bulbs.shine(materials.light_color(rng), 100)
        stage.panels.shine(materials.light_color(rng), 30)
    else:
        stage.set_sky(DAY_SKIES, 0.5, sun=log_uniform(rng, 1, 20) * stage.chance(0.6))
    for _ in range(2):
        distance = rng.uniform(6, 15)
        target = rng.uniform([-2, 0.6, -2], [2, 2, 0])
        stage.orbit(target, distance, distance * rng.uniform(0.5, 1.2), rng.uniform(0, 0.35))
    stage.orbit(rng.uniform([-4, 1.5, -7], [3, 3, -6]), 14, rng.uniform(6, 20), rng.uniform(0, 0.2))


def _house(stage: Stage, origin: Array, lit: bool) -> None:
    rng, width, floors = stage.rng, stage.rng.uniform(7, 11), int(stage.rng.integers(1, 4))
    wall, trim, top = Wall(stage, origin, 0, width), materials.lacquer(rng), 3 * floors
    facing = materials.cladding(rng, stage.library) if stage.chance(0.5) else materials.paint(rng)
    wall.block(facing, (0, 0, -6), (width, top, -0.2))
    wall.block(trim, (-0.5, top, -6.5), (width + 0.5, top + 0.2, rng.uniform(0.2, 1.5)))
    edges, margin = np.linspace(0, width, rng.integers(3, 6)), rng.uniform(0.2, 0.6)
    glass, panes = Material("glossy", (0.02, 0.03, 0.04), 0.05), int(rng.integers(1, 4))
    if stage.chance(0.5):
        glass = Material("pane")
    boards = (rng.uniform(0.08, 0.3), log_uniform(rng, 0.004, 0.03)) if stage.chance(0.5) else None
    for y in range(0, top, 3):
        for left, right in zip(edges, edges[1:]):
            opening = np.array([left + margin, y + 0.8, right - margin, y + 2.5])
            for area in wall.pierced(facing, np.array([left, y, right, y + 3]), opening):
                if boards:
                    joinery.siding(wall, facing, area, *boards)
            wall.window(trim, opening, (panes, 2))
            joinery.trim_around(wall, trim, opening + [-0.06, -0.06, 0.06, 0.06], 0.12)
            if lit and stage.chance(0.4):
                stage.panels.meshes.append(wall.sheet(opening, -0.18))
            else:
                stage.add(glass, wall.sheet(opening, -0.18))
        if y and stage.chance(0.5):
            wall.block(trim, (0, y - 0.15, 0), (width, y, 1.1))
            wall.block(trim, (0, y + 0.95, 1.04), (width, y + 1, 1.1))
            for x in np.arange(0, width, 0.13):
                wall.block(trim, (x, y, 1.06), (x + 0.025, y + 0.95, 1.085))
    if stage.chance(0.3):
        joinery.railing(wall, materials.metal(rng) if stage.chance(0.5) else trim, 1, 2)
    stage.bounds.append((origin - [0, 0, 6], origin + [width, top, 0]))


def _foliage(stage: Stage) -> Material:
    color = stage.rng.uniform([0.04, 0.12, 0.01], [0.25, 0.35, 0.08])
    return Material(str(stage.rng.choice(["translucent", "glossy"])), color)


def _tree(stage: Stage, at: Array) -> None:
    rng, height = stage.rng, log_uniform(stage.rng, 0.8, 4.5)
    bark, fork = Material("diffuse", (0.12, 0.08, 0.05)), at + [0, height * 0.6, 0]
    stage.add(bark, lathe([0.04 * height, 0.02 * height], [0, height * 0.62], 10).placed(at))
    boughs = (unit(rng.normal(size=(24, 3))) + [0, 0.8, 0]) * height * 0.4
    stage.add(bark, strands(rng, np.tile(fork, (24, 1)), boughs, 0 * boughs, 0.02 * height))
    for _ in range(2):
        roots = fork + boughs.repeat(100, 0) + rng.normal(0, 0.08 * height, (2400, 3))
        leaves = unit(rng.normal(size=roots.shape)) * 0.12
        stage.add(_foliage(stage), strands(rng, roots, leaves, 0 * leaves, 0.07))


def _lawn(stage: Stage, corner: Array) -> None:
    rng = stage.rng
    stage.block(Material("diffuse", (0.05, 0.06, 0.02)), corner, corner + [5, 0.02, 3])
    for _ in range(2):
        roots = corner + rng.random((10000, 3)) * [5, 0, 3]
        growth = rng.normal([0, 0.13, 0], 0.03, roots.shape)
        blades = strands(rng, roots, growth, rng.normal(0, 0.03, roots.shape), 0.012)
        stage.add(_foliage(stage), blades)


def backdrop(stage: Stage, scale: float, material: Material | None = None) -> None:
    """A sweep, soft boxes and two cameras for a subject of that size at the origin."""
    rng = stage.rng
    angles = np.linspace(0, np.pi / 2, 16)
    z = np.r_[9, 0, -1.5 - np.sin(angles), -2.5, -2.5]
    y = np.r_[0, 0, 1 - np.cos(angles), 1.5, 5]
    points = np.stack(np.broadcast_arrays(np.array([-9, 9]), y[:, None], z[:, None]), -1) * scale
    if material is None:
        choices = [materials.paint(rng), materials.lacquer(rng)]
        material = materials.flooring(rng, stage.library) if stage.chance(0.3) else None
        material = material or choices[rng.integers(2)]
    uv = (points[..., ::2] - points[..., 1:2]).reshape(-1, 2)
    stage.add(material, grid(points)._replace(uv=uv))
    for _ in range(rng.integers(1, 4)):
        away = unit(rng.uniform([-1, 0.5, -0.3], [1, 1.2, 0.8]))
        right = unit(np.cross(away, [0, 1, 0])) * scale * log_uniform(rng, 0.1, 2)
        up = unit(np.cross(right, away)) * scale * log_uniform(rng, 0.1, 2)
        stage.panels.meshes.append(quad(3.5 * scale * away - (right + up) / 2, right, up))
    stage.panels.shine(materials.light_color(rng), 25 * scale**2)
    if stage.chance(0.7):
        stage.set_sky(SKIES, log_uniform(rng, 0.05, 1))
    for _ in range(2):
        distance, span = scale * rng.uniform([1.8, 1], [3, 2])
        stage.orbit((0, 0.2 * scale, 0), distance, span, rng.uniform(0.1, 0.6))


def studio(stage: Stage, floor: Material | None = None) -> None:
    rng, scale = stage.rng, 0.6
    if stage.chance(0.5):
        for _ in range(20):
            tabletop(
                stage, rng.normal(0, 0.25, 3) * [1, 0, 1], "Kitchen|Misc|Office|Bedroom|Lights"
            )
    else:
        model = stage.pick("Vehicles" if stage.chance(0.5) else "Living|Char|Misc", "", 0.5, 5)
        finish = materials.anything(rng) if stage.chance(0.25) else None
        stage.place(model, (0, 0, 0), rng.uniform(-1.5, 1.5), material=finish)
        scale = max(model["size"])
    backdrop(stage, scale, floor)
    for camera in stage.cameras:
        camera.aperture = scale * log_uniform(rng, 0.004, 0.03) * stage.chance(0.3)
