"""`cmake --install` and the .deb, from one build that is deleted before they are tried."""

import gzip
import re
import shlex
import shutil
import sys

from command import ROOT, SAMPLE
from harness import main
from outside import CMAKE, COMMANDS_NEEDS, CPACK, OutsideCase, build, files_in, run
from test_sample import LEAST_GAIN_DB, beauty, psnr


class Installed(OutsideCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        folder = build(cls.source, cls.scratch / "build")
        cls.cache = (folder / "CMakeCache.txt").read_text()
        cls.built_links = run("readelf", "--dynamic", folder / "bin/lobecl")
        run(CMAKE, "--install", folder, "--prefix", cls.scratch / "first")
        cls.prefix = (cls.scratch / "first").rename(cls.scratch / "moved elsewhere")

        run(CPACK, "-B", cls.scratch, cwd=folder, umask=0o077)
        (cls.deb,) = cls.scratch.glob(f"lobecl_{cls.version}_*.deb")
        run("dpkg-deb", "-x", cls.deb, cls.scratch / "unpacked")
        cls.usr = cls.scratch / "unpacked/usr"
        for used in (folder, cls.source, cls.scratch / "_CPack_Packages"):
            shutil.rmtree(used)

    def loads_its_library_from(self, program, prefix):
        """Not that of a lobecl which is installed on this machine."""
        self.assertIn(f"liblobecl.so.0 => {prefix}/", run("ldd", program))

    def test_the_command_denoises(self):
        noisy, reference = beauty(SAMPLE), beauty(SAMPLE.with_suffix(".reference.exr"))
        shutil.copy(SAMPLE, self.scratch / "in.exr")
        for prefix in (self.prefix, self.usr):
            with self.subTest(prefix.name):
                command, output = prefix / "bin/lobecl", self.scratch / f"{prefix.name}.exr"
                self.loads_its_library_from(command, prefix)
                run(command, "denoise", "in.exr", "-o", output, cwd=self.scratch)
                gain = psnr(beauty(output), reference) - psnr(noisy, reference)
                self.assertGreater(gain, LEAST_GAIN_DB)

    def test_the_drop_in_for_oidn_keeps_to_its_own_folder(self):
        for prefix in (self.prefix, self.usr):
            with self.subTest(prefix.name):
                folder = prefix / "lib/lobecl-oidn"
                self.assertEqual({path.parent for path in prefix.rglob("*Denoise*")}, {folder})
                self.assertIn(f".so.2 => {folder}/", run("ldd", folder / "oidnDenoise"))
                loaded = run(prefix / "bin/lobecl", "as-oidn", "cat", "/proc/self/maps")
                self.assertIn(f"{folder}/libOpenImageDenoise", loaded)

    def test_the_run_path_is_relative_and_leaves_out_the_current_folder(self):
        for links in (self.built_links, run("readelf", "--dynamic", self.usr / "bin/lobecl")):
            self.assertEqual(re.findall(r"PATH\).*\[(.*)\]", links), ["$ORIGIN/../lib"])

    def test_find_package(self):
        for prefix in (self.prefix, self.usr):
            with self.subTest(prefix.name):
                options = f"-DCMAKE_PREFIX_PATH={prefix}", f"-DWANTED={self.version}"
                folder = build(self.consumer, self.scratch / f"found in {prefix.name}", *options)
                self.loads_its_library_from(folder / "consumer", prefix)
                self.consumer_denoises(folder / "consumer")

    def test_find_package_refuses_to_pass_for_a_later_version(self):
        options = f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DWANTED={self.version}.1"
        with self.assertRaisesRegex(AssertionError, f"lobeclConfig.cmake, version: {self.version}"):
            build(self.consumer, self.scratch / "later", *options)

    def test_pkg_config(self):
        for prefix in (self.prefix, self.usr):
            with self.subTest(prefix.name):
                search = {"PKG_CONFIG_LIBDIR": str(prefix / "lib/pkgconfig")}
                flags = run("pkg-config", "--cflags", "--libs", "lobecl", environment=search)
                program = self.scratch / f"by pkg-config in {prefix.name}"
                source, run_path = self.consumer / "main.c", f"-Wl,-rpath,{prefix}/lib"
                run("cc", source, *shlex.split(flags), run_path, "-o", program)
                self.consumer_denoises(program)
                run("pkg-config", f"--exact-version={self.version}", "lobecl", environment=search)

    def test_the_files(self):
        self.assertEqual(files_in(self.prefix / "include"), files_in(ROOT / "include"))
        self.assertEqual(files_in(self.prefix / "bin"), {"lobecl"})
        library = (self.prefix / "lib/liblobecl.so").resolve(strict=True)
        self.assertEqual(library.name, f"liblobecl.so.{self.version}")
        manual = self.usr / "share/doc/lobecl"
        self.assertEqual(files_in(manual / "docs"), files_in(ROOT / "docs"))
        self.assertEqual((manual / "copyright").read_text(), (ROOT / "LICENSE").read_text())

    def test_the_man_page_and_completion_are_where_they_are_looked_for(self):
        for kind, path in (
            ("man", self.prefix / "share/man/man1/lobecl.1"),
            ("man", self.usr / "share/man/man1/lobecl.1.gz"),
            ("bash", self.usr / "share/bash-completion/completions/lobecl"),
            ("zsh", self.prefix / "share/zsh/site-functions/_lobecl"),
            ("zsh", self.usr / "share/zsh/vendor-completions/_lobecl"),
        ):
            with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
                self.assertEqual(file.read(), run(sys.argv[1], "generate", kind))

    def test_the_debs_dependencies(self):
        depends = run("dpkg-deb", "--field", self.deb, "Depends")
        for name in ("ocl-icd-libopencl1 | libopencl1", "libopenexr", "libtiff", "libpopt"):
            self.assertIn(name, depends)
        self.assertNotIn("lobecl", depends)
        recommends = run("dpkg-deb", "--field", self.deb, "Recommends")
        self.assertEqual(recommends, "pocl-opencl-icd | opencl-icd\n")

    def test_the_debs_files_are_roots_and_open_to_all_whatever_the_umask(self):
        for line in run("dpkg-deb", "--contents", self.deb).splitlines():
            self.assertRegex(line, r"^([d-]rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root/root ")

    def test_the_cache_names_what_a_subproject_must_not_need(self):
        self.assertEqual(set(re.findall(COMMANDS_NEEDS, self.cache)), {"popt"})


if __name__ == "__main__":
    main()
