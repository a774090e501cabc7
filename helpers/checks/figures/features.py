"""The vocabulary in which a plot question says what a reader must see. A sight is data, and can be recorded."""

from helpers.checks.figures.arrows import Arrows, Names
from helpers.checks.figures.curves import Curve, ErrorBars, Heights, Line, Paths, RunningTotal
from helpers.checks.figures.frame import AxisLabels, Legend, LinearAxes, LogAxis, SameScale
from helpers.checks.figures.points import Points
from helpers.checks.figures.requirements import AllOf, AnyOf, Must, Sight

__all__ = [
    "AllOf",
    "AnyOf",
    "Arrows",
    "AxisLabels",
    "Curve",
    "ErrorBars",
    "Heights",
    "Legend",
    "Line",
    "LinearAxes",
    "LogAxis",
    "Must",
    "Names",
    "Paths",
    "Points",
    "RunningTotal",
    "SameScale",
    "Sight",
]
