"""The weights that training starts from: random ones, or as many as fit from another model."""

from __future__ import annotations

import numpy as np
from model_file import FINE_TAPS, KEYS, Layer, Model, Operation, layers_of
from numpy.typing import NDArray
from pyramid import SHARPNESS, TEXTURE

SCALES = {
    "embed": 1,
    "correlate": 0.5,
    "descend": 0.8,
    "convolve": 0.5,
    "ascend": 0.5,
    "observe": 0.5,
}
ADDED = ("convolve", "ascend", "observe")  # to their operand, so that small ones change little
Matrix = NDArray[np.float32]


def random_matrix(name: str, layer: Layer) -> Matrix:
    deviation = SCALES.get(name, 0.1) / layer.columns**0.5
    matrix = np.random.normal(0, deviation, (layer.outputs, layer.columns)).astype(np.float32)
    matrix[:, -1] = 0
    if name == "blend":
        matrix[:FINE_TAPS, -1] = -2
        matrix[SHARPNESS : SHARPNESS + KEYS, -1] = 0.5
        matrix[SHARPNESS + KEYS, -1] = matrix[TEXTURE, -1] = 2
    return matrix


def role_of(operations: list[Operation], layer: Layer) -> tuple[object, ...]:
    """Alike for the layers that do the same job in two networks."""
    name, level, _, operands = operations[layer.operation]
    earlier = [o.name for o in operations[: layer.operation] if o.level == level]
    is_rising = "ascend" in earlier
    repeats = earlier[earlier.index("ascend") if is_rising else 0 :].count(name)
    if name == "pool":
        return name, level, layer.part, operations[operands[1]].name
    return name, level, layer.part, repeats, is_rising and name != "blend"


def copy_overlap(name: str, old: Matrix, was: Layer, new: Matrix, now: Layer) -> None:
    """Old outputs take nothing from new inputs, and so stay as they were."""
    children = 4 if name == "ascend" else 1
    outputs, inputs = min(was.outputs, now.outputs) // children, min(was.inputs, now.inputs)
    source, target = (m.reshape(children, -1, m.shape[1])[:, :outputs] for m in (old, new))
    target[...] = 0
    target[..., -1] = source[..., -1]
    for tap in range(now.side**2):
        first, place = tap * was.inputs, tap * now.inputs
        target[..., place : place + inputs] = source[..., first : first + inputs]


def initial_model(operations: list[Operation], parent: Model | None = None) -> Model:
    inherited, first = {}, 0
    for layer in layers_of(parent.operations) if parent else ():
        assert parent
        matrix = parent.weights[first : first + layer.size].reshape(layer.outputs, -1)
        inherited[role_of(parent.operations, layer)] = matrix, layer
        first += layer.size
    matrices = []
    for layer in layers_of(operations):
        name, role = operations[layer.operation].name, role_of(operations, layer)
        matrices.append(random_matrix(name, layer))
        if role in inherited:
            copy_overlap(name, *inherited[role], matrices[-1], layer)
        elif parent and name in ADDED:
            matrices[-1] *= 0.1
        elif parent and name == "blend":
            matrices[-1][:FINE_TAPS, -1] = -5  # so that it leaves the light much as it was
    return Model(operations, np.concatenate([matrix.ravel() for matrix in matrices]))
