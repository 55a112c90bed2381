"""An assertion for pytest, which also works in any other framework."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .scene import Scene, Verdict

_LONGEST_NAME = 200  # a file's name may have 255 bytes
_failed: set[str] = set()  # the names of this run's reports


def assert_matches(
    frame: Any, scene: Scene | Mapping[str, Any] | str | os.PathLike[str], **options: Any
) -> Verdict:
    """Raises AssertionError with the diagnosis, unless the frame passes Scene.check.

    A failure leaves an HTML report, named after the test, in the folder that TILEREF_REPORTS names,
    or else in ./tileref-reports.
    """
    __tracebackhide__ = True
    if not isinstance(scene, Scene):
        scene = Scene(scene)
    test = os.environ.get("PYTEST_CURRENT_TEST", "frame").removesuffix(" (call)")
    name = re.sub(r"[^A-Za-z0-9_.-]+", "-", test)[-_LONGEST_NAME:]
    if name in _failed:
        name += f"-{len(_failed)}"
    report = Path(os.environ.get("TILEREF_REPORTS") or "tileref-reports", f"{name}.html")
    verdict = scene.check(frame, report=report, **options)
    if verdict:
        return verdict
    _failed.add(name)
    raise AssertionError(f"{verdict.text}Report: {report}")
