"""tileref through ctypes. Copy this file into your tests; <tileref/capi.h> documents the calls."""

import ctypes
import enum
import json
import os
import weakref
from ctypes import POINTER, byref, c_char, c_char_p, c_double, c_int32, c_int64, c_uint64, c_void_p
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
    pixels: Any  # any buffer, such as bytes, a memoryview or a numpy array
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
        ("pixels", POINTER(c_char)),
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


def _fitted(name: str, value: int, c_type: Any) -> int:
    """ctypes would silently keep only the low bits."""
    if c_type(value).value != value:
        raise Error(f"{name}: {value} is out of range")
    return value


def _region(region: Region | None) -> Any:
    if region is None:
        return None
    return _Region(*(_fitted("region", value, c_int32) for value in region))


def _frame(frame: Frame) -> _Frame:
    """The struct keeps its pixels alive, and shares them with `frame` where ctypes can."""
    view = memoryview(frame.pixels)
    shared = view.c_contiguous and not view.readonly
    return _Frame(
        ctypes.sizeof(_Frame),
        _fitted("width", frame.width, c_int32),
        _fitted("height", frame.height, c_int32),
        _fitted("stride", frame.stride, c_uint64),
        _fitted("layout", frame.layout, c_uint64),
        view.nbytes,
        (c_char * view.nbytes).from_buffer(view if shared else bytearray(view)),
    )


def _remove_report(path: Path) -> None:
    """An earlier page would show its verdict as that of this run. Any other file is left alone."""
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        start = file.read(8192)
    if start.startswith(b"<!DOCTYPE html>") and b'h1[data-headline^="PASS"]' in start:
        os.remove(os.path.realpath(path))


class Scene:
    """A scene file, or a Tiled or LDtk level. `time` is in milliseconds."""

    def __init__(self, path: Path, *, scale: float = 1, time: int = 0, level: str = "") -> None:
        time = _fitted("time", time, c_int64)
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
        # Before memory is taken for it.
        if not (0 < width <= self.width and 0 < height <= self.height):
            raise Error(f"region: cannot be {width}x{height} in {self.width}x{self.height}")
        frame = Frame(width, height, bytearray(4 * width * height), layout)
        _checked(_render(self._handle, _region(region), _frame(frame)))
        return frame

    def check(
        self,
        frame: Frame,
        contract: Contract = Contract.EXACT,
        region: Region | None = None,
        report: Path | None = None,
    ) -> Verdict:
        """Judges a capture. `report` gets an HTML page if it is wrong, and keeps no older one."""
        if report:
            _remove_report(report)
        number = _fitted("contract", contract, c_int32)
        verdict = c_void_p()
        status = _check(self._handle, _region(region), _frame(frame), number, byref(verdict))
        _checked(status)
        try:
            if report and status != _OK:
                _checked(_save_report(verdict, os.fsencode(report)))
            return Verdict(status == _OK, _decode(_text(verdict)), json.loads(_json(verdict)))
        finally:
            _free_verdict(verdict)
