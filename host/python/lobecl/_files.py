"""From files to files, as the command does it."""

import logging
import os
import threading
import warnings
from collections.abc import Iterable, Mapping
from ctypes import c_char_p
from typing import Callable, Optional, Union

from ._accumulator import PathName
from ._context import LOG_INFO, LOG_WARNING, LOGGER, Context, Device, Handle, device_name
from ._errors import Error, ResultWarning
from ._library import HAS_JOBS, LogFunction, ProgressFunction, encode, library
from ._tables import library_name

LOG_ERROR = -1


def option_text(value: object) -> bytes:
    if isinstance(value, bool):
        return b"on" if value else b"off"
    if isinstance(value, Device):
        return encode(device_name(value))
    if isinstance(value, Mapping):
        return b",".join(encode(name) + b"=" + encode(each) for name, each in value.items())
    if isinstance(value, (list, tuple, range)):
        return b",".join(map(option_text, value))
    return encode(value)


class Job:
    """Each thread keeps one, with the devices that it has opened."""

    def __init__(self) -> None:
        if not HAS_JOBS:
            raise Error("this package was built with LOBECL_FILES off, and cannot read files")
        messages: list[tuple[int, bytes]] = []
        self.messages = messages
        log = LogFunction(lambda _, level, text: messages.append((level, text)))
        self.handle = Handle(library.lobecl_job_create, library.lobecl_job_destroy, log, None)

    def report(self) -> None:
        """Messages are passed on afterwards, since an exception cannot cross the library."""
        messages = [(level, os.fsdecode(text)) for level, text in self.messages]
        self.messages.clear()
        levels = {LOG_ERROR: logging.ERROR, LOG_INFO: logging.INFO}
        for level, text in messages:
            if level == LOG_WARNING:
                warnings.warn(text, ResultWarning, stacklevel=4)
            else:
                LOGGER.log(levels.get(level, logging.DEBUG), "%s", text)


_kept = threading.local()


def run(
    call: Callable[[Handle], None],
    options: Mapping[str, object],
    progress: Optional[Callable[[float], object]],
) -> None:
    Context.check_process()
    # Taken out while it runs, in case `progress` starts another.
    job: Job = vars(_kept).pop("job", None) or Job()
    raised: list[BaseException] = []

    def on_progress(_: object, share: float) -> bool:
        try:
            if progress:
                progress(share)
        except BaseException as error:  # Ctrl-C too
            raised.append(error)
        return bool(raised)

    function = ProgressFunction(on_progress)
    try:
        library.lobecl_job_reset(job.handle)
        library.lobecl_job_set_progress(job.handle, function, None)
        for key, value in options.items():
            if value is not None:
                library.lobecl_job_set(job.handle, library_name(key), option_text(value))
        call(job.handle)
    except Error:
        if not raised:
            raise
    finally:
        _kept.job = job
        job.report()
    if raised:
        raise raised[0]


def denoise_file(
    input: Union[PathName, Iterable[PathName]],
    output: PathName,
    *,
    progress: Optional[Callable[[float], object]] = None,
    **options: object,
) -> None:
    """Denoises a file, a sequence such as "shot.####.exr", or a list of files into a folder.

    The keywords are the flags of `lobecl denoise`, with _ for -. `progress` is called with a share
    that rises to 1, and an exception that it raises cancels the run.
    """
    paths = [input] if isinstance(input, (str, bytes, os.PathLike)) else list(input)
    texts = (c_char_p * len(paths))(*map(encode, paths))
    target = encode(output)
    run(lambda job: library.lobecl_job_denoise(job, texts, len(texts), target), options, progress)


def upsample_file(
    input: PathName,
    output: PathName,
    *,
    guide: PathName,
    progress: Optional[Callable[[float], object]] = None,
    **options: object,
) -> None:
    """Takes a small render to the size of `guide`.

    The keywords are the flags of `lobecl upsample`, and `progress` is that of `denoise_file`.
    """
    paths = encode(input), encode(output)
    run(lambda job: library.lobecl_job_upsample(job, *paths), {"guide": guide, **options}, progress)
