"""The verdicts of units 5 to 7 follow from the data, and do not rest on the seed that a lecture shows."""

import numpy as np
import pandas as pd
import pytest

from helpers import cv_glmnet, cvsegments, pcr, select_ncomp
from helpers.course.assignment.source import read_source
from helpers.datasets import load_bodyfat, load_gasoline, load_longley
from tests.units.local_run import COURSE


def model_answer(assignment, cell_id):
    return next(cell.source for cell in read_source(COURSE, assignment).cells if cell.id == cell_id).replace("−", "-")


@pytest.mark.parametrize("seed", range(2, 7))
def test_no_method_clearly_beats_least_squares_on_body_fat(seed):
    data, folds = load_bodyfat(short_names=True), cvsegments(20, 10, seed=seed)

    def squares(formula, k, scale=False):
        return pcr(formula, data, scale=scale, validation="CV", segments=folds).cv_residuals()[k] ** 2

    rivals = [squares("bodyfat ~ thigh", 1), squares("bodyfat ~ .", 1)]
    rivals += [squares("bodyfat ~ .", k, scale=True) for k in (1, 2)]
    for rival in rivals:
        gaps = rival - squares("bodyfat ~ .", 3)
        assert abs(gaps.mean()) < 2 * gaps.sem()


@pytest.mark.parametrize("scale", [False, True])
def test_pcr_has_under_half_the_error_of_any_one_wavelength(scale):
    gasoline = load_gasoline()
    octane = gasoline["octane"]
    best_r_squared = gasoline.drop(columns="octane").corrwith(octane).pow(2).max()
    best_training_error = octane.std(ddof=0) * np.sqrt(1 - best_r_squared)
    fit = pcr("octane ~ .", gasoline, ncomp=4, scale=scale, validation="CV", seed=2)
    assert fit.rmsep().loc["CV", 4] < best_training_error / 2


def test_the_model_answer_on_longley_s_folds_gives_what_the_data_give():
    def fit(formula="Employed ~ .", **folds):
        return pcr(formula, load_longley(), scale=True, validation="CV", **folds)

    blocks = np.arange(16).reshape(4, 4)
    random, blocked = [fit(segments=4, seed=seed) for seed in range(1, 21)], fit(segments=blocks)
    assert [select_ncomp(each) for each in random].count(3) == 19 and select_ncomp(blocked) == 5
    assert {select_ncomp(fit(segments=np.array_split(np.arange(16), count))) for count in (2, 3, 5, 8)} == {2, 3}
    errors = pd.Series([each.rmsep().loc["CV", 3] for each in random]).agg(["min", "mean", "max"]).tolist()
    errors += [*blocked.rmsep().loc["CV", [3, 5]], fit("Employed ~ GNP", segments=blocks).rmsep().loc["CV", 1]]
    answer = model_answer("ps6-cross-validation", "explain-longley-spread")
    assert [error for error in errors if f"{error:.2f}" not in answer] == []


def test_the_model_answer_on_longley_s_two_dips_gives_what_the_data_give():
    data = load_longley()
    grid, blocks = 10 ** np.linspace(1, -4, 21), np.arange(16) // 4
    cv = cv_glmnet(data.drop(columns="Employed"), data["Employed"], alpha=0, lambdas=grid, foldid=blocks)
    dips = cv.cvm[(cv.cvm < cv.cvm.shift(1)) & (cv.cvm < cv.cvm.shift(-1))]
    second, first = cv.path.loc[dips.index, "Population"]
    assert first < 0 < second
    answer = model_answer("ps7-ridge", "explain-two-models")
    assert [each for each in [first, second, *dips, dips.index[0]] if f"{each:.2f}" not in answer] == []
