"""Say what to use in place of an argument of R's that is left out here, or is spelt differently."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import wraps
from inspect import signature
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# R's name, with _ for its dots, and ours. It is offered only by the functions that have ours.
SPELLINGS = {
    **dict.fromkeys(["newdata", "newx"], ("new",)),
    **dict.fromkeys(["s", "lam", "lambda", "lambdas"], ("lam", "lambdas")),
    **dict.fromkeys(["object", "mod"], ("fit", "x")),
    "N": ("n",),
    "comps": ("ncomp",),
    "ncp": ("k", "rank"),
    "scale_unit": ("scale",),
    "maxiter": ("max_rounds",),
    "method": ("shrink",),
}
ADVICE = {
    "family": "Only least squares (family='gaussian') is fitted. For classes use scikit-learn's LogisticRegression "
    "or LogisticRegressionCV, for counts its PoissonRegressor, and for R's glm statsmodels' GLM.",
    "type_measure": "The error is always the mean squared error. For others use scikit-learn's cross_val_score.",
    "subset": "Choose the rows first, as in data[data['year'] > 2000].",
    "na_action": "A formula always leaves out incomplete rows. To keep them, fill the gaps first with fill_gaps.",
    "offset": "Subtract the offset from the response, and add it to the predictions.",
    "contrasts": "The first level is the baseline. Choose it with pd.Categorical(column, categories=[...]), "
    "or make your own columns with pd.get_dummies.",
    "singular_ok": "Leave out the columns that repeat others, or use pcr, plsr or glmnet.",
    "weights": "Only lm, glmnet and cv_glmnet take weights.",
    "method": "There is one algorithm, R's default.",
    "center": "The predictors are always centred.",
    "segment_type": "Give the folds yourself, as in segments=np.array_split(np.arange(n), 5) for consecutive ones.",
    "length_seg": "Give the number of segments instead.",
    "jackknife": "Refit without each of fit.segments, and compare the coefficients.",
    "estimate": "rmsep() gives CV and adjCV, rmsep(new) the test error, and rmsep(data) the training error.",
    "exclude": "Drop those columns from x, or give them a penalty_factor of np.inf.",
    **dict.fromkeys(
        ["lower_limits", "upper_limits"],
        "For slopes that cannot be negative use scikit-learn's ElasticNet(positive=True).",
    ),
    **dict.fromkeys(["dfmax", "pmax"], "Fit the whole path, and count the slopes with (fit.path != 0).sum(axis=1)."),
    **dict.fromkeys(["relax", "gamma"], "To undo the shrinkage, fit lm to the predictors that the lasso keeps."),
    **dict.fromkeys(["maxit", "type_gaussian"], "The solution is exact, unless thresh is given."),
    **dict.fromkeys(["parallel", "trace_it", "model", "qr", "retx"], "Leave it out: it does not change the result."),
    "keep": "The folds are in .foldid. For held-out predictions, fit glmnet without each fold in turn.",
    "grouped": "The standard error is taken between folds, or between rows if a fold averages under three rows.",
    "se_fit": "Use interval='confidence', or statsmodels' .get_prediction().",
    "type": "There is R's default type only. A fit has its coefficients in .coef(), and any scores in .scores. "
    "Folds of another type can be given as segments.",
    "intercept": "coef always gives the intercept first. For lm without one, write - 1 in the formula.",
    "tol": "Give rank, the number of components to keep.",
}
# What R does by default is done here too, so it may be asked for.
ALWAYS = {"family": "gaussian", "type_measure": "mse"}


def explains_r_arguments(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Give a function a helpful TypeError for a keyword that it does not have."""
    known = [name for name in signature(function).parameters if name != "self"]

    @wraps(function)
    def checked(*args: Any, **keywords: Any) -> Result:
        for given in [name for name in keywords if name not in known]:
            name, value = given.replace(".", "_").rstrip("_"), keywords.pop(given)
            if not (isinstance(value, str) and ALWAYS.get(name) == value):
                raise TypeError(f"{function.__name__} has no argument {given!r}. {advice(name, known)}")
        return function(*args, **keywords)

    return checked


def advice(name: str, known: list[str]) -> str:
    if ours := [spelling for spelling in (name, *SPELLINGS.get(name, ())) if spelling in known]:
        return f"Here it is called {ours[0]}."
    if name in ADVICE:
        return ADVICE[name]
    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Its arguments are: {', '.join(known) or 'none'}."
