"""How near an image is to a reference. These need no device."""

from collections.abc import Iterable
from ctypes import c_double
from typing import Optional

import numpy as np

from ._arrays import Array, Result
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
