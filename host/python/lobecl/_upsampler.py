"""Upsampling."""

from collections.abc import Mapping
from contextlib import closing
from typing import Any, Callable, Optional

import numpy as np

from ._arrays import Array, Result
from ._binding import Camera, bind, bind_afresh, camera_struct, set_options, split_keywords
from ._context import DeviceChoice, Handle, thread_context
from ._errors import ArgumentError
from ._images import Arrangement, item, pixels
from ._library import library, optional_text


def upsample(
    color: Array,
    guides: Mapping[str, Optional[Array]],
    *,
    filter: Optional[str] = None,
    camera: Optional[Camera] = None,
    reshade: Optional[Callable[[Result], Array]] = None,
    device: DeviceChoice = "auto",
    channels_first: Optional[bool] = None,
    out: Result = None,
    **passes_and_options: Any,  # noqa: ANN401
) -> Result:
    """Denoises a small image, and enlarges it to the size of `guides`, which are passes by role.

    Other keywords are the small image's passes, and `upsample_options()`. `reshade` is given the
    mask of the pixels that no small one resembles, and returns a large image that has those shaded.
    """
    if not isinstance(guides, Mapping):
        raise TypeError(f"guides: is {type(guides).__name__}, expected passes by role, in a dict")
    passes, options = split_keywords(passes_and_options)
    arrangement = Arrangement("color", color, channels_first, batches=True)
    small, large = arrangement.inputs({"color": color, **passes}), arrangement.inputs(guides)
    if not large:
        raise ArgumentError("guides: is empty, expected a large albedo, normal or the like")
    axes = len(arrangement.batch) + 2  # those before the channels
    size = next(iter(large.values())).shape[:axes]
    output = arrangement.output(size + small["color"].shape[axes:], small["color"].dtype, out)
    mask = np.empty(size[-2:], np.float32) if reshade else None
    context = thread_context(device)
    create, destroy = library.lobecl_upsampler_create, library.lobecl_upsampler_destroy
    with (
        context.working(),
        closing(Handle(create, destroy, context.handle, optional_text(filter))) as handle,
    ):
        set_options(library.lobecl_upsampler_set, handle, options)
        library.lobecl_upsampler_set_camera(handle, camera_struct(camera))
        for index in np.ndindex(arrangement.batch):
            bind_afresh(library.lobecl_upsampler_input, handle, item(small, index))
            bind(library.lobecl_upsampler_guide, handle, item(large, index))
            library.lobecl_upsampler_output(handle, b"color", *pixels(output[index]))
            library.lobecl_upsampler_output(handle, b"reshade-mask", *pixels(mask))
            library.lobecl_upsampler_run(handle)
            if reshade and mask is not None:
                # Not every version of DLPack has booleans, so the caller's library makes them.
                shaded = reshade(arrangement.convert(mask) > 0)
                single = Arrangement("reshade", shaded, arrangement.channels_first)
                answers = single.input("reshade", shaded)
                library.lobecl_upsampler_take_answers(handle, *pixels(answers), None)
        return arrangement.result(output, out)
