"""Recognition of renderers' passes, and assignment by hand."""

import numpy as np
from harness import ERROR_ARGUMENT, Case, close, main, make_part

CYCLES_LIGHT = ["DiffDir", "DiffInd", "DiffCol", "GlossCol", "TransCol", "Emit", "Env"]
CYCLES_5_LIGHT = [
    *("Diffuse Direct", "Diffuse Indirect", "Diffuse Color", "Glossy Color"),
    *("Transmission Color", "Emission", "Environment"),
]
QUEUE = "FinalImageMovieRenderQueue_"

# The renderer, its header, its layers, and the layers that must add up to each role.
RENDERERS = [
    ("", {}, ":RGB, Albedo:RGB, normal:XYZ, depth:Z, roughness:Y, variance:RGB, position:XYZ",
     "color= albedo=Albedo normal=normal depth=depth roughness=roughness variance=variance "
     "position=position"),
    ("", {}, "beauty:RGB, diffuse:RGB", "color=beauty"),
    ("", {}, "color:RGB, diffuse:RGB, diffuse-albedo:RGB, specular_albedo:RGB, emission:RGB",
     "color=color albedo=diffuse-albedo+specular_albedo diffuse=diffuse emission=emission "
     "diffuse-albedo=diffuse-albedo specular-albedo=specular_albedo"),
    ("Arnold", {"arnold/version": "7"}, ":RGBA, denoise_albedo:RGB, N:XYZ, P:XYZ, Z, diffuse:RGB",
     "color= albedo=denoise_albedo normal=N position=P depth=Z diffuse=diffuse"),
    ("V-Ray", {"vrayInfo/w": "9"}, ":RGBA, diffuse:RGB, normals:XYZ, lighting:RGB, GI:RGB",
     "color= albedo=diffuse diffuse-albedo=diffuse normal=normals diffuse=lighting+GI"),
    ("pbrt", {"renderTimeSeconds": 1.0}, ":RGB, Albedo:RGB, N:XYZ, Ns:XYZ, P:XYZ, dzdx",
     "color= albedo=Albedo normal=Ns position=P"),
    ("Mitsuba", {}, ":RGB, albedo:RGB, sh_normal:XYZ, dd:T",
     "color= albedo=albedo normal=sh_normal depth=dd"),
    ("Mitsuba", {"generatedBy": "Mitsuba version 3.9.1"},
     "albedo:RGB, nn:XYZ, position:XYZ, image:RGB",
     "color=image albedo=albedo normal=nn position=position"),
    ("", {"generatedBy": "another program"}, ":RGB", "color="),
    ("", {"generatedBy": 1.0}, ":RGB", "color="),
    ("RenderMan", {}, ":RGBA, albedo:rgb, Nn:xyz, z, mse:rgb, diffuse:rgb",
     "color= albedo=albedo normal=Nn depth=z variance=mse diffuse=diffuse"),
    ("Redshift", {}, ":RGBA, DiffuseFilter:RGB, N:RGB, Z",
     "color= albedo=DiffuseFilter diffuse-albedo=DiffuseFilter normal=N depth=Z"),
    ("Karma", {}, "C:RGBA, albedo:rgb, N:xyz, depth:z, P:xyz",
     "color=C albedo=albedo normal=N depth=depth position=P"),
    ("LuxCore", {}, "RGB:RGB, ALBEDO:RGB, AVG_SHADING_NORMAL:XYZ, DEPTH:Z",
     "color=RGB albedo=ALBEDO normal=AVG_SHADING_NORMAL depth=DEPTH"),
    ("Unreal", {}, f":RGBA, FinalImageBaseColor:RGB, {QUEUE}WorldNormal:RGB, {QUEUE}WorldDepth:R",
     f"color= albedo=FinalImageBaseColor normal={QUEUE}WorldNormal depth={QUEUE}WorldDepth"),
    ("Unreal", {}, ":RGBA, PathTracerAlbedo:RGB, PathTracerMovieRenderQueue_WorldNormal:RGB",
     "color= albedo=PathTracerAlbedo normal=PathTracerMovieRenderQueue_WorldNormal"),
    ("Unreal", {}, f":RGBA, PathTracer:RGBA, PathTracerBaseColor:RGB, {QUEUE}WorldDepth:R",
     f"color=PathTracer albedo=PathTracerBaseColor depth={QUEUE}WorldDepth"),
    ("Corona", {}, ":RGBA, CShading_SourceColor:RGB, CGeometry_NormalsShading:RGB",
     "color= albedo=CShading_SourceColor normal=CGeometry_NormalsShading"),
    ("Mitsuba", {}, ":RGB, dd.y:T, nn:XYZ", "color= depth=dd.y normal=nn"),
    ("Falcor", {}, "color:RGB, albedo:RGB, guideNormal:RGB, linearZ:R, posW:RGB",
     "color=color albedo=albedo normal=guideNormal depth=linearZ position=posW"),
]  # fmt: skip


