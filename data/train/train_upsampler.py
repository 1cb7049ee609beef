#!/usr/bin/env python3
"""Trains the upsampler's network, on folders of scenes. See docs/upsampling.md."""

from __future__ import annotations

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from initial import initial_model
from loss import block_mean, block_variance, display, log_mean, lost_detail
from model_file import Model, read_model, write_model
from network import fused
from scene_set import Scene, SceneSet
from scoring import Denoiser, srgb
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
from upsampler_network import (
    DESCRIPTOR_CHANNELS,
    Taps,
    Upsampler,
    compare,
    mirrored_places,
    upsampler_operations,
)
from upsampler_pairs import Pairs, draw_pairs, moved_to

FIRST_BATCHES = 40  # training waits for new pairs until it has so many batches of them


def losses_of(result: Tensor, wanted: Tensor, gain: Tensor, terms: Tensor) -> Tensor:
    """`wanted` holds the emission, the target and its detail. `terms` are a pair's last numbers."""
    is_exact, floor = terms.unbind(1)
    emission, target, detail = wanted.split(3, 1)
    result, target = (result + emission) * gain, target * gain
    shown, right = display(result), display(target)
    error, lost = shown - right, lost_detail(target, detail)
    structure = block_variance(error) / (block_variance(shown) + block_variance(right) + 9e-4)
    gained = block_mean(result - target, 16) / (block_mean(result + target, 16) / 2 + 0.05)
    return (
        log_mean(error**2, error * lost, floor)
        + 0.15 * torch.log(structure.mean((1, 2, 3)) + 0.02)
        + 20 * (gained**2).mean((1, 2, 3))
        + 10 * is_exact * (error**2 + 1e-8).pow(0.25).mean((1, 2, 3))
    )


def prepare(pairs: Pairs, stray: Tensor) -> tuple[Tensor, Taps, Tensor, Tensor, Tensor]:
    """`stray` is the error in each pair's exposure."""
    large, small, numbers = pairs.large.float(), pairs.small.float(), pairs.numbers
    count = DESCRIPTOR_CHANNELS
    small = torch.cat([small[:, :count], small[:, count:] * stray], 1)
    wanted = torch.cat([large[:, count:-1] * stray, large[:, -1:]], 1)
    features, taps = compare(large[:, :count], small, numbers[:, :1].expand(-1, 2), numbers[:, 1:3])
    return features, taps, wanted, numbers[:, 3].view(-1, 1, 1, 1) / stray, numbers[:, 4:]


class UpsampleLearner(Descent):
    def __init__(self, model: Model, rate: float, device: torch.device) -> None:
        self.network = Upsampler(model.operations, device, device.type == "cuda")
        layers, self.places = mirrored_places(self.network.layers)
        own = torch.zeros(sum(layer.size for layer in layers))
        own[self.places] = torch.from_numpy(model.weights)
        self.places = self.places.to(device)
        self.losses = fused(losses_of, device.type == "cuda")
        super().__init__(own.to(device), layers, rate)

    def model(self) -> Model:
        return Model(self.network.operations, self.weights.detach()[self.places].cpu().numpy())

    def learn(self, features: Tensor, taps: Taps, *wanted: Tensor) -> None:
        result = self.network.upsample(self.weights.gather(0, self.places), features, taps)
        self.descend(self.losses(result, *wanted).mean())


class PairStepper:
    """Making a pair costs far more than learning from it, so steps draw from a store of pairs, in
    which new ones replace the oldest. Calling it takes one step."""

    def __init__(self, learner: UpsampleLearner, first: Pairs, capacity: int, batch: int) -> None:
        self.learner, self.batch, self.added = learner, batch, 0
        self.store = Pairs(*(part.new_zeros(capacity, *part.shape[1:]) for part in first))
        self.filled = first.numbers.new_zeros(())
        self.prepare = fused(prepare, first.numbers.is_cuda)
        self.draws = first.numbers.new_zeros(2, batch)
        self.add(first)
        self.graph = self.capture() if first.numbers.is_cuda else None

    def add(self, pairs: Pairs) -> None:
        capacity, count = len(self.store.numbers), len(pairs.numbers)
        places = (torch.arange(count, device=self.filled.device) + self.added) % capacity
        for store, part in zip(self.store, pairs):
            store[places] = part
        self.added += count
        self.filled.fill_(min(self.added, capacity)).item()  # waits, so that `pairs` may be freed

    def step(self) -> None:
        chosen = (self.draws[0] * self.filled).long()
        stray = torch.exp2(3 * self.draws[1] - 1.5).view(-1, 1, 1, 1)
        batch = self.prepare(Pairs(*(part[chosen] for part in self.store)), stray)
        self.learner.learn(*batch)

    def capture(self) -> torch.cuda.CUDAGraph:
        graph = graph_of(self.step)
        torch.backends.cudnn.benchmark = False  # the denoiser sees many sizes
        return graph

    def __call__(self) -> None:
        self.draws.uniform_(0, 0.999999)
        if self.graph:
            self.graph.replay()
        else:
            self.step()


