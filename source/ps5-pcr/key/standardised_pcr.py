from helpers.questions import Choice, Draw, Question, problem

from .sections import SCALED


@problem
def standardised_pcr(draw: Draw) -> list[Question]:
    faulty_step = Choice(
        "faulty_step",
        "c",
        see=SCALED,
        wrong={
            "a": "That line is right. Keeping two components lowers his R², but his R² allows for that already. He "
            "may standardise too, as long as a later step allows for it: follow the units.",
            "b": "That line is right: each slope is a covariance over a variance, and pandas divides both by N − 1. "
            "The components are uncorrelated, so their slopes may be found one at a time, and `y` need not be "
            "centred.",
            "d": "That line is right: `X` need not be centred, as the intercept takes off its means. It makes the "
            "mean come out right for any slopes, even in the wrong units.",
        },
    )
    draw.code(
        faulty_step,
        a="pca = prcomp(X, scale=True, rank=2)",
        b="gamma = pca.x.apply(y.cov) / pca.x.var()",
        c="slopes = pca.rotation @ gamma",
        d="intercept = y.mean() - X.mean() @ slopes\nfitted = intercept + X @ slopes",
    )
    faulty_step.worked(
        "The PCA saw standardised predictors, so the loadings times `gamma` are slopes per standard deviation.",
        f"Line {faulty_step.right} takes them for slopes on `X` as measured. "
        "It must also divide each by its predictor's standard deviation.",
        "The intercept makes the mean come out right whatever the slopes are, which hides the fault.",
    )
    return [faulty_step]
