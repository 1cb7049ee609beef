"""The C library that lies in this package. ctypes releases the GIL around every call."""

import ctypes
import itertools
import os
from collections.abc import Callable, Iterator
from ctypes import POINTER, c_char_p, c_double, c_int32, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any, Optional

from . import _structs as structs
from ._errors import BY_STATUS, ArgumentError, Error

LogFunction = ctypes.CFUNCTYPE(None, c_void_p, c_int32, c_char_p)
ProgressFunction = ctypes.CFUNCTYPE(ctypes.c_int, c_void_p, c_double)

STATUS = object()
HANDLE, TEXT, OUT = c_void_p, c_char_p, POINTER(c_void_p)
IMAGE = c_void_p, POINTER(structs.layout)

# Each function's result, then its arguments.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (TEXT,),
    "last_error": (TEXT,),
    "context_create": (STATUS, TEXT, LogFunction, c_void_p, OUT),
    "context_destroy": (None, HANDLE),
    "context_device_at": (POINTER(structs.device_info), HANDLE, c_size_t),
    "filter_at": (POINTER(structs.filter_info), c_size_t),
    "option_at": (POINTER(structs.option_info), TEXT, c_size_t),
    "upsampler_option_at": (POINTER(structs.option_info), c_size_t),
    "role_at": (TEXT, c_size_t),
    "metric_at": (POINTER(structs.metric_info), c_size_t),
    "measure": (STATUS, TEXT, *IMAGE, *IMAGE, c_double, POINTER(c_double), *IMAGE),
    "measure_flicker": (STATUS, c_void_p, *IMAGE, c_void_p, *IMAGE, c_double, POINTER(c_double)),
    "filter_run_frame": (STATUS, HANDLE, c_int32),
    "filter_remember": (STATUS, HANDLE, c_int32),
    "filter_forget": (None, HANDLE),
    "upsampler_guide": (STATUS, HANDLE, TEXT, *IMAGE),
    "upsampler_take_answers": (STATUS, HANDLE, *IMAGE, c_void_p),
    "recording_begin": (STATUS, POINTER(structs.sampling), OUT),
    "recording_next_subframe": (POINTER(structs.subframe), HANDLE),
    "recording_end": (None, HANDLE),
    "accumulator_create": (STATUS, HANDLE, POINTER(structs.sampling), OUT),
    "accumulator_open": (STATUS, HANDLE, TEXT, OUT),
    "accumulator_destroy": (None, HANDLE),
    "accumulator_describe": (POINTER(structs.accumulator_info), HANDLE),
    "accumulator_set": (STATUS, HANDLE, TEXT, TEXT),
    "accumulator_input": (STATUS, HANDLE, TEXT, *IMAGE),
    "accumulator_add": (STATUS, HANDLE, c_uint32),
    "accumulator_holds": (c_int32, HANDLE, c_uint32),
    "accumulator_reset": (None, HANDLE),
    "accumulator_channels": (c_uint32, HANDLE, TEXT),
    "accumulator_read": (STATUS, HANDLE, TEXT, *IMAGE),
    "accumulator_save": (STATUS, HANDLE, TEXT, TEXT),
    "accumulator_merge": (STATUS, HANDLE, TEXT),
}
for kind in "filter", "upsampler":
    SIGNATURES |= {
        f"{kind}_create": (STATUS, HANDLE, TEXT, OUT),
        f"{kind}_destroy": (None, HANDLE),
        f"{kind}_set": (STATUS, HANDLE, TEXT, TEXT),
        f"{kind}_set_camera": (STATUS, HANDLE, POINTER(structs.camera)),
        f"{kind}_input": (STATUS, HANDLE, TEXT, *IMAGE),
        f"{kind}_output": (STATUS, HANDLE, TEXT, *IMAGE),
        f"{kind}_run": (STATUS, HANDLE),
    }
# A package that was built with LOBECL_FILES off lacks these.
JOB_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "job_create": (STATUS, LogFunction, c_void_p, OUT),
    "job_destroy": (None, HANDLE),
    "job_reset": (None, HANDLE),
    "job_set": (STATUS, HANDLE, TEXT, TEXT),
    "job_set_progress": (STATUS, HANDLE, ProgressFunction, c_void_p),
    "job_denoise": (STATUS, HANDLE, POINTER(TEXT), c_size_t, TEXT),
    "job_upsample": (STATUS, HANDLE, TEXT, TEXT),
}


def check(status: int, *call: object) -> None:
    if status:
        raise BY_STATUS.get(status, Error)(os.fsdecode(library.lobecl_last_error()))


def load() -> ctypes.CDLL:
    files = Path(__file__).with_name("native").iterdir()
    loaded = ctypes.CDLL(str(next(path for path in files if path.suffix not in ("", ".exe"))))
    jobs = JOB_SIGNATURES if hasattr(loaded, "lobecl_job_create") else {}
    for name, (result, *arguments) in (SIGNATURES | jobs).items():
        function = getattr(loaded, f"lobecl_{name}")
        function.argtypes = arguments
        function.restype = c_int32 if result is STATUS else result
        if result is STATUS:
            function.errcheck = check
    return loaded


library = load()
HAS_JOBS = hasattr(library, "lobecl_job_create")


def encode(value: object) -> bytes:
    """A name, path or number as the library's text, which would end at a NUL."""
    text = os.fsencode(value if isinstance(value, (bytes, os.PathLike)) else str(value))
    if b"\0" in text:
        raise ArgumentError(f"{value!r} holds a NUL character")
    return text


def optional_text(value: object) -> Optional[bytes]:
    """None is NULL, for which the library takes its default."""
    return None if value is None else encode(value)


def exact(kind: Callable[[int], Any], name: str, value: int) -> int:
    """ctypes would wrap a number that its type cannot hold."""
    if kind(value).value != value:
        raise ArgumentError(f"{name}: {value} is out of range")
    return value


def rows(function: Callable[..., Any], *arguments: object) -> Iterator[Any]:
    """Walks one of the library's tables, which end in NULL."""
    return itertools.takewhile(bool, (function(*arguments, i) for i in itertools.count()))
