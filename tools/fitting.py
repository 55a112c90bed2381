"""What the fit_*.py programs share.

Each fits a table of the shader's afresh, and says whether that gives the one in the source. The
tables decide stored pixels, so they stay as they are even where a fit does better. A program fails
only if the table in the source misses its bound.
"""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

ONE = 1 << 15


def numbers_in(file: str, pattern: str) -> list[float]:
    """The numbers in the pattern's group, in a source file."""
    found = re.search(pattern, (Path(__file__).parent.parent / file).read_text(), re.S)
    if not found:
        sys.exit(f"{file}: nothing matches {pattern}")
    return [float(word) for word in re.findall(r"-?\b\d+(?:\.\d+)?", found[1])]


def mul15(a: Array, b: Array | int) -> Array:
    return (a * b + ONE // 2) >> 15


def polynomial15(terms: Sequence[float], x: Array) -> Array:
    """Horner's rule with the shader's rounding. The constant term comes first."""
    total = np.zeros_like(x)
    for term in reversed(terms):
        total = int(term) + mul15(x, total)
    return total


def minimax(basis: Array, target: Array) -> Array:
    """The mix of the basis's columns with the least worst error, by Lawson's reweighting."""
    rounds = 500
    weights = np.ones(len(target))
    for _ in range(rounds):
        root = np.sqrt(weights)
        mix: Array = np.linalg.lstsq(basis * root[:, None], target * root, rcond=None)[0]
        weights *= np.abs(basis @ mix - target)
        weights /= weights.sum()
    return mix


def srgb_steps(light: Array) -> Array:
    """Light from 0 to 1 as an sRGB byte, unrounded."""
    curve = 1.055 * np.abs(light) ** (1 / 2.4) - 0.055
    return 255 * np.where(light <= 0.0031308, 12.92 * light, curve)


def report(name: str, table: Any, fit: Any, error: Callable[[Any], float], bound: float) -> None:
    print(f"{name}: the fit {'gives' if fit == table else 'does NOT give'} the table")
    print(f"  table {table}: error {error(table):.3g}, bound {bound:.3g}")
    if fit != table:
        print(f"  fit   {fit}: error {error(fit):.3g}")
    if error(table) > bound:
        sys.exit(f"{name}: the table misses its bound")
