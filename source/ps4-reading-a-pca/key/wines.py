from helpers.questions import Choice, Draw, Question, problem

from .sections import SCORE_PLOT


@problem
def wines(draw: Draw) -> list[Question]:
    safe = Choice(
        "safe_reading",
        "b",
        see=SCORE_PLOT,
        wrong={
            "a": "Close points may differ on the components left out, and here those hold most of the variance.",
            "c": "A short arrow says only that the variable plays little part in PC1 and PC2; it may lead a later "
            "one. After standardising, every variable has the same variance.",
            "d": "Angles approximate correlations only with `scale=1`, "
            "and only if the plot holds most of the variance.",
        },
    )
    draw.options(
        safe,
        "| {letter} | {text} |",
        a="two wines lie on the same spot | they have nearly the same measurements",
        b="two wines lie far apart | they are at least that far apart",
        c="the arrow of acidity is very short | acidity is much the same in all the wines",
        d="two arrows are at a right angle | those two variables are uncorrelated",
    )
    safe.worked(
        "A squared distance is a sum over all 20 components, and the plot shows two of its terms. "
        f"The others can only add to it, so conclusion {safe.right} is safe.",
        "The other three need the hidden components to matter little, but those hold 69% of the variance.",
    )
    return [safe]
