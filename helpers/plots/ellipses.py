"""The ellipse that would hold a given share of a group of points, if the group were normally distributed."""

import numpy as np
import pandas as pd

from helpers.plots.points import is_measurement
from helpers.stats.outliers import checked_level


def group_ellipses(xy: np.ndarray, groups: pd.Series | None, share: bool | float) -> dict[int, np.ndarray]:
    """An outline for each group of three points or more, by its place in the legend. Without groups, one for all."""
    if share is False:
        return {}
    level = 0.95 if share is True else checked_level(share, "ellipses")
    if groups is None or is_measurement(groups):
        codes = np.zeros(len(xy), dtype=int)
    else:
        codes = pd.Categorical(groups).remove_unused_categories().codes
    return {code: outline(xy[codes == code], level) for code, size in enumerate(np.bincount(codes)) if size >= 3}


def outline(xy: np.ndarray, level: float) -> np.ndarray:
    """A circle, stretched along the points' own principal components."""
    variances, directions = np.linalg.eigh(np.cov(xy.T))
    radius = np.sqrt(-2 * np.log(1 - level))  # the root of the χ² quantile, with 2 degrees of freedom
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return xy.mean(axis=0) + circle * np.sqrt(variances.clip(0)) @ directions.T
