"""Arrays as the library's images."""

import ctypes
from typing import Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as structs
from ._errors import ArgumentError

Image = NDArray[Union[np.float32, np.float16]]
SAMPLE_TYPES = [np.dtype(np.float32), np.dtype(np.float16)]  # in the library's order


def has_layout(image: Image) -> bool:
    """To the library, a stride of 0 means packed, not repeated."""
    repeats = any(size > 1 and not stride for size, stride in zip(image.shape, image.strides))
    return image.dtype in SAMPLE_TYPES and image.flags.aligned and not repeats


def check_shape(name: str, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 and (len(shape) != 3 or shape[2] > 4):
        raise ArgumentError(
            f"{name}: has shape {shape}, expected (height, width) or (height, width, 1 to 4)"
        )


def as_input(name: str, value: ArrayLike) -> Image:
    """The same memory wherever the library can read it."""
    image = np.asarray(value)
    check_shape(name, image.shape)
    if image.dtype.kind != "f":
        raise TypeError(
            f"{name}: holds {image.dtype}, expected floats; whole numbers have no one meaning, so "
            "convert them to linear values first"
        )
    if has_layout(image):
        return image
    return np.array(image, np.float16 if image.itemsize == 2 else np.float32, order="C")


def as_output(out: Optional[Image], like: Image, size: tuple[int, ...]) -> Image:
    """The caller's, or a new one of that height and width."""
    if out is None:
        return np.empty(size + like.shape[2:], like.dtype)
    if not (isinstance(out, np.ndarray) and out.flags.writeable and has_layout(out)):
        raise ArgumentError("out: expected a writable, aligned array of float32 or float16")
    check_shape("out", out.shape)
    return out


def pixels(image: Optional[Image]) -> tuple[Optional[int], Optional[structs.layout]]:
    """The two arguments that stand for an image, or for none. The caller keeps it alive."""
    if image is None:
        return None, None
    view = np.atleast_3d(image)
    height, width, channels = view.shape
    size, sample_type = ctypes.sizeof(structs.layout), SAMPLE_TYPES.index(view.dtype)
    layout = structs.layout(size, sample_type, width, height, channels, 0, *view.strides[::-1])
    return view.ctypes.data, layout
