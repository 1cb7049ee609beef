"""What bench reports. Times are only checked to be there."""

import json
import re
import struct

import xxhash
from command import ROOT, CommandCase
from harness import main

SMALL = ["bench", "--size", "96x54", "--runs", "2"]
FIGURES = {"device_ms", "total_ms", "peak_bytes", "steps", "gain_db"}
FACTS = {"job", "filter", "width", "height", "device", "driver", "version", "tuning"}
FACTS |= {"operations_per_s", "bytes_per_s"}


class Bench(CommandCase):
    def report(self, *words):
        return json.loads(self.succeeds(*SMALL, *words, "--json").stdout)

    def keep_tuning(self, words):
        """Writes version 1 of the kept tuning, which every later release must read."""
        text = self.succeeds("devices").stdout
        name, platform, driver = re.search(
            r"^0 +\w+ +(.*) \(default\)\n.* GiB, (.*), driver (.*)", text
        ).groups()
        key = xxhash.xxh3_128_hexdigest(f"tuning 1, {platform}, {name}, {driver}".encode())
        body = words.encode() + b"\0"
        header = struct.pack("=QQ", len(body), xxhash.xxh3_64_intdigest(body))
        (self.folder / "cache").mkdir()
        (self.folder / f"cache/v1-{key}.bin").write_bytes(header + body)

    def test_json_of_the_main_filters(self):
        devices = self.succeeds("devices").stdout
        for name in "auto", "lobe":
            with self.subTest(name):
                report = self.report("--filter", name)
                own = {"network"} if name == "auto" else set()
                self.assertEqual(set(report), FIGURES | FACTS | own | {"split"})
                self.assertEqual(set(report["split"]), FIGURES | own)
                self.assertIn(report.get("network", ""), devices)
                self.assertEqual([report[k] for k in ("filter", "width", "height")], [name, 96, 54])
                self.assertIn(report["device"], devices)
                for figures in report, report["split"]:
                    self.assertGreater(figures["peak_bytes"], 96 * 54 * 2 * 12)
                    for step in figures["steps"].values():
                        self.assertEqual(set(step), {"kernel", "ms", "limit", "share_of_limit"})
                        self.assertTrue((ROOT / "kernels" / step["kernel"]).exists())

    def test_table_with_a_filter_option(self):
        text = self.succeeds(*SMALL, "--filter", "geometry", "--radius", "2").stdout
        self.assertTrue(text.startswith("geometry, 96x54, on "), text)
        for key in FIGURES - {"steps"}:
            self.assertRegex(text, rf"\n{key} +[-\d.]+ +[-\d.]+\n")
        self.assertIn("pass 1", text)
        self.assertNotIn("pass 2", text)

    def test_upsample(self):
        report = self.report("upsample")
        self.assertEqual(set(report), FIGURES | FACTS | {"denoise_ms", "network"})
        self.assertEqual(report["filter"], "auto")
        self.fails([*SMALL, "upsample", "--radius=3"], "no option 'radius'")

    def test_stream_gains_what_single_frames_do(self):
        stream, single = (self.report(job, "-f", "geometry") for job in ("stream", "denoise"))
        self.assertEqual(set(stream), FACTS | {"total_ms", "peak_bytes", "gain_db"})
        self.assertAlmostEqual(stream["gain_db"], single["gain_db"], delta=0.05)

    def test_temporal_gains_over_single_frames(self):
        report = self.report("temporal")
        self.assertEqual(set(report), FIGURES - {"steps"} | FACTS | {"estimated", "single"})
        for figures in report, report["estimated"]:
            self.assertGreater(figures["gain_db"], report["single"]["gain_db"] + 0.5)
            self.assertGreater(figures["device_ms"], 0)
        self.assertLess(
            self.report("temporal", "--temporal-radius=1")["gain_db"], report["gain_db"]
        )
        text = self.succeeds(*SMALL, "temporal").stdout
        self.assertRegex(text, r"with vectors +estimated +single frame\ndevice_ms( +[\d.]+){3}\n")

    def test_accumulate(self):
        report = self.report("accumulate")
        self.assertLessEqual({"device_ms", "share_of_limit"}, set(report))
        self.assertGreater(report["peak_bytes"], 96 * 54 * 3 * 12)

    def test_tuning_replaces_the_words_of_its_own_kernels_and_is_kept(self):
        self.environment.pop("LOBECL_TUNING", None)
        self.environment["LOBECL_CACHE_DIR"] = str(self.folder / "cache")
        self.keep_tuning("blur.turns=999 blend.span=7")
        words = self.report("-f", "gaussian", "--tune")["tuning"]
        self.assertIn("blend.span=7", words.split())
        self.assertNotIn("blur.turns=999", words.split())
        self.assertEqual(self.report("accumulate")["tuning"], words)

    def test_the_tuning_reported_is_that_in_force(self):
        self.environment["LOBECL_CACHE_DIR"] = str(self.folder / "cache")
        self.keep_tuning("blend.span=7")
        self.environment["LOBECL_TUNING"] = "pool.span=3"
        in_force = {"auto": "blend.span=7 pool.span=3", "lanes": "pool.span=3", "direct": ""}
        for schedule, words in in_force.items():
            report = self.report("stream", "-f", "gaussian", "--schedule", schedule)
            self.assertEqual(report["tuning"], words)

    def test_the_plain_result_is_never_tuned(self):
        self.environment["LOBECL_TUNING"] = "lanes=4"
        log = self.succeeds(*SMALL, "-f", "gaussian", "--verbose").stderr
        self.assertEqual(len(re.findall(r"(?:building|cached:) methods/classic/blur.cl", log)), 2)

    def test_what_cannot_be_tuned(self):
        self.environment.pop("LOBECL_TUNING", None)
        self.fails([*SMALL, "accumulate", "--tune"], "--tune is for")
        self.fails([*SMALL, "--tune", "--schedule=direct"], "leave out --schedule")
        self.environment["LOBECL_CACHE_DIR"] = ""
        self.fails([*SMALL, "--tune"], "cannot be kept")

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
