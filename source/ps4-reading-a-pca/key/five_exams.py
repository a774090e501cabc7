"""Turn a loadings plot into the kind of row that scores high."""

import numpy as np

from helpers.questions import Choice, Draw, Question, problem, tex

from .sections import LOADINGS_PLOT

SUBJECTS = ["algebra", "biology", "drawing", "French", "history"]


@problem
def five_exams(draw: Draw) -> list[Question]:
    standard = [[70, 45], [85, 10], [45, -5], [65, -55], [75, -25]]
    factors = draw.given(
        "exam_factors", standard, lambda: [[draw.whole(35, 80), draw.whole(-55, 55)] for _ in SUBJECTS]
    )
    correlations = np.array(factors) @ np.array(factors).T / 100**2
    np.fill_diagonal(correlations, 1)
    variances, vectors = (each[..., ::-1] for each in np.linalg.eigh(correlations))
    first, second = (vectors[:, :2] * np.sign(vectors[0, :2]) * [1, draw.sign()]).round(2).T
    draw.require(variances[1] - variances[2] > 0.15 and first.min() > 0 and second[0] != 0)
    (bottom, low, _, high, top), by_first = np.argsort(second, kind="stable"), np.argsort(first, kind="stable")
    draw.require({by_first[0], by_first[-1]} != {top, bottom})

    def pupil(strong: int, weak: int) -> str:
        return f"High in {SUBJECTS[strong]}, low in {SUBJECTS[weak]}."

    bars = "; ".join(f"{name} {tex(a)} and {tex(b)}" for name, a, b in zip(SUBJECTS, first, second, strict=True))
    draw.figure(
        "exam_loadings",
        "loadings",
        loadings=dict(zip(SUBJECTS, zip(first, second, strict=True), strict=True)),
        shares=(20 * variances[:2]).round(1),
        alt=f"Bar chart of each subject's loadings on PC1 and on PC2: {bars}.",
    )
    choice = Choice(
        "highest_on_pc2",
        "a",
        see=LOADINGS_PLOT,
        wrong={
            "b": "This pupil has the lowest score on PC2. A high mark times a negative loading lowers the score.",
            "c": "These two subjects have the longest and the shortest bar of PC1. Use the legend to find PC2's bars.",
            "d": "These two subjects have long bars, but on opposite sides of 0. High marks in both pull the score in "
            "opposite directions.",
        },
    )
    best = second[top] - second[bottom]
    choice.margin("the lead of the highest score", best - (second[by_first[-1]] - second[by_first[0]]), 0.3)
    choice.margin(
        "the lead of PC2's two extreme bars", min(second[top] - second[high], second[low] - second[bottom]), 0.05
    )
    draw.options(
        choice,
        a=pupil(top, bottom),
        b=pupil(bottom, top),
        c=pupil(by_first[-1], by_first[0]),
        d="High in {} and in {}.".format(*(SUBJECTS[each] for each in sorted((top, bottom)))),
    )
    choice.worked(
        "A score is the sum of each standardised mark times its loading. Here the marks are 1, −1 or 0.",
        f"On PC2, {SUBJECTS[top]} has the loading ${tex(second[top])}$ and {SUBJECTS[bottom]} has "
        f"${tex(second[bottom])}$. High in the first and low in the second gives {tex(best)}: **{choice.right}**.",
    )
    return [choice]
