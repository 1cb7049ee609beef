"""The few calls into the library that fitting needs."""

from __future__ import annotations

import ctypes
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def layout_of(image: Floats) -> bytes:
    """The lobecl_layout of a packed height x width x channels array."""
    height, width, channels = image.shape
    return struct.pack("6I3q", 48, 0, width, height, channels, 0, 0, 0, 0)


def address(array: Floats) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


class Findings(NamedTuple):
    """What the library's analysis decided about a frame."""

    exposure: float
    normal_scale: float
    normal_offset: float
    rays: NDArray[np.float64]  # through the first pixel, and the steps right and down; or 0


class Library:
    """One context, whose filters all read `table`."""

    def __init__(self, path: Path, table_shape: tuple[int, ...]) -> None:
        self.calls = ctypes.CDLL(str(path.resolve()))
        self.calls.lobecl_last_error.restype = ctypes.c_char_p
        self.calls.lobecl_fit_defaults.restype = ctypes.c_bool
        self.table = np.zeros(table_shape, np.float32)
        if not self.calls.lobecl_fit_defaults(
            address(self.table), ctypes.c_size_t(self.table.size)
        ):
            raise RuntimeError("the list of constants differs from host/methods/classic/fitted.h")
        self.context = ctypes.c_void_p()
        self.check(self.calls.lobecl_context_create(None, None, None, ctypes.byref(self.context)))

    def read_frame(self, path: Path) -> dict[str, Floats]:
        """Every pass that the library recognises in a file, by role, without alpha."""
        calls, frame = self.calls, ctypes.c_void_p()
        passes: dict[str, Floats] = {}
        calls.lobecl_frame_pass_at.restype = ctypes.POINTER(ctypes.c_char_p)
        self.check(calls.lobecl_frame_open(bytes(path), None, None, ctypes.byref(frame)))
        try:
            while found := calls.lobecl_frame_pass_at(frame, ctypes.c_size_t(len(passes))):
                data, layout = ctypes.POINTER(ctypes.c_float)(), (ctypes.c_uint32 * 12)(48)
                self.check(calls.lobecl_frame_read(frame, found[0], ctypes.byref(data), layout))
                image = np.ctypeslib.as_array(data, (layout[3], layout[2], layout[4]))
                passes[found[0].decode()] = image[..., :3].copy()
        finally:
            calls.lobecl_frame_close(frame)
        return passes

    def check(self, status: int) -> None:
        if status:
            raise RuntimeError(self.calls.lobecl_last_error().decode())


class Filter:
    """A filter bound to one frame."""

    def __init__(
        self, library: Library, name: str, inputs: dict[str, Floats], camera: list[float] | None
    ) -> None:
        """`camera` is the fields of view, then the matrix."""
        self.library, self.inputs, self.handle = library, inputs, ctypes.c_void_p()
        self.result = np.zeros_like(inputs["color"])
        calls, check, handle = library.calls, library.check, self.handle
        check(calls.lobecl_filter_create(library.context, name.encode(), ctypes.byref(handle)))
        calls.lobecl_fit_use(handle, address(library.table))
        if camera:
            check(calls.lobecl_filter_set_camera(handle, struct.pack("2I18d", 152, 0, *camera)))
        for role, image in inputs.items():
            check(
                calls.lobecl_filter_input(handle, role.encode(), address(image), layout_of(image))
            )
        result = self.result
        check(calls.lobecl_filter_output(handle, b"color", address(result), layout_of(result)))

    def run(self) -> Floats:
        """The result is overwritten by the next run."""
        self.library.check(self.library.calls.lobecl_filter_run(self.handle))
        return self.result

    def findings(self) -> Findings:
        self.run()
        numbers = (ctypes.c_double * 12)()
        self.library.calls.lobecl_fit_findings(self.handle, numbers)
        return Findings(numbers[0], numbers[1], numbers[2], np.array(numbers[3:]).reshape(3, 3))

    def __del__(self) -> None:
        self.library.calls.lobecl_filter_destroy(self.handle)
