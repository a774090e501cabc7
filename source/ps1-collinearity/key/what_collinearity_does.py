from helpers.questions import Choice, Draw, Question, problem

from .sections import UNSTABLE


@problem
def what_collinearity_does(draw: Draw) -> list[Question]:
    effect = Choice(
        "collinearity_effect",
        "a",
        see=UNSTABLE,
        wrong={
            "b": "Collinearity causes no bias, even if a slope has the wrong sign in one study. Over many studies the "
            "slopes scatter widely, but around the truth.",
            "c": "A t test asks only what a predictor adds to the others. "
            "Each may stand in for another, and all matter.",
            "d": "Each value may lie within its range while their combination lies far from the data. The errors in "
            "the slopes cancel only for cases that follow the data's pattern, however high the R².",
        },
    )
    draw.options(
        effect,
        a="Some sums of slopes may be estimated well, although no single slope is.",
        b="The slopes are biased: averaged over many repeats of the study, they would miss the true values.",
        c="All the predictors whose t tests are not significant can be dropped together, at little cost.",
        d="Predictions are reliable for any new case, "
        "as long as each of its values lies within the range of that predictor.",
    )
    effect.worked(
        "When two predictors rise together, the data show what they do jointly, but not how to share that out.",
        "If one slope comes out too high, the other comes out too low, and their sum hardly moves: "
        f"statement {effect.right}.",
    )
    return [effect]
