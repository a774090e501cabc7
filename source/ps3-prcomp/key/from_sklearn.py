from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Function
from helpers.reference import components
from helpers.reference.components import leading_components, prepared

from .sections import READING, SKLEARN
from .shared import tables_to_translate


def sklearn_outputs(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for kind, (X, k) in tables_to_translate(rng).items():
        sdev, loadings, _ = leading_components(prepared(X, False) / X.std(axis=0), k)
        cases[kind] = (loadings.T, sdev**2, len(X))
    return cases


from_sklearn = Function(
    ("sdev", "rotation"), cases=sklearn_outputs, see=SKLEARN, signs=("rotation",), right=components.from_sklearn
)


@from_sklearn.alternative
def with_other_signs(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return [(variance - variance / n) ** 0.5 for variance in explained_variance], -pd.DataFrame(components).T


@from_sklearn.mistake("You did not transpose `components`. Its loading vectors are rows; R's are columns.")
def components_not_transposed(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance * (n - 1) / n), components


@from_sklearn.mistake("`StandardScaler` divides by n, which leaves every variance n/(n − 1) too large. Undo that too.")
def scaler_forgotten(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance), components.T


@from_sklearn.mistake("Your correction runs the wrong way. scikit-learn's variances are larger than R's, not smaller.")
def corrected_backwards(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance * n / (n - 1)), components.T


@from_sklearn.mistake("The factor (n − 1)/n belongs to the variances. Apply it before you take the square root.")
def corrected_after_the_root(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance) * (n - 1) / n, components.T


@from_sklearn.mistake("You return variances. R's `sdev` holds their square roots.", READING)
def no_square_root(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return explained_variance * (n - 1) / n, components.T


@from_sklearn.mistake("The factor 149/150 belongs to the 150 irises. Work it out from `n`.")
def always_150_rows(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance * 149 / 150), components.T


@from_sklearn.mistake(
    "You divided by n − 1 as if `explained_variance` held sums of squares. It holds variances already."
)
def variances_for_sums(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance / (n - 1)), components.T


@from_sklearn.mistake(
    "You stretched the loading vectors by `sdev`. The columns of R's `rotation` have length 1.", READING
)
def rotation_stretched(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    sdev = np.sqrt(explained_variance * (n - 1) / n)
    return sdev, components.T * sdev


@from_sklearn.mistake(
    "You rescaled the variances to add up to D. They do so only if all components were kept: use the factor (n − 1)/n."
)
def rescaled_to_the_total(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance / explained_variance.sum() * components.shape[1]), components.T


@from_sklearn.mistake("You reshaped `components`, which mixes up its loading vectors. Transpose it with `.T`.")
def components_reshaped(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance * (n - 1) / n), components.reshape(components.shape[::-1])
