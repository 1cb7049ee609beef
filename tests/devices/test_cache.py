"""The cache of compiled kernels. The mock crashes if it is given a damaged binary."""

import os
import re

from command import DENOISE
from harness import main
from machine import MachineCase


class Cache(MachineCase):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "deep/cache"
        self.environment["LOBECL_CACHE_DIR"] = str(self.cache)

    def origins(self):
        """Where one run's programs came from."""
        messages = self.succeeds(*DENOISE, "--verbose").stderr
        return set(re.findall(r"^lobecl: (building|cached)", messages, re.MULTILINE))

    def test_the_second_run_builds_nothing(self):
        self.assertEqual([self.origins(), self.origins()], [{"building"}, {"cached"}])

    def test_another_driver_builds_anew(self):
        self.origins()
        self.use("gpu+updated")
        self.assertEqual(self.origins(), {"building"})

    def test_a_refused_binary_is_rebuilt(self):
        self.origins()
        self.use("gpu+no-binary")
        self.assertEqual(self.origins(), {"building"})

    def test_another_version_of_the_platform_builds_anew(self):
        self.origins()
        self.environment["MOCK_VERSION"] = "OpenCL 1.2 (a later system)"
        self.assertEqual(self.origins(), {"building"})

    def test_a_binary_that_gives_no_kernel_is_rebuilt(self):
        self.origins()
        self.use("gpu+stale")
        self.assertEqual(self.origins(), {"building"})

    def test_a_program_that_gives_no_kernel_is_not_kept(self):
        self.use("gpu+no-kernel")
        self.fails(DENOISE, "Mock 0 failed")

    def add_file(self, name, size, day):
        """It is sparse, and was last used on that day of 1970."""
        path = self.cache / name
        path.touch()
        os.truncate(path, size)
        os.utime(path, (day * 86400,) * 2)
        return path

    def test_the_entries_used_longest_ago_make_room(self):
        self.origins()
        used = list(self.cache.iterdir())
        for entry in used:
            os.utime(entry, (0, 0))
        self.assertEqual(self.origins(), {"cached"})
        # The kernels that only checked the others are not used again.
        used = [entry for entry in used if entry.stat().st_mtime > 0]
        self.assertGreater(len(used), 10)
        large = [self.add_file(f"v1-{day:032x}.bin", 100 << 20, day) for day in (3, 1, 4, 2)]
        tuning = self.add_file(f"v1-{0:032x}.bin", 16 + 4096, 0)
        foreign = self.add_file("v1-render.bin", 300 << 20, 0)
        self.succeeds(*DENOISE, "--filter", "gaussian")
        self.assertEqual([path.exists() for path in large], [True, False, True, False])
        self.assertTrue(all(path.exists() for path in [*used, tuning, foreign]))

    def test_damage_is_repaired(self):
        self.origins()
        for name, damage in {
            "empty": lambda content: b"",
            "half a header": lambda content: content[:9],
            "truncated": lambda content: content[:-1],
            "changed": lambda content: content[:-5] + b"?" + content[-4:],
            "huge size": lambda content: b"\xff" * 8 + content[8:],
            "zeros": lambda content: bytes(len(content)),
        }.items():
            with self.subTest(name):
                for entry in self.cache.iterdir():
                    entry.write_bytes(damage(entry.read_bytes()))
                self.assertEqual([self.origins(), self.origins()], [{"building"}, {"cached"}])

    def test_unwritable_entries(self):
        self.origins()
        entries = sorted(self.cache.iterdir())
        for entry in entries:
            entry.unlink()
            entry.mkdir()
        self.assertEqual(self.origins(), {"building"})
        self.assertEqual(sorted(self.cache.iterdir()), entries)

    def test_unwritable_folder(self):
        # Unlike permissions, a file in the way stops root too.
        self.cache.parent.write_text("")
        self.assertEqual([self.origins(), self.origins()], [{"building"}, {"building"}])

    def test_turned_off(self):
        self.environment["LOBECL_CACHE_DIR"] = ""
        self.assertEqual([self.origins(), self.origins()], [{"building"}, {"building"}])

    def test_default_places(self):
        for name in "LOBECL_CACHE_DIR", "XDG_CACHE_HOME", "HOME":
            self.environment.pop(name, None)
        self.assertEqual([self.origins(), self.origins()], [{"building"}, {"building"}])
        for name, place in ("HOME", ".cache/lobecl"), ("XDG_CACHE_HOME", "lobecl"):
            self.environment[name] = str(self.folder / name)
            self.origins()
            self.assertTrue(list((self.folder / name / place).glob("*.bin")))


if __name__ == "__main__":
    main()
