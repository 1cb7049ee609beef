"""Long thin edges, which often only the normals show: mouldings, cabinets, rails and siding."""

from __future__ import annotations

import materials
import numpy as np
from materials import Material, log_uniform
from numpy.typing import ArrayLike
from shapes import Array, Mesh, grid, join, lathe, unit
from walls import Wall


def moulding(opening: ArrayLike, profile: Array, is_smooth: bool = False) -> Mesh:
    """A mitred frame about left, bottom, right, top. The profile is rows of (outwards, z)."""
    left, bottom, right, top = np.asarray(opening, float)
    outwards, z = profile.T
    signs = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    corners = [
        np.stack([(left, right)[x > 0] + x * outwards, (bottom, top)[y > 0] + y * outwards, z], 1)
        for x, y in signs
    ]
    sides = np.stack([np.stack([corners[(i + 1) % 4], corners[i]], 1) for i in range(4)])
    # Facets that share no points keep their own normals.
    mesh = grid(sides if is_smooth else np.stack([sides[:, :-1], sides[:, 1:]], 2))
    return mesh._replace(uv=mesh.points[:, :2])


def random_profile(rng: np.random.Generator, width: float, depth: float) -> Array:
    """Steps, slopes and grooves, which begin and end on the wall."""
    count = int(rng.integers(2, 7))
    edges = np.r_[0, np.sort(rng.random(count - 1)), 1] * width
    heights = rng.uniform(0.25, 1, (count, 2)) * depth
    is_level = rng.random(count) < 0.65
    heights[is_level, 1] = heights[is_level, 0]
    steps = np.stack([np.stack([edges[:-1], edges[1:]], 1).ravel(), heights.ravel()], 1)
    return np.asarray(np.r_[[[0, -0.01]], steps, [[width, -0.01]]])


def trim_around(wall: Wall, material: Material, opening: Array, width: float) -> None:
    profile = random_profile(wall.rng, width, width * wall.rng.uniform(0.2, 0.6))
    wall.stage.add(material, wall.placed(moulding(opening, profile)))


def slab(face: Array, back: float, front: float, bevel: float, is_round: bool) -> Mesh:
    """A board that faces z, with chamfered or rounded edges."""
    inner = face + np.array([1, 1, -1, -1]) * bevel
    angles = np.linspace(0, np.pi / 2, 5 if is_round else 2)
    profile = np.stack([bevel * np.sin(angles), front - bevel * (1 - np.cos(angles))], 1)
    x, y = np.meshgrid(inner[::2], inner[1::2])
    top = grid(np.stack([x, y, 0 * x + front], -1))
    sides = moulding(face, np.array([[0, front - bevel], [0, back]]))
    return join([top._replace(uv=top.points[:, :2]), moulding(inner, profile, is_round), sides])


def rod(start: ArrayLike, end: ArrayLike, radius: float) -> Mesh:
    along = np.asarray(end, float) - start
    across = unit(np.cross(along, [0.3, 0.5, 0.8]))
    axes = np.stack([across, unit(along), np.cross(across, unit(along))])
    mesh = lathe([radius, radius], [0.0, float(np.linalg.norm(along))], 12)
    return mesh._replace(points=mesh.points @ axes + start, normals=mesh.normals @ axes)


def cabinets(wall: Wall) -> None:
    """A run of doors and drawers with narrow gaps, under a worktop or up to head height."""
    stage, rng = wall.stage, wall.rng
    finishes = materials.lacquer(rng), materials.wood(rng, stage.library)
    front, worktop = (finishes[rng.integers(2)] for _ in range(2))
    left, right = np.array([rng.uniform(0.02, 0.3), rng.uniform(0.55, 0.98)]) * wall.length
    top, depth = float(rng.choice([0.7, 0.9, 0.9, 2.1])), rng.uniform(0.3, 0.6)
    ends = np.array([wall.point((left, 0.01, 0)), wall.point((right, top, depth + 0.06))])
    if not stage.is_free(ends.min(0), ends.max(0)):
        return
    stage.bounds.append((ends.min(0), ends.max(0)))
    gap, bevel, is_round = log_uniform(rng, 1e-3, 8e-3), log_uniform(rng, 1e-3, 8e-3), top < 0.8
    handle, is_panelled = materials.metal(rng) if stage.chance(0.6) else None, stage.chance(0.4)
    wall.block(front, (left, 0, 0), (right, 0.1, depth - 0.06))
    wall.block(front, (left, 0.1, 0), (right, top, depth - 0.03))
    board = np.array([left - 0.02, top, right + 0.02, top + rng.uniform(0.02, 0.07)])
    stage.add(worktop, wall.placed(slab(board, 0, depth + 0.02, bevel, True)))
    columns = np.linspace(left, right, max(2, int((right - left) / rng.uniform(0.35, 0.8)) + 1))
    for x0, x1 in zip(columns, columns[1:]):
        rows = np.linspace(0.1, top, rng.integers(2, 6))
        for y0, y1 in zip(rows, rows[1:]):
            face = np.array([x0 + gap, y0 + gap, x1 - gap, y1 - gap])
            stage.add(front, wall.placed(slab(face, depth - 0.03, depth, bevel, is_round)))
            if is_panelled:
                profile = random_profile(rng, 0.03, 0.01) + [0, depth]
                stage.add(front, wall.placed(moulding(face + [0.06, 0.06, -0.06, -0.06], profile)))
            if handle:
                bar = rod(
                    (x0 + 0.1, y1 - 0.05, depth + 0.03), (x1 - 0.1, y1 - 0.05, depth + 0.03), 6e-3
                )
                stage.add(handle, wall.placed(bar))


def railing(wall: Wall, material: Material, height: float, out: float) -> None:
    """Round bars, level or sloping, on posts."""
    rng = wall.rng
    radius, slope = log_uniform(rng, 0.005, 0.025), rng.choice([0, 0, rng.uniform(-0.3, 0.3)])
    start, end = np.array([[0.1, height, out], [wall.length - 0.1, height * (1 + slope), out]])
    levels = [[1, share, 1] for share in np.linspace(1, 0.2, rng.integers(1, 7))]
    rods = [rod(start * level, end * level, radius) for level in levels]
    for at in np.linspace(start, end, int(wall.length / log_uniform(rng, 0.12, 1.2)) + 2):
        rods.append(rod(at * [1, 0, 1], at, radius))
    wall.stage.add(material, wall.placed(join(rods)))


def siding(wall: Wall, material: Material, area: Array, pitch: float, lap: float) -> None:
    """Overlapping boards within left, bottom, right, top, in rows at whole multiples of `pitch`."""
    left, bottom, right, top = area
    starts = np.arange(np.floor(bottom / pitch), top / pitch) * pitch
    y = (starts[:, None] + [0, 1e-5, pitch]).clip(bottom, top)
    z = 1e-3 + lap * np.c_[0 * starts, 1 - (y[:, 1:] - starts[:, None]) / pitch]
    x = np.array([left, right])
    points = np.stack(np.broadcast_arrays(x, y[..., None], z[..., None]), -1)
    mesh = grid(np.stack([points[:, :-1], points[:, 1:]], 2))
    wall.stage.add(material, wall.placed(mesh._replace(uv=mesh.points[:, :2])))