def rgb_layers(names):
    return ", ".join(f"{name}:RGB" for name in names)


class Recognition(Case):
    def test_each_renderer(self):
        for renderer, tags, text, expected in RENDERERS:
            with self.subTest(renderer=renderer, layers=text):
                path, layers = self.save_layers(text, tags=tags)
                report = self.load(path)
                sums = dict(item.split("=") for item in expected.split())
                self.assertEqual((report.renderer, set(report.passes)), (renderer, set(sums)))
                for role, names in sums.items():
                    close(report.pixels[role], sum(layers[name] for name in names.split("+")))

    def test_pbrt_variance_becomes_that_of_the_mean(self):
        tags = {"renderTimeSeconds": 1.0, "samplesPerPixel": 16}
        path, layers = self.save_layers(":RGB, Variance:RGB", tags=tags)
        for assignments in [], [("variance", None, "variance")]:
            report = self.load(path, *assignments)
            self.assertEqual(report.passes["variance"], "Variance / 16")
            close(report.pixels["variance"], layers["Variance"] / 16)

    def test_blenders_motion_points_to_both_neighbours_with_y_down(self):
        for letters in "XYZW", "RGBA":
            path, layers = self.save_layers(f"Combined:RGBA, Vector:{letters}", "ViewLayer.")
            close(self.load(path).pixels["motion"], layers["Vector"] * [1, -1, -1, 1])

    def test_other_renderers_motion_is_recognised(self):
        for tag, name in (
            ("arnold/version", "motionvector"),
            ("vrayInfo/w", "velocity"),
            ("rs/version", "MotionVectors"),
            ("husk:version", "motionvector"),
            ("unreal/build", "FinalImageMovieRenderQueue_MotionVectors"),
            ("Software", "motion"),
        ):
            with self.subTest(name):
                path, layers = self.save_layers(f":RGB, {name}:RGB", tags={tag: "1"})
                close(self.load(path).pixels["motion"], layers[name][..., :2])
        path, layers = self.save_layers("Ci:RGB, forward:XYZ, backward:XYZ")
        close(self.load(path).pixels["motion"], layers["backward"][..., :2])

    def test_other_motion_is_taken_as_it_is_and_only_by_hand(self):
        for letters, count in ("XY", 2), ("RGBA", 2), ("XYZW", 4):
            path, layers = self.save_layers(f":RGB, flow:{letters}, Z")
            self.assertNotIn("motion", self.load(path).passes)
            report = self.load(path, ("motion", None, "flow"))
            close(report.pixels["motion"], layers["flow"][..., :count])
        self.refuses([("open", path), ("assign", "motion", None, "Z")], ERROR_ARGUMENT, "needs 2")

    def test_unity_parts_and_smoothness(self):
        images = {"Albedo": self.noise(3), "Beauty": self.noise(4), "Smoothness": self.noise(3)}
        parts = [make_part(pixels, tags={"name": name}) for name, pixels in images.items()]
        report = self.load(self.save_parts("a.exr", parts))
        self.assertEqual((report.renderer, report.passes["roughness"]), ("Unity", "1 - Smoothness"))
        close(report.pixels["color"], images["Beauty"])
        close(report.pixels["albedo"], images["Albedo"])
        close(report.pixels["roughness"], 1 - images["Smoothness"][..., :1])

    def test_depths_become_distances_along_the_axis(self):
        rows, columns = np.indices((self.HEIGHT, self.WIDTH)) + 0.5
        off_axis = np.hypot(rows - self.HEIGHT / 2, columns - self.WIDTH / 2) * 2 / self.WIDTH
        depth = 0.2 + 0.7 * self.noise(1)
        rays = depth * np.hypot(1, off_axis)[..., None]
        for beauty, name, stored in (
            ("V.Combined.R V.Combined.G V.Combined.B", "V.Denoising Depth.Z", rays),
            ("R G B", "dd.y.T", rays),
            ("R G B", "CGeometry_ZDepth.R", 1 - depth),
            ("Beauty.R Beauty.G Smoothness.R", "Depth.R", 1 / depth),
        ):
            pixels = np.float32(np.dstack([self.noise(3), stored]))
            path = self.save("a.exr", pixels, [*beauty.split(), name])
            for steps in [], [("assign", "depth", None, name.rpartition(".")[0])]:
                with self.subTest(name, steps=steps):
                    report = self.probe(("open", path), *steps, ("fov", 90), *self.read_steps())
                    close(report.pixels["depth"], depth)

    def test_alpha_apart_from_the_colour(self):
        path, layers = self.save_layers("Ci:rgb, a")
        close(self.color(path), np.dstack([layers["Ci"], layers["a"]]))

    def test_roughness_in_an_alpha_channel(self):
        path, layers = self.save_layers("color:RGB, specRough:RGBA")
        close(self.load(path).pixels["roughness"], layers["specRough"][..., 3:])

    def test_spelt_out_channels(self):
        pixels = self.noise(3)
        close(self.color(self.save("a.exr", pixels, ["rgb.red", "rgb.green", "rgb.blue"])), pixels)

    def test_z_beside_x_is_no_depth(self):
        path, _ = self.save_layers(":XYZ")
        self.assertEqual(self.load(path).passes, {"color": "X,Y,Z"})


