"""Practice for unit 4. A docstring gives its question's title and prompt."""

import numpy as np

from helpers.questions import Choice, Function, Numbers, listed, problem, table, tex

SCREE = (4, "The scree plot")
HOW_MANY = (4, "How many components to keep")
BIPLOT = (4, "The biplot")
REBUILD = (4, "Reconstruction")


@problem
def an_elbow(draw):
    """Find the elbow.

    {{scree}}

    How many components does the elbow rule keep, in the form that lecture 4 gives?
    """
    k = draw.whole(2, 5)
    steep = np.cumsum([draw.whole(14, 18), *(draw.whole(6, 10) for _ in range(k - 1))])[::-1]
    heights = np.array([*steep, *np.linspace(draw.whole(30, 40) / 10, 2, 10 - k)])
    shares = 100 * heights / heights.sum()
    alt = f"Scree plot of ten components. The bars are {listed(tex(each, 1) for each in shares)} per cent."
    draw.figure("scree", "scree", shares=shares, alt=alt)
    count = Numbers("elbow_count", k, "number of components", see=HOW_MANY)
    count.mistake("with_the_bend", k + 1, "That component is the first of the flat part. Keep those before it.")
    count.mistake("one_short", k - 1, "The next component still stands well above the flat part.")
    count.worked(
        "Look for the place from which the bars are all much alike.",
        f"The plot is flat from PC{k + 1} on, so the rule keeps the {k} before it. Real elbows are seldom this clear.",
    )
    return [count]


@problem
def a_town(draw):
    """Describe one point.

    This `scale=0` biplot shows six towns, and holds nearly all the variance of three measurements.

    {{biplot}}

    How does town **{{town}}** compare with the average town?

    {{town_profile_options}}
    """
    names, towns = draw.shuffled(["rent", "traffic", "parks"]), draw.shuffled("PQRSTU")

    def rays(*degrees):
        return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])

    # Three arrows of one length, 60° apart or opposite to that, make two orthonormal columns.
    start = 10 * draw.whole(0, 35)
    loadings = np.sqrt(2 / 3) * rays(start, start + draw.pick([60, 240]), start + draw.pick([120, 300]))
    points = rays(*(60 * place + draw.whole(0, 40) for place in range(6))) * [[draw.whole(20, 30) / 10] for _ in towns]
    points -= points.mean(axis=0)
    scores = np.linalg.qr(points)[0] * np.sign(np.diag(np.linalg.qr(points)[1])) * [5.5, 4.2]
    row = draw.whole(0, 5)
    values = loadings[:2] @ scores[row]
    is_high = values > 0

    def option(first, second):
        levels = ["more" if each else "less" for each in (first, second)]
        return f"It has {levels[0]} of `{names[0]}`, and {levels[1]} of `{names[1]}`."

    def hint(place):
        side = "on the side that the arrow points to" if is_high[place] else "behind the origin"
        return f"Project the town on the line of `{names[place]}`, drawn on through the origin. It lands {side}."

    both = "Both are the other way round. An arrow points the way in which its variable increases."
    choice = Choice("town_profile", "a", see=BIPLOT, wrong={"b": hint(1), "c": hint(0), "d": both})
    cosines = values / np.sqrt(2 / 3) / np.linalg.norm(scores[row])
    choice.margin("the cosine between the town and an arrow", np.abs(cosines).min(), 0.4)
    a, b, c, d = (option(one, other) for one in (is_high[0], ~is_high[0]) for other in (is_high[1], ~is_high[1]))
    draw.options(choice, a=a, b=b, c=c, d=d)
    arrows = dict(sorted(zip(names, loadings, strict=True)))
    alt = f"Biplot. Town {towns[row]} lies at {tex(scores[row], 1)}. The arrows point to " + listed(
        f"{tex(tip, 2)} for {name}" for name, tip in arrows.items()
    )
    named = dict(sorted(zip(towns, scores, strict=True)))
    draw.figure("biplot", "biplot", scores=named, loadings=arrows, shares=[62, 36], alt=f"{alt}.")
    draw.show(town=towns[row])
    choice.worked(f"{hint(0)} {hint(1)}")
    return [choice]


def standard_deviations(rng):
    return {f"{size} components": (np.sort(rng.uniform(0.5, 9, size))[::-1].round(1),) for size in (3, 6)}


@Function("shares", cases=standard_deviations, see=SCREE)
def variance_shares(sdev):
    """The bars of a scree plot.

    The numpy array `sdev` holds the standard deviations of all the components. Return each component's own share of
    the total variance, as a proportion.
    """
    return sdev**2 / (sdev**2).sum()


@variance_shares.mistake("You took shares of the standard deviations. Square them first.")
def of_sdev(sdev):
    return sdev / sdev.sum()


@variance_shares.mistake("Square each standard deviation before you add them up, and not after.")
def square_of_sum(sdev):
    return sdev**2 / sdev.sum() ** 2


def standardised_rows(rng):
    return {
        f"{rows} rows": (rng.normal(size=(rows, 3)).round(1), table(rng, 1, 3)[0], rng.uniform(2, 9, 3).round(1))
        for rows in (2, 5)
    }


@Function("table", cases=standardised_rows, see=REBUILD)
def to_original_units(X_s, means, sds):
    """The way back.

    The numpy array `X_s` is a standardised table. Its columns had the `means` and the standard deviations `sds`.
    Return the table in its original units. A reconstruction ends with this step.
    """
    return X_s * sds + means


@to_original_units.mistake("Undo the last step first: multiply by the standard deviations, and then add the means.")
def means_first(X_s, means, sds):
    return (X_s + means) * sds


@to_original_units.mistake("Standardising divided by the standard deviations. To undo that, multiply.")
def divided_again(X_s, means, sds):
    return X_s / sds + means
