#!/usr/bin/env python3
"""Trains networks for the auto filter, on scenes from `lobecl-trace set` or import_pairs.py."""

from __future__ import annotations

import argparse
import math
from pathlib import Path

import torch
from model_file import QUALITIES, read_model, write_model
from network import initial_weights
from scene_set import SceneSet
from trainer import Learner, Stepper, train

REPORTS = 20


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="folder for NAME.lobecl")
    start = parser.add_mutually_exclusive_group()
    start.add_argument(
        "--quality",
        nargs="+",
        choices=QUALITIES,
        default=list(QUALITIES),
        help="shapes to train anew",
    )
    start.add_argument("--start", nargs="+", type=Path, help="models to train further")
    length = parser.add_mutually_exclusive_group(required=True)
    length.add_argument("--steps", type=int, default=math.inf)
    length.add_argument("--seconds", type=float, default=math.inf)
    parser.add_argument("--batch", type=int, default=32)
    parser.add_argument("--rate", type=float, help="default: 4e-3, or 3e-4 with --start")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if min(arguments.steps, arguments.seconds, arguments.batch) <= 0:
        parser.error("--steps, --seconds and --batch must be positive")
    for model in arguments.start or []:
        if model.resolve() == (arguments.output / f"{model.stem}.lobecl").resolve():
            parser.error(f"{model} would be overwritten: choose another folder")
    return arguments


def make_learners(arguments: argparse.Namespace, device: torch.device) -> dict[str, Learner]:
    if arguments.start:
        models = {path.stem: read_model(path) for path in arguments.start}
        return {
            name: Learner(levels, torch.from_numpy(values).to(device), arguments.rate or 3e-4)
            for name, (levels, values) in models.items()
        }
    return {
        name: Learner(
            QUALITIES[name], initial_weights(QUALITIES[name]).to(device), arguments.rate or 4e-3
        )
        for name in arguments.quality
    }


def main() -> None:
    arguments = parse_arguments()
    torch.manual_seed(arguments.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    arguments.output.mkdir(parents=True, exist_ok=True)
    named, scenes = make_learners(arguments, device), SceneSet(arguments.scenes, device)
    print(f"{len(scenes)} scenes on {device}", flush=True)
    learners, reported = list(named.values()), -1
    step = Stepper(learners, scenes, arguments.batch)
    for done, share in train(learners, step, arguments.steps, arguments.seconds):
        if int(share * REPORTS) == reported:
            continue
        reported = int(share * REPORTS)
        losses = ", ".join(f"{name} {each.take_loss():.4f}" for name, each in named.items())
        print(f"{min(share, 1):4.0%}, step {done}: {losses}", flush=True)
        for name, each in named.items():
            weights = each.weights.detach().cpu().numpy()
            write_model(arguments.output / f"{name}.lobecl", each.network.levels, weights)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        raise SystemExit(f"train.py: {error}") from error
