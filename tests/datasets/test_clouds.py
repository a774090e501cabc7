import numpy as np
import pytest

from helpers.datasets import cloud


@pytest.mark.parametrize("seed", range(25))
def test_covariance_and_mean_are_exact_whatever_the_rank_and_units(seed):
    random = np.random.default_rng(seed)
    p = random.integers(1, 7)
    root = random.normal(size=(random.integers(1, p + 2), p)) * 10.0 ** random.integers(-6, 7, p)
    covariance = root.T @ root
    sd = np.sqrt(np.diag(covariance))
    mean = sd * random.normal(size=p)
    points = cloud(covariance, n=p + 1 + random.integers(30), mean=mean, seed=seed)
    np.testing.assert_allclose((points.cov() - covariance) / np.outer(sd, sd), 0, atol=1e-11)
    np.testing.assert_allclose((points.mean() - mean) / sd, 0, atol=1e-11)


def test_a_variable_may_be_constant():
    np.testing.assert_allclose(cloud([[4, 0], [0, 0]]).cov(), [[4, 0], [0, 0]], atol=1e-12)


def test_column_names():
    assert list(cloud(np.eye(2))) == ["X", "Y"]
    assert list(cloud(np.eye(3))) == ["X1", "X2", "X3"]


def test_a_seed_always_gives_the_same_points():
    recorded = [[4.22018252, 1.45548606], [4.04434069, 3.57943523]]
    np.testing.assert_allclose(cloud([[5, 2], [2, 2]]).head(2), recorded, atol=1e-8)
    assert not np.allclose(cloud([[5, 2], [2, 2]], seed=1).head(2), recorded)


@pytest.mark.parametrize(
    ("covariance", "options", "message"),
    [
        ([5, 2], {}, "square matrix"),
        ([[5, 2], [2]], {}, "square matrix"),
        ([[5, 2], [2, np.nan]], {}, "finite"),
        ([[5, 2], [1, 2]], {}, "symmetric"),
        ([[-1, 0], [0, 1]], {}, "cannot be negative"),
        ([[1, 2], [2, 1]], {}, "negative variance"),
        ([[0, 1e-7], [1e-7, 1]], {}, "negative variance"),
        (np.eye(2), {"n": 2}, "above the number of variables"),
        (np.eye(2), {"n": 20.5}, "whole number"),
        (np.eye(2), {"mean": [1, 2, 3]}, "each of the 2 variables"),
    ],
)
def test_impossible_requests_are_explained(covariance, options, message):
    with pytest.raises(ValueError, match=message):
        cloud(covariance, **options)
