"""Practice for unit 1. A docstring gives its question's title and prompt."""

from itertools import combinations

import numpy as np
import pandas as pd

from helpers.questions import Choice, Function, Numbers, problem, table, tex

COVARIANCE = (1, "The covariance matrix")
CLOUDS = (1, "Clouds and their matrices")
VIFS = (1, "Variance inflation factors")


@problem
def a_cloud(draw):
    """From a cloud to its matrix.

    {{cloud}}

    Both axes have the same scale. What can you say of this cloud's covariance matrix $\\mathbf S$?

    {{cloud_matrix_options}}
    """
    sd, r = draw.shuffled([draw.whole(6, 7), draw.whole(3, 4)]), draw.sign() * draw.whole(70, 85) / 100
    covariance = np.outer(sd, sd) * [[1, r], [r, 1]]
    lean = "rises" if r > 0 else "falls"
    alt = f"A cloud about {4 * sd[0]} units wide and {4 * sd[1]} units tall. It {lean} to the right."
    draw.figure("cloud", "cloud", covariance=covariance, seed=draw.whole(1, 999), alt=alt)

    def option(is_wider, rises):
        return f"$S_{{11}}$ is {'larger' if is_wider else 'smaller'} than $S_{{22}}$, and $S_{{12}}$ is " + (
            "positive." if rises else "negative."
        )

    wrong = {
        "b": "The variances are right. Are points to the right of the mean mostly above it, or below it?",
        "c": "The sign is right. $S_{11}$ is the variance of the first variable, which runs across.",
        "d": "Look at both again. The diagonal gives the spread along each axis, and the covariance gives the lean.",
    }
    choice = Choice("cloud_matrix", "a", see=CLOUDS, wrong=wrong)
    wider, rises = sd[0] > sd[1], r > 0
    a, b, c, d = (option(one, other) for one in (wider, not wider) for other in (rises, not rises))
    draw.options(choice, a=a, b=b, c=c, d=d)
    choice.worked(
        f"The cloud spreads more {'across' if wider else 'up'}, and it {lean} to the right. "
        f"Its matrix is ${tex(covariance, 1)}$."
    )
    return [choice]


@problem
def three_covariances(draw):
    """The closest pair.

    {{printed_covariances}}

    Which two variables are most strongly correlated, in either direction?

    {{closest_pair_options}}
    """
    names = draw.shuffled(["rain", "wind", "sun"])
    sd = np.array([draw.whole(2, 3), draw.whole(5, 7), 10 * draw.whole(3, 5)])
    r = [draw.sign() * draw.whole(*bounds) / 10 for bounds in [(7, 8), (1, 2), (3, 5)]]
    sd = np.array(draw.shuffled(sd))  # Any pair may be the closest, so the sizes of the entries are no guide.
    S = np.outer(sd, sd) * [[1, r[0], r[1]], [r[0], 1, r[2]], [r[1], r[2], 1]]
    draw.require(np.linalg.eigvalsh(S)[0] > 0.1)
    shown = pd.DataFrame(S, names, names).loc[sorted(names), sorted(names)]
    draw.printout("printed_covariances", {"cov(weather)": shown.to_string(float_format=lambda each: tex(each, 1))})
    wrong = {
        letter: f"A covariance has units. Divide theirs by both standard deviations, and only ${tex(each)}$ is left."
        for letter, each in zip("bc", r[1:], strict=True)
    }
    choice = Choice("closest_pair", "a", see=COVARIANCE, wrong=wrong)
    pairs = [" and ".join(sorted(pair)) for pair in combinations(names, 2)]
    draw.options(choice, a=pairs[0], b=pairs[1], c=pairs[2])
    correlations = "; ".join(f"${tex(each)}$ for {pair}" for pair, each in zip(pairs, r, strict=True))
    choice.worked(f"Divide each covariance by the roots of its two variances. That gives {correlations}.")
    return [choice]


