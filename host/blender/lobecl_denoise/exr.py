"""Carries pixels to the command and back, in uncompressed OpenEXR files of floats.

Blender's own writer takes its format from the scene, and not every Blender has OpenImageIO.
"""

from __future__ import annotations

import os
import struct
from array import array
from collections.abc import Iterable
from pathlib import Path

MAGIC, VERSION, LONG_NAMES = 20000630, 2, 0x400
FLOAT, FLOAT_BYTES = 2, 4
ROW_HEADER = struct.Struct("<ii")  # the row's number, and its length in bytes


def _header(names: Iterable[str], width: int, height: int) -> bytes:
    channels = b"".join(name.encode() + struct.pack("<xi4xii", FLOAT, 1, 1) for name in names)
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    attributes = (
        ("BlenderMultiChannel", "string", b"Blender V2.55.1 and newer"),
        ("channels", "chlist", channels + b"\0"),
        ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", window),
        ("displayWindow", "box2i", window),
        ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", struct.pack("<2f", 0, 0)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)),
    )
    header = struct.pack("<ii", MAGIC, VERSION | LONG_NAMES)
    for name, kind, value in attributes:
        header += f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
    return header + b"\0"


def write(path: Path, planes: dict[str, array[float]], width: int, height: int) -> None:
    """Each plane is one channel, bottom row first, as Blender has it."""
    names = sorted(planes)
    header, row_bytes = _header(names, width, height), len(names) * width * FLOAT_BYTES
    first_row, stride = len(header) + struct.calcsize(f"<{height}Q"), ROW_HEADER.size + row_bytes
    with path.open("wb") as file:
        file.write(header)
        file.write(struct.pack(f"<{height}Q", *(first_row + y * stride for y in range(height))))
        for y in range(height):
            file.write(ROW_HEADER.pack(y, row_bytes))
            start = (height - 1 - y) * width
            file.writelines(planes[name][start : start + width] for name in names)


def read_into(path: Path, planes: dict[str, array[float]], width: int, height: int) -> None:
    """The file must have the channels that `write` gave these planes, under any header."""
    names = sorted(planes)
    row_bytes = len(names) * width * FLOAT_BYTES
    with path.open("rb") as file:
        file.seek(-height * (ROW_HEADER.size + row_bytes), os.SEEK_END)
        for y in range(height):
            if file.read(ROW_HEADER.size) != ROW_HEADER.pack(y, row_bytes):
                raise OSError(f"{path} does not have the render's size and channels")
            start = (height - 1 - y) * width
            for name in names:
                file.readinto(memoryview(planes[name])[start : start + width])
