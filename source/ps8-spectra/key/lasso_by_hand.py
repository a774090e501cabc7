import numpy as np
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, listed, problem, tex

from .sections import LASSO


@problem
def lasso_by_hand(draw: Draw) -> list[Question]:
    def two_large_and_a_small() -> ndarray:
        tenths = [draw.whole(5, 15), -draw.whole(5, 15), draw.sign() * draw.whole(1, 4)]
        return np.array(draw.shuffled(tenths)) / 10

    slopes = draw.given("unpenalised", np.array([0.9, -0.5, 0.2]), two_large_and_a_small)
    lam = draw.given("lasso_lam", 0.3, lambda: draw.whole(2, 7) / 10)
    sizes, signs = np.abs(slopes), np.sign(slopes)
    survives = sizes > lam
    draw.require(survives.sum() == 2 and lam not in sizes and len({*sizes}) == 3)
    draw.show(unpenalised=listed(slopes).replace("-", "−"), unpenalised_sizes=sizes)

    def moved_by(step: float) -> ndarray:
        return signs * np.maximum(sizes - step, 0)

    lasso_slopes = Numbers("lasso_slopes", moved_by(lam), "slopes", see=LASSO)
    lasso_slopes.mistake(
        "only_selected",
        slopes * survives,
        "You dropped the small slope, but the lasso also shrinks those that it keeps.",
    )
    lasso_slopes.mistake("overshoots", slopes - lam * signs, "One slope has crossed zero. The lasso stops it there.")
    lasso_slopes.mistake(
        "negative_dropped",
        np.maximum(slopes - lam, 0),
        "You dropped a large negative slope. It is its size that counts: it moves up towards zero.",
    )
    lasso_slopes.mistake(
        "as_ridge", slopes / (1 + lam), "You divided by 1 + λ, as ridge does. The lasso moves each slope by λ."
    )
    lasso_slopes.mistake(
        "by_a_share", slopes * (1 - lam), "You took a share off each slope. The lasso takes off the same amount, λ."
    )
    lasso_slopes.mistake(
        "negative_grows",
        (slopes - lam) * survives,
        "You subtracted λ from a negative slope, which makes it larger. Every slope moves towards zero.",
    )
    lasso_slopes.mistake(
        "all_subtracted",
        slopes - lam,
        "You subtracted λ from every slope. Each moves towards zero, whatever its sign, and stops there.",
    )
    lasso_slopes.mistake(
        "sign_lost", np.abs(moved_by(lam)), "The sizes are right, but a slope that survives keeps its sign."
    )
    lasso_slopes.mistake(
        "half_the_step",
        moved_by(lam / 2),
        "You moved the slopes by λ/2. With RSS/(2N) in the objective, they move by λ.",
    )
    lasso_slopes.mistake(
        "twice_the_step",
        moved_by(2 * lam),
        "You moved the slopes by 2λ. With RSS/(2N) in the objective, they move by λ.",
    )
    lasso_slopes.mistake(
        "small_one_kept",
        np.where(survives, moved_by(lam), slopes),
        "You left the small slope as it was. A slope that is smaller than λ becomes zero.",
    )
    lasso_slopes.rare_mistake(
        "not_penalised", slopes, "These are the least-squares slopes. The lasso moves each towards zero by λ."
    )
    lasso_slopes.rare_mistake(
        "moved_away", slopes + lam * signs, "These have moved away from zero by λ. The penalty pulls them towards it."
    )
    lasso_slopes.rare_mistake(
        "negative_left",
        np.where(slopes < 0, slopes * survives, moved_by(lam)),
        "The large negative slope has not moved. It is shrunk too: it moves up towards zero by λ.",
    )
    lasso_slopes.rare_mistake(
        "step_squared", moved_by(lam**2), "These have moved by λ². With RSS/(2N) in the objective, they move by λ."
    )
    lasso_slopes.rare_mistake(
        "step_shared",
        moved_by(lam / 3),
        "These have moved by a third of λ. The slopes do not share it: each moves by the whole of λ.",
    )
    lasso_slopes.rare_mistake(
        "times_penalty", slopes * lam, "These are the slopes times λ. The lasso takes λ off the size of each."
    )
    lasso_slopes.worked(
        f"With uncorrelated, standardised predictors, the lasso moves each slope towards zero by λ = {tex(lam)}, "
        "and stops it there. This is soft thresholding.",
        *(
            f"${tex(old)}$ becomes ${tex(new)}$."
            if new
            else f"${tex(old)}$ is within {tex(lam)} of zero, so it becomes $0$."
            for old, new in zip(slopes, lasso_slopes.right, strict=True)
        ),
    )
    return [lasso_slopes]
