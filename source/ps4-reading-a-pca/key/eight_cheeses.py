"""Read one variable off a biplot."""

import numpy as np

from helpers.questions import Choice, Draw, Question, problem, tex

from .sections import BIPLOT

VARIABLES = ["salt", "fat", "water", "acid"]
STANDARD = [
    [4, 1],
    [-9, -2],
    [0, -4],
    [-6, -6],
    [-1, 0],
    [-5, -2],
    [2, -5],
    [-7, 1],
    [4, -9],
    [-2, 2],
    [-1, 8],
    [-1, -7],
]


def _points(draw: Draw, count: int) -> list[list[int]]:
    return [[draw.whole(-9, 9), draw.whole(-9, 9)] for _ in range(count)]


def _readings(scores: np.ndarray, arrow: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """The projections on an arrow, and the rows that the right reading and the three wrong ones pick."""
    along, distances = scores @ arrow / np.hypot(*arrow), np.hypot(*scores.T)
    return along, [int(each.round(6).argmax()) for each in (along, along / distances, distances, -along)]


@problem
def eight_cheeses(draw: Draw) -> list[Question]:
    # Two hidden traits of each cheese, and how much each variable depends on them.
    traits = np.array(draw.given("cheese_traits", STANDARD, lambda: _points(draw, 12)))
    table = traits[:8] @ traits[8:].T + np.eye(8, 4) * 14
    table = (table - table.mean(axis=0)) / table.std(axis=0, ddof=1)
    _, singular, turned = np.linalg.svd(table, full_matrices=False)
    shares = (100 * singular[:2] ** 2 / (singular**2).sum()).round(1)
    draw.require(shares.sum() > 95 and 25 < shares[1] < 45 and abs(turned[:2, 0]).min() > 0.01)
    loadings = turned[:2].T * np.sign(turned[:2, 0]) * [draw.sign(), draw.sign()]
    scores, loadings = (table @ loadings).round(1), loadings.round(2)
    gaps = np.linalg.norm(scores[:, None] - scores, axis=2)[np.triu_indices(8, 1)]
    draw.require(gaps.min() > 0.35 and np.hypot(*scores.T).min() > 0.3)
    readings = {variable: _readings(scores, loadings[variable]) for variable in draw.shuffled(range(4))}
    asked = max(readings, key=lambda variable: len(set(readings[variable][1])))
    along, rows = readings[asked]
    draw.require(len(set(rows)) == 4 and table[:, asked].argmax() == rows[0])

    points = {str(number): score for number, score in enumerate(scores, start=1)}
    arrows = dict(zip(VARIABLES, loadings, strict=True))
    at, to = ("; ".join(f"{name} {tex(each)}" for name, each in named.items()) for named in (points, arrows))
    draw.figure(
        "cheese_biplot",
        "biplot",
        scores=points,
        loadings=arrows,
        shares=shares,
        alt=f"Biplot of PC1 and PC2. The cheeses lie at: {at}. The arrows have the loadings: {to}.",
    )
    draw.show(cheese_variable=VARIABLES[asked])
    choice = Choice(
        "most_in_biplot",
        "a",
        see=BIPLOT,
        wrong={
            "b": "This cheese lies most nearly in the arrow's direction, but being near the arrow or its tip is not "
            "enough. Drop each point on the arrow's line at a right angle, and see which lands furthest along it.",
            "c": "This cheese is furthest from the origin, but in another direction. Only the distance along this "
            "variable's arrow counts.",
            "d": "This cheese has the least. An arrow points the way in which its variable increases.",
        },
    )
    choice.margin("the lead of the furthest projection", along.max() - np.sort(along)[-2], 0.5)
    draw.options(choice, **{letter: f"Cheese {row + 1}" for letter, row in zip("abcd", rows, strict=True)})
    choice.worked(
        f"Extend the arrow of {VARIABLES[asked]} to a line, and project each point on it at a right angle.",
        f"Cheese {rows[0] + 1} lands furthest along it, {tex(along.max(), 1)} from the origin. The next reaches "
        f"{tex(np.sort(along)[-2], 1)}. So the answer is **{choice.right}**.",
    )
    return [choice]
