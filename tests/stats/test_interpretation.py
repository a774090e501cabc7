"""Correlations, contributions, cos², T² and Q: against FactoMineR and rrcov, and against their definitions."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from helpers import prcomp
from tests.stats.interpretation_in_r import RECORDED, TABLES

ARRESTS = TABLES["usarrests"]


@pytest.mark.parametrize("rank", [None, 3])
@pytest.mark.parametrize("r", RECORDED["fits"], ids=lambda r: f"{r['table']}-{r['scale']}")
def test_numbers_are_those_of_r(r, rank):
    table = TABLES[r["table"]]
    pca = prcomp(table[5:], scale=r["scale"], rank=rank)
    correlations = pca.correlations().to_numpy()[:, :3]
    signs = np.sign((correlations * r["correlations"]).sum(axis=0))
    assert_allclose(correlations * signs, r["correlations"], atol=1e-8)
    for of, names in [("variables", table.columns), ("rows", table.index[5:])]:
        assert_allclose(pca.contributions(of).iloc[:, :3], r["contributions"][of], atol=1e-7)
        assert_allclose(pca.cos2(of).iloc[:, :3], r["cos2"][of], atol=1e-8)
        assert pca.cos2(of).index.equals(names) and pca.contributions(of).index.equals(names)
    assert_allclose(pca.distances(2)[["T2", "Q"]], r["distances"], rtol=1e-7)
    assert_allclose(pca.distances(2, table[:5].iloc[:, ::-1]), r["new_distances"], rtol=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_definitions_hold_on_tables_of_any_shape_and_unit(seed):
    random = np.random.default_rng(seed)
    n, p = random.integers(5, 25, size=2)
    x = pd.DataFrame(random.normal(3, 1, (n, p)) * 10.0 ** random.integers(-2, 3, p))
    pca, k = prcomp(x, scale=bool(seed % 2)), random.integers(1, 4)
    assert_allclose(pca.correlations()[f"PC{k}"], x.corrwith(pca.x[f"PC{k}"]), atol=1e-8)
    for of in ("variables", "rows"):
        assert_allclose(pca.cos2(of).sum(axis=1), 1)
        assert_allclose(pca.contributions(of).iloc[:, : n - 1].sum(), 100)
    assert_allclose(pca.distances(k, x), pca.distances(k), rtol=1e-6)
    assert_allclose(pca.distances(k).sum() / (n - 1), [k, (pca.sdev.iloc[k:] ** 2).sum()])


def test_a_share_of_nothing_is_not_a_number():
    pca = prcomp(pd.DataFrame({"a": [1, 2, 3], "b": [5, 4, 3], "same": 0.1}))
    assert pca.correlations()["PC1"].isna().tolist() == [False, False, True]
    assert pca.cos2("rows")["PC1"].isna().tolist() == [False, True, False]
    assert pca.contributions("rows").isna().all().tolist() == [False, True, True]


def test_the_limit_of_t2_is_exceeded_as_often_as_it_says_even_with_few_rows():
    random, beyond = np.random.default_rng(0), []
    for _ in range(300):
        rows = random.normal(size=(24, 3)) * [50, 20, 0.1]
        pca = prcomp(rows[:12])
        old, new = pca.distances(2)["T2"], pca.distances(2, rows[12:])["T2"]
        beyond.append([(old > pca.limits(2, 0.9)["T2"]).mean(), (new > pca.limits(2, 0.9, new=True)["T2"]).mean()])
    assert_allclose(np.mean(beyond, axis=0), 0.1, atol=0.015)


@pytest.mark.parametrize("level", [0.95, 0.99])
def test_the_limit_of_q_agrees_with_simulation_and_with_jackson_and_mudholkar(level):
    pca = prcomp(np.random.default_rng(0).normal(size=(40_000, 7)) * [9, 6, 1.5, 1.2, 1, 1, 0.5])
    limit = pca.limits(2, level)["Q"]
    assert (pca.distances(2)["Q"] > limit).mean() == pytest.approx(1 - level, rel=0.25)
    one, two, three = ((pca.sdev.iloc[2:] ** (2 * power)).sum() for power in (1, 2, 3))
    h = 1 - 2 * one * three / (3 * two**2)
    published = one * (stats.norm.ppf(level) * h * np.sqrt(2 * two) / one + 1 + two * h * (h - 1) / one**2) ** (1 / h)
    assert limit == pytest.approx(published, rel=0.06)


def test_a_pickled_fit_gives_the_same_answers():
    pca = prcomp(ARRESTS, scale=True, rank=2)
    copy = pickle.loads(pickle.dumps(pca))
    assert repr(copy) == repr(pca)
    assert copy.distances(2).equals(pca.distances(2)) and copy.cos2().equals(pca.cos2())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prcomp(ARRESTS).cos2("individuals"), "'variables' or 'rows'"),
        (lambda: prcomp(ARRESTS, center=False).correlations(), "center=True"),
        (lambda: prcomp(ARRESTS, center=False).limits(2), "center=True"),
        (lambda: prcomp(ARRESTS).distances(0), "from 1 to 4"),
        (lambda: prcomp(ARRESTS, rank=2).distances(3), "from 1 to 2"),
        (lambda: prcomp(ARRESTS.head(3)).distances(3), "from 1 to 2"),
        (lambda: prcomp(ARRESTS.assign(twice=2 * ARRESTS["Rape"])).distances(5), "from 1 to 4"),
        (lambda: prcomp(ARRESTS).distances(2, ARRESTS.drop(columns="Rape")), "no column 'Rape'"),
        (lambda: prcomp(ARRESTS).limits(4), "smaller k"),
        (lambda: prcomp(ARRESTS).limits(2, 95), "such as 0.95"),
    ],
)
def test_bad_arguments_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
