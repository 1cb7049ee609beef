"""Walls and their fittings: windows, blinds, curtains, panels, mirrors, pictures and shelves."""

from __future__ import annotations

import materials
import numpy as np
from materials import Material
from numpy.typing import ArrayLike
from shapes import Array, Mesh, box, grid, quad, rotation
from stage import Stage

THICKNESS = 0.2


class Wall:
    """In a wall's own coordinates, x runs along it and z points out of its face."""

    def __init__(self, stage: Stage, origin: ArrayLike, turn: float, length: float) -> None:
        self.stage, self.rng = stage, stage.rng
        self.origin, self.turn, self.length = np.asarray(origin, float), turn, length

    def point(self, local: ArrayLike) -> Array:
        return np.asarray(self.origin + rotation(self.turn) @ np.asarray(local))

    def placed(self, mesh: Mesh) -> Mesh:
        return mesh.placed(self.origin, self.turn)

    def block(self, material: Material, corner: ArrayLike, opposite: ArrayLike) -> None:
        self.stage.add(material, self.placed(box(corner, opposite)))

    def frame(self, material: Material, opening: Array, width: float, depth: float) -> None:
        """A moulding about the opening: left, bottom, right, top."""
        left, bottom, right, top = opening
        for x in (left - width, right):
            self.block(material, (x, bottom, -0.01), (x + width, top, depth))
        for y in (bottom - width, top):
            self.block(material, (left - width, y, -0.01), (right + width, y + width, depth))

    def pierced(self, material: Material, bay: Array, opening: Array) -> Array:
        """Builds the four parts of a bay around an opening, and gives their rectangles."""
        parts = (
            (bay[0], bay[1], opening[0], bay[3]),
            (opening[2], bay[1], bay[2], bay[3]),
            (opening[0], bay[1], opening[2], opening[1]),
            (opening[0], opening[3], opening[2], bay[3]),
        )
        for x0, y0, x1, y1 in parts:
            self.block(material, (x0, y0, -THICKNESS), (x1, y1, 0))
        return np.array(parts)

    def sheet(self, opening: Array, z: float) -> Mesh:
        left, bottom, right, top = opening
        return self.placed(quad((left, bottom, z), (right - left, 0, 0), (0, top - bottom, 0)))

    def window(self, trim: Material, opening: Array, panes: tuple[int, int]) -> None:
        left, bottom, right, top = opening
        self.frame(trim, opening + [0.004, 0.004, -0.004, -0.004], 0.07, 0.025)
        for x in np.linspace(left, right, panes[0] + 1):
            self.block(trim, (x - 0.018, bottom, -0.15), (x + 0.018, top, -0.1))
        for y in np.linspace(bottom, top, panes[1] + 1):
            self.block(trim, (left, y - 0.014, -0.145), (right, y + 0.014, -0.105))

    def blind(self, material: Material, opening: Array) -> None:
        left, bottom, right, top = opening
        pitch, tilt = self.rng.uniform(0.025, 0.08), self.rng.uniform(-0.7, 0.7)
        across = (0, pitch * np.sin(tilt), pitch * np.cos(tilt))
        slat = quad((left, 0, -0.09), (right - left, 0, 0), across)
        for y in np.arange(bottom + (top - bottom) * self.rng.choice([0, 0, 0.5]), top, pitch):
            self.stage.add(material, self.placed(slat.placed((0, y, 0))))

    def curtain(self, material: Material, left: float, right: float, top: float) -> None:
        x, y = np.meshgrid(np.linspace(left, right, 80), np.linspace(0.03, top, 8))
        phase = x * self.rng.uniform(35, 70) + 2 * np.sin(x * 13 + y)
        points = np.stack([x, y, 0.1 + np.sin(phase) * (0.045 - 0.02 * y / top)], -1)
        self.stage.add(material, self.placed(grid(points)))

    def hang(self, material: Material, surround: Material, opening: Array) -> None:
        self.stage.add(material, self.sheet(opening, 0.032))
        self.frame(surround, opening, self.rng.uniform(0.01, 0.07), 0.045)

    def panelling(self, trim: Material, left: float, right: float, top: float) -> None:
        self.block(trim, (left, 0, 0), (right, top, 0.008))
        self.block(trim, (left, top, 0), (right, top + 0.04, 0.028))
        edges = np.linspace(left, right, max(2, int((right - left) / 0.5) + 1))
        for x0, x1 in zip(edges, edges[1:]):
            self.frame(trim, np.array([x0 + 0.08, 0.24, x1 - 0.08, top - 0.1]), 0.02, 0.02)

    def shelves(self, material: Material, left: float, right: float) -> None:
        for y in np.arange(self.rng.uniform(0.9, 1.4), 2.1, 0.42):
            self.block(material, (left, y - 0.03, 0), (right, y, 0.26))
            x = left
            for _ in range(self.rng.integers(0, 16)):
                width, height, depth = self.rng.uniform([0.012, 0.17, 0.14], [0.045, 0.29, 0.22])
                book = Material("glossy", materials.hue(self.rng))
                self.block(book, (x, y, 0.01), (x + width - 0.002, y + height, depth))
                x += width
            for along in np.arange(x + 0.2, right - 0.1, 0.35):
                ornament = self.stage.pick("Kitchen|Living|Bath|Bedroom", "", 0.08, 0.33)
                self.stage.place(ornament, self.point((along, y, 0.14)), self.turn)

    def stairs(self, tread: Material, rail: Material, height: float) -> None:
        steps = int(min(height / 0.18, self.length / 0.27))
        for step in range(steps):
            x, y = 0.27 * step, 0.18 * (step + 1)
            self.block(tread, (x, y - 0.05, 0), (x + 0.29, y, 0.9))
            for post in (x + 0.05, x + 0.185):
                self.block(rail, (post, y, 0.86), (post + 0.018, height, 0.878))
        ends = np.array([self.point((0, 0, 0)), self.point((0.27 * steps, height, 0.9))])
        self.stage.bounds.append((ends.min(0), ends.max(0)))
