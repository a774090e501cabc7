"""The problem of `solvers`, solved only as far as R's glmnet solves it."""

from math import copysign

import numpy as np

MOST_SWEEPS = 100_000


def stopped_early(
    x: np.ndarray, y: np.ndarray, lambdas: np.ndarray, l1: np.ndarray, l2: np.ndarray, thresh: float
) -> np.ndarray:
    """Coordinate descent (Friedman, Hastie and Tibshirani 2010), stopped when every squared step is below `thresh`."""
    n, p = x.shape
    columns, residual, b = np.ascontiguousarray(x.T), y.copy(), np.zeros(p)
    active: dict[int, None] = {}  # the slopes that have ever moved, in the order in which they first did
    sweeps = iter(range(MOST_SWEEPS))

    def sweep_is_small(positions: list[int] | range, lam: float) -> bool:
        if next(sweeps, None) is None:
            raise ValueError(f"thresh={thresh} was not reached in {MOST_SWEEPS} sweeps. Raise it, or leave it out.")
        largest = 0.0
        for j in positions:
            alone = b[j] + columns[j] @ residual / n
            step = copysign(max(abs(alone) - lam * l1[j], 0), alone) / (1 + lam * l2[j]) - b[j]
            if step:
                b[j] += step
                residual[:] -= step * columns[j]
                active[j], largest = None, max(largest, step**2)
        return largest < thresh

    path, under_way = [], False
    for lam in lambdas:
        # Settle the active slopes, then sweep over all of them to see whether any other wants to move.
        while True:
            while under_way and not sweep_is_small(list(active), lam):
                pass
            if sweep_is_small(range(p), lam):
                break
            under_way = True
        path.append(b.copy())
    return np.array(path)
