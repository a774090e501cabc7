"""Find in a ridge path the slope whose sign is an effect of collinearity."""

import numpy as np

from helpers.questions import Choice, Draw, Question, listed, problem, tex

from .sections import LIMITS

NAMES = ["sun", "rain", "wind", "heat"]
LAMBDAS = 10 ** np.linspace(-3, 2, 11)


@problem
def four_paths(draw: Draw) -> list[Question]:
    def vary() -> list[int]:
        return [draw.whole(60, 95), -draw.whole(15, 35), -draw.whole(38, 60), draw.whole(9, 14)]

    slopes = np.array(draw.given("vine_slopes", [80, -25, -45, 12], vary)) / 10 * draw.sign()
    correlations = np.eye(4)
    correlations[0, 1] = correlations[1, 0] = draw.whole(90, 96) / 100
    paths = np.array([np.linalg.solve(correlations + lam * np.eye(4), correlations @ slopes) for lam in LAMBDAS])
    partner, turning, steady, small = draw.shuffled(["sun", "heat", "rain", "wind"])
    by_name = dict(zip((partner, turning, steady, small), paths.round(2).T, strict=True))
    described = "; ".join(f"{name} {listed(by_name[name][::2])}" for name in NAMES)
    draw.figure(
        "vine_paths",
        "path",
        lambdas=LAMBDAS,
        slopes={name: by_name[name] for name in NAMES},
        alt=f"Four coefficient paths. At λ = {listed(LAMBDAS[::2])} the slopes are: {described}.",
    )
    choice = Choice(
        "misleading_sign",
        "a",
        see=LIMITS,
        wrong={
            "b": "This slope shrinks the most, but it keeps its sign all the way. Compare each path's sign at the "
            "left with its sign under a heavy penalty.",
            "c": "This slope stays on its own side of 0 for every λ, so its sign agrees with its correlation. A path "
            "need not be on the same side as the others.",
            "d": "This slope is small, but it keeps its sign. Every path ends near 0; look for one that crosses it.",
        },
    )
    beyond = (by_name[turning] * np.sign(slopes[0])).max()
    choice.margin("how far the path crosses 0, in plot heights", beyond / np.ptp(paths), 0.08)
    draw.options(choice, a=f"`{turning}`", b=f"`{partner}`", c=f"`{steady}`", d=f"`{small}`")
    choice.worked(
        "Least squares is at the left, where λ is nearly 0. So we need a path that crosses 0.",
        f"The slope of `{turning}` starts at ${tex(by_name[turning][0], 1)}$ and is ${tex(by_name[turning][6], 1)}$ at "
        f"λ = 1. It comes to share an effect with `{partner}`, as collinear predictors do: **{choice.right}**.",
    )
    return [choice]
