"""Denoise Frame Range."""

import sys
from pathlib import Path

import bpy
import scenes
from case import Case, psnr


class Range(Case):
    def render_frames(self, end, size=(24, 16)):
        self.scene.frame_end = end
        self.scene.render.resolution_x, self.scene.render.resolution_y = size
        self.set_up_passes()
        bpy.ops.render.render(animation=True)

    def results(self, folder=""):
        return sorted(path.name for path in (self.folder / folder / "lobecl-frames").iterdir())

    def test_temporal_beats_single_frames_which_beat_the_render(self):
        scenes.furnish(self.scene)
        scenes.animate(self.scene, 5)
        self.render_frames(5, (96, 64))
        rendered = self.files()
        self.scene.frame_set(3)
        reference = self.reference()
        scores = [psnr(self.folder / "0003.exr", reference)]
        for self.scene.lobecl.temporal in False, True:
            self.assertNotIn("Warning", self.denoise(animation=True))
            scores.append(psnr(self.folder / "lobecl-frames/0003.exr", reference))
        noisy, single, temporal = scores
        print("{:.1f} dB, alone {:.1f}, temporal {:.1f}".format(*scores), end=" ", file=sys.stderr)
        self.assertGreater(single, noisy + 5)
        self.assertGreater(temporal, single + 0.3)
        self.assertLessEqual(rendered.items(), self.files().items())
        loaded = {path: image.source for path, image in self.loaded().items()}
        self.assertEqual(loaded, {self.folder / "lobecl-frames/0001.exr": "SEQUENCE"})

    def test_awkward_paths(self):
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot.blend"))
        self.scene.frame_start, self.scene.lobecl.temporal = 9, False
        for output, has_extension, names in (
            ("-take #2: été 雪/-a b", True, ["-a b0009.exr", "-a b0010.exr"]),
            ("marks/v#1_0#_%04d", True, ["v#1_010_%04d.exr", "v#1_09_%04d.exr"]),
            ("$(bare);/x.##", False, ["x.09.exr", "x.10.exr"]),
        ):
            self.scene.render.filepath = f"//{output}"
            self.scene.render.use_file_extension = has_extension
            self.render_frames(10)
            self.denoise(animation=True)
            self.assertEqual(self.results(Path(output).parent), names)

    def test_step_and_frames_not_rendered_yet(self):
        self.render_frames(7)
        (self.folder / "0003.exr").write_bytes(b"")
        self.scene.frame_end, self.scene.frame_step = 9, 2
        said = self.denoise(animation=True)
        self.assertIn("2 of 5 frames are not rendered; the first is 3", said)
        self.assertIn("frame step", said)
        self.assertEqual(self.results(), ["0001.exr", "0005.exr", "0007.exr"])

    def test_refusals(self):
        self.refuses("not OpenEXR MultiLayer", animation=True)
        self.set_up_passes()
        self.refuses("render the animation first", animation=True)
        (self.folder / "0002.exr").write_text("no picture")
        self.refuses("lobecl: frame 2: .*0002.exr", animation=True)
