"""Cameras in OpenEXR headers. Matrices here are for column vectors until they are stored."""

import numpy as np
from harness import Case, close, main, make_part

TAN_X, TAN_Y = 0.9, 0.7  # of half the angles, in the proportions of the image
FOV = 2 * np.degrees(np.arctan([TAN_X, TAN_Y]))
CAMERA_TO_WORLD = np.array([[0.6, 0, 0.8, 1], [0.8, 0, -0.6, 2], [0, 1, 0, 3], [0, 0, 0, 1]])
WORLD_TO_CAMERA = np.diag([1, 1, -1, 1]) @ np.linalg.inv(CAMERA_TO_WORLD)  # looks down +z


def world_to_screen(x_scale, y_scale, centre):
    rows = [[x_scale, 0, centre, 0], [0, y_scale, centre, 0], [0, 0, 1, -0.1], [0, 0, 1, 0]]
    return rows @ WORLD_TO_CAMERA


class Camera(Case):
    def camera(self, tags, **options):
        return self.load(self.save("a.exr", self.noise(3), tags=tags, **options))

    def check(self, tags, fov=FOV):
        report = self.camera(tags)
        close(np.array(report.fov), fov, 1e-5)
        close(report.camera_to_world, CAMERA_TO_WORLD, 1e-5)

    def test_standard(self):
        screen = world_to_screen(0.5 / TAN_X, -0.5 / TAN_Y, 0.5)
        self.check({"worldToCamera": WORLD_TO_CAMERA.T, "worldToNDC": screen.T})

    def test_the_colours_own_part_gives_the_camera(self):
        parts = [
            make_part(self.noise(3), tags={"name": eye, "view": eye, "CameraFov": fov})
            for eye, fov in (("left", 30.0), ("right", 50.0))
        ]
        report = self.load(self.save_parts("a.exr", parts), ("color", None, "right"))
        self.assertAlmostEqual(report.fov[0], 50, 4)

    def test_arnold(self):
        placed = {"arnold/version": "7", "worldToCamera": WORLD_TO_CAMERA.T}
        self.check({**placed, "worldToNDC": world_to_screen(1 / TAN_X, 1 / TAN_Y, 0).T})
        self.check({**placed, "worldToNDC": world_to_screen(1 / TAN_X, 1 / TAN_X, 0).T})
        self.check({**placed, "CameraFov": FOV[0]}, [FOV[0], 0])

    def test_pbrt_screen_spans_the_shorter_side(self):
        screen = world_to_screen(0.5 / TAN_Y, 0.5 / TAN_Y, 0.5)
        self.check(
            {"renderTimeSeconds": 1.0, "worldToCamera": WORLD_TO_CAMERA, "worldToNDC": screen}
        )

    def test_vray(self):
        self.check({"cameraTransform": CAMERA_TO_WORLD.T, "cameraFov": FOV[0]}, [FOV[0], 0])

    def test_crop_narrows_the_angle(self):
        report = self.camera({"cameraFov": FOV[0]}, origin=(9, 0), display=(0, 0, 27, 7))
        self.assertAlmostEqual(np.tan(np.radians(report.fov[0] / 2)), TAN_X / 3, 5)
        close(report.camera_to_world, np.zeros((4, 4)))

    def test_a_crop_off_the_centre_is_shifted(self):
        report = self.camera({"cameraFov": FOV[0]}, origin=(18, 0), display=(0, 0, 27, 21))
        self.assertEqual(report.shift, (1, 1))

    def test_no_perspective_camera(self):
        parallel = {"worldToCamera": WORLD_TO_CAMERA.T, "worldToNDC": WORLD_TO_CAMERA.T}
        singular = {"worldToCamera": np.zeros(16), "worldToNDC": np.zeros(16)}
        panorama = {"cameraFov": 90.0, "cameraProjection": 1}
        for tags in {}, {**parallel, "CameraFov": 45.0}, singular, panorama:
            self.assertEqual(self.camera(tags).fov, ())


if __name__ == "__main__":
    main()
