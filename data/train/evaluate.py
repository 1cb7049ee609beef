#!/usr/bin/env python3
"""Prints what each guide adds to a model's PSNR, on the scenes that training holds out."""

from __future__ import annotations

import argparse
from pathlib import Path

import torch
from model_file import read_model
from scene_set import Scene, SceneSet
from scoring import USUAL_GUIDES, Denoiser
from set_layout import GUIDES

SAMPLES = (4, 32)


def gains_of(denoiser: Denoiser, scenes: list[Scene], guide: str) -> str:
    """Over albedo and normal, and for lobes over roughness too; those two over each other."""
    others = {*USUAL_GUIDES, *["roughness"] * (guide == "lobe")} - {guide}
    gains = [
        denoiser.psnr(scenes, samples, others | {guide}) - denoiser.psnr(scenes, samples, others)
        for samples in SAMPLES
    ]
    return ", ".join(f"{gain:+.2f}" for gain in gains) + f" ({len(scenes)} scenes)"


def print_gains(denoiser: Denoiser, scenes: list[Scene]) -> None:
    print(f"dB gained near {SAMPLES[0]} and {SAMPLES[1]} samples; then on those of kind roughness")
    for guide in GUIDES:
        having = [scene for scene in scenes if guide in scene.guides]
        if guide == "variance":
            having = [scene for scene in having if min(scene.samples) > 1]
        groups = having, [scene for scene in having if scene.kind == "roughness"]
        print(f"  {guide}:", "; ".join(gains_of(denoiser, some, guide) for some in groups if some))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--cleaner", type=Path, help="a model that denoises the references first")
    arguments = parser.parse_args()
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    clean = arguments.cleaner and Denoiser(read_model(arguments.cleaner), device).clean_reference
    scenes = SceneSet(arguments.scenes, device, clean).held_out
    if not scenes:
        raise ValueError("none of these scenes is held out; one in 20 is")
    print_gains(Denoiser(read_model(arguments.model), device), scenes)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        raise SystemExit(f"evaluate.py: {error}") from error
