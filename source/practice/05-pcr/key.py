"""Practice for unit 5. A docstring gives its question's title and prompt."""

import numpy as np

from helpers import pcr
from helpers.datasets import cloud
from helpers.questions import Choice, Function, Numbers, dot, factor, listed, problem, table, tex

FIRST = (5, "Regression on the first component")
ADDING = (5, "Adding components")
BACK = (5, "Back to the original predictors")
ONE_CALL = (5, "One call: pcr")
DROPPING = (5, "What dropping a component buys")
NEW_ROWS = (5, "Predicting for new rows")


@problem
def slopes_from_bars(draw):
    """From loadings to slopes.

    Four predictors of crop yield share a unit, and were not standardised. A PCR keeps **PC1 alone**, whose slope is
    ${{gamma}}$.

    {{bars}}

    In the formula for the original predictors, which of them gets the largest **positive** slope?

    {{steepest_predictor_options}}
    """
    names, gamma = draw.shuffled(["calcium", "nitrogen", "potassium", "sulphur"]), draw.sign() * draw.whole(2, 9)
    long = draw.shuffled([draw.whole(50, 60), draw.whole(68, 80)])
    first = np.array([long[0], -long[1], draw.whole(15, 30), -draw.whole(10, 30)])
    first = np.sign(gamma) * first / np.linalg.norm(first)
    second = np.sign(gamma) * np.array([0, 0.2, 1, 0.3 * draw.sign()])
    second -= (second @ first) * first
    loadings = dict(sorted(zip(names, np.column_stack([first, second / np.linalg.norm(second)]), strict=True)))
    alt = f"Loadings on PC1 and PC2: {listed(f'{tex(row, 2)} for {name}' for name, row in loadings.items())}."
    draw.figure("bars", "loadings", loadings=loadings, shares=[draw.whole(60, 75), draw.whole(14, 22)], alt=alt)
    draw.show(gamma=gamma)
    wrong = {
        "b": "It has a long bar on PC1. But multiply its loading by the slope of PC1, and mind both signs.",
        "c": "Its slope is positive, but small. Its long bar belongs to PC2, which this model leaves out.",
        "d": "Its loading on PC1 is small, and has the opposite sign from the slope of PC1.",
    }
    choice = Choice("steepest_predictor", "a", see=BACK, wrong=wrong)
    draw.options(choice, **dict(zip("abcd", names, strict=True)))
    slopes = listed(f"${tex(gamma * row[0], 1)}$ for {name}" for name, row in loadings.items())
    choice.worked(f"Each slope is the loading on PC1 times ${gamma}$. That gives about {slopes}.")
    return [choice]


@problem
def two_rows_of_percentages(draw):
    """Two kinds of explained.

    This PCR has four predictors.

    {{summary}}

    What R² does ordinary least squares on all four predictors have? Give a proportion.
    """
    variances = np.array([draw.whole(50, 80), draw.whole(15, 30), draw.whole(6, 12), draw.whole(1, 4)])
    shares = np.array([draw.whole(5, 35), draw.whole(3, 25), draw.whole(2, 20), draw.whole(2, 9)]) / 100
    draw.require(variances.sum() % 2)  # No share then ends in a 5 that machines could round either way.
    S = np.diag([*variances, 1.0])
    S[4, :4] = S[:4, 4] = np.sqrt(shares * variances)
    data = cloud(S, n=40).set_axis([*"abcd", "price"], axis="columns")
    draw.printout("summary", {"summary(pcr(price ~ ., data = houses))": pcr("price ~ .", data).summary()})
    r2 = Numbers("least_squares_r2", shares.sum(), "R²", see=ONE_CALL)
    r2.mistake("row_x", 1, "Row X is the share of the predictors' variance. It says nothing about the response.")
    r2.mistake("first_column", shares[0], "That is the R² with PC1 alone. Least squares drops nothing.")
    r2.mistake("added_up", shares.cumsum().sum(), "The row is cumulative already, so do not add it up.")
    r2.mistake("last_step", shares[3], "That is the share of PC4 alone. Least squares uses all four.")
    r2.worked(
        "With all its components, PCR is least squares. The row of the response gives R², in per cent.",
        f"Under 4 comps it has {tex(100 * shares.sum())}, so R² is {tex(shares.sum())}.",
    )
    return [r2]


