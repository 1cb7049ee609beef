"""Stereo files: each eye gives what it would give as a file of its own."""

import numpy as np
from command import DENOISE
from harness import close, main
from test_layers import FAST, LayersCase, read_parts, rgb

EYES = "left", "right"


def in_eye(name, eye):
    """As the standard names channels."""
    layer, _, letter = name.rpartition(".")
    return f"{layer}.{eye}.{letter}".lstrip(".") if layer or eye != "left" else name


class Stereo(LayersCase):
    def make_eyes(self, plain):
        """Blender's layers, or plain ones with a depth that has no prefix."""
        self.eyes, self.expected = {}, {}
        for eye in EYES:
            channels = self.blender()
            if plain:
                names = {"Combined": "", "DiffCol": "albedo.", "Normal": "N.", "AO": "AO."}
                channels = {
                    names[name.split(".")[1]] + name[-1]: pixels
                    for name, pixels in channels.items()
                    if name.split(".")[1] in names
                } | {"Z": 2 + channels["View.Env.R"]}
            self.eyes[eye] = channels
            self.save_parts("alone.exr", [self.part(channels)])
            self.expected[eye] = self.denoise("alone.exr", *FAST)[..., :3]

    def save_one_part(self, rename=in_eye, name="in.exr"):
        both = {rename(k, eye): v for eye in EYES for k, v in self.eyes[eye].items()}
        spec, pixels = self.part(both)
        spec.attribute("multiView", "string[2]", EYES)
        self.save_parts(name, [(spec, pixels)])

    def check_new_file(self, *words, eyes=EYES):
        self.succeeds("denoise", *words, *FAST, "-o", "out.exr")
        parts = read_parts(self.folder / "out.exr")
        views = [spec.getattribute("view") for spec, _ in parts]
        self.assertEqual(views, list(eyes) if len(eyes) > 1 else [None])
        for eye, (_, channels) in zip(eyes, parts, strict=True):
            close(rgb(channels, ""), self.expected[eye], 0)

    def check_copy(self, beauties):
        self.succeeds(*DENOISE, *FAST, "--keep-passes")
        self.assertEqual(self.changed(), set(beauties))
        for eye, beauty in zip(EYES, beauties, strict=True):
            close(rgb(self.channels(), beauty), self.expected[eye], 0)

    def test_blenders_names_in_one_part(self):
        self.make_eyes(plain=False)
        self.save_one_part()
        self.check_new_file("in.exr")
        self.check_new_file("in.exr:Combined", "--normal", ":Normal", "--emission", "none")
        self.check_new_file("in.exr:right", eyes=["right"])
        self.check_new_file("in.exr:View.Combined.right", eyes=["right"])
        self.check_copy(["View.Combined.left", "View.Combined.right"])
        self.assertIn("Eyes:\n  left\n  right\n", self.succeeds("inspect", "in.exr").stdout)
        self.succeeds(*DENOISE, *FAST, "--keep-passes", "--layers", "Emit")
        self.assertEqual(
            self.changed(), {f"View.{name}.{eye}" for name in ("Combined", "Emit") for eye in EYES}
        )

    def test_plain_names_in_one_part(self):
        self.make_eyes(plain=True)
        for rename in in_eye, lambda name, eye: name if eye == "left" else f"{eye}.{name}":
            self.save_one_part(rename)
            self.check_new_file("in.exr")
            self.check_copy(["", "right"])

    def test_a_part_for_each_eye(self):
        self.make_eyes(plain=True)
        for name in "{}", "rgba_{}", "rgba.{}":
            tags = {eye: {"name": name.format(eye), "view": eye} for eye in EYES}
            self.save_parts("in.exr", [self.part(self.eyes[eye], tags=tags[eye]) for eye in EYES])
            self.check_new_file("in.exr")
            self.assertNotIn("warning", self.succeeds(*DENOISE, *FAST, "--keep-passes").stderr)
            for eye, (_, channels) in zip(EYES, read_parts(self.folder / "out.exr"), strict=True):
                close(rgb(channels, ""), self.expected[eye], 0)

    def test_each_eye_keeps_its_own_metadata(self):
        self.make_eyes(plain=True)
        tags = {eye: {"name": eye, "view": eye, "note": eye} for eye in EYES}
        for x, eye in enumerate(EYES):
            tags[eye]["worldToCamera"] = np.eye(4) + x * np.eye(4, k=-3)
        tags["left"] |= {"shot": "a12", "worldToNDC": np.eye(4)}
        self.save_parts("in.exr", [self.part(self.eyes[eye], tags=tags[eye]) for eye in EYES])
        self.succeeds(*DENOISE, *FAST)
        for x, (spec, _) in enumerate(read_parts(self.folder / "out.exr")):
            self.assertEqual(spec.getattribute("note"), EYES[x])
            self.assertEqual(spec.getattribute("worldtocamera")[12], x)
            self.assertEqual(spec.getattribute("shot"), "a12")
            self.assertEqual(spec.getattribute("worldToNDC") is None, x == 1)

    def test_parts_that_are_renders_of_their_own_are_each_filtered(self):
        self.make_eyes(plain=True)
        for names in ("fg", "bg"), ("rgba.left", "rgba.right"):
            parts = [self.part(self.eyes[eye], tags={"name": k}) for eye, k in zip(EYES, names)]
            self.save_parts("in.exr", parts)
            close(self.denoise(f"in.exr:{names[1]}", *FAST)[..., :3], self.expected["right"], 0)
            self.succeeds(*DENOISE, *FAST, "--keep-passes")
            for eye, (_, channels) in zip(EYES, read_parts(self.folder / "out.exr"), strict=True):
                close(rgb(channels, ""), self.expected[eye], 0)

    def test_pictures_that_are_only_copied_are_named(self):
        self.save_layers(":RGB, albedo:RGB, matte:RGB, right:RGB, fog:RGB", name="in.exr")
        done = self.succeeds(*DENOISE, *FAST, "--keep-passes")
        self.assertRegex(done.stderr, r"warning: these are copied .*: fog, right \(")

    def test_guides_in_another_file_serve_only_their_own_eye(self):
        self.make_eyes(plain=True)
        self.save_one_part(name="guides.exr")
        self.save_parts("left.exr", [self.part(self.eyes["left"])])
        for channels in self.eyes.values():
            for letter in "XYZ":
                del channels[f"N.{letter}"]
        self.save_one_part()
        self.check_new_file("in.exr", "--normal", "guides.exr")
        self.expected["right"] = self.denoise("in.exr:right", *FAST)[..., :3]
        self.check_new_file("in.exr", "--normal", "left.exr")
        self.says(self.succeeds(*DENOISE, "--normal", "left.exr"), "right eye goes without normal")

    def test_other_formats_name_the_eye_that_they_lack(self):
        self.make_eyes(plain=True)
        self.save_one_part()
        self.says(self.succeeds("denoise", "in.exr", *FAST, "-o", "a.pfm"), "FILE:right")
        close(self.pixels("a.pfm"), self.expected["left"], 0)

    def test_each_eye_has_its_own_neighbouring_frames(self):
        self.make_eyes(plain=True)
        for number in 1, 2:
            self.save_one_part(name=f"both{number}.exr")
            self.save_parts(f"one{number}.exr", [self.part(self.eyes["right"])])
            self.eyes["right"]["R"] = np.float32(1.01) * self.eyes["right"]["R"]
        for name in "both", "one":
            self.succeeds("denoise", f"{name}#.exr", "-o", f"out-{name}#.exr", "--temporal")
        right = read_parts(self.folder / "out-both2.exr")[1][1]
        close(rgb(right, ""), self.pixels("out-one2.exr")[..., :3], 0)

    def test_eyes_that_keep_frames_share_the_memory_limit(self):
        self.make_eyes(plain=True)
        for eye in EYES:
            self.eyes[eye] = {name: np.tile(own, (3, 3)) for name, own in self.eyes[eye].items()}
        for number in 1, 2:
            self.save_one_part(name=f"both{number}.exr")
            self.save_parts(f"one{number}.exr", [self.part(self.eyes["right"])])

        def fits(name, mebibytes):
            words = "denoise", f"{name}#.exr", "-o", "out#.exr", *FAST, "--temporal"
            done = self.lobecl(*words, f"--max-memory={mebibytes}M")
            return done.returncode == 0 and "stay on the host" not in done.stderr

        least = next(size for size in (1, 2, 4, 8, 16, 32) if fits("one", size))
        self.assertFalse(fits("both", least))
        self.assertTrue(fits("both", 2 * least))


if __name__ == "__main__":
    main()
