"""Asks tileref about a frame."""

import json
import subprocess
from pathlib import Path

PASSED = "passed"


def verdict(tileref: str | Path, scene: Path, image: Path, *options: str) -> str:
    """PASSED, or the first cause of the failure, or the error."""
    result = subprocess.run(
        [tileref, "check", scene, image, "--json", *options], capture_output=True, text=True
    )
    if result.returncode not in (0, 1):
        return f"exit {result.returncode}: {result.stderr.strip()}"
    report = json.loads(result.stdout)
    if report["passed"]:
        return PASSED
    return str(report["causes"][0]["cause"]) if report["causes"] else "no cause"


def is_failure(found: str) -> bool:
    return found != PASSED and not found.startswith("exit")
