"""What inspect shows."""

import shutil

from command import SAMPLE, CommandCase
from harness import main


class Inspect(CommandCase):
    def test_a_blender_file(self):
        text = self.succeeds("inspect", "in.exr").stdout
        self.assertTrue(text.startswith("OpenEXR, 64x36, from Blender\n"), text)
        self.assertRegex(text, r"\n  ViewLayer.Denoising Normal +float +X,Y,Z\n")
        passes = self.passes("in.exr")
        self.assertEqual(passes["color"], "ViewLayer.Combined")
        self.assertEqual(passes["variance"], "-")
        self.assertEqual(passes["view"], "from the position pass")

    def test_flags_change_the_passes(self):
        shutil.copy(self.folder / "in.exr", self.folder / "other.exr")
        passes = self.passes("in.exr:DiffDir", "--position", "none", "--depth", "other.exr")
        self.assertEqual(passes["color"], "ViewLayer.DiffDir")
        self.assertEqual(passes["depth"], "other.exr: ViewLayer.Depth")
        self.assertEqual((passes["position"], passes["view"]), ("-", "-"))

    def test_whole_header_but_truncated_pixels(self):
        picture = self.save("a.png", self.noise(3, 40, 40), sample="uint8").read_bytes()
        for content in SAMPLE.read_bytes()[:-1], picture[:-100], b"PF 2 2 -1 " + bytes(47):
            with self.subTest(content[:4]):
                (self.folder / "cut").write_bytes(content)
                self.fails(["inspect", "cut"], "cut: truncated")


if __name__ == "__main__":
    main()
