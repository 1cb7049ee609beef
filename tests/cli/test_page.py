"""The page of lobecl compare, in headless Chromium."""

import json
import re
import shutil
import sys
import tempfile

import numpy as np
from browser import Browser
from command import layer, linear_to_srgb
from comparing import HOSTILE, CompareCase
from harness import main


class Page(CompareCase):
    def show(self, *words):
        results = self.compare(*words)
        profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(profile.cleanup)
        self.page = Browser(profile.name)
        self.addCleanup(self.page.close)
        # Away from the other files.
        path = (self.folder / "out/index.html").rename(self.folder / "alone.html")
        self.page.open(path)
        self.addCleanup(lambda: self.assertEqual(self.page.faults, []))
        self.assertEqual([url for url in self.page.requests if url[:5] != "data:"], [path.as_uri()])
        return results

    def canvas(self, selector, index=0):
        width, data = self.page.value(f"""{{
            const canvas = document.querySelectorAll({json.dumps(selector)})[{index}];
            const image = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
            [canvas.width, [...image.data]]}}""")
        return np.reshape(data, (-1, width, 4))[..., :3]

    def texts(self, selector):
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.page.value(f"[...{found}].map(element => element.textContent)")

    def test_pictures_exposure_wipe_and_crops(self):
        self.show("in.exr", "-r", "reference.exr", "--filters", "geometry", "--exposure", 1.5)
        self.page.choose("right", "reference")
        for stops in 0, -3, 2:
            self.page.choose("exposure", stops)
            for side, light in ("left", layer("Combined")[..., :3]), ("right", self.reference):
                expected = 255 * linear_to_srgb(1.5 * 2**stops * light)
                self.assertLess(np.abs(self.canvas(f"#{side}-picture") - expected).max(), 1.5)

        self.page.drag("#divider", -100)
        self.assertLess(self.page.value("Number(byId('wipe').value)"), 40)
        self.assertIn(
            self.page.value("byId('divider').style.left"),
            self.page.value("byId('right-picture').style.clipPath"),
        )

        self.page.choose("zoom", "16")
        self.page.drag("#crops canvas", 5 * 16, -2 * 16)
        for index, side in (0, "left"), (1, "right"), (3, "right"):
            whole = self.canvas(f"#{side}-picture")
            np.testing.assert_array_equal(self.canvas("#crops canvas", index), whole[15:25, 22:32])
        self.assertEqual(self.texts("#crop-flag"), ["--crop 22,15,10"])
        self.succeeds("metrics", "in.exr", "reference.exr", "--exposure=1.5", "--error-map=m.pfm")
        error = linear_to_srgb(1.5 * layer("Combined")[..., :3]) - linear_to_srgb(
            1.5 * self.reference
        )
        psnr, flip = map(float, re.findall(r"[\d.]+", self.texts("#crops .score")[0]))
        self.assertAlmostEqual(psnr, -10 * np.log10(np.mean(error[15:25, 22:32] ** 2)), delta=0.1)
        self.assertAlmostEqual(flip, self.pixels("m.pfm")[15:25, 22:32].mean(), delta=0.002)

    def test_the_frames_of_a_sequence(self):
        self.save_sequence([7, 8, 9])
        results = self.show("in.#.exr", "-r", "reference.exr", "--filters", "gaussian")
        self.page.choose("scope", "this frame")
        for index, number in (2, 9), (0, 7), (1, 8):
            self.page.choose("frame", index)
            self.assertEqual(self.texts("#number"), [str(number)])
            expected = 255 * linear_to_srgb(self.pixels(f"in.{number}.exr"))
            self.assertLess(np.abs(self.canvas("#left-picture") - expected).max(), 1.5)
            psnrs = [f"{row['frames'][index]['psnr']:.2f}" for row in results["results"]]
            self.assertEqual(self.texts("#table td:nth-child(2)"), psnrs)
        self.assertIn("Flicker", self.texts("#table th"))
        self.assertEqual(len(self.texts("#frames-plot polyline")), 1)
        self.page.drag("#play")
        self.page.value("""(async () => {
            for (let i = 0; byId('number').value !== '7'; i++) {
                if (i === 3000) throw new Error('it does not play');
                await new Promise(done => setTimeout(done, 10));
            }})()""")

    def test_a_sequence_with_few_references_says_so(self):
        self.save_sequence([7, 8, 9])
        self.save("reference.8.exr", self.reference)
        self.show("in.#.exr", "-r", "reference.#.exr", "--filters", "geometry")
        self.assertEqual(self.texts("#number"), ["8"])
        coverage, warning, *_ = self.texts("#remarks li")
        self.assertIn("1 of 3 frames", coverage)
        self.assertRegex(warning, "^geometry: .*normal")
        self.page.choose("frame", 0)
        self.assertEqual(self.texts("#crops .reference"), ["no reference"] * 2)

    def test_maps_and_footprints(self):
        flags = ["--filters", "gaussian:sigma-spatial=3:texture=0,auto", "--split=off"]
        pixels = ["--pixel", "30,18", "--pixel", "33,18"]
        self.show("in.exr", "-r", "reference.exr", *flags, *pixels)
        self.assertEqual(len(self.texts("#sheet canvas")), 2 + 3 + 3 + 1)
        seen = set()
        for mode in self.texts("#mode option"):
            self.page.choose("mode", mode)
            seen.add(self.canvas("#right-picture").tobytes())
        self.assertEqual(len(seen), 4)
        # A Gaussian covers 4 pi sigma^2 pixels, less its tails.
        self.assertEqual(self.texts("#footprint-table td")[1::3], ["112 px, 1.00"] * 2)
        glow = self.canvas("#footprint-table canvas", 1).sum(axis=2)
        self.assertEqual(np.unravel_index(glow.argmax(), glow.shape), (24, 24))
        np.testing.assert_array_equal(glow, glow.T)

    def test_table_plots_and_record(self):
        name = f"{HOSTILE}.exr"
        shutil.copy(self.folder / "in.exr", self.folder / name)
        flags = ["--filters=tv,gaussian,geometry", "--sweep=strength=0.5,1,2,iterations=2,9"]
        other = ["--also", "</script><b>={input}.exr"]
        results = self.show(name, "in.exr", "-r", "reference.exr", *flags, *other)
        self.assertEqual(self.texts("#scene option"), [name, "in.exr"])
        self.assertEqual(self.texts("img, b"), [])
        self.assertEqual(self.texts("#command"), [results["command"]])
        for fact in results["device"], results["driver"], results["version"], "sigma-depth=auto":
            self.assertIn(fact, self.texts("#facts")[0])
        self.page.choose("scene", "in.exr")

        expected = sorted((f"{row['psnr']:.2f}" for row in results["means"]), reverse=True)
        for order in expected, expected[::-1]:
            self.page.drag("#table th:nth-child(2)")
            self.assertEqual(self.texts("#table td:nth-child(2)"), order)
        self.assertEqual(len(self.texts("#plot circle")), 3 + 2)
        self.assertIn("</script><b>", self.texts("#plot text"))
        self.assertEqual(len(self.texts("#curves polyline")), 2 + 3 + 1)

    def test_without_a_reference_it_shows_pictures_and_times(self):
        self.show("in.exr", "--filters", "gaussian,lobe", "--roughness", "none")
        self.assertEqual(self.texts("#table th"), ["Filter", "Kernels, ms", "Total, ms"])
        self.assertEqual(len(self.texts("#crops canvas")), 2)
        self.assertIn("roughness", self.texts("#table td")[-1])


if __name__ == "__main__":
    if not shutil.which("chromium"):
        print("skipped: Chromium is not installed (apt install chromium)")
        sys.exit(77)
    main()
