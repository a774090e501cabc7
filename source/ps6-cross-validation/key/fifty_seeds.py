from helpers.questions import Choice, Draw, Question, problem

from .sections import SPREAD


@problem
def fifty_seeds(draw: Draw) -> list[Question]:
    many_seeds = Choice(
        "many_seeds",
        "a",
        see=SPREAD,
        wrong={
            "b": "The lowest of 50 RMSEPs comes from the luckiest folds, and new data will not repeat that luck. "
            "A seed changes the folds, not the final model.",
            "c": "The range shows only the luck of the folds. "
            "All 50 used the same rows; other rows could fall outside it.",
            "d": "The training error is steady, but too small: the model has already seen those rows.",
        },
    )
    draw.options(
        many_seeds,
        a="Nothing need be wrong: an estimate from 40 rows can be that far off.",
        b="The seed that gave 3.1 found the best model, and she should have used that one.",
        c="Her rows must come from another population, as 3.9 is beyond all 50 results.",
        d="The training error would have been a better guide, as it needs no seed.",
    )
    many_seeds.worked(
        "No seed is truer than another, so their mean, 3.4, is the best estimate.",
        "The range shows how much the folds matter. It is no bound on the true error: all seeds had the same rows.",
        r"With 40 rows, an RMSEP has a standard error of roughly $3.4 / \sqrt{2 \cdot 40} \approx 0.4$.",
        f"So 3.9 is no surprise: option {many_seeds.right}.",
    )
    return [many_seeds]
