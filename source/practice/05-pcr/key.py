"""Practice for unit 5. A docstring gives its question's title and prompt."""

import numpy as np

from helpers import pcr
from helpers.datasets import cloud
from helpers.questions import Choice, Function, Numbers, factor, listed, problem, table, tex

FIRST = (5, "Regression on the first component")
ADDING = (5, "Adding components")
BACK = (5, "Back to the original predictors")
ONE_CALL = (5, "One call: pcr")
DROPPING = (5, "What dropping a component gains")
TRADE_OFF = (5, "The bias–variance trade-off")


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

    An analyst keeps the fewest components that hold {{threshold}}% of the predictors' variance. By how much is her R²
    below that of ordinary least squares on all four predictors? Give a proportion.
    """
    variances = np.array([draw.whole(50, 80), draw.whole(15, 30), draw.whole(6, 12), draw.whole(1, 4)])
    shares = np.array([draw.whole(5, 35), draw.whole(3, 25), draw.whole(2, 20), draw.whole(2, 9)]) / 100
    draw.require(variances.sum() % 2)  # No share then ends in a 5 that machines could round either way.
    S = np.diag([*variances, 1.0])
    S[4, :4] = S[:4, 4] = np.sqrt(shares * variances)
    data = cloud(S, n=40).set_axis([*"abcd", "price"], axis="columns")
    draw.printout("summary", {"summary(pcr(price ~ ., data = houses))": pcr("price ~ .", data).summary()})
    threshold, held, r2 = draw.pick([75, 80, 90, 95]), variances.cumsum() / variances.sum(), shares.cumsum()
    draw.show(threshold=threshold)
    draw.require(np.abs(100 * held - threshold).min() > 0.5)
    k = int((100 * held < threshold).sum()) + 1
    draw.require(k in (2, 3))
    lost = Numbers("r2_given_up", r2[3] - r2[k - 1], "difference in R²", see=ONE_CALL)
    lost.mistake("row_x", 1 - held[k - 1], "That is the share of the predictors' variance that she drops.")
    lost.mistake("from_one", 1 - r2[k - 1], "Least squares does not reach an R² of 1. It is PCR with every component.")
    lost.mistake("one_short", r2[3] - r2[k - 2], f"That model holds less than {threshold}%. She needs one more.")
    lost.step("her_r2", r2[k - 1], "her own R²")
    lost.worked(
        f"Row X first reaches {threshold} under {k} comps. There the row of the response gives R², in per cent.",
        f"With all four components, PCR is least squares. So she gives up ${tex(r2[3])} - {tex(r2[k - 1])} = "
        f"{tex(lost.right)}$.",
    )
    return [lost]


@problem
def many_studies(draw):
    """Bias and variance.

    In a simulation, the true mean response of one row is {{truth}}. Over many simulated studies, a PCR's predictions
    for that row have a mean of {{mean}} and a standard deviation of {{sd}}.

    What is their mean squared error, measured from the truth?
    """
    truth, bias, sd = draw.whole(20, 60), draw.sign() * draw.whole(2, 6), draw.whole(2, 7)
    draw.show(truth=truth, mean=truth + bias, sd=sd)
    error = Numbers("simulated_mse", bias**2 + sd**2, "mean squared error", see=TRADE_OFF)
    error.mistake("bias_not_squared", abs(bias) + sd**2, "The bias must be squared too.")
    error.mistake("sd_not_squared", bias**2 + sd, "The variance is the square of the standard deviation.")
    error.mistake("square_of_sum", (abs(bias) + sd) ** 2, "Square the two parts first, and then add them.")
    error.step("variance", sd**2, "the variance of the predictions")
    error.step("squared_bias", bias**2, "the squared bias")
    error.worked(
        f"The bias is how far the predictions are off on average: ${truth + bias} - {truth} = {bias}$.",
        f"Add its square to their variance: ${factor(bias)}^2 + {sd}^2 = {tex(error.right)}$.",
    )
    return [error]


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
        r"$\operatorname{SE} = \sigma / \sqrt{(N - 1)\, \lambda_m}$, where $\sigma$ is the residuals' spread.",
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
