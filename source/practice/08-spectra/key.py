"""Practice for unit 8. A docstring gives its question's title and prompt."""

import numpy as np
import pandas as pd

from helpers.questions import Function, Numbers, listed, problem, table, tex

PLS = (8, "Partial least squares")
LASSO = (8, "The lasso")
CONTEST = (8, "Four methods, one test")
PAIRED = (8, "Is the difference real?")
CHOOSING = (8, "Choosing on the test set")


@problem
def lasso_paths(draw):
    """Who is still in?

    These are the lasso's paths for five standardised, uncorrelated predictors.

    {{paths}}

    How many predictors does the model with $\\lambda = {{lam}}$ use?
    """
    lam, kept, names = draw.pick([1, 10]), draw.whole(1, 4), [f"x{number}" for number in range(1, 6)]
    gone, staying = lam * np.linspace(0.55, 0.2, 5 - kept), lam * (1.7 + 0.4 * np.arange(kept))
    slopes = np.array(draw.shuffled([*gone, *staying])) * [draw.sign() for _ in names]
    lambdas = np.unique([*np.geomspace(0.08 * lam, 4 * lam, 20).round(3), *np.abs(slopes).round(3)])
    path = np.sign(slopes)[:, None] * np.maximum(np.abs(slopes)[:, None] - lambdas, 0)
    ends = listed(f"{name} at {tex(abs(slope), 1)}" for name, slope in zip(names, slopes, strict=True))
    alt = f"Five paths against λ. They reach zero at these values of λ, and stay there: {ends}."
    draw.figure("paths", "path", lambdas=lambdas, slopes=dict(zip(names, path, strict=True)), alt=alt)
    draw.show(lam=lam)
    count = Numbers("predictors_in_use", kept, "number of predictors", see=LASSO)
    count.mistake("dropped", 5 - kept, "That many have reached zero. Count those that have not.")
    count.mistake("all", 5, "That is so for ridge. The lasso's paths reach exactly zero, and stay there.")
    if 0 < (positive := (slopes > lam).sum()) != 5 - kept and positive < kept:
        count.mistake("positive", positive, "A predictor with a negative slope is in the model too.")
    count.worked(
        f"Find {lam} on the axis, where it is written $10^{{{tex(np.log10(lam))}}}$.",
        f"There the slope is not yet zero for {listed(np.array(names)[np.abs(slopes) > lam].tolist())}.",
    )
    return [count]


@problem
def a_table_of_errors(draw):
    """Which number goes in the report?

    An analyst has tuned four methods. She had planned to use the one that cross-validation prefers. Out of curiosity,
    she has scored all four on the test set.

    {{printed}}

    Which RMSEP should she report as the error to expect on new samples?
    """
    cv, test = (np.array(draw.shuffled(draw.sample(range(180, 300, 4), 4))) / 1000 for _ in range(2))
    draw.require(not {*cv} & {*test})
    errors = pd.DataFrame({"cross-validated": cv, "test": test}, ["PCR", "PLS", "ridge", "lasso"])
    draw.printout("printed", {"errors": errors.to_string(float_format="%.3f")})
    winner = cv.argmin()
    error = Numbers("reported_error", test[winner], "RMSEP", see=CONTEST)
    error.mistake("best_test", test.min(), "You chose by the test set, which makes its error too low.", CHOOSING)
    error.mistake("best_cv", cv.min(), "That error chose the model, so it is low partly by luck.")
    error.worked(
        f"Cross-validation prefers {errors.index[winner]}. That is her model, whatever the test set says.",
        f"The test set had no part in the choice, so she reports that model's test RMSEP, {tex(error.right, 3)}.",
    )
    return [error]


@problem
def four_differences(draw):
    """A paired comparison.

    On four test samples, the squared errors of model A are ${{first}}$. Those of model B, in the same order, are
    ${{second}}$. How many standard errors is the mean of the differences, A minus B? Standard deviations divide by
    $N - 1$, and two decimals are enough.
    """
    second = np.array([draw.whole(3, 25) for _ in range(4)])
    gaps = np.array(draw.shuffled([draw.whole(-2, 0), draw.whole(1, 3), draw.whole(1, 4), draw.whole(3, 7)]))
    draw.show(first=second + gaps, second=second)
    mean, sd = gaps.mean(), gaps.std(ddof=1)
    t = Numbers("gap_in_errors", mean / (sd / 2), "number of standard errors", see=PAIRED, within=0.015)
    t.mistake("over_sd", mean / sd, "You divided by the standard deviation. The standard error is that over √N.")
    t.mistake("divisor_n", mean / (gaps.std() / 2), "Your standard deviation divides by N. Use N − 1.")
    unpaired = np.sqrt(((second + gaps).var(ddof=1) + second.var(ddof=1)) / 4)
    t.mistake(
        "unpaired", mean / unpaired, "You treated the two lists as unrelated. Take each sample's difference first."
    )
    t.worked(
        f"The differences are ${tex(gaps)}$. Their mean is {tex(mean)}, and their standard deviation {tex(sd, 3)}.",
        rf"The standard error is ${tex(sd, 3)} / \sqrt 4$, so the mean is {tex(t.right, 2)} standard errors.",
    )
    return [t]


def predictors_and_response(rng):
    tables = {"a tall table": table(rng, 4, 3), "more columns than rows": table(rng, 5, 8)}
    return {kind: (X[:, 1:], X[:, 0]) for kind, X in tables.items()}


@Function("covariances", cases=predictors_and_response, see=PLS)
def covariances_with(X, y):
    """Where PLS starts.

    The numpy array `X` has a column for each predictor, and `y` holds the response. Neither is centred. Return the
    covariance of each predictor with the response, with the divisor $N - 1$.
    """
    return (X - X.mean(axis=0)).T @ (y - y.mean()) / (len(y) - 1)


@covariances_with.mistake("You multiplied the values themselves. Subtract the means first.")
def not_centred(X, y):
    return X.T @ y / (len(y) - 1)


@covariances_with.mistake("These are sums of products. Divide them by N − 1.")
def not_divided(X, y):
    return (X - X.mean(axis=0)).T @ (y - y.mean())


def several_models(rng):
    responses = [table(rng, rows, 1) for rows in (3, 9)]
    return {f"{len(y)} samples": ((y + rng.normal(size=(len(y), 2))).round(1), y[:, 0]) for y in responses}


@Function("RMSEPs", cases=several_models, see=CONTEST)
def rmsep_of_each(predictions, y):
    """Score several models.

    The numpy array `predictions` has a row for each sample and a column for each model. `y` holds the measured values.
    Return each model's RMSEP. `y[:, None]` turns `y` into a column.
    """
    return np.sqrt(((predictions - y[:, None]) ** 2).mean(axis=0))


@rmsep_of_each.mistake("These are mean squared errors. Take their roots.")
def no_root(predictions, y):
    return ((predictions - y[:, None]) ** 2).mean(axis=0)


@rmsep_of_each.mistake("You took the root before the mean, which gives the mean absolute error.")
def root_first(predictions, y):
    return np.abs(predictions - y[:, None]).mean(axis=0)
