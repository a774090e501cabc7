"""The course's plots, drawn from just the numbers that they show. `draw.figure` puts them into prompts."""

import io
import json
import threading
from collections.abc import Callable
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import helpers
from helpers.plots.style import BLUE, GREY, SETTINGS

Rows = dict[str, list[float]]
# matplotlib's settings are global, and the marking page is served by several threads.
_drawing = threading.Lock()


def cloud(ax: Axes, covariance: list[list[float]], seed: int, lines: dict[str, float] | None = None) -> None:
    """Eighty points with this covariance matrix. `lines` has the angle, in degrees, of named lines through the mean."""
    points = helpers.datasets.cloud(covariance, n=80, seed=seed).to_numpy()
    reach = 1.05 * np.linalg.norm(points, axis=1).max()
    ax.scatter(points[:, 0], points[:, 1], s=14, color=BLUE)
    for name, degrees in (lines or {}).items():
        tip = reach * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        ax.plot(*np.column_stack([-tip, tip]), color=GREY, linewidth=1)
        ax.text(1.08 * tip[0], 1.08 * tip[1], name, ha="center", va="center", fontsize=13, fontweight="bold")
    limits = (-1.18 * reach, 1.18 * reach)
    ax.set(xlabel="x₁", ylabel="x₂", xlim=limits, ylim=limits, aspect="equal")


def scree(ax: Axes, shares: list[float], cumulative: bool = False) -> None:
    """`shares` are each component's per cent of the variance."""
    helpers.screeplot(_pca(shares), cumulative=cumulative, ax=ax)


def loadings(ax: Axes, loadings: Rows, shares: list[float]) -> None:
    """`loadings` has each variable's, on as many components as there are `shares`."""
    helpers.loadingplot(_pca(shares, loadings), range(1, len(shares) + 1), kind="bars", ax=ax)


def biplot(ax: Axes, scores: Rows, loadings: Rows, shares: list[float]) -> None:
    """Named points and arrows, on two components."""
    helpers.biplot(_pca(shares, loadings, scores), labels=True, ax=ax)


def circle(ax: Axes, correlations: Rows, shares: list[float]) -> None:
    """Each variable's correlations with two components."""
    fit = _pca(shares, correlations)
    fit.correlations = lambda: fit.rotation
    helpers.circleplot(fit, ax=ax)


def validation(ax: Axes, rmsep: list[float], se: list[float], response: str = "y") -> None:
    """The cross-validated error and its standard error, from 0 components on."""
    table = pd.DataFrame([rmsep, rmsep], index=["CV", "adjCV"])
    helpers.validationplot(
        SimpleNamespace(rmsep=lambda: table, rmsep_se=lambda: pd.Series(se), response=response), ax=ax
    )
    next(line for line in ax.lines if line.get_label() == "adjCV").remove()
    ax.legend(frameon=False)


def cv(ax: Axes, lambdas: list[float], error: list[float], se: list[float]) -> None:
    """The cross-validated mean squared error at each λ. The reader is left to find lambda_min and lambda_1se."""
    best = lambdas[int(np.argmin(error))]
    helpers.cvplot(SimpleNamespace(lambdas=lambdas, cvm=error, cvsd=se, lambda_min=best, lambda_1se=best), ax=ax)
    for line in list(ax.lines):
        if line.get_label() != "CV error":
            line.remove()
    ax.lines[0].set_markersize(5)
    ax.legend(frameon=False)
    ax.grid(True)
    _label_each(ax, lambdas)


def path(ax: Axes, lambdas: list[float], slopes: Rows) -> None:
    """Each predictor's coefficient at each λ."""
    helpers.coefplot(SimpleNamespace(lambdas=lambdas, path=pd.DataFrame(slopes)), ax=ax)


def outliers(ax: Axes, distances: Rows, limits: list[float], k: int) -> None:
    """Each row's T² and Q with `k` components, and the two limits. Rows beyond a limit are named."""
    table = pd.DataFrame(distances, index=["T2", "Q"]).T
    fit = SimpleNamespace(distances=lambda *_: table, limits=lambda *_, **__: pd.Series(limits, table.columns))
    helpers.outlierplot(fit, k, ax=ax)


PLOTS: dict[str, tuple[Callable[..., None], tuple[float, float]]] = {
    "cloud": (cloud, (4.0, 4.0)),
    "scree": (scree, (5.6, 3.3)),
    "loadings": (loadings, (5.6, 4.2)),
    "biplot": (biplot, (6.0, 5.0)),
    "circle": (circle, (6.8, 4.6)),
    "validation": (validation, (6.0, 3.8)),
    "cv": (cv, (6.4, 3.8)),
    "path": (path, (6.6, 3.8)),
    "outliers": (outliers, (5.8, 4.2)),
}


@lru_cache(maxsize=512)
def draw(plot: str, form: str) -> bytes:
    """Return the picture file for a plot's kind and numbers, given as JSON. No figure is left open."""
    kind, numbers = json.loads(plot)
    function, inches = PLOTS[kind]
    with _drawing, mpl.rc_context(SETTINGS):
        figure, file = Figure(inches), io.BytesIO()
        FigureCanvasAgg(figure)
        function(figure.add_subplot(), **numbers)
        figure.savefig(file, format=form, dpi=100, bbox_inches="tight")
    return file.getvalue()


def _pca(shares: list[float], loadings: Rows | None = None, scores: Rows | None = None) -> Any:
    names = [f"PC{number + 1}" for number in range(len(shares))]
    rotation, x = (pd.DataFrame(rows or {}, index=names).T for rows in (loadings, scores))
    return SimpleNamespace(rotation=rotation, x=x, explvar=lambda: shares)


def _label_each(ax: Axes, lambdas: list[float]) -> None:
    ax.set_xticks(lambdas, [f"{each:g}" for each in lambdas])
    ax.minorticks_off()
