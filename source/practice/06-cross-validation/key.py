"""Practice for unit 6. A docstring gives its question's title and prompt."""

import numpy as np
import pandas as pd

from helpers.questions import Function, Numbers, listed, problem, table, tex

BY_HAND = (6, "Cross-validation by hand")
SUMMARY = (6, "Reading the summary")
RULE = (6, "The one-standard-error rule")


@problem
def a_late_start(draw):
    """The model to beat.

    {{curve}}

    What is the smallest number of components that predicts held-out rows better than the mean alone?
    """
    k, base = draw.whole(2, 5), draw.whole(30, 90) / 10
    best = k + draw.whole(2, 3)
    falling = np.linspace(draw.whole(70, 80) / 100, draw.whole(35, 45) / 100, best - k + 1)
    worse = draw.shuffled(1.02 + 0.1 * np.arange(1, k))  # So the first fall need not be the answer.
    rmsep = base * np.array([1, *worse, *falling, *falling[-1] + 0.04 * np.arange(1, 4)])
    alt = f"RMSEP against the number of components, from 0 on: {listed(tex(each, 1) for each in rmsep)}."
    draw.figure("curve", "validation", rmsep=rmsep, se=0.07 * rmsep, response="yield", alt=alt)
    count = Numbers("first_useful", k, "number of components", see=SUMMARY)
    count.mistake("one", 1, "Compare it with the point at 0 components. One component makes the predictions worse.")
    count.mistake("lowest", best, "That is the best model, but a smaller one beats the mean alone too.")
    count.mistake("counted_from_one", k + 1, "One fewer will do. The first point is at 0 components.")
    if 1 < (first_fall := np.argmax(np.diff(rmsep) < 0) + 1) < k:
        count.mistake("first_fall", first_fall, "The error falls there, but is still above that with 0 components.")
    count.worked(
        f"The mean alone is the model with 0 components. Its RMSEP is {tex(base)}.",
        f"The first point below that is at {k}. Every smaller model with a component does worse than the mean.",
    )
    return [count]


@problem
def printed_errors(draw):
    """What the components gain.

    {{printed}}

    By how much does the best of these models lower the RMSEP, compared with predicting the mean? Use the row `CV`.
    """
    base, best = draw.whole(400, 900), draw.whole(2, 3)
    cv = np.array([base, *(base // 2 + draw.whole(8, 30) * abs(k - best) * (1 + (k < best)) for k in range(1, 5))])
    adjusted = cv - [0, *(draw.whole(2, 3) * k for k in range(1, 5))]
    columns = ["(Intercept)", *(f"{k} comps" for k in range(1, 5))]
    errors = pd.DataFrame([cv / 100, adjusted / 100], ["CV", "adjCV"], columns)
    draw.printout("printed", {"RMSEP(model)": errors.to_string(float_format="%.2f")})
    gain = Numbers("rmsep_gain", (base - cv[best]) / 100, "difference", see=SUMMARY)
    gain.mistake("from_one", (cv[1] - cv[best]) / 100, "The mean alone is the column (Intercept), and not 1 comps.")
    gain.mistake(
        "largest_model", (base - cv[4]) / 100, "The largest model is not the best here. Find the lowest RMSEP."
    )
    gain.mistake("adjusted", (base - adjusted[best]) / 100, "You used the row adjCV.")
    gain.step("lowest", cv[best] / 100, "the best model's RMSEP")
    gain.worked(
        "The column (Intercept) is the mean alone. The best model has the lowest number in the row.",
        f"With {best} components, the gain is ${tex(base / 100)} - {tex(cv[best] / 100)} = {tex(gain.right)}$.",
    )
    return [gain]


def a_response_and_a_fold(rng):
    return {
        f"a fold of {size} in {rows} rows": (table(rng, rows, 1)[:, 0], np.sort(rng.permutation(rows)[:size]))
        for rows, size in [(5, 2), (12, 4)]
    }


@Function("residuals", cases=a_response_and_a_fold, see=BY_HAND)
def one_round(y, fold):
    """One round.

    The numpy array `y` holds the responses, and `fold` the positions of the rows to hold out. The model is the mean
    alone. Return the fold's held-out residuals, measured minus predicted. You may find `np.delete` useful.
    """
    return y[fold] - np.delete(y, fold).mean()


@one_round.mistake("Your mean includes the held-out rows. Take it from the other rows alone.")
def mean_of_all(y, fold):
    return y[fold] - y.mean()


@one_round.mistake("You fitted the model to the fold. It learns from all the other rows.")
def mean_of_the_fold(y, fold):
    return y[fold] - y[fold].mean()


@one_round.mistake("A residual is measured minus predicted.")
def other_sign(y, fold):
    return np.delete(y, fold).mean() - y[fold]


def some_residuals(rng):
    return {f"{rows} residuals": (rng.normal(0.5, 2, rows).round(1),) for rows in (4, 15)}


@Function("standard error", cases=some_residuals, see=RULE)
def bar_length(residuals):
    """The length of a bar.

    The numpy array `residuals` holds one model's $N$ held-out residuals. Return the standard error that the
    one-standard-error rule uses for it. The standard deviation divides by $N - 1$.
    """
    return residuals.std(ddof=1) / np.sqrt(len(residuals))


@bar_length.mistake("This is the standard deviation. Divide it by the root of N.")
def standard_deviation(residuals):
    return residuals.std(ddof=1)


@bar_length.mistake("numpy's `std` divides by N unless you pass `ddof=1`.")
def divisor_n(residuals):
    return residuals.std() / np.sqrt(len(residuals))
