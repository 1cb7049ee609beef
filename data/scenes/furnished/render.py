#!/usr/bin/env python3
"""Renders training tiles of furnished scenes with Mitsuba 3. See docs/training-scenes.md."""

from __future__ import annotations

import argparse
import gc
import multiprocessing
import os
import sys
import time
import traceback
from collections import Counter
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
from compose import compose
from library import Library
from tiles import render_tiles, write_tile
from tracing import Tracer

Tally = dict[str, float]  # tiles, compiled kernels, and seconds by phase
PHASES = ("compose", "load", "trace", "compile", "kernels", "write")
OLDEST_LLVM = 17  # earlier ones abort on the maxima that Dr.Jit emits for x86
GRACE = 20  # seconds that a tile in progress gets after --seconds


def render_scene(
    options: argparse.Namespace, library: Library, seed: int, deadline: float, tally: Tally
) -> None:
    last = time.time()

    def charge(phase: str) -> None:
        nonlocal last
        tally[phase] += time.time() - last
        last = time.time()

    stage = compose(library, seed)
    charge("compose")
    tracer = Tracer(stage)
    charge("load")
    tiles = render_tiles(stage, tracer, options.tiles, options.side, options.reference)
    for index, tile in enumerate(tiles):
        charge("trace")
        if tile:
            write_tile(options.output / f"furnished-{seed:06}-{index}", tile, seed)
            tally["tiles"] += 1
        charge("write")
        if time.time() > deadline:
            break
    for kernel in dr.kernel_history([dr.KernelType.JIT]):
        compiling, running = kernel["backend_time"] / 1e3, kernel["execution_time"] / 1e3
        tally["compiled"] += not kernel["cache_hit"]
        tally["compile"] += compiling
        tally["kernels"] += running
        tally["trace"] -= compiling + running


def work(options: argparse.Namespace, deadline: float, pipe: Connection) -> None:
    """Answers each seed with a tally, until it is given None."""
    mi.set_variant(options.variant)
    mi.set_log_level(mi.LogLevel.Error)
    dr.set_thread_count(max(options.threads, 2))  # with one, reading an EXR file never returns
    dr.set_flag(dr.JitFlag.KernelHistory, True)
    library = Library(options.assets)
    for seed in iter(pipe.recv, None):
        tally: Tally = dict.fromkeys((*PHASES, "tiles", "compiled", "failed"), 0)
        try:
            render_scene(options, library, seed, deadline, tally)
        except Exception:
            print(f"scene {seed} failed:\n{traceback.format_exc()}", file=sys.stderr)
            tally["failed"] = 1
        gc.collect()  # a scene that is still alive would be compiled into the next one's kernel
        pipe.send(tally)


def summary(tally: Tally) -> str:
    phases = ", ".join(f"{phase} {tally[phase]:.1f}" for phase in PHASES)
    return f"{tally['tiles']:.0f} tiles, {tally['compiled']:.0f} new kernels; seconds: {phases}"


def run(options: argparse.Namespace) -> Tally:
    """Hands out the seeds, and replaces a worker that dies."""
    context, deadline = multiprocessing.get_context("spawn"), time.time() + options.seconds
    seeds = iter(range(options.first, options.first + options.count))
    busy: dict[Any, tuple[Any, int]] = {}  # by pipe: the process and its seed
    total: Any = Counter()

    def assign(pipe: Any = None, process: Any = None) -> None:  # noqa: ANN401
        hopeless = total["failed"] >= 2 * options.workers + 2 and not total["tiles"]
        seed = None if hopeless or time.time() > deadline else next(seeds, None)
        if pipe is None and seed is not None:
            pipe, other = context.Pipe()
            process = context.Process(target=work, args=(options, deadline, other), daemon=True)
            process.start()
            other.close()
        if pipe is not None:
            pipe.send(seed)
        if seed is not None:
            busy[pipe] = process, seed

    for _ in range(options.workers):
        assign()
    while busy and time.time() < deadline + GRACE:
        ready: list[Any] = wait(list(busy), 1)
        for pipe in ready:
            process, seed = busy.pop(pipe)
            try:
                tally = pipe.recv()
            except (EOFError, OSError):
                print(f"scene {seed} failed: its worker died", file=sys.stderr)
                total["failed"] += 1
                assign()
                continue
            total.update(tally)
            print(f"scene {seed}: {summary(tally)}", flush=True)
            assign(pipe, process)
    for process, seed in busy.values():
        print(f"scene {seed} is unfinished", file=sys.stderr)
        process.kill()
    return {key: total[key] for key in (*PHASES, "tiles", "compiled", "failed")}


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("assets", type=Path, help="the folder that assets.py wrote")
    add("-o", "--output", type=Path, required=True)
    add("--first", type=int, default=0, help="the first scene's seed")
    add("--count", type=positive, default=100, help="of scenes")
    add("--workers", type=positive, default=1, help="processes")
    add("--threads", type=positive, help="for each worker; by default they share out the cores")
    add("--seconds", type=float, default=float("inf"), help="after which no tile is started")
    add("--tiles", type=positive, default=8, help="for each scene")
    add("--side", type=positive, default=256, help="of a tile, in pixels")
    add("--reference", type=positive, default=256, help="samples for each pixel")
    add("--variant", choices=("llvm_ad_rgb", "cuda_ad_rgb"), default="llvm_ad_rgb")
    options = parser.parse_args()
    if not (options.assets / "models.json").is_file():
        parser.error(f"{options.assets} holds no models.json; make it with assets.py")
    if options.first < 0:
        parser.error("--first must not be negative")
    if options.variant == "llvm_ad_rgb" and dr.detail.llvm_version()[0] < OLDEST_LLVM:
        parser.error(f"DRJIT_LIBLLVM_PATH must name a libLLVM of version {OLDEST_LLVM} or later")
    options.threads = options.threads or -(-(os.cpu_count() or 1) // options.workers)
    options.output.mkdir(parents=True, exist_ok=True)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers fill the cores already
    start = time.time()
    total = run(options)
    elapsed = time.time() - start
    print(f"all workers: {summary(total)}")
    print(f"{total['tiles'] / elapsed:.2f} tiles/s for {elapsed:.0f} s; {total['failed']} failed")
    sys.exit(not total["tiles"])


if __name__ == "__main__":
    main()
