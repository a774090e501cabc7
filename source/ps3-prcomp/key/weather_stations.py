import numpy as np
from numpy import ndarray

from helpers.questions import READY_MADE, SOLVERS, Draw, Numbers, Question, factor, listed, problem, tex

from .sections import STANDARDISE


@problem
def weather_stations(draw: Draw) -> list[Question]:
    def with_whole_spreads() -> ndarray:
        warmth, rain, twentieths = draw.whole(2, 8), draw.whole(8, 40), draw.sign() * draw.whole(4, 18)
        covariance, remainder = divmod(warmth * rain * twentieths, 20)
        draw.require(remainder == 0)
        return np.array([[warmth**2, covariance], [covariance, rain**2]])

    S = draw.given("climate_S", np.array([[4, -18], [-18, 225]]), with_whole_spreads)
    sd = np.sqrt(np.diag(S))
    r, plus_minus = S[0, 1] / sd.prod(), np.array([1, -1])
    right = 1 + abs(r) * plus_minus

    variances = Numbers("standardised_variances", right, "variances", see=STANDARDISE, ban=(*SOLVERS, *READY_MADE))
    variances.mistake(
        "not_standardised",
        np.linalg.eigvalsh(S)[::-1],
        "These are the eigenvalues of S itself. Standardising turns S into the correlation matrix: start from that.",
    )
    variances.mistake(
        "all_ones",
        [1, 1],
        "The standardised variables have variance 1, but they are still correlated, so PC1 has more.",
    )
    variances.mistake("ascending", right[::-1], "These are the right eigenvalues, but PC1 has the larger one.")
    variances.mistake(
        "sdev", np.sqrt(right), "These are standard deviations. The eigenvalues themselves are the variances."
    )
    variances.mistake(
        "r_squared",
        1 + r**2 * plus_minus,
        "Your variances equal 1 ± r², but (1 − λₘ)² = r² gives 1 ± r. Check the square root, and then your r.",
    )
    variances.mistake(
        "r_over_variances",
        1 + abs(r) / sd.prod() * plus_minus,
        "You divided the covariance by the variances. A correlation divides it by the standard deviations.",
    )
    variances.mistake(
        "r_not_squared",
        1 + np.sqrt(abs(r)) * plus_minus,
        "Your determinant subtracts the correlation itself. It stands in the matrix twice, so subtract its square.",
    )
    variances.mistake(
        "covariance_kept",
        1 + abs(S[0, 1]) * plus_minus,
        "You put ones on the diagonal but kept the covariance. Standardising turns that into the correlation.",
    )
    variances.mistake("shares", right / 2, "These are the components' shares. Their variances add up to 2.")
    variances.rare_mistake(
        "not_halved",
        2 * right,
        "These are twice the eigenvalues, as the quadratic formula gives without its division by 2. Two "
        "standardised variables have a total variance of 2.",
    )
    variances.rare_mistake(
        "rescaled",
        2 * np.linalg.eigvalsh(S)[::-1] / np.trace(S),
        "These are the eigenvalues of S, rescaled to add up to 2. Standardising changes their shares too: "
        "start from the correlation matrix.",
    )
    variances.rare_mistake(
        "slope_on_temperature",
        1 + abs(S[0, 1]) / S[0, 0] * plus_minus,
        "This is 1 ± the covariance over the variance of temperature, which is a slope. A correlation "
        "divides by both standard deviations.",
    )
    variances.rare_mistake(
        "slope_on_rainfall",
        1 + abs(S[0, 1]) / S[1, 1] * plus_minus,
        "This is 1 ± the covariance over the variance of rainfall, which is a slope. A correlation divides "
        "by both standard deviations.",
    )
    variances.worked(
        f"The standard deviations are {listed(sd)}, so the correlation is "
        rf"$r = {S[0, 1]} / ({tex(sd[0])} \cdot {tex(sd[1])}) = {tex(r)}$.",
        f"The covariance matrix of standardised data is the correlation matrix, ${tex([[1, r], [r, 1]])}$.",
        rf"Its eigenvalues solve $(1 - \lambda_m)^2 - {factor(r)}^2 = 0$, so $\lambda_m = 1 \pm {tex(abs(r))}$: "
        f"{listed(right)}.",
    )
    return [variances]
