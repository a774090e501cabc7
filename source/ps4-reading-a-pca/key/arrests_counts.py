from typing import Any

import numpy as np

from helpers.questions import Numbers, tex
from helpers.reference.components import reaching

from .sections import CHOOSING, SCREE
from .shared import above_average, fit


def both_rules(parts: Any) -> list[int]:
    return [reaching(parts, 0.8), above_average(parts)]


# The written answer in 3e builds on these counts, so they are everybody's. Many mistakes lead to each pair of small
# numbers, so the hints say what to look at and claim no cause.
arrests_counts = Numbers("arrests_counts", both_rules(fit.sdev**2), "numbers of components", see=CHOOSING)
arrests_counts.mistake(
    "both_too_many",
    both_rules(fit.sdev),
    "Both counts are too high. They are those that the standard deviations give; both rules are about the variances.",
    SCREE,
)
arrests_counts.mistake(
    "threshold_too_many",
    [3, 1],
    "Kaiser's count is right, but fewer components reach 80%. Yours is the count that shares of `sdev` "
    "give, or a threshold of 90%.",
    SCREE,
)
arrests_counts.mistake(
    "threshold_too_few",
    [1, 1],
    "Kaiser's count is right, but PC1 of the standardised `fit` stays below 80%. "
    "The component that crosses the threshold counts too. An unstandardised PCA also gives your counts.",
)
arrests_counts.mistake(
    "kaiser_too_many",
    [2, 2],
    "The threshold's count is right, but Kaiser's is too high. Look at the variance of PC2 to three decimals: "
    "only what lies above 1 is kept, however close the next one is.",
)
arrests_counts.mistake(
    "swapped",
    both_rules(fit.sdev**2)[::-1],
    "These are the right counts in the other order. The threshold's comes first.",
)
arrests_counts.worked(
    f"The variances are ${tex(fit.sdev**2, 3)}$, and their cumulative shares ${tex(np.cumsum(fit.sdev**2) / 4, 3)}$.",
    "The second share is the first to reach 80%, so the threshold keeps 2.",
    "Only the first variance is above 1, so Kaiser's rule keeps 1.",
)
