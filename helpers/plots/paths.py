"""Coefficient paths: how each slope changes with λ, or with the number of components."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from helpers.plots.canvas import axes, colour_bar, colour_scale, count_axis, legend_beside, zero_line
from helpers.plots.components import require
from helpers.plots.style import GREY, INK, MARKERS, PALETTE, VERMILION
from helpers.plots.variables import FEW, spectrum

NAMED_AMONG_MANY = 6
SIZE = (7.4, 4.0)


def coefplot(fit: Any, *, ax: Axes | None = None) -> Axes:
    """Plot each predictor's coefficient, in its original units; the intercept is left out.

    A glmnet or cv_glmnet fit is drawn against λ, and a pcr or plsr fit against the number of components.
    Of more than 8 predictors the 6 largest are named, except that a spectrum is coloured by wavelength
    unless most of its coefficients stay at zero.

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
