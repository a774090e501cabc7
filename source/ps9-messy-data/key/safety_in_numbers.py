import numpy as np

from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import MASKING


@problem
def safety_in_numbers(draw: Draw) -> list[Question]:
    rows = draw.given("all_rows", 140, lambda: draw.whole(60, 400))
    limit = draw.given("t2_limit", 6.5, lambda: draw.pick([6.5, 6.6, 6.4]))
    enough = rows / (limit + 1)
    draw.require(0.1 < enough % 1 < 0.9)
    group = Numbers("masked_group", np.ceil(enough), "number of rows", see=MASKING)
    group.mistake(
        "rounded_down",
        np.floor(enough),
        "A group of this size is still just beyond the limit. It takes the next whole number above the "
        "solution of (N − g) / g = limit.",
    )
    group.mistake(
        "n_over_m",
        np.ceil(rows / limit),
        "This is the count that N / g ≤ limit gives. Each of the group gets (N − g) / g, so fewer will do.",
    )
    group.mistake(
        "the_others", rows - np.ceil(enough), "This is the number of ordinary rows. Give that of the outliers."
    )
    group.step("not_rounded", enough, "where (N − g) / g equals the limit")
    group.rare_mistake(
        "limit_less_1",
        np.ceil(rows / (limit - 1)),
        "This is the count that N / (limit − 1) gives. From N − g ≤ limit · g, the g moves across with a plus.",
    )
    group.rare_mistake(
        "n_over_m_rounded_down",
        np.floor(rows / limit),
        "This is N / limit, rounded down. Each of the group gets (N − g) / g, so fewer will do.",
    )
    group.rare_mistake(
        "n_over_m_not_rounded",
        rows / limit,
        "This is N / limit. Each of the group gets (N − g) / g, and g is a whole number.",
    )
    group.rare_mistake(
        "limit_squared",
        np.ceil(rows / (limit**2 + 1)),
        "This is the count that the square of the limit gives. The limit is one for T² already.",
    )
    group.rare_mistake(
        "root_of_limit",
        np.ceil(rows / (limit**0.5 + 1)),
        "This is the count that the root of the limit gives. (N − g) / g is T² itself, so take no root.",
    )
    group.worked(
        rf"Each of $g$ such rows has $T^2 \approx ({rows} - g) / g$, however far away they are.",
        f"That is below {tex(limit)} when ${rows} < {tex(limit + 1)} g$, or $g > {tex(enough, 2)}$.",
        f"The smallest whole number that does is {tex(group.right)}.",
    )
    return [group]
