"""Minimise |y - x b|² / 2n + λ ((1 - α) |b|² / 2 + α |b|₁) for standardised x and y.

Each solver takes λs from largest to smallest, and returns a row of slopes b for each.
"""

import numpy as np

from helpers.stats.algebra import principal_axes, rounding_error

MOST_SWEEPS = 100_000


def ridge(x: np.ndarray, y: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """The closed form b = V diag(1 / (d² + nλ)) V' x' y, where one SVD serves every λ."""
    d, v = principal_axes(x)
    real = d > rounding_error(x)
    d, v = d[real], v[:, real]
    return (y @ x @ v) / (d**2 + len(y) * lambdas[:, None]) @ v.T


def elastic_net(x: np.ndarray, y: np.ndarray, lambdas: np.ndarray, alpha: float) -> np.ndarray:
    """scikit-learn's coordinate descent, run to convergence."""
    from sklearn.linear_model import enet_path

    positive = lambdas > 0
    slopes = np.empty((len(lambdas), x.shape[1]))
    if positive.any():
        slopes[positive] = enet_path(x, y, l1_ratio=alpha, alphas=lambdas[positive], tol=1e-11, max_iter=10**6)[1].T
    if not positive.all():
        slopes[~positive] = ridge(x, y, lambdas[~positive])
    return slopes


def stopped_early(x: np.ndarray, y: np.ndarray, lambdas: np.ndarray, alpha: float, thresh: float) -> np.ndarray:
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
            step = np.sign(alone) * max(abs(alone) - lam * alpha, 0) / (1 + lam * (1 - alpha)) - b[j]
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
