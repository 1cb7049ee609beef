"""Missing, truncated, damaged and oversized files."""

import os
import struct
import subprocess
import sys
import unittest
import zlib

from harness import ERROR_FILE, ERROR_LIMIT, Case, main


class Errors(Case):
    def samples(self):
        """The bytes of a small file of each format."""
        pixels = self.noise(3, 20, 20)
        paths = [self.save(name, pixels, sample="uint8") for name in ("a.png", "a.tif")]
        paths += [self.save("a.exr", pixels), self.save("b.exr", pixels, tile=16)]
        return [path.read_bytes() for path in paths] + [b"PF 20 20 -1 " + pixels.tobytes()]

    def steps(self, content, name="bad", how="open"):
        path = self.folder / name
        path.write_bytes(content)
        return [(how, path), *self.read_steps(["color"])]

    def test_not_an_image(self):
        self.refuses([("open", self.folder / "gone.exr")], ERROR_FILE, "gone.exr", "No such file")
        self.refuses([("open", self.folder)], ERROR_FILE, self.folder, "cannot read")
        self.refuses(self.steps(b""), ERROR_FILE, "bad", "empty")
        self.refuses(self.steps(b"hello there"), ERROR_FILE, "bad", "not an OpenEXR")
        self.refuses(self.steps(b"\xff\xd8\xff\xe0 JFIF"), ERROR_FILE, "bad", "JPEG")
        self.refuses(self.steps(b"PF\n3 x\n-1\n"), ERROR_FILE, "bad", "damaged")

    def test_truncated(self):
        for content in self.samples():
            for size, how in (
                (2, "open"),
                (40, "open"),
                (600, "memory"),
                (len(content) // 2, "open"),
            ):
                with self.subTest(start=content[:4], size=size):
                    self.refuses(
                        self.steps(content[:size], how=how), ERROR_FILE, "bad", "truncated"
                    )

    def test_damaged_pixels(self):
        for content in self.samples()[:2]:
            damaged = content[:500] + bytes(50) + content[550:]
            self.refuses(self.steps(damaged), ERROR_FILE, "bad", "damaged")

    def test_changed_bytes_give_pixels_or_one_line(self):
        for content in self.samples():
            steps = []
            for index in range(60):
                damaged = bytearray(content)
                # Headers lie at one end or the other.
                damaged[self.random.integers(-250, 400)] ^= 1 << self.random.integers(6)
                steps += self.steps(damaged, f"bad{index}")[:1] + [
                    ("write", "color", self.folder / "a.pfm", 1)
                ]
            for _, message in self.probe(*steps).errors:
                self.assertRegex(message, r"bad\d+: \w")

    @unittest.skipUnless(sys.platform == "linux", "needs the peak memory of a process")
    def test_an_attribute_longer_than_its_file_takes_no_memory(self):
        content = self.samples()[2]
        huge = struct.pack("<i", 2**31 - 1)
        hidden = b"y\0string\0" + huge
        for attribute in (
            b"x\0string\0" + huge,
            b"x\0mine\0" + huge,
            b"x\0floatvector\0" + huge,
            b"x\0int\0" + struct.pack("<ii", 4 + len(hidden), 0) + hidden,
        ):
            steps = self.steps(content[:8] + attribute + content[8:])
            self.refuses(steps, ERROR_FILE, "bad", "truncated")
            child = subprocess.Popen([sys.argv[1], *steps[0]], stdout=subprocess.DEVNULL)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            self.assertLess(usage.ru_maxrss, 400_000, "kilobytes")

    def test_sizes_past_the_limits(self):
        png, tiff, lines, tiles, _ = self.samples()
        header = b"IHDR" + struct.pack(">II", 2**30, 2**30) + png[24:29]
        window = b"dataWindow\0box2i\0\x10\0\0\0"
        for content in (
            b"PF\n30000 30000\n-1\n",
            png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:],
            tiff.replace(
                struct.pack("<HHII", 256, 3, 1, 20), struct.pack("<HHII", 256, 4, 1, 10**5)
            ),
            lines.replace(window + bytes(8), window + struct.pack("<ii", 0, -(10**9))),
            tiles.replace(window + bytes(8), window + struct.pack("<ii", -30000, -30000)),
        ):
            self.refuses(self.steps(content), ERROR_LIMIT, "bad", "past the limit")


if __name__ == "__main__":
    main()
