"""How outputs are stored, several inputs at once, and what a failure leaves behind."""

import re
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
from command import DENOISE, small_render
from harness import close, main
from test_layers import FAST, LayersCase, read_parts, rgb


class Storage(LayersCase):
    def stored(self, *flags):
        self.succeeds(*DENOISE, *FAST, *flags)
        [(spec, channels)] = read_parts(self.folder / "out.exr")
        return spec.getattribute("compression").partition(":")[0], channels

    def test_every_compression(self):
        self.save("in.exr", np.float32(1 + self.noise(3, 300, 21) / 10))
        usual, channels = self.stored()
        self.assertEqual(usual, "zip")
        for name in "none", "rle", "zips", "zip", "piz", "pxr24", "b44", "b44a", "dwaa", "dwab":
            with self.subTest(name):
                compression, own = self.stored("--compression", name)
                self.assertEqual(compression, name)
                close(rgb(own, ""), rgb(channels, ""), 0.02 if name[:2] in ("px", "dw") else 0)

    def test_halves_are_rounded_and_stay_finite(self):
        self.save("in.exr", np.float32(self.noise(3) * [1, 1, 1e6]))
        floats, halves = self.stored()[1], self.stored("--sample-type", "half")[1]
        for name, samples in halves.items():
            self.assertEqual(samples.dtype, np.float16)
            close(samples, np.float16(floats[name].clip(max=65504)), 0)

    def test_a_half_input_gives_the_picture_of_its_floats(self):
        pixels, names = small_render()
        expected = self.denoise("in.exr")
        for compression in "zip", "zips", "piz":
            self.save("half.exr", pixels, names, "half", tags={"compression": compression})
            close(self.denoise("half.exr"), expected, 0)

    def test_with_kept_passes_only_results_change_their_type(self):
        _, channels = self.stored("--keep-passes", "--sample-type", "half")
        halves = {name.split(".")[1] for name, each in channels.items() if each.dtype == np.float16}
        self.assertEqual(halves, {"Combined"})
        close(channels["ViewLayer.Depth.Z"], self.channels("in.exr")["ViewLayer.Depth.Z"], 0)
        self.assertEqual(self.stored("--keep-passes", "--compression", "piz")[0], "piz")
        self.assertEqual(self.changed(), {"ViewLayer.Combined"})

    def test_refusals(self):
        self.fails([*DENOISE, "--compression", "lzw"], "compression", "dwaa", "'lzw'")
        self.fails([*DENOISE, "--sample-type", "int"], "half|float", "'int'")
        self.fails(["denoise", "in.exr", "-o", "a.png", "--sample-type", "half"], "for an .exr")
        self.save_input(self.blender())
        self.fails([*DENOISE, *FAST, "--keep-passes", "--compression=dwaa"], "ruin View.Crypto")

    def test_the_manuals_job_writes_what_the_command_does(self):
        words = [Path(sys.argv[1]).with_name("job_example"), "in.exr", "job.exr"]
        printed = subprocess.check_output(words, cwd=self.folder, text=True)
        self.assertEqual(printed, "frames written: 1\n")
        expected = self.denoise("in.exr", "--quality", "fast", "--sample-type", "half")
        close(self.pixels("job.exr"), expected, 0)

    def test_verbose_gives_each_stages_time(self):
        text = self.succeeds(*DENOISE, *FAST, "-v").stderr
        found = re.search(r"(\d+) ms in all: (\d+) reading.* (\d+) filtering.* (\d+) writing", text)
        total, *stages = map(int, found.groups())
        self.assertLessEqual(sum(stages), total + 2)


class SeveralInputs(LayersCase):
    def setUp(self):
        super().setUp()
        self.save("b.tif", self.noise(3))

    def test_each_is_as_if_alone(self):
        self.succeeds("denoise", "in.exr", "b.tif", "-o", "new/er", *FAST)
        for name in "in.exr", "b.tif":
            close(self.pixels(f"new/er/{name}"), self.denoise(name, *FAST), 0)
        self.succeeds("denoise", "b.tif", "-o", "one/", *FAST)
        close(self.pixels("one/b.tif"), self.pixels("new/er/b.tif"), 0)

    def test_a_bad_file_loses_no_others(self):
        done = self.lobecl("denoise", "gone.exr", "b.tif", "-o", "out", *FAST)
        self.assertEqual(done.returncode, 1)
        self.says(done, "error: gone.exr: cannot read", "1 of 2 frames were not written: gone.exr")
        self.assertEqual([path.name for path in (self.folder / "out").iterdir()], ["b.tif"])

    def test_refusals(self):
        both = ["denoise", "in.exr", "b.tif", "-o"]
        self.fails([*both, "out.exr"], "need a folder")
        self.fails([*both, "."], "is an input")
        self.fails([*both, "out", "--temporal"], "single input")
        self.fails(["denoise", "in.exr", "./in.exr", "-o", "out"], "both be written to out/in.exr")
        (self.folder / "out").mkdir()
        (self.folder / "out/in.exr").symlink_to("../b.tif")
        self.fails([*both, "out"], "out/in.exr is an input")


class Failures(LayersCase):
    def test_no_empty_folder_is_left(self):
        (self.folder / "bad.1.exr").write_text("unfinished")
        (self.folder / "old").mkdir()
        full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))}
        self.succeeds(*DENOISE, *FAST)  # so that no kernel is compiled under that limit
        for words, options in (
            ("denoise bad.1.exr -o old/a/b/c.exr --weight-map old/d/e.exr", {}),
            ("denoise bad.#.exr -o old/a/#/c.exr", {}),
            ("denoise in.exr -f geometry --split off -o old/a/b/c.pfm", full),
            ("upsample bad.1.exr --guide in.exr -o old/a/b/c.exr", {}),
            ("accumulate in.exr --strata 2 --state old/a/b/state -o old/c/d.jpg", {}),
            ("metrics bad.1.exr in.exr --error-map old/a/b/c.exr", {}),
            ("compare in.exr --filters geometry --split off -o old/a/b", full),
        ):
            with self.subTest(words):
                self.assertEqual(self.lobecl(*words.split(), **options).returncode, 1)
                self.assertEqual(list((self.folder / "old").iterdir()), [])

    def test_one_name_for_both_outputs_in_a_new_folder(self):
        words = ["denoise", "in.exr", "-o", "a/b.exr", "--weight-map", "./a//b.exr"]
        self.fails(words, "both the output and the weight map")


if __name__ == "__main__":
    main()
