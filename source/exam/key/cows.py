import numpy as np

from helpers.questions import Choice, Draw, Numbers, Question, dot, listed, problem, tex

from .r_output import printed, r_matrix
from .sections import BACK, PREDICTING, STANDARDISED, SUMMARY

VARIABLES = ["girth", "length", "height", "hips"]
ROTATION = np.array([[1, 1], [1, -1], [1, -1], [1, 1]]) / 2
VARIANCES = np.array([2.6, 1.0, 0.3, 0.1])  # of the components: the first two hold 90%
NOISE, COWS = 3, 120


def slopes_per_cm(gamma: np.ndarray, scale: np.ndarray) -> Numbers:
    b = ROTATION @ gamma
    question = Numbers("cow_slopes", b / scale, "slopes", see=STANDARDISED, within=0.002)
    question.mistake("still_standardised", b, "These are per standard deviation. The scaling was not undone.")
    question.mistake("multiplied", b * scale, "The slopes were multiplied by the standard deviations, not divided.")
    question.mistake("pc1_only", ROTATION[:, 0] * gamma[0] / scale, "PC2 was left out.", BACK)
    question.worked(
        rf"On the standardised predictors the slopes are $\mathbf b = \mathbf V_2 \boldsymbol\gamma = {tex(b)}$.",
        f"Divide each by its standard deviation, ${tex(scale)}$.",
    )
    return question


def excess(slopes: Numbers, center: list[int], milk: int) -> Numbers:
    right = slopes.right @ center
    question = Numbers("cow_excess", right, "excess", see=BACK, within=0.5, follows=(slopes, lambda own: own @ center))
    question.step("intercept", milk - right, "the right intercept")
    question.mistake("prediction", milk + right, "This is what the wrong formula predicts for an average cow.")
    question.worked(
        rf"The printed intercept is $\bar y$, which goes with centred predictors. The right one is "
        rf"$\bar y - \boldsymbol\beta^\top \bar{{\mathbf x}}$, here ${tex(milk - right)}$.",
        rf"So every prediction is too high by $\boldsymbol\beta^\top \bar{{\mathbf x}} = {dot(slopes.right, center)}$.",
    )
    return question


def prediction(slopes: Numbers, center: list[int], new: np.ndarray, milk: int) -> Numbers:
    change, follows = slopes.right @ (new - center), (slopes, lambda own: milk + own @ (new - center))
    question = Numbers("cow_prediction", milk + change, "prediction", see=PREDICTING, within=0.1, follows=follows)
    question.mistake("mean_not_added", change, "The mean yield was not added.")
    question.mistake("not_centred", milk + slopes.right @ new, "The cow was not centred, as in the wrong formula.")
    question.worked(
        f"The cow differs from the means by ${tex(new - center)}$.",
        f"The prediction is ${milk} + {dot(slopes.right, new - center)}$. Going through her scores gives the same.",
    )
    return question


def first_point(draw: Draw, gamma: np.ndarray) -> Choice:
    """Also draws the validation curve, in which PC3 predicts most."""
    explained = np.array([*gamma, draw.whole(55, 70) / 10, 0]) ** 2 * VARIANCES
    left = NOISE + explained.sum() - np.cumsum([0, *explained])
    rmsep = np.sqrt(left * (1 + np.arange(1, 6) / COWS))
    alt = f"Validation curve. With 0 to 4 components the RMSEP is {listed(tex(each, 2) for each in rmsep)}."
    draw.figure("cow_curve", "validation", rmsep=rmsep, se=rmsep / np.sqrt(COWS), response="milk", alt=alt)
    question = Choice(
        "no_component",
        "a",
        see=SUMMARY,
        wrong={
            "b": "The RMSEP is in the unit of the response, and this model uses no score.",
            "c": "That is close to the RMSEP with all four components.",
            "d": "That is the standard error of the mean, which is far smaller than the error for one cow.",
        },
    )
    draw.options(
        question,
        a="the cows' milk yields",
        b="the cows' scores on PC1",
        c="the residuals of least squares on all four measurements",
        d="the mean yield, over repeated samples of 120 cows",
    )
    question.worked("With no component the model predicts the mean yield, so its errors are the deviations from it.")
    return question


@problem
def cows(draw: Draw) -> list[Question]:
    def numbers() -> np.ndarray:
        gamma = [0.4 * draw.whole(2, 4), 0.4 * draw.sign() * draw.whole(1, 3)]
        return np.array([*gamma, draw.pick([8, 10]), draw.pick([5, 8]), draw.pick([4, 5]), draw.pick([2, 4])])

    drawn = draw.given("cow_numbers", np.array([1.2, 0.4, 10, 5, 4, 2]), numbers)
    gamma, scale = drawn[:2], drawn[2:]
    draw.require(gamma[0] - abs(gamma[1]) > 0.1)
    center = draw.given("cow_means", (200, 160, 140, 50), lambda: [10 * draw.whole(n, n + 1) for n in (19, 15, 14, 5)])
    milk = draw.given("cow_milk", 28, lambda: draw.whole(24, 34))
    steps = draw.given("cow_steps", (2, -1, 1, 1), lambda: [draw.pick([2, 1, -1, -2]) for _ in VARIABLES])
    new = center + scale * steps
    draw.require(abs(steps @ ROTATION @ gamma) > 0.5)
    draw.show(new_cow=listed(f"{name} {tex(value)}" for name, value in zip(VARIABLES, new, strict=True)))
    coefficients = [f"{each:>11}" for each in ("(Intercept)", "PC1", "PC2", *printed([milk, *gamma], 1))]
    session = {
        "pca <- prcomp(cows[, 1:4], scale = TRUE)": "",
        "round(rbind(center = pca$center, scale = pca$scale))": r_matrix(
            printed([center, scale], 0), ["center", "scale"], VARIABLES
        ),
        "round(pca$rotation[, 1:2], 1)": r_matrix(printed(ROTATION, 1), VARIABLES, ["PC1", "PC2"]),
        "round(coef(lm(milk ~ PC1 + PC2, data = herd)), 1)": (
            f"{' '.join(coefficients[:3])}\n{' '.join(coefficients[3:])}"
        ),
    }
    draw.printout("cow_output", session)
    slopes = slopes_per_cm(gamma, scale)
    return [slopes, excess(slopes, center, milk), prediction(slopes, center, new, milk), first_point(draw, gamma)]
