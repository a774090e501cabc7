"""What several questions of this set use."""

import numpy as np

from helpers.datasets import load_longley
from helpers.stats import cv_glmnet

longley = load_longley()
economy, employed = longley.drop(columns="Employed"), longley["Employed"]
grid, blocks = 10 ** np.linspace(1, -4, 21), np.arange(16) // 4


longley_cv = cv_glmnet(economy, employed, 0, grid, foldid=blocks)
lowest, simplest = longley_cv.lambda_min, longley_cv.lambda_1se
