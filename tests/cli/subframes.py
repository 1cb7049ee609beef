"""Series of subframes, for the tests of accumulate."""

import json

import numpy as np
from command import CommandCase
from harness import read_image


class SubframeCase(CommandCase):
    def series(self, count, pattern="s{:02}.exr", first=0, channels=3):
        pixels = np.stack([self.noise(channels) for _ in range(count)])
        return self.save_series(pixels, pattern, first), pixels

    def save_series(self, pixels, pattern="s{:02}.exr", first=0, **options):
        names = [pattern.format(first + i) for i in range(len(pixels))]
        for name, subframe in zip(names, pixels):
            self.save(name, np.float32(subframe), **options)
        return names

    def jitter(self, *flags):
        return json.loads(self.succeeds("jitter", "--json", *flags).stdout)["subframes"]

    def layers(self, name="out.exr"):
        spec, pixels = read_image(self.folder / name)
        found = {}
        for index, channel in enumerate(spec.channelnames):
            found.setdefault(channel.rpartition(".")[0], []).append(index)
        return {layer: pixels[..., indices] for layer, indices in found.items()}

    def accumulate(self, *words):
        self.succeeds("accumulate", *words, "-o", "out.exr")
        return self.layers()
