"""Choose the number of components, as `selectNcomp` in R's pls package."""

import numpy as np

from helpers.stats.components_fit import ComponentFit
from helpers.stats.inputs import whole_number
from helpers.stats.r_arguments import explains_r_arguments
from helpers.stats.r_random import RRandom


@explains_r_arguments
def select_ncomp(
    fit: ComponentFit,
    method: str = "onesigma",
    plot: bool = False,
    nperm: int = 999,
    alpha: float = 0.01,
    seed: int | None = None,
) -> int:
    """The fewest components that predict about as well as the model with the lowest cross-validated RMSEP.

    "onesigma" accepts a model whose RMSEP is within its own standard error of the lowest. "randomization" accepts
    one that a test with `nperm` random sign changes does not find worse, at level `alpha`; `seed=n` gives the
    result of R's `set.seed(n)`. `plot=True` also draws the RMSEP curve with the choice marked.

    >>> from helpers import datasets, pcr, select_ncomp
    >>> select_ncomp(pcr("bodyfat ~ .", datasets.load_bodyfat(), validation="CV", seed=1))
    1
    """
    if not isinstance(fit, ComponentFit):
        raise ValueError(f"fit must be the result of pcr or plsr, not a {type(fit).__name__}.")
    if method == "onesigma":
        selected = one_sigma(fit.rmsep().loc["CV"].to_numpy(), fit.rmsep_se().to_numpy())
    elif method == "randomization":
        if not 0 < alpha < 1:
            raise ValueError(f"alpha is the level of the test, so it must lie between 0 and 1, not {alpha!r}.")
        nperm = whole_number(nperm, "nperm", 1, 10**6)
        selected = randomization(fit.cv_residuals().to_numpy() ** 2, nperm, alpha, RRandom(seed))
    else:
        raise ValueError(f'method must be "onesigma" or "randomization", not {method!r}.')
    if plot:
        from helpers.plots import validationplot

        validationplot(fit, selected=selected)
    return selected


def one_sigma(rmsep: np.ndarray, standard_error: np.ndarray) -> int:
    return int(np.argmax(rmsep - standard_error <= rmsep.min()))


def randomization(squared_errors: np.ndarray, nperm: int, alpha: float, random: RRandom) -> int:
    """Van der Voet's (1994) test: if two models are equally good, each row's difference could have either sign."""
    best = int(squared_errors.mean(axis=0).argmin())
    for ncomp in range(best):
        excess = squared_errors[:, ncomp] - squared_errors[:, best]
        # Changing the signs of some rows leaves the total at least as large if those rows add up to 0 or less.
        as_large = sum(excess[random.uniform(len(excess)) <= 0.5].sum() <= 0 for _ in range(nperm))
        if (as_large + 0.5) / (nperm + 1) > alpha:
            return ncomp
    return best
