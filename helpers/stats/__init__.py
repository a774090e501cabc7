"""R's prcomp, lm, vif, pcr, plsr, selectNcomp, glmnet and cv.glmnet, with R's numbers."""

from helpers.stats.component_regression import pcr, plsr, select_ncomp
from helpers.stats.folds import cvsegments
from helpers.stats.gaps import fill_gaps
from helpers.stats.least_squares import lm, vif
from helpers.stats.parallel import parallel_analysis
from helpers.stats.pca import prcomp
from helpers.stats.penalised import cv_glmnet, glmnet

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
