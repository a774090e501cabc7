"""Units 8 and 9: close wrong answers are refused, and the model answers' figures are what the data give."""

import numpy as np
import pytest

from helpers import cv_glmnet, fill_gaps, pcr, plsr, prcomp
from helpers.datasets import load_gasoline, load_un98
from tests.units.local_run import local_run


def model_answer(assignment):
    return [template.model for template in local_run(assignment).problem_set.templates if template.role == "written"][
        -1
    ]


@pytest.mark.parametrize(
    ("assignment", "name", "typed", "lost"),
    [
        ("ps9-messy-data", "share_without", "0.87772", False),
        ("ps9-messy-data", "share_without", "0.87775", True),
        ("ps9-messy-data", "share_without", "0.878", True),
        ("ps8-spectra", "final_rmsep", "0.2763", False),
        ("ps8-spectra", "final_rmsep", "0.276", True),
        ("ps8-spectra", "final_rmsep", "0.2769", True),
    ],
)
def test_an_answer_needs_the_decimals_that_tell_it_from_a_wrong_route(assignment, name, typed, lost):
    assert bool(local_run(assignment).failures({name: f"{name} = {typed}"})) == lost


def test_standardising_before_the_row_is_dropped_is_named():
    answer = "share_without = prcomp(((people - people.mean()) / people.std()).drop(11)).explvar()['PC1'] / 100"
    failures = local_run("ps9-messy-data").failures({"share_without": answer})
    assert [failure.mistake for failure in failures.values()] == ["standardised_first"]


def errors_on_the_test_set(gasoline):
    train, test, foldid = gasoline[:40], gasoline[40:], np.arange(40) % 5
    segments = [np.flatnonzero(foldid == fold) for fold in range(5)]
    grid = np.geomspace(10, 0.0001, 11)
    ridge = cv_glmnet(train.drop(columns="octane"), train["octane"], alpha=0, lambdas=grid, foldid=foldid)
    predicted = {"ridge": ridge.predict(test, "lambda.min")}
    for name, method in [("PLS", plsr), ("PCR", pcr)]:
        fit = method("octane ~ .", train, ncomp=10, scale=True, validation="CV", segments=segments)
        predicted[name] = fit.predict(test, fit.rmsep().loc["CV"].idxmin())
    return {name: each - test["octane"] for name, each in predicted.items()}


def test_the_advice_compares_the_instruments_method_by_method():
    gasoline, text = load_gasoline(), model_answer("ps8-spectra").replace("−", "-")
    cheap, full = errors_on_the_test_set(gasoline.loc[:, :"nm1300"]), errors_on_the_test_set(gasoline)
    for name in cheap:
        first, second = (np.sqrt(np.mean(errors[name] ** 2)) for errors in (cheap, full))
        assert f"{first:.2f} and {second:.2f} for {name}" in text
    for name in ["ridge", "PLS"]:
        gaps = cheap["ridge"] ** 2 - full[name] ** 2
        assert f"{gaps.mean():.3f} and {gaps.sem():.3f}" in text


def test_the_report_counts_gaps_and_shares_in_the_rows_that_it_keeps():
    skewed = ["GDPperCapita", "infantMortality"]
    others = ["tfr", "contraception", "lifeMale", "lifeFemale", "illiteracyFemale", "economicActivityFemale"]
    world, text = load_un98(), model_answer("ps9-messy-data")
    table = world[others].join(np.log(world[skewed])).dropna(thresh=4)
    gaps = table.isna().sum()
    assert f"leaves {len(table)}." in text
    assert f"lacks {gaps['contraception']} values, illiteracy {gaps['illiteracyFemale']} " in text
    imputed = prcomp(fill_gaps(table, k=2, scale=True, shrink=True), scale=True)
    assert f"PC1 explains {imputed.explvar()['PC1']:.0f}%" in text
    assert f"give PC1 {np.linalg.eigvalsh(table.corr()).max() / 8:.0%}" in text
    assert f"complete rows give {prcomp(table.dropna(), scale=True).explvar()['PC1']:.0f}%" in text
