"""pyramid.blend and its derivative as two Triton kernels, which is how GPUs train. Signals and keys
have 8 channels, and heads 32."""

# mypy: allow-subclassing-any, allow-untyped-decorators
from typing import Optional

import torch
import triton
import triton.language as tl
from torch import Tensor
from torch.autograd.function import FunctionCtx

PIXELS = 64  # of one program


@triton.jit
def weigh_tap(
    tap: tl.tensor,
    pixel: tl.tensor,
    height: tl.tensor,
    width: tl.tensor,
    head: tl.tensor,
    keys: tl.tensor,
    own_keys: tl.tensor,
    sharpness: tl.tensor,
    trusted: tl.tensor,
    is_coarse: tl.constexpr,
) -> tuple[tl.tensor, tl.tensor, tl.tensor, tl.tensor]:
    """Gives the places of the tap's channels, its keys less the pixel's, its weight, and whether
    that is at its limit."""
    x, y, image = pixel % width, pixel // width % height, pixel // (width * height)
    log_weight = tl.load(head + pixel * 32 + tap).to(tl.float32)
    if is_coarse:
        dy, dx = tap // 2 % 2, tap % 2
        log_weight -= 1.585 * (tl.where(y % 2 == dy, 1, 0) + tl.where(x % 2 == dx, 1, 0))
        row, column, rows, columns = (
            (y + 1) // 2 - 1 + dy,
            (x + 1) // 2 - 1 + dx,
            height // 2,
            width // 2,
        )
    else:
        cell = (
            tap
            + 1
            + tl.where(tap >= 3, 1, 0)
            + tl.where(tap >= 10, 1, 0)
            + tl.where(tap >= 17, 1, 0)
        )
        row, column, rows, columns = y + cell // 5 - 2, x + cell % 5 - 2, height, width
    inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
    place = (image * rows + tl.where(inside, row, 0)) * columns + tl.where(inside, column, 0)
    places = place[:, None] * 8 + tl.arange(0, 8)[None, :]
    difference = tl.load(keys + places) - own_keys
    log_weight += tl.sum(difference * (trusted - sharpness * sharpness * difference), 1)
    weight = tl.where(inside, tl.exp2(tl.minimum(log_weight, 30.0)), 0.0)
    return places, difference, weight, log_weight > 30.0


@triton.jit
def forward_kernel(
    head: tl.tensor,
    signal: tl.tensor,
    keys: tl.tensor,
    coarse_signal: tl.tensor,
    coarse_keys: tl.tensor,
    result: tl.tensor,
    totals: tl.tensor,
    count: tl.tensor,
    height: tl.tensor,
    width: tl.tensor,
    levels: tl.constexpr,
    pixels: tl.constexpr,
) -> None:
    pixel = tl.minimum(tl.program_id(0) * pixels + tl.arange(0, pixels), count - 1)
    channel = tl.arange(0, 8)[None, :]
    own = pixel[:, None] * 8 + channel
    own_keys, total = tl.load(keys + own), tl.load(signal + own)
    sharpness = tl.load(head + pixel[:, None] * 32 + 24 + tl.minimum(channel, 4)).to(tl.float32)
    sharpness = tl.where(channel < 7, sharpness, 0.0)
    trusted = tl.where(channel == 7, 1.0, 0.0)
    total_weight = tl.full([pixels], 1.0, tl.float32)
    for coarse in tl.static_range(levels):
        values, their_keys = (coarse_signal, coarse_keys) if coarse else (signal, keys)
        for tap in range(20 * coarse, 20 + 4 * coarse):
            weighed = weigh_tap(
                tap, pixel, height, width, head, their_keys, own_keys, sharpness, trusted, coarse
            )
            total += weighed[2][:, None] * tl.load(values + weighed[0])
            total_weight += weighed[2]
    tl.store(result + own, total / total_weight[:, None])
    tl.store(totals + pixel, total_weight)


