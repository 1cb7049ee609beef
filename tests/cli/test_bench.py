"""What bench reports. Times are only checked to be there."""

import json

from command import CommandCase, listed_in_help
from harness import main

SMALL = ["bench", "--size", "96x54", "--runs", "2"]
FIGURES = {"device_ms", "total_ms", "peak_bytes", "steps_ms", "gain_db"}
FACTS = {"job", "filter", "width", "height", "split", "device", "driver", "version"}


class Bench(CommandCase):
    def test_json_of_each_filter(self):
        devices = self.succeeds("devices").stdout
        for name in listed_in_help("Filters"):
            with self.subTest(name):
                report = json.loads(self.succeeds(*SMALL, "--filter", name, "--json").stdout)
                self.assertEqual(set(report), FIGURES | FACTS)
                self.assertEqual(set(report["split"]), FIGURES)
                self.assertEqual([report[k] for k in ("filter", "width", "height")], [name, 96, 54])
                self.assertIn(report["device"], devices)
                for figures in report, report["split"]:
                    times = [figures["device_ms"], figures["total_ms"]]
                    for time in *times, *figures["steps_ms"].values():
                        self.assertIsInstance(time, (int, float))
                    self.assertGreater(figures["peak_bytes"], 96 * 54 * 2 * 12)

    def test_table_with_a_filter_option(self):
        text = self.succeeds(*SMALL, "--filter", "geometry", "--radius", "2").stdout
        self.assertTrue(text.startswith("geometry, 96x54, on "), text)
        for key in FIGURES - {"steps_ms"}:
            self.assertRegex(text, rf"\n{key} +[-\d.]+ +[-\d.]+\n")
        self.assertIn("pass 1", text)
        self.assertNotIn("pass 2", text)

    def test_upsample(self):
        report = json.loads(self.succeeds(*SMALL, "upsample", "--json").stdout)
        self.assertEqual(set(report), FIGURES | FACTS - {"split"} | {"denoise_ms"})
        self.assertEqual(report["filter"], "lobe")
        self.fails([*SMALL, "upsample", "--radius=3"], "no option 'radius'")

    def test_accumulate(self):
        report = json.loads(self.succeeds(*SMALL, "accumulate", "--json").stdout)
        self.assertLessEqual(
            {"device_ms", "gb_per_s", "copy_gb_per_s", "share_of_copy"}, set(report)
        )
        self.assertGreater(report["peak_bytes"], 96 * 54 * 3 * 12)

    def test_bad_values(self):
        self.fails([*SMALL, "blur"], "unknown job 'blur'")
        for size in "", "64", "64x", "0x9", "-4x4", "4x4x4":
            self.fails(["bench", f"--size={size}"], "WIDTHxHEIGHT", f"'{size}'")
        for size in "16385x16384", "65537x1", "9" * 30 + "x2":
            self.fails(["bench", "--size", size], "past the limit")
        for runs in "0", "1001", "2.5":
            self.fails([*SMALL, "--runs", runs], "runs", f"'{runs}'")


if __name__ == "__main__":
    main()
