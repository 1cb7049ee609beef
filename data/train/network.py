"""Runs a model's operations, as a function of one vector of weights in the model file's order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import torch
import torch.nn.functional as functional
from features import Inputs, observed_features
from model_file import KEYS, Operation, layers_of
from pyramid import blend, pool, textured
from torch import Tensor

Function = TypeVar("Function", bound=Callable[..., object])

COMPILED_LEVELS = 2  # coarser ones take longer to compile than they would save


class Light(NamedTuple):
    """Each list has an image for each part of the light."""

    signals: list[Tensor]
    guides: list[Tensor]
    keys: list[Tensor]  # of the blend that made it, if one did


def fused(function: Function, is_wanted: bool) -> Function:
    """Compiled into a few kernels. The whole network would take minutes to compile."""
    if not is_wanted:
        return function
    compiled: Function = torch.compile(function, dynamic=False)
    torch._dynamo.config.recompile_limit = 32  # one for each level and part
    return compiled


class Network:
    """Images are [batch, height, width, channels]. Each operation is the method of its name."""

    def __init__(
        self, operations: list[Operation], device: torch.device, is_compiled: bool = False
    ) -> None:
        self.operations, self.layers = operations, layers_of(operations)
        self.is_metered = operations[0].name == "meter"
        self.pieces: dict[tuple[int, int], tuple[Tensor, Tensor]] = {}
        self.weighted_sum = blend
        if device.type == "cuda":
            from fused_blend import FusedBlend

            self.weighted_sum = FusedBlend.apply
        functions: list[Callable[..., Any]] = [pool, observed_features, textured]
        self.fused = {function: fused(function, is_compiled) for function in functions}
        # One gather makes every kernel and bias, padded to the tensor cores' multiples of 8.
        places, first = [], 1
        for layer in self.layers:
            matrix = torch.arange(first, first + layer.size).view(layer.outputs, layer.columns)
            kernel = matrix[:, :-1].view(layer.outputs, layer.side, layer.side, layer.inputs)
            places.append(functional.pad(kernel, (0, 0, 0, 0, 0, 0, 0, -layer.outputs % 8)))
            places.append(functional.pad(matrix[:, -1], (0, -layer.outputs % 8)))
            first += layer.size
        self.shapes = [own.shape for own in places]
        self.places = torch.cat([own.flatten() for own in places]).to(device)

    def unpack(self, weights: Tensor, dtype: torch.dtype) -> None:
        values = functional.pad(weights, (1, 0)).gather(0, self.places).to(dtype)
        flat = values.split([shape.numel() for shape in self.shapes])
        shaped = [piece.view(shape) for piece, shape in zip(flat, self.shapes)]
        pairs = zip(shaped[::2], shaped[1::2])
        self.pieces = {(x.operation, x.part): pair for x, pair in zip(self.layers, pairs)}

    def call(self, index: int, function: Callable[..., Any], *arguments: object) -> Tensor:
        is_large = self.operations[index].level <= COMPILED_LEVELS
        return (self.fused[function] if is_large else function)(*arguments)

    def layer(self, index: int, image: Tensor, part: int = 0) -> Tensor:
        kernel, bias = self.pieces[index, part]
        if kernel.shape[1] == 1:
            return functional.linear(image, kernel.flatten(1), bias)
        stride, padding = (2, 0) if kernel.shape[1] == 2 else (1, 1)
        result = functional.conv2d(
            image.permute(0, 3, 1, 2), kernel.permute(0, 3, 1, 2), bias, stride, padding
        )
        return result.permute(0, 2, 3, 1)

    def convolve(self, index: int, planes: Tensor) -> Tensor:
        return planes + functional.leaky_relu(self.layer(index, planes), 0.1)

    def descend(self, index: int, planes: Tensor) -> Tensor:
        return self.layer(index, planes)

    def ascend(self, index: int, planes: Tensor, coarser: Tensor) -> Tensor:
        children = self.layer(index, coarser).unflatten(3, (2, 2, -1)).transpose(2, 3)
        return (planes.view(children.shape) + children).reshape(planes.shape)

    def observe(self, index: int, planes: Tensor, light: Light) -> Tensor:
        # A loop through the filtered light would teach the blends to signal, not to filter.
        signals = [signal.detach() for signal in light.signals]
        features = self.call(index, observed_features, signals, light.guides[0].detach())
        return planes + self.layer(index, features)

    def pool(self, index: int, light: Light, planes: Tensor) -> Light:
        pooled = []
        for part, images in enumerate(zip(light.signals, light.guides)):
            log_weights = self.layer(index, planes[: len(images[0])] if part else planes, part)
            pooled.append(self.call(index, pool, list(images), log_weights))
        return Light([pair[0] for pair in pooled], [pair[1] for pair in pooled], [])

    def blend(
        self, index: int, light: Light, planes: Tensor, coarser: Light | None = None
    ) -> Light:
        result = Light([], light.guides, [])
        for part, (signal, guide) in enumerate(zip(light.signals, light.guides)):
            own = planes[: len(signal)] if part else planes
            head, trust = self.layer(index, own, part), own[..., KEYS + part, None]
            keys = torch.cat([own[..., :KEYS], guide[..., :3], trust], 3)
            parents = (coarser.signals[part], coarser.keys[part]) if coarser else (None, None)
            filtered = self.weighted_sum(head, signal, keys, *parents)
            if self.operations[index].level == 0:
                filtered = self.call(index, textured, filtered, signal, head)
            result.signals.append(filtered)
            result.keys.append(keys)
        return result

    def denoise(self, weights: Tensor, inputs: Inputs) -> Tensor:
        """Sides are multiples of the coarsest level's pixel."""
        self.unpack(weights, inputs.features.dtype)
        count = len(inputs.diffuse)
        parts = 2 if count else 1
        guides = [inputs.guide, inputs.guide[:count]]
        light = Light([inputs.rest, inputs.diffuse][:parts], guides[:parts], [])
        tensors: list[Any] = []
        for index, (name, _, _, operands) in enumerate(self.operations):
            if name in ("meter", "read"):
                tensors.append(light)  # the inputs hold both
            elif name == "embed":
                tensors.append(self.layer(index, inputs.features))
            else:
                tensors.append(getattr(self, name)(index, *(tensors[i] for i in operands)))
        result, *diffuse = (signal[..., :3] for signal in tensors[-1].signals)
        if count:
            result = torch.cat([result[:count] + diffuse[0], result[count:]])
        self.pieces = {}
        return result.permute(0, 3, 1, 2)
