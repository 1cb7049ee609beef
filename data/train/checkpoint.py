"""Where a training run stands. The optimiser's statistics are many times the weights' size and
form again within its warm-up, so they are not kept."""

from __future__ import annotations

from pathlib import Path

import torch
from model_file import Model, Operation
from trainer import Learner, Progress


def write_checkpoint(path: Path, learners: dict[str, Learner], progress: Progress) -> None:
    models = {
        name: ([tuple(o) for o in each.network.operations], each.weights.detach().cpu(), each.rate)
        for name, each in learners.items()
    }
    unfinished = path.with_name(path.name + ".part")
    torch.save((models, tuple(progress)), unfinished)
    unfinished.replace(path)


def read_checkpoint(path: Path, device: torch.device) -> tuple[dict[str, Learner], Progress]:
    models, progress = torch.load(path, weights_only=True)
    learners = {
        name: Learner(Model([Operation(*o) for o in operations], weights.numpy()), rate, device)
        for name, (operations, weights, rate) in models.items()
    }
    return learners, Progress(*progress)
