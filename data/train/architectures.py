"""The operations of each quality's network."""

from __future__ import annotations

from typing import NamedTuple

from model_file import TYPES, Operation


class Shape(NamedTuple):
    levels: list[tuple[int, int, int]]  # finest first: the width, and convolutions down and up
    blends_twice: bool  # at the finest level, where the second blend sees the result of the first


QUALITIES = {
    "fast": Shape([(8, 0, 1), (16, 0, 1), (32, 0, 1), (32, 1, 1), (32, 0, 1)], False),
    "balanced": Shape(
        [(8, 1, 1), (32, 1, 1), (48, 1, 1), (48, 1, 1), (48, 1, 1), (48, 0, 1)], True
    ),
    "high": Shape([(32, 1, 1), (64, 2, 2), (96, 2, 2), (96, 1, 1), (64, 1, 1), (64, 0, 1)], True),
}
# Level 1 has just been told its children's light, and from level 4 on filtering changes little.
OBSERVED_POOLS, OBSERVED_BLENDS = range(2, 6), range(1, 4)


def operations_of(shape: Shape) -> list[Operation]:
    """The light is pooled on the network's way down, and blended on its way up."""
    levels = shape.levels
    operations: list[Operation] = []

    def add(name: str, level: int, *operands: int) -> int:
        width = levels[level][0] if TYPES[name] == "planes" else 0
        operations.append(Operation(name, level, width, operands))
        return len(operations) - 1

    def convolve(level: int, tensor: int, count: int) -> int:
        for _ in range(count):
            tensor = add("convolve", level, tensor)
        return tensor

    light = [add("read", 0, add("meter", 0))]
    planes = [convolve(0, add("embed", 0, light[0]), levels[0][1])]
    for level in range(1, len(levels)):
        tensor = add("descend", level, planes[-1])
        light.append(add("pool", level, light[-1], tensor))
        if level in OBSERVED_POOLS:
            tensor = add("observe", level, tensor, light[level])
        planes.append(convolve(level, tensor, levels[level][1]))
    coarser: list[int] = []
    for level in reversed(range(len(levels))):
        if coarser:
            planes[level] = add("ascend", level, *planes[level : level + 2])
        planes[level] = convolve(level, planes[level], levels[level][2])
        coarser = [add("blend", level, light[level], planes[level], *coarser)]
        if level in OBSERVED_BLENDS:
            planes[level] = add("observe", level, planes[level], coarser[0])
    if shape.blends_twice:
        add("blend", 0, coarser[0], convolve(0, add("observe", 0, planes[0], coarser[0]), 1))
    return operations
