"""Has Blender write multilayer OpenEXR, for good or for a moment."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

# In the order in which they can be set: each limits the choices of those after it.
MULTILAYER = {
    "media_type": "MULTI_LAYER_IMAGE",  # since Blender 5
    "file_format": "OPEN_EXR_MULTILAYER",
    "color_mode": "RGBA",
    "color_depth": "32",
    "exr_codec": "ZIP",
}


def is_multilayer(scene: bpy.types.Scene) -> bool:
    return bool(scene.render.image_settings.file_format == MULTILAYER["file_format"])


def _assign(settings: bpy.types.ImageFormatSettings, values: dict[str, str]) -> None:
    for name, value in values.items():
        # A format may refuse the value of a setting that it does not use.
        if getattr(settings, name, value) != value and value:
            setattr(settings, name, value)


def choose_multilayer(scene: bpy.types.Scene) -> None:
    _assign(scene.render.image_settings, MULTILAYER)


@contextmanager
def multilayer_for_now(scene: bpy.types.Scene) -> Iterator[None]:
    settings = scene.render.image_settings
    before = {name: getattr(settings, name, "") for name in MULTILAYER}
    try:
        choose_multilayer(scene)
        yield
    finally:
        # The codec goes back while OpenEXR is still the format, which is when it can be set.
        _assign(settings, {"exr_codec": before.pop("exr_codec")})
        _assign(settings, before)
