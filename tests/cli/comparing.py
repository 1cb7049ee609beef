"""What the tests of lobecl compare share."""

import json

from command import ROOT, CommandCase
from harness import read_image

HOSTILE = "=1+1,\"q\" <img src=x onerror=document.title='broken'><!--<script>é"
COMPARE = ["compare", "in.exr", "-o", "out"]


class CompareCase(CommandCase):
    def setUp(self):
        super().setUp()
        self.reference = read_image(ROOT / "data/samples/studio.reference.exr")[1][::6, ::6]
        self.save("reference.exr", self.reference)

    def results(self):
        return json.loads((self.folder / "out/results.json").read_text(encoding="utf-8"))

    def metrics(self, *words):
        return json.loads(self.succeeds("metrics", *words, "--json").stdout)

    def save_sequence(self, numbers):
        """Frames in.N.exr, which are the reference with noise of their own."""
        for number in numbers:
            noise = self.random.gamma(4, 1 / 4, self.reference.shape)
            self.save(f"in.{number}.exr", (self.reference * noise).astype("f4"))

    def compare(self, *words):
        self.succeeds("compare", *words, "-o", "out", "--runs", 1)
        return self.results()
