import numpy as np

from helpers.questions import Draw, Labels, Question, problem

from .sections import BIPLOT
from .shared import NOT_YOURS, SCORES, STATES, arrests, fit, if_unclaimed, lead, leader, own_states, top_three

URBAN_LOADINGS = fit.rotation.loc["UrbanPop"].to_numpy()


@problem
def town_and_country(draw: Draw) -> list[Question]:
    rows, rural = own_states(draw, "rural_states"), -SCORES[:, 1] * np.sign(URBAN_LOADINGS[1])
    draw.require(lead(rows, rural) > 0.2 and rural[rows].max() > 0.5)  # It can be read off the biplot.

    rural_end = Labels("rural_end", leader(rows, rural), "state", see=BIPLOT, among=STATES)
    rural_end.mistake(
        "other_end",
        leader(rows, -rural),
        "That is the urban end. An arrow points the way in which its variable increases.",
    )
    rural_end.mistake(
        "least_urban",
        leader(rows, -arrests["UrbanPop"].to_numpy()),
        "That state is the least urban, but PC2 is a blend: read the other loadings too, and look at the scores.",
    )
    rural_end.mistake(
        "along_pc1",
        leader(rows, -SCORES[:, 0] * np.sign(URBAN_LOADINGS[0])),
        "That state is at one end of PC1. PC2 runs up and down.",
    )
    if (overall := STATES[rural.argmax()]) not in STATES[rows]:
        rural_end.mistake("all_states", overall, NOT_YOURS)
    for name, row in zip(("second", "third"), rows[np.argsort(-rural[rows])[1:]], strict=False):
        if rural[row] > 0:
            hint = f"That state is on the rural side, but only {name} from the end. Compare the scores on PC2 alone."
            if_unclaimed(rural_end, f"{name}_from_the_end", STATES[row], hint)
    if_unclaimed(
        rural_end,
        "other_end_of_pc1",
        leader(rows, SCORES[:, 0] * np.sign(URBAN_LOADINGS[0])),
        "That state is at the high-crime end of PC1. PC2 runs up and down.",
    )
    rural_end.worked(
        "`UrbanPop` has the largest loading on PC2. Its arrow points to the urban end, so the rural end is opposite.",
        f"The furthest that way are {top_three(rows, rural)}.",
    )
    return [rural_end]
