"""Turns the path tracer's clips into sequences of OpenEXR files, for `lobecl compare`.

clips.py CLIPS FOLDER   writes FOLDER/SEED/in.N.exr, and reference.N.exr where there is one

Light is multiplied by the clip's exposure. It needs NumPy and OpenImageIO.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

CHANNELS = [
    *"RGB",
    *(f"albedo.{name}" for name in "RGB"),
    *(f"normal.{name}" for name in "XYZ"),
    "depth.Z",
    *(f"motion.{name}" for name in "XYZW"),
]


def write(path, planes):
    spec = oiio.ImageSpec(planes.shape[2], planes.shape[1], len(planes), oiio.FLOAT)
    spec.channelnames = CHANNELS[: len(planes)]
    image = oiio.ImageBuf(spec)
    image.set_pixels(oiio.ROI(), np.ascontiguousarray(planes.transpose(1, 2, 0)))
    if not image.write(str(path)):
        raise SystemExit(image.geterror())


def convert(description, folder):
    exposure = json.loads(description.read_text())["exposure"]
    frames, vectors = (np.load(description.with_suffix(end)) for end in (".npy", ".motion.npy"))
    folder.mkdir(parents=True, exist_ok=True)
    for number, (passes, motion) in enumerate(zip(frames.astype(np.float32), vectors)):
        planes = [passes[:3] * exposure, passes[3:6], passes[9:13], motion]
        write(folder / f"in.{number}.exr", np.concatenate(planes))
        past_middle = number - len(frames) // 2
        reference = description.with_suffix(f".reference{past_middle or ''}.npy")
        if reference.exists():
            light = np.load(reference)[:3].astype(np.float32)
            write(folder / f"reference.{number}.exr", light * exposure)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    for path in sorted(arguments.clips.glob("*.json")):
        convert(path, arguments.folder / path.stem)
