"""Practice for unit 8. A docstring gives its question's title and prompt."""

import numpy as np
import pandas as pd

from helpers.questions import Function, Numbers, listed, problem, table, tex

PLS = (8, "Partial least squares")
LASSO = (8, "The lasso")
TEST_SET = (8, "Put the test set aside")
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
def three_splits(draw):
    """The luck in a winner.

    These are the test RMSEPs of three methods, on three splits of the same samples.

    {{printed}}

    An analyst takes the lowest error of each split, and reports the mean of those three. By how much is her figure
    below the mean error of the best single method?
    """
    cents = np.array(draw.shuffled(draw.sample(range(20, 50), 9))).reshape(3, 3)
    errors = pd.DataFrame(cents / 100, ["split 1", "split 2", "split 3"], ["PCR", "ridge", "lasso"])
    draw.printout("printed", {"errors": errors.to_string(float_format="%.2f")})
    totals, picked = np.sort(cents.sum(axis=0)), cents.min(axis=1).sum()
    draw.require(picked + 2 < totals[0] < totals[1])
    best, claim = totals[0] / 300, picked / 300
    luck = Numbers("winners_luck", best - claim, "difference", see=CHOOSING)
    luck.mistake("lowest_of_all", best - cents.min() / 100, "She averages three errors, the lowest of each row.")
    luck.mistake("all_methods", cents.mean() / 100 - claim, "Compare her figure with the best column, not with all.")
    luck.step("claim", claim, "her figure")
    luck.step("best_method", best, "the mean error of the best method")
    luck.worked(
        f"The lowest errors of the three rows are ${tex(cents.min(axis=1) / 100)}$, with a mean of {tex(claim, 4)}.",
        f"The best column is that of {errors.columns[cents.sum(axis=0).argmin()]}, with a mean of {tex(best, 4)}.",
        f"So her figure is {tex(luck.right, 3)} too low. No method achieves it: she chose after seeing the errors.",
    )
    return [luck]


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


def two_sets_of_responses(rng):
    return {f"{rows} test samples": (table(rng, 2 * rows, 1)[:, 0], table(rng, rows, 1)[:, 0]) for rows in (3, 9)}


@Function("RMSEP", cases=two_sets_of_responses, see=TEST_SET)
def baseline_rmsep(y_train, y_test):
    """The error of a baseline.

    The numpy arrays `y_train` and `y_test` hold the responses of a training set and of a test set. Return the test
    RMSEP of the model that is the mean alone. A report should give this beside the error of its own model.
    """
    return np.sqrt(((y_test - y_train.mean()) ** 2).mean())


@baseline_rmsep.mistake("You used the mean of the test set. Even this model must be fitted to the training set.")
def mean_of_the_test_set(y_train, y_test):
    return y_test.std()


@baseline_rmsep.mistake("This is the mean squared error. Take its root.")
def no_root(y_train, y_test):
    return ((y_test - y_train.mean()) ** 2).mean()


@baseline_rmsep.mistake("You took the root before the mean, which gives the mean absolute error.")
def root_first(y_train, y_test):
    return np.abs(y_test - y_train.mean()).mean()
