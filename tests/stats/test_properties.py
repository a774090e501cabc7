"""What must hold for any data, and what awkward data get."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import cv_glmnet, datasets, glmnet, lm, pcr, plsr, prcomp, select_ncomp, vif
from tests.stats.tables import simulated

DATA = simulated(20, 3)
X, Y = DATA.drop(columns="y"), DATA.y
FITS = [
    lambda data: prcomp(data.drop(columns="y"), scale=True),
    lambda data: lm("y ~ .", data),
    lambda data: pcr("y ~ .", data, 2, validation="LOO"),
    lambda data: plsr("y ~ .", data, 2, scale=True),
    lambda data: glmnet(data.drop(columns="y"), data.y, 0.5, 0.1),
]


@pytest.mark.parametrize("shape", [(30, 5), (6, 40), (9, 1)])
@pytest.mark.parametrize("scale", [False, True])
def test_loadings_are_orthonormal_and_reconstruct_the_data(shape, scale):
    x = simulated(*shape).drop(columns="y")
    fit = prcomp(x, scale=scale)
    assert_allclose(fit.rotation.T @ fit.rotation, np.eye(min(shape)), atol=1e-12)
    assert_allclose(fit.reconstruct(min(shape)), x, atol=1e-10)


def test_tied_eigenvalues():
    assert_allclose(prcomp(datasets.cloud(np.eye(3))).x.cov(), np.eye(3), atol=1e-12)


@pytest.mark.parametrize("method", [pcr, plsr])
@pytest.mark.parametrize("p", [1, 4, 9])
def test_all_components_give_least_squares(method, p):
    data = simulated(25, p, seed=p)
    assert_allclose(method("y ~ .", data).coef(), lm("y ~ .", data).coef(), rtol=1e-7)


@pytest.mark.parametrize("fit", FITS)
def test_order_dtype_names_and_offset_do_not_matter_and_input_is_unchanged(fit):
    whole = (DATA * 100).round()
    before, expected = whole.copy(), fit(whole).predict(whole)
    assert whole.equals(before)
    assert_allclose(fit(whole[::-1]).predict(whole[whole.columns[::-1]]), expected)
    renamed = whole.rename(columns={"x0": "a.b", "x1": "c d"})
    for data in (whole.astype(int), whole.astype("Int64"), renamed, whole.assign(x0=whole.x0 + 1e9)):
        assert_allclose(fit(data).predict(data), expected, atol=1e-4)


@pytest.mark.parametrize("alpha", [1, 0.5, 0])
@pytest.mark.parametrize("shape", [(30, 5), (8, 25)])
def test_penalised_fits_are_optimal_even_with_repeated_columns(alpha, shape):
    data = simulated(*shape).assign(twin=lambda table: table.x0)
    data = (data - data.mean()) / data.std(ddof=0)
    x, y = data.drop(columns="y").to_numpy(), data.y.to_numpy()
    fit = glmnet(x, y, alpha, [1, 0.1, 1e-4])
    b, lam = fit.path.to_numpy(), fit.lambdas[:, None]
    pull = (y - b @ x.T) @ x / len(y) - lam * (1 - alpha) * b
    assert np.where(b == 0, abs(pull) - lam * alpha, abs(pull - lam * alpha * np.sign(b))).max() < 1e-8


def test_wide_data_never_form_a_p_by_p_matrix():
    data = simulated(6, 3000)
    tracemalloc.start()
    prcomp(data)
    cv_glmnet(data.drop(columns="y"), data.y, 0, [1, 2], nfolds=3, seed=1)
    pcr("y ~ .", data, 2, validation="LOO")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 3000**2 / 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prcomp(X.assign(gap=X.x0.shift())), "'gap'.*dropna"),
        (lambda: prcomp(X.assign(name="a")), "'name'.*drop"),
        (lambda: prcomp(X.assign(flat=0.1), scale=True), "'flat'.*scale=False"),
        (lambda: prcomp(X).predict(X[["x0", "x1"]]), "no column 'x2'"),
        (lambda: vif(X.assign(total=X.x0 + X.x1)), "'total'.*Leave it out"),
        (lambda: lm("y ~ .", DATA.assign(twin=X.x0)), "'twin'.*Leave it out"),
        (lambda: lm("y ~ X1", DATA), "Did you mean 'x1'"),
        (lambda: lm("y ~ x1", DATA.rename(columns=str.upper)), "Did you mean 'Y'"),
        (lambda: pcr("y ~ .", DATA, ncomp=4), "from 1 to 3"),
        (lambda: pcr("y ~ .", DATA, validation="CV", segments=[range(1, 11), range(11, 21)]), "Subtract 1"),
        (lambda: select_ncomp(pcr("y ~ .", DATA)), 'validation="CV"'),
        (lambda: glmnet(X, Y, alpha=10), "lambdas"),
        (lambda: glmnet(X, Y[::-1]), "different orders"),
    ],
)
def test_errors_name_the_cause_and_the_remedy(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_jupyter_gets_tables_in_which_names_stay_text():
    html = lm("y ~ .", DATA.rename(columns={"x0": "<b>"})).summary()._repr_html_()
    assert "<table" in html and "&lt;b&gt;" in html and "<b>" not in html


def test_heavy_libraries_load_only_when_needed():
    code = "import sys; from helpers import lm; assert not {'statsmodels', 'sklearn', 'matplotlib'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("seed", range(6))
def test_the_lasso_gives_the_first_copy_of_a_column_the_whole_slope(seed):
    data = simulated(12, 4 + 4 * seed, seed)
    x = data.drop(columns="y")
    path = glmnet(x.assign(twin=-2 * x.x0), data.y, lambdas=[1, 0.1, 0.01]).path
    assert not path.twin.any()
    assert_allclose(path[x.columns], glmnet(x, data.y, lambdas=[1, 0.1, 0.01]).path, atol=1e-9)
