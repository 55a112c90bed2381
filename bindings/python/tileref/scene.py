"""Loading, drawing and checking scenes."""

import enum
import json
import os
import weakref
from collections.abc import Mapping, Sequence
from ctypes import byref, c_int32, c_int64, c_void_p, pointer, sizeof
from dataclasses import dataclass
from typing import Any

from . import _library as c
from .frame import Frame, Layout, c_frame

Path = str | os.PathLike[str]
Region = tuple[int, int, int, int]  # x, y, width, height


class Contract(enum.IntEnum):
    EXACT = 0
    FLOAT = 1
    FLOAT_VULKAN_MINIMUM = 2


@dataclass
class Verdict:
    passed: bool
    text: str
    details: dict[str, Any]  # as from `tileref check --json`

    def __bool__(self) -> bool:
        return self.passed


def _c_region(region: Region) -> Any:
    x, y, width, height = (c.fitted("region", value, c_int32) for value in region)
    return c.Region(x, y, width, height)


def _scene_text(scene: Mapping[str, Any], sheets: dict[str, Any]) -> bytes:
    """Images in the scene are added to `sheets`, and their names take their place."""

    def plain(value: Any) -> Any:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Frame) or getattr(value, "ndim", 0) == 3:
            name = f"the image at {id(value):#x}"
            sheets[name] = value
            return name
        if hasattr(value, "tolist"):  # numpy's numbers, and its grids
            return value.tolist()
        raise c.Error(f"scene: cannot hold a {type(value).__name__}")

    return json.dumps({"version": 1, **scene}, default=plain).encode()


def _remove_report(path: Path) -> None:
    """An earlier page would show its verdict as that of this run. Any other file is left alone."""
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        start = file.read(8192)
    if start.startswith(b"<!DOCTYPE html>") and b'h1[data-headline^="PASS"]' in start:
        os.remove(os.path.realpath(path))


class Scene:
    """A scene file, a Tiled or LDtk level, or a dict that holds what a scene file would.

    `sheets` gives images in place of the files of those names. A dict's paths start from `folder`.
    `time` is in milliseconds.
    """

    def __init__(
        self,
        source: Path | Mapping[str, Any],
        *,
        sheets: Mapping[str, Any] | None = None,
        folder: Path = "",
        engine: str | None = None,
        scale: float = 1,
        time: int = 0,
        level: str = "",
    ) -> None:
        images = dict(sheets or {})
        if isinstance(source, Mapping):
            load, arguments = c.scene_parse, [_scene_text(source, images), os.fsencode(folder)]
        else:
            load, arguments = c.scene_load, [os.fsencode(source)]
        c_sheets = [
            c.Sheet(os.fsencode(name), pointer(c_frame(Frame.of(image))))
            for name, image in images.items()
        ]
        options = c.LoadOptions(
            sizeof(c.LoadOptions),
            scale,
            c.fitted("time", time, c_int64),
            level.encode(),
            engine.encode() if engine else None,
            (c.Sheet * len(c_sheets))(*c_sheets),
            len(c_sheets),
        )
        self._handle = c_void_p()
        c.checked(load(*arguments, options, byref(self._handle)))
        weakref.finalize(self, c.scene_free, self._handle)
        width, height = c_int32(), c_int32()
        c.checked(c.scene_size(self._handle, byref(width), byref(height)))
        self.width, self.height = width.value, height.value
        self.notes = c.decode(c.scene_notes(self._handle)).splitlines()

    def render(self, region: Region | None = None, layout: Layout = Layout.FRAMEBUFFER) -> Frame:
        """numpy.asarray of the result shares its pixels."""
        width, height = (self.width, self.height) if region is None else region[2:]
        # Before memory is taken for it.
        if not (0 < width <= self.width and 0 < height <= self.height):
            raise c.Error(f"region: cannot be {width}x{height} in {self.width}x{self.height}")
        frame = Frame(width, height, bytearray(4 * width * height), layout)
        part = None if region is None else _c_region(region)
        c.checked(c.render(self._handle, part, c_frame(frame)))
        return frame

    def check(
        self,
        frame: Any,
        contract: Contract | None = None,
        region: Region | None = None,
        report: Path | None = None,
        *,
        ignore: Sequence[Region] = (),
        mask: Any = None,
    ) -> Verdict:
        """Judges a capture: a Frame, or what Frame.of takes. So may the mask be.

        The contract is exact by default, or float if the scene has an engine. `report` gets an HTML
        page if the capture is wrong, and keeps no older one.
        """
        if report:
            _remove_report(report)
        options = c.CheckOptions(sizeof(c.CheckOptions))
        if contract is not None:
            options.contract = pointer(c_int32(c.fitted("contract", contract, c_int32)))
        if region is not None:
            options.region = pointer(_c_region(region))
        options.ignore = (c.Region * len(ignore))(*map(_c_region, ignore))
        options.ignore_count = len(ignore)
        if mask is not None:
            options.mask = pointer(c_frame(Frame.of(mask)))

        verdict = c_void_p()
        status = c.check_with(self._handle, c_frame(Frame.of(frame)), options, byref(verdict))
        passed = c.checked(status) == c.OK
        try:
            if report and not passed:
                os.makedirs(os.path.dirname(os.path.abspath(report)), exist_ok=True)
                c.checked(c.verdict_save_report(verdict, os.fsencode(report)))
            details = json.loads(c.verdict_json(verdict))
            return Verdict(passed, c.decode(c.verdict_text(verdict)), details)
        finally:
            c.verdict_free(verdict)
