"""lobecl-trace as its users run it, and the shipped sample. The argument is the program."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

TRACER = sys.argv.pop(1)
SAMPLES = Path(__file__).resolve().parents[2] / "data/samples"


class Command(unittest.TestCase):
    def trace(self, arguments):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        folder = Path(scratch.name) / "out"
        command = [TRACER, *arguments.split(), "-o", folder]
        return subprocess.run(command, capture_output=True, text=True), folder

    def render(self, arguments):
        result, folder = self.trace(f"set --size 24x16 --reference 64 {arguments}")
        self.assertEqual(result.returncode, 0, result.stderr)
        return folder

    def test_a_set_has_the_documented_layout(self):
        folder = self.render("--first 10 --count 6 --samples 1,64")
        for seed in range(10, 16):
            versions = np.load(folder / f"{seed}.npy")
            reference = np.load(folder / f"{seed}.reference.npy")
            description = json.loads((folder / f"{seed}.json").read_text())
            self.assertEqual((versions.shape, versions.dtype), ((2, 29, 16, 24), np.float16))
            self.assertEqual(reference.shape, (9, 16, 24))
            self.assertTrue(np.isfinite(versions).all() and np.isfinite(reference).all())
            self.assertEqual(description["samples"], [1, 64])
            self.assertFalse(np.array_equal(versions[1, :3], reference[:3]))
            shown = (reference[:3].astype(float) * description["exposure"]).clip(0, 1)
            self.assertTrue(0.05 < shown.mean() < 0.6)
            # With one sample, a rough surface's two normals are the same one in two spaces.
            single = versions[0].astype(float)
            rough = single[13] > 0.3
            rotation = np.array(description["camera"]["camera_to_world"])[:3, :3] * [1, 1, -1]
            np.testing.assert_allclose(
                rotation @ single[6:9, rough], single[9:12, rough], atol=3e-3
            )

    def test_a_seed_gives_the_same_files_in_any_set(self):
        alone = self.render("--first 3 --samples 2-32 --versions 5")
        among = self.render("--first 2 --count 2 --samples 2-32 --versions 5")
        for name in "3.npy", "3.reference.npy", "3.json":
            self.assertEqual((alone / name).read_bytes(), (among / name).read_bytes())
        counts = json.loads((alone / "3.json").read_text())["samples"]
        self.assertTrue(len(counts) == 5 and 2 <= min(counts) < max(counts) <= 32)

    def test_crops_lie_in_their_frames_and_their_rays_meet_flat_surfaces(self):
        folder = self.render("--count 12 --samples 1 --frame 200-2000")
        flat, places, kinds = [], set(), set()
        for seed in range(12):
            passes = np.load(folder / f"{seed}.npy")[0].astype(float)
            facts = json.loads((folder / f"{seed}.json").read_text())
            (width, height), rays = facts["frame"], np.array(facts["rays"])
            self.assertTrue(200 <= width <= 2000)
            local = rays @ np.array(facts["camera"]["camera_to_world"])[:3, :3]
            step = 2 * np.tan(np.radians(facts["camera"]["fov_x_deg"]) / 2) / width
            np.testing.assert_allclose(local[1:], [[step, 0, 0], [0, -step, 0]], atol=1e-6)
            corner = local[0, :2] / [step, -step] + [(width - 1) / 2, (height - 1) / 2]
            np.testing.assert_allclose(corner, corner.round(), atol=0.02)
            self.assertTrue(0 <= corner[0].round() <= width - 24)
            self.assertTrue(0 <= corner[1].round() <= height - 16)
            places.add(tuple(corner.round()))
            kinds.add(facts["kind"])
            self.assertGreater((passes[12] > 0).mean(), 0.1)
            shown = np.load(folder / f"{seed}.reference.npy")[:3].astype(float) * facts["exposure"]
            self.assertGreater(shown.mean(), 0.001)
            # On one plane, the points that the rays reach are level along its normal.
            normal = passes[9:12, 0, 0]
            on_plane = np.abs(passes[9:12] - normal[:, None, None]).max(0) < 1e-3
            if normal.any() and on_plane.mean() > 0.5 and not facts["camera"]["lens_radius"]:
                y, x = np.nonzero(on_plane)
                depth = passes[12, y, x]
                points = (rays[0] + np.outer(x, rays[1]) + np.outer(y, rays[2])).T * depth
                levels = normal @ points
                flat.append(np.median(np.abs(levels - np.median(levels))) / depth.mean())
        self.assertTrue(len(flat) >= 2 and np.median(flat) < 5e-4, flat)
        self.assertEqual(len(places), 12)
        self.assertLessEqual({"room", "roughness"}, kinds)

    def test_the_vectors_of_a_clip_lead_to_the_same_surfaces(self):
        words = "set --count 8 --length 3 --references 2 --size 48x40 --samples 8 --reference 8"
        result, folder = self.trace(words)
        self.assertEqual(result.returncode, 0, result.stderr)
        y, x = np.mgrid[:40, :48]
        errors = np.zeros((2, 3))  # to each side: by the vectors, by none, and by them mirrored
        for seed in range(8):
            frames, vectors = (np.load(folder / f"{seed}{end}.npy") for end in ("", ".motion"))
            self.assertEqual((frames.shape, vectors.shape), ((3, 29, 40, 48), (3, 4, 40, 48)))
            self.assertEqual(np.load(folder / f"{seed}.reference1.npy").shape, (9, 40, 48))
            self.assertEqual(json.loads((folder / f"{seed}.json").read_text())["samples"], [8] * 3)
            self.assertFalse(np.array_equal(frames[0, :3], frames[1, :3]))
            guides = frames[:, [3, 4, 5, 9, 10, 11]].astype(float)
            for side, (across, down) in enumerate(vectors[1].reshape(2, 2, 40, 48)):
                length = np.hypot(across, down)
                counts = (length > 1) & (length < np.min([x, 47 - x, y, 39 - y], 0))
                for trial, scale in enumerate((1, 0, -1)):
                    column = np.rint(x + scale * across)[counts].astype(int)
                    row = np.rint(y + scale * down)[counts].astype(int)
                    change = guides[2 * side][:, row, column] - guides[1][:, counts]
                    errors[side, trial] += (change**2).sum()
        self.assertLess((errors[:, :1] / errors[:, 1:]).max(), 0.5, errors)

    def test_a_set_stops_when_its_time_is_up(self):
        folder = self.render("--count 1000000 --seconds 1")
        self.assertEqual(len(list(folder.iterdir())), 3 * len(list(folder.glob("*.json"))))
        self.assertTrue((folder / "0.json").exists())

    def test_bad_arguments_get_one_line_and_no_files(self):
        for arguments, cause in {
            "": "command",
            "set --size 12": "--size",
            "set --size 0x4": "--size",
            "set --samples 64-4": "--samples",
            "set --samples 4,": "--samples",
            "set --samples 4,8 --versions 3": "--versions",
            "set --frame 64-256": "--frame",
            "set --frame 900-300": "--frame",
            "set --frame 900": "--frame",
            "studio --frame 900-1000": "--frame",
            "set --length 65": "--length",
            "set --length 3 --samples 4,8": "--length",
            "set --length 3 --references 3": "--references",
            "set --references 2": "--references",
            "set --seconds 0": "--seconds",
            "set --count 0": "--count",
            "set --device tpu": "--device",
            "set --colour": "--colour",
        }.items():
            result, folder = self.trace(arguments)
            self.assertEqual(result.returncode, 1)
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stderr.count("\n"), 1)
            self.assertFalse(folder.exists())


class Sample(unittest.TestCase):
    def setUp(self):
        self.image = oiio.ImageBuf(str(SAMPLES / "studio.exr"))

    def layer(self, name, letters="RGB"):
        names = self.image.spec().channelnames
        indices = [names.index(f"ViewLayer.{name}.{letter}") for letter in letters]
        return self.image.get_pixels(oiio.FLOAT)[..., indices]

    def test_layers_add_up_as_blenders_do(self):
        total = self.layer("Emit") + sum(
            (self.layer(lobe + "Dir") + self.layer(lobe + "Ind")) * self.layer(lobe + "Col")
            for lobe in ("Diff", "Gloss", "Trans")
        )
        np.testing.assert_allclose(total, self.layer("Combined"), rtol=0.02, atol=1e-3)

    def test_the_floor_lies_at_height_zero(self):
        np.testing.assert_allclose(self.layer("Position", "Z")[-1], 0, atol=0.005)

    def test_the_reference_has_the_same_energy(self):
        reference = oiio.ImageBuf(str(SAMPLES / "studio.reference.exr")).get_pixels(oiio.FLOAT)
        self.assertAlmostEqual(self.layer("Combined").mean() / reference.mean(), 1, delta=0.02)


if __name__ == "__main__":
    unittest.main()
