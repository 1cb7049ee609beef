"""The training loop. Networks share their examples, and on a GPU they learn side by side."""

from __future__ import annotations

import argparse
import math
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from batches import assemble, draw, twice_each
from features import Inputs, inputs_of
from loss import losses_of
from model_file import Layer, Model, limited_to
from network import Network, fused
from scene_set import SceneSet
from soap import Soap
from torch import Tensor

GRADIENT_SCALE = 512.0  # keeps gradients within the range of halves
WARM_UP_STEPS = 200
FULL_RATE_WEIGHTS = 3e5  # a larger network learns worse than a small one at the same rate
STEPS_A_ROUND = 25
REPORTS = 20  # in a run
WEIGHTS = Path(__file__).resolve().parents[1] / "weights"  # the shipped ones
SPLIT_SHARE = 1 / 3  # of examples with diffuse light apart


class Progress(NamedTuple):
    steps: int = 0
    seconds: float = 0


class Round(NamedTuple):
    progress: Progress
    share: float  # of the run that is done
    report: int | None  # its number, if one is due

    def heading(self) -> str:
        return f"{min(self.share, 1):4.0%}, step {self.progress.steps}"


class Descent:
    """Weights, with the optimiser that lowers their loss."""

    def __init__(self, weights: Tensor, layers: list[Layer], rate: float) -> None:
        self.weights, self.rate = weights.requires_grad_(), rate
        self.rate_share = min(FULL_RATE_WEIGHTS / len(weights), 1)
        self.optimiser = Soap(self.weights, layers)
        self.loss_and_steps = self.weights.new_zeros(2)

    def descend(self, loss: Tensor) -> None:
        self.loss_and_steps += torch.stack([loss.detach(), loss.detach() * 0 + 1]).nan_to_num(0, 0)
        self.optimiser.step(torch.autograd.grad(loss * GRADIENT_SCALE, self.weights)[0])

    def take_loss(self) -> float:
        """The mean since the last call, of the steps whose loss was finite."""
        total, steps = self.loss_and_steps.tolist()
        self.loss_and_steps.zero_()
        return float(total / max(steps, 1))


class Learner(Descent):
    """Of a denoiser."""

    def __init__(self, model: Model, rate: float, guides: list[str], device: torch.device) -> None:
        self.guides = guides
        self.network = Network(model.operations, device, device.type == "cuda")
        self.losses = fused(losses_of, device.type == "cuda")
        super().__init__(torch.tensor(model.weights, device=device), self.network.layers, rate)

    def model(self) -> Model:
        weights = self.weights.detach().cpu().numpy()
        return limited_to(Model(self.network.operations, weights), self.guides)

    def learn(self, batch: list[Tensor]) -> None:
        result = self.network.denoise(self.weights, Inputs(*batch[:4]))
        self.descend(self.losses(result, *batch[4:]).mean())


def prepare(planes: Tensor, numbers: Tensor, split_count: int, is_metered: bool) -> list[Tensor]:
    frames, target, detail, display_gain = assemble(planes, numbers)
    inputs = inputs_of(frames, split_count, is_metered)
    return [*inputs, frames.color, target, detail, display_gain.contiguous()]


def run_side_by_side(jobs: list[Callable[[], None]], streams: list[torch.cuda.Stream]) -> None:
    main = torch.cuda.current_stream()
    for job, stream in zip(jobs, streams):
        stream.wait_stream(main)
        with torch.cuda.stream(stream):
            job()
    for stream in streams:
        main.wait_stream(stream)


def graph_of(step: Callable[[], None]) -> torch.cuda.CUDAGraph:
    """A step is thousands of small kernels, which only a graph launches fast enough."""
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.benchmark = True
    for _ in range(2):
        step()
        torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    return graph


class Stepper:
    """Calling it takes one step for each learner."""

    def __init__(self, learners: list[Learner], scenes: SceneSet, size: int) -> None:
        self.learners = learners
        self.split_count = int(size * SPLIT_SHARE) if scenes.split else 0
        self.batches = twice_each(partial(draw, scenes, size, self.split_count, learners[0].guides))
        planes, numbers = next(self.batches)
        self.drawn = planes.clone(), numbers
        is_cuda = scenes.device.type == "cuda"
        self.prepare = fused(prepare, is_cuda)
        self.streams = [torch.cuda.Stream() for _ in range(len(learners) + 1) if is_cuda]
        self.graph = graph_of(self.step) if is_cuda else None

    def step(self) -> None:
        batches = {
            is_metered: self.prepare(*self.drawn, self.split_count, is_metered)
            for is_metered in {each.network.is_metered for each in self.learners}
        }
        jobs: list[Callable[[], None]] = [
            partial(each.learn, batches[each.network.is_metered]) for each in self.learners
        ]
        if self.streams:
            run_side_by_side(jobs, self.streams[1:])
        else:
            for job in jobs:
                job()

    def __call__(self) -> None:
        if not self.graph:
            self.step()
            self.drawn = next(self.batches)
            return
        # The next examples are drawn while the graph runs.
        main, side = torch.cuda.current_stream(), self.streams[0]
        side.wait_stream(main)
        self.graph.replay()
        with torch.cuda.stream(side):
            coming = next(self.batches)
        main.wait_stream(side)
        for old, new in zip(self.drawn, coming):
            old.copy_(new)


def add_length_options(parser: argparse.ArgumentParser) -> None:
    """The limits of `train`, of which one must be given."""
    length = parser.add_mutually_exclusive_group(required=True)
    length.add_argument("--steps", type=int, default=math.inf)
    length.add_argument("--seconds", type=float, default=math.inf)


def train(
    learners: Sequence[Descent],
    step: Callable[[], None],
    begun: Progress,
    steps: float,
    seconds: float,
) -> Iterator[Round]:
    """Runs to either limit, the rate falling to 0 there."""
    start, taken, next_refresh, progress = time.monotonic(), 0, 0, begun
    share, reported = max(progress.steps / steps, progress.seconds / seconds), -1
    while share < 1:
        schedule = min((taken + 10) / WARM_UP_STEPS, 1) * min((1 - share) / 0.9, 1)
        for learner in learners:
            learner.optimiser.rate.fill_(learner.rate * learner.rate_share * schedule)
        for _ in range(count := int(min(STEPS_A_ROUND, steps - progress.steps))):
            step()
        taken += count
        if taken >= next_refresh:
            for learner in learners:
                learner.optimiser.refresh(may_wait=taken <= WARM_UP_STEPS)
            next_refresh = taken + min(taken // 10, 300)
        learners[0].optimiser.rate.item()  # waits for the device
        progress = Progress(begun.steps + taken, begun.seconds + time.monotonic() - start)
        share = max(progress.steps / steps, progress.seconds / seconds)
        due = int(share * REPORTS)
        yield Round(progress, share, due if due != reported else None)
        reported = due


def seed_all(number: int) -> None:
    for seed in random.seed, np.random.seed, torch.manual_seed:
        seed(number)


def run_script(main: Callable[[torch.device], None]) -> None:
    """Runs it on the best device, and reports bad input without a traceback."""
    torch.set_flush_denormal(True)  # tiny gradients would slow a CPU many times
    try:
        main(torch.device("cuda" if torch.cuda.is_available() else "cpu"))
    except (OSError, ValueError) as error:
        raise SystemExit(f"{Path(sys.argv[0]).name}: {error}") from error
