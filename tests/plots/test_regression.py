"""Validation curves and coefficient paths."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import coefplot, cv_glmnet, cvplot, datasets, glmnet, pcr, select_ncomp, validationplot
from tests.plots import drawn


@pytest.fixture(scope="module")
def ridge(bodyfat):
    return cv_glmnet(bodyfat.iloc[:, :3], bodyfat["bodyfat"], alpha=0, lambdas=np.logspace(2, -2, 41), seed=1)


@pytest.mark.parametrize("seed", range(4))
def test_the_first_bar_to_dip_below_the_line_is_the_one_sigma_choice(seed):
    fit = pcr("Employed ~ .", datasets.load_longley(), scale=seed % 2 == 0, validation="CV", segments=4, seed=seed)
    ax = validationplot(fit)
    bars = np.array(ax.containers[0].lines[2][0].get_segments())
    level = drawn.line(ax, "Lowest").get_ydata()[0]
    assert_allclose(np.ptp(bars[:, :, 1], axis=1), 2 * fit.rmsep_se())
    assert bars[bars[:, 0, 1] < level][0, 0, 0] == select_ncomp(fit)


def test_validation_curve_and_selection(bodyfat):
    fit = pcr("bodyfat ~ .", bodyfat, validation="LOO")
    _, ax = plt.subplots()
    assert validationplot(fit, selected=1, ax=ax) is ax
    for estimate in ("CV", "adjCV"):
        assert_allclose(drawn.line(ax, estimate).get_xydata(), np.c_[range(4), fit.rmsep().loc[estimate]])
    assert_allclose(drawn.line(ax, "Selected").get_xydata(), [[1, fit.rmsep().loc["CV", 1]]])
    assert ax.get_ylabel() == "RMSEP of bodyfat"
    with pytest.raises(ValueError, match="from 0 to 3"):
        validationplot(fit, selected=4)


def test_lambda_1se_is_the_last_point_under_the_line(ridge):
    ax = cvplot(ridge)
    lambdas, errors = drawn.line(ax, "CV error").get_xydata().T
    assert_allclose(errors, ridge.cvm)
    assert lambdas[errors <= drawn.line(ax, "Lowest").get_ydata()[0]].max() == ridge.lambda_1se
    assert drawn.line(ax, "lambda_min").get_xdata()[0] == ridge.lambda_min
    assert drawn.line(ax, "lambda_1se").get_xdata()[0] == ridge.lambda_1se
    assert ax.get_xscale() == "log"


def test_ridge_paths(ridge):
    ax = coefplot(ridge)
    assert_allclose(drawn.line(ax, "thigh").get_xydata(), np.c_[ridge.lambdas, ridge.path["thigh"]])
    assert [name.split()[0] for name in drawn.legend(ax)] == ["triceps", "thigh", "midarm", "lambda_min", "lambda_1se"]
    assert ax.get_xscale() == "log"


def test_lambda_zero_stays_in_view(bodyfat):
    low, high = coefplot(glmnet(bodyfat.iloc[:, :3], bodyfat["bodyfat"], alpha=0, lambdas=[0, 0.1, 1])).get_xlim()
    assert -0.1 < low <= 0 and high >= 1


def test_pcr_paths_end_at_least_squares(bodyfat):
    ax = coefplot(pcr("bodyfat ~ .", bodyfat))
    assert_allclose(drawn.line(ax, "triceps").get_xydata()[[0, -1]], [[1, 0.4250], [3, 4.334]], atol=0.01)


def test_a_spectrum_is_coloured_by_wavelength(gasoline):
    fit = glmnet(gasoline.iloc[:, 1:], gasoline["octane"], alpha=0, lambdas=[100, 10, 1])
    ax = coefplot(fit)
    paths = ax.collections[0]
    assert_allclose(np.array(paths.get_segments())[:, :, 1], fit.path.T)
    assert_allclose(paths.get_array(), datasets.WAVELENGTHS)
    assert 0.5 < ax.get_xlim()[0] <= 1 and 100 <= ax.get_xlim()[1] < 200


def test_the_largest_lasso_paths_are_named(gasoline):
    fit = glmnet(gasoline.iloc[:, 1::10], gasoline["octane"], lambdas=[1, 0.5, 0.2])
    sizes = fit.path.abs().max().sort_values(ascending=False)
    assert drawn.legend(coefplot(fit)) == list(sizes[sizes > 0].index[:6])


@pytest.mark.parametrize(
    ("plot", "maker"), [(validationplot, "pcr or plsr"), (cvplot, "cv_glmnet"), (coefplot, "glmnet")]
)
def test_the_wrong_kind_of_fit_is_explained(plot, maker, arrests_pca):
    with pytest.raises(TypeError, match=f"needs the result of {maker}"):
        plot(arrests_pca)


def test_a_fit_without_cross_validation_is_explained(bodyfat):
    with pytest.raises(ValueError, match="validation="):
        validationplot(pcr("bodyfat ~ .", bodyfat))
