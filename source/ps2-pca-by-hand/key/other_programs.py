import numpy as np

from helpers.questions import Choice, Draw, Question, problem, tex

from .sections import SIGNS


@problem
def other_programs(draw: Draw) -> list[Question]:
    same_analysis = Choice(
        "same_analysis",
        "c",
        see=SIGNS,
        wrong={
            "a": "Flipping one element turns the vector onto another line. Only flipping every element keeps the line.",
            "b": "A loading vector may be flipped, but a score cannot then stay as it is. It is the centred row times "
            "that vector.",
            "d": "Doubling a loading vector keeps its line, but breaks the rule of length 1 "
            "and quadruples the variance.",
        },
    )
    loadings = np.array(draw.given("own_loadings", [0.48, -0.6, 0.64], lambda: draw.shuffled([0.48, -0.6, 0.64])))
    score = draw.given("own_score", 3, lambda: draw.whole(2, 9))
    results = {
        "a": (abs(loadings), score),
        "b": (-loadings, score),
        "c": (-loadings, -score),
        "d": (2 * loadings, 2 * score),
    }
    rows = {letter: f"${tex(vector, 2)}$ | ${tex(value)}$" for letter, (vector, value) in results.items()}
    draw.show(own_loadings=tex(loadings, 2))
    draw.options(same_analysis, "| {letter} | {text} |", **rows)
    same_analysis.worked(
        "A loading vector has length 1, and is fixed only up to the sign of the whole vector.",
        f"Turning it round turns every score round too, as program {same_analysis.right} does.",
    )
    return [same_analysis]
