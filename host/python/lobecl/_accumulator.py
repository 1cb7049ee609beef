"""Stratified subframes, and their sum."""

import ctypes
import os
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple, Optional, Union

import numpy as np

from . import _structs as structs
from ._arrays import Array, Result
from ._binding import bind_afresh, with_color
from ._context import Context, DeviceChoice, Handle, Resource
from ._images import Arrangement, pixels
from ._library import encode, exact, library
from ._tables import library_name, roles

PathName = Union[str, "os.PathLike[str]"]


class Subframe(NamedTuple):
    number: int
    offset_x: float  # pixels from the centre at which to sample; x right, y down
    offset_y: float
    time: float  # since the frame began, in frames
    weight: float  # the shutter's; at 0 the subframe adds nothing


class Accumulator(Resource):
    """Adds up strata x strata subframes into one frame. Its length is the count added so far.

    With `moments`, it also keeps the moments of the samples, for the statmc filter.
    """

    def __init__(
        self,
        strata: int = 8,
        *,
        pattern: str = "centred",
        order: str = "rows",
        pixel_filter: str = "box",
        shutter_interval: float = 1,
        shutter_open: float = 0,
        shutter_close: float = 1,
        shutter_curve: Iterable[tuple[float, float]] = (),
        moments: bool = False,
        device: DeviceChoice = "auto",
    ) -> None:
        points = [value for share, weight in shutter_curve for value in (share, weight)]
        sampling = structs.sampling(
            ctypes.sizeof(structs.sampling),
            exact(ctypes.c_uint32, "strata", strata),
            *map(encode, (pattern, order, pixel_filter)),
            *(shutter_interval, shutter_open, shutter_close),
            (ctypes.c_double * len(points))(*points) if points else None,
            len(points) // 2,
        )
        self._begin("create", sampling, device)
        if moments:
            with self._context.working(self._handle):
                library.lobecl_accumulator_set(self._handle, b"moments", b"on")

    @classmethod
    def open(cls, path: PathName, *, device: DeviceChoice = "auto") -> "Accumulator":
        """From a state that `save` or the command wrote."""
        accumulator = cls.__new__(cls)
        accumulator._begin("open", encode(path), device)
        return accumulator

    def _begin(self, verb: str, source: object, device: DeviceChoice) -> None:
        self._context = Context(device)
        self._arrangement = Arrangement("color", (), False)  # NumPy's, until a subframe is added
        create = getattr(library, f"lobecl_accumulator_{verb}")
        destroy = library.lobecl_accumulator_destroy
        with self._context.working():
            self._handle = Handle(create, destroy, self._context.handle, source)
        self._info = library.lobecl_accumulator_describe(self._handle)[0]

    def __enter__(self) -> "Accumulator":
        return self

    def __len__(self) -> int:
        with self._context.working(self._handle):
            return int(self._info.held)

    def pending(self) -> list[Subframe]:
        """Where and when to render the subframes that it lacks."""
        begin, end = library.lobecl_recording_begin, library.lobecl_recording_end
        with (
            self._context.working(self._handle),
            closing(Handle(begin, end, self._info.sampling)) as recording,
        ):
            every = (
                library.lobecl_recording_next_subframe(recording)[0]
                for _ in range(self._info.count)
            )
            return [
                Subframe(each.index, each.offset_x, each.offset_y, each.time, each.weight)
                for each in every
                if not library.lobecl_accumulator_holds(self._handle, each.index)
            ]

    def add(
        self,
        color: Array,
        *,
        number: Optional[int] = None,
        channels_first: Optional[bool] = None,
        **passes: Optional[Array],
    ) -> None:
        """Subframes may come in any order; without a `number`, this is number `len(self)`."""
        arrangement = Arrangement("color", color, channels_first)
        images = arrangement.inputs(with_color(color, passes))
        with self._context.working(self._handle):
            bind_afresh(library.lobecl_accumulator_input, self._handle, images)
            number = self._info.held if number is None else number
            library.lobecl_accumulator_add(self._handle, exact(ctypes.c_uint32, "number", number))
            self._arrangement = arrangement

    def read(self, role: str = "color") -> Result:
        """The mean of a pass so far, the "variance" of the colour's mean, or a moment.

        It is held as the last subframe was: in that kind of array, with channels first or last.
        """
        with self._context.working(self._handle):
            # Where there are none, the library says why.
            channels = self._channels(role) or 3
            size = max(self._info.height, 1), max(self._info.width, 1)
            shape = (*size, channels) if channels > 1 else size
            image = self._arrangement.output(shape, np.dtype(np.float32))
            library.lobecl_accumulator_read(self._handle, library_name(role), *pixels(image))
            return self._arrangement.result(image)

    def passes(self) -> dict[str, Result]:
        """All that can be read, as for `denoise(**accumulator.passes())`."""
        with self._context.working(self._handle):
            known = [role for role in roles() if role == "color" or self._channels(role)]
            return {role: self.read(role) for role in known}

    def _channels(self, role: str) -> int:
        return int(library.lobecl_accumulator_channels(self._handle, library_name(role)))

    def reset(self) -> None:
        """Empties it, for another frame."""
        with self._context.working(self._handle):
            library.lobecl_accumulator_reset(self._handle)

    def save(self, path: PathName) -> None:
        """Writes its state, whole or not at all."""
        with self._context.working(self._handle):
            library.lobecl_accumulator_save(self._handle, encode(path), self._info.note)

    def merge(self, path: PathName) -> None:
        """Adds a saved state that has the same sampling and none of the same subframes."""
        with self._context.working(self._handle):
            library.lobecl_accumulator_merge(self._handle, encode(path))
