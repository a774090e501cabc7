"""A table that was read with the wrong settings is refused, with the cause."""

import io

import pandas as pd
import pytest

from helpers import datasets, lm, pcr, prcomp

BODY = datasets.load_bodyfat(short_names=True)
FILE = "y;x;soil\n1,5;2,25;2\n2,5;3;0\n3,1;7,5;1\n4,2;8,5;0\n"


@pytest.mark.parametrize("fit", [prcomp, lambda table: lm("y ~ .", table)])
def test_decimal_commas_are_named(fit):
    with pytest.raises(ValueError, match='decimal=","'):
        fit(pd.read_csv(io.StringIO(FILE), sep=";"))


def test_a_predictor_with_decimal_commas_does_not_become_dummies():
    with pytest.raises(ValueError, match='decimal=","'):
        lm("soil ~ x", pd.read_csv(io.StringIO(FILE), sep=";"))


@pytest.mark.parametrize("fit", [prcomp, lambda table: pcr("bodyfat ~ .", table)])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BODY.to_csv(index=False, sep=";"), "sep=';'"),
        (BODY.to_csv(index=False, sep=";", decimal=","), "sep=';'"),
        (BODY.to_csv(index=False, sep="\t"), r"sep='\\t'"),
        (BODY.to_csv(index=False).replace("19.5", "?"), r"na_values=\['\?'\]"),
        (BODY.to_csv(index=False).replace("19.5", "19.5 mm"), "also '19.5 mm'"),
        (BODY.assign(grade=[1, 2, 3, "#DIV/0!"] * 5).to_csv(index=False), "also '#DIV/0!'"),
        (BODY.assign(thigh=(100 * BODY.thigh).map("{:,.2f}".format)).to_csv(index=False), 'thousands=","'),
    ],
    ids=["semicolons", "semicolons and commas", "tabs", "gap", "unit", "error", "thousands"],
)
def test_numbers_that_were_read_as_text_are_never_fitted(fit, text, message):
    with pytest.raises(ValueError, match=message):
        fit(pd.read_csv(io.StringIO(text)))


def test_the_rows_names_do_not_become_dummies():
    states = datasets.load_usarrests().reset_index()
    with pytest.raises(ValueError, match=r"set_index\('State'\)"):
        pcr("Murder ~ .", states)
    assert len(pcr("Murder ~ . - State", states).coef()) == 4


def test_groups_may_have_numbers_for_names():
    data = BODY.assign(children=["0", "1", "2", "3+"] * 5, ward=["1", "2", "3", "?"] * 5)
    assert len(lm("bodyfat ~ children", data).coef()) == 4
    assert len(lm("bodyfat ~ factor(ward)", data).coef()) == 4
    assert len(lm("bodyfat ~ ward", data.astype({"ward": "category"})).coef()) == 4
