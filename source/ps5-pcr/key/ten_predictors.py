from helpers.questions import Choice, Draw, Question, problem

from .sections import RELEVANCE


@problem
def ten_predictors(draw: Draw) -> list[Question]:
    dominant_component = Choice(
        "dominant_component",
        "a",
        see=RELEVANCE,
        wrong={
            "b": "The 95% is a share of the predictors' variance, not the response's. "
            "No component beats all ten together.",
            "c": "R² is not shared out in proportion to variance. PCA ranks components without seeing the response.",
            "d": "High variance is not high relevance: for the gasoline spectra, PC4 predicts better than PC1.",
        },
    )
    draw.options(
        dominant_component,
        a="It could be anything from 0 to 0.80.",
        b="It is 0.95.",
        c="It is about 95% of 0.80, which is 0.76.",
        d="It is unknown, but at least as high as that of any other single component.",
    )
    dominant_component.worked(
        "The components are uncorrelated, so their ten R² add up to that of least squares, 0.80.",
        "PCA never sees the response, so the 95% says nothing about how the 0.80 is shared out.",
        f"PC1 may have all of it or none: option {dominant_component.right}.",
    )
    return [dominant_component]
