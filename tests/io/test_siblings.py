"""Passes in files beside the input, and what their values mean."""

import numpy as np
from harness import ERROR_ARGUMENT, Case, close, main

# The main file, the files that hold its passes, and files that do not.
LAYOUTS = [
    ("beauty.exr", "albedo=beauty_albedo.exr normal=normal.exr", "albedo.exr diffuse.exr"),
    ("shot.0001.exr", "normal=shot_normal.0001.exr depth=shot.0001.Z.exr",
     "shot_albedo.0002.exr shot_albedo.exr albedo.0001.exr shot2_albedo.0001.exr albedo.exr"),
    ("x.tif", "albedo=x.albedo.tif", "x.albedo.png xz.tif x_normal_map.tif x.depth.txt"),
    ("x.hdr.tif", "albedo=x.alb.tif normal=x.nrm.tif", "y.depth.tif"),
    ("beauty_0.exr", "normal=normal_0.exr position=position_0.exr", "depth_10.exr ID_0.exr"),
    ("RGBA.png", "albedo=albedo.png normal=N.png", "reference.png"),
    ("spp4.png", "albedo=albedo.png", "spp16.png"),
    ("Image0007.exr", "normal=Normal0007.exr", "Depth0017.exr"),
    ("a.beauty.3.exr", "albedo=a.DiffuseFilter.3.exr diffuse-albedo=a.DiffuseFilter.3.exr",
     "b.N.3.exr"),
    ("s.FinalImage.1.exr", "normal=s.FinalImageMovieRenderQueue_WorldNormal.1.exr", "s.N.2.exr"),
    ("M.PathTracer.color.0.exr", "normal=M.PathTracer.guideNormal.0.exr", "M.color.0.exr"),
    ("Image1.exr", "albedo=DiffCol1.exr diffuse-albedo=DiffCol1.exr", "DiffCol2.exr"),
    ("v.RGB_color.1.exr", "normal=v.VRayNormals.1.exr", "w.VRayDiffuseFilter.1.exr"),
    ("photo.png", "", "albedo.png normal.png normal_photo.png"),
]  # fmt: skip


class Siblings(Case):
    def find(self, name, others, *steps):
        finds = ("find", "|".join(str(self.folder / other) for other in [name, *others]))
        report = self.probe(
            ("open", self.folder / name), *steps, finds, ("describe",), *self.read_steps()
        )
        self.assertEqual(report.errors, [])
        return report

    def test_layouts(self):
        for name, passes, strangers in LAYOUTS:
            expected = dict(item.split("=") for item in passes.split())
            others = [*strangers.split(), *expected.values()]
            for file in name, *others:
                if not file.endswith(".txt"):
                    self.save(file, self.noise(3))
            for listing in others, others[::-1]:
                with self.subTest(name):
                    report = self.find(name, listing)
                    found = {role: text.split(": ")[0] for role, text in report.passes.items()}
                    del found["color"]
                    paths = {role: str(self.folder / file) for role, file in expected.items()}
                    self.assertEqual((found, report.logs), (paths, []))

    def test_a_files_name_tells_its_encoding(self):
        gloss = self.noise(1)
        self.save("a.exr", self.noise(3))
        self.save("a_glossiness.exr", gloss)
        close(self.find("a.exr", ["a_glossiness.exr"]).pixels["roughness"], 1 - gloss)

    def test_recognised_and_dropped_passes_stand(self):
        _, layers = self.save_layers(":RGB, albedo:RGB", name="a.exr")
        others = [self.save(f"a_{role}.exr", self.noise(3)) for role in ("albedo", "normal")]
        report = self.find("a.exr", others, ("assign", "normal", None, None))
        self.assertEqual(set(report.passes), {"color", "albedo"})
        close(report.pixels["albedo"], layers["albedo"])

    def test_a_misfit_is_left_out_with_a_warning(self):
        self.save("a.exr", self.noise(3))
        self.save("a_albedo.exr", self.noise(3, 4, 4))
        (self.folder / "a_normal.exr").write_text("no image")
        report = self.find("a.exr", ["a_albedo.exr", "a_normal.exr"])
        self.assertEqual(list(report.passes), ["color"])
        self.assertEqual([level for level, _ in report.logs], [0, 0])
        self.assertIn("albedo is 4x4", report.logs[0][1])


class Encodings(Case):
    def decoded(self, role, encoding, stored):
        path = self.save("a.exr", np.dstack([self.noise(3), stored]), ["R", "G", "B", role])
        steps = ("open", path), ("encoding", role, encoding), *self.read_steps([role])
        return self.probe(*steps).pixels[role]

    def test_depth_buffers_and_their_background(self):
        depth = 2 + 8 * self.noise(1)
        near, surface = 0.5, self.noise(1) > 0.3
        for encoding, stored, far, expected in (
            ("ndc", 1 - near / depth, 1, depth / near),
            ("reversed-ndc", near / depth, 0, depth / near),
            ("inverted", 1 - depth / 16, 0, depth / 16),
        ):
            decoded = self.decoded("depth", encoding, np.float32(np.where(surface, stored, far)))
            close(decoded, expected * surface, 1e-5)

    def test_roughness(self):
        roughness = self.noise(1)
        close(self.decoded("roughness", "squared", roughness**2), roughness)
        close(self.decoded("roughness", "glossiness", 1 - roughness), roughness)

    def test_a_wall_of_ray_lengths_becomes_flat(self):
        rows, columns = np.indices((self.HEIGHT, self.WIDTH)) + 0.5
        slope = np.hypot(columns - self.WIDTH / 2, rows - self.HEIGHT / 2) * 2 / self.WIDTH
        rays = np.float32(5 * np.hypot(1, slope))
        rays[0, :2] = 0, 1e10
        path = self.save("a.exr", np.dstack([self.noise(3), rays]), ["R", "G", "B", "depth.T"])
        self.assertEqual(self.load(path).passes["depth"], "depth.T (ray)")
        depth = self.probe(("open", path), ("fov", 90), *self.read_steps(["depth"])).pixels["depth"]
        close(depth.ravel(), [0, 1e10] + [5] * (rays.size - 2))

    def test_bad_names(self):
        path, _ = self.save_layers(":RGB, Z")
        self.refuses([("open", path), ("encoding", "depth", "log")], ERROR_ARGUMENT, "planar, ray")
        self.refuses([("open", path), ("encoding", "color", "ray")], ERROR_ARGUMENT, "no choice")


if __name__ == "__main__":
    main()
