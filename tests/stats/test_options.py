"""Formulas of every kind, weights, intervals, test sets and glmnet's options give what record_options.R got from R."""

import numpy as np
import pytest

import helpers
from tests.stats.recorded import assert_close, assert_prints, cases
from tests.stats.tables import read, split

FILE = "options.jsonl"


def unspelt(name):
    """A coefficient's name, less the documented differences: the order within an interaction, and TRUE."""
    return sorted(name.replace("TRUE", "").replace("True", "").split(":"))


@cases("lm", file=FILE)
@pytest.mark.filterwarnings("ignore:.*(adds nothing|Without an intercept)")
def test_lm(case):
    data, expect = read(case["data"]), case["expect"]
    fit, new = helpers.lm(data=data, **case["args"]), data.iloc[[6, 0]]
    assert list(map(unspelt, fit.coef().index)) == list(map(unspelt, expect["names"]))
    assert_close(fit.summary().coefficients, expect["coefficients"], 1e-6)
    assert_close([fit.AIC(), fit.BIC()], expect["criteria"])
    assert [fit.rsquared, fit.rsquared_adj] == pytest.approx(expect["r_squared"])
    assert_close(fit.predict(new, interval="confidence", level=0.9), expect["confidence"])
    assert_close(fit.predict(new, interval="prediction", weights=[1, 3]), expect["prediction"])
    if "vif" in expect:
        assert_close(helpers.vif(fit), expect["vif"])
    if "summary" in expect:
        assert_prints(fit.summary(), expect["summary"])


@pytest.mark.parametrize(("thresh", "in_r"), [(1e-7, 1.158527), (None, 0.01332024)])
def test_stopping_early_can_choose_another_lambda_as_the_docs_say(thresh, in_r):
    """R's figures are at its default thresh, and at 1e-20."""
    data = read("longley")
    fit = helpers.cv_glmnet(data.drop(columns="GNP.deflator"), data["GNP.deflator"], alpha=0.5, seed=1, thresh=thresh)
    assert fit.lambda_1se == pytest.approx(in_r, rel=1e-6)


@cases("pcr", "plsr", file=FILE)
def test_rmsep_on_a_test_set(case):
    data = read(case["data"])
    test = np.arange(len(data)) % 4 == 3
    fit = getattr(helpers, case["call"])(data=data[~test], **case["args"])
    assert_close(fit.rmsep(data[test]).loc["test"], case["expect"]["rmsep"])


@cases("cv_glmnet", file=FILE)
def test_glmnet(case):
    args, expect = case["args"], case["expect"]
    if "penalty_factor" in args:
        args = args | {"penalty_factor": list(map(float, args["penalty_factor"]))}  # JSON has infinity as text
    fit, some = helpers.cv_glmnet(*split(case["data"]), seed=1, **args), expect["positions"]
    assert len(fit.lambdas) == expect["count"]
    assert_close(fit.lambdas[some], expect["lambdas"])
    assert_close(fit.coef(fit.lambdas[some]), expect["coef"], 1e-4)  # R only approaches the exact solution
    assert_close(fit.cvm.iloc[some], expect["cvm"], 1e-5)
    assert_close(fit.cvsd.iloc[some], expect["cvsd"], 1e-5)
    assert_close([fit.lambda_min, fit.lambda_1se], expect["chosen"])
