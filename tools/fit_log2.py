"""The polynomial of log2_15: log2(1 + m) - m for m from 0 to 1, and zero at both ends."""

import numpy as np
from fitting import ONE, minimax, numbers_in, polynomial15, report

BOUND = 2**-13
STEPS = np.arange(ONE)
M = STEPS / ONE


def error(terms: list[int]) -> float:
    """A large n loses its low bits, so a step stands for all values up to the next one."""
    found = (STEPS + polynomial15([0, *terms], STEPS)) / ONE
    return max(float(np.abs(found - np.log2(1 + m)).max()) for m in (M, M + 1 / ONE))


def fit() -> list[int]:
    basis = np.stack([M**power - M**5 for power in range(1, 5)], axis=1)
    terms = [round(term * ONE) for term in minimax(basis, np.log2(1 + M) - M)]
    return [*terms, -sum(terms)]


if __name__ == "__main__":
    table = numbers_in("reference/tile.glsl", r"int bulge =(.*?);")
    report("log2_15", [int(term) for term in table], fit(), error, BOUND)
