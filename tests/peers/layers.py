"""Scores Blender's light layers from --layers against the same layers denoised as pictures.

layers.py LOBECL SCENE...   each folder holds spp4.exr, spp64.exr, reference.exr and scene.json

A layer's reference is its picture at 64 samples, denoised and exposed to a mean of 0.2. It needs
NumPy and OpenImageIO.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

LAYERS = [kind + path for kind in ("Diff", "Gloss", "Trans") for path in ("Dir", "Ind")]
GUIDES = [*(f"Denoising Albedo.{c}" for c in "RGB"), *(f"Normal.{c}" for c in "XYZ")]


def read(path, names="RGB", prefix=""):
    image = oiio.ImageInput.open(str(path))
    places = [image.spec().channelnames.index(prefix + name) for name in names]
    return image.read_image(oiio.FLOAT)[..., places]


def light_of(path, layer):
    return read(path, prefix=f"ViewLayer.{layer}.") * read(
        path, prefix=f"ViewLayer.{layer[:-3]}Col."
    )


def denoised(source, name, *flags):
    subprocess.run([sys.argv[1], "denoise", source, "-o", work / name, "-q", *flags], check=True)
    return work / name


def as_picture(source, layer):
    pixels = np.dstack([light_of(source, layer), read(source, GUIDES, "ViewLayer.")])
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], pixels.shape[2], oiio.FLOAT)
    spec.channelnames = [*"RGB", *GUIDES]
    image = oiio.ImageBuf(spec)
    image.set_pixels(oiio.ROI(), np.ascontiguousarray(pixels))
    image.write(str(work / "layer.exr"))
    return read(denoised(work / "layer.exr", "picture.exr"))


def psnr(image, reference, exposure):
    linear = np.clip(exposure * np.stack([image, reference]), 0, 1)
    shown = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return -10 * np.log10(np.mean((shown[0] - shown[1]) ** 2))


def score(scene):
    """Gives the result's gain from having layers, and each layer's with own and shared weights."""
    noisy, clean = scene / "spp4.exr", read(scene / "reference.exr")
    exposure = json.loads((scene / "scene.json").read_text())["exposure"]
    own, shared = (
        denoised(noisy, f"{way}.exr", "--layers=all", f"--layer-weights={way}")
        for way in ("own", "shared")
    )
    whole = psnr(read(denoised(noisy, "whole.exr")), clean, exposure)
    gains = []
    for layer in LAYERS:
        if not light_of(noisy, layer).any():
            continue
        reference = as_picture(scene / "spp64.exr", layer)
        lights = as_picture(noisy, layer), light_of(own, layer), light_of(shared, layer)
        alone, *others = (psnr(each, reference, 0.2 / reference.mean()) for each in lights)
        gains.append(np.array(others) - alone)
        print(f"{scene.name} {layer}: own {gains[-1][0]:+.2f}, shared {gains[-1][1]:+.2f} dB")
    return psnr(read(own), clean, exposure) - whole, gains


with tempfile.TemporaryDirectory() as folder:
    work = Path(folder)
    results, layers = zip(*(score(Path(scene)) for scene in sys.argv[2:]))
own_gains, shared_gains = np.concatenate(layers).T
for title, values in ("own", own_gains), ("shared", shared_gains), ("the result", results):
    print(f"{title}: mean {np.mean(values):+.2f}, least {min(values):+.2f} dB of {len(values)}")
