"""The reference implementations agree with scikit-learn, statsmodels and `helpers.stats`, which is held against R."""

import inspect
import pkgutil
from importlib import import_module

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.stats import ttest_rel
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.outliers_influence import variance_inflation_factor

import helpers.reference
from helpers.questions import Function, table
from helpers.reference import collinearity, component_regression, components, messy_data, penalised, plots, validation
from helpers.stats import cv_glmnet, glmnet, pcr, prcomp, select_ncomp
from tests.units.local_run import ASSIGNMENTS, questions

K = 2


@pytest.fixture(params=range(3))
def data(request):
    """Predictors, a response and new rows."""
    rng = np.random.default_rng(request.param)
    X = table(rng, 34, 5)
    return X[:30], X[:30] @ rng.normal(size=5) + rng.normal(size=30), X[30:]


def assert_same_columns(found, expected):
    assert_allclose(found * np.sign((found * np.asarray(expected)).sum(axis=0)), expected, atol=1e-8)


def test_every_graded_function_is_a_documented_one_of_the_reference():
    graded = [q.right for unit in ASSIGNMENTS for q in questions(unit).values() if isinstance(q, Function)]
    assert graded and [each for each in graded if not each.__module__.startswith("helpers.reference.")] == []
    for found in pkgutil.iter_modules(helpers.reference.__path__):
        module = import_module(f"helpers.reference.{found.name}")
        assert all(function.__doc__ for _, function in inspect.getmembers(module, inspect.isfunction))


def test_collinearity(data):
    X, _, _ = data
    assert_allclose(collinearity.centre(X), StandardScaler(with_std=False).fit_transform(X), atol=1e-12)
    assert_allclose(collinearity.covariance_matrix(X), np.cov(X.T))
    expected = [variance_inflation_factor(sm.add_constant(X), j) for j in range(1, 6)]
    assert_allclose(collinearity.inflation_factors(X), expected)


def test_components_of_centred_data(data):
    X, _, _ = data
    fit = PCA(K).fit(X)
    variances, loadings, scores = components.principal_components(X, K)
    assert_allclose(variances, fit.explained_variance_)
    assert_same_columns(loadings, fit.components_.T)
    assert_same_columns(scores, fit.transform(X))
    assert_allclose(components.variance_along(X, 3 * fit.components_[1]), fit.explained_variance_[1])
    assert_allclose(components.reconstruct(X, K, False), fit.inverse_transform(fit.transform(X)))
    for share in (0.5, 0.8, 0.95):
        assert components.components_needed(prcomp(X).sdev, share) == PCA(share).fit(X).n_components_


def test_components_of_standardised_data(data):
    X, _, new = data
    fit, pipeline = prcomp(X, scale=True), make_pipeline(StandardScaler(), PCA(K)).fit(X)
    sdev, rotation, x = np.asarray(fit.sdev)[:K], np.asarray(fit.rotation)[:, :K], np.asarray(fit.x)[:, :K]
    theirs = sm.PCA(components.prepared(X, True), K, standardize=False)
    for found, columns in [
        (components.pca_by_svd(X, K, True), (rotation, x)),
        (components.from_sklearn(pipeline[1].components_, pipeline[1].explained_variance_, len(X)), (rotation,)),
        (components.from_statsmodels(theirs.eigenvals, theirs.factors), (x,)),
    ]:
        assert_allclose(found[0], sdev)
        for ours, expected in zip(found[1:], columns, strict=True):
            assert_same_columns(ours, expected)
    assert_allclose(components.project_rows(X, rotation, new), np.asarray(fit.predict(new))[:, :K])
    assert_allclose(components.reconstruct(X, K, True), pipeline.inverse_transform(pipeline.transform(X)))


def test_component_regression(data):
    X, y, new = data
    model = make_pipeline(PCA(K), LinearRegression()).fit(X, y)
    intercept, slopes = component_regression.pcr_coefficients(X, y, K)
    assert_allclose(intercept + new @ slopes, model.predict(new))
    assert_allclose(component_regression.predict_new_rows(X, y, model[0].components_.T, new), model.predict(new))
    assert_allclose(component_regression.pls_predict(X, y, new), PLSRegression(1, scale=False).fit(X, y).predict(new))
    Z = components.prepared(X, True)
    scaled = make_pipeline(PCA(K), LinearRegression()).fit(Z, y)
    slopes = component_regression.slopes_in_units(X, scaled[0].components_.T, scaled[1].coef_)
    assert_allclose(y.mean() + (X - X.mean(axis=0)) @ slopes, scaled.predict(Z))


