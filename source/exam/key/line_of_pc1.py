from helpers.questions import Choice, Draw, Question, problem

from .sections import CLOSEST


@problem
def line_of_pc1(draw: Draw) -> list[Question]:
    line = Choice(
        "pc1_line",
        "c",
        see=CLOSEST,
        wrong={
            "a": "That is the least-squares line of y on x. PCA has no response, and treats both variables alike.",
            "b": "That is the least-squares line of x on y. PCA has no response, and treats both variables alike.",
            "d": "That is PC2. The scores on PC1 have the largest sum of squares.",
        },
    )
    draw.options(
        line,
        a="the distances from the points to the line, measured parallel to the $y$-axis",
        b="the distances from the points to the line, measured parallel to the $x$-axis",
        c="the distances from the points to the line, measured at a right angle to the line",
        d="the distances from the mean to the points' projections, measured along the line",
    )
    line.worked(
        "By Pythagoras, a point's squared distance from the mean is its squared score plus its squared distance "
        "from the line. The total is fixed, so the largest variance goes with the smallest distances."
    )
    return [line]
