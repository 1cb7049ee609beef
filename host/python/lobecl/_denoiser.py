"""Denoising."""

from collections.abc import Mapping
from contextlib import closing
from ctypes import c_int32
from typing import Any, Optional

import numpy as np

from ._arrays import Array, Result
from ._binding import Camera, bind_afresh, camera_struct, set_options, split_keywords, with_color
from ._context import Context, DeviceChoice, Handle, Resource, thread_context
from ._errors import ArgumentError
from ._images import Arrangement, Image, apart_from, item, pixels
from ._library import exact, library, optional_text
from ._tables import roles


def make_filter(context: Context, name: Optional[str], options: Mapping[str, object]) -> Handle:
    if name is None and options.get("weight_file"):
        name = "custom"
    create, destroy = library.lobecl_filter_create, library.lobecl_filter_destroy
    handle = Handle(create, destroy, context.handle, optional_text(name))
    set_options(library.lobecl_filter_set, handle, options)
    return handle


def bind_frame(handle: Handle, images: Mapping[str, Image], camera: Optional[Camera]) -> None:
    library.lobecl_filter_set_camera(handle, camera_struct(camera))
    bind_afresh(library.lobecl_filter_input, handle, images)


def run(
    handle: Handle,
    arrangement: Arrangement,
    passes: Mapping[str, Optional[Array]],
    camera: Optional[Camera],
    out: Result,
    frame: Optional[int] = None,
) -> Result:
    if arrangement.batch and frame is not None:
        raise ArgumentError("frame: numbers one image, so give a batch's images one at a time")
    images = arrangement.inputs(passes)
    output = arrangement.output(images["color"].shape, images["color"].dtype, out)
    if arrangement.batch:
        images = {role: apart_from(output, batch) for role, batch in images.items()}
    for index in np.ndindex(arrangement.batch):
        bind_frame(handle, item(images, index), camera)
        library.lobecl_filter_output(handle, b"color", *pixels(output[index]))
        if frame is None:
            library.lobecl_filter_run(handle)
        else:
            library.lobecl_filter_run_frame(handle, exact(c_int32, "frame", frame))
    return arrangement.result(output, out)


def denoise(
    color: Array,
    *,
    filter: Optional[str] = None,
    camera: Optional[Camera] = None,
    device: DeviceChoice = "auto",
    channels_first: Optional[bool] = None,
    out: Result = None,
    **passes_and_options: Any,  # noqa: ANN401
) -> Result:
    """Denoises an image of linear light, top row first, or each image of a batch.

    Other keywords are passes, as `roles()` lists them, and the filter's `options()`. The result has
    the colour's shape and kind of array, and is float16 if that is, else float32. `out` may be the
    colour itself. `channels_first` is needed only where the shape leaves a doubt.
    """
    arrangement = Arrangement("color", color, channels_first, batches=True)
    passes, options = split_keywords(passes_and_options)
    context = thread_context(device)
    with context.working(), closing(make_filter(context, filter, options)) as handle:
        return run(handle, arrangement, with_color(color, passes), camera, out)


class Denoiser(Resource):
    """As `denoise`, for frame after frame: it keeps its device memory between calls."""

    def __init__(
        self, filter: Optional[str] = None, *, device: DeviceChoice = "auto", **options: object
    ) -> None:
        of_a_frame = options.keys() & {*roles(), "camera", "channels_first", "frame", "out"}
        if of_a_frame:
            raise ArgumentError(
                f"{', '.join(sorted(of_a_frame))}: not an option; give it each call"
            )
        self._context = Context(device)
        with self._context.working():
            self._handle = make_filter(self._context, filter, options)

    def __enter__(self) -> "Denoiser":
        return self

    def __call__(
        self,
        color: Array,
        *,
        frame: Optional[int] = None,
        camera: Optional[Camera] = None,
        channels_first: Optional[bool] = None,
        out: Result = None,
        **passes: Optional[Array],
    ) -> Result:
        """With the number of a `frame`, it draws on the neighbouring frames that it has seen."""
        arrangement = Arrangement("color", color, channels_first, batches=True)
        with self._context.working(self._handle):
            return run(self._handle, arrangement, with_color(color, passes), camera, out, frame)

    def remember(
        self,
        color: Array,
        *,
        frame: int,
        camera: Optional[Camera] = None,
        channels_first: Optional[bool] = None,
        **passes: Optional[Array],
    ) -> None:
        """Shows it a frame ahead of its turn, for earlier ones to draw on."""
        images = Arrangement("color", color, channels_first).inputs(with_color(color, passes))
        with self._context.working(self._handle):
            bind_frame(self._handle, images, camera)
            library.lobecl_filter_remember(self._handle, exact(c_int32, "frame", frame))

    def forget(self) -> None:
        """Forgets all frames."""
        with self._context.working(self._handle):
            library.lobecl_filter_forget(self._handle)
