import numpy as np

from helpers.questions import Draw, Labels, Question, problem

from .sections import CLOSEST
from .shared import NOT_YOURS, SCORES, STATES, arrests, fit, if_unclaimed, lead, leader, own_states, top_three

RAW_ERRORS = ((arrests - fit.reconstruct(2)) ** 2).sum(axis=1).to_numpy()


@problem
def off_the_plane(draw: Draw) -> list[Question]:
    rows, distances = own_states(draw, "hidden_states"), np.hypot(SCORES[:, 2], SCORES[:, 3])
    draw.require(lead(rows, distances) > 0.05)

    worst = Labels("worst_shown", leader(rows, distances), "state", see=CLOSEST, among=STATES)
    worst.mistake(
        "far_from_the_mean",
        leader(rows, (SCORES**2).sum(axis=1)),
        "That state is furthest from the mean, but the plot shows that well. Use the scores that the plot leaves out.",
    )
    worst.mistake(
        "original_units",
        leader(rows, RAW_ERRORS),
        "That state is worst in the original units, where Assault dominates the rest. Use standardised units.",
    )
    worst.mistake(
        "best_shown", leader(rows, -distances), "That state is the closest to the plane. Look for the largest distance."
    )
    if (overall := STATES[distances.argmax()]) not in STATES[rows]:
        worst.mistake("all_states", overall, NOT_YOURS)
    for name, column in (("only_pc4", 3), ("only_pc3", 2)):
        hint = f"That state lies furthest out on PC{column + 1} alone. The distance takes both PC3 and PC4."
        if_unclaimed(worst, name, leader(rows, abs(SCORES[:, column])), hint)
    if_unclaimed(
        worst,
        "within_the_plane",
        leader(rows, np.hypot(SCORES[:, 0], SCORES[:, 1])),
        "That state lies furthest out within the plane. The distance from it takes the scores left out of the plot.",
    )
    if_unclaimed(
        worst,
        "end_of_pc1",
        leader(rows, abs(SCORES[:, 0])),
        "That state lies furthest out on PC1, which the biplot shows. Use the scores that it leaves out.",
    )
    worst.worked(
        "The plot shows the scores on PC1 and PC2. What it leaves out is orthogonal to it, so a state's distance "
        r"from the plane is $\sqrt{\text{PC3}^2 + \text{PC4}^2}$.",
        f"The largest are {top_three(rows, distances)}.",
    )
    return [worst]
