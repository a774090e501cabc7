"""Cross-validated error against a model's flexibility: the number of components, or λ."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers.plots.canvas import axes, count_axis
from helpers.plots.components import is_whole, require
from helpers.plots.paths import lambda_axis, mark_chosen_lambdas
from helpers.plots.style import BLUE, GREY, INK, ORANGE, VERMILION


def validationplot(fit: Any, selected: int | None = None, *, ax: Axes | None = None) -> Axes:
    """Plot the RMSEP of a cross-validated pcr or plsr fit against the number of components.

    Each bar reaches one standard error either way, and the level line is the lowest RMSEP. The one-standard-error
    rule takes the first bar that dips below that line. `selected` rings a number of components, such as select_ncomp's.

    >>> from helpers import datasets, pcr
    >>> ax = validationplot(pcr("bodyfat ~ .", datasets.load_bodyfat(), validation="LOO"))
    """
    require(fit, "rmsep", "pcr or plsr")
    table = fit.rmsep()
    counts, rmsep, se = table.columns.to_numpy(dtype=int), table.loc["CV"].to_numpy(), fit.rmsep_se().to_numpy()
    if selected is not None and not (is_whole(selected) and selected in counts):
        raise ValueError(f"selected must be a number of components from 0 to {counts[-1]}; got {selected!r}.")
    ax = axes(ax)
    ax.plot(counts, rmsep, "o-", color=BLUE, markersize=4, zorder=3, label="CV")
    ax.plot(counts, table.loc["adjCV"].to_numpy(), "--", color=ORANGE, linewidth=1.1, zorder=3.5, label="adjCV")
    _band(ax, counts, rmsep, se)
    ax.errorbar(counts, rmsep, se, fmt="none", ecolor=BLUE, elinewidth=1, capsize=3)
    ax.axhline(rmsep.min(), color=INK, linestyle=":", linewidth=1, label="Lowest RMSEP")
    if selected is not None:
        ring: dict[str, Any] = {"markersize": 12, "markerfacecolor": "none", "markeredgewidth": 1.6, "zorder": 4}
        ax.plot(selected, rmsep[selected], "o", color=VERMILION, label=f"Selected: {selected}", **ring)
        ax.axvline(selected, color=GREY, linewidth=0.6, zorder=0.5)
    count_axis(ax, "Number of components")
    ax.set_ylabel(f"RMSEP of {fit.response}", parse_math=False)
    ax.legend(frameon=False)
    return ax


def cvplot(fit: Any, *, ax: Axes | None = None) -> Axes:
    """Plot cv_glmnet's mean squared error against λ, marking lambda_min and lambda_1se.

    The level line lies one standard error above the lowest error; lambda_1se is the largest λ that stays under it.

    >>> from helpers import cv_glmnet, datasets
    >>> data = datasets.load_bodyfat()
    >>> ax = cvplot(cv_glmnet(data.drop(columns="bodyfat"), data["bodyfat"], alpha=0, seed=1))
    """
    require(fit, "cvm", "cv_glmnet")
    lambdas, error, se = (np.asarray(values, dtype=float) for values in (fit.lambdas, fit.cvm, fit.cvsd))
    ax = axes(ax)
    ax.plot(lambdas, error, "o-", color=BLUE, markersize=2.5, linewidth=1.2, label="CV error")
    _band(ax, lambdas, error, se)
    best = np.abs(lambdas - fit.lambda_min).argmin()
    ax.axhline(error[best] + se[best], color=INK, linestyle=":", linewidth=1, label="Lowest + 1 standard error")
    mark_chosen_lambdas(ax, fit)
    lambda_axis(ax, lambdas)
    ax.set_ylabel("Cross-validated mean squared error")
    ax.legend(frameon=True, framealpha=0.9, edgecolor="none")
    return ax


def _band(ax: Axes, x: np.ndarray, error: np.ndarray, se: np.ndarray) -> None:
    ax.fill_between(x, error - se, error + se, color=BLUE, alpha=0.15, linewidth=0, label="± 1 standard error")
