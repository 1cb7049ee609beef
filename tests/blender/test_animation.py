"""Animations."""

import bpy
import numpy as np
import scenes
from case import Case, note, picture, psnr, stand_in
from numpy.testing import assert_array_equal


class Animation(Case):
    def frame_of_video(self, path, frame):
        """Decoded by Blender's sequencer, in a scene that then shows only that."""
        scene = bpy.data.scenes.new("player")
        scene.render.resolution_x, scene.render.resolution_y = 96, 64
        scene.view_settings.view_transform, scene.frame_current = "Standard", frame
        editor = scene.sequence_editor_create()
        strips = editor.strips if hasattr(editor, "strips") else editor.sequences
        self.assertEqual(strips.new_movie("video", str(path), 1, 1).frame_duration, 4)
        scene.render.filepath = str(self.folder / "decoded.png")
        bpy.ops.render.render(write_still=True, scene=scene.name)
        return picture(scene.render.filepath)

    def scores(self, speed):
        """Of the fourth frame, in dB: noisy, denoised alone, and with Temporal."""
        scenes.animate(self.scene, 4, speed)
        self.scene.frame_set(4)
        reference = picture(self.reference("reference.png"))
        scores = [psnr(picture(self.noisy("noisy.png")), reference)]
        for self.scene.lobecl.temporal in False, True:
            # Both get the same noise, since Temporal animates the seed by itself.
            self.scene.cycles.use_animated_seed = not self.scene.lobecl.temporal
            scores.append(psnr(picture(self.render("", animation=True) / "0004.png"), reference))
            self.assertEqual(self.said, "")
        note("{:.1f} dB, alone {:.2f}, temporal {:.2f}".format(*scores))
        return scores

    def test_temporal_gains_at_rest(self):
        noisy, single, temporal = self.scores(speed=0)
        self.assertGreater(single, noisy + 5)
        self.assertGreater(temporal, single + 0.3)

    def test_temporal_gains_in_motion(self):
        noisy, single, temporal = self.scores(speed=0.1)
        self.assertGreater(single, noisy + 5)
        self.assertGreater(temporal, single + 0.3)

    def test_a_video_holds_the_denoised_frames(self):
        scenes.animate(self.scene, 4)
        self.scene.lobecl.temporal = False
        clean, noisy = picture(self.render("clean.png")), picture(self.noisy("noisy.png"))
        scenes.choose_format(self.scene, "FFMPEG")
        self.scene.render.ffmpeg.format, self.scene.render.ffmpeg.codec = "MKV", "FFV1"
        decoded = self.frame_of_video(self.render("video.mkv", animation=True), 1)
        self.assertLess(np.abs(decoded - clean).mean(), np.abs(decoded - noisy).mean() / 2)

    def test_only_the_last_frames_of_a_shot_are_drawn_on(self):
        log = self.folder / "log"
        count = "len(os.listdir(os.path.dirname(sys.argv[2])))"
        stand_in(self.folder, f"print({count}, file=open({str(log)!r}, 'a'))")
        other = self.scene.camera.copy()
        self.scene.collection.objects.link(other)
        for frame, camera in (1, self.scene.camera), (6, other):
            self.scene.timeline_markers.new("cut", frame=frame).camera = camera
        self.scene.frame_end, self.scene.render.resolution_percentage = 7, 25
        self.render("", animation=True)
        self.assertEqual(log.read_text().split(), list("1234412"))
        self.assertEqual(len(list(self.folder.glob("*.png"))), 7)
        self.assertEqual(self.said.count("stays noisy"), 7)

    def test_motion_blur_and_persistent_data(self):
        # Cycles then keeps its copy of the scene, in which the seed was animated.
        scenes.animate(self.scene, 3)
        self.scene.render.use_motion_blur = self.scene.render.use_persistent_data = True
        self.scene.lobecl.enabled = self.scene.cycles.use_denoising = False
        before = picture(self.render("before.png"))
        self.scene.lobecl.enabled = True
        self.render("", animation=True)
        self.assertEqual(self.said, "")
        self.scene.lobecl.enabled = False
        assert_array_equal(picture(self.render("after.png")), before)
