#!/usr/bin/python3
"""Remake data/samples/studio.*: run lobecl-trace and store its passes as Blender's layers."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO as oiio
from numpy.typing import NDArray

Planes = NDArray[np.float32]

# The planes of kernels/layout.h.
COLOR, ALBEDO, FOLLOWED_NORMAL, NORMAL = (slice(i, i + 3) for i in (0, 3, 6, 9))
DEPTH, ROUGHNESS = slice(12, 13), slice(13, 14)
DIFFUSE, DIFFUSE_ALBEDO, SPECULAR_ALBEDO, EMISSION, TRANSMISSION, TRANSMISSION_ALBEDO = (
    slice(i, i + 3) for i in range(17, 35, 3)
)


def load(path: Path) -> Planes:
    return np.asarray(np.load(path), dtype=np.float32)


def positions(depth: Planes, camera: dict[str, Any]) -> Planes:
    """The world position at each pixel's centre."""
    height, width = depth.shape
    pixel = 2 * np.tan(np.radians(camera["fov_x_deg"]) / 2) / width
    y, x = np.indices(depth.shape) + 0.5
    local = [(x - width / 2) * pixel * depth, (height / 2 - y) * pixel * depth, -depth]
    world = np.tensordot(camera["camera_to_world"], [*local, np.ones_like(depth)], axes=1)
    # Depth in half is good to 2 mm; finer digits would only enlarge the file.
    return np.asarray(np.round(world[:3] * 512) / 512, dtype=np.float32)


def shortened(planes: Planes, bits: int) -> Planes:
    """Rounded to that many significant bits, which keeps the file under 2 MB."""
    mantissa, exponent = np.frexp(planes)
    return np.asarray(np.ldexp(np.round(mantissa * 2**bits), exponent - bits), dtype=np.float32)


def light_by_lobe(passes: Planes) -> dict[str, Planes]:
    glossy = passes[COLOR] - passes[DIFFUSE] - passes[TRANSMISSION] - passes[EMISSION]
    return {"Diff": passes[DIFFUSE], "Gloss": glossy, "Trans": passes[TRANSMISSION]}


def blender_layers(passes: Planes, direct: Planes, camera: dict[str, Any]) -> dict[str, Planes]:
    """Channels by name. No background is in view, so there is no Env layer."""
    layers = [
        ("Combined", "RGBA", np.concatenate([passes[COLOR], np.ones_like(passes[DEPTH])])),
        ("Denoising Albedo", "RGB", passes[ALBEDO]),
        ("Denoising Normal", "XYZ", passes[FOLLOWED_NORMAL]),
        ("Normal", "XYZ", passes[NORMAL]),
        ("Depth", "Z", passes[DEPTH]),
        ("Position", "XYZ", positions(passes[DEPTH][0], camera)),
        ("Roughness", "X", passes[ROUGHNESS]),
        ("Emit", "RGB", passes[EMISSION]),
    ]
    colors = {
        "Diff": passes[DIFFUSE_ALBEDO],
        "Gloss": np.maximum(passes[SPECULAR_ALBEDO] - passes[TRANSMISSION_ALBEDO], 0),
        "Trans": passes[TRANSMISSION_ALBEDO],
    }
    total, first = light_by_lobe(passes), light_by_lobe(direct)
    for lobe, exact in colors.items():
        color = shortened(exact, 8)
        layers.append((f"{lobe}Col", "RGB", color))
        for part, light in ("Dir", first[lobe]), ("Ind", total[lobe] - first[lobe]):
            # Differences of halves leave a residue where there is no light.
            lit = (color > 0) & (light > 1e-3 * passes[COLOR])
            divided = np.divide(light, color, out=np.zeros_like(color), where=lit)
            layers.append((lobe + part, "RGB", shortened(divided, 6)))
    return {
        f"ViewLayer.{name}.{letter}": plane
        for name, letters, planes in layers
        for letter, plane in zip(letters, planes)
    }


def write_exr(path: Path, channels: dict[str, Planes], attributes: dict[str, str]) -> None:
    pixels = np.stack(list(channels.values()), axis=-1)
    spec = oiio.ImageSpec(pixels.shape[1], pixels.shape[0], len(channels), oiio.HALF)
    spec.channelnames = tuple(channels)
    for name, value in {"compression": "zip:9", "DateTime": "", **attributes}.items():
        spec.attribute(name, value)
    output = oiio.ImageOutput.create(str(path))
    if not (output.open(str(path), spec) and output.write_image(pixels) and output.close()):
        raise SystemExit(f"cannot write {path}: {output.geterror()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tracer", type=Path, help="the lobecl-trace program")
    parser.add_argument("--reference", default="2048", help="samples of the reference")
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parent / "../samples")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        options = ["--reference", arguments.reference, "-o", name]
        subprocess.run([arguments.tracer.resolve(), "studio", *options], check=True)
        folder = Path(name)
        description = json.loads((folder / "studio.json").read_text())
        passes, direct = load(folder / "studio.npy")[0], load(folder / "studio.direct.npy")[0]
        reference = load(folder / "studio.reference.npy")
    arguments.output.mkdir(parents=True, exist_ok=True)
    write_exr(
        arguments.output / "studio.exr",
        blender_layers(passes, direct, description["camera"]),
        {
            "BlenderMultiChannel": "Blender V2.55.1 and newer",
            "cycles.ViewLayer.samples": str(description["samples"][0]),
        },
    )
    write_exr(arguments.output / "studio.reference.exr", dict(zip("RGB", reference)), {})
    (arguments.output / "studio.json").write_text(json.dumps(description, indent=1) + "\n")


if __name__ == "__main__":
    main()