def test_cross_validation(data):
    X, y, _ = data
    splitter = KFold(4, shuffle=True, random_state=0)
    predicted = cross_val_predict(make_pipeline(PCA(K), LinearRegression()), X, y, cv=splitter)
    residuals, rmsep = validation.cross_validate_pcr(X, y, [fold for _, fold in splitter.split(X)], K)
    assert_allclose([*residuals, rmsep], [*(y - predicted), root_mean_squared_error(y, predicted)])
    test = np.arange(30) % 4 == 0
    honest = make_pipeline(SelectKBest(f_regression, k=3), StandardScaler(), PCA(K), LinearRegression())
    assert_allclose(validation.honest_predictions(X, y, test, 3, K), honest.fit(X[~test], y[~test]).predict(X[test]))


def test_choosing_and_comparing_models(data):
    X, y, _ = data
    path = cv_glmnet(X, y, 0, np.geomspace(100, 0.01, 15), foldid=np.arange(30) % 5)
    chosen = validation.choose_lambdas(*(np.asarray(each) for each in (path.lambdas, path.cvm, path.cvsd)))
    assert chosen == (path.lambda_min, path.lambda_1se)

    alone = [[fold] for fold in range(30)]
    errors = [(y - y.mean()) * 30 / 29, *(validation.held_out_residuals(X, y, alone, k) for k in range(1, 6))]
    rmsep, se = np.sqrt(np.mean(np.square(errors), axis=1)), np.std(errors, axis=1, ddof=1) / np.sqrt(30)
    fit = pcr("y ~ .", pd.DataFrame(X, columns=[*"abcde"]).assign(y=y), validation="LOO")
    assert validation.one_sigma_choice(rmsep, se) == select_ncomp(fit, method="onesigma")

    predictions = y[:, None] - np.transpose(errors)
    best, error = validation.choose_and_test(predictions[:20], y[:20], predictions[20:], y[20:])
    assert best == np.argmin([root_mean_squared_error(y[:20], each) for each in predictions[:20].T])
    assert_allclose(error, root_mean_squared_error(y[20:], predictions[20:, best]))
    gap, standard_error = validation.compare_errors(errors[1], errors[3])
    assert_allclose(gap / standard_error, ttest_rel(errors[1] ** 2, errors[3] ** 2).statistic)


def test_ridge(data):
    X, y, new = data
    model, Z = make_pipeline(StandardScaler(), Ridge(7)).fit(X, y), penalised.standardised(X)
    intercept, slopes = penalised.ridge(X, y, 7)
    assert_allclose(intercept + new @ slopes, model.predict(new))
    hat = Ridge(7, fit_intercept=False).fit(Z, np.eye(30)).predict(Z)
    assert_allclose(penalised.effective_df(Z, 7), np.trace(hat))
    for_glmnet, for_statsmodels = penalised.convert_penalty(7, y)
    assert_allclose(np.ravel(glmnet(X, y, 0, [for_glmnet]).predict(new)), model.predict(new), rtol=1e-5)
    assert_allclose(sm.OLS(y - y.mean(), Z).fit_regularized(alpha=for_statsmodels, L1_wt=0).params, model[1].coef_)


def test_outliers_and_gaps(data):
    X, _, new = data
    fit = PCA(K, whiten=True).fit(X)
    t2, q = messy_data.two_distances(X, new, K)
    assert_allclose(t2, (fit.transform(new) ** 2).sum(axis=1))
    assert_allclose(q, ((new - fit.inverse_transform(fit.transform(new))) ** 2).sum(axis=1))
    flat = fit.inverse_transform(fit.transform(X))  # It has rank K, so its gaps can be filled exactly.
    gaps = np.where(np.eye(30, 5, dtype=bool), np.nan, flat)
    assert_allclose(messy_data.complete(gaps, K, 1500), flat, atol=0.01)


def test_the_plots_that_calculate_draw_what_scikit_learn_gives(data):
    X, y, _ = data
    fit = PCA().fit(X)
    scores, shares = fit.transform(X), fit.explained_variance_ratio_
    scree, explained = plots.plot_scree(np.sqrt(fit.explained_variance_)), plots.plot_explained(scores, y)
    assert_allclose([bar.get_height() for bar in scree.patches], shares)
    r_squared = [LinearRegression().fit(scores[:, :k], y).score(scores[:, :k], y) for k in range(1, 6)]
    drawn = [line.get_ydata() for line in (*scree.lines, *explained.lines)]
    assert_allclose(drawn, [shares.cumsum(), shares.cumsum(), r_squared])
    plt.close("all")
