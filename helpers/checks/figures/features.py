"""Lists the plot features, such as points, arrows and labels, that a plot question can require."""

from helpers.checks.figures.curves import Curve, ErrorBars, Heights, Line, Paths, RunningTotal
from helpers.checks.figures.frame import AxisLabels, Legend, LinearAxes, LogAxis, SameScale
from helpers.checks.figures.requirements import AllOf, AnyOf, PlotFeature, Requirement
from helpers.checks.figures.scatter import Arrows, Names, Points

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
    "Names",
    "Paths",
    "PlotFeature",
    "Points",
    "Requirement",
    "RunningTotal",
    "SameScale",
]
