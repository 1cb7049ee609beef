"""Narrows a network while it trains. The planes that matter least fade out one after another, so
that the others can take over their work."""

from __future__ import annotations

import numpy as np
import torch
from model_file import KEYS, PARTS, Layer, Model, Operation, layers_of
from numpy.typing import NDArray
from trainer import Learner

FIXED_PLANES = KEYS + len(PARTS)  # a blend reads the keys and the trusts by their places
FADE_SHARE = 0.08  # of the steps, for each plane
MEMORY = 0.99  # of the running mean of a plane's importance


def level_read(operations: list[Operation], layer: Layer) -> int | None:
    """Whose planes the layer's inputs are, unless they are features."""
    name, level, _, _ = operations[layer.operation]
    steps = {"convolve": 0, "pool": 0, "blend": 0, "descend": -1, "ascend": 1}
    return level + steps[name] if name in steps else None


def widths_of(operations: list[Operation]) -> dict[int, int]:
    return {each.level: each.width for each in operations if each.width}


def with_planes(model: Model, kept: dict[int, NDArray[np.int64]]) -> Model:
    """`kept` lists the planes that remain of each level."""
    layers, matrices = layers_of(model.operations), []
    for layer, flat in zip(layers, np.split(model.weights, np.cumsum([x.size for x in layers]))):
        _, level, width, _ = model.operations[layer.operation]
        matrix, source = flat.reshape(layer.outputs, -1), level_read(model.operations, layer)
        if width:
            matrix = matrix.reshape(-1, width, layer.columns)[:, kept[level]]
        if source is not None:
            taps = np.arange(layer.side**2)[:, None] * layer.inputs
            matrix = matrix[..., [*(taps + kept[source]).ravel(), -1]]
        matrices.append(matrix.ravel())
    operations = [o._replace(width=len(kept[o.level])) if o.width else o for o in model.operations]
    return Model(operations, np.concatenate(matrices))


class Pruner:
    """Call it after each of the learner's steps. It fades the weights that read a plane."""

    def __init__(self, learner: Learner, widths: list[int], steps: int) -> None:
        self.learner, self.step, self.fade = learner, 0, max(int(steps * FADE_SHARE), 1)
        operations, weights = learner.network.operations, learner.weights
        self.widths = widths_of(operations)
        if len(widths) != len(self.widths) or any(w > self.widths[i] for i, w in enumerate(widths)):
            raise ValueError(f"widths of {[*self.widths.values()]} cannot be pruned to {widths}")
        # Planes are numbered in rows, one for each level. Other weights count as reading plane 0.
        pitch, read = max(self.widths.values()), []
        for layer in learner.network.layers:
            source, row = level_read(operations, layer), torch.zeros(layer.columns).long()
            if source is not None:
                row[:-1] = source * pitch + torch.arange(layer.columns - 1) % layer.inputs
            read.append(row.repeat(layer.outputs))
        self.read = torch.cat(read).to(weights.device)
        self.importance = weights.new_zeros(len(widths), pitch)
        self.ends = torch.full_like(self.importance, torch.inf)  # the step that a plane is gone by
        self.due = sorted(
            (int(start), level)
            for level, width in enumerate(widths)
            for start in np.linspace(self.fade, steps - self.fade, self.widths[level] - width)
        )

    def __call__(self) -> None:
        self.step += 1
        optimiser = self.learner.optimiser
        # To first order, this is what removing each plane would add to the batch's loss.
        products = optimiser.weights * optimiser.gradient.view(-1)[optimiser.places]
        change = torch.zeros_like(self.importance).view(-1).index_add_(0, self.read, products)
        self.importance.lerp_(change.view_as(self.importance) ** 2, 1 - MEMORY)
        while self.due and self.due[0][0] <= self.step:
            level = self.due.pop(0)[1]
            free = level, slice(FIXED_PLANES, self.widths[level])
            costs = torch.where(self.ends[free].isinf(), self.importance[free], torch.inf)
            self.ends[free].index_fill_(0, costs.argmin(), self.step + self.fade)
        left = (self.ends - self.step).clamp(min=0)
        optimiser.weights.mul_((1 - 1 / (left + 1)).view(-1)[self.read])

    def model(self) -> Model:
        ends = self.ends.cpu().numpy()
        kept = {
            level: np.flatnonzero(np.isinf(ends[level, :n])) for level, n in self.widths.items()
        }
        return with_planes(self.learner.model(), kept)
