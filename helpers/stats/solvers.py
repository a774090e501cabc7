"""Minimise |y - x b|² / 2n + λ Σ (l1ⱼ |bⱼ| + l2ⱼ bⱼ² / 2), where y and each column of x have mean square 1.

`exact` finds the minimum, and `stopped_early` stops where R's glmnet does.
Each solver takes λs from largest to smallest, and returns a row of slopes b for each.
"""

import warnings
from math import copysign

import numpy as np

from helpers.stats.algebra import leading_axes, triangle

MOST_STEPS = 100_000
MOST_SWEEPS = 100_000


def exact(x: np.ndarray, y: np.ndarray, lambdas: np.ndarray, l1: np.ndarray, l2: np.ndarray) -> np.ndarray:
    b, free = np.zeros((len(lambdas), x.shape[1])), l1 + l2 == 0
    if free.any():
        # The penalised columns work on what least squares on the free ones leaves of them, and of y.
        inverse, rest = np.linalg.pinv(x[:, free]), x[:, ~free]
        if rest.size:
            x_left, y_left = (values - x[:, free] @ (inverse @ values) for values in (rest, y))
            b[:, ~free] = exact(x_left, y_left, lambdas, l1[~free], l2[~free])
        b[:, free] = (y - b @ x.T) @ inverse.T
    elif not l1.any():
        b = ridge(x / np.sqrt(l2), y, lambdas) / np.sqrt(l2)
    else:
        if lambdas[0] > 0:
            b[lambdas > 0] = sparse(x, y, lambdas[lambdas > 0], l1, l2)
        if lambdas[-1] == 0:  # no penalty is least squares
            b[lambdas == 0] = ridge(x, y, np.zeros(1))
    return b


def ridge(x: np.ndarray, y: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """The closed form b = V diag(1 / (d² + nλ)) V' x' y, where one decomposition of x serves every λ."""
    centred = np.abs(x.mean(axis=0)).max() <= 1e-14 * np.abs(x[0]).max()
    d, v = leading_axes(x, len(x) - int(centred))  # n centred rows span at most n - 1 dimensions
    return (y @ x @ v) / (d**2 + len(y) * lambdas[:, None]) @ v.T


def sparse(x: np.ndarray, y: np.ndarray, lambdas: np.ndarray, l1: np.ndarray, l2: np.ndarray) -> np.ndarray:
    """The elastic net, each λ from the solution before it; or the lasso, from scikit-learn's quicker path."""
    x, y = x / np.sqrt(len(y)), y / np.sqrt(len(y))
    if len(y) > x.shape[1]:
        small = triangle(np.column_stack([x, y]))  # fewer rows, and the same problem
        x, y = small[:, :-1], small[:, -1]
    if l2.any():
        path = [np.zeros(x.shape[1])]
        for lam in lambdas:
            path.append(active_set(x, y, path[-1], lam * l1, lam * l2))
        return np.array(path[1:])
    b = lasso_path(x / l1, y, lambdas) / l1
    # LARS can go astray on collinear columns, so finish any λ at which it has not found the minimum.
    pull, held = (y - b @ x.T) @ x, np.outer(lambdas, l1)
    unbalanced = np.where(b == 0, np.abs(pull) - held, np.abs(pull - held * np.sign(b))).max(axis=1)
    for row in np.flatnonzero(unbalanced > negligible(b, len(y))):
        b[row] = active_set(x, y, b[row], held[row], l2)
    return b


def lasso_path(x: np.ndarray, y: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Solve the lasso with LARS, which finds the λs at which a slope leaves or reaches 0. Between them it is linear."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import lars_path

    n = len(y)  # scikit-learn divides the squares by it
    # Copies of a column could share its slope in any way. As in R the first gets it all, so LARS sees only that one.
    fingerprints = np.abs(np.cos(np.arange(n)) @ x).astype(np.float32)
    first = np.sort(np.unique(fingerprints, return_index=True)[1])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        corners, _, slopes = lars_path(x[:, first], y, method="lasso", alpha_min=lambdas[-1] / n, max_iter=10 * n + 100)
    b = np.zeros((len(lambdas), x.shape[1]))
    b[:, first] = read_off(corners * n, slopes.T, lambdas)
    return b


def read_off(known: np.ndarray, slopes: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """Interpolate the slopes linearly between the falling `known` λs. Beyond them, take those of the nearest end."""
    position = np.interp(lambdas, known[::-1], np.arange(len(known))[::-1])
    above, below, share = np.floor(position).astype(int), np.ceil(position).astype(int), position[:, None] % 1
    return (1 - share) * slopes[above] + share * slopes[below]


def negligible(b: np.ndarray, n: int) -> np.ndarray:
    """Estimate the rounding error in the gradient at the slopes b."""
    return 1e-14 * (1 + np.abs(b).sum(axis=-1)) * np.sqrt(n)


def active_set(x: np.ndarray, y: np.ndarray, rough: np.ndarray, l1: np.ndarray, l2: np.ndarray) -> np.ndarray:
    """The exact minimum of |y - x b|² / 2 + Σ (l1ⱼ |bⱼ| + l2ⱼ bⱼ² / 2), from a rough one.

    While the slopes keep their signs this is a quadratic, so one linear solve finds its minimum. A slope that reaches
    0 on the way is dropped, and one that is pulled harder than l1 holds it is added (Lee, Battle, Raina and Ng 2006).
    """
    b, signs = rough.copy(), np.sign(rough)
    for _ in range(MOST_STEPS):
        pull, error = (y - x @ b) @ x - l2 * b, negligible(b, len(y))
        if np.abs(pull - l1 * signs)[signs != 0].max(initial=0) <= error:
            excess = (np.abs(pull) - l1) * (signs == 0)
            added = excess.argmax()
            if excess[added] <= 10 * error:
                return b
            signs[added] = np.sign(pull[added])
        active = np.flatnonzero(signs)
        # A trace of ridge keeps the equations solvable when columns repeat; the next round corrects for it.
        step = solve_normal_equations(x[:, active], np.maximum(l2[active], 1e-11), (pull - l1 * signs)[active])
        crossing = (b[active] + step) * signs[active] < 0
        shares = -b[active][crossing] / step[crossing]
        b[active] += shares.min(initial=1) * step
        if crossing.any():
            dropped = active[crossing][shares.argmin()]
            b[dropped] = signs[dropped] = 0
    raise ValueError("The fit did not converge. Use larger λs, or leave out columns that repeat others.")


def solve_normal_equations(x: np.ndarray, l2: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Solve (x'x + diag(l2)) b = right, through whichever of x'x and xx' is the smaller."""
    n, p = x.shape
    if p <= n:
        return np.linalg.solve(x.T @ x + np.diag(l2), right)
    return (right - np.linalg.solve(x / l2 @ x.T + np.eye(n), x @ (right / l2)) @ x) / l2


def stopped_early(
    x: np.ndarray, y: np.ndarray, lambdas: np.ndarray, l1: np.ndarray, l2: np.ndarray, thresh: float
) -> np.ndarray:
    """Run coordinate descent (Friedman, Hastie and Tibshirani 2010) until every squared step is below `thresh`."""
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
