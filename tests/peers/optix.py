"""The OptiX denoiser of Mitsuba's wheel, as a peer.

optix.py                    times 1920x1080 colour, albedo and normal, held on the device
optix.py IN.exr OUT.exr ... denoises Blender's multilayer files
"""

import statistics
import sys
import time

import drjit as dr
import mitsuba as mi
import numpy as np

WIDTH, HEIGHT, WARMING_RUNS, RUNS = 1920, 1080, 5, 30
PASSES = {"Combined": "RGB", "Denoising Albedo": "RGB", "Denoising Normal": "XYZ"}


def prepared(images):
    """A function that denoises the three images."""
    height, width, _ = images[0].shape
    color, albedo, normal = (mi.TensorXf(np.ascontiguousarray(image)) for image in images)
    denoiser = mi.OptixDenoiser(input_size=(width, height), albedo=True, normals=True)
    return lambda: denoiser(color, albedo=albedo, normals=normal)


def median_ms():
    denoise = prepared(np.random.default_rng(1).random((3, HEIGHT, WIDTH, 3), np.float32))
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
    images = [
        pixels[..., [names.index(f"ViewLayer.{name}.{letter}") for letter in letters]]
        for name, letters in PASSES.items()
    ]
    images[2][..., 0] *= -1  # Mitsuba's camera has x to the left.
    return images


mi.set_variant("cuda_ad_rgb")
for source, target in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    mi.Bitmap(np.array(prepared(read_passes(source))())).write(target)
if len(sys.argv) == 1:
    print(f"{median_ms():.2f} ms")
