import numpy as np

from helpers.questions import Draw, Numbers, Question, factor, listed, problem, tex
from helpers.reference.components import unit

from .sections import PLS


@problem
def first_pls_direction(draw: Draw) -> list[Question]:
    def unequal_covariances() -> list[int]:
        return [draw.sign() * size for size in draw.sample(range(2, 17), 2)]

    covariances = np.array(draw.given("pls_covariances", [5, -12], unequal_covariances))
    variances = np.array(draw.given("variances", [25, 16], lambda: np.square(draw.sample(range(8, 2, -1), 2))))
    draw.require(1.4 < abs(covariances[1] / covariances[0]) < 6)  # So PLS leans away from PC1.
    draw.show(pls_covariances=listed(covariances).replace("-", "−"), variances=listed(variances))

    pls_weights = Numbers("pls_weights", unit(covariances), "weights", see=PLS, signs=True)
    pls_weights.mistake("not_unit", covariances, "The direction is right, but the weights must have length 1.")
    pls_weights.mistake(
        "sizes_add_to_1",
        covariances / np.abs(covariances).sum(),
        "The sizes of your weights add up to 1. For a length of 1, their squares must.",
    )
    if covariances.prod() < 0:
        pls_weights.mistake(
            "add_to_1",
            covariances / covariances.sum(),
            "Your weights add up to 1. For a length of 1, their squares must.",
        )
    pls_weights.mistake(
        "no_root",
        covariances / (covariances @ covariances),
        "You divided by the sum of the squares. The length is its root.",
    )
    pls_weights.mistake("pc1", [1, 0], "This is PC1, which ignores the response. PLS follows the covariances with y.")
    pls_weights.mistake(
        "strongest_only", [0, 1], "You kept the stronger predictor alone. PLS weights each by its covariance with y."
    )
    pls_weights.mistake(
        "least_squares",
        unit(covariances / variances),
        "This is the direction of the least-squares slopes. PLS does not divide the covariances by the variances.",
    )
    pls_weights.mistake(
        "slopes",
        covariances / variances,
        "These are the least-squares slopes. PLS takes the covariances themselves, scaled to length 1.",
    )
    pls_weights.mistake(
        "correlations",
        unit(covariances / np.sqrt(variances)),
        "You weighted by the correlations, as if the predictors were standardised. Use the covariances.",
    )
    pls_weights.mistake(
        "times_variances",
        unit(covariances * variances),
        "You multiplied the covariances by the variances. The weights follow the covariances alone.",
    )
    pls_weights.mistake(
        "of_variances", unit(variances), "You weighted by the variances. PLS follows the covariances with y."
    )
    pls_weights.mistake(
        "one_sign_flipped",
        unit(covariances) * [1, -1],
        "One weight has the wrong sign. Each has the sign of its covariance, unless you flip both.",
    )
    pls_weights.rare_mistake(
        "over_sdev",
        covariances / np.sqrt(variances),
        "These are the covariances over the predictors' standard deviations. Divide both by one number, their length.",
    )
    pls_weights.rare_mistake(
        "times_sdev",
        unit(covariances * np.sqrt(variances)),
        "This is the direction of the covariances times the standard deviations. The variances play no part.",
    )
    pls_weights.rare_mistake(
        "of_sdev",
        unit(np.sqrt(variances)),
        "This is the direction of the standard deviations. PLS follows the covariances with y.",
    )
    pls_weights.rare_mistake(
        "of_squares",
        unit(covariances**2),
        "This is the direction of the squared covariances. Square them only to find the length.",
    )
    pls_weights.rare_mistake(
        "over_total_sdev",
        covariances / np.sqrt(variances.sum()),
        "These are the covariances over the root of the total variance. Divide them by their own length.",
    )
    first, second = covariances
    pls_weights.worked(
        f"PLS weights each predictor by its covariance with the response: ${tex(covariances)}$. "
        "The variances play no part.",
        rf"That vector has the length $\sqrt{{{factor(first)}^2 + {factor(second)}^2}} = "
        rf"\sqrt{{{covariances @ covariances}}}$.",
        f"Divide by it: ${tex(pls_weights.right, 3)}$, or the opposite.",
    )
    return [pls_weights]
