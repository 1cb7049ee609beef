"""Turns a stage into a Mitsuba scene.

Compiling a kernel takes far longer than rendering a tile, so all scenes share their code: each
holds the same BSDFs, shapes and emitters in the same order, and differs only in their data.
Plain materials of one kind are texels of one palette, which keeps the number of plugins small.
"""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any, Callable

import mitsuba as mi
import numpy as np
from library import TEXTURE_SIDE
from materials import Material
from shapes import Array, Mesh, box, join, quad
from stage import Stage

Plugin = dict[str, Any]
PALETTE_SIDE = 64
# Textured materials in every scene, by kind and by whether they have a relief.
SLOTS = {("diffuse", False): 4, ("glossy", False): 9, ("glossy", True): 3}
SKY_SHAPE = (512, 1024, 3)
UNSEEN = quad((0, -5, 0), (1e-3, 0, 0), (0, 0, 1e-3))  # under the ground, for unused plugins


def _bitmap(texels: Array, **options: object) -> Plugin:
    pixels = mi.Bitmap(np.ascontiguousarray(texels, np.float32))
    return {"type": "bitmap", "bitmap": pixels, "raw": True, "accel": False, **options}


def _two_sided(**bsdf: object) -> Plugin:
    return {"type": "twosided", "bsdf": bsdf}


# Each takes the colour, roughness and metallic of a palette.
BSDFS: dict[str, Callable[[Array, Array, Array], Plugin]] = {
    "diffuse": lambda c, r, m: _two_sided(type="diffuse", reflectance=_bitmap(c)),
    "glossy": lambda c, r, m: _two_sided(
        type="principled", base_color=_bitmap(c), roughness=_bitmap(r), metallic=_bitmap(m)
    ),
    "metal": lambda c, r, m: _two_sided(
        type="roughconductor",
        distribution="ggx",
        specular_reflectance=_bitmap(c),
        alpha=_bitmap(r * r),
    ),
    "mirror": lambda c, r, m: _two_sided(type="conductor", specular_reflectance=_bitmap(c)),
    "glass": lambda c, r, m: {"type": "dielectric", "specular_transmittance": _bitmap(c)},
    "frosted": lambda c, r, m: {"type": "roughdielectric", "alpha": 0.1},
    "pane": lambda c, r, m: {"type": "thindielectric"},
    "translucent": lambda c, r, m: {
        "type": "principledthin",
        "base_color": _bitmap(c),
        "diff_trans": 0.9,
    },
}


def _palette(kind: str, meshes: dict[Material, Mesh]) -> tuple[Plugin, Mesh]:
    texels, parts = np.full((PALETTE_SIDE, PALETTE_SIDE, 5), 0.5), [UNSEEN]
    for index, material in enumerate(key for key in meshes if key.kind == kind):
        row, column = divmod(index, PALETTE_SIDE)
        color = material.color if material.texture is None else material.texture.mean((0, 1))
        texels[row, column] = [*np.asarray(color), material.roughness, material.metallic]
        mesh, uv = meshes[material], np.array([column + 0.5, row + 0.5]) / PALETTE_SIDE
        parts.append(mesh._replace(uv=np.broadcast_to(uv, mesh.uv.shape)))
    return BSDFS[kind](texels[..., :3], texels[..., 3], texels[..., 4]), join(parts)


def _textured(material: Material) -> Plugin:
    assert material.texture is not None
    color = _bitmap(material.texture.clip(0, 0.95))
    if material.kind == "diffuse":
        return _two_sided(type="diffuse", reflectance=color)
    if material.relief is None:
        return _two_sided(type="principled", base_color=color, roughness=material.roughness)
    heights, roughness = material.relief
    slopes = [np.roll(heights, 1, axis) - np.roll(heights, -1, axis) for axis in (1, 0)]
    normals = np.stack([*slopes, np.full_like(heights, 2 / TEXTURE_SIDE / material.repeats)], -1)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    base = {
        "type": "principled",
        "base_color": color,
        "roughness": _bitmap(roughness),
        "metallic": max(material.metallic, 1e-3),  # zero would select other code
    }
    return _two_sided(type="normalmap", normalmap=_bitmap(0.5 + 0.5 * normals), bsdf=base)


