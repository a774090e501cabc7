"""R's prcomp, lm, vif, pcr, plsr, selectNcomp, glmnet and cv.glmnet, with R's numbers."""

from helpers.stats.collinearity import vif
from helpers.stats.folds import cvsegments
from helpers.stats.gaps import fill_gaps
from helpers.stats.least_squares import lm
from helpers.stats.parallel import parallel_analysis
from helpers.stats.partial_least_squares import plsr
from helpers.stats.penalised import glmnet
from helpers.stats.penalised_cv import cv_glmnet
from helpers.stats.principal_components import prcomp
from helpers.stats.principal_regression import pcr
from helpers.stats.selection import select_ncomp

__all__ = [
    "cv_glmnet",
    "cvsegments",
    "fill_gaps",
    "glmnet",
    "lm",
    "parallel_analysis",
    "pcr",
    "plsr",
    "prcomp",
    "select_ncomp",
    "vif",
]