@problem
def a_new_row(draw):
    """Predict a new row.

    Two predictors have the means ${{means}}$, and were not standardised. PC1 has the loadings ${{loadings}}$. The
    regression on its scores is $\\hat y = {{mean_response}} + {{gamma}}\\, z_1$.

    What does this model predict for a new row with the values ${{row}}$?
    """
    means, v = np.array([draw.whole(10, 30), draw.whole(10, 30)]), np.array(draw.shuffled([0.6, 0.8 * draw.sign()]))
    centred = np.array([draw.sign() * draw.whole(1, 9) for _ in means])
    mean, gamma, score = 5 * draw.whole(8, 18), draw.whole(2, 6), centred @ v
    draw.show(means=means, loadings=v, mean_response=mean, gamma=gamma, row=means + centred)
    y = Numbers("new_prediction", mean + gamma * score, "prediction", see=NEW_ROWS)
    y.mistake("not_centred", mean + gamma * (means + centred) @ v, "Subtract the old means before you project.")
    y.mistake("own_mean", mean, "That is the prediction at the old means. This row has a score other than zero.")
    y.step("score", score, "the row's score")
    y.step("no_intercept", gamma * score, "the distance of the prediction from the mean response")
    y.worked(
        f"Subtract the old means, which leaves ${tex(centred)}$.",
        f"The score is ${dot(centred, v)} = {tex(score)}$.",
        rf"The prediction is ${mean} + {gamma} \cdot {factor(score)} = {tex(y.right)}$.",
    )
    return [y]


@problem
def a_standard_error(draw):
    """How sure is a slope?

    A regression on components has {{rows}} observations, and its residuals have a standard deviation of {{s}}. The last
    component has a variance of {{variance}}. What is the standard error of its slope?
    """
    rows, s = draw.pick([10, 17, 26, 37]), draw.whole(2, 9)
    variance = draw.pick([0.01, 0.04, 0.09, 0.16, 0.25, 0.36, 0.64])
    draw.show(rows=rows, s=s, variance=variance)
    se = Numbers("slope_error", s / np.sqrt((rows - 1) * variance), "standard error", see=DROPPING)
    se.mistake("variance_outside", s / np.sqrt(rows - 1) / variance, "The variance belongs under the root too.")
    se.mistake("no_variance", s / np.sqrt(rows - 1), "The spread of the component is missing from the denominator.")
    se.mistake("with_n", s / np.sqrt(rows * variance), "The scores' sum of squares is N − 1 times their variance.")
    se.worked(
        r"$\operatorname{SE} = s / \sqrt{(N - 1)\, \lambda_m}$, where $\lambda_m$ is the component's variance.",
        rf"That is ${s} / \sqrt{{{rows - 1} \cdot {variance}}} \approx {tex(se.right, 3)}$.",
    )
    return [se]


def scores_and_response(rng):
    def case(rows, columns):
        X = table(rng, rows, columns + 1)
        basis = np.linalg.qr(X[:, 1:] - X[:, 1:].mean(axis=0))[0]
        return basis * np.sign(basis[0]) * np.arange(columns + 4, 4, -1), X[:, 0]

    return {"two components": case(4, 2), "three components": case(10, 3)}


@Function("slopes", cases=scores_and_response, see=ADDING)
def slopes_on_scores(Z, y):
    """A slope for each component.

    The numpy array `Z` holds scores, with a column for each component. So its columns have mean zero and are
    uncorrelated. Return the slope of the response `y` on each of them. You need no solver.
    """
    return Z.T @ (y - y.mean()) / (Z**2).sum(axis=0)


@slopes_on_scores.alternative
def by_least_squares(Z, y):
    return np.linalg.lstsq(Z, y)[0]


@slopes_on_scores.mistake("These are the covariances. Divide each by its component's variance.", FIRST)
def covariances(Z, y):
    return Z.T @ y / (len(y) - 1)


@slopes_on_scores.mistake("A slope is a covariance over a variance, and not over a standard deviation.", FIRST)
def over_sdev(Z, y):
    return Z.T @ y / (len(y) - 1) / Z.std(axis=0, ddof=1)


@slopes_on_scores.mistake("Your covariance divides by N − 1 and your variance by N. Use one divisor for both.", FIRST)
def two_divisors(Z, y):
    return Z.T @ y / (len(y) - 1) / Z.var(axis=0)
