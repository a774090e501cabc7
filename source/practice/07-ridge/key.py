"""Practice for unit 7. A docstring gives its question's title and prompt."""

import numpy as np

from helpers.questions import Function, Numbers, listed, problem, table, tex

PENALTY = (7, "A penalty on large slopes")
CLOSED_FORM = (7, "The closed form")
SHRINKS = (7, "Ridge shrinks where PCR cuts")
PATHS = (7, "From no penalty to an infinite one")
DEGREES = (7, "Effective degrees of freedom")


@problem
def the_end_of_a_path(draw):
    """Where is least squares?

    These are the ridge paths of three predictors.

    {{paths}}

    What slope does ordinary least squares give `{{predictor}}`? It is a whole number.
    """
    names, r = ["age", "dose", "weight"], draw.whole(3, 7) / 10
    slopes = np.array(draw.shuffled(draw.sample([-4, -3, -2, 2, 3, 4], 3)))
    products, lambdas = 20 * (r + (1 - r) * np.eye(3)), np.logspace(-2, 4, 25)
    path = np.array([np.linalg.solve(products + lam * np.eye(3), products @ slopes) for lam in lambdas]).T
    ends = listed(f"{name} from {slope}" for name, slope in zip(names, slopes, strict=True))
    alt = f"Three paths against λ, from 0.01 to 10,000. They are level at first, and end at 0: {ends}."
    draw.figure("paths", "path", lambdas=lambdas, slopes=dict(zip(names, path, strict=True)), alt=alt)
    draw.show(predictor=names[asked := draw.whole(0, 2)])
    slope = Numbers("unpenalised_slope", slopes[asked], "slope", see=PATHS, within=0.3)
    slope.mistake("right_end", 0, "That is the end with a huge penalty. Least squares has no penalty at all.")
    for other in {0, 1, 2} - {asked}:
        slope.mistake(names[other], slopes[other], f"That is the path of `{names[other]}`.")
    slope.worked(
        "Least squares is ridge with λ = 0. A log scale never reaches 0, but the paths are level at the left.",
        f"There the path of `{names[asked]}` is at ${slopes[asked]}$.",
    )
    return [slope]


@problem
def printed_singular_values(draw):
    """Count the slopes.

    `X` is a centred table of three predictors.

    {{printed}}

    Ridge minimises $\\text{RSS} + {{lam}} \\sum_j b_j^2$ on it. How many effective degrees of freedom does it have?
    """
    d, lam = np.array([draw.whole(6, 9), draw.whole(3, 5), draw.whole(1, 2)]), draw.whole(2, 20)
    draw.printout("printed", {"svd(X)$d": f"[1] {' '.join(map(str, d))}"})
    draw.show(lam=lam)
    factors = d**2 / (d**2 + lam)
    df = Numbers("degrees_of_freedom", factors.sum(), "effective degrees of freedom", see=DEGREES)
    df.mistake("not_squared", (d / (d + lam)).sum(), "The printed numbers are singular values. Square them first.")
    df.mistake("share_lost", 3 - factors.sum(), "You added what each component loses. Add what it keeps.")
    df.mistake("mean", factors.mean(), "Add the factors up, and do not average them.")
    df.mistake("all", 3, "That is least squares. Under a penalty, each component counts for less than one.")
    df.worked(
        rf"Each component counts for its shrinkage factor, $d^2 / (d^2 + {lam})$.",
        rf"${' + '.join(f'{each}/{each + lam}' for each in d**2)} \approx {tex(df.right, 3)}$.",
    )
    return [df]


@problem
def the_price(draw):
    """What ridge minimises.

    A model on two standardised predictors has the intercept {{intercept}} and the slopes ${{slopes}}$. Its RSS is
    {{rss}}. With $\\lambda = {{lam}}$, what is the value of the quantity that ridge minimises, as lecture 7 defines it?
    """
    b, lam = np.array(draw.shuffled([draw.whole(2, 6), -draw.whole(1, 5)])), draw.whole(2, 9)
    intercept, rss = draw.whole(7, 20), 10 * draw.whole(4, 20)
    draw.show(intercept=intercept, slopes=b, rss=rss, lam=lam)
    cost = Numbers("ridge_objective", rss + lam * b @ b, "value", see=PENALTY)
    cost.mistake("with_intercept", cost.right + lam * intercept**2, "Only the slopes are penalised.")
    cost.mistake("absolute", rss + lam * np.abs(b).sum(), "Ridge adds up the squares of the slopes, not their sizes.")
    cost.mistake("square_of_sum", rss + lam * b.sum() ** 2, "Square each slope first, or opposite slopes would cancel.")
    cost.step("penalty_term", lam * b @ b, "the penalty term")
    cost.worked(
        r"Ridge minimises $\text{RSS} + \lambda \sum_j b_j^2$.",
        rf"That is ${rss} + {lam} \cdot ({b[0] ** 2} + {b[1] ** 2}) = {tex(cost.right)}$.",
    )
    return [cost]


@problem
def a_lost_penalty(draw):
    """Find the penalty.

    The scores on one component have a sum of squares of {{squares}}. Least squares gives that component the slope
    ${{plain}}$, and ridge gives it ${{shrunk}}$. What is $\\lambda$, as lecture 7 defines it?
    """
    kept, lost = draw.sample(range(2, 8), 2)
    size, unit = draw.whole(2, 6), draw.sign() * draw.pick([0.5, 1, 2])
    squares, lam = kept * size, lost * size
    draw.show(squares=squares, plain=unit * (kept + lost), shrunk=unit * kept)
    penalty = Numbers("lost_penalty", lam, "penalty", see=SHRINKS)
    penalty.mistake("squared_again", squares * lam, "The sum of squares is d² already. Do not square it again.")
    penalty.mistake("share_lost", squares * lost / (kept + lost), "The factor is d² / (d² + λ), and not 1 − λ / d².")
    penalty.step("denominator", squares + lam, "d² + λ")
    penalty.step("factor", kept / (kept + lost), "the shrinkage factor")
    penalty.worked(
        f"The shrinkage factor is the ratio of the two slopes, ${kept}/{kept + lost}$.",
        rf"It equals ${squares} / ({squares} + \lambda)$. So the denominator is {squares + lam}, and λ is {lam}.",
    )
    return [penalty]


def a_table_and_a_penalty(rng):
    tables = [table(rng, rows, columns) for rows, columns in [(3, 2), (8, 3)]]
    return {f"{len(X)} rows": (((X - X.mean(0)) / X.std(0)).round(2), int(rng.integers(2, 9))) for X in tables}


@Function("matrix", cases=a_table_and_a_penalty, see=CLOSED_FORM)
def ridge_matrix(X_s, lam):
    """The matrix of ridge.

    The numpy array `X_s` is a standardised table of $N$ rows and $D$ columns. Return the $D \\times D$ matrix on the
    left of ridge's equations, for the penalty `lam`. The problem set solves those equations.
    """
    return X_s.T @ X_s + lam * np.eye(X_s.shape[1])


@ridge_matrix.mistake("You added λ to every entry. It belongs on the diagonal alone: use `np.eye`.")
def everywhere(X_s, lam):
    return X_s.T @ X_s + lam


@ridge_matrix.mistake("This is the matrix of least squares. Add λ along its diagonal.")
def no_penalty(X_s, lam):
    return X_s.T @ X_s


@ridge_matrix.mistake("The equations use the sums of products as they are. Do not divide them by N.")
def over_n(X_s, lam):
    return X_s.T @ X_s / len(X_s) + lam * np.eye(X_s.shape[1])
