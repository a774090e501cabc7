from helpers.questions import Choice, Draw, Question, problem, tex

from .sections import HOW_MANY


@problem
def derived_column(draw: Draw) -> list[Question]:
    a, b = draw.given("prices", (2, 5), lambda: draw.shuffled(range(2, 10))[:2])
    draw.show(tea_price=a, cake_price=b)
    direction = Choice(
        "last_direction",
        "c",
        see=HOW_MANY,
        wrong={
            "a": "This combination is twice the takings, which vary. The takings must be subtracted.",
            "b": "The takings follow from the other columns, but they still vary from day to day.",
            "d": "This is a contrast of tea and cake, and nothing keeps it constant.",
        },
    )
    options = [(a, b, 1), (0, 0, 1), (a, b, -1), (b, -a, 0)]
    draw.options(direction, **{letter: f"${tex(each)}$" for letter, each in zip("abcd", options, strict=True)})
    direction.worked(
        rf"Every day, ${a} \cdot \text{{tea}} + {b} \cdot \text{{cake}} - \text{{takings}} = 0$. So the variance along "
        "that direction is 0, the smallest possible, which makes it the last component."
    )
    return [direction]
