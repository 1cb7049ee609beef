"""trainer_result.py SCENE.json MODEL RESULT.npy: what the trainer makes of an imported scene."""

import json
import sys
from pathlib import Path

import numpy as np
import torch

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "data/train"))
from batches import blank_planes
from example import Example
from model_file import read_model
from scene_set import read_scene
from scoring import Denoiser

path, model, result = map(Path, sys.argv[1:])
device = torch.device("cpu")
# An imported scene already has the library's exposure.
scene = read_scene(path, json.loads(path.read_text()), device)._replace(exposure=1)
planes = blank_planes(1, scene.reference.shape[1], device)
denoised, _ = Denoiser(read_model(model), device).denoise(planes, [Example(planes[0], scene, 0)])
np.save(result, denoised[0].permute(1, 2, 0).numpy())
