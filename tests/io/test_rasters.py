"""TIFF, PNG and PFM. Most TIFFs are put together here, since no one writer makes every kind."""

import struct

import numpy as np
from harness import (
    ERROR_ARGUMENT,
    ERROR_MISSING_INPUT,
    Case,
    close,
    main,
    make_part,
    srgb_to_linear,
)

SUBFILE, PHOTOMETRIC, ORIENTATION, COLOR_MAP, EXTRA, SAMPLE_FORMAT = 254, 262, 274, 320, 338, 339


def tiff_page(data, shape, bits, tags=None):
    height, width, samples = shape
    basics = {256: [width], 257: [height], 258: [bits] * samples, 277: [samples]}
    return data, {**basics, PHOTOMETRIC: [1 if samples < 3 else 2], **(tags or {})}


def tiff_bytes(*pages, order="<"):
    """Uncompressed pages of one strip each. Every tag is a list of shorts."""
    file = bytearray((b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, 0))
    link = 4
    for data, tags in pages:
        tags = {**tags, 273: [len(file)], 279: [len(data)]}
        file += data + bytes(len(data) % 2)
        entries = b""
        for tag, values in sorted(tags.items()):
            value = struct.pack(f"{order}{len(values)}H", *values)
            if len(value) > 4:
                file += value
                value = struct.pack(f"{order}I", len(file) - len(value))
            entries += struct.pack(f"{order}HHI4s", tag, 3, len(values), value)
        struct.pack_into(f"{order}I", file, link, len(file))
        file += struct.pack(f"{order}H", len(tags)) + entries + bytes(4)
        link = len(file) - 4
    return bytes(file)


def packed(values, bits):
    """High bit first, each row padded to a byte."""
    digits = values[..., None] >> np.arange(bits - 1, -1, -1) & 1
    return np.packbits(digits.reshape(len(values), -1).astype(np.uint8), axis=1).tobytes()


class RasterCase(Case):
    def put(self, content):
        path = self.folder / "image"
        path.write_bytes(content)
        return path

    def stored(self, path):
        """The values without a curve or alpha applied."""
        return self.load(path, ("variance", path, None)).pixels["variance"]

    def integers(self, bits, channels=3):
        return self.random.integers(0, 2**bits, (self.HEIGHT, self.WIDTH, channels))


