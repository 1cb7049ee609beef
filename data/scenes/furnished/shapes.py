"""Triangle meshes of simple shapes. Lengths are in metres, and y is up."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


class Mesh(NamedTuple):
    points: Array
    normals: Array
    uv: Array
    faces: Array

    def placed(self, at: ArrayLike, turn: float = 0, scale: float = 1) -> Mesh:
        """Scaled, turned about y by `turn` radians, then moved."""
        matrix = rotation(turn).T
        points = self.points @ matrix * scale + np.asarray(at)
        return self._replace(points=points, normals=self.normals @ matrix)


def rotation(turn: float) -> Array:
    cosine, sine = np.cos(turn), np.sin(turn)
    return np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])


def unit(vectors: ArrayLike) -> Array:
    array = np.asarray(vectors, float)
    return np.asarray(array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-20))


def join(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.points) for mesh in meshes])
    return Mesh(
        np.concatenate([mesh.points for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.uv for mesh in meshes]),
        np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts)]),
    )


def grid(points: Array) -> Mesh:
    """Smooth sheets through points [..., rows, columns, 3], with uv from 0 to 1."""
    rows, columns = points.shape[-3:-1]
    normals = unit(np.cross(np.gradient(points, axis=-2), np.gradient(points, axis=-3)))
    index = np.arange(points.size // 3).reshape(-1, rows, columns)
    a, b, c, d = index[:, :-1, :-1], index[:, :-1, 1:], index[:, 1:, 1:], index[:, 1:, :-1]
    uv = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(1, 0, rows)), -1)
    return Mesh(
        points.reshape(-1, 3),
        normals.reshape(-1, 3),
        np.tile(uv.reshape(-1, 2), (len(index), 1)),
        np.stack([a, b, c, a, c, d], -1).reshape(-1, 3),
    )


def quad(corner: ArrayLike, right: ArrayLike, up: ArrayLike) -> Mesh:
    """A parallelogram that faces right × up."""
    steps = np.array([[[0, 0], [1, 0]], [[0, 1], [1, 1]]])
    return grid(np.asarray(corner, float) + steps @ np.array([right, up], float))


def _unit_cube() -> Mesh:
    x, y, z = np.eye(3)
    o = np.zeros(3)
    sides = [(z, x, y), (o, y, x), (x, y, z), (o, z, y), (y, z, x), (o, x, z)]
    return join([quad(*side) for side in sides])


CUBE = _unit_cube()
CUBE_UV_AXES = np.repeat([[0, 1], [2, 1], [0, 2]], 8, axis=0)


def box(corner: ArrayLike, opposite: ArrayLike) -> Mesh:
    """An axis-aligned box, with uv in metres."""
    low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
    points = low + CUBE.points * (high - low)
    return CUBE._replace(points=points, uv=np.take_along_axis(points, CUBE_UV_AXES, 1))


def lathe(radii: ArrayLike, heights: ArrayLike, segments: int = 32) -> Mesh:
    """A surface of revolution about y. It faces outwards where the heights rise."""
    angles = np.linspace(0, 2 * np.pi, segments + 1)
    ring = np.stack([np.sin(angles), 0 * angles, np.cos(angles)], -1)
    points = np.maximum(radii, 1e-5)[:, None, None] * ring
    points[..., 1] = np.asarray(heights)[:, None]
    mesh = grid(points)
    normals = mesh.normals.reshape(points.shape).copy()
    normals[:, 0] = normals[:, -1] = unit(normals[:, 0] + normals[:, -1])  # hides the seam
    return mesh._replace(normals=normals.reshape(-1, 3))


def sphere(centre: ArrayLike, radius: float, rings: int = 24) -> Mesh:
    angles = np.linspace(0, np.pi, rings + 1)
    return lathe(np.sin(angles), -np.cos(angles), 2 * rings).placed(centre, scale=radius)


def strands(
    rng: np.random.Generator, roots: Array, growth: Array, bend: Array, width: float
) -> Mesh:
    """Tapering ribbons along the parabolas root + growth t + bend t²."""
    t = np.linspace(0, 1, 5)[:, None]
    spine = roots[:, None] + growth[:, None] * t + bend[:, None] * t**2
    side = unit(np.cross(growth, rng.normal(size=roots.shape)))[:, None] * width * (0.5 - 0.4 * t)
    return grid(np.stack([spine - side, spine + side], 2))
