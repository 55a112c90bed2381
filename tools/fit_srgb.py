"""The sRGB cubics: a minimax fit for each piece, moved to the best integers nearby.

Errors are in steps of a byte. The tables also keep every byte and never fall, which this search
does not ask for and the C++ tests check.
"""

import itertools
from collections.abc import Callable

import numpy as np
from fitting import ONE, Array, minimax, numbers_in, polynomial15, report, srgb_steps

HEADER = "scene/include/tileref/scene/detail/srgb.h"
FULL_LIGHT = 255 << 7
PIECES = 8
PIECE_BITS = 13
REACH = 2  # how far from the rounded fit each term is tried
DECODING_BOUND = 0.05
ENCODING_BOUND = 0.53  # of the byte that comes out, so 0.5 of it is rounding


def fit_curve(
    name: str,
    places: Array,
    target: Array,
    weights: Array,
    to_steps: Callable[[Array], Array],
    steps: Array,
    bound: float,
) -> None:
    """At each place the cubic should give `target`, which `to_steps` should turn into `steps`."""
    tables = np.array(numbers_in(HEADER, name + r"(\{.*?);"), int).reshape(-1, PIECES).T
    for piece, table in enumerate(tables):
        here = places >> PIECE_BITS == piece
        t = places[here] % (1 << PIECE_BITS) * PIECES - ONE

        def error(terms: list[int], t: Array = t, wanted: Array = steps[here]) -> float:
            return float(np.abs(to_steps(polynomial15(terms, t)) - wanted).max())

        basis = np.vander(t / ONE, len(table), increasing=True)
        near = minimax(basis * weights[here, None], (target * weights)[here])
        choices = (range(round(term) - REACH, round(term) + REACH + 1) for term in near)
        fit = min((list(terms) for terms in itertools.product(*choices)), key=error)
        report(f"{name}, piece {piece}", table.tolist(), fit, error, bound)


def light_in_steps(light: Array) -> Array:
    return srgb_steps(light / FULL_LIGHT)


def fit_decoding() -> None:
    byte = np.arange(int(numbers_in(HEADER, r"kSrgbToeEnd = (\d+)")[0]), 256)
    light = ((byte / 255 + 0.055) / 1.055) ** 2.4 * FULL_LIGHT
    slope = light_in_steps(light + 1) - light_in_steps(light)
    fit_curve("kSrgbDecoding", byte << 8, light, slope, light_in_steps, byte, DECODING_BOUND)


def fit_encoding() -> None:
    light = np.arange(FULL_LIGHT + 1)
    lifted = (np.minimum(light, FULL_LIGHT - 1) + 128).astype(np.float32)
    places = (lifted.view(np.uint32) >> 10).astype(np.uint16).astype(int)
    steps = light_in_steps(light)
    target = (steps + 0.5) * 128  # the shift that follows rounds down
    even = np.ones(len(light))
    fit_curve("kSrgbEncoding", places, target, even, lambda x: x >> 7, steps, ENCODING_BOUND)


if __name__ == "__main__":
    fit_decoding()
    fit_encoding()
