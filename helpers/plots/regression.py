"""Cross-validated error and coefficients, against the number of components or against λ."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from helpers import stats
from helpers.plots.canvas import axes, colour_bar, colour_scale, count_axis, legend_beside, zero_line
from helpers.plots.components import require
from helpers.plots.style import BLUE, GREY, INK, MARKERS, ORANGE, PALETTE, VERMILION
from helpers.plots.variables import FEW, spectrum
from helpers.stats.inputs import explains_r_arguments, whole_number

NAMED_AMONG_MANY = 6
SIZE = (7.4, 4.0)


@explains_r_arguments
def validationplot(fit: Any, selected: int | None = None, *, ax: Axes | None = None) -> Axes:
    """Plot the cross-validated RMSEP against the number of components.

    Each bar reaches one standard error either way, and the level line is the lowest RMSEP. The one-standard-error
    rule takes the first bar that dips below that line.

    Args:
        fit: A cross-validated result of `pcr` or `plsr`.
        selected: A number of components to ring, such as the result of `select_ncomp`.
        ax: The matplotlib Axes to draw on. By default, a new figure is made.

    Returns:
        The Axes.

    >>> from helpers import datasets, pcr
    >>> ax = validationplot(pcr("bodyfat ~ .", datasets.load_bodyfat(), validation="LOO"))
    """
    require(fit, "rmsep", "pcr or plsr")
    table = fit.rmsep()
    counts, rmsep, se = table.columns.to_numpy(dtype=int), table.loc["CV"].to_numpy(), fit.rmsep_se().to_numpy()
    if selected is not None:
        selected = whole_number(selected, "selected", 0, counts[-1])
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


@explains_r_arguments
def select_ncomp(
    fit: Any,
    method: str = "onesigma",
    plot: bool = False,
    nperm: int = 999,
    alpha: float = 0.01,
    seed: int | None = None,
) -> int:
    """Choose the fewest components that predict about as well as the model with the lowest cross-validated RMSEP.

    Args:
        fit: A cross-validated result of `pcr` or `plsr`.
        method: "onesigma" accepts a model whose RMSEP is within its own standard error of the lowest.
            "randomization" accepts one that a test with random sign changes does not find worse.
        plot: Also draw the RMSEP curve, with the choice marked.
        nperm: The number of random sign changes in that test.
        alpha: The level of that test.
        seed: `seed=n` gives the result of R's `set.seed(n)`.

    Returns:
        The number of components. It is 0 if the mean alone predicts about as well.

    >>> from helpers import datasets, pcr
    >>> select_ncomp(pcr("bodyfat ~ .", datasets.load_bodyfat(), validation="CV", seed=1))
    1
    """
    selected = stats.select_ncomp(fit, method, nperm=nperm, alpha=alpha, seed=seed)
    if plot:
        validationplot(fit, selected=selected)
    return selected


def cvplot(fit: Any, *, ax: Axes | None = None) -> Axes:
    """Plot the cross-validated mean squared error against λ, and mark lambda_min and lambda_1se.

    The level line lies one standard error above the lowest error. lambda_1se is the largest λ that stays under it.

    Args:
        fit: The result of `cv_glmnet`.
        ax: The matplotlib Axes to draw on. By default, a new figure is made.

    Returns:
        The Axes.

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


def coefplot(fit: Any, *, ax: Axes | None = None) -> Axes:
    """Plot each predictor's slope, in its original units, against λ or the number of components.

    Of more than 8 predictors, the 6 with the largest slopes are named. A spectrum is coloured by wavelength instead,
    unless most of its slopes stay at zero.

    Args:
        fit: The result of `glmnet`, `cv_glmnet`, `pcr` or `plsr`.
        ax: The matplotlib Axes to draw on. By default, a new figure is made.

    Returns:
        The Axes.

    >>> from helpers import datasets, glmnet
    >>> data = datasets.load_bodyfat()
    >>> ax = coefplot(glmnet(data.drop(columns="bodyfat"), data["bodyfat"], alpha=0))
    """
    if hasattr(fit, "rmsep"):
        slopes = pd.DataFrame([fit.coef(k).iloc[1:] for k in range(1, fit.ncomp + 1)])
        ax = axes(ax, SIZE)
        handles = _draw_paths(ax, np.arange(1, fit.ncomp + 1), slopes)
        count_axis(ax, "Number of components")
    else:
        require(fit, "lambdas", "glmnet, cv_glmnet, pcr or plsr")
        lambdas = np.asarray(fit.lambdas, dtype=float)
        ax = axes(ax, SIZE)
        handles = _draw_paths(ax, lambdas, fit.path)
        handles += mark_chosen_lambdas(ax, fit) if hasattr(fit, "cvm") else []
        lambda_axis(ax, lambdas)
    zero_line(ax)
    ax.set_ylabel("Coefficient")
    if handles and ax.child_axes:
        ax.legend(handles=handles, loc="upper right", framealpha=0.9, frameon=True, edgecolor="none")
    elif handles:
        legend_beside(ax, handles)
    return ax


def lambda_axis(ax: Axes, lambdas: np.ndarray) -> None:
    """A logarithmic axis, with a short linear stretch if it must show λ = 0."""
    positive = lambdas[lambdas > 0]
    if len(positive) == len(lambdas):
        ax.set_xscale("log")
    elif len(positive):
        ax.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(positive.min())))
    ax.autoscale(axis="x")
    ax.set_xlabel("Penalty λ (log scale)")


def mark_chosen_lambdas(ax: Axes, fit: Any) -> list[Line2D]:
    choices = (("lambda_min", fit.lambda_min, INK, "--"), ("lambda_1se", fit.lambda_1se, VERMILION, "-."))
    return [
        ax.axvline(value, color=colour, linestyle=dashes, linewidth=1, label=f"{name} = {value:.3g}")
        for name, value, colour, dashes in choices
    ]


def _draw_paths(ax: Axes, x: np.ndarray, slopes: pd.DataFrame) -> list[Line2D]:
    """Draw a path for each column, and return those that the legend should name."""
    values = slopes.to_numpy(dtype=float).T
    # The lasso leaves most of a spectrum at zero, and then the survivors are worth naming.
    dense = len(values) > FEW and values.any(axis=1).mean() > 0.5
    scale = spectrum(slopes.columns) if dense else None
    if scale is not None and len(x) > 1:
        paths = _thin_paths(ax, x, values, array=scale[0], cmap=colour_scale(), alpha=0.8)
        colour_bar(ax, paths, scale[1])
        return []
    named = np.arange(len(values))
    if len(values) > len(PALETTE):
        sizes = np.abs(values).max(axis=1)
        named = np.argsort(-sizes, kind="stable")[: min(NAMED_AMONG_MANY, np.count_nonzero(sizes))]
        _thin_paths(ax, x, np.delete(values, named, axis=0), colors=GREY, alpha=0.7)
    look: dict[str, Any] = {"markersize": 4.5, "markevery": 1 if len(x) <= 12 else len(x) // 8}
    return [
        ax.plot(x, values[j], color=PALETTE[i], marker=MARKERS[i], label=str(slopes.columns[j]), **look)[0]
        for i, j in enumerate(named)
    ]


def _thin_paths(ax: Axes, x: np.ndarray, values: np.ndarray, **look: Any) -> LineCollection:
    paths = LineCollection([np.column_stack([x, path]) for path in values], linewidths=0.7, zorder=1, **look)
    ax.add_collection(paths)
    ax.autoscale_view()
    return paths
