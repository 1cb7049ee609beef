"""The structs of the C headers, under their names there."""

from ctypes import POINTER, Structure, c_char_p, c_double, c_int64, c_size_t, c_uint32, c_uint64
from typing import Any


def fields(kind: type, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class layout(Structure):
    _fields_ = [
        *fields(c_uint32, "struct_size sample_type width height channels flags"),
        *fields(c_int64, "channel_stride pixel_stride row_stride"),
    ]


class device_info(Structure):
    _fields_ = [
        *fields(c_uint32, "index type"),
        *fields(c_char_p, "name vendor platform driver"),
        ("compute_units", c_uint32),
        ("memory_bytes", c_uint64),
    ]


class filter_info(Structure):
    _fields_ = fields(c_char_p, "name summary")


class option_info(Structure):
    _fields_ = [
        *fields(c_char_p, "key help default_value choices"),
        ("type", c_uint32),
        *fields(c_double, "minimum maximum"),
    ]


class metric_info(Structure):
    _fields_ = [*fields(c_char_p, "name summary"), ("ideal", c_double)]


class camera(Structure):
    _fields_ = [
        *fields(c_uint32, "struct_size flags"),
        *fields(c_double, "fov_x fov_y"),
        ("camera_to_world", c_double * 16),
        *fields(c_double, "shift_x shift_y"),
    ]


class sampling(Structure):
    _fields_ = [
        *fields(c_uint32, "struct_size strata"),
        *fields(c_char_p, "pattern order pixel_filter"),
        *fields(c_double, "shutter_interval shutter_open shutter_close"),
        ("shutter_curve", POINTER(c_double)),
        ("curve_points", c_size_t),
    ]


class subframe(Structure):
    _fields_ = [
        ("frame", c_uint64),
        *fields(c_uint32, "index count"),
        *fields(c_double, "offset_x offset_y time weight"),
    ]


class accumulator_info(Structure):
    _fields_ = [
        ("sampling", POINTER(sampling)),
        *fields(c_uint32, "width height held count"),
        ("note", c_char_p),
    ]
