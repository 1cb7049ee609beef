"""The generator of furnished scenes, from small mock packages of assets to its tiles."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

import numpy as np

SCRIPTS = Path(__file__).resolve().parents[2] / "data/scenes/furnished"
sys.path.insert(0, str(SCRIPTS))
try:
    import drjit as dr
    import mitsuba as mi
    import tinyobjloader  # noqa: F401
    from compose import KINDS, compose
    from library import Library
    from PIL import Image
    from render import OLDEST_LLVM
    from stage import SKIES
except ModuleNotFoundError as error:
    print(f"Skipped: the furnished scenes need the module {error.name}.")
    sys.exit(77)

TETRAHEDRON = """mtllib model.mtl
v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1
usemtl wood\nf 1 3 2\nf 1 2 4\nf 1 4 3
usemtl chrome\nf 2 3 4
"""
MATERIALS = "newmtl wood\nmap_Kd wood_stone_fabric.jpg\nnewmtl chrome\nKd 0.5 0.5 0.5\n"
INTERIOR, CUTOUT = 3, 35  # seeds


def write_packages(root):
    """One model in three sizes, whose name and category answer every search."""
    share = root / "usr/share"
    furniture, photographs = share / "sweethome3d/furniture", share / "backgrounds"
    skies = share / "blender/datafiles/studiolights/world"
    for folder in furniture, photographs, skies:
        folder.mkdir(parents=True)

    Image.new("RGB", (8, 8), (150, 150, 150)).save(photographs / "grey_by_nobody.jpg")
    Image.new("RGB", (8, 8), (180, 130, 90)).save(root / "wood.jpg")
    for name in SKIES:
        mi.Bitmap(np.ones((512, 1024, 3), np.float16)).write(str(skies / f"{name}.exr"))
    entry = {
        "name": "Door plant cat table",
        "category": "Living Kitchen Bedroom Bathroom Office Characters Doors Vehicles Exterior",
        "model": "/model.obj",
    }
    catalogue = "".join(
        f"{key}#{size}={value}\n"
        for size in (20, 80, 150)
        for key, value in {**entry, "width": size, "height": size, "depth": size}.items()
    )
    with zipfile.ZipFile(furniture / "Mock.sh3f", "w") as archive:
        archive.writestr("PluginFurnitureCatalog.properties", catalogue)
        archive.writestr("model.obj", TETRAHEDRON)
        archive.writestr("model.mtl", MATERIALS)
        archive.write(root / "wood.jpg", "wood_stone_fabric.jpg")


def run(script, *arguments):
    command = [sys.executable, "-B", SCRIPTS / script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


class Furnished(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name)
        os.environ["HOME"] = scratch.name  # Dr.Jit caches its kernels there
        mi.set_variant("scalar_rgb")
        write_packages(cls.scratch)
        cls.assets = cls.scratch / "assets"
        result = run("assets.py", "--root", cls.scratch, "-o", cls.assets)
        assert result.returncode == 0, result.stderr
        cls.library = Library(cls.assets)

    def render(self, name, seed):
        if dr.detail.llvm_version()[0] < OLDEST_LLVM:
            self.skipTest(f"rendering needs libLLVM {OLDEST_LLVM} or later in DRJIT_LIBLLVM_PATH")
        folder = self.scratch / name
        options = f"--first {seed} --count 1 --tiles 3 --side 32 --reference 64 --threads 1"
        result = run("render.py", self.assets, "-o", folder, *options.split())
        self.assertEqual(result.returncode, 0, result.stderr)
        return [
            (
                json.loads(path.read_text()),
                np.load(path.with_suffix(".npy")),
                np.load(path.with_suffix(".reference.npy")),
            )
            for path in sorted(folder.glob("*.json"))
        ]

    def test_a_packed_model_keeps_its_size_and_materials(self):
        parts = list(self.library.parts(self.library.models[1]))
        faces = {material["name"]: len(mesh.faces) for material, mesh in parts}
        self.assertEqual(faces, {"wood": 3, "chrome": 1})
        points = np.concatenate([mesh.points for _, mesh in parts])
        np.testing.assert_allclose(points.min(0), [-0.4, 0, -0.4])
        np.testing.assert_allclose(points.max(0), [0.4, 0.8, 0.4])

    def test_a_seed_decides_a_scene_of_each_kind(self):
        def geometry(stage):
            meshes = itertools.chain(*stage.surfaces.values())
            return np.concatenate([*(mesh.points for mesh in meshes), [stage.cameras[0].position]])

        kinds = set()
        for seed in (0, 2, 5, 8, 10, 13, 16, 24, 27, 35, 40, 43):
            stage = compose(self.library, seed)
            kinds.add(stage.kind)
            points = geometry(stage)
            self.assertTrue(np.array_equal(points, geometry(compose(self.library, seed))), seed)
            self.assertFalse(np.array_equal(points, geometry(compose(self.library, seed + 100))))
        self.assertEqual(kinds, set(KINDS))

    def test_tiles_have_the_documented_layout_and_repeat(self):
        tiles, again = self.render("first", INTERIOR), self.render("again", INTERIOR)
        self.assertEqual([tile[0]["samples"] for tile in tiles], [t[0]["samples"] for t in again])
        for (facts, versions, reference), (_, repeated, _) in zip(tiles, again):
            self.assertEqual(facts["planes"], ["color", "albedo", "normal", "depth", "emission"])
            self.assertEqual((facts["scene"], facts["kind"]), (INTERIOR, "interior"))
            self.assertGreater(facts["exposure"], 0)
            self.assertEqual((versions.shape, versions.dtype), ((4, 13, 32, 32), np.float16))
            self.assertEqual((reference.shape, reference.dtype), ((13, 32, 32), np.float16))
            self.assertTrue(np.isfinite(versions).all() and np.isfinite(reference).all())
            # Threads add the samples in any order, which may change the last bit.
            np.testing.assert_allclose(versions, repeated, rtol=2e-3, atol=1e-5)
            errors = abs(versions[:, :3].astype(float) - reference[:3]).mean((1, 2, 3))
            self.assertLess(0, errors[-1])
            self.assertLess(errors[-1], errors[0])

    def test_a_transparent_film_is_black_around_the_model(self):
        pixels = np.hstack([tile[2].reshape(13, -1) for tile in self.render("cutout", CUTOUT)])
        missed = pixels[9] == 0
        self.assertTrue(missed.any() and pixels[:3, ~missed].any())
        self.assertFalse(pixels[:, missed].any())

    def test_missing_inputs_are_explained(self):
        empty = self.scratch / "empty"
        for result, advice in (
            (run("assets.py", "--root", empty, "-o", empty), "sweethome3d-furniture"),
            (run("render.py", empty, "-o", empty), "assets.py"),
        ):
            self.assertEqual(result.returncode, 2)
            self.assertIn(advice, result.stderr)


if __name__ == "__main__":
    unittest.main(verbosity=2)
