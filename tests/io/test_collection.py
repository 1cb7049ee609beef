"""Other programs' files under LOBECL_SHARED, compared with OpenImageIO's reading of them."""

import os
import sys
from pathlib import Path

import numpy as np
from harness import Case, close, main, read_image, srgb_to_linear
from PIL import Image

SHARED = Path(os.environ.get("LOBECL_SHARED", "."))

# OpenImageIO tone-maps the LogLuv files to 8 bits, and does not read subsampled chroma.
LOG_LUV = {"logluv-3c-16b.tiff", "off_l16.tif", "off_luv24.tif", "off_luv32.tif"}
CHROMA = "Rec709_YC.exr"
MISREAD = "gradient-1c-64b-float.tiff"  # OpenImageIO 2.4 gives zeros


def collected(*suffixes):
    paths = [*(SHARED / "formats").rglob("*"), *(SHARED / "wild").rglob("*")]
    return sorted(path for path in paths if path.suffix in suffixes)


def decoded(path, stored):
    """By a PNG's gamma, unless that stands for sRGB."""
    if path.suffix == ".png":
        with Image.open(path) as image:
            gamma = image.info.get("gamma", 1 / 2.2)
        if abs(gamma - 1 / 2.2) > 0.005:
            return stored ** (1 / gamma)
    return srgb_to_linear(stored)


def rounding_of(spec):
    """OpenImageIO rounds palettes and CMYK to 8 bits, and odd depths to 16."""
    if spec.getattribute("tiff:PhotometricInterpretation") in (3, 5):
        return 1.01 / 255
    return 1.01 / 65535 if spec.getattribute("oiio:BitsPerSample") in (10, 12) else 1e-6


class Collection(Case):
    def stored(self, path):
        """The main image's values without a curve or alpha applied, and the colour."""
        layers = self.probe(("open", path), ("describe",)).layers
        main_image = layers[""][0] if len(layers) > 1 and "" in layers else None
        steps = ("open", path), ("assign", "variance", path, main_image)
        report = self.probe(*steps, *self.read_steps(["variance", "color"]))
        self.assertEqual(report.errors, [])
        return report.pixels["variance"], report.pixels["color"]

    def compare(self, path):
        spec, pixels = read_image(path)
        stored, color = self.stored(path)
        self.assertEqual(color.shape[:2], pixels.shape[:2])
        rows = slice(None, None, 1 + pixels.size // 10**6)  # enough of a large image
        pixels, stored, color = pixels[rows], stored[rows], color[rows]
        rgb = pixels[..., :3] if spec.nchannels > 2 else pixels[..., [0, 0, 0]]
        close(stored, rgb, rounding_of(spec))
        if spec.alpha_channel >= 0:
            close(color[..., 3], pixels[..., spec.alpha_channel])
        else:
            is_float = str(spec.format) in ("half", "float", "double")
            close(color, stored if is_float else decoded(path, stored))

    def test_like_openimageio(self):
        paths = collected(".exr", ".tif", ".tiff", ".png", ".pfm")
        self.assertTrue(paths)
        for path in paths:
            if path.name not in {CHROMA, MISREAD, *LOG_LUV}:
                with self.subTest(path=path.name):
                    self.compare(path)

    def test_log_luv_under_libtiffs_tone_curve(self):
        for path in collected(".tif", ".tiff"):
            if path.name in LOG_LUV:
                toned = np.sqrt(self.stored(path)[1].clip(0, 1))
                close(toned, np.broadcast_to(read_image(path)[1], toned.shape), 1 / 255)

    def test_doubles_against_their_bytes(self):
        path = SHARED / "formats/tiff/image-tiff" / MISREAD
        close(self.stored(path)[0][0, :, 0], np.fromfile(path, "<f8", 256, offset=320))

    def test_subsampled_chroma(self):
        color = self.stored(SHARED / "formats/exr/Chromaticities" / CHROMA)[1]
        self.assertEqual(color.shape, (406, 610, 3))
        # A colourful photograph, with no seam between bands of rows.
        self.assertGreater(color.std(axis=2).mean(), 0.02)
        steps = np.abs(np.diff(color, axis=0)).mean(axis=(1, 2))
        self.assertLess(steps[255], 1.2 * steps[250:260].mean())

    def test_arnolds_positions_project_to_their_pixels(self):
        report = self.load(SHARED / "formats/exr/renderers/reference.exr")
        hit = report.pixels["color"][..., 3] == 1
        points = np.c_[report.pixels["position"][hit], np.ones(hit.sum())]
        local = points @ np.linalg.inv(report.camera_to_world).T
        screen = local[:, :2] / -local[:, 2:3] / np.tan(np.radians(report.fov) / 2)
        rows_and_columns = ((screen * [1, -1] + 1) / 2)[:, ::-1] * hit.shape - 0.5
        self.assertLess(np.median(np.abs(rows_and_columns - np.argwhere(hit))), 0.5)

    def test_blenders_specular_remainder_is_light(self):
        for path in sorted((SHARED / "scenes").glob("*/spp4.exr")):
            pixels = self.load(path).pixels
            self.assertEqual(len(pixels.keys() - {"motion"}), 11)
            color = pixels["color"][..., :3]
            specular = color - pixels["diffuse"] - pixels["emission"]
            self.assertGreater((specular / (color + 0.01)).min(), -0.01, path)

    def test_guides_are_found_beside_other_projects_renders(self):
        for name, roles in (
            ("clipped-normals-box/RGBA.png", "albedo normal"),
            ("games202-box/beauty_0.exr", "normal depth position"),
            ("optix-desk/beauty.exr", "albedo normal"),
            ("three-spheres/spp4.png", "albedo normal"),
        ):
            path = SHARED / "wild" / name
            listing = "|".join(map(str, path.parent.iterdir()))
            report = self.probe(("open", path), ("find", listing), ("describe",))
            self.assertEqual(list(report.passes), ["color", *roles.split()])

    def test_blenders_motion_leads_to_the_same_surface(self):
        frames = [self.load(SHARED / f"scenes/spaceship/sequence/frame0{i}.exr") for i in (2, 3, 4)]
        before, here, after = (frame.pixels["normal"] for frame in frames)
        motion = frames[1].pixels["motion"]
        rows, columns = np.indices(here.shape[:2])

        def miss(other, step):
            x = np.rint(columns + step[..., 0]).astype(int).clip(0, here.shape[1] - 1)
            y = np.rint(rows + step[..., 1]).astype(int).clip(0, here.shape[0] - 1)
            return np.abs(other[y, x] - here).mean()

        for other, step in (before, motion[..., :2]), (after, motion[..., 2:]):
            for signs in (-1, 1), (1, -1), (-1, -1):
                self.assertLess(miss(other, step), 0.7 * miss(other, step * signs))


if __name__ == "__main__":
    if not (SHARED / "formats").is_dir():
        print("skipped: LOBECL_SHARED names no folder that holds formats/")
        sys.exit(77)
    main()