class Tiff(RasterCase):
    def page(self, values, tags=None):
        """Of big-endian samples, whose type is the array's."""
        kind = {SAMPLE_FORMAT: ["uif".index(values.dtype.kind) + 1]}
        data = values.astype(values.dtype.newbyteorder(">")).tobytes()
        return tiff_page(data, values.shape, 8 * values.itemsize, {**kind, **(tags or {})})

    def tiff(self, *pages):
        return self.put(tiff_bytes(*pages, order=">"))

    def test_unsigned_of_any_width(self):
        for bits in 1, 2, 4, 8, 10, 12, 16, 24, 32:
            with self.subTest(bits=bits):
                values = self.integers(bits)
                path = self.tiff(tiff_page(packed(values, bits), values.shape, bits))
                close(self.stored(path), values / (2**bits - 1))

    def test_signed_and_untyped(self):
        values = np.array([[[-32768, -16384, 32767]]], np.int16)
        close(self.stored(self.tiff(self.page(values))), values / 32767)
        untyped = self.tiff(self.page(values, {SAMPLE_FORMAT: [4]}))
        close(self.stored(untyped), values.astype(np.uint16) / 65535)

    def test_floats_are_linear(self):
        for kind in np.float16, np.float32, np.float64:
            values = (100 * self.noise(3) - 50).astype(kind)
            close(self.color(self.tiff(self.page(values))), values, 0)

    def test_float_of_24_bits(self):
        data = bytes.fromhex("3f0000 c04000 3e8000")
        path = self.tiff(tiff_page(data, (1, 1, 3), 24, {SAMPLE_FORMAT: [3]}))
        close(self.color(path), [[[1, -2.5, 0.75]]], 0)

    def test_tiles_strips_planes_and_codecs(self):
        pixels = self.noise(3, 37, 41)
        for tile, planes, codec in (
            (16, "contig", "zip"),
            (16, "separate", "lzw"),
            (0, "separate", "zip"),
        ):
            tags = {"planarconfig": planes, "compression": codec, "tiff:RowsPerStrip": 8}
            close(self.color(self.save("a.tif", pixels, tile=tile, tags=tags)), pixels, 0)
        close(self.color(self.save("a.tif", pixels, tags={"tiff:bigtiff": 1})), pixels, 0)

    def test_orientations(self):
        upright = self.noise(3)
        turned = upright.transpose(1, 0, 2)
        layouts = [upright, upright[:, ::-1], upright[::-1, ::-1], upright[::-1]]
        layouts += [turned, turned[::-1], turned[::-1, ::-1], turned[:, ::-1]]
        for number, values in enumerate(layouts, 1):
            with self.subTest(orientation=number):
                close(self.color(self.tiff(self.page(values, {ORIENTATION: [number]}))), upright, 0)
                inks = np.dstack([values * 255, 0 * values[..., 0]]).astype(np.uint8)
                cmyk = self.tiff(self.page(inks, {ORIENTATION: [number], PHOTOMETRIC: [5]}))
                close(self.stored(cmyk), 1 - upright, 1 / 255)

    def test_min_is_white(self):
        values = self.integers(8, 1).astype(np.uint8)
        path = self.tiff(self.page(values, {PHOTOMETRIC: [0]}))
        close(self.stored(path), np.repeat(1 - values / 255, 3, axis=2))

    def test_palettes_of_16_and_8_bits(self):
        indices = self.integers(2, 1)
        for white in 65535, 255:
            colors = self.random.integers(white // 2, white, (4, 3))
            tags = {PHOTOMETRIC: [3], COLOR_MAP: colors.T.ravel()}
            path = self.tiff(tiff_page(packed(indices, 2), indices.shape, 2, tags))
            close(self.stored(path), colors[indices[..., 0]] / white)

    def test_kinds_of_alpha(self):
        values = self.noise(4)
        rgb, alpha = values[..., :3], values[..., 3:]
        kinds = [({EXTRA: [1]}, values), ({}, values), ({EXTRA: [0]}, rgb)]
        for tags, expected in [*kinds, ({EXTRA: [2]}, np.dstack([rgb * alpha, alpha]))]:
            with self.subTest(tags=tags):
                path = self.tiff(self.page(values, tags))
                report = self.load(path, ("albedo", path, None))
                close(report.pixels["color"], expected)
                close(report.pixels["albedo"], rgb)

    def test_premultiplied_integers_are_decoded_straight(self):
        path = self.tiff(self.page(np.array([[[51, 51, 51, 102]]], np.uint8), {EXTRA: [1]}))
        close(self.color(path), [[[0.4 * srgb_to_linear(0.5)] * 3 + [0.4]]])

    def test_pages_without_previews(self):
        first, second, preview = self.noise(3), self.noise(3), self.noise(3, 2, 2)
        path = self.tiff(self.page(preview, {SUBFILE: [1]}), self.page(first), self.page(second))
        report = self.load(path, ("normal", None, "page2"))
        self.assertEqual(list(report.layers), ["", "page2"])
        close(report.pixels["color"], first, 0)
        close(report.pixels["normal"], second, 0)

    def test_jpeg_pages(self):
        colors = np.array([[0.8, 0.4, 0.2], [0.1, 0.5, 0.9]], np.float32)
        tags = {"compression": "jpeg", "tiff:ColorSpace": "YCbCr"}
        pages = [make_part(np.tile(c, (32, 32, 1)), sample="uint8", tags=tags) for c in colors]
        path = self.save_parts("a.tif", pages)
        report = self.load(path, ("normal", None, "page2"), ("position", path, None))
        close(report.pixels["position"], pages[0][1], 0.01)
        close(report.pixels["normal"], pages[1][1], 0.01)


class Png(RasterCase):
    def test_only_colours_get_the_curve_and_only_light_gets_alpha(self):
        for bits in 8, 16:
            values = (self.integers(bits, 4) / (2**bits - 1)).astype(np.float32)
            tags = {"oiio:UnassociatedAlpha": 1, "oiio:ColorSpace": "Gamma1.8"}
            path = self.save("a.png", values, sample=f"uint{bits}", tags=tags)
            roles = "albedo", "normal", "depth", "roughness"
            report = self.load(path, *[(role, path, None) for role in roles])
            rgb, alpha = values[..., :3], values[..., 3:]
            self.assertEqual(report.layers, {"": ("R,G,B,A", f"{bits}-bit")})
            close(report.pixels["color"], np.dstack([rgb**1.8 * alpha, alpha]), 1e-5)
            close(report.pixels["albedo"], rgb**1.8, 1e-5)
            close(report.pixels["normal"], rgb)
            close(report.pixels["depth"], rgb[..., :1])
            close(report.pixels["roughness"], rgb[..., :1])

    def test_curve_can_be_overridden(self):
        values = self.integers(8).astype(np.uint8)
        path = self.save("a.png", values, sample="uint8")
        guessed = [("open", path), ("assign", "normal", path, None), *self.read_steps()]
        curves = [("curve", "color", "linear"), ("curve", "normal", "sRGB")]
        report = self.probe(*guessed, *curves, ("describe",), *self.read_steps())
        self.assertEqual(report.passes, {"color": "R,G,B", "normal": "R,G,B (sRGB)"})
        close(report.pixels["color"], values / 255)
        close(report.pixels["normal"], srgb_to_linear(values / 255))
        self.refuses([*guessed, ("curve", "color", "log")], ERROR_ARGUMENT, "'log'")
        self.refuses([*guessed, ("curve", "depth", "srgb")], ERROR_MISSING_INPUT, "no depth")


class Pfm(RasterCase):
    def test_byte_orders_scale_and_grey(self):
        pixels = self.noise(3, 300, 5)
        little = b"PF\n5 300\n-1.0\n" + pixels[::-1].astype("<f4").tobytes()
        close(self.color(self.put(little)), pixels, 0)
        big_grey = b"Pf\r\n5 300\r\n2\r\n" + pixels[::-1, :, 0].astype(">f4").tobytes()
        close(self.color(self.put(big_grey)), 2 * pixels[..., [0, 0, 0]], 0)


if __name__ == "__main__":
    main()
