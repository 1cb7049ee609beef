"""The zip for Windows under Wine, against the Linux build."""

import os
import pty
import select
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from command import SAMPLE, CommandCase, layer, small_render
from harness import main

# No code page but UTF-8 holds all of these, and UTF-16 needs two units for the last.
NAME = "Größe Тест 雪 🎬"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine(CommandCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.home = Path(folder.name) / NAME
        shutil.unpack_archive(os.environ["LOBECL_WINDOWS_ZIP"], cls.home / "zip")
        (cls.bin,) = cls.home.glob("zip/*/bin")
        prefix = Path(folder.name) / "wine"
        prefix.mkdir()
        cls.wine_environment = os.environ | {
            "LC_ALL": "C.UTF-8",
            "LOBECL_CACHE_DIR": windows_path(cls.home / "cache"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "WINEPREFIX": str(prefix),
        }
        cls.addClassCleanup(subprocess.run, ["wineserver", "-k"], env=cls.wine_environment)
        # Wine's services start here, where they hold no pipe of a test open.
        for words in ["wineserver", "-p"], ["wine", "cmd", "/c", "exit"]:
            subprocess.run(words, env=cls.wine_environment, stderr=subprocess.DEVNULL, check=True)

    def wine(self, *words, program="lobecl.exe", status=0, **options):
        done = subprocess.run(
            ["wine", self.bin / program, *words],
            cwd=self.folder,
            env=self.wine_environment,
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def agree(self, windows, linux):
        """The C libraries round differently, which may change the last bit of a half."""
        np.testing.assert_allclose(self.pixels(windows), self.pixels(linux), rtol=2e-3, atol=1e-4)

    def test_an_exr_is_denoised_as_on_linux(self):
        shutil.copy(SAMPLE, self.folder / f"{NAME}.exr")
        self.wine("denoise", f"{NAME}.exr", "-o", rf"{NAME}\new\{NAME}.exr")
        self.succeeds("denoise", f"{NAME}.exr", "-o", "linux.exr")
        self.agree(f"{NAME}/new/{NAME}.exr", "linux.exr")
        self.assertTrue(list(self.home.glob("cache/*")))

    def test_each_codec(self):
        for kind in "hdr", "jpg", "pfm", "png", "tif":
            with self.subTest(kind):
                name, output = f"{NAME}.{kind}", {"hdr": "exr", "jpg": "png"}.get(kind, kind)
                if kind == "pfm":
                    self.succeeds("denoise", "in.exr", "-o", name)
                else:
                    self.save(name, layer("Combined")[..., :3].clip(0, 1))
                self.wine("denoise", name, "-o", f"{NAME} clean.{output}")
                self.succeeds("denoise", name, "-o", f"linux.{output}")
                difference = self.pixels(f"{NAME} clean.{output}") - self.pixels(f"linux.{output}")
                self.assertLess(np.abs(difference).max(), 1.5 / 255)
                # The codec's error comes back by longjmp or an exception.
                (self.folder / name).write_bytes((self.folder / name).read_bytes()[:200])
                self.says(self.wine("denoise", name, "-o", "cut.exr", status=1), name)

    def test_wildcards_and_sequences(self):
        (self.folder / NAME).mkdir()
        for number in 1, 2:
            pixels, names = small_render()
            self.save(f"{NAME}/{NAME}.{number}.exr", np.roll(pixels, number, 0), names)
        self.wine("denoise", rf"{NAME}\*.exr", "-o", "wild")
        self.wine("denoise", windows_path(self.folder / NAME / f"{NAME}.#.exr"), "-o", "s.#.exr")
        self.succeeds("denoise", f"{NAME}/{NAME}.2.exr", "-o", "linux.exr")
        self.agree(f"wild/{NAME}.2.exr", "linux.exr")
        self.agree("s.2.exr", "linux.exr")

    def test_an_input_is_not_overwritten_under_another_spelling(self):
        self.save(f"{NAME}.exr", *small_render())
        os.link(self.folder / f"{NAME}.exr", self.folder / "link.exr")
        before = self.files()
        for output in "Größe тЕСТ 雪 🎬.EXR", "link.exr":
            self.says(self.wine("denoise", f"{NAME}.exr", "-o", output, status=1), output, "input")
        self.assertEqual(self.files(), before)

    def test_a_view_transform_is_refused_without_asking_for_a_config(self):
        done = self.wine("denoise", "in.exr", "-o", "out.png", "--view-transform=AgX", status=1)
        self.says(done, "built without OpenColorIO")

    def test_a_console_shows_names(self):
        terminal, console = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, console)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], console)
        self.save("layers.exr", self.noise(3), [f"Größe_Тест.{letter}" for letter in "RGB"])
        for name, status in ("layers.exr", 0), ("Größe_Тест.exr", 1):
            self.wine("inspect", name, status=status, **streams)
            shown = b""
            while select.select([terminal], [], [], 1)[0]:
                shown += os.read(terminal, 4096)
            self.assertIn("Größe_Тест", shown.decode())

    def test_the_add_on_holds_all_that_its_command_needs(self):
        add_on = Path(os.environ["LOBECL_WINDOWS_ZIP"]).with_name("lobecl-blender-windows.zip")
        shutil.unpack_archive(add_on, self.folder / NAME)
        self.save("noisy.1.exr", *small_render())
        words = "denoise", "noisy.#.exr", "--frames=1", "--keep-passes", "--output"
        program = self.folder / NAME / "lobecl_denoise/native/lobecl.exe"
        self.wine(*words, "clean.#.exr", program=program)
        self.succeeds(*words, "linux.#.exr")
        self.agree("clean.1.exr", "linux.1.exr")

    def test_the_drop_in_works_from_a_copy_of_its_folder(self):
        copy = shutil.copytree(self.bin / "lobecl-oidn", self.folder / NAME)
        self.save(f"{NAME}.exr", layer("Combined")[..., :3])
        words = "--hdr", f"{NAME}.exr", "--quality", "fast", "-o"
        self.wine(*words, f"{NAME} clean.exr", program=copy / "oidnDenoise.exe")
        linux = Path(sys.argv[1]).parents[1] / "lib/lobecl-oidn/oidnDenoise"
        subprocess.run([linux, *words, "linux.exr"], cwd=self.folder, check=True)
        self.agree(f"{NAME} clean.exr", "linux.exr")
        self.differ(self.pixels("linux.exr"), self.pixels(f"{NAME}.exr"))


if __name__ == "__main__":
    main()
