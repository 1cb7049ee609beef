"""Each failure is one line that names its cause, and leaves every file as it was."""

import os
import unittest

from command import DENOISE, USAGE, CommandCase
from harness import main


class Errors(CommandCase):
    def setUp(self):
        super().setUp()
        (self.folder / "out.exr").write_text("earlier work")

    def refused(self, flags, *parts, **options):
        self.fails([*DENOISE, "--weight-map", "weights.png", *flags.split()], *parts, **options)

    def test_missing_files_and_layers(self):
        self.fails(["denoise", "gone.exr", "-o", "new.exr"], "gone.exr", "No such file")
        self.fails(["denoise", "in.exr:Gone", "-o", "new.exr"], "in.exr", "Gone")
        for name in "", ":Combined":
            self.fails(["denoise", name, "-o", "new.exr"], "expected FILE or FILE:LAYER")
        self.refused("--albedo gone.png", "gone.png", "No such file")
        self.refused("--normal :Gone", "Gone")
        self.refused("--normal :Depth", "normal needs 3 channels")
        self.refused("--depth=", "depth: expected FILE")

    def test_truncated_files(self):
        height, width = self.pixels("in.exr").shape[:2]
        for name in "cut.exr", "cut.tif", "cut.png":
            with self.subTest(name):
                path = self.save(name, self.noise(3, height, width))
                path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
                self.fails(["denoise", name, "-o", "out.exr"], name, "truncated")
                self.refused(f"--albedo {name}", name, "truncated")

    def test_size_mismatch(self):
        self.save("small.exr", self.noise(3, 7, 9))
        self.refused("--albedo small.exr", "small.exr", "9x7", "64x36")

    def test_bad_values(self):
        for flags, *parts in (
            ("--filter blur", "'blur'", "geometry"),
            ("-f geometry --radius 0", "radius", "from 1 to", "'0'"),
            ("-f geometry --radius 2.5", "whole number"),
            ("-f geometry --sigma-depth nan", "sigma-depth", "'nan'"),
            ("-f geometry --kappa 2", "no option 'kappa'"),
            ("-f geometry --window dense --radius 33", "at most 32"),
            ("--fireflies=all", "off|replace|spread"),
            ("--exposure 0", "exposure", "'0'"),
            ("--exposure 1,5", "exposure", "'1,5'"),
            ("--fov 180", "fov", "'180'"),
            ("--input-curve linear", "input-curve", "ROLE=linear"),
            ("--input-curve albedo=linear,", "input-curve", "ROLE=linear"),
            ("--input-curve albedo=log", "input-curve", "'log'"),
            ("--input-curve colour=srgb", "input-curve", "'colour'"),
            ("--input-curve variance=srgb", "input-curve", "no variance"),
        ):
            with self.subTest(flags):
                self.refused(flags, *parts)

    def test_wrong_usage(self):
        self.refused("--radios 3", "--radios", "unknown option", status=USAGE)
        self.refused("--radius", "--radius", "missing argument", status=USAGE)
        self.fails(["inspect", "in.exr", "other.exr"], "unexpected 'other.exr'", status=USAGE)
        self.fails(["denoise", "in.exr"], "--output is missing", status=USAGE)
        self.fails(["denoise", "-o", "out.exr"], "a file is missing", status=USAGE)
        self.fails(["devices", "all"], "unexpected 'all'", status=USAGE)
        self.fails(["in.exr"], "unknown command 'in.exr'", status=USAGE)

    def test_unwritable_outputs(self):
        (self.folder / "folder.exr").mkdir()
        for name, cause in (
            ("in.exr/new.exr", "Not a directory"),
            ("folder.exr", "Is a directory"),
            ("n" * 300 + ".exr", "too long"),
            ("new.jpg", "unknown extension"),
        ):
            with self.subTest(cause):
                self.refused(f"-o {name}", name, cause)
                self.refused(f"--weight-map {name}", name, cause)

    @unittest.skipIf(os.geteuid() == 0, "root may write anywhere")
    def test_read_only_output(self):
        (self.folder / "out.exr").chmod(0o444)
        self.refused("", "out.exr", "Permission denied")

    def test_inputs_are_never_overwritten(self):
        (self.folder / "link.exr").symlink_to("in.exr")
        for flags in "-o ./in.exr", "-o link.exr", "--weight-map in.exr", "--depth out.exr:Z":
            with self.subTest(flags):
                self.refused(flags, "is an input")

    def test_one_name_for_both_outputs(self):
        for flags in "--weight-map ./out.exr", "-o weights.png", "-o ./weights.png":
            with self.subTest(flags):
                self.refused(flags, "both the output and the weight map")

    def test_quiet_keeps_errors(self):
        self.refused("-q --albedo gone.png", "gone.png")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a device that is always full")
    def test_full_standard_output(self):
        with open("/dev/full", "w") as full:
            self.fails(["inspect", "in.exr"], "standard output", stdout=full)


if __name__ == "__main__":
    main()