@triton.jit
def backward_kernel(
    head: tl.tensor,
    signal: tl.tensor,
    keys: tl.tensor,
    coarse_signal: tl.tensor,
    coarse_keys: tl.tensor,
    result: tl.tensor,
    totals: tl.tensor,
    by_result: tl.tensor,
    by_head: tl.tensor,
    by_signal: tl.tensor,
    by_keys: tl.tensor,
    by_coarse_signal: tl.tensor,
    by_coarse_keys: tl.tensor,
    count: tl.tensor,
    height: tl.tensor,
    width: tl.tensor,
    levels: tl.constexpr,
    pixels: tl.constexpr,
    signal_learns: tl.constexpr,
) -> None:
    """`by_x` is the loss's derivative by x."""
    wanted = tl.program_id(0) * pixels + tl.arange(0, pixels)
    pixel, real = tl.minimum(wanted, count - 1), wanted < count
    channel = tl.arange(0, 8)[None, :]
    own = pixel[:, None] * 8 + channel
    own_keys, mean = tl.load(keys + own), tl.load(result + own)
    sharpness = tl.load(head + pixel[:, None] * 32 + 24 + tl.minimum(channel, 4)).to(tl.float32)
    sharpness = tl.where(channel < 7, sharpness, 0.0)
    trusted = tl.where(channel == 7, 1.0, 0.0)
    by_total = tl.where(
        real[:, None], tl.load(by_result + own) / tl.load(totals + pixel)[:, None], 0.0
    )
    by_own_keys, by_sharpness = tl.zeros_like(mean), tl.zeros_like(mean)
    for coarse in tl.static_range(levels):
        values, their_keys = (coarse_signal, coarse_keys) if coarse else (signal, keys)
        by_values, by_their_keys = (
            (by_coarse_signal, by_coarse_keys) if coarse else (by_signal, by_keys)
        )
        for tap in range(20 * coarse, 20 + 4 * coarse):
            weighed = weigh_tap(
                tap, pixel, height, width, head, their_keys, own_keys, sharpness, trusted, coarse
            )
            by_log = (
                0.6931472 * weighed[2] * tl.sum(by_total * (tl.load(values + weighed[0]) - mean), 1)
            )
            by_log = tl.where(weighed[3], 0.0, by_log)
            tl.store(by_head + pixel * 32 + tap, by_log, real)
            by_difference = by_log[:, None] * (trusted - 2 * sharpness * sharpness * weighed[1])
            tl.atomic_add(by_their_keys + weighed[0], by_difference, sem="relaxed")
            by_own_keys -= by_difference
            by_sharpness -= 2 * by_log[:, None] * sharpness * weighed[1] * weighed[1]
            if coarse or signal_learns:
                tl.atomic_add(by_values + weighed[0], weighed[2][:, None] * by_total, sem="relaxed")
    tl.atomic_add(by_keys + own, by_own_keys, sem="relaxed")
    by_normal_sharpness = tl.sum(tl.where(channel >= 4, by_sharpness, 0.0), 1)
    by_sharpness = tl.where(channel < 4, by_sharpness, by_normal_sharpness[:, None])
    tl.store(
        by_head + pixel[:, None] * 32 + 24 + channel, by_sharpness, real[:, None] & (channel <= 4)
    )
    if signal_learns:
        tl.atomic_add(by_signal + own, by_total, sem="relaxed")


class FusedBlend(torch.autograd.Function):
    @staticmethod
    def forward(
        context: FunctionCtx,
        head: Tensor,
        signal: Tensor,
        keys: Tensor,
        coarse_signal: Optional[Tensor],
        coarse_keys: Optional[Tensor],
    ) -> Tensor:
        given = [
            t.contiguous()
            for t in (head, signal, keys, coarse_signal, coarse_keys)
            if t is not None
        ]
        result, totals = torch.empty_like(given[1]), signal.new_empty(signal.shape[:3])
        context.numbers = totals.numel(), *signal.shape[1:3], len(given) // 2, PIXELS
        context.grid = (triton.cdiv(totals.numel(), PIXELS),)
        # The coarsest level's kernels are passed its own images again, and do not touch them.
        forward_kernel[context.grid](*(given + given[1:])[:5], result, totals, *context.numbers)
        context.save_for_backward(result, totals, *given)
        return result

    @staticmethod
    def backward(context: FunctionCtx, by_result: Tensor) -> tuple[Optional[Tensor], ...]:
        result, totals, *given = context.saved_tensors
        slopes = [torch.zeros_like(tensor) for tensor in given]
        backward_kernel[context.grid](
            *(given + given[1:])[:5],
            result,
            totals,
            by_result.contiguous(),
            *(slopes + slopes[1:])[:5],
            *context.numbers,
            context.needs_input_grad[1],
        )
        return (*slopes, *[None] * (5 - len(slopes)))
