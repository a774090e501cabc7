"""The course's plots and their style. matplotlib loads when a plot is first asked for."""

# ruff: noqa: F401
# The imports below are for editors and mypy; `__getattr__` makes them when the code runs.

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.plots.display import show, slider
    from helpers.plots.loadings import circleplot, loadingplot
    from helpers.plots.outlier_map import outlierplot
    from helpers.plots.regression import coefplot, cvplot, select_ncomp, validationplot
    from helpers.plots.scatter_matrix import pairs
    from helpers.plots.scores import biplot, scoreplot
    from helpers.plots.scree import parallelplot, screeplot
    from helpers.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, PURPLE, SKY, VERMILION, use_style

_MODULES = {
    "display": ["show", "slider"],
    "loadings": ["circleplot", "loadingplot"],
    "outlier_map": ["outlierplot"],
    "regression": ["coefplot", "cvplot", "select_ncomp", "validationplot"],
    "scatter_matrix": ["pairs"],
    "scores": ["biplot", "scoreplot"],
    "scree": ["parallelplot", "screeplot"],
    "style": ["BLUE", "GREEN", "GREY", "INK", "ORANGE", "PALETTE", "PURPLE", "SKY", "VERMILION", "use_style"],
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
