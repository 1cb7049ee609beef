"""lobecl compare: its figures, sweeps and presets."""

import csv
import json
import shlex
import shutil

from command import DENOISE, ROOT, small_render
from comparing import COMPARE, HOSTILE, CompareCase
from harness import close, main

METRICS = "psnr", "ssim", "relmse", "flip", "energy", "hdrflip"
JUDGED = [*COMPARE, "--reference", "reference.exr"]


class Compare(CompareCase):
    def table(self):
        with (self.folder / "out/results.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def test_figures_are_those_of_denoise_and_metrics(self):
        self.succeeds(*DENOISE, "-f", "lobe", "--beta", 3, "--kappa", 50)
        flags = ["--filters", "geometry,lobe:beta=3", "--beta", 9, "--kappa", 50, "--exposure", 2]
        results = self.compare("in.exr", "-r", "reference.exr", *flags, "--also", "mine=out.exr")
        rows = {row["filter"]: row for row in results["results"]}
        self.assertEqual(list(rows), ["input", "geometry", "lobe:beta=3", "mine"])
        for name, file in ("input", "in.exr"), ("lobe:beta=3", "out.exr"), ("mine", "out.exr"):
            for key, value in self.metrics(file, "reference.exr", "--exposure", 2).items():
                self.assertAlmostEqual(rows[name][key], value, delta=2e-3)
        self.assertGreater(rows["geometry"]["total_ms"], rows["geometry"]["device_ms"])
        first = [
            "scene",
            "filter",
            "kind",
            "options",
            *METRICS[:5],
            "device_ms",
            "total_ms",
            "note",
        ]
        self.assertEqual(list(self.table()[0])[:12], first)
        for row in self.table():
            self.assertAlmostEqual(float(row["flip"]), rows[row["filter"]]["flip"], places=6)
        parameters = results["filters"][1]["parameters"]
        self.assertEqual([parameters[key] for key in ("beta", "kappa", "lobe")], [3, 50, "sg"])
        for key in "device", "driver":
            self.assertIn(results[key], self.succeeds("devices").stdout)

    def test_the_qualities_are_in_the_default_set(self):
        for name in "fast", "high":
            self.fails([*COMPARE, "--filters", f"all,{name}"], f"{name} is given twice")
        self.succeeds(*DENOISE, "--quality", "fast")
        results = self.compare("in.exr", "-r", "reference.exr", "--filters=fast", "--quality=high")
        expected = self.metrics("out.exr", "reference.exr")["psnr"]
        self.assertAlmostEqual(results["results"][1]["psnr"], expected, delta=2e-3)

    def test_labels_name_the_filters_and_their_warnings(self):
        filters = "--filters=gaussian:strength=1:label=Our blur,geometry"
        done = self.succeeds(*COMPARE, filters, "--strength=9", "--normal=none", "--runs=2")
        self.assertEqual(done.stderr.count("geometry on in.exr: without"), 1, done.stderr)
        self.assertNotIn("warning: the result", done.stderr)
        _, blur, geometry = self.results()["results"]
        self.assertEqual((blur["filter"], blur["options"]), ("Our blur", {"strength": 1}))
        self.assertNotIn("warnings", blur)
        self.assertIn("normal", geometry["warnings"][0])
        self.fails([*COMPARE, "--filters=tv:label=a,gaussian:label=a"], "a is given twice")
        self.fails([*COMPARE, "--filters=tv:label=reference"], "label", "'reference'")

    def test_names_stay_text_and_the_command_repeats_the_run(self):
        shutil.copy(self.folder / "in.exr", self.folder / f"{HOSTILE}.exr")
        flags = ["-r", "reference.exr", "--filters", "gaussian", "--also", "@it's=in.exr"]
        first = self.compare(f"{HOSTILE}.exr", *flags)
        self.assertEqual({row["scene"] for row in self.table()}, {f"'{HOSTILE}.exr"})
        self.assertEqual(self.table()[-1]["filter"], "'@it's")
        self.assertNotIn("<img", (self.folder / "out/index.html").read_text(encoding="utf-8"))
        shutil.rmtree(self.folder / "out")
        self.succeeds(*shlex.split(first["command"])[1:])
        self.assertEqual(self.results()["results"][1]["psnr"], first["results"][1]["psnr"])

    def test_a_name_that_is_not_utf8(self):
        shutil.copy(self.folder / "in.exr", self.folder / "caf\udce9.exr")
        results = self.compare("caf\udce9.exr", "--filters", "gaussian")
        self.assertEqual(results["scenes"][0]["name"], "caf\ufffd.exr")

    def test_a_folder_of_scenes(self):
        for name, exposure in ("b", 4), ("a", 0.5):
            folder = self.folder / "scenes" / name
            folder.mkdir(parents=True)
            for file in "spp16.exr", "spp4.exr", "other_spp4.exr", "other_spp16.exr":
                shutil.copy(self.folder / "in.exr", folder / file)
            shutil.copy(self.folder / "reference.exr", folder)
            (folder / "._spp4.exr").write_text("macOS")
            (folder / "scene.json").write_text(json.dumps({"exposure": exposure}))
        results = self.compare("scenes", "--filters", "gaussian", "--also", "x=other_{input}.exr")
        names = [(scene["name"], scene["exposure"]) for scene in results["scenes"]]
        self.assertEqual(names, [("a/spp4", 0.5), ("a/spp16", 0.5), ("b/spp4", 4), ("b/spp16", 4)])
        each = [self.metrics("in.exr", "reference.exr", "--exposure", x)["psnr"] for x in (0.5, 4)]
        self.assertAlmostEqual(results["means"][0]["psnr"], sum(each) / 2)
        self.assertEqual(
            len(self.compare("scenes/a", "--filters=tv", "--inputs=spp4*")["scenes"]), 1
        )
        self.fails(["compare", "scenes", "-o", "out", "--also", "x=in.exr"], "{scene}")
        self.fails(["compare", "scenes", "-o", "out", "--inputs", "noisy*"], "noisy*")

    def test_without_a_reference_or_a_filters_passes(self):
        done = self.succeeds(*COMPARE, "--filters", "lobe,geometry", "--roughness", "none")
        self.says(done, "lobe is left out", "roughness")
        _, lobe, geometry = self.results()["results"]
        self.assertIn("roughness", lobe["note"])
        self.assertEqual([key for key in METRICS if key in geometry], [])
        self.assertGreater(geometry["device_ms"], 0)

    def test_an_input_with_nan_is_still_compared(self):
        pixels, names = small_render()
        pixels = pixels.copy()
        pixels[3, 3] = float("nan")
        self.save("in.exr", pixels, names)
        noisy, clean = self.compare("in.exr", "-r", "reference.exr", "--filters=geometry")[
            "results"
        ]
        self.assertIn("NaN", noisy["note"])
        self.assertIn("psnr", clean)

    def test_a_sweep_saves_its_best_setting(self):
        flags = ["--filters", "geometry,lobe", "--sweep", "beta=0,2,50", "--sweep", "kappa=1,100"]
        results = self.compare("in.exr", "-r", "reference.exr", *flags, "--best-by", "flip")
        (sweep,) = results["sweeps"]
        self.assertEqual(len({round(point["flip"], 6) for point in sweep["settings"]}), 5)
        best = min(sweep["settings"], key=lambda point: point["flip"])
        self.assertEqual(sweep["best"], best)
        usual, tuned = results["results"][-2:]
        self.assertEqual((usual["filter"], usual["options"]), ("lobe", {}))
        self.assertEqual(
            tuned["filter"], "lobe:beta={beta}:kappa={kappa}".format(**best["options"])
        )
        self.assertEqual(tuned["flip"], best["flip"])
        self.assertEqual(sum(row["kind"] == "sweep" for row in self.table()), 6)
        given = [f"--{key}={value}" for key, value in best["options"].items()]
        expected = self.denoise("in.exr", "-f", "lobe", *given)
        close(self.denoise("in.exr", "--preset", "out/preset.json"), expected)
        self.differ(self.denoise("in.exr", "--preset", "out/preset.json", "--beta", 900), expected)
        self.fails([*DENOISE, "--preset", "out/preset.json", "-f", "tv"], "lobe filter, not tv")
        again = [*JUDGED, "--filters", "out/preset.json", "--sweep", "beta=1"]
        self.fails(again, "is an input")

    def test_a_sweep_of_a_weight_file_and_a_filter(self):
        shutil.copy(ROOT / "data/examples/weight.cl", self.folder / "my.cl")
        flags = ["--filters=gaussian", "--weight-file=my.cl", "--sweep=tolerance=1,8,strength=1,2"]
        results = self.compare("in.exr", "-r", "reference.exr", *flags)
        self.assertIn("PARAMETER", results["filters"][1]["source"])
        for sweep in results["sweeps"]:
            self.succeeds(*DENOISE, "--preset", f"out/{sweep['preset']}")
            found = self.metrics("out.exr", "reference.exr")["psnr"]
            self.assertAlmostEqual(found, sweep["best"]["psnr"], delta=2e-3)

    def test_underscores_are_hyphens_and_fixed_options_are_not_swept(self):
        weight = f"{ROOT}/data/examples/weight.cl"
        flags = [f"--filters=geometry,{weight},{weight}:sigma_normal=3", "--sweep=sigma_normal=1,2"]
        results = self.compare("in.exr", "-r", "reference.exr", *flags, "--sigma-normal", 0.5)
        self.assertEqual([sweep["filter"] for sweep in results["sweeps"]], ["geometry", weight])
        given = [item["parameters"]["sigma_normal"] for item in results["filters"][1:3]]
        self.assertEqual(given, [0.5, 3])

    def test_a_filter_that_misses_a_scene_does_not_win(self):
        for name in "a", "b":
            (self.folder / name).mkdir()
            shutil.copy(self.folder / "reference.exr", self.folder / name)
        shutil.copy(self.folder / "in.exr", self.folder / "a/spp1.exr")
        self.save("b/spp1.exr", self.noise(3, 36, 64))
        done = self.succeeds(
            "compare", "a", "b", "-o", "out", "--filters=lobe,distribution", "--sweep=beta=1"
        )
        self.assertRegex(done.stdout, r"lobe .*only 1 of 2 scenes")
        preset = json.loads((self.folder / "out/preset.json").read_text())
        self.assertEqual(preset["filter"], "distribution")

    def test_presets_of_version_1_and_others(self):
        preset = ROOT / "tests/cli/version1.preset.json"
        flags = ["--weight-file", ROOT / "data/examples/weight.cl", "--param", "tolerance=2.5"]
        expected = self.denoise("in.exr", *flags, "--window", "dense", "--radius", 2)
        close(self.denoise("in.exr", "--preset", preset), expected)
        for text, part in {
            '{"lobecl_preset": 2}': "version 2",
            '{"filter": "lobe"}': "no preset",
            '{"lobecl_preset": 1, "filter": "tv", "options": {"strength": [1]}}': "strength",
            "{": "not valid JSON",
        }.items():
            (self.folder / "p.json").write_text(text)
            self.fails([*DENOISE, "--preset", "p.json"], "p.json", part)

    def test_faults_leave_nothing_and_lose_nothing(self):
        self.save("small.exr", self.noise(3))
        for has_earlier_run in False, True:
            if has_earlier_run:
                self.compare("in.exr", "--filters", "gaussian")
            for words, part in [
                ([*COMPARE, "-r", "small.exr"], "9x7"),
                ([*COMPARE, "--also", "oidn"], "NAME=FILE"),
                ([*COMPARE, "--also", "auto=in.exr"], "taken"),
                ([*COMPARE, "--filters", "lobe,blur"], "'blur'"),
                ([*COMPARE, "--filters", "tv", "--beta", 1], "'beta'"),
                ([*COMPARE, "--filters", "gaussian,svgf:iterations=9"], "at most 6"),
                ([*COMPARE, "--pixel", "64,0"], "outside"),
                ([*COMPARE, "--pixel", "6"], "X,Y"),
                ([*COMPARE, "--sweep", "beta=1,2"], "reference"),
                ([*JUDGED, "--sweep", "beta=1,two"], "'two'"),
                ([*JUDGED, "--sweep", "betta=1"], "'betta'"),
                ([*JUDGED, *(f"--sweep={key}={'1,' * 100}1" for key in ("beta", "tau"))], "limit"),
            ]:
                self.fails(words, part)
                self.assertEqual((self.folder / "out").exists(), has_earlier_run)


if __name__ == "__main__":
    main()
