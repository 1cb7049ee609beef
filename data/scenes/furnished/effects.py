"""Scenes whose noise or detail the guides do not explain."""

from __future__ import annotations

import exteriors
import interiors
import materials
import numpy as np
from camera import Camera
from materials import Material, log_uniform
from shapes import Mesh, sphere, strands, unit
from stage import SKIES, Stage


def fog(stage: Stage) -> None:
    if stage.chance(0.6):
        interiors.room(stage)
        stage.fog = log_uniform(stage.rng, 0.03, 0.25)
    else:
        exteriors.street(stage, night=stage.chance(0.6))
        stage.fog = log_uniform(stage.rng, 0.015, 0.08)


def subsurface(stage: Stage) -> None:
    rng, wax = stage.rng, Material("wax")
    stage.wax = log_uniform(rng, 8, 50), 1 - 0.5 * (1 - materials.hue(rng, 0.8, 0.8)) ** 2
    model = stage.pick("Char|Bedroom", "cat|dog|rabbit|horse|chicken|teddy|mannequin")
    stage.place(model, (0, 0, 0), rng.uniform(-1, 1), 0.8 / max(model["size"]), wax)
    for angle in np.arange(0, 6, 1.0):
        radius = rng.uniform(0.07, 0.18)
        stage.add(wax, sphere((0.55 * np.sin(angle), radius + 0.002, 0.55 * np.cos(angle)), radius))
    exteriors.backdrop(stage, 0.9)


def hair(stage: Stage) -> None:
    rng = stage.rng
    for x in (-0.42, 0, 0.42):
        centre, radius = np.array([x, 0.25, rng.uniform(-0.3, 0.3)]), rng.uniform(0.1, 0.2)
        color = np.array([0.8, 0.55, 0.3]) ** rng.uniform(0.3, 5)
        color = materials.hue(rng) if stage.chance(0.3) else color
        stage.add(Material("diffuse", color / 2), sphere(centre, radius))
        length, width = log_uniform(rng, 0.04, 0.25), log_uniform(rng, 0.0005, 0.002)
        kind, frizz = str(rng.choice(["glossy", "metal", "translucent"])), rng.uniform(0.02, 0.25)
        for shade in (0.6, 1):
            out = unit(rng.normal(size=(7000, 3)))
            clumps = 0.3 * np.sin(out @ rng.normal(0, 5, (3, 3)))
            bend = (clumps + rng.normal([0, -0.7, 0], frizz, out.shape)) * length
            fur = strands(rng, centre + radius * out, out * length, bend, width)
            stage.add(Material(kind, color * shade, rng.uniform(0.3, 0.6)), fur)
    exteriors.backdrop(stage, 0.8)


def motion(stage: Stage) -> None:
    """The camera moves. Where it keeps its aim, the subject is sharp and the rest is streaked."""
    rng = stage.rng
    if stage.chance(0.5):
        interiors.room(stage)
    else:
        exteriors.street(stage, night=stage.chance(0.3))
    for camera in stage.cameras:
        distance = np.linalg.norm(camera.target - camera.position)
        camera.travel = unit(rng.normal(0, [1, 0.3, 1])) * distance * log_uniform(rng, 0.015, 0.1)
        camera.pan = camera.travel * rng.choice([0, 0, 0.4])


def bokeh(stage: Stage) -> None:
    rng = stage.rng
    exteriors.studio(stage)
    scale = float(np.linalg.norm(stage.cameras[0].position)) / 2.4
    for _ in range(2):
        radius = scale * log_uniform(rng, 0.003, 0.012)
        spots = rng.uniform([-3, 0.1, -1.7], [3, 1.3, -0.6], (rng.integers(20, 80), 3)) * scale
        stage.bulbs.meshes += [sphere(spot, radius, 4) for spot in spots]
    stage.bulbs.shine(materials.light_color(rng), scale**2 * log_uniform(rng, 1, 6))
    stage.panels.radiance *= 0.25
    if stage.sky is not None:
        stage.sky *= 0.15
    for camera in stage.cameras:
        camera.aperture = scale * log_uniform(rng, 0.02, 0.1)
        camera.position[1] = scale * rng.uniform(0.2, 0.6)


def stars(stage: Stage) -> None:
    """Emitters of about one pixel: far ones in the sky, or sparks among the houses."""
    rng = stage.rng
    exteriors.street(stage, night=True)
    count, distance = 12000, float(rng.choice([8, 60, 60]))
    away = unit(rng.normal(size=(count, 3)))
    away[:, 1] = abs(away[:, 1])
    right = unit(np.cross(away, [0, 1, 0]))
    corners = np.stack([0 * right, right, np.cross(right, away)], 1)
    sizes = distance * rng.lognormal(np.log(7e-4), 0.5, (count, 1, 1))
    points = (away[:, None] * distance + corners * sizes).reshape(-1, 3)
    faces = np.arange(3 * count).reshape(-1, 3)
    stage.panels.meshes = [Mesh(points, -away.repeat(3, 0), points[:, :2], faces)]
    stage.panels.radiance = materials.light_color(rng) * log_uniform(rng, 2, 60)
    for camera in stage.cameras:
        camera.target[1] += rng.uniform(2, 7)


def cutout(stage: Stage) -> None:
    """A model on a transparent film, lit by a sky that the camera does not see."""
    rng = stage.rng
    model = stage.pick("Vehicles|Living|Char|Exterior", "", 0.5, 5)
    stage.place(model, (0, 0, 0), rng.uniform(-1.5, 1.5))
    stage.set_sky(SKIES, 1, sun=log_uniform(rng, 1, 10) * stage.chance(0.4))
    stage.transparent = True
    centre, size = (0, model["size"][1] / 2, 0), max(model["size"])
    for _ in range(2):
        stage.orbit(centre, 2.5 * size, size * rng.uniform(1.2, 2), rng.uniform(0, 0.5))


def lightmap(stage: Stage) -> None:
    """The light on a white floor, seen from above with everything over it clipped away."""
    size = interiors.room(stage)
    stage.block(Material("diffuse", (0.8, 0.8, 0.8)), (0, 0, 0), (size[0], 0.02, size[2]))
    for _ in range(12):  # rooms leave the middle of the floor nearly free of shadows
        at = size * stage.rng.uniform(0.15, 0.85, 3) * [1, 0, 1]
        stage.place(stage.pick("Living|Office", "", 0.5, 1.6), at, stage.rng.uniform(0, 6.3))
    centre, height = size * [0.5, 0, 0.5], 50
    field_of_view = np.degrees(2 * np.arctan(size[0] * 0.55 / height))
    stage.cameras = [Camera(centre + [0, height, 0], centre, field_of_view, near=height - 0.025)]


def roughness(stage: Stage) -> None:
    rng = stage.rng
    color, metallic = materials.hue(rng), float(stage.chance(0.5))
    for x in (-0.5, 0, 0.5):
        plain = Material("glossy", color, log_uniform(rng, 0.05, 0.7), metallic)
        ball = sphere((x, 0.2, rng.uniform(-0.4, 0.4)), 0.2, 40)
        stage.add(materials.smudged(rng) if stage.chance(0.6) else plain, ball)
    exteriors.backdrop(stage, 1, materials.smudged(rng))