def _write_ply(path: Path, mesh: Mesh) -> None:
    faces = np.empty(len(mesh.faces), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, mesh.faces
    header = [
        "ply\nformat binary_little_endian 1.0",
        f"element vertex {len(mesh.points)}",
        *(f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz", "u", "v")),
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n",
    ]
    vertices = np.concatenate([mesh.points, mesh.normals, mesh.uv], 1, dtype="<f4")
    path.write_bytes("\n".join(header).encode() + vertices.tobytes() + faces.tobytes())


def _surfaces(stage: Stage) -> list[tuple[Plugin, Mesh]]:
    """The largest textured surfaces fill the slots, and the others take their mean colours."""
    meshes = {material: join(parts) for material, parts in stage.surfaces.items()}
    grey = np.full((TEXTURE_SIDE, TEXTURE_SIDE, 3), 0.5, np.float32)
    pairs = []
    for (kind, bumpy), count in SLOTS.items():
        own = [
            material
            for material in meshes
            if material.texture is not None
            and (material.kind, material.relief is not None) == (kind, bumpy)
        ]
        own.sort(key=lambda material: -float(np.median(np.ptp(meshes[material].points, axis=0))))
        for material in own[:count]:
            mesh = meshes.pop(material)
            pairs.append((_textured(material), mesh._replace(uv=mesh.uv * material.repeats)))
        filler = Material(kind, texture=grey, relief=(grey[..., 0],) * 2 if bumpy else None)
        pairs += [(_textured(filler), UNSEEN) for _ in range(count - len(own))]
    return pairs + [_palette(kind, meshes) for kind in BSDFS]


def _medium(extinction: float, albedo: Array) -> Any:  # noqa: ANN401
    return mi.load_dict(
        {
            "type": "homogeneous",
            "sigma_t": extinction,
            "albedo": {"type": "rgb", "value": albedo.tolist()},
            "phase": {"type": "hg", "g": 0.3},
        }
    )


def load(stage: Stage) -> tuple[Any, Any]:
    """The scene, and the medium about the cameras if the scene has any media."""
    shapes = [({"bsdf": bsdf}, mesh) for bsdf, mesh in _surfaces(stage)]
    for light in (stage.panels, stage.bulbs):
        emitter = {
            "type": "area",
            "radiance": {"type": "rgb", "value": (light.radiance * bool(light.meshes)).tolist()},
            "sampling_weight": 0.5 if light.meshes else 1e-6,
        }
        shapes.append(({"emitter": emitter}, join([UNSEEN, *light.meshes])))
    air = None
    if stage.fog or stage.wax:
        air = _medium(max(stage.fog, 1e-6), np.array([0.88, 0.89, 0.9]))
        wax = _medium(*(stage.wax or (1.0, np.array([0.5, 0.6, 0.7]))))
        # A diffuse boundary lets lights be sampled where a path leaves, as random walks do.
        skin = {"type": "principledthin", "base_color": 0.95, "diff_trans": 1.8}
        bodies = [mesh for key, own in stage.surfaces.items() if key.kind == "wax" for mesh in own]
        shapes.append(({"bsdf": skin, "interior": wax, "exterior": air}, join([UNSEEN, *bodies])))
        shapes.append(
            ({"bsdf": {"type": "null"}, "interior": air}, box((-20, -2, -20), (20, 12, 20)))
        )
    scene: Plugin = {"type": "scene"}
    scene["sky"] = {
        "type": "envmap",
        "bitmap": mi.Bitmap(np.full(SKY_SHAPE, 1e-9, "f4") if stage.sky is None else stage.sky),
        "to_world": mi.ScalarTransform4f().rotate([0, 1, 0], stage.sky_turn),
        "sampling_weight": 1e-6 if stage.sky is None else 0.5,
    }
    with tempfile.TemporaryDirectory() as folder:
        for index, (plugins, mesh) in enumerate(shapes):
            path = Path(folder) / f"{index}.ply"
            _write_ply(path, mesh)
            scene[f"shape{index}"] = {"type": "ply", "filename": str(path), **plugins}
        return mi.load_dict(scene, parallel=False, optimize=False), air
