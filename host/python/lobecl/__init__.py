"""Denoising, upsampling and accumulation of renders in arrays and files, on any OpenCL device."""

from ._accumulator import Accumulator, Subframe
from ._binding import Camera
from ._context import Device, devices
from ._denoiser import Denoiser, denoise
from ._errors import ArgumentError, DeviceError, Error, FileError, ResultWarning
from ._files import denoise_file, upsample_file
from ._library import library as _library
from ._metrics import error_map, flicker, metrics
from ._tables import Option, filters, options, roles, upsample_options
from ._upsampler import upsample

__version__: str = _library.lobecl_version().decode()

__all__ = [
    "Accumulator",
    "ArgumentError",
    "Camera",
    "Denoiser",
    "Device",
    "DeviceError",
    "Error",
    "FileError",
    "Option",
    "ResultWarning",
    "Subframe",
    "denoise",
    "denoise_file",
    "devices",
    "error_map",
    "filters",
    "flicker",
    "metrics",
    "options",
    "roles",
    "upsample",
    "upsample_file",
    "upsample_options",
]
