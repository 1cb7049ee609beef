"""Seeded mutations of small valid files give a result or an error, and never a crash.

It finds most under LOBECL_SANITIZE. LOBECL_FUZZ_ROUNDS=50 makes a longer search.
"""

import os
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
from harness import Case, main
from PIL import Image
from test_camera import WORLD_TO_CAMERA, world_to_screen
from test_rasters import (
    COLOR_MAP,
    EXTRA,
    ORIENTATION,
    PHOTOMETRIC,
    SAMPLE_FORMAT,
    tiff_bytes,
    tiff_page,
)

ROOT = Path(__file__).resolve().parents[2]
ROUNDS = int(os.environ.get("LOBECL_FUZZ_ROUNDS", "1"))
EDGES = [0, 1, 2, 3, 4, 7, 8, 16, 24, 31, 32, 33, 64, 127, 128, 255]
WORDS = [b"\xff" * 4, bytes(4), b"\0\0\xc0\x7f", b"\0\0\x80\x7f", b"\xff\xff\xff\x7f", b"1e99"]
NAMES = "Combined|Noisy Image|DiffDir|DiffCol|Emit|Env|Vector|Normal|Depth|depth|Ci|Variance|N|Z"
NAMES += "|R|G|B|A|a|X|Y|W|T|RY|View|Other|light|specRough|_|-| |...|*|+|é|" + "long" * 15


class Fuzz(Case):
    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def mutated(self, content, span):
        """A few changes within `span` bytes of the start."""
        changed = bytearray(content)
        for _ in range(self.random.integers(1, 4)):
            at = self.random.integers(max(1, min(span, len(changed))))
            kind = self.random.integers(20)
            if kind < 8:
                changed[at : at + 1] = [self.pick(EDGES)]
            elif kind < 14:
                changed[at : at + 1] = [content[at] ^ 1 << self.random.integers(8)]
            elif kind < 18:
                changed[at : at + 4] = self.pick(WORDS)
            else:
                del changed[at : at + self.pick([1, 8, len(changed)])]
        return changed

    def run_on(self, kind, contents):
        """Whether each was accepted."""
        paths = [f"case{index}" for index in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            (self.folder / path).write_bytes(content)
        words = [Path(sys.argv[1]).resolve(), kind, "out.exr", *paths]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, timeout=300)
        lines = done.stdout.splitlines()
        if done.returncode or done.stderr:
            culprit = bytes(contents[min(len(lines), len(contents) - 1)])
            self.fail(f"{culprit[:3000].hex()}\n{done.stderr.decode(errors='replace')}")
        self.assertEqual(len(lines), len(paths), "an error has several lines")
        for line in lines:
            self.assertRegex(line, rb"^(0 |[1-7] \S.*)$")
        return [line == b"0 " for line in lines]

    def fuzz(self, kind, seeds, count=100, span=10**9):
        self.assertTrue(all(self.run_on(kind, seeds)))
        for _ in range(ROUNDS):
            mutants = [self.mutated(seed, span) for seed in seeds for _ in range(count)]
            self.assertFalse(all(self.run_on(kind, mutants)))

    def test_pfm(self):
        self.fuzz("image", [b"PF\n3 2\n-1.0\n" + bytes(72), b"Pf 2 3 2.5e0 " + bytes(24)], span=14)

    def test_radiance(self):
        self.fuzz("image", [self.save("a.hdr", self.noise(3, 2, w)).read_bytes() for w in (3, 9)])

    def test_tiff_samples(self):
        def page(samples, bits, tags):
            data = self.random.bytes(2 * ((3 * samples * bits + 7) // 8))
            return tiff_page(data, (2, 3, samples), bits, tags)

        pages = [
            page(1, 1, {PHOTOMETRIC: [0]}),
            page(1, 2, {PHOTOMETRIC: [3], COLOR_MAP: list(range(12))}),
            page(3, 12, {ORIENTATION: [6]}),
            page(5, 16, {SAMPLE_FORMAT: [2] * 5, EXTRA: [2, 0]}),
            page(1, 24, {SAMPLE_FORMAT: [3]}),
            page(4, 8, {PHOTOMETRIC: [5]}),
        ]
        seeds = [tiff_bytes(one) for one in pages] + [tiff_bytes(*pages[2:4], order=">")]
        tags = {"planarconfig": "separate", "compression": "none"}
        tiled = self.save("a.tif", self.noise(2, 3, 3), sample="uint8", tile=16, tags=tags)
        self.fuzz("image", [*seeds, tiled.read_bytes()])

    def test_exif(self):
        exif = Image.Exif()
        exif[271], exif[ORIENTATION] = "maker", 6
        Image.new("RGB", (3, 2)).save(self.folder / "a.jpg", exif=exif.tobytes())
        content = (self.folder / "a.jpg").read_bytes()
        self.fuzz("image", [content], span=80)
        self.fuzz("image", [content])

    def test_layer_names(self):
        def name():
            return ".".join(self.pick(NAMES.split("|")) for _ in range(self.random.integers(1, 3)))

        def picture():
            endings = ["", "A", "RGB", "RGBA", "XY", "XYZW"]
            layers = [(name(), self.pick(endings)) for _ in range(self.random.integers(1, 12))]
            names = {f"{layer}.{end}" for layer, ending in layers for end in ending}
            names = sorted(names | {layer for layer, ending in layers if not ending})
            return self.save("a.exr", self.noise(len(names), 2, 2), names).read_bytes()

        for _ in range(ROUNDS):
            self.assertGreater(np.mean(self.run_on("image", [picture() for _ in range(100)])), 0.8)

    def test_camera_attributes(self):
        standard = {"worldToCamera": WORLD_TO_CAMERA.T, "worldToNDC": world_to_screen(1, 1, 0.5).T}
        headers = [
            standard,
            {**standard, "renderTimeSeconds": 1.0, "samplesPerPixel": 4},
            {"arnold/version": "7", "worldToCamera": WORLD_TO_CAMERA.T, "CameraFov": 40.0},
            {"vrayInfo/w": "9", "cameraTransform": WORLD_TO_CAMERA.T, "cameraFov": 40.0},
        ]
        values = [0, -1, 1, 180, 1e-38, 3e38, np.inf, np.nan]
        for tags in headers * ROUNDS:
            content = self.save_layers(":RGB, depth:T, Variance:RGB", tags=tags)[0].read_bytes()
            places = [
                content.index(name.encode() + b"\0m44f\0") + len(name) + 10 + 4 * cell
                for name, value in tags.items()
                if np.size(value) == 16
                for cell in range(16)
            ]
            places += [content.find(b"Fov\0float\0") + 14] * 8 * (b"Fov" in content)
            mutants = [bytearray(content) for _ in range(40)]
            for mutant in mutants:
                for at in self.random.choice(places, 3):
                    mutant[at : at + 4] = struct.pack("<f", self.pick(values))
            self.assertTrue(all(self.run_on("image", mutants)))

    def test_models(self):
        self.fuzz("model", [(ROOT / "tests/cli/version1.lobecl").read_bytes()], 300, span=64)

    def test_states(self):
        self.fuzz("state", [(ROOT / "tests/cli/version1.state").read_bytes()], 500)

    def test_weight_files(self):
        self.fuzz("weight-file", [(ROOT / "data/examples/weight.cl").read_bytes()], 500)


if __name__ == "__main__":
    main()
