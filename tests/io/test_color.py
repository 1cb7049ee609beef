"""Colour tags: heeded when a file is read, and true of the file that is written."""

import io
import struct
import zlib

import numpy as np
from harness import Case, close, main, make_part, read_image, srgb_to_linear
from PIL import Image, ImageCms

D65 = 0.3127, 0.329
SRGB = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, *D65)
REC2020 = (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, *D65)
ADOBE = (0.64, 0.33, 0.21, 0.71, 0.15, 0.06, *D65)
ACESCG = 0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767
# As published for ACES, and Adobe RGB's colorants as its profile has them.
ACESCG_TO_SRGB = [
    [1.70505, -0.62179, -0.08326],
    [-0.13026, 1.14080, -0.01055],
    [-0.02400, -0.12897, 1.15297],
]
XYZ_TO_SRGB = [[3.2410, -1.5374, -0.4986], [-0.9692, 1.8760, 0.0416], [0.0556, -0.2040, 1.0570]]
ADOBE_XYZ = [[0.60974, 0.31111, 0.01947], [0.20528, 0.62567, 0.06087], [0.14919, 0.06322, 0.74457]]
COLOR_CHUNKS = {b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP"}


def icc_profile(gamma, grey=False):
    """Version 2, with Adobe RGB's primaries."""

    def xyz(values):
        return struct.pack(">3i", *(round(65536 * value) for value in values))

    d50 = xyz([0.9642, 1, 0.8249])
    curve = b"curv" + struct.pack(">IIH2x", 0, 1, round(256 * gamma))
    tags = {b"wtpt": b"XYZ " + bytes(4) + d50, b"cprt": b"text" + bytes(4) + bytes(range(32, 128))}
    for letter, color in zip([b"k"] if grey else [b"r", b"g", b"b"], ADOBE_XYZ, strict=False):
        tags[letter + b"TRC"] = curve
        if not grey:
            tags[letter + b"XYZ"] = b"XYZ " + bytes(4) + xyz(color)
    table, data = struct.pack(">I", len(tags)), b""
    start = 132 + 12 * len(tags)
    for name, value in tags.items():
        table += name + struct.pack(">II", start + len(data), len(value))
        data += value
    kinds = b"mntr" + (b"GRAY" if grey else b"RGB ") + b"XYZ "
    header = struct.pack(">I4xI12s12x4s28x12s48x", start + len(data), 2 << 24, kinds, b"acsp", d50)
    return header + table + data


def color_chunks(path):
    content, chunks, at = path.read_bytes(), {}, 8
    while at < len(content):
        size, name = struct.unpack_from(">I4s", content, at)
        chunks[name] = content[at + 8 : at + 8 + size]
        at += size + 12
    return {name: data for name, data in chunks.items() if name in COLOR_CHUNKS}


def gama(gamma):
    return {b"gAMA": struct.pack(">I", round(1e5 * gamma))}


def chrm(primaries):
    return {b"cHRM": struct.pack(">8I", *(round(1e5 * x) for x in np.roll(primaries, 2)))}


def pq_to_linear(stored):
    root = stored ** (32 / 2523)
    ratio = np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)
    return ratio ** (8192 / 1305) * 10000 / 203


class ColorCase(Case):
    def setUp(self):
        super().setUp()
        self.levels = self.random.integers(1, 256, (16, 16, 3), np.uint8)
        self.values = self.levels / 255

    def png(self, chunks):
        path = self.folder / "in.png"
        Image.fromarray(self.levels).save(path)
        content, extra = path.read_bytes(), b""
        for name, data in chunks.items():
            extra += struct.pack(">I", len(data)) + name + data
            extra += struct.pack(">I", zlib.crc32(name + data))
        path.write_bytes(content[:33] + extra + content[33:])
        return path

    def convert(self, source, name, *steps, role="color"):
        path = self.folder / name
        self.assertEqual(self.probe(("open", source), *steps, ("write", role, path, 1)).errors, [])
        return path

    def primaries(self, source):
        spec, _ = read_image(self.convert(source, "primaries.exr"))
        return np.array(spec.getattribute("chromaticities") or SRGB)


