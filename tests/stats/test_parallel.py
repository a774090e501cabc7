import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import datasets, parallel_analysis, prcomp

ARRESTS = datasets.load_usarrests()


@pytest.mark.parametrize("shape", [(200, 12), (20, 60)])
@pytest.mark.parametrize("k", [1, 2, 3])
def test_planted_components_are_counted(shape, k):
    random, (n, p) = np.random.default_rng(k), shape
    x = random.normal(size=(n, k))[:, np.arange(p) % k] + 0.6 * random.normal(size=shape)
    analysis = parallel_analysis(x, shuffles=100, seed=1)
    assert analysis.ncomp == k
    assert_allclose(analysis.variances["observed"], prcomp(x, scale=True).sdev.iloc[: n - 1] ** 2)


def test_noise_passes_about_as_often_as_the_level_allows():
    tables = np.random.default_rng(0).exponential(size=(150, 30, 5))
    passed = [parallel_analysis(x, shuffles=50, level=0.8, seed=seed).ncomp > 0 for seed, x in enumerate(tables)]
    assert np.mean(passed) == pytest.approx(0.2, abs=0.08)


def test_one_column_is_never_above_chance():
    assert parallel_analysis(ARRESTS["Murder"], shuffles=20, seed=1).ncomp == 0


def test_a_seed_repeats_and_the_result_can_be_pickled():
    first, second = (parallel_analysis(ARRESTS, shuffles=20, seed=3) for _ in range(2))
    assert pickle.loads(pickle.dumps(first)).variances.equals(second.variances)
    assert repr(first).startswith("Components above the 95% limit of chance: 1\n")


@pytest.mark.parametrize("options", [{"level": 5}, {"shuffles": 2}, {"seed": "one"}, {"scale": "yes"}])
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        parallel_analysis(ARRESTS, **options)
