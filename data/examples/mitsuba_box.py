"""Renders a Cornell box with Mitsuba 3, denoises it, and prints the gain over the noisy image.

python mitsuba_box.py [SIDE_BY_SIDE.png]
"""

import sys

import lobecl
import mitsuba as mi
import numpy as np

SAMPLES, REFERENCE_SAMPLES = 4, 512

mi.set_variant("scalar_rgb")
description = mi.cornell_box()
# This keeps each pixel's noise its own.
description["sensor"]["film"]["rfilter"] = {"type": "box"}
description["sensor"]["film"] |= {"width": 192, "height": 192}
scene = mi.load_dict(description)
with_guides = mi.load_dict(
    {"type": "aov", "aovs": "albedo:albedo,nn:sh_normal", "image": description["integrator"]}
)

channels = np.array(mi.render(scene, integrator=with_guides, spp=SAMPLES))
noisy, albedo, normal = channels[..., :3], channels[..., -6:-3], channels[..., -3:]
clean = lobecl.denoise(noisy, albedo=albedo, normal=normal)

reference = np.array(mi.render(scene, spp=REFERENCE_SAMPLES, seed=1))
before, after = (lobecl.metrics(image, reference)["psnr"] for image in (noisy, clean))
print(f"PSNR {before:.2f} dB noisy, {after:.2f} denoised: a gain of {after - before:.2f} dB")
if len(sys.argv) > 1:
    mi.util.write_bitmap(sys.argv[1], np.hstack([noisy, clean, reference]), write_async=False)
