from helpers.questions import Choice, Draw, Question, problem

from .sections import LIMITS


@problem
def turning_the_dial(draw: Draw) -> list[Question]:
    larger_penalty = Choice(
        "larger_penalty",
        "a",
        see=LIMITS,
        wrong={
            "b": "Only the length of the whole vector of slopes must fall. One slope can grow, as thigh's does.",
            "c": "The cross-validated error may fall or rise: a larger λ adds bias, but takes away variance. That is "
            "why we have to search for λ.",
            "d": "The intercept is not penalised. As the slopes shrink it tends to the mean of the response, which "
            "may be further from zero.",
            "e": "Dropping predictors is what the lasso does. Ridge shrinks slopes but does not hold them at zero, "
            "so every predictor stays in the model.",
        },
    )
    draw.options(
        larger_penalty,
        a="The RSS on these data does not fall.",
        b="No slope moves further from zero.",
        c="The cross-validated error does not fall.",
        d="The intercept does not move further from zero.",
        e="If λ has grown enough, some predictors drop out while others stay.",
    )
    larger_penalty.worked(
        "Least squares has the smallest RSS. Ridge gives up some of that fit to get a shorter vector of slopes.",
        "A larger λ puts a higher price on length, so ridge gives up more: the RSS cannot fall. "
        f"That is option {larger_penalty.right}.",
        "A single slope, the intercept and the cross-validated error can each move either way.",
    )
    return [larger_penalty]
