"""The library's statuses as exceptions."""


class Error(Exception):
    """A failure, with the library's message."""


class ArgumentError(Error, ValueError):
    """A bad name, value or shape, a missing pass, or a size past a limit."""


class DeviceError(Error, RuntimeError):
    """There is no such device, or every allowed one failed."""


class FileError(Error, OSError):
    """A file is missing, damaged, unsupported or unwritable."""


class ResultWarning(UserWarning):
    """The result is weaker than it could be, or not what was asked."""


BY_STATUS: dict[int, type[Exception]] = {
    1: ArgumentError,
    2: ArgumentError,
    3: DeviceError,
    4: DeviceError,
    5: MemoryError,
    6: FileError,
    7: ArgumentError,
}
