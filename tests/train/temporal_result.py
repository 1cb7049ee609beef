"""temporal_result.py CLIP.json RESULT.npy: the middle frame of a clip, as the trainer merges and
denoises it with the shipped weights and three frames to each side."""

import json
import sys
from pathlib import Path

import numpy as np
import torch

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "data/train"))
from merging import track
from model_file import read_model
from scene_set import network_exposure
from train_temporal import WEIGHTS, MergeLearner

clip = Path(sys.argv[1])
frames, vectors = (np.load(clip.with_suffix(end)).astype("f4") for end in (".npy", ".motion.npy"))
exposure, depth = network_exposure(frames[4, :3]), frames[:, 12:13]
nearness = (depth > 0) / np.maximum(depth, 1e-9)
passes = np.concatenate([frames[:, :3] * exposure, frames[:, 3:6], frames[:, 9:12], nearness], 1)
passes, vectors = (torch.from_numpy(each).permute(0, 2, 3, 1)[None] for each in (passes, vectors))
models = [read_model(WEIGHTS / f"{name}.lobecl") for name in ("temporal", "balanced")]
learner = MergeLearner(models[0], 0, models[1], torch.device("cpu"))
with torch.no_grad():
    tracks = track(passes.contiguous(), vectors, (torch.arange(9) % 8 > 0)[None])
    merged, _ = learner.merger.merge(learner.weights, tracks)
    result = learner.filtered(merged, torch.ones(1, 10))[0].permute(1, 2, 0).numpy()
np.save(sys.argv[2], result / exposure * json.loads(clip.read_text())["exposure"])
