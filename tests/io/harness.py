"""What the tests of lobecl_io.h share: the probe program, a scratch folder and file makers."""

import os
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

ERROR_ARGUMENT, ERROR_MISSING_INPUT, ERROR_FILE, ERROR_LIMIT = 1, 2, 6, 7
ROLES = ["color", "albedo", "normal", "depth", "position", "roughness", "variance"]
ROLES += ["diffuse", "diffuse-albedo", "specular-albedo", "emission", "followed-normal", "motion"]


@dataclass
class Report:
    """What the probe printed. Where steps repeat, the last one counts."""

    format: str = ""
    renderer: str = ""
    layers: dict = field(default_factory=dict)
    passes: dict = field(default_factory=dict)
    pixels: dict = field(default_factory=dict)
    logs: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    fov: tuple = ()
    camera_to_world: object = None

    def add(self, kind, *values):
        if kind == "frame":
            self.format, self.renderer = values[:2]
        elif kind == "layer":
            self.layers[values[0]] = values[1:]
        elif kind == "pass":
            self.passes[values[0]] = values[1]
        elif kind == "pixels":
            shape = [int(size) for size in values[2:]]
            self.pixels[values[0]] = np.fromfile(values[1], np.float32).reshape(shape)
        elif kind == "camera":
            numbers = np.array(values, float)
            self.fov, self.shift = tuple(numbers[:2]), tuple(numbers[2:4])
            self.camera_to_world = numbers[4:].reshape(4, 4)
        else:
            {"log": self.logs, "error": self.errors}[kind].append((int(values[0]), values[1]))


def srgb_to_linear(encoded):
    curved = ((np.maximum(encoded, 0) + 0.055) / 1.055) ** 2.4
    return np.where(encoded <= 0.04045, encoded / 12.92, curved)


def close(actual, expected, tolerance=1e-6):
    assert actual.shape == np.shape(expected), f"{actual.shape} is not {np.shape(expected)}"
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def read_image(path):
    """The spec and the samples of the first part, as stored."""
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    file = oiio.ImageInput.open(str(path), config)
    assert file, oiio.geterror()
    spec, pixels = oiio.ImageSpec(file.spec()), file.read_image("float")
    file.close()
    return spec, pixels.reshape(spec.height, spec.width, spec.nchannels)


def make_part(pixels, names=None, sample="float", origin=(0, 0), display=None, tile=0, tags=None):
    """A spec with its pixels. `display` is (x, y, width, height); a tag of 16 is a matrix."""
    height, width, channels = pixels.shape
    spec = oiio.ImageSpec(width, height, channels, sample)
    spec.x, spec.y = origin
    spec.full_x, spec.full_y, spec.full_width, spec.full_height = display or (0, 0, width, height)
    spec.tile_width = spec.tile_height = tile
    if names:
        spec.channelnames = names
        spec.alpha_channel = names.index("A") if "A" in names else -1
    for name, value in (tags or {}).items():
        if np.size(value) == 16:
            spec.attribute(name, oiio.TypeMatrix, tuple(np.ravel(value).astype(float)))
        else:
            spec.attribute(name, value)
    return spec, pixels


class Case(unittest.TestCase):
    HEIGHT, WIDTH = 7, 9

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.random = np.random.default_rng(1)

    def noise(self, channels, height=HEIGHT, width=WIDTH):
        return self.random.random((height, width, channels), np.float32)

    def save_parts(self, name, parts):
        path = self.folder / name
        file = oiio.ImageOutput.create(str(path))
        self.assertTrue(file.open(str(path), tuple(spec for spec, _ in parts)), file.geterror())
        for index, (spec, pixels) in enumerate(parts):
            if index:
                self.assertTrue(file.open(str(path), spec, "AppendSubimage"), file.geterror())
            self.assertTrue(file.write_image(np.ascontiguousarray(pixels)), file.geterror())
        file.close()
        return path

    def save(self, name, pixels, *arguments, **options):
        return self.save_parts(name, [make_part(pixels, *arguments, **options)])

    def make_layers(self, text, prefix=""):
        """Noise by layer, and its channels' names, for text such as ":RGBA, N:XYZ, Z"."""
        layers, names = {}, []
        for item in text.split(", "):
            layer, _, letters = item.partition(":")
            stem = f"{prefix}{layer}." if layer else ""
            names += [stem + letter for letter in letters] or [layer]
            layers[layer] = self.noise(len(letters) or 1)
        return layers, names

    def save_layers(self, text, prefix="", tags=None, name="layers.exr"):
        layers, names = self.make_layers(text, prefix)
        return self.save(name, np.dstack(list(layers.values())), names, tags=tags), layers

    def probe(self, *steps, **options):
        """Runs the steps of probe.c, and sees to it that the library printed nothing."""
        words = ["-" if word is None else str(word) for step in steps for word in step]
        done = subprocess.run([sys.argv[1], *words], capture_output=True, timeout=120, **options)
        self.assertEqual((done.returncode, done.stderr.decode(errors="replace")), (0, ""))
        report = Report()
        for line in done.stdout.decode(errors="replace").split(os.linesep)[:-1]:
            report.add(*line.split("\t"))
        return report

    def read_steps(self, roles=ROLES):
        return [("read", role, self.folder / f"{role}.raw") for role in roles]

    def load(self, path, *assignments, how="open"):
        """Every pass of the file, after assignments of (role, path, layer); no step may fail."""
        assigns = [("assign", *assignment) for assignment in assignments]
        report = self.probe((how, path), *assigns, ("describe",), *self.read_steps())
        self.assertEqual(report.errors, [])
        return report

    def color(self, path):
        return self.load(path).pixels["color"]

    def refuses(self, steps, status, *words):
        errors = self.probe(*steps).errors
        self.assertEqual([code for code, _ in errors], [status], errors)
        for word in words:
            self.assertIn(str(word), errors[0][1])


def main():
    """The arguments are the probe program, then unittest's own."""
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
