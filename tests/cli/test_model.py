"""Networks from files.

version1.lobecl has three levels of random weights, and every release must run it. version1.exr
holds a frame with every guide, and in the layer "expected", what data/train/network.py makes of it.
That checks how the steps are joined, which their twins cannot.
"""

import shutil
from pathlib import Path

from command import DENOISE, ROOT, CommandCase
from harness import close, main, read_image

VERSION_1 = Path(__file__).resolve().with_name("version1.lobecl")


class Model(CommandCase):
    def test_a_copy_of_a_shipped_file_equals_its_quality(self):
        for quality in "fast", "balanced", "high":
            with self.subTest(quality):
                shutil.copy(ROOT / f"data/weights/{quality}.lobecl", self.folder / "my nét")
                own = self.denoise("in.exr", "--model", "my nét")
                close(own, self.denoise("in.exr", "--quality", quality), 0)

    def test_it_overrides_the_quality_on_either_side(self):
        own = self.denoise("in.exr", "--model", VERSION_1)
        close(self.denoise("in.exr", "--quality", "fast", "--model", VERSION_1), own, 0)
        close(self.denoise("in.exr", "--model", VERSION_1, "--quality", "fast"), own, 0)

    def test_version_1_gives_what_it_always_did(self):
        frame = VERSION_1.with_suffix(".exr")
        spec, pixels = read_image(frame)
        expected = pixels[..., [spec.channelnames.index(f"expected.{c}") for c in "RGB"]]
        flags = ["--model", VERSION_1, "--followed-normal", ":followed", "--fov", "40"]
        close(self.denoise(frame, *flags), expected, 1e-4)

    def test_bad_files(self):
        self.fails([*DENOISE, "--model", "gone.lobecl"], "gone.lobecl", "No such file")
        self.fails([*DENOISE, "--model", "."], "directory")
        self.fails([*DENOISE, "--model", "in.exr"], "in.exr", "not a lobecl model")
        sound = VERSION_1.read_bytes()
        compact = (ROOT / "data/weights/balanced.lobecl").read_bytes()
        first_tag = 16 + 44 * compact[12]
        for content, cause in (
            (b"", "not a lobecl model"),
            (sound[:-2], "truncated"),
            (sound + b"\n", "too long"),
            (sound[:8] + b"\2" + sound[9:], "operation 0"),
            (sound[:8] + b"\4" + sound[9:], "version 4"),
            (sound[:12] + b"\xff" * 4 + sound[16:], "4294967295 levels"),
            (sound[:-2] + b"\xff\xff", "NaN"),
            (compact[:first_tag], "truncated"),
            (compact[:-1], "truncated"),
            (compact + b"\0", "too long"),
            (compact * 3, "too long"),
            (compact[:first_tag] + bytes([35]) + compact[first_tag + 1 :], "out of range"),
        ):
            with self.subTest(cause):
                (self.folder / "bad.lobecl").write_bytes(content)
                self.fails([*DENOISE, "--model", "bad.lobecl"], "bad.lobecl", cause)


if __name__ == "__main__":
    main()
