import numpy as np

from helpers.questions import Choice, Draw, Question, problem, tex

from .sections import CLOUDS


@problem
def a_typing_error(draw: Draw) -> list[Question]:
    def negative() -> tuple[int, int, int]:
        one, other = draw.sample(range(2, 6), 2)
        return one**2, 1 - one * other, other**2

    def too_large() -> tuple[int, int, int]:
        twice, root = draw.whole(2, 3), draw.whole(2, 3)
        return twice, twice * root + 1, twice * root**2

    def on_a_line() -> tuple[int, int, int]:
        one, other = draw.sample(range(2, 7), 2)
        return one**2, one * other, other**2

    def above_a_variance() -> tuple[int, int, int]:
        root = draw.whole(4, 7)
        return 1, draw.whole(2, root - 1), root**2

    entries = {
        "a": draw.given("negative", (4, -5, 9), negative),
        "b": draw.given("too_large", (2, 5, 8), too_large),
        "c": draw.given("on_a_line", (4, 6, 9), on_a_line),
        "d": draw.given("above_a_variance", (1, 4, 25), above_a_variance),
    }
    impossible = Choice(
        "impossible_matrix",
        "b",
        see=CLOUDS,
        wrong={
            "a": "A covariance may be negative; only a variance may not. Work out the correlation of each matrix.",
            "c": "This has a correlation of exactly 1 and a determinant of 0. That is possible: all the points lie on "
            "a line.",
            "d": "Variances may differ widely, and a covariance may exceed one of them. Its limit is the product of "
            "the standard deviations.",
        },
    )
    draw.options(impossible, **{letter: f"${tex([[a, b], [b, d]])}$" for letter, (a, b, d) in entries.items()})
    a, b, d = entries["b"]
    impossible.worked(
        "A correlation is the covariance over the two standard deviations, and lies between −1 and 1.",
        rf"Matrix {impossible.right} would have ${b} / \sqrt{{{a} \cdot {d}}} = {tex(b / np.sqrt(a * d), 2)}$. "
        "The others stay within those limits.",
    )
    return [impossible]
