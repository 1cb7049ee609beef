"""upsampler_result.py GIVEN.npz CAMERA.json EXPOSURE auto|off RESULT.npy: what the trainer makes of
a small and a large render with Blender's layers, with lobes or without."""

import json
import sys
from pathlib import Path

import numpy as np
import torch

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "data/train"))
from model_file import read_model
from scene_set import rays_of
from upsampler_network import Upsampler, compare, descriptors_of

given, camera = np.load(sys.argv[1]), json.loads(Path(sys.argv[2]).read_text())
exposure, has_lobes = float(sys.argv[3]), sys.argv[4] == "auto"


def layer(size, name, letters):
    channels = [list(given["names"]).index(f"ViewLayer.{name}.{letter}") for letter in letters]
    return torch.tensor(given[size][..., channels]).float().permute(2, 0, 1)[None]


def descriptors(size):
    height, width, _ = given[size].shape
    first, right, down = torch.tensor(rays_of(camera, height, width)).float()[..., None, None]
    rays = first + right * torch.arange(width) + down * torch.arange(height)[:, None]
    depth = layer(size, "Depth", "Z")
    return descriptors_of(
        layer(size, "Denoising Albedo", "RGB").clamp(0, 1) + 0.04,
        layer(size, "Normal", "XYZ"),
        depth * (depth < 1e10),
        layer(size, "Roughness", "X") * has_lobes,
        rays[None] * has_lobes,
    )


small = torch.cat([descriptors("small"), exposure * layer("small", "Combined", "RGB")], 1)
sizes = torch.tensor([small.shape[:1:-1]])
model = read_model(Path(__file__).resolve().parents[2] / "data/weights/upsampler.lobecl")
result = Upsampler(model.operations, torch.device("cpu")).upsample(
    torch.tensor(model.weights), *compare(descriptors("large"), small, sizes, torch.zeros(1, 2))
)
np.save(sys.argv[5], result[0].permute(1, 2, 0).numpy())
