"""Awkward names of files and layers."""

import shutil

from command import CommandCase
from harness import close, main

NOT_UTF8 = "caf\udce9"
STEMS = ["two words", "12:30:00", ":first", "größe 画像", "%s%n", "-dash", "a\nb\x1b[2J", NOT_UTF8]


class Names(CommandCase):
    def test_as_input_pass_and_output(self):
        expected = self.denoise("in.exr")
        for stem in STEMS:
            with self.subTest(ascii(stem)):
                name, output = f"{stem}.exr", f"{stem} clean.exr"
                shutil.copy(self.folder / "in.exr", self.folder / name)
                self.succeeds("denoise", f"--normal={name}:Normal", "-o", output, "--", name)
                (self.folder / output).rename(self.folder / "out.exr")
                close(self.pixels("out.exr"), expected)

    def test_errors_stay_one_plain_line(self):
        for stem in STEMS:
            shown = stem.replace("\n", " ").replace("\x1b", " ")
            self.fails(["inspect", "--", f"./{stem}.exr"], f"{shown}.exr", "No such file")
            self.fails(["denoise", "in.exr", "-o", f"in.exr/{stem}/a.exr"], shown, "cannot write")

    def test_as_folders_that_are_made(self):
        for stem in [*STEMS, "job #12"]:
            self.succeeds("denoise", "in.exr", "-f", "geometry", "-o", f"./{stem}/a.exr")
            self.assertTrue((self.folder / stem / "a.exr").exists(), ascii(stem))

    def test_the_longest_file_name_wins(self):
        (self.folder / "take").write_text("not a picture")
        self.save_layers(":RGB, a b:RGB", name="take:2.exr")
        self.assertEqual(self.passes("take:2.exr:a b")["color"], "a b")

    def test_layers_with_colons_and_escapes(self):
        names = [*"RGB", *(f"light:key\x1b.{letter}" for letter in "RGB")]
        self.save("a.exr", self.noise(6), names)
        self.assertEqual(self.passes("a.exr:light:key\x1b")["color"].strip(), "light:key")
        self.assertNotIn("\x1b", self.succeeds("inspect", "a.exr").stdout)


if __name__ == "__main__":
    main()
