"""Runs a model on scenes as they were rendered: to score it, or to clean their references."""

from __future__ import annotations

import math
from collections.abc import Collection

import torch
import torch.nn.functional as functional
from batches import Batch, assemble, blank_planes, stack_numbers
from example import Example
from features import inputs_of, total
from model_file import Model
from network import Network
from scene_set import REFERENCE_GUIDES, REFERENCE_PLANES, Scene
from set_layout import GUIDES
from torch import Tensor

USUAL_GUIDES = ("albedo", "normal")
RAW_SHARE = 0.08  # of a reference's own noise and detail, which cleaning leaves in it
MOST_DETAIL = 4.0  # times the cleaned light
SCENES_AT_ONCE = 8


def srgb(light: Tensor) -> Tensor:
    light = light.clamp(0, 1)
    return torch.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def detail_of(raw: Tensor, cleaned: Tensor) -> Tensor:
    """Fireflies are cut off. That would darken their surroundings, so the local mean is removed."""
    share = (total((raw - cleaned)[None]) / (total(cleaned[None]) + 1e-20)).clamp(-1, MOST_DETAIL)
    return (share - functional.avg_pool2d(share, 15, 1, 7, count_include_pad=False))[0]


class Denoiser:
    def __init__(self, model: Model, device: torch.device) -> None:
        self.network = Network(model.operations, device)
        self.weights = torch.from_numpy(model.weights).to(device)

    def denoise(self, planes: Tensor, examples: list[Example]) -> tuple[Tensor, Batch]:
        batch = assemble(planes, stack_numbers(examples, False))
        split_count = len(examples) if "diffuse" in examples[0].guides else 0
        inputs = inputs_of(batch.frames, split_count, self.network.is_metered)
        return self.network.denoise(self.weights, inputs), batch

    def clean_reference(self, scene: Scene) -> None:
        """In place. A reference without guides takes those of all versions together."""
        planes = blank_planes(1, scene.reference.shape[1], scene.reference.device)
        example = Example(planes[0], scene, 0)
        shares = torch.tensor(scene.samples, device=planes.device) / sum(scene.samples)
        planes[0, scene.planes] = (scene.versions * shares.view(-1, 1, 1, 1)).sum(0)
        for name, own in zip(REFERENCE_GUIDES, scene.reference.split(3)[len(REFERENCE_PLANES) :]):
            example[name].copy_(own)
        example["color"].copy_(example["target"])
        example.guides &= set(USUAL_GUIDES)
        cleaned = self.denoise(planes, [example])[0][0] / scene.exposure
        raw = scene.reference[:3].float()
        cleaned = cleaned.lerp(raw, RAW_SHARE).clamp(0, 6e4)
        diffuse = scene.reference[3:6]
        diffuse.copy_((diffuse / (raw + 1e-20)).clamp(0, 1) * cleaned)  # it keeps its share
        scene.reference[:3] = cleaned
        scene.detail.copy_(detail_of(raw, cleaned))

    def psnr(self, scenes: list[Scene], samples: int, guides: Collection[str]) -> float:
        """The mean in decibels, of each scene's version with the nearest number of samples."""
        scores = []
        for first in range(0, len(scenes), SCENES_AT_ONCE):
            some = scenes[first : first + SCENES_AT_ONCE]
            planes = blank_planes(len(some), some[0].reference.shape[1], self.weights.device)
            examples = []
            for own, scene in zip(planes, some):
                distances = [abs(math.log(count / samples)) for count in scene.samples]
                examples.append(Example(own, scene, distances.index(min(distances))))
                examples[-1].guides &= set(guides)
            result, (_, target, _, gain) = self.denoise(planes, examples)
            errors = ((srgb(result * gain) - srgb(target * gain)) ** 2).mean((1, 2, 3))
            scores.append(-10 * torch.log10(errors + 1e-6))
        return float(torch.cat(scores).mean())

    def scores(self, scenes: list[Scene]) -> dict[str, float]:
        """PSNR at about 4 and 64 samples, for each usual kind of file."""
        split = [scene for scene in scenes if "diffuse" in scene.guides]
        whole = [scene for scene in scenes if "diffuse" not in scene.guides]
        kinds = {
            "whole": (whole, USUAL_GUIDES),
            "colour": (scenes, ()),
            "split": (split, [guide for guide in GUIDES if guide != "variance"]),
        }
        return {
            f"{kind} {samples}": self.psnr(some, samples, guides)
            for kind, (some, guides) in kinds.items()
            for samples in (4, 64)
            if some
        }
