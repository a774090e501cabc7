"""The course's plots and their style. matplotlib loads when a plot is first asked for."""

from importlib import import_module
from typing import Any

from helpers.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PALETTE, PURPLE, SKY, VERMILION, use_style

_MODULE_OF = {
    "biplot": "biplots",
    "coefplot": "paths",
    "cvplot": "validation",
    "loadingplot": "loadings",
    "pairs": "scatter_matrix",
    "scoreplot": "scores",
    "screeplot": "scree",
    "show": "display",
    "slider": "display",
    "validationplot": "validation",
}

__all__ = ["BLUE", "GREEN", "GREY", "INK", "ORANGE", "PALETTE", "PURPLE", "SKY", "VERMILION", "use_style"]
__all__ += list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