class Tags(ColorCase):
    def test_a_png_is_decoded_by_its_tags_and_comes_back_with_them(self):
        for chunks, expected, primaries in (
            (gama(1), self.values, SRGB),
            (gama(0.5) | chrm(REC2020), self.values**2, REC2020),
            (gama(1 / 2.2), srgb_to_linear(self.values), SRGB),
            (chrm(ADOBE), srgb_to_linear(self.values), ADOBE),
            ({b"cICP": bytes([9, 16, 0, 1])}, pq_to_linear(self.values), REC2020),
        ):
            with self.subTest(chunks):
                source = self.png(chunks)
                close(self.color(source), expected, 1e-5)
                close(self.primaries(source), primaries, 1e-4)
                written = self.convert(source, "out.png")
                self.assertEqual(color_chunks(written), chunks)
                close(np.asarray(Image.open(written)), self.levels, 0)

    def test_a_curve_that_is_given_overrides_the_tag(self):
        source = self.png(gama(0.5))
        written = self.convert(source, "out.png", ("curve", "color", "srgb"))
        self.assertEqual(list(color_chunks(written)), [b"sRGB"])
        close(np.asarray(Image.open(written)), self.levels, 0)

    def test_profiles_of_each_format(self):
        profile = icc_profile(2)
        for name in "in.png", "in.tif", "in.jpg":
            with self.subTest(name):
                source = self.folder / name
                Image.fromarray(self.levels).save(source, icc_profile=profile)
                levels = np.asarray(Image.open(source))
                close(self.color(source), (levels / 255) ** 2, 1e-4)
                close(self.primaries(source), ADOBE, 1e-3)
                with Image.open(self.convert(source, "out.png")) as written:
                    self.assertEqual(written.info["icc_profile"], profile)
                    close(np.asarray(written), levels, 0)
                linear = self.convert(source, "out.tif")
                close(self.color(linear), (levels / 255) ** 2, 1e-4)
                close(self.primaries(linear), ADOBE, 1e-3)

    def test_a_tiff_says_that_it_is_linear(self):
        written = read_image(self.convert(self.png({}), "out.tif"))[0].getattribute("ICCProfile")
        profile = ImageCms.ImageCmsProfile(io.BytesIO(bytes(written)))
        grey = Image.new("RGB", (1, 1), (55, 55, 55))
        shown = ImageCms.profileToProfile(grey, profile, ImageCms.createProfile("sRGB"))
        close(np.asarray(shown), np.full((1, 1, 3), 128), 0.01)

    def test_floats_are_decoded_by_their_profile(self):
        srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        stored = 2 * self.noise(3)
        for profile, expected in (srgb, srgb_to_linear(stored)), (icc_profile(2), stored**2):
            spec, _ = make_part(stored)
            spec.attribute("ICCProfile", f"uint8[{len(profile)}]", np.frombuffer(profile, np.uint8))
            source = self.save_parts("in.tif", [(spec, stored)])
            close(self.color(source), expected, 1e-3)
            close(self.color(self.convert(source, "out.tif")), expected, 1e-3)

    def test_a_grey_profile_becomes_srgb(self):
        source = self.folder / "in.png"
        Image.fromarray(self.levels[..., 0]).save(source, icc_profile=icc_profile(2, grey=True))
        written = self.convert(source, "out.png")
        self.assertEqual(list(color_chunks(written)), [b"sRGB"])
        close(self.color(written), self.values[..., [0, 0, 0]] ** 2, 0.005)

    def test_a_damaged_profile_is_passed_over(self):
        source = self.folder / "in.tif"
        Image.fromarray(self.levels).save(source, icc_profile=icc_profile(2)[:150])
        close(self.color(source), srgb_to_linear(self.values))
        self.assertEqual(list(color_chunks(self.convert(source, "out.png"))), [b"sRGB"])


class Primaries(ColorCase):
    def exr(self, pixels, chromaticities=None, **tags):
        spec, _ = make_part(pixels, tags=tags)
        if chromaticities:
            spec.attribute("chromaticities", "float[8]", chromaticities)
        return self.save_parts("in.exr", [(spec, pixels)])

    def test_acescg_is_converted_for_png(self):
        pixels = self.noise(3)
        expected = (pixels @ np.transpose(ACESCG_TO_SRGB)).clip(0, 1)
        for tags in (
            {"chromaticities": ACESCG},
            {"colorInteropID": "lin_ap1_scene"},
            {"arnold/color_space": "ACEScg"},
        ):
            source = self.exr(pixels, **tags)
            for path in source, self.convert(source, "a.tif"), self.convert(source, "a.exr"):
                with self.subTest(path.name, tags=tags):
                    close(self.color(path), pixels, 0)
                    written = self.convert(path, "out.png")
                    self.assertEqual(list(color_chunks(written)), [b"sRGB"])
                    close(self.color(written), expected, 0.003)

    def test_a_name_may_give_a_curve(self):
        stored = 2 * self.noise(3)
        for name, expected, primaries in (
            ("srgb_rec709_display", srgb_to_linear(stored), SRGB),
            ("sRGB", srgb_to_linear(stored), SRGB),
            ("g22_rec709_scene", stored**2.2, SRGB),
            ("srgb_ap1_scene", srgb_to_linear(stored), ACESCG),
            ("ocio:acescg", stored, ACESCG),
            ("ACES - ACEScg", stored, ACESCG),
            ("scene-linear Rec.2020", stored, REC2020),
            ("Utility - Linear - Rec.2020", stored, REC2020),
            ("scene-linear Rec.709-sRGB", stored, SRGB),
        ):
            with self.subTest(name):
                source = self.exr(stored, colorInteropID=name)
                for path in source, self.convert(source, "out.exr"):
                    close(self.color(path), expected, 1e-4)
                    close(self.primaries(path), primaries, 1e-4)

    def test_xyz_is_converted_for_png(self):
        expected = self.noise(3)
        xyz = np.float32(expected @ np.linalg.inv(XYZ_TO_SRGB).T)
        source = self.exr(xyz, colorInteropID="lin_ciexyzd65_scene")
        for path in source, self.convert(source, "a.tif"):
            close(self.color(self.convert(path, "out.png")), expected, 0.004)

    def test_the_tag_of_the_colours_own_part_counts(self):
        for first, own, primaries in (
            ("data", "lin_ap1_scene", ACESCG),
            ("lin_rec2020", "", REC2020),
        ):
            tags = {"name": "rgba"} | ({"colorInteropID": own} if own else {})
            normal = make_part(self.noise(3), [*"XYZ"], tags={"name": "N", "colorInteropID": first})
            source = self.save_parts("in.exr", [normal, make_part(self.noise(3), tags=tags)])
            close(self.primaries(source), primaries, 1e-4)

    def test_impossible_primaries_are_passed_over(self):
        pixels = self.noise(3)
        for primaries in (0.0,) * 8, (np.nan,) * 8, (*SRGB[:6], 0.9, 0.9):
            close(self.color(self.convert(self.exr(pixels, primaries), "a.png")), pixels, 0.003)


if __name__ == "__main__":
    main()
