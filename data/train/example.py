"""One noisy version of a scene and its target, in planes that can be altered in place."""

from __future__ import annotations

import torch
from scene_set import REFERENCE_PLANES, Scene
from set_layout import PLANES, planes_named
from torch import Tensor

DETAIL = sum(PLANES.values())
TARGET = DETAIL + 1
EXAMPLE_PLANES = TARGET + 3
LIGHTS = ("color", "variance", "diffuse", "emission", "target")


def example_planes(name: str) -> slice:
    own = {"detail": slice(DETAIL, TARGET), "target": slice(TARGET, EXAMPLE_PLANES)}
    return own.get(name) or planes_named(name)


class Example:
    """Light is exposed for the network, and "variance" holds its square root."""

    def __init__(self, planes: Tensor, scene: Scene, version: int, kept: float = 1) -> None:
        """`planes` are zeros. Keeping a share of the error stands in for more samples."""
        self.planes, self.scene = planes, scene
        self.side, self.samples = planes.shape[1], round(scene.samples[version] / kept**2)
        self.guides = set(scene.guides) - ({"variance"} if scene.samples[version] < 2 else set())
        self.required: set[str] = set()  # guides that the example is about
        self.display = scene.display / scene.exposure
        planes.index_copy_(0, scene.planes, scene.versions[version].float())
        self["target"].copy_(scene.reference[:3])
        self["variance"].sqrt_()
        if kept < 1:
            self["variance"].mul_(kept)
            for name, clean in zip(REFERENCE_PLANES, scene.reference.split(3)):
                self[name].lerp_(clean.float(), 1 - kept)
        else:
            self["detail"].copy_(scene.detail)
        self.scale_light(scene.exposure)

    def __getitem__(self, name: str) -> Tensor:
        return self.planes[example_planes(name)]

    def scale_light(self, factor: Tensor | float) -> None:
        for name in LIGHTS:
            self[name].mul_(factor)

    def random(self, channels: int, side: int = 0) -> Tensor:
        return torch.rand(channels, side or self.side, side or self.side, device=self.planes.device)

    def places(self) -> tuple[Tensor, Tensor]:
        """Each pixel's row and column."""
        line = torch.arange(self.side, device=self.planes.device, dtype=torch.float32)
        return line[:, None].expand(-1, self.side), line.expand(self.side, -1)
