"""Arrays as the library's images, which here have their channels last."""

import ctypes
import warnings
from collections.abc import Mapping
from typing import Any, Optional, Union

import numpy as np
from numpy.typing import NDArray

from . import _structs as structs
from ._arrays import Array, Result, converter_to, to_numpy
from ._errors import ArgumentError, ResultWarning

Image = NDArray[Union[np.float32, np.float16]]
SAMPLE_TYPES = [np.dtype(np.float32), np.dtype(np.float16)]  # in the library's order
MOST_CHANNELS = 4


def has_layout(image: Image) -> bool:
    """To the library, a stride of 0 means packed, not repeated."""
    repeats = any(size > 1 and not stride for size, stride in zip(image.shape, image.strides))
    return image.dtype in SAMPLE_TYPES and image.flags.aligned and not repeats


def can_be_filled(out: object) -> bool:
    """Whether the library can write straight into the caller's array."""
    return isinstance(out, np.ndarray) and has_layout(out)


def find_channels_first(name: str, shape: tuple[int, ...]) -> bool:
    """Whether only the first axis of an image is short enough to be its channels."""
    if len(shape) < 3 or shape[-3] > MOST_CHANNELS:
        return False
    if shape[-1] > MOST_CHANNELS:
        return True
    doubt = f"{name}: has shape {shape}, whose channels could be first or last"
    if len(shape) > 3:
        raise ArgumentError(f"{doubt}: give channels_first=True or False")
    warnings.warn(f"{doubt}; taken as last unless channels_first=True", ResultWarning, stacklevel=4)
    return False


class Arrangement:
    """How the caller holds the images of one call: as it holds the first of them, the colour."""

    def __init__(
        self, name: str, model: Array, channels_first: Optional[bool], *, batches: bool = False
    ) -> None:
        array = to_numpy(name, model)
        if array.ndim == 4 and not batches:
            raise ArgumentError(f"{name}: has shape {array.shape}, expected one image, not a batch")
        if channels_first is None:
            channels_first = find_channels_first(name, array.shape)
        self.channels_first = channels_first
        self.batch = array.shape[:1] if array.ndim == 4 else ()  # its length, if there is one
        self.convert = converter_to(model)

    def _channels_last(self, name: str, array: NDArray[Any]) -> NDArray[Any]:
        if array.ndim == 2 and not self.batch:
            return array
        if array.ndim == len(self.batch) + 3 and array.shape[:-3] == self.batch:
            view = np.moveaxis(array, -3, -1) if self.channels_first else array
            if view.shape[-1] <= MOST_CHANNELS:
                return view
        axes = "1 to 4, height, width" if self.channels_first else "height, width, 1 to 4"
        shapes = f"({self.batch[0]}, {axes})" if self.batch else f"(height, width) or ({axes})"
        raise ArgumentError(f"{name}: has shape {array.shape}, expected {shapes}")

    def input(self, name: str, value: Array) -> Image:
        """An image or a batch, in the same memory wherever the library can read it."""
        image = self._channels_last(name, to_numpy(name, value))
        if image.dtype.kind != "f":
            raise TypeError(
                f"{name}: holds {image.dtype}, expected floats; whole numbers have no one meaning, "
                "so convert them to linear values first"
            )
        if has_layout(image):
            return image
        return np.array(image, np.float16 if image.itemsize == 2 else np.float32, order="C")

    def inputs(self, values: Mapping[str, Any]) -> dict[str, Image]:
        """None is as if left out, except for the colour."""
        given = {key: value for key, value in values.items() if value is not None or key == "color"}
        return {key: self.input(key, value) for key, value in given.items()}

    def output(self, shape: tuple[int, ...], dtype: np.dtype[Any], out: Result = None) -> Image:
        """What the library fills: a view of `out` if it can, or else new memory."""
        if isinstance(out, np.ndarray) and not (out.flags.writeable and out.dtype.kind == "f"):
            raise ArgumentError("out: expected a writable array of floats")
        if can_be_filled(out):
            return self._channels_last("out", out)
        if out is not None:
            if not (hasattr(out, "__dlpack__") and hasattr(out, "__setitem__")):
                raise ArgumentError("out: expected a writable array of floats")
            model = self.input("out", out)
            shape, dtype = model.shape, model.dtype
        if self.channels_first and len(shape) > 2:
            return np.moveaxis(np.empty((*shape[:-3], shape[-1], *shape[-3:-1]), dtype), -3, -1)
        return np.empty(shape, dtype)

    def result(self, image: Image, out: Result = None) -> Result:
        """Gives the caller what `output` made."""
        if self.channels_first and image.ndim > 2:
            image = np.moveaxis(image, -1, -3)
        if out is None:
            return self.convert(image)
        if not can_be_filled(out):
            # DLPack does not always say whether memory may be written, but its owner knows.
            out[...] = converter_to(out)(image)
        return out


def apart_from(output: Image, batch: Image) -> Image:
    """The batch, or a copy if one image's result could overwrite another image before its turn."""
    in_step = batch.ctypes.data == output.ctypes.data and batch.strides == output.strides
    return batch.copy() if np.may_share_memory(batch, output) and not in_step else batch


def item(images: Mapping[str, Image], index: tuple[int, ...]) -> dict[str, Image]:
    """One image of each batch. The empty index takes images that are not in batches."""
    return {key: image[index] for key, image in images.items()}


def pixels(image: Optional[Image]) -> tuple[Optional[int], Optional[structs.layout]]:
    """The two arguments that stand for an image, or for none. The caller keeps it alive."""
    if image is None:
        return None, None
    view = np.atleast_3d(image)
    height, width, channels = view.shape
    size, sample_type = ctypes.sizeof(structs.layout), SAMPLE_TYPES.index(view.dtype)
    layout = structs.layout(size, sample_type, width, height, channels, 0, *view.strides[::-1])
    return view.ctypes.data, layout
