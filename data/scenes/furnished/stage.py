"""A scene as plain arrays, while it is being composed."""

from __future__ import annotations

import materials
import numpy as np
from camera import Camera
from library import Library, Model
from materials import Material
from numpy.typing import ArrayLike
from shapes import Array, Mesh, box, rotation, unit

# Blender's "courtyard" is left out, since it lights one of the benchmark's scenes.
DAY_SKIES = ("city", "forest", "sunrise", "sunset")
OUTDOOR_SKIES = (*DAY_SKIES, "night")
SKIES = (*OUTDOOR_SKIES, "interior", "studio")


class Light:
    """Surfaces of one radiance."""

    def __init__(self) -> None:
        self.meshes: list[Mesh] = []
        self.radiance: Array = np.zeros(3)

    def shine(self, color: Array, power: float) -> None:
        """Sets the radiance so that radiance × area is `power`."""
        area = 1e-12
        for mesh in self.meshes:
            a, b, c = mesh.points[mesh.faces].transpose(1, 0, 2)
            area += np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
        self.radiance = color * power / area


class Stage:
    def __init__(self, library: Library, seed: int) -> None:
        self.library, self.rng = library, np.random.default_rng(seed)
        self.kind = ""
        self.surfaces: dict[Material, list[Mesh]] = {}
        self.panels, self.bulbs = Light(), Light()
        self.sky: Array | None = None
        self.sky_turn = self.rng.uniform(0, 360)
        self.transparent = False  # whether rays that miss everything leave the film empty
        self.fog = 0.0  # extinction per metre
        self.wax: tuple[float, Array] | None = None  # extinction and albedo within the kind "wax"
        self.bounds: list[tuple[Array, Array]] = []  # of what stands in the scene
        self.cameras: list[Camera] = []

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def add(self, material: Material, *meshes: Mesh) -> None:
        self.surfaces.setdefault(material, []).extend(meshes)

    def block(self, material: Material, corner: ArrayLike, opposite: ArrayLike) -> None:
        self.add(material, box(corner, opposite))

    def pick(self, category: str, name: str = "", least: float = 0, most: float = 99) -> Model:
        models = self.library.find(category, name, least, most)
        return models[self.rng.integers(len(models))]

    def is_free(self, low: Array, high: Array) -> bool:
        return not any((low < top).all() and (bottom < high).all() for bottom, top in self.bounds)

    def place(
        self,
        model: Model,
        at: ArrayLike,
        turn: float,
        scale: float = 1,
        material: Material | None = None,
    ) -> bool:
        """Stands a model at a point, unless something is in the way."""
        size = abs(rotation(turn)) @ model["size"] * scale
        low = np.asarray(at) - size * [0.5, -0.01, 0.5]
        high = np.asarray(at) + size * [0.5, 1, 0.5]
        if not self.is_free(low, high):
            return False
        self.bounds.append((low, high))
        for source, mesh in self.library.parts(model):
            own = material or materials.interpret(self.rng, self.library, source)
            self.add(own, mesh.placed(at, turn, scale))
        return True

    def set_sky(self, names: tuple[str, ...], strength: float, sun: float = 0) -> None:
        """`sun` is the irradiance of an added sun, as a multiple of the sky's mean radiance."""
        sky = self.library.sky(str(self.rng.choice(names))).copy()
        if self.chance(0.3):
            height = np.linspace(1, -1, len(sky)).clip(0)[:, None, None] ** 0.5
            sky[:] = 1.3 - height * self.rng.random() * np.array([1.1, 0.8, 0.1])
        if sun:
            texels = int(self.rng.choice([2, 2, 4, 12]))
            row = int(len(sky) * self.rng.uniform(0.15, 0.44))
            solid_angle = (texels * np.pi / len(sky)) ** 2 * np.sin(np.pi * row / len(sky))
            color = materials.light_color(self.rng)
            sky[row : row + texels, 100 : 100 + texels] += color * sun / solid_angle
        self.sky = sky * strength

    def orbit(self, target: ArrayLike, distance: float, span: float, rise: float) -> None:
        """Adds a camera that sees `span` metres across the target, from `rise` radians above."""
        for _ in range(20):
            position = np.asarray(target) + distance * unit(
                rotation(self.rng.uniform(-1.1, 1.1)) @ [0, np.tan(rise), 1]
            )
            if self.is_free(position - 0.1 * distance, position + 0.1 * distance):
                break
        field_of_view = np.degrees(2 * np.arctan(span / distance / 2))
        self.cameras.append(Camera(position, np.asarray(target, float), field_of_view))
