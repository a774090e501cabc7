"""The figures that the slides print."""

import numpy as np
from matplotlib import pyplot
from pytest import approx

from helpers import cv_glmnet, datasets, glmnet, lm, pcr, prcomp, select_ncomp, vif
from tests.stats.tables import read, split

X, Y = split("bodyfat")


def shows(values, figures, decimals):
    return list(values) == approx(figures, abs=0.501 * 10**-decimals)


def test_least_squares():
    fit = lm("bodyfat ~ .", read("bodyfat"))
    assert shows(fit.coef(), [117.085, 4.334, -2.857, -2.186], 3)
    assert shows([fit.summary().sigma, fit.fvalue], [2.48, 21.52], 2)
    assert shows([fit.rsquared], [0.8014], 4)
    assert shows(vif(fit), [708.8, 564.3, 104.6], 1)


def test_worked_example():
    fit = prcomp(datasets.cloud([[5, 2], [2, 2]]))
    assert shows(fit.sdev, [2.44949, 1], 5)
    assert shows(fit.rotation.T.to_numpy().ravel(), [0.8944272, 0.4472136, -0.4472136, 0.8944272], 7)


def test_prcomp():
    fit = prcomp(X)
    assert shows(fit.sdev, [7.2046011, 3.7432587, 0.1330841], 7)
    assert shows(fit.rotation.PC1, [0.6926671, 0.6985058, 0.1797272], 7)
    assert shows(fit.rotation.PC2, [0.1511979, -0.3842734, 0.9107542], 7)
    assert shows(fit.rotation.PC3, [0.7052315, -0.6036751, -0.3717862], 7)


def test_regression_on_components():
    one, two = (lm(formula, prcomp(X).x.assign(y=Y)) for formula in ("y ~ PC1", "y ~ PC1 + PC2"))
    assert shows(two.coef(), [20.195, 0.61366, -0.23785], 5)
    assert shows([one.rsquared, two.rsquared], [0.7497, 0.7801], 4)


def test_pcr():
    fit = pcr("bodyfat ~ .", read("bodyfat"), validation="CV", seed=1)
    assert shows(fit.summary().explained.to_numpy().ravel(), [78.72, 99.97, 100, 74.97, 78.01, 80.14], 2)
    assert shows(fit.rmsep()[0], [5.239, 5.239], 3)
    assert select_ncomp(fit) == 1
    assert shows(fit.coef(1), [-15.541, 0.425, 0.429, 0.110], 3)


def test_ridge_as_printed_and_exactly():
    assert shows(glmnet(X, Y, 0, 10**-1.2, thresh=1e-7).coef(), [-4.6532088, 0.6433295, 0.2965686, -0.2391984], 7)
    assert shows(glmnet(X, Y, 0, 10**-1.2).coef(), [-5.0254332, 0.6318034, 0.3062996, -0.2331898], 7)


def test_lambda_min_depends_on_the_folds():
    lambdas = 10 ** np.linspace(2, -2, 41)
    chosen = [cv_glmnet(X, Y, 0, lambdas, seed=seed).lambda_min for seed in range(1, 201)]
    assert [min(chosen), max(chosen)] == approx([0.01, 1])


def test_the_one_sigma_choice_can_be_drawn():
    fit = pcr("bodyfat ~ .", read("bodyfat"), validation="CV", seed=1)
    assert select_ncomp(fit, plot=True) == 1
    assert "RMSEP" in pyplot.gca().get_ylabel()
    pyplot.close()


def test_a_lambda_off_the_path_can_be_fitted_exactly():
    path = glmnet(X, Y, 0, [10, 1])
    assert shows(path.coef(10**-1.2, exact=True), [-5.0254332, 0.6318034, 0.3062996, -0.2331898], 7)