def psnr(model: Model, pairs: Pairs) -> float:
    device, scores = pairs.numbers.device, []
    network, weights = Upsampler(model.operations, device), torch.tensor(model.weights).to(device)
    for some in zip(*(part.split(8) for part in pairs)):
        features, taps, wanted, gain, _ = prepare(Pairs(*some), weights.new_ones(()))
        result = network.upsample(weights, features, taps) + wanted[:, :3]
        error = srgb(result * gain) - srgb(wanted[:, 3:6] * gain)
        scores.append(-10 * torch.log10((error**2).mean((1, 2, 3)) + 1e-5))
    return float(torch.cat(scores).mean())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model's file")
    parser.add_argument("--start", type=Path, help="a model to train further")
    add_length_options(parser)
    parser.add_argument("--batch", type=int, default=24, help="the pairs in a step")
    parser.add_argument("--store", type=int, default=6000, help="the pairs that are kept")
    parser.add_argument("--rate", type=float, default=5e-3)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if min(arguments.steps, arguments.seconds, arguments.batch, arguments.store) <= 0:
        parser.error("--steps, --seconds, --batch and --store must be positive")
    return arguments


def read_scenes(folders: list[Path], device: torch.device) -> SceneSet:
    """They stay in the host's memory."""
    cleaner = Denoiser(read_model(WEIGHTS / "high.lobecl"), device)

    def clean(scene: Scene) -> None:
        moved = moved_to(scene, device)
        cleaner.clean_reference(moved)
        scene.reference.copy_(moved.reference)
        scene.detail.copy_(moved.detail)

    scenes = SceneSet(folders, torch.device("cpu"), clean)
    if not scenes:
        raise ValueError(f"there are no scenes to train on in {folders[0]}")
    return scenes


class PairMaker:
    """On a GPU it works in a stream of its own, so that training goes on meanwhile."""

    def __init__(self, scenes: SceneSet, device: torch.device, batch: int) -> None:
        self.scenes, self.count = scenes, -(-batch // 3)
        self.denoiser = Denoiser(read_model(WEIGHTS / "balanced.lobecl"), device)
        self.stream = torch.cuda.Stream() if device.type == "cuda" else None

    def draw(self) -> Pairs:
        with torch.cuda.stream(self.stream):
            pairs = draw_pairs(self.scenes.whole + self.scenes.split, self.count, self.denoiser)
            pairs.numbers.cpu()  # waits for the stream
            return pairs

    def held_out(self) -> Pairs | None:
        scenes = self.scenes.held_out
        drawn = [draw_pairs(scenes, 4, self.denoiser, 0.5) for _ in range(self.count) if scenes]
        return Pairs(*map(torch.cat, zip(*drawn))) if drawn else None


def main(device: torch.device) -> None:
    arguments = parse_arguments()
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    seed_all(arguments.seed)
    maker = PairMaker(read_scenes(arguments.scenes, device), device, arguments.batch)
    model = (
        read_model(arguments.start) if arguments.start else initial_model(upsampler_operations())
    )
    learner, held_out = UpsampleLearner(model, arguments.rate, device), maker.held_out()
    step = PairStepper(learner, maker.draw(), arguments.store, arguments.batch)
    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(maker.draw)
        for done in train([learner], step, Progress(), arguments.steps, arguments.seconds):
            if coming.done() or not maker.stream or step.added < FIRST_BATCHES * arguments.batch:
                step.add(coming.result())
                coming = worker.submit(maker.draw)
            if done.report is None:
                continue
            write_model(arguments.output, learner.model())
            state = f"{done.heading()}, {step.added} pairs: {learner.take_loss():.3f}"
            score = f", {psnr(learner.model(), held_out):.2f} dB held out" if held_out else ""
            print(state + score, flush=True)


if __name__ == "__main__":
    run_script(main)
