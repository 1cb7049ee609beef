#!/usr/bin/env python3
"""Trains networks for the auto filter, on folders of scenes. See docs/training.md."""

from __future__ import annotations

import argparse
from pathlib import Path

import torch
from architectures import QUALITIES, operations_of
from checkpoint import read_checkpoint, write_checkpoint
from initial import initial_model
from model_file import read_model
from scene_set import SceneSet
from scoring import Denoiser
from set_layout import GUIDES, USEFUL_GUIDES
from trainer import Learner, Progress, Stepper, add_length_options, run_script, seed_all, train

REPORTS_A_SCORE = 5


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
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
    start.add_argument("--resume", action="store_true", help="go on from the output's checkpoint")
    parser.add_argument(
        "--inherit",
        type=Path,
        help="folder of QUALITY.lobecl, whose weights are kept where they fit",
    )
    parser.add_argument("--cleaner", type=Path, help="a model that denoises the references first")
    parser.add_argument(
        "--guides",
        nargs="*",
        choices=GUIDES,
        default=list(USEFUL_GUIDES),
        help="those that the models read",
    )
    add_length_options(parser)
    parser.add_argument("--batch", type=int, default=12)
    parser.add_argument("--rate", type=float, help="default: 3e-3, or 3e-4 with --start")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if min(arguments.steps, arguments.seconds, arguments.batch) <= 0:
        parser.error("--steps, --seconds and --batch must be positive")
    if arguments.inherit and (arguments.start or arguments.resume):
        parser.error("--inherit is for new shapes, not for --start or --resume")
    for model in arguments.start or []:
        if model.resolve() == (arguments.output / f"{model.stem}.lobecl").resolve():
            parser.error(f"{model} would be overwritten: choose another folder")
    return arguments


def make_learners(arguments: argparse.Namespace, device: torch.device) -> dict[str, Learner]:
    if arguments.start:
        rate = arguments.rate or 3e-4
        return {
            path.stem: Learner(read_model(path), rate, arguments.guides, device)
            for path in arguments.start
        }
    learners = {}
    for name in arguments.quality:
        parent = read_model(arguments.inherit / f"{name}.lobecl") if arguments.inherit else None
        model = initial_model(operations_of(QUALITIES[name]), parent)
        learners[name] = Learner(model, arguments.rate or 3e-3, arguments.guides, device)
    return learners


def read_scenes(arguments: argparse.Namespace, device: torch.device) -> SceneSet:
    cleaner = Denoiser(read_model(arguments.cleaner), device) if arguments.cleaner else None
    scenes = SceneSet(arguments.scenes, device, cleaner.clean_reference if cleaner else None)
    if not scenes:
        raise ValueError(f"there are no scenes to train on in {arguments.scenes[0]}")
    print(f"{len(scenes)} scenes on {device}, and {len(scenes.held_out)} held out", flush=True)
    return scenes


def print_scores(learners: dict[str, Learner], scenes: SceneSet) -> None:
    for name, each in learners.items() if scenes.held_out else ():
        scores = Denoiser(each.model(), scenes.device).scores(scenes.held_out)
        text = ", ".join(f"{kind}: {score:.2f}" for kind, score in scores.items())
        print(f"  {name} on {len(scenes.held_out)} held out, in dB: {text}", flush=True)


def main(device: torch.device) -> None:
    arguments = parse_arguments()
    arguments.output.mkdir(parents=True, exist_ok=True)
    seed_all(arguments.seed)
    if arguments.resume:
        named, begun = read_checkpoint(arguments.output, device)
    else:
        named, begun = make_learners(arguments, device), Progress()
    seed_all(arguments.seed + begun.steps)
    scenes, learners = read_scenes(arguments, device), list(named.values())
    step = Stepper(learners, scenes, arguments.batch)
    for done in train(learners, step, begun, arguments.steps, arguments.seconds):
        if done.report is None:
            continue
        losses = ", ".join(f"{name} {each.take_loss():.4f}" for name, each in named.items())
        print(f"{done.heading()}, {len(scenes)} scenes: {losses}", flush=True)
        write_checkpoint(arguments.output, named, done.progress)
        if done.share >= 1 or (done.report and done.report % REPORTS_A_SCORE == 0):
            print_scores(named, scenes)
        if done.share < 1:
            scenes.read_new()


if __name__ == "__main__":
    run_script(main)
