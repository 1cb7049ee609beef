"""Numbered frames."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

import numpy as np
from command import DENOISE, CommandCase, layer, small_render
from harness import main, read_image

SEQUENCE = Path(os.environ.get("LOBECL_SHARED", ".")) / "scenes/spaceship/sequence"
NUMBERS = range(8, 17)


def denoise(output, *flags):
    return ["denoise", "in.####.exr", "-o", f"{output}.##.exr", "-f", "geometry", *flags]


class Sequence(CommandCase):
    def setUp(self):
        super().setUp()
        pixels, names = small_render()
        for number in NUMBERS:
            fresh = pixels.copy()
            for index, name in enumerate(names):
                if name.startswith("ViewLayer.Combined") and name[-1] != "A":
                    fresh[..., index] = 0.5 * self.random.exponential(size=pixels.shape[:2])
            self.save(f"in.{number:04}.exr", fresh, names)

    def written(self, stem):
        return [int(path.name.split(".")[1]) for path in sorted(self.folder.glob(f"{stem}.*.exr"))]

    def same(self, first, second):
        self.assertEqual(self.written(first), self.written(second))
        for number in self.written(first):
            pair = (self.pixels(f"{stem}.{number:02}.exr") for stem in (first, second))
            np.testing.assert_array_equal(*pair)

    def test_each_frame_is_as_if_alone(self):
        done = self.succeeds(*denoise("all", "--weight-map", "map.#.pfm"))
        self.assertEqual(self.written("all"), list(NUMBERS))
        self.assertEqual(len(list(self.folder.glob("map.*.pfm"))), len(NUMBERS))
        self.assertEqual(done.stderr.count("filtered apart"), 1)
        alone = self.denoise("in.0011.exr", "-f", "geometry")
        np.testing.assert_array_equal(self.pixels("all.11.exr"), alone)
        self.succeeds(*denoise("some", "--frames", "15,9-13x2", "--frames", "9", "-d", "all"))
        self.assertEqual(self.written("some"), [9, 11, 13, 15])
        self.succeeds("denoise", "in.%04d.exr", "-o", "nuke.%02d.exr", "-f", "geometry")
        self.same("nuke", "all")
        self.succeeds(*denoise("twice", "--device", "0,0"))
        self.same("twice", "all")

    def test_bad_frames_lose_no_others(self):
        (self.folder / "in.0010.exr").unlink()
        broken = self.folder / "in.0013.exr"
        broken.write_bytes(broken.read_bytes()[:-999])
        for stem, flags in ("out", []), ("steady", ["--temporal"]):
            done = self.lobecl(*denoise(stem, "--frames", "8-16", *flags))
            self.assertEqual(done.returncode, 1)
            self.says(done, "frame 10: in.0010.exr", "frame 13: in.0013.exr", "not written: 10,13")
            self.assertEqual(self.written(stem), [8, 9, 11, 12, 14, 15, 16])

    def test_an_empty_input_is_named(self):
        (self.folder / "in.0010.exr").write_bytes(b"")
        self.says(self.succeeds(*denoise("out")), "in.0010.exr is empty")
        self.assertEqual(self.written("out"), [8, 9, *range(11, 17)])

    def test_gaps_and_unusable_neighbours_are_named(self):
        (self.folder / "in.0010.exr").rename(self.folder / "in.-001.exr")
        self.says(self.succeeds(*denoise("out")), "the first is 10", "in.-001.exr has a negative")
        (self.folder / "in.0012.exr").write_text("unfinished")
        done = self.succeeds(*denoise("near", "--temporal", "--frames=13"))
        self.says(done, "warning: frame 12: in.0012.exr", "go without it")
        self.assertNotIn("error", done.stderr)
        (self.folder / "in.0009.exr").unlink()
        self.says(self.succeeds(*denoise("lone", "--temporal", "--frames=8")), "no frame right")

    def test_layers_and_pixels_are_paired_only_where_they_mean_the_same(self):
        pixels, names = small_render()
        light = self.noise(3, *pixels.shape[:2])

        def save(number, view="ViewLayer", group="key", **window):
            spec, own = read_image(self.folder / f"in.{number:04}.exr")
            channels = [*spec.channelnames, *(f"ViewLayer.Combined_{group}.{c}" for c in "RGB")]
            channels = [name.replace("ViewLayer", view) for name in channels]
            self.save(f"lit.{number}.exr", np.dstack([own, light]), channels, **window)

        words = ["denoise", "lit.#.exr", "-o", "out.#.exr", "-f", "geometry", "--layers", "all"]
        save(8)
        alone = self.denoise("lit.8.exr", *words[4:])
        for change in {}, {"view": "Other"}, {"group": "fill"}, {"origin": (5, 0)}:
            save(9, **change)
            self.succeeds(*words, "--temporal", "--frames=8")
            self.assertEqual(np.array_equal(self.pixels("out.8.exr"), alone), bool(change), change)

    def test_a_window_that_does_not_fit_stays_on_the_host(self):
        self.succeeds(*denoise("whole", "--temporal"))
        done = self.succeeds(*denoise("part", "--temporal", "--max-memory", "3M", "--verbose"))
        self.says(done, "stay on the host")
        self.same("part", "whole")

    def test_other_frames_of_a_pass_are_spared(self):
        for number in 8, 9, 18:
            self.save(f"in_albedo.{number:04}.exr", layer("DiffCol"))
        before = self.files()
        words = ["denoise", "in.####.exr", "-o", "in_albedo.001#.exr", "--frames=8"]
        self.says(self.lobecl(*words, "--albedo", "in_albedo.####.exr"), "0018.exr is an input")
        self.assertEqual(self.files(), before)

    def test_a_frame_is_skipped_only_with_all_its_outputs(self):
        self.succeeds(*denoise("out", "--frames=8"))
        self.succeeds(*denoise("out", "--frames=8", "--skip-existing", "--weight-map", "map.#.pfm"))
        self.assertTrue((self.folder / "map.8.pfm").exists())

    def test_a_killed_run_resumes(self):
        self.succeeds(*denoise("whole", "--temporal"))
        command = denoise("out", "--temporal", "--skip-existing")
        with subprocess.Popen([sys.argv[1], *command, "-q"], cwd=self.folder) as process:
            while not self.written("out") and process.poll() is None:
                time.sleep(0.001)
            process.kill()
        first = self.folder / f"out.{self.written('out')[0]:02}.exr"
        stamp = first.stat().st_mtime_ns
        (self.folder / "out.16.exr").write_bytes(b"")
        self.says(self.succeeds(*command), "there already")
        self.assertEqual(first.stat().st_mtime_ns, stamp)
        self.same("out", "whole")

    @unittest.skipUnless(shutil.which("parallel"), "GNU parallel is not installed")
    def test_chunks_give_the_frames_of_one_run(self):
        self.succeeds(*denoise("whole", "--temporal"))
        self.differ(self.pixels("whole.11.exr"), self.denoise("in.0011.exr", "-f", "geometry"))
        command = shlex.join([sys.argv[1], *denoise("part", "--temporal", "-q", "--frames")])
        chunks = ["8-10", "11", "12-16x4", "13-15"]
        environment = self.environment | {"PARALLEL_HOME": str(self.folder)}
        subprocess.run(
            ["parallel", command, ":::", *chunks], cwd=self.folder, env=environment, check=True
        )
        self.same("part", "whole")

    def save_view_layers(self, number, layers):
        levels = {"A": 0.2, "B": 0.8}
        pixels = np.dstack([np.full((8, 8, 3), levels[name], np.float32) for name in layers])
        names = [f"{name}.Combined.{channel}" for name in layers for channel in "RGB"]
        self.save(f"v.{number}.exr", pixels, names)

    def test_a_frame_without_the_view_layer_fails_in_any_chunk(self):
        for number, layers in enumerate(["AB", "B", "AB"]):
            self.save_view_layers(number, layers)
        words = ["denoise", "v.#.exr", "-o", "out.#.exr", "-f", "geometry"]
        for flags in [], ["--frames=1"], ["--temporal"]:
            done = self.lobecl(*words, *flags)
            self.assertEqual(done.returncode, 1)
            self.says(done, "frame 1: v.1.exr: no view layer 'A'")
            self.assertEqual(self.written("out"), [0, 2])
        self.succeeds(*words, "--view-layer=B")
        self.assertAlmostEqual(self.pixels("out.2.exr").mean(), 0.8, 3)

    def test_a_slate_does_not_free_the_view_layer(self):
        self.save("v.0.exr", np.full((8, 8, 3), 0.5, np.float32))
        for number, layers in enumerate(["AB", "B", "AB"], 1):
            self.save_view_layers(number, layers)
        for flags in [], ["--frames=2"]:
            done = self.lobecl("denoise", "v.#.exr", "-o", "out.#.exr", "-f", "geometry", *flags)
            self.assertEqual(done.returncode, 1)
            self.says(done, "frame 2: v.2.exr: no view layer 'A'")
            self.assertEqual(self.written("out"), [0, 1, 3])

    def test_a_frame_without_the_beauty_fails(self):
        for number, layers in enumerate(["specular:RGB", ":RGB, specular:RGB", "specular:RGB"]):
            self.save_layers(layers, name=f"v.{number}.exr")
        for flags in [], ["--frames=0"], ["--keep-passes"]:
            done = self.lobecl("denoise", "v.#.exr", "-o", "out.#.exr", "-f", "geometry", *flags)
            self.assertEqual(done.returncode, 1)
            self.says(done, "v.0.exr: it lacks the colour")
            self.assertEqual(self.written("out"), [1])
        (self.folder / "v.1.exr").unlink()
        self.succeeds("denoise", "v.#.exr", "-o", "out.#.exr", "-f", "geometry")

    def test_a_view_layer_that_is_added_does_not_take_over(self):
        (self.folder / "v.0.exr").write_bytes(b"")
        self.save_view_layers(1, "B")
        self.save_view_layers(2, "AB")
        self.succeeds("denoise", "v.#.exr", "-o", "out.#.exr", "-f", "geometry", "--frames=2")
        self.assertAlmostEqual(self.pixels("out.2.exr").mean(), 0.8, 3)

    def test_only_the_last_mark_of_a_files_path_is_numbered(self):
        job = self.folder / "job #12"
        job.mkdir()
        names = [*"RGB", *(f"{name}.{c}" for name in ("key #2", "tint #3") for c in "RGB")]
        for number in 1, 2:
            for name in f"s#a.{number:04}", f"s.{number:04}", f"b{number:02}_%04d":
                self.save(f"job #12/{name}.exr", self.noise(9), names)
        flags = ["-f", "geometry", "--albedo", ":tint #3"]
        for stem, name in (
            ("nuke", "s.%04d.exr"),
            ("layer", "s#a.####.exr:key #2"),
            ("blender", "b##_%04d.exr"),  # within a name, ## goes before %04d
            ("take #3", "s#a.%04d.exr"),  # but one that begins a word does not
        ):
            self.succeeds("denoise", f"job #12/{name}", "-o", f"job #12/{stem}.%02d.exr", *flags)
            self.assertTrue((job / f"{stem}.02.exr").exists())
        self.fails(["denoise", "job #12/s#a.####.exr", "-o", "job #12/a.exr"], "a.exr needs a #")
        self.fails(["denoise", "job #12/typo.exr", "-o", "a.exr"], "#12/typo.exr", "No such file")

    def test_missing_folders_are_made(self):
        flags = ["-f", "geometry", "--frames=8-9", "--weight-map", "maps/##/w.pfm"]
        self.succeeds("denoise", "in.####.exr", "-o", "new/er/out.####.exr", *flags)
        for name in "new/er/out.0008.exr", "new/er/out.0009.exr", "maps/08/w.pfm", "maps/09/w.pfm":
            self.assertTrue((self.folder / name).exists(), name)

    def test_seeking_passes_costs_a_frame_the_same_in_a_crowded_folder(self):
        for number in range(1000):
            (self.folder / f"sh010_spp4.{number:04}.exr").touch()
        for number in NUMBERS:
            self.save(f"sh010_spp4.{number:04}.exr", self.noise(3))
        self.save("sh010_albedo.0016.exr", self.noise(3))
        words = ["sh010_spp4.####.exr", "-o", "out.##.exr", "-f", "distribution"]
        done = self.succeeds("denoise", *words, "--frames=8-16", "-v")
        counts = np.array(re.findall(r"listed (\d+) files.* among (\d+)", done.stderr), int)
        self.assertEqual(len(counts), len(NUMBERS))
        self.assertEqual(np.count_nonzero(counts[:, 0]), 1)
        self.assertLessEqual(counts[:, 1].max(), 3)
        flags = ["-f", "distribution", "--albedo", "sh010_albedo.0016.exr"]
        guided = self.denoise("sh010_spp4.0016.exr", *flags)
        np.testing.assert_array_equal(self.pixels("out.16.exr"), guided)

    def test_faults(self):
        for frames in "5-1", "1-", "-3-3", "1..9", "1-9x0", "":
            self.fails(denoise("out", f"--frames={frames}"), "frames: expected")
        self.fails(denoise("out", "--frames", "1-999999999"), "limit")
        self.fails(["denoise", "in.####.exr", "-o", "out.exr"], "out.exr needs a #")
        self.fails(["denoise", "no.####.exr", "-o", "out.#.exr"], "no file matches")
        self.fails(denoise("in.exr/out"), "in.exr/out.08.exr", "Not a directory")
        self.fails(["denoise", "take#/in.exr", "-o", "out.#.exr"], "needs --frames")
        self.fails(["denoise", "in.0008.exr", "-o", "out.####.exr"], "in.0008.exr has none")
        self.fails(denoise("out", "--beta", 1), "no option 'beta'")
        self.fails([*DENOISE, "--temporal"], "numbered frames")
        self.fails([*DENOISE, "--max-memory", "512"], "such as 512M")
        before = self.files()
        for output in "in.####.exr", "./in.00##.exr":
            self.fails(["denoise", "in.####.exr", "-o", output, "--skip-existing"], "of the input")
        self.fails(["denoise", "in.####.exr", "-o", "in.001#.exr", "--frames=3"], "in.0013.exr is")
        self.assertEqual(self.files(), before)

    @unittest.skipUnless(SEQUENCE.exists(), "there are no real renders under LOBECL_SHARED")
    def test_a_real_sequence_gains(self):
        exposure = json.loads((SEQUENCE / "../scene.json").read_text())["exposure"]
        means = []
        for flags in [], ["--temporal"]:
            self.succeeds(
                "denoise", SEQUENCE / "frame##.exr", "-o", "o#.exr", "--frames=6-7", *flags
            )
            words = [
                [f"o{n}.exr", SEQUENCE / f"reference0{n}.exr", "--exposure", exposure]
                for n in (6, 7)
            ]
            figures = [
                json.loads(self.succeeds("metrics", *each, "--json").stdout) for each in words
            ]
            means.append(np.mean([figure["psnr"] for figure in figures]))
        self.assertGreater(means[1] - means[0], 1.5)


class Signals(CommandCase):
    """A command that is stopped while it writes."""

    def setUp(self):
        super().setUp()
        pixels = np.float32(self.noise(3, 600, 900))
        for number in range(4):
            self.save(f"s{number}.exr", pixels)
        self.out = self.folder / "out"

    def unfinished(self):
        """The files that checking a path makes stay empty."""
        try:
            return [path for path in self.out.rglob("*.part") if path.stat().st_size]
        except FileNotFoundError:
            return []

    def interrupt(self, number, words, disposition=signal.SIG_DFL):
        """Sends the signal while a file is half written, and gives the exit status."""
        for _attempt in range(20):
            with subprocess.Popen(
                [sys.argv[1], *words, "-q"],
                cwd=self.folder,
                preexec_fn=lambda: signal.signal(number, disposition),  # noqa: PLW1509
            ) as process:
                while process.poll() is None and not self.unfinished():
                    pass
                process.send_signal(signal.SIGSTOP)
                is_writing = bool(self.unfinished())
                process.send_signal(number if is_writing else signal.SIGCONT)
                process.send_signal(signal.SIGCONT)
            if is_writing:
                return process.returncode
            (self.out / "state").unlink(missing_ok=True)
        self.fail("the command was never caught writing")

    def test_nothing_unfinished_is_left(self):
        quick = ["-f", "geometry", "--radius=1"]
        for number, words in (
            (signal.SIGINT, ["denoise", "s0.exr", "-o", "out/a.exr", *quick]),
            (signal.SIGTERM, ["denoise", "s#.exr", "-o", "out/#/a.exr", *quick]),
            (signal.SIGHUP, ["accumulate", "s0.exr", "s1.exr", "--state=out/state"]),
        ):
            with self.subTest(number.name):
                self.assertEqual(self.interrupt(number, words), -number)
                self.assertEqual(list(self.folder.rglob("*.part")), [])

    def test_an_ignored_signal_stays_ignored(self):
        words = ["accumulate", "s0.exr", "-o", "out/a.exr"]
        self.assertEqual(self.interrupt(signal.SIGHUP, words, signal.SIG_IGN), 0)
        self.assertEqual([path.name for path in self.out.iterdir()], ["a.exr"])


if __name__ == "__main__":
    main()
