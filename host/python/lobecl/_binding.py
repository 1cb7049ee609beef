"""Handing keywords to a filter, an upsampler or an accumulator."""

import ctypes
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Callable, Optional

import numpy as np

from . import _structs as structs
from ._arrays import Array, to_numpy
from ._context import Handle
from ._errors import ArgumentError
from ._images import Image, pixels
from ._library import encode
from ._tables import library_name, roles


@dataclass(frozen=True)
class Camera:
    """A perspective camera, which looks down its -z axis with +y up."""

    fov_x: float = 0  # degrees; one of the two may be left out, for square pixels
    fov_y: float = 0
    camera_to_world: Optional[Array] = None  # 4x4, for column vectors
    shift_x: float = 0  # of the image's centre from the axis, in its widths, to the right
    shift_y: float = 0  # in its heights, upwards


def camera_struct(camera: Optional[Camera]) -> Optional[structs.camera]:
    if camera is None:
        return None
    if not isinstance(camera, Camera):
        raise TypeError(f"camera: is {type(camera).__name__}, expected a lobecl.Camera")
    made = structs.camera(ctypes.sizeof(structs.camera), 0, camera.fov_x, camera.fov_y)
    made.shift_x, made.shift_y = camera.shift_x, camera.shift_y
    if camera.camera_to_world is not None:
        matrix = to_numpy("camera_to_world", camera.camera_to_world).astype(float)
        if matrix.shape != (4, 4):
            raise ArgumentError(f"camera_to_world: has shape {matrix.shape}, expected (4, 4)")
        made.camera_to_world[:] = matrix.ravel().tolist()
    return made


def split_keywords(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Passes, and options. None is as if left out."""
    known = roles()
    given = {key: value for key, value in keywords.items() if value is not None}
    passes = {key: value for key, value in given.items() if key in known or np.ndim(value) > 1}
    return passes, {key: value for key, value in given.items() if key not in passes}


def set_options(setter: Callable[..., None], handle: Handle, options: Mapping[str, object]) -> None:
    # A weight file brings parameters, which are set as options are.
    for key in sorted(options, key=lambda key: key != "weight_file"):
        if options[key] is not None:
            setter(handle, library_name(key), encode(options[key]))


def with_color(color: Array, passes: Mapping[str, Optional[Array]]) -> dict[str, Optional[Array]]:
    """The images of a call on an object, which takes no options."""
    _, options = split_keywords(passes)
    if options:
        raise ArgumentError(
            f"{', '.join(options)}: not a pass; options are set once, when the object is made"
        )
    return {"color": color, **passes}


def bind(
    binder: Callable[..., None], handle: Handle, images: Mapping[str, Optional[Image]]
) -> None:
    """The caller keeps the images alive while they are in use."""
    for key, image in images.items():
        binder(handle, library_name(key), *pixels(image))


def bind_afresh(binder: Callable[..., None], handle: Handle, images: Mapping[str, Image]) -> None:
    """As `bind`, and takes away what an earlier call bound."""
    bind(binder, handle, {**dict.fromkeys(roles()), **images})
