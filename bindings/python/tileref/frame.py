"""Pixels in memory."""

import ctypes
import enum
from dataclasses import dataclass
from typing import Any

from . import _library as c


class Layout(enum.IntFlag):
    FRAMEBUFFER = 0  # premultiplied RGBA8, top row first
    BGRA = 1
    BOTTOM_UP = 2
    STRAIGHT_ALPHA = 4


@dataclass
class Frame:
    width: int
    height: int
    pixels: Any  # any buffer, such as bytes, a memoryview or a numpy array
    layout: Layout = Layout.FRAMEBUFFER
    stride: int = 0  # in bytes; 0 for no padding

    @staticmethod
    def of(image: Any, layout: Layout = Layout.FRAMEBUFFER) -> "Frame":
        """From an array of bytes with the shape (height, width, 4), or 3 for no alpha.

        One with the shape (height, width), of bytes or booleans, is grey. A Frame stays itself.
        """
        if isinstance(image, Frame):
            return image
        view = memoryview(image)
        shape = view.shape or ()
        if view.format not in "B?" or len(shape) < 2 or shape[2:] not in ((), (3,), (4,)):
            raise c.Error(
                "an image is an array of uint8 with the shape (height, width, 4 or 3), "
                f"not of '{view.format}' with the shape {shape}"
            )
        height, width, channels = (*shape, 1)[:3]
        if channels == 4:
            return Frame(width, height, image, layout)
        given, pixels = view.tobytes(), bytearray(b"\xff") * (4 * width * height)
        for channel in range(3):
            pixels[channel::4] = given[channel % channels :: channels]
        return Frame(width, height, pixels, layout)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """For numpy.asarray: the bytes as they lie, with the shape (height, width, 4)."""
        import numpy

        strides = (self.stride or 4 * self.width, 4, 1)
        shape = (self.height, self.width, 4)
        array: Any = numpy.ndarray(shape, numpy.uint8, _bytes_of(self.pixels), strides=strides)
        return array.astype(dtype or numpy.uint8, copy=bool(copy))


def _bytes_of(pixels: Any) -> Any:
    """They are shared where ctypes can share them."""
    view = memoryview(pixels)
    return view if view.c_contiguous and not view.readonly else bytearray(view)


def c_frame(frame: Frame) -> c.Frame:
    """The struct keeps its pixels alive."""
    byte_count = memoryview(frame.pixels).nbytes
    return c.Frame(
        ctypes.sizeof(c.Frame),
        c.fitted("width", frame.width, ctypes.c_int32),
        c.fitted("height", frame.height, ctypes.c_int32),
        c.fitted("stride", frame.stride, ctypes.c_uint64),
        c.fitted("layout", frame.layout, ctypes.c_uint64),
        byte_count,
        (ctypes.c_char * byte_count).from_buffer(_bytes_of(frame.pixels)),
    )
