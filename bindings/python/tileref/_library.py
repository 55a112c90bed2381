"""The calls and structs of <tileref/capi.h>, which documents them."""

import ctypes
import operator
from ctypes import POINTER, c_char, c_char_p, c_double, c_int32, c_int64, c_uint64, c_void_p
from pathlib import Path
from typing import Any


class Error(Exception):
    """A bad file or argument."""


Region = c_int32 * 4


class Frame(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint64),
        ("width", c_int32),
        ("height", c_int32),
        ("stride", c_uint64),
        ("flags", c_uint64),
        ("byte_count", c_uint64),
        ("pixels", POINTER(c_char)),
    )


class Sheet(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("image", POINTER(Frame)))


class LoadOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint64),
        ("scale", c_double),
        ("time", c_int64),
        ("level", c_char_p),
        ("engine", c_char_p),
        ("sheets", POINTER(Sheet)),
        ("sheet_count", c_uint64),
    )


class CheckOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint64),
        ("contract", POINTER(c_int32)),
        ("region", POINTER(Region)),
        ("ignore", POINTER(Region)),
        ("ignore_count", c_uint64),
        ("mask", POINTER(Frame)),
    )


OK, ERROR = 0, 2
_library = ctypes.CDLL(str(Path(__file__).with_name("libtileref.so.0")))


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, f"tileref_{name}")
    function.restype, function.argtypes = result, arguments
    return function


_HANDLE = POINTER(c_void_p)
last_error = _declare("last_error", c_char_p)
scene_load = _declare("scene_load", c_int32, c_char_p, POINTER(LoadOptions), _HANDLE)
scene_parse = _declare("scene_parse", c_int32, c_char_p, c_char_p, POINTER(LoadOptions), _HANDLE)
scene_free = _declare("scene_free", None, c_void_p)
scene_size = _declare("scene_size", c_int32, c_void_p, POINTER(c_int32), POINTER(c_int32))
scene_notes = _declare("scene_notes", c_char_p, c_void_p)
render = _declare("render", c_int32, c_void_p, POINTER(Region), POINTER(Frame))
check_with = _declare(
    "check_with", c_int32, c_void_p, POINTER(Frame), POINTER(CheckOptions), _HANDLE
)
verdict_free = _declare("verdict_free", None, c_void_p)
verdict_text = _declare("verdict_text", c_char_p, c_void_p)
verdict_json = _declare("verdict_json", c_char_p, c_void_p)
verdict_save_report = _declare("verdict_save_report", c_int32, c_void_p, c_char_p)


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def checked(status: int) -> int:
    if status == ERROR:
        raise Error(decode(last_error()))
    return status


def fitted(name: str, value: int, c_type: Any) -> int:
    """ctypes would silently keep only the low bits."""
    value = operator.index(value)
    if c_type(value).value != value:
        raise Error(f"{name}: {value} is out of range")
    return value
