"""What the tests of the command share. Each runs in a scratch folder that holds in.exr."""

import functools
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from harness import Case, read_image

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "data/samples/studio.exr"
DENOISE = ["denoise", "in.exr", "-o", "out.exr"]
FAILURE, USAGE = 1, 2


@functools.cache
def small_render():
    """Every sixth pixel of the sample, and its channels' names."""
    spec, pixels = read_image(SAMPLE)
    return pixels[::6, ::6], list(spec.channelnames)


def layer(name):
    """One layer of in.exr, with its channels in their usual order."""
    pixels, names = small_render()
    wanted = [f"ViewLayer.{name}.{letter}" for letter in "RGBAXYZ"]
    return pixels[..., [names.index(channel) for channel in wanted if channel in names]]


def linear_to_srgb(linear):
    clipped = np.clip(linear, 0, 1)
    return np.where(clipped <= 0.0031308, 12.92 * clipped, 1.055 * clipped ** (1 / 2.4) - 0.055)


def listed_in_help(title):
    """The names under "Commands" or "Filters"."""
    text = subprocess.check_output([sys.argv[1], "--help"], text=True)
    names = re.findall(r"^  (\S+)", text.split(f"{title}:\n")[1].split("\n\n")[0], re.MULTILINE)
    assert names
    return names


class CommandCase(Case):
    def setUp(self):
        super().setUp()
        self.environment = dict(os.environ)
        self.save("in.exr", *small_render())

    def lobecl(self, *words, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.run(
            [sys.argv[1], *map(str, words)],
            cwd=self.folder,
            env=self.environment,
            encoding="utf-8",
            errors="surrogateescape",
            **options,
        )

    def succeeds(self, *words):
        done = self.lobecl(*words)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def says(self, done, *parts):
        for part in parts:
            self.assertIn(part, done.stderr)

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def fails(self, words, *parts, status=FAILURE, **options):
        """One plain line that holds the parts, and no file made, changed or lost."""
        before = self.files()
        done = self.lobecl(*words, **options)
        self.assertRegex(done.stderr, r"\Alobecl: error: [^\x00-\x1f\x7f]+\n\Z")
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertFalse(done.stdout)
        self.says(done, *parts)
        self.assertEqual([path for path, _ in before.items() ^ self.files().items()], [])
        return done.stderr

    def pixels(self, name):
        return read_image(self.folder / name)[1]

    def denoise(self, *words):
        self.succeeds("denoise", *words, "-o", "out.exr")
        return self.pixels("out.exr")

    def passes(self, *words):
        """What inspect finds for each role."""
        table = self.succeeds("inspect", *words).stdout.split("\n\n")[1]
        return dict(line.split(maxsplit=1) for line in table.splitlines()[1:])

    def differ(self, a, b):
        self.assertGreater(np.abs(a - b).max(), 1e-3)