class Blender(Case):
    def test_preferred_passes_and_their_fallbacks(self):
        second = "Combined:RGBA, Denoising Normal:XYZ, Denoising Depth:Z, DiffCol:RGB, GlossCol:RGB"
        first = "Noisy Image:RGBA, Normal:XYZ, Depth:Z, Denoising Albedo:RGB, Roughness:X"
        for text, sources in (
            (f"{first}, {second}", ["Noisy Image", "Denoising Albedo", "Normal", "Depth"]),
            (
                second,
                ["Combined", "DiffCol + GlossCol", "Denoising Normal", "Denoising Depth (ray)"],
            ),
        ):
            report = self.load(self.save_layers(text, "View.001.")[0])
            self.assertEqual((report.renderer, report.logs), ("Blender", []))
            self.assertEqual(list(report.passes.values())[:4], [f"View.001.{s}" for s in sources])

    def test_denoising_normal_is_followed_only_beside_normal(self):
        path, layers = self.save_layers("Combined:RGBA, Normal:XYZ, Denoising Normal:XYZ", "View.")
        close(self.load(path).pixels["followed-normal"], layers["Denoising Normal"])
        for normal in "Normal", "Denoising Normal":
            path, _ = self.save_layers(f"Combined:RGBA, {normal}:XYZ", "View.")
            self.assertEqual(set(self.load(path).passes), {"color", "normal"})

    def test_split_light_in_one_part_and_in_many(self):
        for light in CYCLES_LIGHT, CYCLES_5_LIGHT:
            layers, names = self.make_layers(f"Combined:RGBA, {rgb_layers(light)}", "View.")
            opaque = layers["Combined"][..., 3:] > 0.5
            layers["Combined"][..., 3:][opaque] = 1
            parts = [make_part(np.dstack(list(layers.values())), names)]
            if light is CYCLES_5_LIGHT:
                parts = [
                    make_part(pixels, [n for n in names if f".{layer}." in n], tags={"name": layer})
                    for layer, pixels in layers.items()
                ]
            pixels = self.load(self.save_parts("a.exr", parts)).pixels
            direct, indirect, diffuse, glossy, glass, lamps, world = (layers[n] for n in light)
            close(pixels["diffuse"], (direct + indirect) * diffuse)
            close(pixels["albedo"], diffuse + glossy + glass)
            close(pixels["diffuse-albedo"], diffuse)
            close(pixels["specular-albedo"], glossy + glass)
            close(pixels["emission"], lamps + world * opaque)

    def test_half_of_the_diffuse_light_is_not_used(self):
        path, _ = self.save_layers("Combined:RGBA, DiffDir:RGB, DiffCol:RGB", "View.")
        self.assertNotIn("diffuse", self.load(path).passes)

    def test_first_view_layer_with_guides(self):
        path, layers = self.save_layers(
            "Composite.Combined:RGBA, Near.Combined:RGBA, Near.Depth:Z, "
            "Sky.Combined:RGBA, Sky.Depth:Z, Sky.Normal:XYZ"
        )
        report = self.load(path, ("roughness", None, "depth"))
        self.assertEqual(list(report.passes.values()), ["Near.Combined"] + ["Near.Depth"] * 2)
        close(report.pixels["color"], layers["Near.Combined"])
        report = self.load(path, ("color", None, "Sky.Combined"))
        self.assertEqual(list(report.passes.values()), ["Sky.Combined", "Sky.Normal", "Sky.Depth"])

    def test_view_layers_whose_names_differ_only_in_case_or_spaces(self):
        text = "Layer 1.Combined:RGBA, layer_1.Combined:RGBA, layer_1.Normal:XYZ"
        path, layers = self.save_layers(text)
        close(self.color(path), layers["layer_1.Combined"])
        report = self.load(path, ("color", None, "Layer 1.Combined"))
        self.assertEqual(report.passes, {"color": "Layer 1.Combined"})
        for prefixes, taken in (("Layer 1", "layer_1"), "layer_1"), (("A", "LAYER1"), "LAYER1"):
            text = ", ".join(f"{prefix}.Depth:Z" for prefix in prefixes)
            other, depths = self.save_layers(text, name="other.exr")
            close(self.load(path, ("depth", other, None)).pixels["depth"], depths[f"{taken}.Depth"])

    def test_denoising_roughness_yields_to_an_aov(self):
        for more, taken in ("", "Denoising Roughness"), (", roughness:X", "roughness"):
            path, layers = self.save_layers(f"Combined:RGBA, Denoising Roughness:X{more}", "View.")
            close(self.load(path).pixels["roughness"], layers[taken])


