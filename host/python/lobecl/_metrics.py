"""How near an image is to a reference. These need no device."""

from collections.abc import Iterable, Iterator
from ctypes import c_double
from itertools import zip_longest
from statistics import fmean
from typing import Optional

import numpy as np

from ._arrays import Array, Result
from ._errors import ArgumentError
from ._images import Arrangement, Image, pixels
from ._library import encode, library, rows


def measure(
    name: str, image: Image, reference: Image, exposure: float, errors: Optional[Image]
) -> float:
    value = c_double()
    pair = *pixels(image), *pixels(reference)
    library.lobecl_measure(encode(name), *pair, exposure, value, *pixels(errors))
    return value.value


def metrics(
    image: Array,
    reference: Array,
    names: Optional[Iterable[str]] = None,
    *,
    exposure: float = 1,
    channels_first: Optional[bool] = None,
) -> dict[str, float]:
    """The named metrics of linear images whose light `exposure` multiplies.

    The default is all but "hdrflip", which can take longer than the others together.
    """
    arrangement = Arrangement("image", image, channels_first)
    pair = arrangement.input("image", image), arrangement.input("reference", reference)
    if names is None:
        known = (row[0].name.decode() for row in rows(library.lobecl_metric_at))
        names = [name for name in known if name != "hdrflip"]
    return {name: measure(name, *pair, exposure, None) for name in names}


def packed_frames(
    name: str, frames: Iterable[Array], channels_first: Optional[bool]
) -> Iterator[Image]:
    """The library takes one layout for two frames. Copies also outlast a reused array."""
    shapes = set()
    for frame in frames:
        image = Arrangement(name, frame, channels_first).input(name, frame)
        shapes.add(image.shape)
        if len(shapes) > 1:
            raise ArgumentError(f"{name}: the frames differ in shape: {sorted(shapes)}")
        yield np.array(image, np.float32, order="C")


def flicker(
    images: Iterable[Array],
    references: Iterable[Array],
    *,
    exposure: float = 1,
    channels_first: Optional[bool] = None,
) -> float:
    """The mean flicker from each frame to the next, against a reference for each frame.

    Each of the two is a batch, a list of images, or a generator of them.
    """
    for name, frames in ("images", images), ("references", references):
        shape = getattr(frames, "shape", None)
        if shape is not None and len(shape) != 4:
            raise ArgumentError(f"{name}: has shape {tuple(shape)}, expected a batch or a list")
    values: list[float] = []
    previous = None
    for image, reference in zip_longest(
        packed_frames("images", images, channels_first),
        packed_frames("references", references, channels_first),
    ):
        if image is None or reference is None:
            raise ArgumentError("references: expected one for each image")
        if previous is not None:
            value = c_double()
            pair = previous[0].ctypes.data, *pixels(image)
            truths = previous[1].ctypes.data, *pixels(reference)
            library.lobecl_measure_flicker(*pair, *truths, exposure, value)
            values.append(value.value)
        previous = image, reference
    if not values:
        raise ArgumentError("images: flicker needs at least two frames")
    return fmean(values)


def error_map(
    image: Array,
    reference: Array,
    metric: str = "flip",
    *,
    exposure: float = 1,
    channels_first: Optional[bool] = None,
) -> Result:
    """Each pixel's error, of shape (height, width)."""
    arrangement = Arrangement("image", image, channels_first)
    pair = arrangement.input("image", image), arrangement.input("reference", reference)
    errors = np.empty(pair[0].shape[:2], np.float32)
    measure(metric, *pair, exposure, errors)
    return arrangement.result(errors)
