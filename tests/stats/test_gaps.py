import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from statsmodels.multivariate.pca import PCA

from helpers import datasets, fill_gaps, prcomp

AIR = datasets.load_airquality().iloc[:, :4]


@pytest.mark.parametrize("seed", range(6))
def test_a_table_of_low_rank_is_recovered_exactly(seed):
    random, k = np.random.default_rng(seed), seed % 3 + 1
    whole = random.normal(size=(40, k)) @ random.normal(size=(k, 12)) + random.normal(0, 50, 12)
    holed = np.where(random.random(whole.shape) < 0.1, np.nan, whole)
    assert_allclose(fill_gaps(holed, k, scale=seed > 2), whole, atol=1e-4)


@pytest.mark.parametrize("scale", [False, True])
def test_the_gaps_hold_their_own_reconstruction_and_nothing_else_changes(scale):
    air = AIR / [10, 50, 1, 5]
    given = air.copy()
    filled = fill_gaps(given, 1, scale=scale)
    assert given.equals(air)
    assert filled.where(air.notna()).equals(air)
    assert_allclose(filled, air.fillna(prcomp(filled, scale=scale).reconstruct(1)), atol=1e-3)


def test_it_agrees_with_statsmodels():
    holed = datasets.load_iris().iloc[:, :4].mask(np.random.default_rng(1).random((150, 4)) < 0.05)
    filled = fill_gaps(holed, 1)
    # statsmodels does not find the means afresh in each round, so it is given ours.
    centred = (holed - filled.mean()).to_numpy()
    theirs = PCA(centred, 1, standardize=False, demean=False, missing="fill-em", tol_em=1e-12, max_em_iter=999)
    assert_allclose(filled, holed.fillna(pd.DataFrame(theirs.projection, columns=holed.columns) + filled.mean()), 1e-4)


def test_no_components_leave_the_means_and_no_gaps_leave_the_table():
    assert_allclose(fill_gaps(AIR.convert_dtypes(), 0), AIR.fillna(AIR.mean()))
    assert fill_gaps(AIR.dropna(), 2).equals(AIR.dropna().astype(float))


def test_shrinking_tames_too_many_components_and_failing_to_settle_is_said():
    whole = datasets.load_decathlon().iloc[:, :10]
    holed = whole.mask(np.random.default_rng(0).random(whole.shape) < 0.3)
    with pytest.warns(UserWarning, match="still move after 500 rounds. Try shrink=True"):
        wild = fill_gaps(holed, 4, scale=True, max_rounds=500)
    tame = fill_gaps(holed, 4, scale=True, shrink=True)
    wild_error, tame_error = ((((table - whole) / whole.std()) ** 2).sum().sum() for table in (wild, tame))
    assert tame_error < wild_error / 2


@pytest.mark.parametrize(
    ("table", "k", "message"),
    [
        (AIR, 4, "from 0 to 3"),
        (AIR.assign(Rain=np.nan), 1, "no values at all in column 'Rain'"),
        (AIR.assign(City="New York"), 1, "not numeric in column 'City'"),
        (AIR.replace(41, np.inf), 1, "infinite values in column 'Ozone'"),
        (AIR.assign(Year=1973), 1, "'Year' is constant"),
    ],
)
def test_bad_tables_are_explained(table, k, message):
    with pytest.raises(ValueError, match=message):
        fill_gaps(table, k, scale=True)
