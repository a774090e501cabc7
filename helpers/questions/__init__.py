"""For instructors: all that a key needs. See docs/author/guide.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.checks import READY_MADE, SOLVERS, Check, CheckFailed
    from helpers.checks.figures.features import (
        AllOf,
        AnyOf,
        Arrows,
        AxisLabels,
        Curve,
        ErrorBars,
        Heights,
        Legend,
        Line,
        LinearAxes,
        LogAxis,
        Names,
        Paths,
        PlotFeature,
        Points,
        Requirement,
        RunningTotal,
        SameScale,
    )
    from helpers.checks.numbers import agree
    from helpers.questions.draw import Draw
    from helpers.questions.eigen import check_loadings
    from helpers.questions.functions import Function
    from helpers.questions.inputs import table, tables, uncorrelated
    from helpers.questions.keys import Key, problem
    from helpers.questions.plots import Plot
    from helpers.questions.question import Question
    from helpers.questions.typeset import dot, factor, listed, tex
    from helpers.questions.values import THREE_DECIMALS, Choice, Labels, Numbers

__all__ = [
    "READY_MADE",
    "SOLVERS",
    "THREE_DECIMALS",
    "AllOf",
    "AnyOf",
    "Arrows",
    "AxisLabels",
    "Check",
    "CheckFailed",
    "Choice",
    "Curve",
    "Draw",
    "ErrorBars",
    "Function",
    "Heights",
    "Key",
    "Labels",
    "Legend",
    "Line",
    "LinearAxes",
    "LogAxis",
    "Names",
    "Numbers",
    "Paths",
    "Plot",
    "PlotFeature",
    "Points",
    "Question",
    "Requirement",
    "RunningTotal",
    "SameScale",
    "agree",
    "check_loadings",
    "dot",
    "factor",
    "listed",
    "problem",
    "table",
    "tables",
    "tex",
    "uncorrelated",
]
_MODULES = (
    "helpers.checks",
    "helpers.checks.numbers",
    "helpers.checks.figures.features",
    "helpers.questions.draw",
    "helpers.questions.eigen",
    "helpers.questions.functions",
    "helpers.questions.inputs",
    "helpers.questions.keys",
    "helpers.questions.plots",
    "helpers.questions.question",
    "helpers.questions.typeset",
    "helpers.questions.values",
)


def __getattr__(name: str) -> Any:
    # Loaded on first use: most commands need this package, but not pandas.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return next(vars(module)[name] for module in map(import_module, _MODULES) if name in vars(module))
