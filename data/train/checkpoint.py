"""Where a training run stands: its models, and a small file beside them. The optimiser's statistics
are many times the weights' size and form again within its warm-up, so they are not kept."""

from __future__ import annotations

import json
from pathlib import Path

import torch
from model_file import read_model, write_model
from trainer import Learner, Progress

NAME = "checkpoint.json"


def write_checkpoint(folder: Path, learners: dict[str, Learner], progress: Progress) -> None:
    for name, each in learners.items():
        write_model(folder / f"{name}.lobecl", each.model())
    settings = {name: {"rate": each.rate, "guides": each.guides} for name, each in learners.items()}
    unfinished = folder / f"{NAME}.part"
    unfinished.write_text(json.dumps({"models": settings, "progress": progress._asdict()}))
    unfinished.replace(folder / NAME)


def read_checkpoint(folder: Path, device: torch.device) -> tuple[dict[str, Learner], Progress]:
    facts = json.loads((folder / NAME).read_text())
    learners = {
        name: Learner(read_model(folder / f"{name}.lobecl"), own["rate"], own["guides"], device)
        for name, own in facts["models"].items()
    }
    return learners, Progress(**facts["progress"])
