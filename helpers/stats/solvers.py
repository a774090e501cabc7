"""Minimise |y - x b|² / 2n + λ ((1 - α) |b|² / 2 + α |b|₁) for standardised x and y.

Each solver takes λs from largest to smallest, and returns a row of slopes b for each.
"""

import warnings

import numpy as np

from helpers.stats.algebra import leading_axes

MOST_SWEEPS = 100_000


def ridge(x: np.ndarray, y: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """The closed form b = V diag(1 / (d² + nλ)) V' x' y, where one decomposition of x serves every λ."""
    d, v = leading_axes(x, len(x) - 1)  # n centred rows span at most n - 1 dimensions
    return (y @ x @ v) / (d**2 + len(y) * lambdas[:, None]) @ v.T


def elastic_net(x: np.ndarray, y: np.ndarray, lambdas: np.ndarray, alpha: float) -> np.ndarray:
    """scikit-learn's coordinate descent, which comes close quickly but converges slowly on collinear data."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import enet_path

    if lambdas[-1] == 0:  # no penalty is least squares, whatever α is
        penalised = [elastic_net(x, y, lambdas[lambdas > 0], alpha)] if lambdas[0] else []
        return np.vstack([*penalised, ridge(x, y, lambdas[lambdas == 0])])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        rough = enet_path(x, y, l1_ratio=alpha, alphas=lambdas, max_iter=100)[1].T
    x, y = x / np.sqrt(len(y)), y / np.sqrt(len(y))
    if len(y) > x.shape[1]:
        q, x = np.linalg.qr(x)  # fewer rows, and the same problem
        y = y @ q
    return np.array([finish(x, y, b, lam * alpha, lam * (1 - alpha)) for b, lam in zip(rough, lambdas, strict=True)])


def finish(x: np.ndarray, y: np.ndarray, rough: np.ndarray, l1: float, l2: float) -> np.ndarray:
    """The exact minimum of |y - x b|² / 2 + l1 |b|₁ + l2 |b|² / 2, from a rough one.

    While the slopes keep their signs this is a quadratic, so one linear solve finds its minimum. A slope that reaches
    0 on the way is dropped, and one that is pulled harder than l1 holds it is added (Lee, Battle, Raina and Ng 2006).
    """
    b, signs = rough.copy(), np.sign(rough)
    for _ in range(MOST_SWEEPS):
        pull = (y - x @ b) @ x - l2 * b
        negligible = 1e-14 * (1 + np.abs(b).sum()) * np.sqrt(len(y))
        if np.abs(pull - l1 * signs)[signs != 0].max(initial=0) <= negligible:
            added = np.abs(pull * (signs == 0)).argmax()
            if signs[added] or abs(pull[added]) <= l1 + 10 * negligible:
                return b
            signs[added] = np.sign(pull[added])
        active = np.flatnonzero(signs)
        # A trace of ridge keeps the equations solvable when columns repeat; the next round corrects for it.
        step = solve_normal_equations(x[:, active], max(l2, 1e-11), (pull - l1 * signs)[active])
        crossing = (b[active] + step) * signs[active] < 0
        shares = -b[active][crossing] / step[crossing]
        b[active] += shares.min(initial=1) * step
        if crossing.any():
            dropped = active[crossing][shares.argmin()]
            b[dropped] = signs[dropped] = 0
    raise ValueError("The fit did not converge. Use larger λs, or leave out columns that repeat others.")


def solve_normal_equations(x: np.ndarray, l2: float, right: np.ndarray) -> np.ndarray:
    """Solve (x'x + l2 I) b = right, through whichever of x'x and xx' is the smaller."""
    n, p = x.shape
    if p <= n:
        return np.linalg.solve(x.T @ x + l2 * np.eye(p), right)
    return (right - np.linalg.solve(x @ x.T + l2 * np.eye(n), x @ right) @ x) / l2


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
