"""tileref through ctypes. Copy this file into your tests; <tileref/capi.h> documents the calls."""

import ctypes
import enum
import json
import os
import weakref
from ctypes import POINTER, byref, c_char_p, c_double, c_int32, c_int64, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any

Path = str | os.PathLike[str]
Region = tuple[int, int, int, int]  # x, y, width, height


class Error(Exception):
    """A bad file or argument."""


class Layout(enum.IntFlag):
    FRAMEBUFFER = 0  # premultiplied RGBA8, top row first
    BGRA = 1
    BOTTOM_UP = 2
    STRAIGHT_ALPHA = 4


class Contract(enum.IntEnum):
    EXACT = 0
    FLOAT = 1
    FLOAT_VULKAN_MINIMUM = 2


@dataclass
class Frame:
    width: int
    height: int
    pixels: bytes | bytearray
    layout: Layout = Layout.FRAMEBUFFER
    stride: int = 0  # in bytes; 0 for no padding


@dataclass
class Verdict:
    passed: bool
    text: str
    details: dict[str, Any]  # as from `tileref check --json`

    def __bool__(self) -> bool:
        return self.passed


class _LoadOptions(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint64),
        ("scale", c_double),
        ("time", c_int64),
        ("level", c_char_p),
    )


class _Frame(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint64),
        ("width", c_int32),
        ("height", c_int32),
        ("stride", c_uint64),
        ("flags", c_uint64),
        ("byte_count", c_uint64),
        ("pixels", c_void_p),
    )


_Region = c_int32 * 4
_OK, _ERROR = 0, 2
_library = ctypes.CDLL("libtileref.so.0")


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, f"tileref_{name}")
    function.restype, function.argtypes = result, arguments
    return function


_TARGET = (c_void_p, POINTER(_Region), POINTER(_Frame))
_last_error = _declare("last_error", c_char_p)
_load = _declare("scene_load", c_int32, c_char_p, POINTER(_LoadOptions), POINTER(c_void_p))
_free_scene = _declare("scene_free", None, c_void_p)
_size = _declare("scene_size", c_int32, c_void_p, POINTER(c_int32), POINTER(c_int32))
_notes = _declare("scene_notes", c_char_p, c_void_p)
_render = _declare("render", c_int32, *_TARGET)
_check = _declare("check", c_int32, *_TARGET, c_int32, POINTER(c_void_p))
_free_verdict = _declare("verdict_free", None, c_void_p)
_text = _declare("verdict_text", c_char_p, c_void_p)
_json = _declare("verdict_json", c_char_p, c_void_p)
_save_report = _declare("verdict_save_report", c_int32, c_void_p, c_char_p)


def _decode(text: bytes) -> str:
    return text.decode(errors="replace")


def _checked(status: int) -> int:
    if status == _ERROR:
        raise Error(_decode(_last_error()))
    return status


def _target(region: Region | None, frame: Frame) -> tuple[Any, _Frame]:
    count = len(frame.pixels)
    # The struct keeps what it points to alive. Only a bytearray is ever written to.
    if isinstance(frame.pixels, bytearray):
        pixels = ctypes.cast((ctypes.c_char * count).from_buffer(frame.pixels), c_void_p)
    else:
        pixels = ctypes.cast(c_char_p(frame.pixels), c_void_p)
    size = ctypes.sizeof(_Frame)
    struct = _Frame(size, frame.width, frame.height, frame.stride, frame.layout, count, pixels)
    return None if region is None else _Region(*region), struct


class Scene:
    """A scene file, or a Tiled or LDtk level. `time` is in milliseconds."""

    def __init__(self, path: Path, *, scale: float = 1, time: int = 0, level: str = "") -> None:
        options = _LoadOptions(ctypes.sizeof(_LoadOptions), scale, time, level.encode())
        self._handle = c_void_p()
        _checked(_load(os.fsencode(path), options, byref(self._handle)))
        weakref.finalize(self, _free_scene, self._handle)
        width, height = c_int32(), c_int32()
        _checked(_size(self._handle, byref(width), byref(height)))
        self.width, self.height = width.value, height.value
        self.notes = _decode(_notes(self._handle)).splitlines()

    def render(self, region: Region | None = None, layout: Layout = Layout.FRAMEBUFFER) -> Frame:
        width, height = region[2:] if region else (self.width, self.height)
        frame = Frame(width, height, bytearray(max(4 * width * height, 1)), layout)
        _checked(_render(self._handle, *_target(region, frame)))
        return frame

    def check(
        self,
        frame: Frame,
        contract: Contract = Contract.EXACT,
        region: Region | None = None,
        report: Path | None = None,
    ) -> Verdict:
        """Judges a capture. If it is wrong, an HTML page is written to `report`."""
        verdict = c_void_p()
        status = _checked(_check(self._handle, *_target(region, frame), contract, byref(verdict)))
        try:
            if report and status != _OK:
                _checked(_save_report(verdict, os.fsencode(report)))
            return Verdict(status == _OK, _decode(_text(verdict)), json.loads(_json(verdict)))
        finally:
            _free_verdict(verdict)
