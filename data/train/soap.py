"""Adam in the eigenvectors of each layer's gradient covariances: SOAP, after Vyas et al., "SOAP:
Improving and Stabilizing Shampoo using Adam" (2024). Layers are padded to one size, so that a step
is a few batched products and fits a CUDA graph."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor

import torch
from model_file import Layer
from torch import Tensor

MOMENTUM, MEMORY, DECAY = 0.95, 0.99, 0.03


def eigenvectors(covariances: list[list[Tensor]]) -> list[list[Tensor]]:
    return [
        [torch.linalg.eigh(own.double() / (own.trace() + 1e-30))[1].float() for own in side]
        for side in covariances
    ]


class Soap:
    def __init__(self, weights: Tensor, layers: list[Layer]) -> None:
        self.weights = weights.detach()
        self.shapes = [(min(x.outputs, x.columns), max(x.outputs, x.columns)) for x in layers]
        rows, columns = (-(-max(sizes) // 8) * 8 for sizes in zip(*self.shapes))
        places = torch.arange(len(layers) * rows * columns).view(-1, rows, columns)
        own = [page[:height, :width] for page, (height, width) in zip(places, self.shapes)]
        self.places = torch.cat(
            [(p.T if x.outputs > x.columns else p).flatten() for p, x in zip(own, layers)]
        ).to(weights.device)
        self.gradient, self.mean, self.power = (weights.new_zeros(places.shape) for _ in range(3))
        self.covariances = [weights.new_zeros(len(layers), n, n) for n in (rows, columns)]
        self.bases = [
            side + torch.eye(side.shape[1], device=side.device) for side in self.covariances
        ]
        self.rate, self.usual_norm, self.filled = (weights.new_zeros(()) for _ in range(3))
        self.worker = ThreadPoolExecutor(1)
        self.coming: Future[list[list[Tensor]]] | None = None

    def step(self, gradient: Tensor) -> None:
        gradient = torch.nan_to_num(gradient, 0, 0, 0)
        norm = gradient.norm() + 1e-20
        kept = torch.where(
            self.filled > 0, torch.minimum(norm, 2 * self.usual_norm / self.filled), norm
        )
        self.usual_norm.lerp_(kept, 1 - MEMORY)
        self.filled.mul_(MEMORY).add_(1 - MEMORY)
        self.gradient.view(-1).index_copy_(0, self.places, gradient * (kept / norm))

        padded, (left, right) = self.gradient, self.bases
        self.covariances[0].baddbmm_(padded, padded.mT, beta=MEMORY)
        self.covariances[1].baddbmm_(padded.mT, padded, beta=MEMORY)
        self.mean.lerp_(padded, 1 - MOMENTUM)
        self.power.lerp_((left.mT @ padded @ right) ** 2, 1 - MEMORY)
        scaled = left.mT @ self.mean @ right * torch.rsqrt(self.power / self.filled + 1e-20)
        change = (left @ scaled.clamp(-2, 2) @ right.mT).view(-1)[self.places]
        self.weights.sub_(self.rate * (change + DECAY * self.weights))

    def refresh(self, may_wait: bool) -> None:
        """Takes up the bases begun at the last call, and begins new ones on the CPU."""
        if self.coming:
            if not (may_wait or self.coming.done()):
                return
            fresh = [torch.zeros_like(basis) for basis in self.bases]
            for side, bases in zip(fresh, self.coming.result()):
                for page, basis in zip(side, bases):
                    page[: len(basis), : len(basis)] = basis
            left, right = ((new.mT @ old) ** 2 for new, old in zip(fresh, self.bases))
            self.power.copy_(left @ self.power @ right.mT)
            for old, new in zip(self.bases, fresh):
                old.copy_(new)
        covariances = [
            [page[:size, :size].to("cpu", copy=True) for page, size in zip(side, sizes)]
            for side, sizes in zip(self.covariances, zip(*self.shapes))
        ]
        self.coming = self.worker.submit(eigenvectors, covariances)
