"""Practice for unit 3. A docstring gives its question's title and prompt."""

import numpy as np

from helpers import prcomp
from helpers.datasets import cloud
from helpers.questions import Choice, Function, Numbers, problem, table, tex

SVD = (3, "The singular value decomposition")
UNITS = (3, "A change of units")
STANDARDISE = (3, "When to standardise")


@problem
def one_long_bar(draw):
    """A PCA in mixed units.

    Four measurements of rivers have different units, and were **not** standardised. These are the loadings.

    {{bars}}

    You rewrite **{{rewritten}}** in a unit that is {{times}} times as **{{unit}}**, and do the PCA again.
    Which measurement has the longest bar on PC1 now?

    {{widest_variable_options}}
    """
    names = draw.shuffled(["depth", "flow", "nitrate", "width"])
    sd = np.array([draw.whole(60, 99), draw.whole(16, 24), draw.whole(6, 9), 1])
    r = np.array([draw.sign() * draw.whole(4, 8) / 10 for _ in names])
    S = np.outer(sd, sd) * (np.outer(r, r) + np.diag(1 - r**2))
    fit = prcomp(cloud(S, n=20).set_axis(names, axis="columns"))
    loadings = (fit.rotation.iloc[:, :2] * [draw.sign(), draw.sign()]).sort_index()
    shares = fit.explvar().to_numpy()[:2]
    rows = "; ".join(f"{name} {tex(row, 2)}" for name, row in zip(loadings.index, loadings.to_numpy(), strict=True))
    alt = f"Loadings on PC1, which holds {tex(shares[0], 0)}%, and on PC2, which holds {tex(shares[1], 0)}%: {rows}."
    draw.figure("bars", "loadings", loadings=loadings, shares=shares, alt=alt)
    # In half of the draws the second variable takes the lead. In the others the change is too small, or the wrong way.
    winner, changed = draw.whole(0, 1), draw.whole(0, 1)
    times, narrows_gap = (100, True) if winner else draw.pick([(2, True), (2, True), (100, False)])
    is_larger = (changed == 0) == narrows_gap
    draw.show(rewritten=names[changed], times=times, unit="large" if is_larger else "small")
    effect = f"The variance of {names[changed]} becomes {times**2:,} times as {'small' if is_larger else 'large'}."
    wrong = {
        "b": f"{effect} Which measurement then has the largest variance?",
        "c": "Its bars are short, so it varies little in its unit, and that unit has not changed.",
        "d": "Its bars are the shortest. Without standardising, that is a sign of a small variance.",
    }
    choice = Choice("widest_variable", "a", see=UNITS, wrong=wrong)
    draw.options(choice, a=names[winner], b=names[1 - winner], c=names[2], d=names[3])
    choice.worked(
        f"PC1 is almost {names[0]} alone, so that has the largest variance. Next comes {names[1]}, which makes up PC2.",
        f"The shares show that the first has roughly {tex(shares[0] / shares[1], 0)} times the variance of the second.",
        f"{effect} Then {names[winner]} has the largest variance, and PC1 follows it.",
    )
    return [choice]


@problem
def a_summary(draw):
    """Behind the printout.

    This is the PCA of a table of {{rows}} rows, which was not standardised.

    {{summary}}

    `prcomp` found it from the SVD of the centred table. What was the largest singular value?
    """
    tenths, rows = np.array([draw.whole(31, 60), draw.whole(15, 29), draw.whole(3, 12)]), draw.pick([10, 17, 26, 37])
    draw.require((tenths**2).sum() % 2)  # No proportion then ends in a 5 that machines could round either way.
    sdev = tenths / 10
    draw.printout("summary", {"summary(pca)": prcomp(cloud(np.diag(sdev**2), n=rows)).summary()})
    draw.show(rows=rows)
    d = Numbers("first_singular_value", sdev[0] * np.sqrt(rows - 1), "singular value", see=SVD, within=0.01)
    d.mistake("sdev", sdev[0], "This is the standard deviation. A singular value also grows with the number of rows.")
    d.mistake("with_n", sdev[0] * np.sqrt(rows), "The variance is the squared singular value over N − 1, and not N.")
    d.mistake("no_root", sdev[0] * (rows - 1), "The first row has standard deviations, so it takes the root of N − 1.")
    d.step("squared", d.right**2, "the squared singular value")
    d.worked(
        r"A component's variance is $d^2 / (N - 1)$, so its standard deviation is $d / \sqrt{N - 1}$.",
        rf"For PC1 that gives $d = {tex(sdev[0])} \cdot \sqrt{{{rows - 1}}} = {tex(d.right)}$.",
    )
    return [d]


def two_tables(rng):
    return {"a small table": (table(rng, 4, 2),), "a table in mixed units": (table(rng, 8, 3) * [100, 1, 0.1],)}


@Function("standardised table", cases=two_tables, see=STANDARDISE)
def standardise(X):
    """Standardise a table.

    `X` is a numpy array with a row for each observation. Return it standardised as `prcomp` does it, with standard
    deviations that divide by $N - 1$. Mind that numpy's defaults are not those of pandas.
    """
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


@standardise.mistake("numpy's `std` divides by N unless you pass `ddof=1`.")
def divisor_n(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


@standardise.mistake("Without `axis=0`, numpy takes one mean and one standard deviation of the whole table.")
def whole_table(X):
    return (X - X.mean()) / X.std(ddof=1)


@standardise.mistake("You divided by the variances. Divide by their roots, the standard deviations.")
def by_variance(X):
    return (X - X.mean(axis=0)) / X.var(axis=0, ddof=1)


@Function("sum of squares", cases=two_tables, see=SVD)
def first_sum_of_squares(X):
    """A first SVD.

    `X` is a numpy array with a row for each observation, and is not centred. Use `np.linalg.svd` to return the sum of
    the squared scores on PC1, without standardising. You do not need the scores themselves.
    """
    U, d, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return d[0] ** 2


@first_sum_of_squares.alternative
def from_the_covariances(X):
    return np.linalg.eigvalsh(np.cov(X.T))[-1] * (len(X) - 1)


@first_sum_of_squares.mistake("The SVD does not centre for you. Subtract the column means first.")
def not_centred(X):
    return np.linalg.svd(X)[1][0] ** 2


@first_sum_of_squares.mistake("This is the singular value. The sum of squares is its square.")
def not_squared(X):
    return np.linalg.svd(X - X.mean(axis=0))[1][0]
