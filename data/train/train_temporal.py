#!/usr/bin/env python3
"""Trains the network that weighs neighbouring frames. See docs/animation.md."""

from __future__ import annotations

import argparse
import math
from pathlib import Path

import clip_changes
import torch
from clip_set import Clips, ClipSet, Dice
from features import Frames, Inputs, inputs_of, observed_features
from initial import initial_model
from loss import losses_of
from merging import ALBEDO, NORMAL, Merger, Tracks, temporal_operations, track
from model_file import Model, read_model, write_model
from network import Light, Network, fused
from scoring import Denoiser
from set_layout import GUIDES
from torch import Tensor
from trainer import (
    WEIGHTS,
    Descent,
    Progress,
    add_length_options,
    graph_of,
    run_script,
    seed_all,
    train,
)

MADE_UP_SHARE = 0.33
GHOST_WEIGHT = 2.2
HARM_WEIGHT = 1.5  # of the loss beyond that of the frame alone
FLICKER_WEIGHT = 0.2  # of the variance that merging leaves, which is new in every frame
FAINTEST_CHANGE = 15.0  # the sum of a change's log gains over pixels and channels


class FrozenNetwork(Network):
    """It is not learning, so the slope may pass through the light that it observes."""

    def observe(self, index: int, planes: Tensor, light: Light) -> Tensor:
        features = self.call(index, observed_features, light.signals, light.guides[0])
        return planes + self.layer(index, features)


def merged_inputs(merged: Tensor, kept: Tensor, is_metered: bool) -> Inputs:
    """The denoiser's inputs. It is given albedo and normals at most."""
    color, albedo, normal = merged[..., : NORMAL.stop].permute(0, 3, 1, 2).split(3, 1)
    has = {"albedo": kept[:, ALBEDO.start], "normal": kept[:, NORMAL.start]}
    present = torch.stack([has.get(guide, 0 * kept[:, 0]) for guide in GUIDES], 1)
    three = torch.ones_like(color)
    one = three[:, :1]
    frames = Frames(
        color, albedo, normal, three, one, one, three, three, three, three, three, present
    )
    return inputs_of(frames, 0, is_metered)


def ghost_shares(tracks: Tracks, merged: Tensor) -> Tensor:
    """How much of the changes that clip_changes made was lost, or came from other frames. The last
    three channels hold the logs of their gains."""
    log_gains = tracks.passes[..., -3:]
    whole = (log_gains - log_gains[:, :1]).abs().sum(1) / (tracks.found.sum(1) - 1).clamp(min=1)
    ghost = (merged[..., -3:] - log_gains[:, 0]).abs()
    return ghost.sum((1, 2, 3)) / (whole.sum((1, 2, 3)) + FAINTEST_CHANGE)


class MergeLearner(Descent):
    def __init__(self, model: Model, rate: float, denoiser: Model, device: torch.device) -> None:
        is_cuda = device.type == "cuda"
        self.merger = Merger(model.operations, device, is_cuda)
        self.inputs, self.losses = fused(merged_inputs, is_cuda), fused(losses_of, is_cuda)
        self.ghost_shares = fused(ghost_shares, is_cuda)
        super().__init__(torch.tensor(model.weights, device=device), self.merger.layers, rate)
        self.denoiser = FrozenNetwork(denoiser.operations, device, is_cuda)
        self.frozen = torch.from_numpy(denoiser.weights).to(device)

    def model(self) -> Model:
        return Model(self.merger.operations, self.weights.detach().cpu().numpy())

    def filtered(self, merged: Tensor, kept: Tensor) -> Tensor:
        if merged.requires_grad:
            # Features of absent guides and of empty pixels have infinite slopes, times 0.
            merged = merged.clone()
            merged.register_hook(lambda slope: slope.nan_to_num(0, 0, 0))
        inputs = self.inputs(merged, kept, self.denoiser.is_metered)
        return self.denoiser.denoise(self.frozen, inputs)

    def learn(self, batch: list[Tensor]) -> None:
        *parts, kept, target, display = batch
        tracks = Tracks(*parts)
        merged, shares = self.merger.merge(self.weights, tracks)
        color = tracks.passes[:, 0, ..., :3].permute(0, 3, 1, 2)
        wanted = color, *target.permute(0, 3, 1, 2).split(3, 1), display.view(-1, 1, 1, 1)
        losses = self.losses(self.filtered(merged, kept), *wanted)
        with torch.no_grad():
            alone = self.losses(self.filtered(tracks.passes[:, 0], kept), *wanted)
        losses = losses + HARM_WEIGHT * (losses - alone).clamp(min=0)
        loss = (losses + GHOST_WEIGHT * self.ghost_shares(tracks, merged)).mean()
        self.descend(loss + FLICKER_WEIGHT * shares.square().sum(1).mean())


def draw_batch(clips: ClipSet, size: int, side: int) -> list[Tensor]:
    drawn, count = clips.draw(size, side), math.ceil(size * MADE_UP_SHARE)
    made_up = clip_changes.made_up(Clips(*(each[:count] for each in drawn)))
    drawn = Clips(*(torch.cat([own, each[count:]]) for own, each in zip(made_up, drawn)))
    drawn, log_gain = clip_changes.changed(clip_changes.splatted(drawn))
    dice = Dice(log_gain)
    kept = clip_changes.kept_guides(dice)
    passes = torch.cat([clip_changes.with_cuts(drawn.passes) * kept, log_gain], 4)
    tracks = track(passes, clip_changes.spoilt(drawn.vectors), clip_changes.window(dice))
    return [*tracks, kept.flatten(1), drawn.target, drawn.display]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model's file")
    parser.add_argument("--start", type=Path, help="a model to train further")
    add_length_options(parser)
    parser.add_argument("--room", type=int, default=900, help="the most clips that are read")
    parser.add_argument("--batch", type=int, default=24)
    parser.add_argument("--side", type=int, default=128, help="of the crops; a multiple of 32")
    parser.add_argument("--rate", type=float, default=3e-3)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if min(arguments.steps, arguments.seconds, arguments.batch, arguments.room) <= 0:
        parser.error("--steps, --seconds, --batch and --room must be positive")
    return arguments


def main(device: torch.device) -> None:
    arguments = parse_arguments()
    seed_all(arguments.seed)
    cleaner = Denoiser(read_model(WEIGHTS / "high.lobecl"), device)
    clips = ClipSet(arguments.clips, arguments.room, device, cleaner.clean_reference)
    if not 0 < arguments.side <= clips.side or arguments.side % 32:
        raise ValueError(f"--side must be a multiple of 32, up to the clips' {clips.side}")
    model = read_model(arguments.start) if arguments.start else initial_model(temporal_operations())
    learner = MergeLearner(model, arguments.rate, read_model(WEIGHTS / "balanced.lobecl"), device)
    draw = fused(draw_batch, device.type == "cuda")

    def step() -> None:
        """Its examples are drawn on the device, so a graph can hold that too."""
        learner.learn(draw(clips, arguments.batch, arguments.side))

    fastest = graph_of(step).replay if device.type == "cuda" else step
    for done in train([learner], fastest, Progress(), arguments.steps, arguments.seconds):
        if done.report is not None:
            print(
                f"{done.heading()}, {len(clips.seen)} clips: {learner.take_loss():.4f}", flush=True
            )
            write_model(arguments.output, learner.model())
            clips.read_new()


if __name__ == "__main__":
    run_script(main)
