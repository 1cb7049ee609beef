"""The network, as a function of one vector of weights in the model file's order."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import torch
import torch._dynamo
import torch.nn.functional as functional
from features import Inputs
from model_file import FINE_TAPS, KEYS, PARTS, Level, layers_of
from pyramid import SHARPNESS, TEXTURE, blend, pool, textured
from torch import Tensor

Function = TypeVar("Function", bound=Callable[..., object])

INITIAL_SCALES = {"embed": 1, "down": 1, "block": 0.5, "up": 0.5, "pool": 0.1, "head": 0.1}


def fused(function: Function, device: torch.device) -> Function:
    """On a GPU, compiled into a few kernels. The whole network would take minutes to compile."""
    torch._dynamo.config.recompile_limit = 32  # one for each level and part
    compiled: Function = torch.compile(function, dynamic=False, disable=device.type != "cuda")
    return compiled


def initial_weights(levels: list[Level]) -> Tensor:
    matrices = []
    for layer in layers_of(levels):
        scale = next(value for kind, value in INITIAL_SCALES.items() if layer.name.startswith(kind))
        matrix = torch.randn(layer.outputs, layer.columns) * scale / layer.columns**0.5
        matrix[:, -1] = 0
        if layer.name.startswith("head"):
            matrix[:FINE_TAPS, -1] = -2
            matrix[SHARPNESS : SHARPNESS + KEYS, -1] = 0.5
            matrix[SHARPNESS + KEYS, -1] = matrix[TEXTURE, -1] = 2
        matrices.append(matrix.flatten())
    return torch.cat(matrices)


class Network:
    """Images are [batch, height, width, channels]."""

    def __init__(self, levels: list[Level], device: torch.device) -> None:
        self.levels, self.layers = levels, layers_of(levels)
        self.pieces: dict[str, tuple[Tensor, Tensor]] = {}
        self.blend, self.pool, self.textured = blend, fused(pool, device), fused(textured, device)
        if device.type == "cuda":
            from fused_blend import FusedBlend

            self.blend = FusedBlend.apply
        # One gather makes every kernel and bias, padded to the tensor cores' multiples of 8.
        places, first = [], 1
        for layer in self.layers:
            matrix = torch.arange(first, first + layer.size).view(layer.outputs, layer.columns)
            kernel = matrix[:, :-1].view(layer.outputs, layer.side, layer.side, layer.inputs)
            places.append(
                functional.pad(kernel, (0, -layer.inputs % 8, 0, 0, 0, 0, 0, -layer.outputs % 8))
            )
            places.append(functional.pad(matrix[:, -1], (0, -layer.outputs % 8)))
            first += layer.size
        self.shapes = [own.shape for own in places]
        self.places = torch.cat([own.flatten() for own in places]).to(device)

    def unpack(self, weights: Tensor, dtype: torch.dtype) -> None:
        values = functional.pad(weights, (1, 0)).gather(0, self.places).to(dtype)
        flat = values.split([shape.numel() for shape in self.shapes])
        shaped = [piece.view(shape) for piece, shape in zip(flat, self.shapes)]
        self.pieces = {
            layer.name: pair for layer, pair in zip(self.layers, zip(shaped[::2], shaped[1::2]))
        }

    def convolve(self, name: str, image: Tensor) -> Tensor:
        kernel, bias = self.pieces[name]
        if kernel.shape[1] == 1:
            return functional.linear(image, kernel.flatten(1), bias)
        stride, padding = (2, 0) if kernel.shape[1] == 2 else (1, 1)
        result = functional.conv2d(
            image.permute(0, 3, 1, 2), kernel.permute(0, 3, 1, 2), bias, stride, padding
        )
        return result.permute(0, 2, 3, 1)

    def blocks(self, level: int, numbers: range, image: Tensor) -> Tensor:
        for number in numbers:
            image = image + functional.leaky_relu(
                self.convolve(f"block{level}.{number}", image), 0.1
            )
        return image

    def describe(self, features: Tensor) -> list[Tensor]:
        """Each level's last activations, finest first."""
        images = [self.convolve("embed", features)]
        for index, level in enumerate(self.levels):
            if index:
                images.append(self.convolve(f"down{index}", images[-1]))
            images[index] = self.blocks(index, range(level.blocks_down), images[index])
        for index, level in reversed(list(enumerate(self.levels))):
            if index + 1 < len(images):
                children = self.convolve(f"up{index + 1}", images[index + 1])
                children = children.unflatten(3, (2, 2, -1)).transpose(2, 3)
                images[index] = (images[index].view(children.shape) + children).reshape(
                    images[index].shape
                )
            numbers = range(level.blocks_down, level.blocks_down + level.blocks_up)
            images[index] = self.blocks(index, numbers, images[index])
        return images

    def filter_part(
        self, part: str, signal: Tensor, normal: Tensor, descriptions: list[Tensor]
    ) -> Tensor:
        descriptions = [image[: len(signal)] for image in descriptions]
        pooled = [[signal, normal[: len(signal)]]]
        for index, image in enumerate(descriptions[1:], 1):
            pooled.append(self.pool(pooled[-1], self.convolve(f"pool{index}.{part}", image)))
        filtered, coarse_keys, trust = None, None, KEYS + PARTS.index(part)
        for index, image in reversed(list(enumerate(descriptions))):
            head, own = self.convolve(f"head{index}.{part}", image), image[..., :8].float()
            keys = torch.cat([own[..., :KEYS], pooled[index][1], own[..., trust : trust + 1]], 3)
            filtered = self.blend(head, pooled[index][0], keys, filtered, coarse_keys)
            coarse_keys = keys
        assert filtered is not None
        return self.textured(filtered, signal, head)

    def denoise(self, weights: Tensor, inputs: Inputs) -> Tensor:
        """Sides are multiples of the coarsest level's pixel."""
        self.unpack(weights, inputs.features.dtype)
        descriptions = self.describe(inputs.features)
        result = self.filter_part("rest", inputs.rest, inputs.normal, descriptions)
        count = len(inputs.diffuse)
        if count:
            diffuse = self.filter_part("diffuse", inputs.diffuse, inputs.normal, descriptions)
            result = torch.cat([result[:count] + diffuse, result[count:]])
        self.pieces = {}
        return result.permute(0, 3, 1, 2)
