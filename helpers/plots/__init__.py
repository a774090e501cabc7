"""The course's plots and their style. matplotlib loads when a plot is first asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from helpers.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, PURPLE, SKY, VERMILION, use_style

if TYPE_CHECKING:
    from helpers.plots.display import show, slider
    from helpers.plots.loadings import circleplot, loadingplot
    from helpers.plots.outlier_map import outlierplot
    from helpers.plots.regression import coefplot, cvplot, select_ncomp, validationplot
    from helpers.plots.scatter_matrix import pairs
    from helpers.plots.scores import biplot, scoreplot
    from helpers.plots.scree import parallelplot, screeplot

_MODULE_OF = {
    "biplot": "scores",
    "circleplot": "loadings",
    "coefplot": "regression",
    "cvplot": "regression",
    "loadingplot": "loadings",
    "outlierplot": "outlier_map",
    "pairs": "scatter_matrix",
    "parallelplot": "scree",
    "scoreplot": "scores",
    "screeplot": "scree",
    "select_ncomp": "regression",
    "show": "display",
    "slider": "display",
    "validationplot": "regression",
}

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "ORANGE",
    "PALETTE",
    "PURPLE",
    "SKY",
    "VERMILION",
    "biplot",
    "circleplot",
    "coefplot",
    "cvplot",
    "loadingplot",
    "outlierplot",
    "pairs",
    "parallelplot",
    "scoreplot",
    "screeplot",
    "select_ncomp",
    "show",
    "slider",
    "use_style",
    "validationplot",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
