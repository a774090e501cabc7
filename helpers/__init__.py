"""R's functions, data sets and plots for the course. Each is loaded when first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers import datasets
    from helpers.plots import (
        biplot,
        circleplot,
        coefplot,
        cvplot,
        loadingplot,
        outlierplot,
        pairs,
        parallelplot,
        scoreplot,
        screeplot,
        select_ncomp,
        validationplot,
    )
    from helpers.stats import (
        cv_glmnet,
        cvsegments,
        fill_gaps,
        glmnet,
        lm,
        parallel_analysis,
        pcr,
        plsr,
        prcomp,
        vif,
    )

__all__ = [
    "biplot",
    "circleplot",
    "coefplot",
    "cv_glmnet",
    "cvplot",
    "cvsegments",
    "datasets",
    "fill_gaps",
    "glmnet",
    "lm",
    "loadingplot",
    "outlierplot",
    "pairs",
    "parallel_analysis",
    "parallelplot",
    "pcr",
    "plsr",
    "prcomp",
    "scoreplot",
    "screeplot",
    "select_ncomp",
    "validationplot",
    "vif",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    if name == "datasets":
        return import_module("helpers.datasets")
    is_plot = name.endswith("plot") or name in ("pairs", "select_ncomp")
    return getattr(import_module("helpers.plots" if is_plot else "helpers.stats"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
