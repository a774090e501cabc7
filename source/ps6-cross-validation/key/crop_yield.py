from helpers.questions import Choice, Draw, Question, problem

from .sections import SUMMARY


@problem
def crop_yield(draw: Draw) -> list[Question]:
    summary_reading = Choice(
        "summary_reading",
        "c",
        see=SUMMARY,
        wrong={
            "a": "The TRAINING block can only rise as components are added. Judge predictions by row CV.",
            "b": "The 81.2% is a share of the predictors' variance. "
            "High variance does not mean that a component predicts.",
            "d": "It is the training error that cannot rise. "
            "Held-out error does, when the new components only fit noise.",
        },
    )
    draw.options(
        summary_reading,
        a="Four components predict best, as they explain the most of the yield.",
        b="One component predicts well, as it explains 81.2%.",
        c="No model here predicts new fields better than the mean yield does.",
        d="Something has leaked, because the error cannot rise when a component is added.",
    )
    summary_reading.worked(
        "Only the VALIDATION block speaks of new fields. Its first column, (Intercept), is the mean yield alone.",
        f"In row CV that has 2.10, and each component makes the error larger: option {summary_reading.right}.",
    )
    return [summary_reading]
