"""Denoising."""

from collections.abc import Mapping
from contextlib import closing
from ctypes import c_int32
from typing import Any, Optional

from numpy.typing import ArrayLike

from ._binding import Camera, bind_afresh, camera_struct, set_options, split_keywords
from ._context import Context, DeviceChoice, Handle, Resource, thread_context
from ._errors import ArgumentError
from ._images import Image, as_output, pixels
from ._library import exact, library, optional_text
from ._tables import roles

Passes = Mapping[str, Optional[ArrayLike]]


def make_filter(context: Context, name: Optional[str], options: Mapping[str, object]) -> Handle:
    if name is None and options.get("weight_file"):
        name = "custom"
    create, destroy = library.lobecl_filter_create, library.lobecl_filter_destroy
    handle = Handle(create, destroy, context.handle, optional_text(name))
    set_options(library.lobecl_filter_set, handle, options)
    return handle


def bind_frame(
    handle: Handle, color: ArrayLike, passes: Passes, camera: Optional[Camera]
) -> dict[str, Image]:
    library.lobecl_filter_set_camera(handle, camera_struct(camera))
    return bind_afresh(library.lobecl_filter_input, handle, color, passes)


def run(handle: Handle, color: Image, out: Optional[Image], frame: Optional[int]) -> Image:
    out = as_output(out, color, color.shape[:2])
    library.lobecl_filter_output(handle, b"color", *pixels(out))
    if frame is None:
        library.lobecl_filter_run(handle)
    else:
        library.lobecl_filter_run_frame(handle, exact(c_int32, "frame", frame))
    return out


def denoise(
    color: ArrayLike,
    *,
    filter: Optional[str] = None,
    camera: Optional[Camera] = None,
    device: DeviceChoice = "auto",
    out: Optional[Image] = None,
    **passes_and_options: Any,  # noqa: ANN401
) -> Image:
    """Denoises linear light of shape (height, width, channels), top row first.

    Other keywords are passes, as `roles()` lists them, and the filter's `options()`. The result has
    the colour's shape, and is float16 if that is, else float32. `out` may be the colour itself.
    """
    passes, options = split_keywords(passes_and_options)
    context = thread_context(device)
    with context.working(), closing(make_filter(context, filter, options)) as handle:
        images = bind_frame(handle, color, passes, camera)
        return run(handle, images["color"], out, None)


class Denoiser(Resource):
    """As `denoise`, for frame after frame: it keeps its device memory between calls."""

    def __init__(
        self, filter: Optional[str] = None, *, device: DeviceChoice = "auto", **options: object
    ) -> None:
        of_a_frame = options.keys() & {*roles(), "camera", "frame", "out"}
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
        color: ArrayLike,
        *,
        frame: Optional[int] = None,
        camera: Optional[Camera] = None,
        out: Optional[Image] = None,
        **passes: Optional[ArrayLike],
    ) -> Image:
        """With the number of a `frame`, it draws on the neighbouring frames that it has seen."""
        with self._context.working(self._handle):
            images = bind_frame(self._handle, color, passes, camera)
            return run(self._handle, images["color"], out, frame)

    def remember(
        self,
        color: ArrayLike,
        *,
        frame: int,
        camera: Optional[Camera] = None,
        **passes: Optional[ArrayLike],
    ) -> None:
        """Shows it a frame ahead of its turn, for earlier ones to draw on."""
        with self._context.working(self._handle):
            _images = bind_frame(self._handle, color, passes, camera)
            library.lobecl_filter_remember(self._handle, exact(c_int32, "frame", frame))

    def forget(self) -> None:
        """Forgets all frames."""
        with self._context.working(self._handle):
            library.lobecl_filter_forget(self._handle)
