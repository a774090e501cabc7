import pandas as pd
from numpy import ndarray

from helpers import prcomp
from helpers.questions import Numbers, tex

from .sections import ONE_OUTLIER, STANDARDISE
from .shared import as_entered, people
from .strange_row import strange_row


def sdev_without(row: ndarray, scale: bool = True) -> pd.Series:
    return prcomp(people.drop(row.item()), scale=scale).sdev


def first_share(parts: pd.Series) -> float:
    return parts.iloc[0] / parts.sum()


share_without = Numbers(
    "share_without",
    first_share(sdev_without(strange_row.right) ** 2),
    "proportion",
    see=ONE_OUTLIER,
    within=0.00001,  # Standardising before the row is dropped changes only the fifth decimal.
    follows=(strange_row, lambda own: first_share(sdev_without(own) ** 2)),
)
share_without.mistake(
    "row_kept", first_share(as_entered.sdev**2), "This is the share with that row still in. `drop` returns a new table."
)
share_without.mistake(
    "not_standardised",
    lambda own: first_share(sdev_without(own, False) ** 2),
    "This is the share without standardising. Pass `scale=True`.",
    STANDARDISE,
)
share_without.mistake(
    "standardised_first",
    lambda own: first_share(prcomp((people / people.std()).drop(own.item())).sdev ** 2),
    "This is the share when the columns are standardised with that row still in. Drop it first: it inflates "
    "two of the standard deviations.",
    STANDARDISE,
)
share_without.mistake(
    "of_sdev",
    lambda own: first_share(sdev_without(own)),
    "You took shares of the standard deviations. Square them first.",
)
share_without.step("variance", lambda own: sdev_without(own).iloc[0] ** 2, "the variance of PC1")
share_without.rare_mistake(
    "two_components",
    lambda own: (sdev_without(own).iloc[:2] ** 2).sum() / people.shape[1],
    "This is the share of PC1 and PC2 together. Give that of PC1.",
)
share_without.rare_mistake(
    "of_pc2",
    lambda own: sdev_without(own).iloc[1] ** 2 / people.shape[1],
    "This is the share of PC2. Python counts from 0, so PC1 is at position 0.",
)
share_without.rare_mistake(
    "sdev",
    lambda own: sdev_without(own).iloc[0],
    "This is the standard deviation of PC1. Square it, and divide by the total variance.",
)
share_without.rare_mistake(
    "sdev_over_total",
    lambda own: sdev_without(own).iloc[0] / people.shape[1],
    "This is the standard deviation of PC1 over the total variance. Square it first.",
)
share_without.worked(
    "Drop that row first. Then standardise the rows that are left, and fit the PCA again.",
    f"With all {len(people)} rows PC1 has {tex(first_share(as_entered.sdev**2), 5)} of the variance, "
    f"and without that one {tex(share_without.right, 5)}.",
    "One row had weakened every correlation with measured weight or height.",
)
