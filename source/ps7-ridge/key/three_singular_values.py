import numpy as np

from helpers.questions import Draw, Numbers, Question, listed, problem, tex

from .sections import SHRINKS


@problem
def three_singular_values(draw: Draw) -> list[Question]:
    d = np.array(draw.given("singular_values", [6, 3, 1], lambda: draw.sample(range(12, 0, -1), 3)))
    lam = draw.given("table_lam", 9, lambda: draw.whole(4, 40))
    factors = d**2 / (d**2 + lam)
    draw.require(factors[0] > 0.6 and factors[2] < 0.5)
    draw.show(singular_values=listed(d))

    shrinkage_factors = Numbers("shrinkage_factors", factors, "factors", see=SHRINKS)
    shrinkage_factors.mistake(
        "not_squared", d / (d + lam), "You set λ against the singular values. It is their squares that count."
    )
    shrinkage_factors.mistake(
        "share_lost",
        1 - factors,
        "These are the shares that ridge removes. It keeps most of the component with the most variance.",
    )
    shrinkage_factors.mistake(
        "least_squares_included",
        d / (d**2 + lam),
        "One d is missing from the numerator. With λ = 0 every factor should be 1.",
    )
    shrinkage_factors.mistake(
        "penalty_squared", d**2 / (d**2 + lam**2), "You squared λ too. Only the singular values are squared."
    )
    shrinkage_factors.mistake(
        "root_of_penalty",
        d**2 / (d**2 + lam**0.5),
        "You took the root of λ. It is the number before the sum, as it is.",
    )
    shrinkage_factors.mistake(
        "no_numerator", 1 / (d**2 + lam), "Your numerators are 1. With λ = 0 every factor should be 1, so they are d²."
    )
    shrinkage_factors.mistake(
        "only_numerator_squared", d**2 / (d + lam), "You squared d above the line but not below it. Square both."
    )
    shrinkage_factors.mistake(
        "over_penalty", d**2 / lam, "You divided d² by λ alone. The denominator is d² + λ, so no factor is above 1."
    )
    shrinkage_factors.mistake(
        "shares_of_variance", d**2 / (d @ d), "These are the components' shares of the variance. They do not involve λ."
    )
    shrinkage_factors.mistake(
        "sum_squared", d**2 / (d + lam) ** 2, "You squared d + λ as a whole. Square d, and then add λ."
    )
    shrinkage_factors.rare_mistake(
        "roots",
        d**0.5 / (d**0.5 + lam),
        "These set λ against the roots of the singular values. It is their squares that count.",
    )
    shrinkage_factors.rare_mistake(
        "squared_twice",
        d**4 / (d**4 + lam),
        "These set λ against the fourth powers of the singular values. Square them only once.",
    )
    shrinkage_factors.rare_mistake(
        "share_lost_not_squared",
        lam / (d + lam),
        "These are λ / (d + λ). A component keeps d² / (d² + λ): square d, and put it on top.",
    )
    shrinkage_factors.rare_mistake(
        "over_the_total",
        d**2 / (d @ d + lam),
        "These have the sum of all three d² in the denominator. Each component has only its own d² there.",
    )
    shrinkage_factors.rare_mistake(
        "penalty_doubled",
        d**2 / (d**2 + 2 * lam),
        "These have 2λ in the denominator. Add λ as it is: the 2 from the derivative cancels.",
    )
    shrinkage_factors.rare_mistake(
        "added_up",
        factors.sum(),
        "This is the sum of the factors, the effective degrees of freedom. Give each of the three.",
    )
    shrinkage_factors.worked(
        r"Ridge multiplies a component's slope by $d^2 / (d^2 + \lambda)$, where $d$ is its singular value.",
        *(rf"PC{i + 1}: ${d[i]}^2 / ({d[i]}^2 + {lam}) \approx {tex(factors[i], 3)}$." for i in range(3)),
        "The less a component varies, the more it is shrunk.",
    )
    return [shrinkage_factors]
