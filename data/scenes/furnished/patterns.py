"""Procedural textures that repeat, TEXTURE_SIDE texels a side."""

from __future__ import annotations

import numpy as np
from library import TEXTURE_SIDE
from numpy.random import Generator
from shapes import Array

V, U = (np.mgrid[:TEXTURE_SIDE, :TEXTURE_SIDE].astype(np.float32) + 0.5) / TEXTURE_SIDE


def clouds(rng: Generator, slope: float, stretch: float = 1) -> Array:
    """Noise from 0 to 1 whose amplitude falls as frequency to the power of -slope."""
    rows, columns = np.fft.fftfreq(TEXTURE_SIDE)[:, None], np.fft.rfftfreq(TEXTURE_SIDE)
    frequency = np.hypot(rows, columns * stretch) + 2 / TEXTURE_SIDE
    white = np.fft.rfft2(rng.standard_normal(U.shape, np.float32))
    noise = np.fft.irfft2(white * frequency**-slope)
    return np.asarray((0.5 + (noise - noise.mean()) / (5 * noise.std())).clip(0, 1), np.float32)


def tiling(rng: Generator, columns: int, rows: int, joint: float) -> tuple[Array, Array]:
    """A height that is 0 in the joints and 1 on the tiles, and a random value for each tile."""
    y = V * rows
    shifts = rng.random(rows) if rows > 3 * columns else np.arange(rows) % 2 * rng.choice([0, 0.5])
    x = U * columns + shifts[y.astype(int)]
    edge = np.minimum((0.5 - abs(x % 1 - 0.5)) / columns, (0.5 - abs(y % 1 - 0.5)) / rows)
    shades = rng.random((rows, columns))[y.astype(int), x.astype(int) % columns]
    return (edge / joint).clip(0, 1), shades


def motif(rng: Generator) -> Array:
    """A mask from 0 to 1: stripes, checks, dots, lattices, weave, veins or blots."""
    count = 2 * np.pi * rng.choice([2, 4, 8, 16, 32])
    x, y = np.sin(count * U), np.sin(count * V)
    fields = [
        lambda: x,
        lambda: x * y,
        lambda: x + y - 1,
        lambda: 0.2 - abs(x + y),
        lambda: np.sin(count * U + 2 * y),
        lambda: 0.03 - abs(clouds(rng, 1.8) - 0.5),
        lambda: clouds(rng, rng.uniform(0.5, 2.5)) - 0.5,
    ]
    field = fields[rng.integers(len(fields))]()  # type: ignore[no-untyped-call,unused-ignore]
    return np.asarray((0.5 + field * rng.choice([1, 8, 40])).clip(0, 1))
