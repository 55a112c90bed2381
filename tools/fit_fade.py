"""The nodes at which a pool's polynomial is exact.

From Chebyshev's nodes, the search moves each by hundredths while that lowers the worst error in
steps of a byte, in either colour space. The bound is on the factor that the shader works out.
"""

import itertools

import numpy as np
from fitting import ONE, Array, mul15, numbers_in, polynomial15, report, srgb_steps
from numpy.typing import ArrayLike

BOUND = 0.001
RIM = 4096
X = np.maximum(ONE - 4 - 8 * np.arange(RIM + 1), 0)  # 1 - r, at the middle of each step
LOW_POWER, HIGH_POWER = 2, 7  # squarings and roots bring every power between these


def interpolate(nodes: ArrayLike, exponent: Array | float) -> Array:
    """x^exponent in powers of 2x - 1."""
    x = np.array(nodes)
    return np.linalg.solve(np.vander(2 * x - 1, increasing=True), np.power.outer(x, exponent))


def error_in_steps(nodes: ArrayLike) -> float:
    x, powers = np.linspace(0, 1, 201)[:, None], np.linspace(LOW_POWER, HIGH_POWER, 51)
    basis = np.vander(2 * x[:, 0] - 1, np.size(nodes), increasing=True)
    found, exact = x * x * (basis @ interpolate(nodes, powers - 2)), x**powers
    gamma, linear = 255 * (found - exact), srgb_steps(found) - srgb_steps(exact)
    return float(max(np.abs(gamma).max(), np.abs(linear).max()))


def shader_fade(nodes: ArrayLike, power: float) -> Array:
    """make_fade and pool_fade, with `radial` at 1."""
    x = X
    while power >= HIGH_POWER:
        power, x = power / 2, mul15(x, x)
    while power < LOW_POWER:
        power, x = power * 2, np.sqrt(x * ONE).astype(int)
    total = polynomial15(np.rint(interpolate(nodes, power - 2) * (ONE - 1)).tolist(), 2 * x - ONE)
    return mul15(mul15(x, x), np.minimum(total, ONE - 1))


def error(nodes: ArrayLike) -> float:
    powers = np.geomspace(2**-14, 64, 1001)
    return max(float(np.abs(shader_fade(nodes, p) / ONE - (X / ONE) ** p).max()) for p in powers)


def fit(count: int) -> list[float]:
    nodes = np.round((1 - np.cos(np.pi * np.arange(1, count + 1) / count)) / 2, 2)
    moves = 0.01 * np.eye(count)[:-1]  # the last stays at 1, so that the centre is exact
    steps = [0 * nodes, *moves, *-moves]
    while True:
        near = (np.round(nodes + a + b, 2) for a, b in itertools.combinations(steps, 2))
        best = min((n for n in near if n[0] > 0 and all(np.diff(n) > 0)), key=error_in_steps)
        if error_in_steps(best) >= error_in_steps(nodes):
            return [float(node) for node in nodes]
        nodes = best


if __name__ == "__main__":
    table = numbers_in("prepare/fade.cpp", r"kNodes = (.*?);")
    fitted = fit(len(table))
    report("kNodes", table, fitted, error, BOUND)
    print(
        f"  in steps of a byte: table {error_in_steps(table):.3g}, fit {error_in_steps(fitted):.3g}"
    )
