"""The operations of each quality's network."""

from __future__ import annotations

from typing import NamedTuple

from model_file import TYPES, Operation


class Shape(NamedTuple):
    levels: list[tuple[int, int, int]]  # finest first: the width, and convolutions down and up
    # Whether the light is metered, shown to the levels, and blended a second time. That pays only
    # in a wide network. A narrow one does better to pool the light once it has seen the whole view.
    observes: bool


QUALITIES = {
    "fast": Shape([(8, 0, 1), (16, 0, 1), (32, 1, 1), (32, 1, 1), (32, 0, 1)], False),
    "balanced": Shape(
        [(16, 1, 1), (48, 2, 2), (80, 2, 2), (64, 1, 1), (64, 1, 1), (64, 0, 1)], True
    ),
    "high": Shape([(32, 1, 1), (64, 2, 2), (96, 3, 3), (96, 2, 2), (64, 1, 1), (64, 0, 1)], True),
}
# Level 1 has just been told its children's light, and from level 4 on filtering changes little.
OBSERVED_POOLS, OBSERVED_BLENDS = range(2, 6), range(1, 4)


def operations_of(shape: Shape) -> list[Operation]:
    """One that observes pools on its way down, and blends on its way up. Others do both last."""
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

    def pool(level: int, tensor: int) -> None:
        light.append(add("pool", level, light[-1], tensor))

    def blend(level: int) -> None:
        coarser[:] = [add("blend", level, light[level], planes[level], *coarser)]

    light = [add("read", 0, add("meter", 0)) if shape.observes else add("read", 0)]
    planes = [convolve(0, add("embed", 0, light[0]), levels[0][1])]
    coarser: list[int] = []
    for level in range(1, len(levels)):
        tensor = add("descend", level, planes[-1])
        if shape.observes:
            pool(level, tensor)
            if level in OBSERVED_POOLS:
                tensor = add("observe", level, tensor, light[level])
        planes.append(convolve(level, tensor, levels[level][1]))
    for level in reversed(range(len(levels))):
        if level + 1 < len(levels):
            planes[level] = add("ascend", level, *planes[level : level + 2])
        planes[level] = convolve(level, planes[level], levels[level][2])
        if shape.observes:
            blend(level)
            if level in OBSERVED_BLENDS:
                planes[level] = add("observe", level, planes[level], coarser[0])
    if shape.observes:
        add("blend", 0, coarser[0], convolve(0, add("observe", 0, planes[0], coarser[0]), 1))
        return operations
    for level in range(1, len(levels)):
        pool(level, planes[level])
    for level in reversed(range(len(levels))):
        blend(level)
    return operations
