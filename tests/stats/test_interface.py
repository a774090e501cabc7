"""What a user meets besides the numbers: pickling, warnings, and messages for what is left out."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers import cv_glmnet, fill_gaps, glmnet, lm, pcr, plsr, prcomp, screeplot, select_ncomp, vif
from tests.stats.tables import read, split

CARS = read("cars")
X, Y = split("mtcars")
FORMULA = "log(mpg) ~ poly(wt, 2) + scale(hp) * heavy + gears + factor(vs) + poly(qsec, 2, raw=TRUE)"


@pytest.mark.parametrize(
    "make",
    [
        lambda: lm("mpg ~ wt", CARS),
        lambda: lm(FORMULA, CARS, weights="carb"),
        lambda: pcr(FORMULA, CARS, validation="LOO"),
        lambda: plsr("mpg ~ wt + hp", CARS),
        lambda: glmnet(X, Y, lambdas=1),
        lambda: cv_glmnet(X, Y, nlambda=5, weights=X.carb, seed=1),
    ],
)
def test_fits_can_be_pickled(make):
    fit = make()
    again, summary = pickle.loads(pickle.dumps([fit, fit.summary()]))
    assert again.predict(CARS[2:6]).equals(fit.predict(CARS[2:6]))
    assert repr(again.summary()) == repr(summary) == repr(fit.summary())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: glmnet(X, Y, family="binomial"), "LogisticRegression"),
        (lambda: cv_glmnet(X, Y, type_measure="mae"), "mean squared error"),
        (lambda: glmnet(X, Y, lambda_=1), "called lambdas"),
        (lambda: glmnet(X, Y, **{"penalty.factor": 1}), "called penalty_factor"),
        (lambda: glmnet(X, Y).coef(s=1), "called lam\\."),
        (lambda: glmnet(X, Y, standardise=False), "Did you mean standardize"),
        (lambda: lm("mpg ~ wt", CARS, subset=CARS.heavy), "Choose the rows first"),
        (lambda: lm("mpg ~ wt", CARS).predict(newdata=CARS), "called new"),
        (lambda: prcomp(X, scale_=True), "called scale"),
        (lambda: prcomp(X, ncp=2), "called rank"),
        (lambda: prcomp(X).distances(2, newdata=X), "called new"),
        (lambda: fill_gaps(X, ncp=2), "called k"),
        (lambda: fill_gaps(X, 2, method="EM"), "called shrink"),
        (lambda: fill_gaps(X, 2, maxit=5), "called max_rounds"),
        (lambda: glmnet(X, Y, tol=1e-3), "called thresh"),
        (lambda: prcomp(X, n_components=2), "called rank"),
        (lambda: screeplot(prcomp(X), npcs=2), "called ncomp"),
        (lambda: screeplot(prcomp(X), main="Cars"), "ax.set"),
        (lambda: pcr("mpg ~ wt", CARS, weights=Y), "Only lm"),
        (lambda: pcr("mpg ~ wt", CARS).rmsep(estimate="train"), "training error"),
    ],
)
def test_arguments_of_r_that_are_left_out_get_advice(call, message):
    with pytest.raises(TypeError, match=message):
        call()


def test_the_family_that_is_fitted_may_be_named():
    assert glmnet(X, Y, family="gaussian").path.equals(glmnet(X, Y).path)


@pytest.mark.parametrize(
    ("right", "message"),
    [
        ("wt + hp > 100", r"inside I\(\)"),
        ("log(.)", "inside a function"),
        ("wt + offset(hp)", "cannot use offset"),
        ("wt * mpg", "response is also part"),
        ("wt^0.5", "whole number"),
        ("2 * wt", "must use a column"),
        ("wt hp", "side by side"),
        ("(wt + hp", "not closed"),
        ("(wt)(hp)", "operator is missing"),
        ("wt +", "missing beside"),
        ("log(box)", "numbers are needed"),
        ("sqrt(wt, hp)", "not understood"),
        ("poly(vs, 2)", "from 1 to 1"),
        ("poly(wt, hp)", "one column and a degree"),
        ("scale(wt, 3)", "True or False"),
        ("log(vs)", "not finite"),
        ("factor(0 * wt)", "every complete row"),
    ],
)
def test_a_formula_that_is_not_understood_is_refused(right, message):
    with pytest.raises(ValueError, match=message):
        lm(f"mpg ~ {right}", CARS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lm("factor(am) ~ wt", CARS), "classifiers"),
        (lambda: lm("octane ~ .^3", read("gasoline")), "interactions"),
        (lambda: lm("mpg ~ wt", CARS, weights=-CARS.wt), "at least 0"),
        (lambda: lm("mpg ~ wt", CARS, weights=[1, 2]), "each of the 32 rows"),
        (lambda: lm("mpg ~ wt", CARS, weights=CARS.wt[::-1]), "another order"),
        (lambda: lm("mpg ~ wt", CARS, weights="n"), "not a column"),
        (lambda: lm("mpg ~ wt", CARS).predict(interval="both"), "confidence"),
        (lambda: lm("mpg ~ wt", CARS).predict(interval="confidence", level=95), "such as 0.95"),
        (lambda: lm("mpg ~ box", CARS).predict({"box": "none"}), "level 'none'"),
        (lambda: lm("mpg ~ wt + box", CARS).predict({"box": "manual", "wt": "3"}), "numbers are needed"),
        (lambda: pcr("mpg ~ wt", CARS).rmsep(X), "needs the column 'mpg'"),
        (lambda: prcomp(CARS[["wt", "drat"]]), "column 'drat'.*fill_gaps"),
        (lambda: prcomp(np.ones((3, 2))), "no variance to explain"),
        (lambda: pcr("mpg ~ wt", CARS, validation="CV", segments=[([0, 1], [2]), ([2], [0, 1])]), "train, test"),
        (lambda: select_ncomp(pcr("mpg ~ wt", CARS, validation="LOO"), "randomization", alpha="5%"), "between 0"),
        (lambda: cv_glmnet(X, Y, foldid=pd.array([1, 2, 3, None] * 8)), "one fold label"),
        (lambda: glmnet(X, Y, weights=CARS.w), "finite"),
        (lambda: glmnet(X, Y, penalty_factor=[1, 0]), "10 columns"),
        (lambda: glmnet(X, Y, penalty_factor={"weight": 0}), "'weight'"),
        (lambda: glmnet(X, Y, penalty_factor=np.zeros(10)), "use lm"),
        (lambda: glmnet(X, Y, lambda_min_ratio=2), "between 0 and 1"),
    ],
)
def test_bad_options_name_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lm("mpg ~ box:heavy", CARS), "left out"),
        (lambda: vif(lm("mpg ~ 0 + wt + hp", CARS)), "Without an intercept"),
        (lambda: lm("mpg ~ wt", CARS, weights="carb").predict(CARS, "prediction"), "weight 1"),
        (lambda: glmnet(X, Y, lambdas=[1, 2]).coef(0.1), "exact=True"),
        (lambda: pcr("mpg ~ wt + hp + disp", CARS[:4], 3, validation="LOO"), "reduced"),
        (lambda: fill_gaps(CARS[["wt", "drat"]], 1, max_rounds=1), "still move"),
    ],
)
def test_warnings_point_at_the_users_line(call, message):
    with pytest.warns(UserWarning, match=message) as caught:
        call()
    assert caught[0].filename == __file__


def test_statsmodels_predictions_go_through_the_formula():
    data = CARS[["wt", "hp", "mpg"]]  # as many columns as coefficients, so they could be taken for the model's
    fit = lm("mpg ~ log(wt) + hp", data)
    ours = fit.predict(data[:3], interval="confidence")
    assert_allclose(fit.get_prediction(data[:3]).conf_int(), ours[["lwr", "upr"]])
    assert_allclose(fit.get_prediction().predicted_mean, fit.predict())


def test_one_row_is_predicted_even_if_its_label_is_a_columns_too():
    table = pd.DataFrame(X.to_numpy())
    fit = prcomp(table)
    assert_allclose(fit.predict(table.iloc[0]), fit.x.iloc[:1])


def test_names_of_logical_terms_and_interactions():
    names = lm("mpg ~ hp + heavy + wt:hp + I(qsec > 18)", CARS).coef().index
    assert list(names) == ["(Intercept)", "hp", "heavy", "I(qsec > 18)True", "wt:hp"]
    assert list(lm("mpg ~ 0 + heavy", CARS).coef().index) == ["heavyFALSE", "heavyTRUE"]


@pytest.mark.parametrize("dtype", [object, "boolean"])
def test_a_logical_column_with_a_gap_is_still_logical(dtype):
    gappy = CARS.assign(heavy=CARS.heavy.astype(dtype).mask(CARS.index == 0))
    pd.testing.assert_series_equal(lm("mpg ~ hp:heavy", gappy).coef(), lm("mpg ~ hp:heavy", CARS[1:]).coef())


def test_penalty_factors_can_be_given_by_name():
    by_place = glmnet(X, Y, penalty_factor=X.columns != "hp").path
    assert glmnet(X, Y, penalty_factor={"hp": 0}).path.equals(by_place)
    assert by_place.hp.all()


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_a_whole_weight_repeats_its_row_even_in_an_exact_refit(alpha):
    rows, options = X.index.repeat(X.carb), {"standardize": False, "penalty_factor": np.arange(10)}
    weighted = glmnet(X, Y, alpha, 5, weights=X.carb, **options).coef(0.3, exact=True)
    assert_allclose(weighted, glmnet(X.loc[rows], Y[rows], alpha, 0.3, **options).coef(), atol=1e-8)