class Assignment(Case):
    def setUp(self):
        super().setUp()
        text = f"Combined:RGBA, Normal:XYZ, Mine:XYZ, Variance:RGB, {rgb_layers(CYCLES_LIGHT)}"
        self.path, self.layers = self.save_layers(text, "View.")

    def test_ways_to_name_a_layer_or_channel(self):
        for name in "View.Mine", "view.mine", "MINE":
            close(
                self.load(self.path, ("normal", None, name)).pixels["normal"], self.layers["Mine"]
            )
        for name in "View.Mine.Y", "mine.y":
            depth = self.load(self.path, ("depth", None, name)).pixels["depth"]
            close(depth, self.layers["Mine"][..., 1:2])
        path, layers = self.save_layers(":RGBA", name="bare.exr")
        close(self.load(path, ("depth", None, "a")).pixels["depth"], layers[""][..., 3:])

    def test_another_file_gives_its_recognised_layer(self):
        report = self.load(self.save("a.exr", self.noise(3)), ("normal", self.path, None))
        self.assertEqual(report.passes["normal"], f"{self.path}: View.Normal")
        close(report.pixels["normal"], self.layers["Normal"])

    def test_what_an_assignment_drops(self):
        everything = set(self.load(self.path).pixels)
        color = ("color", None, "Mine")
        for assignments, dropped in (
            ([("normal", None, None)], {"normal"}),
            ([color], {"diffuse", "emission", "variance"}),
            ([("diffuse", None, "DiffDir"), color], {"emission", "variance"}),
            ([("albedo", None, "Mine")], {"diffuse-albedo", "specular-albedo"}),
        ):
            self.assertEqual(everything - set(self.load(self.path, *assignments).pixels), dropped)

    def test_assignment_after_reading(self):
        reads = self.read_steps(["normal"])
        report = self.probe(("open", self.path), *reads, ("assign", "normal", None, "Mine"), *reads)
        close(report.pixels["normal"], self.layers["Mine"])

    def test_refusals(self):
        for step, words in (
            (("normal", None, "Nope"), [self.path, "'Nope'", "View.Combined, View.DiffCol"]),
            (("normal", None, "Mine.X"), [self.path, "normal needs 3 channels"]),
            (("shine", None, "Mine"), ["unknown role 'shine'"]),
        ):
            self.refuses([("open", self.path), ("assign", *step)], ERROR_ARGUMENT, *words)


if __name__ == "__main__":
    main()
