"""Upsampling."""

from collections.abc import Mapping
from contextlib import closing
from typing import Any, Callable, Optional

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._binding import Camera, bind, bind_afresh, camera_struct, set_options, split_keywords
from ._context import DeviceChoice, Handle, thread_context
from ._errors import ArgumentError
from ._images import Image, as_input, as_output, pixels
from ._library import library, optional_text


def upsample(
    color: ArrayLike,
    guides: Mapping[str, Optional[ArrayLike]],
    *,
    filter: Optional[str] = None,
    camera: Optional[Camera] = None,
    reshade: Optional[Callable[[NDArray[np.bool_]], ArrayLike]] = None,
    device: DeviceChoice = "auto",
    out: Optional[Image] = None,
    **passes_and_options: Any,  # noqa: ANN401
) -> Image:
    """Denoises a small image, and enlarges it to the size of `guides`, which are passes by role.

    Other keywords are the small image's passes, and `upsample_options()`. `reshade` is given the
    mask of the pixels that no small one resembles, and returns a large image that has those shaded.
    """
    if not isinstance(guides, Mapping):
        raise TypeError(f"guides: is {type(guides).__name__}, expected passes by role, in a dict")
    passes, options = split_keywords(passes_and_options)
    context = thread_context(device)
    create, destroy = library.lobecl_upsampler_create, library.lobecl_upsampler_destroy
    with (
        context.working(),
        closing(Handle(create, destroy, context.handle, optional_text(filter))) as handle,
    ):
        set_options(library.lobecl_upsampler_set, handle, options)
        library.lobecl_upsampler_set_camera(handle, camera_struct(camera))
        small = bind_afresh(library.lobecl_upsampler_input, handle, color, passes)
        large = bind(library.lobecl_upsampler_guide, handle, guides)
        if not large:
            raise ArgumentError("guides: is empty, expected a large albedo, normal or the like")
        size = next(iter(large.values())).shape[:2]
        out = as_output(out, small["color"], size)
        mask = np.empty(size, np.float32) if reshade else None
        library.lobecl_upsampler_output(handle, b"color", *pixels(out))
        library.lobecl_upsampler_output(handle, b"reshade-mask", *pixels(mask))
        library.lobecl_upsampler_run(handle)
        if reshade and mask is not None:
            answers = as_input("reshade", reshade(mask > 0))
            library.lobecl_upsampler_take_answers(handle, *pixels(answers), None)
        return out
