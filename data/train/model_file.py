"""A model's operations, and the file that holds them. docs/model-format.md gives the format."""

from __future__ import annotations

import math
import struct
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAGIC, VERSION, COMPACT_VERSION = b"LOBECLNN", 2, 3
BLOCK_WEIGHTS, TAG_BIAS = 32, 25
FEATURES, OBSERVED_FEATURES = 48, 16
FINE_TAPS, COARSE_TAPS, KEYS = 20, 4, 4
HEAD_OUTPUTS = FINE_TAPS + COARSE_TAPS + KEYS + 3
COMPARED_FEATURES, STEERING_INPUTS, STEERING_OUTPUTS = 16, 8, 15  # of an upsampler
# The features of each guide that only the network sees.
GUIDE_FEATURES = {
    "followed": range(15, 19),
    "depth": range(19, 23),
    "roughness": range(23, 25),
    "lobe": range(25, 31),
    "variance": (31, 32, 47),
    "emission": range(43, 45),
}
PARTS = ("rest", "diffuse")  # light that is not split is all "rest"
TYPES = {
    "meter": "exposure",
    **dict.fromkeys(("read", "pool", "blend", "interpolate"), "light"),
    **dict.fromkeys(("embed", "correlate", "compare"), "planes"),
    **dict.fromkeys(("convolve", "descend", "ascend", "observe"), "planes"),
}
RECORD = struct.Struct("<12s12s2I3i")


class Operation(NamedTuple):
    """Makes one tensor, which later operations name by its place in the list."""

    name: str
    level: int
    width: int  # of planes; 0 for the other types
    operands: tuple[int, ...]


class Model(NamedTuple):
    operations: list[Operation]
    weights: NDArray[np.float32]


class Layer(NamedTuple):
    operation: int
    part: int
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


def layers_of(operations: list[Operation]) -> list[Layer]:
    """In the file's order."""
    layers = []
    for index, (name, _, width, operands) in enumerate(operations):
        first, second, *_ = [operations[operand].width for operand in operands] + [0, 0]
        shapes = {
            "embed": [(width, 1, FEATURES)],
            "correlate": [(width, 1, FEATURES)],
            "convolve": [(width, 3, width)],
            "descend": [(width, 2, first)],
            "ascend": [(4 * width, 1, second)],
            "observe": [(width, 1, OBSERVED_FEATURES)],
            "pool": [(4, 1, second)] * len(PARTS),
            "blend": [(HEAD_OUTPUTS, 1, second)] * len(PARTS),
            "interpolate": [(STEERING_OUTPUTS, 1, STEERING_INPUTS)],
        }
        layers += [Layer(index, part, *shape) for part, shape in enumerate(shapes.get(name, []))]
    return layers


def limited_to(model: Model, guides: Collection[str]) -> Model:
    """The other guides get weights of 0, and so the library does not read them."""
    weights, embed = model.weights.copy(), layers_of(model.operations)[0]
    for guide, features in GUIDE_FEATURES.items():
        if guide not in guides:
            weights[: embed.size].reshape(embed.outputs, -1)[:, list(features)] = 0
    return Model(model.operations, weights)


def blocks_of(model: Model) -> bytes:
    """Bytes are precise enough for the large matrices from level 2 on, which hold most weights."""
    layers = layers_of(model.operations)
    owners = [model.operations[layer.operation] for layer in layers]
    is_coarse = np.repeat(
        [o.name in ("convolve", "descend", "ascend") and o.level >= 2 for o in owners],
        [layer.size for layer in layers],
    )
    blocks = []
    for first in range(0, len(model.weights), BLOCK_WEIGHTS):
        values = model.weights[first : first + BLOCK_WEIGHTS]
        if is_coarse[first : first + BLOCK_WEIGHTS].all():
            power = math.ceil(math.log2(max(np.abs(values).max() / 127, 2 ** (1 - TAG_BIAS))))
            numbers = np.rint(values / 2.0**power).astype(np.int8)
            blocks.append(bytes([power + TAG_BIAS]) + numbers.tobytes())
        else:
            blocks.append(bytes(1) + values.astype("<f2").tobytes())
    return b"".join(blocks)


