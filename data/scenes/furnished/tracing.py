"""Renders crops of a scene's frames, as colour, albedo, normal, depth and emission."""

from __future__ import annotations

from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np
from camera import Camera, Crop
from loading import load
from shapes import Array
from stage import Stage

PLANES = ("color", "albedo", "normal", "depth", "emission")
CHANNELS = 13
# The samples in one stratified set. The number is compiled in, so a pixel takes several sets.
SAMPLERS = {"independent": 1, "stratified": 4, "multijitter": 9, "ldsampler": 16}
LAUNCH_LIMIT = 1 << 25  # paths; each holds about 30 bytes of sampler state
Vector = Any  # one of Dr.Jit's arrays, whose types depend on the variant


class Tracer:
    def __init__(self, stage: Stage) -> None:
        self.scene, self.air = load(stage)
        self.transparent = stage.transparent
        self.sampler = str(stage.rng.choice(list(SAMPLERS), p=[0.55, 0.15, 0.1, 0.2]))
        style = stage.rng.random()
        self.follow = style < 0.35  # guides as Cycles's: bumpy, and past mirrors and glass
        # Of a Gaussian pixel filter, in pixels; 0 is a box. Most scenes in Cycles's style have one.
        self.deviation = 0.35 + 0.15 * (100 * style % 1) if style < 0.28 or style > 0.9 else 0.0
        self.integrator = mi.load_dict({"type": "path", "max_depth": 12})
        if self.air is not None:
            self.sampler = "independent"
            self.integrator = mi.load_dict({"type": "volpath", "max_depth": 32})

    def render(self, camera: Camera, crop: Crop, samples: list[int], seed: int) -> Array:
        """Independent images [len(samples), CHANNELS, height, width], by seeds from `seed` on."""
        # For each slot of a pixel, the image that its sample goes to, or -1 to complete a set.
        size = SAMPLERS[self.sampler]
        slots = np.concatenate([[i] * n + [-1] * (-n % size) for i, n in enumerate(samples)])
        step = max(LAUNCH_LIMIT // (crop.width * crop.height * size), 1) * size
        sums = sum(
            self._launch(camera, crop, slots[start : start + step], len(samples), seed + index)
            for index, start in enumerate(range(0, len(slots), step))
        )
        return np.asarray(sums / np.array(samples, np.float32)[:, None, None, None])

    def _launch(self, camera: Camera, crop: Crop, slots: Array, images: int, seed: int) -> Array:
        """The sums of the samples. All numbers are opaque, so that one kernel serves every call."""
        pixels, size = crop.width * crop.height, SAMPLERS[self.sampler]
        sampler = mi.load_dict({"type": self.sampler, "sample_count": size})
        sampler.set_samples_per_wavefront(size)
        sampler.seed(dr.opaque(mi.UInt32, seed), pixels * len(slots))
        count, width, area = (dr.opaque(mi.UInt32, n) for n in (len(slots), crop.width, pixels))
        lane = dr.arange(mi.UInt32, pixels * len(slots))
        pixel = lane // count
        image = dr.gather(mi.Int32, mi.Int32(np.r_[slots, -1].astype(np.int32)), lane % count)
        active = image >= 0
        position = mi.Vector2f(pixel % width, pixel // width) + self._offset(sampler.next_2d())
        ray = _camera_ray(camera, crop, position, sampler.next_2d(), sampler.next_1d())
        guides = self._guides(ray, active)
        color = self.integrator.sample(self.scene, sampler, ray, self.air, active)[0]
        depth = guides[6]
        active &= (depth > 0) | dr.opaque(mi.Bool, not self.transparent)
        sums = dr.zeros(mi.Float, images * CHANNELS * pixels)
        for channel, value in enumerate([*color, *guides]):
            index = (mi.UInt32(image) * CHANNELS + channel) * area + pixel
            dr.scatter_add(sums, value, index, active & dr.isfinite(value), dr.ReduceMode.Local)
        return np.array(sums).reshape(images, CHANNELS, crop.height, crop.width)

    def _offset(self, sample: Vector) -> Vector:
        """A place in the pixel, drawn from its filter, so that neighbours share no noise."""
        deviation = dr.opaque(mi.Float, self.deviation)
        bell = 0.5 + deviation * mi.warp.square_to_std_normal(0.995 * sample)  # within 3.3 of them
        return dr.select(deviation > 0, bell, sample)

    def _guides(self, ray: Vector, active: Vector) -> list[Vector]:
        flag, limit = mi.BSDFFlags, dr.opaque(mi.UInt32, 5 if self.follow else 0)

        def step(
            going: Vector, bounce: Vector, ray: Vector, sums: list[Vector]
        ) -> tuple[Vector, Vector, Vector, list[Vector]]:
            hit = self.scene.ray_intersect(ray, going)
            bsdf, valid, first = hit.bsdf(), hit.is_valid(), bounce == 0
            flags = bsdf.flags()
            clear = mi.has_flag(flags, flag.Null)
            boundary = clear & ~mi.has_flag(flags, flag.DeltaReflection)  # of the fog
            specular = ~mi.has_flag(flags, flag.Smooth) & (bounce < limit)
            onward = valid & (boundary | specular) & (bounce < 6)
            ends = valid & ~onward
            _, cosine, _, eta = mi.fresnel(hit.wi.z, mi.Float(1.5))
            refracts = mi.has_flag(flags, flag.DeltaTransmission) & (cosine != 0)
            turned = dr.select(refracts, mi.refract(hit.wi, cosine, eta), mi.reflect(hit.wi))
            direction = dr.select(clear, ray.d, hit.to_world(turned))
            # When following, glass or a mirror with nothing behind it is white, as in Cycles.
            white = dr.select(~valid & ~first & (limit > 0), 1.0, 0.0)
            albedo = dr.select(ends, bsdf.eval_diffuse_reflectance(hit, ends), white)
            albedo = dr.select(limit > 0, dr.minimum(albedo, 1), albedo)
            bump = mi.Vector3f(bsdf.eval_attribute_3("normalmap", hit, ends))  # 0 without a map
            local = dr.select((limit > 0) & (bump.z > 0), 2 * bump - 1, mi.Vector3f(0, 0, 1))
            normal = dr.select(ends, hit.to_world(dr.normalize(local)), 0)
            depth = sums[2] + dr.select(first & valid & ~boundary, hit.t, 0)
            emission = sums[3] + dr.select(first, hit.emitter(self.scene).eval(hit, first), 0)
            return onward, bounce + 1, hit.spawn_ray(direction), [albedo, normal, depth, emission]

        zeros = [mi.Color3f(0), mi.Vector3f(0), mi.Float(0), mi.Color3f(0)]
        start = (mi.Bool(active), mi.UInt32(0), mi.Ray3f(ray), zeros)
        albedo, normal, depth, emission = dr.while_loop(start, lambda *state: state[0], step)[3]
        if self.air is not None:
            emission = mi.Color3f(0)  # the medium dims it, so it is not a part of the colour
        return [*albedo, *normal, depth, *emission]


def _opaque(value: Vector) -> Vector:
    dr.make_opaque(value)
    return value


def _camera_ray(camera: Camera, crop: Crop, pixel: Vector, lens: Vector, time: Vector) -> Vector:
    pitch = 2 * np.tan(np.radians(camera.field_of_view) / 2) / crop.frame_width
    corner = (crop.left - crop.frame_width / 2, crop.top - crop.frame_height / 2)
    position, travel, target, pan, vertical = (
        _opaque(mi.Vector3f(vector.tolist()))
        for vector in (camera.position, camera.travel, camera.target, camera.pan, camera.up)
    )
    left, top, pitch, aperture, near = (
        dr.opaque(mi.Float, float(x)) for x in (*corner, pitch, camera.aperture, camera.near)
    )
    position = position + travel * (time - 0.5)
    axis = target + pan * (time - 0.5) - position
    forward, focus = dr.normalize(axis), dr.norm(axis)
    right = dr.normalize(dr.cross(forward, vertical))
    down = dr.cross(forward, right)
    disc = mi.warp.square_to_uniform_disk_concentric(lens) * aperture
    offset = right * disc.x + down * disc.y
    through = forward + (right * (pixel.x + left) + down * (pixel.y + top)) * pitch - offset / focus
    return mi.RayDifferential3f(mi.Ray3f(position + offset + through * near, dr.normalize(through)))
