"""Practice for unit 9. A docstring gives its question's title and prompt."""

import numpy as np
import pandas as pd

from helpers.questions import Choice, Function, Numbers, listed, problem, table, tex

DISTANCES = (9, "Two distances")
OUTLIER = (9, "What to do with an outlier")
GAPS = (9, "Missing values")
SHARES = (9, "Contributions and cos²")


@problem
def four_arrows(draw):
    """The best-shown variable.

    This correlation circle has four of a table's many variables.

    {{circle}}

    Which of the four has the largest share of its variance shown by **{{shown_by}}**?

    {{best_shown_options}}
    """
    names = ["acidity", "colour", "sugar", "tannin"]
    one_axis = [
        ("PC1 alone", [0], "how far its arrow reaches to the left or right"),
        ("PC2 alone", [1], "how far its arrow reaches up or down"),
    ]
    # Most draws for one axis are refused below, so they are tried more often.
    shown_by, axes, reach = draw.pick([*one_axis * 4, ("PC1 and PC2 together", [0, 1], "its arrow's length")])
    start = draw.whole(0, 89)
    angles = np.radians(draw.shuffled([start + 90 * quarter + draw.whole(0, 50) for quarter in range(4)]))
    lengths = np.array(draw.shuffled([draw.whole(low, low + 6) for low in (88, 70, 55, 35)])) / 100
    exact = lengths[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    tips = np.array([[float(tex(each, 2)) for each in tip] for tip in exact])
    shares = (tips[:, axes] ** 2).sum(axis=1)
    order = np.argsort(-shares.round(6), kind="stable")
    # On one axis, the longest arrow should win about as often as any other.
    draw.require(len(axes) == 2 or order[0] != lengths.argmax() or draw.whole(1, 5) == 1)
    arrows = dict(zip(names, tips, strict=True))
    alt = f"Correlation circle. The arrows end at {listed(f'{tex(tip)} for {name}' for name, tip in arrows.items())}."
    draw.figure("circle", "circle", correlations=arrows, shares=[draw.whole(33, 40), draw.whole(24, 30)], alt=alt)
    draw.show(shown_by=shown_by)
    rule = f"A variable's share on {shown_by} is the square of {reach}."
    wrong = {
        letter: f"{rule} For {names[place]}, that makes only {tex(shares[place], 2)}."
        for letter, place in zip("bcd", order[1:], strict=True)
    }
    choice = Choice("best_shown", "a", see=SHARES, wrong=wrong)
    choice.margin("the lead of the best arrow", np.sqrt(shares[order[0]]) - np.sqrt(shares[order[1]]), 0.12)
    draw.options(choice, **{letter: names[place] for letter, place in zip("abcd", order, strict=True)})
    choice.worked(f"{rule} It is largest for {names[order[0]]}, at {tex(shares[order[0]], 2)}.")
    return [choice]


@problem
def a_flagged_row(draw):
    """Which variable is to blame?

    A row is beyond the limit of Q, in a PCA that was not standardised. Here it is, above its reconstruction.

    {{printed}}

    What proportion of its Q is due to the variable that contributes most?
    """
    names = ["iron", "zinc", "lead", "tin"]
    residuals = np.array(draw.shuffled([draw.sign() * draw.whole(*size) for size in [(5, 9), (1, 3), (1, 3), (2, 4)]]))
    rebuilt = np.array([draw.whole(12, 90) for _ in names])
    rows = pd.DataFrame([rebuilt + residuals, rebuilt], ["measured", "rebuilt"], names)
    draw.printout("printed", {"rbind(measured, rebuilt)": rows.to_string()})
    terms = residuals**2
    share = Numbers("share_of_q", terms.max() / terms.sum(), "proportion", see=OUTLIER)
    sizes = np.abs(residuals)
    share.mistake("not_squared", sizes.max() / sizes.sum(), "Q adds up squared differences. Square them first.")
    share.step("term", terms.max(), "that variable's term of Q")
    share.step("q", terms.sum(), "Q itself")
    share.worked(
        f"The differences are ${tex(residuals)}$, and Q is the sum of their squares, {terms.sum()}.",
        rf"The largest term is that of {names[terms.argmax()]}: ${terms.max()} / {terms.sum()} "
        rf"\approx {tex(share.right, 3)}$.",
    )
    return [share]


def scores_and_variances(rng):
    return {
        f"{k} components": (rng.normal(0, 3, (rows, k)).round(1), np.sort(rng.uniform(2, 12, k))[::-1].round(1))
        for rows, k in [(3, 2), (6, 3)]
    }


@Function("T²", cases=scores_and_variances, see=DISTANCES)
def t_squared(Z, variances):
    """T² from scores.

    The numpy array `Z` holds some rows' scores, with a column for each component that is kept. `variances` holds those
    components' variances. Return each row's T². The problem set starts from the data.
    """
    return (Z**2 / variances).sum(axis=1)


@t_squared.mistake("You divided by the variances and then squared. Square the scores alone.")
def squared_too_late(Z, variances):
    return ((Z / variances) ** 2).sum(axis=1)


@t_squared.mistake("Each squared score must be divided by its own component's variance.")
def not_divided(Z, variances):
    return (Z**2).sum(axis=1)


def tables_with_gaps(rng):
    def case(rows, columns):
        X = table(rng, rows, columns)
        X[rng.permutation(rows)[:2], [0, 1]] = np.nan
        return (X,)

    return {"a small table": case(4, 2), "a table with a complete column": case(8, 3)}


@Function("means", cases=tables_with_gaps, see=GAPS)
def observed_means(X):
    """Means around the gaps.

    The gaps in the numpy array `X` hold `np.nan`. Return the mean of each column's observed values. An imputation
    starts from these. Look up `np.nanmean`, or use `np.isnan`.
    """
    return np.nanmean(X, axis=0)


@observed_means.mistake("You counted each gap as a zero. Leave it out of the count as well as the sum.")
def gaps_as_zeros(X):
    return np.nansum(X, axis=0) / len(X)


@observed_means.mistake("You dropped every row with a gap. Its other values are observed, and count.")
def complete_cases(X):
    return X[~np.isnan(X).any(axis=1)].mean(axis=0)
