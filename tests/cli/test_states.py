"""Saving, resuming and merging the state of accumulate."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from harness import close, main, read_image
from subframes import SubframeCase

SAMPLING = ["--strata=4", "--pixel-filter=tent", "--order=shuffled", "--shutter-open=0.5"]
BLENDER_CHANNELS = [
    f"ViewLayer.{name}.{letter}"
    for letters, names in {
        "RGBA": ["Combined"],
        "RGB": [
            "Denoising Albedo",
            "DiffDir",
            "DiffInd",
            "DiffCol",
            "GlossCol",
            "TransCol",
            "Emit",
        ],
        "XYZ": ["Normal", "Denoising Normal", "Position"],
        "Z": ["Depth", "Roughness"],
    }.items()
    for name in names
    for letter in letters
]


def blender_subframes():
    values = np.arange(4 * 2 * 3 * len(BLENDER_CHANNELS)).reshape(4, 2, 3, -1)
    return (values * 37 % 101 + 1) / 128


class States(SubframeCase):
    def setUp(self):
        super().setUp()
        pixels = np.stack([self.noise(5) for _ in range(16)])
        pixels[pixels[..., 4] < 0.5, 4] = 1e10
        self.names = self.save_series(
            pixels, names=[*"RGBAZ"], origin=(2, 1), display=(0, 0, 20, 20)
        )

    def assert_whole(self, found):
        self.assertEqual(read_image(self.folder / "out.exr")[0].x, 2)
        expected = self.accumulate(*self.names, *SAMPLING)
        self.assertEqual(set(found), {"", "depth", "variance"})
        for name, pixels in expected.items():
            close(found[name], pixels)

    def test_resuming_needs_no_flags_and_skips_what_it_holds(self):
        self.succeeds("accumulate", self.names[0], *SAMPLING, "--state=a")  # of weight 0
        part = self.succeeds("accumulate", *self.names[5:9], "--state=a", "-o", "out.exr")
        self.says(part, "only 5 of 16")
        self.assert_whole(self.accumulate(*self.names, "--state=a"))
        self.assert_whole(self.accumulate("--state=a"))

    def test_states_merge(self):
        for i, name in enumerate("abc"):
            self.succeeds("accumulate", *self.names[i::3], *SAMPLING, "--state", name)
        self.assert_whole(self.accumulate("c", "a", "b"))
        self.assert_whole(self.accumulate("a", "b", *self.names[2::3]))
        self.fails(["accumulate", "a", "b", "-o", "x.exr"], "subframe 2 is missing")
        self.fails(["accumulate", "a", "a", "-o", "x.exr"], "added already")
        self.fails(["accumulate", "a", "--pixel-filter=box", "-o", "x.exr"], "a:", "pixel filter")
        self.fails(["accumulate", "a", "--shutter-open=0", "-o", "x.exr"], "a:", "shutter")

    def test_a_kill_loses_nothing_that_was_saved(self):
        words = ["accumulate", *self.names, *SAMPLING, "--state=a"]
        with subprocess.Popen([sys.argv[1], *words], cwd=self.folder) as process:
            while process.poll() is None and not (self.folder / "a").exists():
                pass
            process.kill()
        self.assert_whole(self.accumulate(*words[1:]))

    def test_a_bad_subframe_keeps_the_work_before_it(self):
        path = self.folder / self.names[9]
        whole = path.read_bytes()
        path.write_bytes(whole[:-50])
        self.says(self.lobecl("accumulate", *self.names, *SAMPLING, "--state=a"), "s09.exr")
        path.write_bytes(whole)
        self.assert_whole(self.accumulate(*self.names[9:], "--state=a"))

    def test_files_that_count_from_one(self):
        names, pixels = self.series(4, "n{}.exr", first=1)
        self.succeeds("accumulate", *names[:2], "--strata=2", "--state=a")
        close(self.accumulate(*names, "--state=a")[""], pixels.mean(0))
        uneven = ["--strata=2", "--shutter-open=1", "--state=b"]
        self.fails(["accumulate", *names[2:], *uneven], "n4.exr", "--first-number")
        self.succeeds("accumulate", *names[2:], *uneven, "--first-number=1")
        close(self.accumulate(*names[:2], "--state=b")[""], np.average(pixels, 0, range(4)))

    def test_a_state_serves_one_frame_and_one_numbering(self):
        self.succeeds("accumulate", *self.names[1:9], *SAMPLING, "--state=a")
        self.fails(["accumulate", *self.names, "--state=a", "--first-number=-1"], "counts from 0")
        others = self.save_series(
            [self.noise(5)] * 16, "t{}.exr", names=[*"RGBAZ"], origin=(2, 1), display=(0, 0, 20, 20)
        )
        self.fails(["accumulate", *others, "--state=a"], "t0.exr", "a state of its own")
        for other, name in zip(others, self.names):
            (self.folder / other).replace(self.folder / name)
        self.fails(["accumulate", *self.names, "--state=a"], "s01.exr", "a state of its own")

    def test_different_frames_are_refused_before_a_state_changes(self):
        cases = [("A_{}.exr", "B_{}.exr"), ("t.07.{}.exr", "t.08.{}.exr")]
        cases += [("f1/s{}.exr", "f2/s{}.exr"), ("0001/{}/c.exr", "0002/{}/c.exr")]
        for pair in "007 008", "shot_07 shot_08", "f7/rgb f8/rgb", "left right", "hall yard":
            cases.append([f"{folder}/s{{}}.exr" for folder in pair.split()])
        for index, patterns in enumerate(cases):
            a, b = f"{index}/a", f"{index}/b"
            first, second = self.save_halves(*patterns)
            self.succeeds("accumulate", *first, "--strata=2", "--state", a)
            self.succeeds("accumulate", *second, "--strata=2", "--state", b)
            for words in [a, b], [b, "--state", a], [*second, "--state", a], [*first, *second]:
                self.fails(["accumulate", *words, "-o", "x.exr"], "another frame", "--same-frame")
                if "--state" not in words:
                    close(self.accumulate(*words, "--same-frame")[""].mean(), 0.5)
            self.fails(["accumulate", second[0], "--state", a], "another frame")

    def save_halves(self, *patterns):
        """Subframes 0 and 1 under one name, and 2 and 3 under another."""
        names = [patterns[i // 2].format(i) for i in range(4)]
        for name, level in zip(names, (0.2, 0.2, 0.8, 0.8)):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            self.save(name, np.full((4, 4, 3), level, np.float32))
        return names[:2], names[2:]

    def test_one_frame_may_come_from_several_machines(self):
        first, second = self.save_halves("node1/s{}.exr", "node2/s{:03}.tif")
        self.succeeds("accumulate", *first, "--strata=2", "--state=a")
        self.succeeds("accumulate", *second, "--strata=2", "--state=b")
        close(self.accumulate("a", "b")[""].mean(), 0.5)

    def save_state_in(self, folder, indices, state):
        """Runs in the subframes' folder, and then removes it, as if it were on another machine."""
        place = self.folder / folder
        place.mkdir(parents=True)
        for i in indices:
            self.save(f"{folder}/s{i}.exr", np.full((4, 4, 3), i, np.float32))
        words = [sys.argv[1], "accumulate", *(f"s{i}.exr" for i in indices), "--strata=2", "-q"]
        subprocess.run([*words, "--state", self.folder / state], cwd=place, check=True)
        shutil.rmtree(self.folder / folder.split("/")[0])

    def test_folders_of_other_machines_differ_only_by_frame_shot_or_eye(self):
        self.save_state_in("home/ada/sh010/left/frame0007_v1", (0, 1), "a")
        for index, folder in enumerate(["mnt/job52", "mnt/shot_10/f7", "mnt/007"]):
            self.save_state_in(folder, (2, 3), f"same{index}")
            close(self.accumulate("a", f"same{index}")[""].mean(), 1.5)
        for index, folder in enumerate(["mnt/f8/beauty", "mnt/8", "mnt/sh020/f7", "mnt/right"]):
            self.save_state_in(folder, (2, 3), f"other{index}")
            self.fails(["accumulate", f"other{index}", "--state=a"], "another frame", "folders")

    def test_headers_tell_frames_apart_unless_they_count_the_subframes(self):
        def save(key, numbers):
            for i, number in enumerate(numbers):
                self.save(f"h{i}.exr", np.full((4, 4, 3), i, np.float32), tags={key: number})

        names = [f"h{i}.exr" for i in range(4)]
        for key, numbers in ("Frame", ["007", "007", "008", "008"]), ("imageCounter", [7, 7, 8, 8]):
            save(key, numbers)
            self.fails(["accumulate", *names, "-o", "x.exr"], "frames 7 and 8")
            self.succeeds("accumulate", *names[:2], "--strata=2", "--state", key)
            self.fails(["accumulate", *names[2:], "--state", key], "frames 7 and 8")
        for numbers in [7, 7, 7, 7], [28, 29, 30, 31], [7.0, 7.25, 7.5, 7.75]:
            save("frame", numbers)
            close(self.accumulate(*names)[""].mean(), 1.5)

    def test_all_subframes_give_one_view_layer(self):
        def save(*subframes):
            for i, layers in enumerate(subframes):
                pixels = np.dstack([np.full((4, 4, 3), "AB".index(k), np.float32) for k in layers])
                self.save(f"v{i}.exr", pixels, [f"{k}.Combined.{c}" for k in layers for c in "RGB"])

        names = [f"v{i}.exr" for i in range(4)]
        save("B", "AB", "B", "AB")
        close(self.accumulate(*names)[""].mean(), 1)
        save("AB", "AB", "B", "B")
        self.fails(["accumulate", *names, "-o", "x.exr"], "v2.exr: no view layer 'A'")
        self.succeeds("accumulate", *names[:2], "--strata=2", "--state=a")
        self.succeeds("accumulate", *names[2:], "--strata=2", "--state=b")
        self.fails(["accumulate", *names[2:], "--state=a"], "v2.exr: no view layer 'A'")
        self.fails(["accumulate", "b", "--state=a", "--same-frame"], "'B'", "'A'")
        self.save_series([self.noise(3)] * 4, "v{}.exr")
        self.save("v3.exr", self.noise(3), [f"specular.{c}" for c in "RGB"])
        self.fails(["accumulate", *names, "-o", "x.exr"], "specular and the main image")

    def test_a_limit_of_memory_holds_for_new_and_resumed_sums(self):
        pixels = np.stack([self.noise(3, 300, 300) for _ in range(4)])
        names = self.save_series(pixels, "m{}.exr")
        for part in names[:2], names[2:]:
            flags = "--strata=2", "--state=a", "--max-memory=1M", "-v"
            self.says(self.succeeds("accumulate", *part, *flags), "tiles of")
        close(self.accumulate("a", "--max-memory=1M")[""], pixels.mean(0))
        self.fails(["accumulate", "a", "-o", "x.exr", "--max-memory=512"], "such as 512M")

    def test_states_of_two_frames_of_one_series_are_refused(self):
        names, _ = self.series(8, "n{}.exr")
        self.succeeds("accumulate", *names[:2], "--strata=2", "--state=a")
        self.succeeds("accumulate", *names[6:], "--strata=2", "--state=b", "--first-number=4")
        self.fails(["accumulate", "b", "--state=a"], "another frame", "4 and 0")

    def test_a_subframe_lends_its_metadata(self):
        names = self.save_series([self.noise(3)] * 4, "t{}.exr", tags={"shot": "a12"})
        self.succeeds("accumulate", *names, "--strata=2", "--state=a")
        self.accumulate("a")
        self.assertEqual(read_image(self.folder / "out.exr")[0].getattribute("shot"), "a12")
        self.save(names[0], self.noise(3), tags={"shot": "b7"})
        self.says(self.succeeds("accumulate", "a", "-o", "out.exr"), "no metadata")
        self.assertIsNone(read_image(self.folder / "out.exr")[0].getattribute("shot"))
        self.accumulate("a", names[2])
        self.assertEqual(read_image(self.folder / "out.exr")[0].getattribute("shot"), "a12")

    def test_subframes_cropped_to_their_contents(self):
        for i in range(4):
            self.save(f"c{i}.exr", np.ones((1, 1 + i, 3), np.float32), display=(0, 0, 5, 1))
        self.succeeds("accumulate", "c0.exr", "c1.exr", "--strata=2", "--state=a")
        found = self.accumulate("c2.exr", "c3.exr", "--state=a")[""]
        close(found[0, :, 0], [1, 0.75, 0.5, 0.25, 0])

    def test_damage_is_found_and_other_files_are_spared(self):
        self.succeeds("accumulate", *self.names[:3], *SAMPLING, "--state=a")
        whole = (self.folder / "a").read_bytes()
        for at in [*range(12, 72, 3), 100, len(whole) // 2, len(whole) - 1]:
            (self.folder / "b").write_bytes(whole[:at] + bytes([whole[at] ^ 65]) + whole[at + 1 :])
            self.fails(["accumulate", "--state=b"], "b:", "damaged")
        for content, cause in (whole[:-1], "truncated"), (whole[:8] + b"\3" + whole[9:], "later"):
            (self.folder / "b").write_bytes(content)
            self.fails(["accumulate", "--state=b"], cause)
        self.fails(["accumulate", *self.names, "--state=in.exr"], "not an accumulator's state")
        self.fails(["accumulate", *self.names, "--state=a/a"], "a/a", "cannot write")

    def test_version_1_opens(self):
        """It holds subframes 0 to 2 of 4, each 2x1 with colour i + x and depth 5 + i."""
        self.save("s3.exr", np.float32([[[3, 3, 3, 8], [4, 4, 4, 8]]]), names=[*"RGBZ"])
        found = self.accumulate(Path(__file__).with_name("version1.state"), "s3.exr")
        close(found[""][0, :, 0], [1.5, 2.5])
        close(found["variance"][0, :, 0], [1.25 / 3] * 2)
        close(found["depth"].ravel(), [6.5, 6.5])

    def test_a_state_of_release_0_1_opens_whole_and_resumes(self):
        """It holds subframes 0 to 2 of 4, made as below. That release did not read TransCol."""
        subframes = blender_subframes()
        names = self.save_series(subframes, names=BLENDER_CHANNELS)
        expected = self.accumulate(*names)
        del expected["transmission-albedo"]
        self.assertEqual(len(expected), 12)
        old = Path(__file__).with_name("blender.state")
        self.succeeds("accumulate", names[3], "--strata=2", "--state=new")
        for inputs in (old, names[3]), (old, "new"), ("new", old):
            found = self.accumulate(*inputs, "--same-frame")
            self.assertEqual(set(found), set(expected))
            for name, pixels in expected.items():
                close(found[name], pixels)


if __name__ == "__main__":
    main()
