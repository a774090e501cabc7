import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import datasets, fill_gaps, prcomp
from tests.stats.interpretation_in_r import RECORDED, TABLES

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


@pytest.mark.parametrize("r", RECORDED["fillings"], ids=lambda r: f"{r['table']}-{r['scale']}-{r['shrink']}")
def test_the_filled_values_are_those_of_missmda(r):
    table = TABLES[r["table"]]
    values = table.to_numpy().flatten(order="F")
    values[::17] = np.nan
    filled = fill_gaps(values.reshape(table.shape, order="F"), 2, scale=r["scale"], shrink=r["shrink"])
    assert_allclose(filled.to_numpy().flatten(order="F")[::17], r["values"], rtol=1e-4, atol=1e-7)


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
