"""Every call that record.R made in R gives the same numbers, and the same printed text, here."""

import numpy as np

import helpers
from tests.stats.recorded import assert_close, assert_prints, cases
from tests.stats.tables import read, split


@cases("cvsegments")
def test_segments(case):
    assert [list(rows) for rows in helpers.cvsegments(**case["args"])[:4]] == case["expect"]["first"]


@cases("prcomp")
def test_prcomp(case):
    x, expect = split(case["data"])[0], case["expect"]
    fit = helpers.prcomp(x, **case["args"])
    assert_close(fit.sdev, expect["sdev"])
    assert_close(fit.rotation, expect["rotation"])
    assert_close(fit.predict(x.head(3) * 1.1), expect["predict"])
    assert_prints(fit.summary(), expect["summary"])
    if "print" in expect:
        assert_prints(fit, expect["print"])


@cases("vif")
def test_vif(case):
    assert_close(helpers.vif(split(case["data"])[0]), case["expect"]["vif"])


@cases("lm")
def test_lm(case):
    data, expect = read(case["data"]), case["expect"]
    data.index += 1  # R prints row names with the residuals of a small fit
    fit = helpers.lm(case["args"]["formula"], data)
    assert list(fit.coef().index) == expect["names"]
    assert_close(fit.summary().coefficients, expect["coefficients"], 1e-6)
    assert_close(fit.summary().sigma, expect["sigma"])
    assert_close(fit.predict(data.iloc[[4, 0]]), expect["predict"])
    assert_prints(fit, expect["print"])
    assert_prints(fit.summary(), expect["summary"])


@cases("pcr", "plsr")
def test_pcr_and_plsr(case):
    data, expect = read(case["data"]), case["expect"]
    fit = getattr(helpers, case["call"])(data=data, **case["args"])
    scores = fit.scores.iloc[:3, :2].to_numpy()
    if case["call"] == "pcr":  # R's signs are arbitrary
        scores = scores * np.sign((scores * expect["scores"]).sum(axis=0))
    assert_close(scores, expect["scores"])
    assert_close(fit.coef(2), expect["coef"])
    assert_close(fit.rmsep(), expect["rmsep"])
    assert_close(fit.explvar(), expect["explvar"])
    assert_close(fit.predict(data.iloc[[4, 0]], 2), expect["predict"])
    assert helpers.select_ncomp(fit) == expect["onesigma"]
    test = {"method": "randomization", "nperm": 99, "seed": case["args"]["seed"]}
    levels = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4)
    assert [helpers.select_ncomp(fit, alpha=level, **test) for level in levels] == expect["randomization"]
    assert_prints(fit.summary(), expect["summary"])


@cases("glmnet", "cv_glmnet")
def test_glmnet(case):
    (x, y), expect = split(case["data"]), case["expect"]
    fit = getattr(helpers, case["call"])(x, y, **case["args"])
    tolerance = 1e-7 if case["args"]["thresh"] else 1e-5  # R only approaches the exact solution
    assert_close(fit.lambdas, expect["lambdas"])
    assert_close(fit.coef(expect["between"]), expect["coef"], tolerance)
    assert_close(fit.predict(x.iloc[[4, 0]], expect["between"]), expect["predict"], tolerance)
    if case["call"] == "cv_glmnet":
        assert_close(fit.cvm, expect["cvm"], tolerance)
        assert_close(fit.cvsd, expect["cvsd"], tolerance)
        assert_close([fit.lambda_min, fit.lambda_1se], expect["chosen"])
    if "print" in expect:
        assert_prints(fit, expect["print"])
