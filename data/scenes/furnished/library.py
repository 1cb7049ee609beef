"""Reads the asset folder that assets.py writes."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
from shapes import Array, Mesh, unit

TEXTURE_SIDE = 512
Model = dict[str, Any]
LINEAR = ((np.arange(256) / 255) ** 2.2).astype(np.float32)


class Library:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.models: list[Model] = json.loads((folder / "models.json").read_text())
        self.textures = sorted(path.name for path in (folder / "textures").iterdir())
        self._skies: dict[str, Array] = {}

    def find(
        self, category: str = "", name: str = "", least: float = 0, most: float = 99
    ) -> list[Model]:
        """The models that match both patterns, with a longest side in the range."""
        return [
            model
            for model in self.models
            if least <= max(model["size"]) <= most
            and re.search(category, model["category"])
            and re.search(name, model["name"])
        ]

    def parts(self, model: Model) -> Iterator[tuple[dict[str, Any], Mesh]]:
        """Each material and its mesh. The model stands on the origin and faces +z."""
        with np.load(self.folder / "models" / model["file"]) as file:
            points = (file["points"].T / 65535 - [0.5, 0, 0.5]) * model["size"]
            normals, uv = unit(file["normals"].T), file["uv"].T * [1, -1]
            material, faces = file["material"], np.cumsum(file["steps"]).reshape(-1, 3)
        for index in np.unique(material):
            corners = faces[material[faces[:, 0]] == index]
            own = slice(corners.min(), corners.max() + 1)
            mesh = Mesh(points[own], normals[own], uv[own], corners - own.start)
            yield model["materials"][index], _with_normals(mesh)

    def texture(self, name: str) -> Array:
        return np.take(LINEAR, np.array(mi.Bitmap(str(self.folder / "textures" / name))))

    def sky(self, name: str) -> Array:
        """A latitude-longitude map whose upper half has a mean near 1."""
        if name not in self._skies:
            pixels = np.array(mi.Bitmap(str(self.folder / "skies" / f"{name}.exr")), np.float32)
            pixels = pixels[..., :3].clip(1e-4, None)
            self._skies[name] = pixels / pixels[: len(pixels) // 2].mean()
        return self._skies[name]


def _with_normals(mesh: Mesh) -> Mesh:
    """Shades flat where the file has no normals, and rewinds faces that oppose theirs."""
    a, b, c = mesh.points[mesh.faces].transpose(1, 0, 2)
    flat = unit(np.cross(b - a, c - a))
    if not mesh.normals.any(1).all():
        corners = mesh.faces.ravel()
        faces = np.arange(len(corners)).reshape(-1, 3)
        return Mesh(mesh.points[corners], flat.repeat(3, 0), mesh.uv[corners], faces)
    opposed = (flat * mesh.normals[mesh.faces[:, 0]]).sum(1, keepdims=True) < 0
    return mesh._replace(faces=np.where(opposed, mesh.faces[:, ::-1], mesh.faces))