@problem
def printed_vifs(draw):
    """What a VIF says.

    {{vifs}}

    What proportion of the variance of `{{predictor}}` can be predicted from the other three predictors?
    """
    mixing = np.array([[draw.whole(-3, 9) for _ in range(4)] for _ in range(4)])
    S = mixing.T @ mixing + 4 * np.eye(4)
    vifs = pd.Series([float(tex(each, 2)) for each in np.diag(np.linalg.inv(S)) * np.diag(S)])
    vifs.index = ["age", "height", "weight", "waist"]
    name = draw.pick(vifs.index)
    draw.require(2.5 < (vif := vifs[name]) < 15)
    draw.printout("vifs", {"car::vif(model)": vifs.to_frame("").T.to_string(index=False, float_format="%.2f")})
    draw.show(predictor=name)
    share = Numbers("predictable_share", 1 - 1 / vif, "proportion", see=VIFS)
    share.mistake("own_share", 1 / vif, "This is the share that is its own, which the others cannot predict.")
    share.mistake("root_of_vif", 1 - vif**-0.5, "The root of a VIF is for standard errors. Use the VIF as it is.")
    share.mistake("r", (1 - 1 / vif) ** 0.5, "This is R. The proportion of variance is R², so take no root.")
    share.worked(
        r"The proportion is the $R^2$ of the auxiliary regression, and $\text{VIF} = 1 / (1 - R^2)$.",
        rf"So $R^2 = 1 - 1 / {tex(vif)} \approx {tex(share.right, 3)}$.",
    )
    return [share]


@problem
def a_correlation(draw):
    """From covariance to correlation.

    Two variables have the covariance matrix $\\mathbf S = {{S}}$. What is their correlation?
    """
    sd = np.array(draw.sample(range(2, 13), 2))
    covariance = draw.sign() * draw.whole(2, sd.prod() - 1)
    draw.show(S=[[sd[0] ** 2, covariance], [covariance, sd[1] ** 2]])
    r = Numbers("correlation", covariance / sd.prod(), "correlation", see=COVARIANCE)
    r.mistake("no_root", covariance / sd.prod() ** 2, "You divided by the variances. Take their roots first.")
    r.mistake("slope", covariance / sd[0] ** 2, "This is a regression slope. Divide by both standard deviations.")
    r.mistake("squared", r.right**2, "This is the square of the correlation.")
    r.worked(
        f"The variances are on the diagonal, so the standard deviations are {sd[0]} and {sd[1]}.",
        rf"$r = {covariance} / ({sd[0]} \cdot {sd[1]}) \approx {tex(r.right, 3)}$.",
    )
    return [r]


def two_columns(rng):
    return {f"{rows} observations": tuple(table(rng, rows, 2).T) for rows in (4, 12)}


@Function("covariance", cases=two_columns, see=COVARIANCE)
def covariance_of(x, y):
    """One covariance.

    The numpy arrays `x` and `y` hold two variables, for the same $N$ observations. Return their covariance, with the
    divisor $N - 1$. Do it without `cov`: the problem set asks for a whole matrix of these.
    """
    return ((x - x.mean()) * (y - y.mean())).sum() / (len(x) - 1)


@covariance_of.alternative
def with_numpy(x, y):
    return np.cov(x, y)[0, 1]


@covariance_of.mistake("You divided by N. A covariance divides by N − 1.")
def over_n(x, y):
    return ((x - x.mean()) * (y - y.mean())).mean()


@covariance_of.mistake("You multiplied the values themselves. Subtract each variable's mean first.")
def not_centred(x, y):
    return x @ y / (len(x) - 1)


def fitted_values(rng):
    tables = [table(rng, rows, 2).T for rows in (4, 12)]
    return {f"{len(y)} observations": (y, np.polyval(np.polyfit(x, y, 1), x).round(4)) for x, y in tables}


@Function("R²", cases=fitted_values, see=VIFS)
def r_squared(y, fitted):
    """The R² of a fit.

    The numpy array `y` holds a variable, and `fitted` what a regression gives for it. Return R²: one minus the
    residuals' sum of squares over that of `y` around its mean. Every VIF starts with one of these.
    """
    return 1 - ((y - fitted) ** 2).sum() / ((y - y.mean()) ** 2).sum()


@r_squared.mistake("This is the share that the fit misses. R² is one minus that.")
def share_missed(y, fitted):
    return ((y - fitted) ** 2).sum() / ((y - y.mean()) ** 2).sum()


@r_squared.mistake("Take the total sum of squares around the mean of `y`, and not around zero.")
def total_around_zero(y, fitted):
    return 1 - ((y - fitted) ** 2).sum() / (y**2).sum()
