"""The OptiX denoiser of Mitsuba's wheel, as a peer.

optix.py                    times 1920x1080 colour, albedo and normal, held on the device
optix.py IN.exr OUT.exr ... denoises Blender's multilayer files, or files with channels RGB
"""

import statistics
import sys
import time

import drjit as dr
import mitsuba as mi
import numpy as np

WIDTH, HEIGHT, WARMING_RUNS, RUNS = 1920, 1080, 5, 30
# The letters of each pass, and the beginnings that its channels' names may have.
PASSES = {
    "noisy": ("RGB", "ViewLayer.Combined.", ""),
    "albedo": ("RGB", "ViewLayer.Denoising Albedo.", "albedo."),
    "normals": ("XYZ", "ViewLayer.Denoising Normal.", "normal."),
}


def prepared(images):
    """A function that denoises the images, which are named as in PASSES."""
    height, width, _ = images["noisy"].shape
    tensors = {name: mi.TensorXf(np.ascontiguousarray(image)) for name, image in images.items()}
    denoiser = mi.OptixDenoiser((width, height), "albedo" in images, "normals" in images)
    return lambda: denoiser(**tensors)


def median_ms():
    images = np.random.default_rng(1).random((3, HEIGHT, WIDTH, 3), np.float32)
    denoise = prepared(dict(zip(PASSES, images, strict=True)))
    times = []
    for _ in range(WARMING_RUNS + RUNS):
        start = time.perf_counter()
        dr.eval(denoise())
        dr.sync_thread()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[WARMING_RUNS:])


def read_passes(path):
    bitmap = mi.Bitmap(path)
    pixels, names = np.array(bitmap, np.float32), [field.name for field in bitmap.struct_()]
    images = {
        name: pixels[..., [names.index(layer + letter) for letter in letters]]
        for name, (letters, *layers) in PASSES.items()
        for layer in layers
        if layer + letters[0] in names
    }
    if "ViewLayer.Denoising Normal.X" in names:
        images["normals"][..., 0] *= -1  # Mitsuba's camera has x to the left.
    return images


if __name__ == "__main__":
    mi.set_variant("cuda_ad_rgb")
    for source, target in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        mi.Bitmap(np.array(prepared(read_passes(source))())).write(target)
    if len(sys.argv) == 1:
        print(f"{median_ms():.2f} ms")
