"""The network's shape, and the file that holds it. docs/training.md gives the format."""

from __future__ import annotations

import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAGIC, VERSION = b"LOBECLNN", 1
FEATURES = 45
FINE_TAPS, COARSE_TAPS, KEYS = 20, 4, 4
HEAD_OUTPUTS = FINE_TAPS + COARSE_TAPS + KEYS + 3
PARTS = ("rest", "diffuse")  # light that is not split is all "rest"


class Level(NamedTuple):
    width: int
    blocks_down: int
    blocks_up: int


class Layer(NamedTuple):
    name: str
    outputs: int
    side: int
    inputs: int

    @property
    def columns(self) -> int:
        """Of its matrix: a weight for each tap and input, then the bias."""
        return self.side**2 * self.inputs + 1

    @property
    def size(self) -> int:
        return self.outputs * self.columns


QUALITIES = {
    "fast": [Level(8, 0, 1), Level(16, 0, 1), Level(24, 1, 1), Level(32, 1, 1)],
    "balanced": [Level(8, 1, 1), Level(32, 1, 1), Level(48, 1, 1), Level(48, 1, 1)],
    "high": [Level(16, 1, 1), Level(48, 1, 2), Level(64, 2, 2), Level(64, 1, 1), Level(64, 1, 1)],
}


def layers_of(levels: list[Level]) -> list[Layer]:
    """In the file's order."""
    layers = []
    for index, (width, blocks_down, blocks_up) in enumerate(levels):
        if index:
            finer = levels[index - 1].width
            layers += [
                Layer(f"down{index}", width, 2, finer),
                Layer(f"up{index}", 4 * finer, 1, width),
            ]
            layers += [Layer(f"pool{index}.{part}", 4, 1, width) for part in PARTS]
        else:
            layers.append(Layer("embed", width, 1, FEATURES))
        layers += [
            Layer(f"block{index}.{i}", width, 3, width) for i in range(blocks_down + blocks_up)
        ]
        layers += [Layer(f"head{index}.{part}", HEAD_OUTPUTS, 1, width) for part in PARTS]
    return layers


def write_model(path: Path, levels: list[Level], values: NDArray[np.float32]) -> None:
    halves = values.astype("<f2")
    if not np.isfinite(halves).all():
        raise ValueError("training diverged: the weights are not finite")
    header = MAGIC + struct.pack("<2I", VERSION, len(levels)) + np.array(levels, "<u4").tobytes()
    unfinished = path.with_name(path.name + ".part")
    unfinished.write_bytes(header + halves.tobytes())
    unfinished.replace(path)


def read_model(path: Path) -> tuple[list[Level], NDArray[np.float32]]:
    data = path.read_bytes()
    if not data.startswith(MAGIC + struct.pack("<I", VERSION)):
        raise ValueError(f"{path} is not a lobecl model of version {VERSION}")
    (count,) = struct.unpack_from("<I", data, 12)
    levels = [Level(*struct.unpack_from("<3I", data, 16 + 12 * i)) for i in range(count)]
    size = sum(layer.size for layer in layers_of(levels))
    return levels, np.frombuffer(data, "<f2", size, 16 + 12 * count).astype(np.float32)
