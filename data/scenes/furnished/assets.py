#!/usr/bin/env python3
"""Packs the models, textures, photographs and skies of Debian packages into a small folder."""

from __future__ import annotations

import argparse
import hashlib
import io
import json
import posixpath
import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tinyobjloader  # type: ignore[import-not-found,import-untyped,unused-ignore]
from library import TEXTURE_SIDE
from PIL import Image  # type: ignore[import-not-found,import-untyped,unused-ignore]
from shapes import Array

PACKAGES = "sweethome3d-furniture blender-data lomiri-wallpapers-16.04 lomiri-wallpapers-20.04"
# Most bytes of OBJ text in a model. Plants and vehicles are few and heavy, and worth more room.
LIMIT, OUTDOOR_LIMIT = 1_300_000, 3_000_000


def catalogue(archive: zipfile.ZipFile) -> Iterator[dict[str, str]]:
    text = archive.read("PluginFurnitureCatalog.properties").decode("latin1")
    entries: dict[str, dict[str, str]] = {}
    for key, number, value in re.findall(r"^(\w+)#(\d+)=(.*?)\r?$", text, re.MULTILINE):
        entries.setdefault(number, {})[key] = value
    yield from entries.values()


def store_texture(data: bytes, name: str, folder: Path, known: dict[str, str]) -> str:
    key = hashlib.sha256(data).hexdigest()
    if key not in known:
        stem = re.sub(r"\W", "_", Path(name).stem.lower())
        known[key] = f"{len(known):03}_{stem}.jpg"
        image = Image.open(io.BytesIO(data)).convert("RGB")
        image = image.resize((TEXTURE_SIDE, TEXTURE_SIDE), Image.Resampling.LANCZOS)
        image.save(folder / known[key], quality=65, optimize=True)
    return known[key]


def pack_mesh(reader: tinyobjloader.ObjReader, entry: dict[str, str]) -> dict[str, Array]:
    """Quantised vertices and their indices, both sorted by material."""
    meshes = [shape.mesh for shape in reader.GetShapes()]
    # The reader's numpy_* methods are faster, but return zeros under NumPy 2.
    indexes = (index for mesh in meshes for index in mesh.indices)
    corners = np.array([(i.vertex_index, i.normal_index, i.texcoord_index) for i in indexes])
    material = np.repeat([index for mesh in meshes for index in mesh.material_ids], 3)
    order = np.argsort(material, kind="stable")
    keys = np.column_stack([material, corners])[order]
    unique, indices = np.unique(keys, axis=0, return_inverse=True)

    def gather(values: list[float], width: int, column: int) -> Array:
        # A missing attribute has index -1 or one past the table. Both find the zeros at the end.
        table = np.array([*values, *[0.0] * width]).reshape(-1, width)
        return np.asarray(table[np.minimum(unique[:, column], len(table) - 1)])

    attributes = reader.GetAttrib()
    rotation = np.array(entry.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), float)
    points = gather(attributes.vertices, 3, 1) @ rotation.reshape(3, 3).T
    normals = gather(attributes.normals, 3, 2) @ rotation.reshape(3, 3).T
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
    points = (points - points.min(0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    return {
        "points": np.round(points.T * 65535).astype(np.uint16),
        "normals": np.round(normals.T * 127).astype(np.int8),
        "uv": np.nan_to_num(gather(attributes.texcoords, 2, 3).T).clip(-999, 999).astype("f2"),
        "material": unique[:, 0].astype(np.int16),
        "steps": np.diff(indices.ravel(), prepend=0).astype(np.int32),  # compress far better
    }


def pack_library(path: Path, output: Path, textures: dict[str, str]) -> Iterator[dict[str, Any]]:
    archive = zipfile.ZipFile(path)
    names = set(archive.namelist())
    for number, entry in enumerate(catalogue(archive)):
        model = entry["model"].lstrip("/")
        limit = OUTDOOR_LIMIT if entry["category"] in ("Exterior", "Vehicles") else LIMIT
        if not {model, model[:-3] + "mtl"} <= names or archive.getinfo(model).file_size > limit:
            continue
        reader = tinyobjloader.ObjReader()
        texts = [archive.read(model[:-3] + end).decode("ascii", "ignore") for end in ("obj", "mtl")]
        if not reader.ParseFromString(*texts) or not reader.GetMaterials():
            continue
        materials = []
        for material in reader.GetMaterials():
            image = posixpath.join(posixpath.dirname(model), material.diffuse_texname)
            texture = None
            if material.diffuse_texname and image in names:
                texture = store_texture(archive.read(image), image, output / "textures", textures)
            materials.append(
                {
                    "name": material.name.lower(),
                    "color": [round(value, 3) for value in material.diffuse],
                    "clear": material.dissolve < 0.9,
                    "texture": texture,
                }
            )
        file = f"{path.stem}-{number}.npz"
        with zipfile.ZipFile(output / "models" / file, "w", zipfile.ZIP_LZMA) as packed:
            for key, array in pack_mesh(reader, entry).items():
                with packed.open(f"{key}.npy", "w") as stream:
                    np.save(stream, np.ascontiguousarray(array))
        yield {
            "file": file,
            "name": entry["name"].lower(),
            "category": entry["category"],
            "creator": entry.get("creator", ""),
            "size": [float(entry[key]) / 100 for key in ("width", "height", "depth")],
            "elevation": float(entry.get("elevation", 0)) / 100,
            "materials": materials,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--root", type=Path, default=Path("/"), help="where the packages lie")
    options = parser.parse_args()
    share = options.root / "usr/share"
    libraries = sorted(share.glob("sweethome3d/furniture/*.sh3f"))
    skies = sorted(share.glob("blender/datafiles/studiolights/world/*.exr"))
    photographs = sorted(share.glob("backgrounds/*_by_*.jpg"))
    if not (libraries and skies and photographs):
        parser.error(f"{options.root} must hold the packages {PACKAGES}")
    for folder in ("models", "textures", "skies"):
        (options.output / folder).mkdir(parents=True, exist_ok=True)
    for sky in skies:
        shutil.copy(sky, options.output / "skies")
    textures: dict[str, str] = {}
    models = [model for path in libraries for model in pack_library(path, options.output, textures)]
    for path in photographs:
        store_texture(
            path.read_bytes(), f"photo_{path.name}", options.output / "textures", textures
        )
    (options.output / "models.json").write_text(json.dumps(models))
    print(f"{len(models)} models, {len(textures)} textures, {len(skies)} skies")


if __name__ == "__main__":
    main()
