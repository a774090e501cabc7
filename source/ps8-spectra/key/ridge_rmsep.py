import numpy as np

from helpers.questions import Numbers, tex

from .sections import ASIDE, CONTEST, LASSO
from .shared import full_train, lasso, ridge, ridge_test, ridge_training, train, tuned

ridge_rmsep = Numbers("ridge_rmsep", np.sqrt(ridge.cvm.min()), "RMSEP", see=CONTEST)
ridge_rmsep.mistake("no_root", ridge.cvm.min(), "`cvm` is the mean squared error. Take its square root.")
ridge_rmsep.mistake(
    "lasso", np.sqrt(lasso.cvm.min()), "This is the error of the lasso, the default. For ridge, pass `alpha=0`.", LASSO
)
ridge_rmsep.mistake(
    "at_lambda_1se", np.sqrt(ridge.cvm[ridge.lambda_1se]), "This is the error at `lambda_1se`, not the lowest one."
)
ridge_rmsep.mistake(
    "on_the_test_set",
    ridge_test[ridge.lambda_min],
    "This is ridge's error on `test`. The contest is decided by cross-validation on `train`.",
    ASIDE,
)
ridge_rmsep.mistake(
    "training_error",
    ridge_training,
    "This is the error on the rows that were fitted, which is too optimistic. The cross-validated errors are in `cvm`.",
    (6, "Training error and overfitting"),
)
ridge_rmsep.near("training_error", "no_root")
ridge_rmsep.mistake(
    "own_grid",
    np.sqrt(tuned(lambdas=None).cvm.min()),
    "This comes from the grid that `cv_glmnet` makes by itself, which stops too early. Pass `lambdas=ridge_grid`.",
)
ridge_rmsep.mistake(
    "random_folds",
    np.sqrt(tuned(foldid=None, seed=1).cvm.min()),
    "This comes from random folds. Pass `foldid=foldid`, so that all three methods compete on the same ones.",
)
ridge_rmsep.mistake(
    "response_among_predictors",
    np.sqrt(tuned(train.assign(again=train["octane"])).cvm.min()),
    "This is the error with `octane` among its own predictors. Drop that column.",
)
ridge_rmsep.mistake(
    "all_wavelengths",
    np.sqrt(tuned(full_train).cvm.min()),
    "This is the error with all 401 wavelengths. The cheap instrument's are in `train`.",
)
ridge_rmsep.mistake(
    "mean_over_lambdas",
    np.sqrt(ridge.cvm.mean()),
    "This comes from the mean error over all the λs. Take the lowest of their errors.",
)
ridge_rmsep.mistake("the_lambda", ridge.lambda_min, "This is `lambda_min`. Give the RMSEP at that λ.")
ridge_rmsep.rare_mistake(
    "lasso_no_root",
    lasso.cvm.min(),
    "This is the mean squared error of the lasso, the default. Pass `alpha=0`, and take the square root.",
    LASSO,
)
ridge_rmsep.rare_mistake(
    "at_lambda_1se_no_root",
    ridge.cvm[ridge.lambda_1se],
    "This is the mean squared error at `lambda_1se`. Take the lowest one, and its square root.",
)
ridge_rmsep.rare_mistake(
    "standard_error",
    np.sqrt(ridge.cvsd[ridge.lambda_min]),
    "This is the root of `cvsd`, the standard error. The errors themselves are in `cvm`.",
)
ridge_rmsep.rare_mistake(
    "highest", np.sqrt(ridge.cvm.max()), "This is the highest of the cross-validated errors. Take the lowest."
)
ridge_rmsep.worked(
    "Cross-validate with `alpha=0`, for ridge, on the given grid and folds.",
    f"`cvm` holds mean squared errors. The lowest is {tex(ridge.cvm.min(), 4)}, at λ = {tex(ridge.lambda_min, 4)}.",
    f"Its root, {tex(ridge_rmsep.right, 3)}, is in octane numbers.",
)
