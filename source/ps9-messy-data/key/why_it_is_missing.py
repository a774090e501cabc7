from helpers.questions import Choice, Draw, Question, problem

from .sections import TESTING


@problem
def why_it_is_missing(draw: Draw) -> list[Question]:
    misleading = Choice(
        "misleading_gaps",
        "b",
        see=TESTING,
        wrong={
            "a": "A lost box may take many values, but it has nothing to do with what was on the forms. The rest "
            "show the same pattern, so a test on them is fair.",
            "c": "Those gaps are regular and fall on men only, but do not depend on the missing weight once the "
            "other columns are known. The other nine men in ten show the same pattern.",
            "d": "Those gaps come together on one day, but the failure has nothing to do with who stood on the "
            "scales. The other days show the same pattern, and three columns remain to impute from.",
        },
    )
    draw.options(
        misleading,
        a="One box of forms was lost in the post.",
        b="People who weigh far more than they had reported refused to have the measured weight written down.",
        c="The nurse who weighed the men forgot every tenth man.",
        d="The scales were broken on one day.",
    )
    misleading.worked(
        "Imputation learns the pattern from the observed values, and a test on hidden values can hide only those.",
        f"In {misleading.right}, a weight is missing because it breaks that pattern. "
        "It is not missing at random: it is imputed too low, and no test shows it.",
    )
    return [misleading]
