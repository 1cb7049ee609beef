"""The self-test on a sound device. After a change to any picture, which the twins have checked,
`lobecl selftest --answers` gives the new data/samples/selftest.json."""

import json
import re

from command import ROOT, CommandCase
from harness import main

KNOWN = json.loads((ROOT / "data/samples/selftest.json").read_text())


class Selftest(CommandCase):
    def test_it_passes_and_runs_every_kernel(self):
        text = self.succeeds("selftest", "--verbose").stdout
        self.assertEqual(re.findall(r"^(\w+) +ok .* dB$", text, re.MULTILINE), list(KNOWN))
        self.assertIn(self.succeeds("--version").stdout.split()[1], text.splitlines()[0])
        kernels = {path.relative_to(ROOT / "kernels") for path in ROOT.glob("kernels/**/*.cl")}
        ran = set(re.findall(r"(?:building|cached:) (\S+)", text))
        # That one only keeps the device busy, for the benchmark.
        unused = {path.as_posix() for path in kernels} - ran - {"exec/limits.cl"}
        # Of the network's implementations, it runs the one that it names.
        network = re.search(r"(?m)^network +(.*)", text)[1]
        folders = {"net/matrix": "matrix units", "net/winograd": "Winograd"}
        for folder, name in folders.items():
            self.assertEqual(any(file.startswith(folder) for file in ran), name in network)
        others = [folder for folder, name in folders.items() if name not in network]
        others += ["net"] * ("matrix units" in network)
        self.assertLessEqual({file.rpartition("/")[0] for file in unused}, set(others))

    def test_no_check_has_the_answer_of_another(self):
        answers = json.loads(self.succeeds("selftest", "--answers").stdout)
        for name, sums in answers.items():
            near = [
                other
                for other, known in KNOWN.items()
                if sum((a - b) ** 2 for a, b in zip(sums, known, strict=True)) < 0.01
            ]
            self.assertEqual(near, [name])

    def test_a_gpus_schedule_within_small_limits(self):
        self.environment["LOBECL_TUNING"] = "lanes=1 tiled=1 group_width=64 group_height=8"
        for limit in "1", "256":
            self.environment["POCL_MAX_WORK_GROUP_SIZE"] = limit
            self.succeeds("selftest", "neighbourhood")

    def test_one_check(self):
        self.assertRegex(self.succeeds("selftest", "gaussian").stdout, r"\A *\d+ dB\n\Z")
        self.fails(["selftest", "blur"], "unknown check 'blur'", "|".join(KNOWN))

    def test_a_check_gives_no_warning_about_its_picture(self):
        for name in KNOWN:
            self.assertEqual(self.succeeds("selftest", name).stderr, "", name)

    def test_words_that_would_be_ignored(self):
        self.fails(["selftest", "tv", "--answers"], "leave out 'tv'")
        for word in "tv", "--answers":
            self.fails(["selftest", word, "--device", "all"], "give one device")


if __name__ == "__main__":
    main()
