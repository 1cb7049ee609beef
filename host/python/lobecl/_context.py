"""Devices, and the library's objects that live on them."""

import logging
import os
import threading
import warnings
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_void_p
from dataclasses import dataclass
from typing import Callable, Optional, Union

from ._errors import ArgumentError, DeviceError, ResultWarning
from ._library import LogFunction, encode, library, rows

LOGGER = logging.getLogger("lobecl")
LOG_WARNING, LOG_INFO = 0, 1


@dataclass(frozen=True)
class Device:
    index: int
    type: str  # "gpu", "cpu" or "other"
    name: str
    vendor: str
    platform: str
    driver: str
    compute_units: int
    memory_bytes: int


DeviceChoice = Union[str, int, Device, None]


def device_name(device: DeviceChoice) -> str:
    if isinstance(device, Device):
        return str(device.index)
    return "auto" if device is None else str(device)


class Handle:
    """One of the library's objects, which lasts until it is closed or collected."""

    def __init__(
        self, create: Callable[..., None], destroy: Callable[..., None], *uses: object
    ) -> None:
        pointer = c_void_p()
        create(*uses, byref(pointer))
        self._as_parameter_ = pointer  # how ctypes passes it
        self.close = weakref.finalize(self, self._destroy, destroy, pointer, uses)
        self.close.atexit = False  # a daemon thread may still be using it

    @staticmethod
    def _destroy(destroy: Callable[..., None], pointer: c_void_p, uses: tuple[object, ...]) -> None:
        """`uses` keeps a context alive for as long as what was made from it."""
        if Context.process == os.getpid():
            destroy(pointer)


class Context:
    """Serves one thread at a time."""

    process: Optional[int] = None  # that has opened the drivers

    def __init__(self, device: DeviceChoice) -> None:
        self.check_process()
        messages: list[tuple[int, bytes]] = []
        self._messages, self._lock = messages, threading.RLock()
        log = LogFunction(lambda _, level, text: messages.append((level, text)))
        create, destroy = library.lobecl_context_create, library.lobecl_context_destroy
        self.handle = Handle(create, destroy, encode(device_name(device)), log, None)

    @classmethod
    def check_process(cls) -> None:
        cls.process = cls.process or os.getpid()
        if cls.process != os.getpid():
            raise DeviceError(
                "OpenCL drivers hang in a process that was forked after using them: start it with "
                "multiprocessing's 'spawn' method"
            )

    @contextmanager
    def working(self, *handles: Handle) -> Iterator[None]:
        """Messages are passed on afterwards, since an exception cannot cross the library."""
        self.check_process()
        with self._lock:
            if not all(handle.close.alive for handle in handles):
                raise ArgumentError("it has been closed")
            try:
                yield
            finally:
                messages = [(level, os.fsdecode(text)) for level, text in self._messages]
                self._messages.clear()
        for level, text in messages:
            if level == LOG_WARNING:
                warnings.warn(text, ResultWarning, stacklevel=4)
            else:
                LOGGER.log(logging.INFO if level == LOG_INFO else logging.DEBUG, "%s", text)


class Resource:
    """Holds device memory, in a context of its own."""

    _context: Context
    _handle: Handle

    def close(self) -> None:
        """Frees the device's memory now, as leaving a `with` block does."""
        with self._context.working():
            self._handle.close()

    def __exit__(self, *exception: object) -> None:
        self.close()


_kept = threading.local()


def thread_context(device: DeviceChoice) -> Context:
    """Kept for this thread's later calls, with the kernels that it has loaded."""
    contexts: dict[str, Context] = vars(_kept)
    name = device_name(device)
    if name not in contexts:
        contexts[name] = Context(name)
    return contexts[name]


def devices() -> list[Device]:
    """The usable devices, best first. With none, the error says what to install."""
    found = []
    for row in rows(library.lobecl_context_device_at, thread_context("auto").handle):
        info = row[0]
        texts = map(os.fsdecode, (info.name, info.vendor, info.platform, info.driver))
        name, vendor, platform, driver = texts
        kind, sizes = ("gpu", "cpu", "other")[info.type], (info.compute_units, info.memory_bytes)
        found.append(Device(info.index, kind, name, vendor, platform, driver, *sizes))
    return found
