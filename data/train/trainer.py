"""The training loop. Networks share their examples, and on a GPU they learn side by side."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from functools import partial

import torch
from examples import make_examples
from features import Inputs, inputs_of
from loss import losses_of
from model_file import Level, layers_of
from network import Network, fused
from scene_set import SceneSet
from soap import Soap
from torch import Tensor

GRADIENT_SCALE = 512.0  # keeps gradients within the range of halves
WARM_UP_STEPS = 200
STEPS_A_ROUND = 25
SPLIT_SHARE = 3 / 8  # of examples with diffuse light apart


class Learner:
    def __init__(self, levels: list[Level], weights: Tensor, rate: float) -> None:
        self.weights, self.rate = weights.requires_grad_(), rate
        self.network = Network(levels, weights.device)
        self.optimiser = Soap(weights, layers_of(levels))
        self.losses = fused(losses_of, weights.device)
        self.loss_and_steps = weights.new_zeros(2)

    def learn(self, batch: list[Tensor]) -> None:
        result = self.network.denoise(self.weights, Inputs(*batch[:4]))
        loss = self.losses(result, *batch[4:]).mean()
        self.loss_and_steps += torch.stack([loss.detach(), torch.ones_like(loss)])
        self.optimiser.step(torch.autograd.grad(loss * GRADIENT_SCALE, self.weights)[0])

    def take_loss(self) -> float:
        """The mean since the last call."""
        total, steps = self.loss_and_steps.tolist()
        self.loss_and_steps.zero_()
        return float(total / steps)


def draw_batch(scenes: SceneSet, size: int) -> list[Tensor]:
    split_count = int(size * SPLIT_SHARE) if scenes.has_diffuse else 0
    frames, target, display_gain = make_examples(scenes.draw(size), split_count)
    return [*inputs_of(frames, split_count), target, display_gain]


def run_side_by_side(jobs: list[Callable[[], None]], streams: list[torch.cuda.Stream]) -> None:
    main = torch.cuda.current_stream()
    for job, stream in zip(jobs, streams):
        stream.wait_stream(main)
        with torch.cuda.stream(stream):
            job()
    for stream in streams:
        main.wait_stream(stream)


class Stepper:
    """Calling it takes one step for each learner."""

    def __init__(self, learners: list[Learner], scenes: SceneSet, size: int) -> None:
        self.learners, self.scenes, self.size = learners, scenes, size
        self.batch = draw_batch(scenes, size)
        self.coming: list[Tensor] = []
        self.streams = [
            torch.cuda.Stream() for _ in range(len(learners) + 1) if self.batch[0].is_cuda
        ]
        self.graph = self.capture() if self.streams else None

    def draw_coming(self) -> None:
        self.coming = draw_batch(self.scenes, self.size)

    def step(self) -> None:
        jobs: list[Callable[[], None]] = [partial(each.learn, self.batch) for each in self.learners]
        jobs.append(self.draw_coming)
        if self.streams:
            run_side_by_side(jobs, self.streams)
        else:
            for job in jobs:
                job()
        for old, new in zip(self.batch, self.coming):
            old.copy_(new)

    def capture(self) -> torch.cuda.CUDAGraph:
        """A step is thousands of small kernels, which only a graph launches fast enough."""
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.benchmark = True
        for _ in range(2):
            self.step()
            torch.cuda.synchronize()
        self.coming = []
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            self.step()
        return graph

    def __call__(self) -> None:
        if self.graph:
            self.graph.replay()
        else:
            self.step()


def train(
    learners: list[Learner], step: Callable[[], None], steps: float, seconds: float
) -> Iterator[tuple[int, float]]:
    """Runs to either limit, the rate falling to 0 there. Yields the steps and the share done."""
    start, done, share, next_refresh = time.monotonic(), 0, 0.0, 0
    while share < 1:
        for learner in learners:
            learner.optimiser.rate.fill_(
                learner.rate * min((done + 10) / WARM_UP_STEPS, 1, (1 - share) / 0.9)
            )
        for _ in range(count := int(min(STEPS_A_ROUND, steps - done))):
            step()
        done += count
        if done >= next_refresh:
            for learner in learners:
                learner.optimiser.refresh()
            next_refresh = done + min(done // 10, 200)
        learners[0].optimiser.rate.item()  # waits for the device
        share = max(done / steps, (time.monotonic() - start) / seconds)
        yield done, share
