import numpy as np
import pandas as pd

from helpers.questions import Choice, Draw, Labels, Numbers, Question, listed, problem, tex
from helpers.questions.eigen import unit

from .sections import BIPLOT, SCREE

NAMES = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak"]
# Orthonormal to two decimals. Before their signs are drawn, PC1 is richness in nutrients and PC2 is size.
LOADINGS = pd.DataFrame(
    [[0.57, 0.2], [0.56, -0.12], [-0.55, 0.06], [-0.2, 0.67], [0.14, 0.7]],
    index=["phosphorus", "algae", "clarity", "depth", "area"],
)
# The first has average phosphorus, the second is nearest to the origin, and the third is large and clear.
SCORES = np.array([[0.75, -2.14], [-1.0, -0.45], [-2.4, 2.1], [2.7, 0.5], [1.3, 1.9], [-2.7, -0.6], [2.4, -1.4]])
CORNERS = {"a": (-1, 1), "b": (1, 1), "c": (-1, -1), "d": (1, -1)}


def corner_of_new_lake(draw: Draw, signs: np.ndarray) -> Choice:
    # The variables are mixed, as grouping them would tell what the components mean.
    words, place = draw.pick(
        [
            ("less phosphorus, less area, more clarity, less depth and fewer algae", (-1, -1)),
            ("more phosphorus, less area, less clarity, less depth and more algae", (1, -1)),
            ("more phosphorus, more area, less clarity, more depth and more algae", (1, 1)),
        ]
    )
    draw.show(new_lake=words)
    hints = {
        (-1, 1): "The side on PC1 is wrong. A high value lies along its arrow, and a low one behind the origin.",
        (1, -1): "The side on PC2 is wrong. Large, deep lakes lie along the arrows of area and depth.",
        (-1, -1): "This is the opposite corner. An arrow points the way in which its variable increases.",
    }
    fits = {letter: tuple(np.multiply(corner, place) * signs) for letter, corner in CORNERS.items()}
    [right] = [letter for letter, fit in fits.items() if fit not in hints]
    question = Choice(
        "lake_corner", right, see=BIPLOT, wrong={each: hints[fits[each]] for each in fits if each != right}
    )
    draw.options(question, a="top left", b="top right", c="bottom left", d="bottom right")
    across, up = place * signs
    question.worked(
        f"Its phosphorus, algae and clarity put it on the {'right' if across > 0 else 'left'}, "
        f"and its area and depth at the {'top' if up > 0 else 'bottom'}."
    )
    return question


def average_phosphorus(names: list[str]) -> Labels:
    along = abs(SCORES @ unit(LOADINGS.loc["phosphorus"]))
    question = Labels("average_lake", names[0], "lake", see=BIPLOT, among=sorted(names))
    question.mistake("nearest_origin", names[1], "This lake is nearest to the origin, but its projection is not.")
    question.mistake("highest", names[3], "This lake lies furthest along the arrow, so it has the most phosphorus.")
    question.margin("the lead over the next lake", along[1:].min() - along[0], 0.8)
    question.worked(
        f"Project each lake on the line of the phosphorus arrow. Seen from the origin, {names[0]} lies at a right "
        "angle to that arrow, so it projects on the origin, which is the average."
    )
    return question


def distance_on_pc3(share: int, score: float) -> Numbers:
    variance = 5 * share / 100
    question = Numbers("lake_distance", score / np.sqrt(variance), "distance", see=SCREE, within=0.02)
    question.mistake("by_variance", score / variance, "The score was divided by the variance, not by its root.")
    question.mistake("by_share", score / np.sqrt(share / 100), "The proportion was taken for the variance.")
    question.mistake("by_per_cent", score / np.sqrt(share), "The percentage was taken for the variance.")
    question.mistake("unit_variance", score, "The variables have variance 1, but the components do not.")
    question.worked(
        f"Five standardised variables have a total variance of 5. PC3 has {share}% of that, or {tex(variance)}.",
        rf"Scores have mean 0, so the answer is ${tex(score)} / \sqrt{{{tex(variance)}}}$.",
    )
    return question


@problem
def lakes(draw: Draw) -> list[Question]:
    def scree() -> list[int]:
        later = [draw.whole(29, 35), draw.whole(9, 13), draw.whole(4, 8), draw.whole(1, 3)]
        return [100 - sum(later), *later]

    shares = draw.given("lake_shares", [52, 31, 10, 5, 2], scree)
    signs, names = np.array([draw.sign(), draw.sign()]), draw.shuffled(NAMES)[: len(SCORES)]
    scores, loadings = pd.DataFrame(SCORES * signs, index=names).sort_index(), LOADINGS * signs
    points, arrows = (listed(f"{name} {tex(row)}" for name, row in each.iterrows()) for each in (scores, loadings))
    alt = f"Biplot. The lakes are at {points}. The loadings are {arrows}."
    draw.figure("lake_biplot", "biplot", scores=scores, loadings=loadings, shares=shares[:2], alt=alt)
    draw.figure("lake_scree", "scree", shares=shares, alt=f"Scree plot. The bars are {listed(shares)} per cent.")
    draw.show(large_clear_lake=names[2])
    score = draw.given("lake_pc3", 1.8, lambda: draw.whole(12, 22) / 10)
    return [corner_of_new_lake(draw, signs), average_phosphorus(names), distance_on_pc3(shares[2], score)]
