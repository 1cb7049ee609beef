"""Times the three modes of Open Image Denoise on 1920x1080 colour, albedo and normal.

oidn.py LIBRARY cpu|cuda

The images stay on the device. The best mode's time includes the denoising of both guides, which
oidnBenchmark leaves out.
"""

import ctypes
import statistics
import sys
import time
from ctypes import c_char_p, c_size_t, c_void_p

import numpy as np

WIDTH, HEIGHT = 1920, 1080
FLOAT3, DEVICE_STORAGE, FAST, HIGH = 3, 2, 4, 6
DEVICES = {"cpu": (1, 3), "cuda": (3, 30)}  # OIDN's number for each, and the runs to time

oidn = ctypes.CDLL(sys.argv[1])
device_type, runs = DEVICES[sys.argv[2]]
oidn.oidnNewDevice.restype = oidn.oidnNewFilter.restype = c_void_p
oidn.oidnNewBufferWithStorage.restype = c_void_p
device = c_void_p(oidn.oidnNewDevice(device_type))
oidn.oidnCommitDevice(device)


def new_image():
    values = np.random.default_rng(1).random((HEIGHT, WIDTH, 3), np.float32)
    size = c_size_t(values.nbytes)
    buffer = c_void_p(oidn.oidnNewBufferWithStorage(device, size, DEVICE_STORAGE))
    oidn.oidnWriteBuffer(buffer, c_size_t(0), size, c_void_p(values.ctypes.data))
    return buffer


def new_filter(quality, flags, *inputs):
    handle = c_void_p(oidn.oidnNewFilter(device, b"RT"))
    for name in *inputs, b"output":
        sizes = map(c_size_t, (WIDTH, HEIGHT, 0, 0, 0))
        oidn.oidnSetFilterImage(handle, name, new_image(), FLOAT3, *sizes)
    for name in flags:
        oidn.oidnSetFilterBool(handle, name, True)
    oidn.oidnSetFilterInt(handle, b"quality", quality)
    oidn.oidnCommitFilter(handle)
    return handle


def median_ms(*filters):
    times = []
    for _ in range(1 + runs):
        start = time.perf_counter()
        for handle in filters:
            oidn.oidnExecuteFilterAsync(handle)
        oidn.oidnSyncDevice(device)
        times.append(time.perf_counter() - start)
    message = c_char_p()
    if oidn.oidnGetDeviceError(device, ctypes.byref(message)):
        raise SystemExit(message.value)
    return 1e3 * statistics.median(times[1:])


ALL = b"color", b"albedo", b"normal"
guides = [new_filter(HIGH, [], name) for name in ALL[1:]]
print(f"fast {median_ms(new_filter(FAST, [b'hdr'], *ALL)):.2f} ms")
print(f"default {median_ms(new_filter(HIGH, [b'hdr'], *ALL)):.2f} ms")
print(f"best {median_ms(*guides, new_filter(HIGH, [b'hdr', b'cleanAux'], *ALL)):.2f} ms")
