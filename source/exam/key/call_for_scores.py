from helpers.questions import Choice, Draw, Question, problem

from .sections import PRCOMP


@problem
def call_for_scores(draw: Draw) -> list[Question]:
    call = Choice(
        "apple_call",
        "b",
        see=PRCOMP,
        wrong={
            "a": "These are the three loadings of PC1: one number for each variable, not for each apple.",
            "c": "These are the three scores of the first apple. A component is a column.",
            "d": "These are the loadings of sugar on the three components.",
            "e": "The loadings belong to the standardised variables, and these are the raw measurements.",
        },
    )
    draw.options(
        call,
        a="`pca$rotation[, 1]`",
        b="`pca$x[, 1]`",
        c="`pca$x[1, ]`",
        d="`pca$rotation[1, ]`",
        e="`as.matrix(apples) %*% pca$rotation[, 1]`",
    )
    call.worked("`x` holds the scores, with a row for each apple and a column for each component.")
    return [call]
