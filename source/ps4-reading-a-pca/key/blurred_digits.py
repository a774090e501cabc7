from helpers.questions import Choice, Draw, Question, problem

from .sections import SCREE


@problem
def blurred_digits(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "c",
        see=SCREE,
        wrong={
            "a": "That line does what he wants: `rank=10` keeps ten components, and some blur is the price. Their "
            "share can still be worked out, and pixels on one scale need no standardising.",
            "b": "That line is right: the variance of a column of scores is the variance of that component. Unlike "
            "`sdev`, it needs no squaring.",
            "d": "That line is right: shares of the variance do add up, and `.0%` only multiplies by 100 and rounds. "
            "The sum is exactly 1 before it is printed, so look at what they are shares of.",
        },
    )
    draw.code(
        faulty_line,
        a="ten = prcomp(pixels, rank=10)",
        b="variances = ten.x.var()",
        c="shares = variances / sum(variances)",
        d='print(f"{sum(shares):.0%}")',
    )
    faulty_line.worked(
        f"Line {faulty_line.right} divides the ten variances by their own sum, so the shares must add up to 100%.",
        "The total is the variance of all 64 pixels, `pixels.var().sum()`.",
    )
    return [faulty_line]