def from_blocks(data: bytes, count: int) -> NDArray[np.float32]:
    values, start = np.empty(count, np.float32), 0
    for first in range(0, count, BLOCK_WEIGHTS):
        tag, length = data[start], min(BLOCK_WEIGHTS, count - first)
        numbers = np.frombuffer(data, np.dtype("i1" if tag else "<f2"), length, start + 1)
        values[first : first + length] = numbers * 2.0 ** (tag - TAG_BIAS) if tag else numbers
        start += 1 + numbers.nbytes
    return values


def write_model(path: Path, model: Model, is_compact: bool = False) -> None:
    halves = model.weights.astype("<f2")
    if not np.isfinite(halves).all():
        raise ValueError("training diverged: the weights are not finite")
    version = COMPACT_VERSION if is_compact else VERSION
    data = MAGIC + struct.pack("<2I", version, len(model.operations))
    for name, level, width, operands in model.operations:
        padded = (*operands, -1, -1, -1)[:3]
        data += RECORD.pack(name.encode(), TYPES[name].encode(), level, width, *padded)
    unfinished = path.with_name(path.name + ".part")
    unfinished.write_bytes(data + (blocks_of(model) if is_compact else halves.tobytes()))
    unfinished.replace(path)


def from_version_1(levels: list[list[int]], values: NDArray[np.float32]) -> Model:
    """Version 1 lists each level's width and blocks down and up, and its matrices by level."""
    operations: list[Operation] = []
    places: list[tuple[int, int]] = []  # of each operation's matrices: the level, then the order

    def add(name: str, level: int, place: tuple[int, int], *operands: int) -> int:
        width = levels[level][0] if TYPES[name] == "planes" else 0
        operations.append(Operation(name, level, width, operands))
        places.append(place)
        return len(operations) - 1

    light, planes = [add("read", 0, (0, 0))], list[int]()
    for level, (_, blocks_down, _) in enumerate(levels):
        entry = ("descend", planes[-1]) if level else ("embed", light[0])
        planes.append(add(entry[0], level, (level, 0), entry[1]))
        for _ in range(blocks_down):
            planes[level] = add("convolve", level, (level, 3), planes[level])
    for level in reversed(range(len(levels))):
        if level + 1 < len(levels):
            planes[level] = add("ascend", level, (level + 1, 1), *planes[level : level + 2])
        for _ in range(levels[level][2]):
            planes[level] = add("convolve", level, (level, 3), planes[level])
    for level in range(1, len(levels)):
        light.append(add("pool", level, (level, 2), light[-1], planes[level]))
    coarser: list[int] = []
    for level in reversed(range(len(levels))):
        coarser = [add("blend", level, (level, 4), light[level], planes[level], *coarser)]

    layers, matrices, first = layers_of(operations), {}, 0
    for layer in sorted(layers, key=lambda layer: places[layer.operation]):
        lacking = 3 if operations[layer.operation].name == "embed" else 0  # the last features
        size = layer.size - lacking * layer.outputs
        matrix = values[first : first + size].reshape(layer.outputs, -1)
        matrices[layer] = np.insert(matrix, [matrix.shape[1] - 1] * lacking, 0, axis=1)
        first += size
    return Model(operations, np.concatenate([matrices[layer].ravel() for layer in layers]))


def read_model(path: Path) -> Model:
    data = path.read_bytes()
    version, count = struct.unpack_from("<2I", data.ljust(16), 8)
    if not data.startswith(MAGIC) or version not in (1, VERSION, COMPACT_VERSION):
        raise ValueError(f"{path} is not a lobecl model of version 1 to {COMPACT_VERSION}")
    end = 16 + count * (12 if version == 1 else RECORD.size)
    if version == 1:
        values = np.frombuffer(data, "<f2", offset=end).astype(np.float32)
        return from_version_1(np.frombuffer(data[16:end], "<u4").reshape(-1, 3).tolist(), values)
    operations = [
        Operation(name.rstrip(b"\0").decode(), level, width, tuple(i for i in operands if i >= 0))
        for name, _, level, width, *operands in RECORD.iter_unpack(data[16:end])
    ]
    if version == COMPACT_VERSION:
        total = sum(layer.size for layer in layers_of(operations))
        return Model(operations, from_blocks(data[end:], total))
    return Model(operations, np.frombuffer(data, "<f2", offset=end).astype(np.float32))
