#!/usr/bin/env python3
"""Makes a narrower network of a trained one. Train the result further. See docs/training.md."""

from __future__ import annotations

import argparse
import math
from pathlib import Path

import torch
from model_file import read_model, write_model
from pruning import Pruner
from set_layout import USEFUL_GUIDES
from train import read_scenes
from trainer import STEPS_A_ROUND, Learner, Progress, Stepper, run_script, seed_all, train


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the new model's file")
    parser.add_argument("--widths", nargs="+", type=int, required=True, help="finest level first")
    parser.add_argument("--cleaner", type=Path, help="a model that denoises the references first")
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--batch", type=int, default=12)
    parser.add_argument("--rate", type=float, default=3e-3)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.steps < STEPS_A_ROUND or arguments.batch <= 0:
        parser.error(f"--steps must be at least {STEPS_A_ROUND}, and --batch positive")
    if any(width <= 0 or width % 8 for width in arguments.widths):
        parser.error("--widths must be positive multiples of 8")
    return arguments


def main(device: torch.device) -> None:
    arguments = parse_arguments()
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    seed_all(arguments.seed)
    learner = Learner(read_model(arguments.model), arguments.rate, list(USEFUL_GUIDES), device)
    pruner = Pruner(learner, arguments.widths, arguments.steps)
    learn = Stepper([learner], read_scenes(arguments, device), arguments.batch)

    def step() -> None:
        learn()
        pruner()

    # The rate does not fall, since the last planes need as much making up for as the first.
    for done in train([learner], step, Progress(), math.inf, math.inf):
        if done.progress.steps >= arguments.steps:
            break
    write_model(arguments.output, pruner.model())


if __name__ == "__main__":
    run_script(main)
