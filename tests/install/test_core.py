"""The filtering core alone: no codec, no C++, and no need of OpenCL to start."""

import os
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import main
from outside import CMAKE, OutsideCase, build, run

MINGW = "x86_64-w64-mingw32"
ALONE = "-DLOBECL_FILES=OFF"
KINDS = {"core": "lobecl-core", "core_static": "lobecl-core-static"}


class Core(OutsideCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        folder = build(cls.source, cls.scratch / "build", ALONE)
        cls.cache = (folder / "CMakeCache.txt").read_text()
        cls.prefix = cls.scratch / "prefix"
        run(CMAKE, "--install", folder, "--prefix", cls.prefix)
        cls.programs = {}
        for kind in KINDS:
            options = f"-DCMAKE_PREFIX_PATH={cls.prefix}", f"-DLIBRARY={kind}"
            cls.programs[kind] = build(cls.consumer, cls.scratch / kind, *options) / "consumer"

    def test_it_is_built_without_codecs_or_a_cxx_compiler(self):
        self.assertIn("CMAKE_C_COMPILER", self.cache)
        self.assertNotRegex(self.cache, "CMAKE_CXX_COMPILER|OpenEXR|TIFF|PNG|JPEG|ZLIB")

    def test_a_program_needs_only_the_c_library(self):
        for kind, program in self.programs.items():
            self.consumer_denoises(program)
            needed = set(re.findall(r"lib([\w+-]+)\.so\S* =>", run("ldd", program)))
            self.assertEqual(
                needed - {"c", "dl", "m"}, {"lobecl-core"} if kind == "core" else set()
            )

    def test_pkg_config(self):
        search = {"PKG_CONFIG_LIBDIR": str(self.prefix / "lib/pkgconfig")}
        for name in KINDS.values():
            flags = shlex.split(run("pkg-config", "--cflags", "--libs", name, environment=search))
            program, run_path = self.scratch / name, f"-Wl,-rpath,{self.prefix}/lib"
            run("cc", self.consumer / "main.c", *flags, run_path, "-o", program)
            self.consumer_denoises(program)

    def test_without_opencl_a_program_starts_and_gets_an_error(self):
        # A loader that cannot be opened hides the system's.
        (self.scratch / "bare").mkdir()
        (self.scratch / "bare/libOpenCL.so.1").write_text("not a library" * 100)
        environment = os.environ | {"LD_LIBRARY_PATH": str(self.scratch / "bare")}
        for program in self.programs.values():
            done = subprocess.run([program], env=environment, capture_output=True, text=True)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, "OpenCL.*install")

    @unittest.skipUnless(shutil.which(f"{MINGW}-gcc"), "mingw-w64 is not installed")
    def test_it_compiles_for_windows(self):
        # The other headers beside these are Linux's.
        headers = self.scratch / "headers"
        found = dict(re.findall(r"(?m)^(\w+)_HEADERS:PATH=(.*)", self.cache))
        shutil.copytree(Path(found["OPENCL"], "CL"), headers / "CL")
        shutil.copy(Path(found["XXHASH"], "xxhash.h"), headers)
        cross = "-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={MINGW}-gcc"
        places = f"-DOPENCL_HEADERS={headers}", f"-DXXHASH_HEADERS={headers}"
        prefix = self.scratch / "windows"
        folder = build(self.source, self.scratch / "cross", ALONE, *cross, *places)
        run(CMAKE, "--install", folder, "--prefix", prefix)

        def imports(path):
            return set(re.findall(r"DLL Name: (\S+)", run(f"{MINGW}-objdump", "-p", path)))

        system = {"KERNEL32.dll", "msvcrt.dll"}
        self.assertEqual(imports(prefix / "bin/liblobecl-core.dll"), system)
        self.assertEqual(imports(prefix / "bin/lobecl-oidn/OpenImageDenoise.dll"), system)
        for kind, own in ("core", {"liblobecl-core.dll"}), ("core_static", set()):
            options = f"-DCMAKE_PREFIX_PATH={prefix}", f"-DLIBRARY={kind}"
            folder = build(self.consumer, self.scratch / f"cross {kind}", *cross, *options)
            self.assertEqual(imports(folder / "consumer.exe"), system | own)


if __name__ == "__main__":
    main()
