"""The questions on concepts: their file, their fairness, and each claim that can be computed."""

import re
import shutil
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import t as student_t
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler
from statsmodels.api import OLS
from statsmodels.multivariate.pca import PCA as StatsmodelsPCA

from helpers import cv_glmnet, fill_gaps, glmnet, lm, pcr, prcomp, vif
from helpers.course import cli
from helpers.course.assignment.concepts import CONCEPTS_FILE, read_concepts
from helpers.course.assignment.delivered import parts_of
from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.new_class import copy_template
from helpers.course.release.practice import faults_in_practice
from helpers.course.shipped import template
from helpers.course.store.state import read_state, write_state
from helpers.datasets import cloud, load_bodyfat, load_iris

SOURCE = template() / "source"
CONCEPTS = [concept for folder in sorted((SOURCE / "practice").iterdir()) for concept in read_concepts(folder)]
ONE = "## A title\n\nUp or down?\n\n- [x] Up.\n  It rises.\n- [ ] Down.\n  It does not\n  fall.\n\nSee: Leakage\n"


def read(tmp_path, content):
    (folder := tmp_path / "06-mine").mkdir(exist_ok=True)
    (folder / CONCEPTS_FILE).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_concepts(folder)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + ONE,
        ONE.replace("\n", "\r\n"),
        ONE.replace(" ", "\xa0"),
        ONE.replace("\n", "  \n") + "\n\n",
        ONE.replace("- [x]", "* [X]").replace("\n- [ ]", "\n\n* [ ]").replace("\n  ", "\n\t"),
        "# Unit 6\n\nSome notes.\n\n" + ONE.replace("See: ", "see: Lecture 6, "),
    ],
)
def test_the_file_may_be_saved_in_any_usual_way(tmp_path, saved):
    [clean] = read(tmp_path, ONE)
    assert (clean.name, clean.prompt, clean.see) == ("concept_a_title", "Up or down?", (6, "Leakage"))
    assert clean.asked()[1].mistakes[0].hint == "It does not fall."
    assert read(tmp_path, saved) == [clean]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (ONE.replace("[x]", "[ ]"), "one option"),
        (ONE.replace("[ ]", "[x]"), "one option"),
        (ONE.replace("  It rises.\n", ""), "an explanation"),
        (ONE.replace("See: Leakage", ""), "must end with"),
        (ONE + ONE, "title of its own"),
        (ONE.replace("##", "###"), "starts with a heading"),
        (ONE + ONE.replace("## A", "### Another"), "one option"),
        (ONE.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, saved, cause):
    with pytest.raises(CourseError, match=cause):
        read(tmp_path, saved)


def test_neither_length_nor_place_gives_the_right_option_away():
    """Guessing the longest, the shortest or one letter earns about the quarter that chance does."""
    for pick in (max, min):
        earned = 0
        for concept in CONCEPTS:
            length = pick(len(option.text) for option in concept.options)
            earned += np.mean([option.is_right for option in concept.options if len(option.text) == length])
        assert 0.15 < earned / len(CONCEPTS) < 0.33
    assert max(Counter(concept.asked()[1].right for concept in CONCEPTS).values()) < 0.3 * len(CONCEPTS)


def test_likeness_to_the_other_options_does_not_give_the_right_one_away():
    """If each wrong option is the right one with one change, the right one is the most like the others."""

    def phrases(text):
        words = re.findall(r"[\w.]+(?<!\.)", text.lower())
        return {*words, *pairwise(words)}

    for pick in (max, min):
        earned = 0
        for concept in CONCEPTS:
            options = [phrases(option.text) for option in concept.options]
            likeness = np.round([sum(len(one & other) / len(one | other) for other in options) for one in options], 6)
            earned += np.array([option.is_right for option in concept.options])[likeness == pick(likeness)].mean()
        assert earned / len(CONCEPTS) < 0.33


def test_no_option_stands_in_a_graded_key_or_in_the_exam():
    graded = " ".join(path.read_text("utf-8") for path in SOURCE.glob("*/key/*.py"))
    texts = [option.text for concept in CONCEPTS for option in concept.options if len(option.text.split()) > 5]
    assert len(texts) > 100 and not [text for text in texts if text in graded]


@pytest.mark.slow
def test_every_units_practice_is_proved():
    course = Course(template())
    for name in course.assignments():
        assert list(faults_in_practice(course, read_problem_set(course, name), 3)) == []


@pytest.mark.slow
def test_a_class_gets_the_questions_by_update_and_keeps_its_edits(tmp_path, capsys):
    course = copy_template(tmp_path / "class", "class")
    assert "practice/08-spectra" in read_state(course, "delivered")
    path = course.source / "practice/08-spectra" / CONCEPTS_FILE
    path.write_text(path.read_text("utf-8").replace("See: The lasso", "See: The noose"), "utf-8")
    faults = list(faults_in_practice(course, read_problem_set(course, "ps8-spectra"), 1))
    assert faults == ["concept_an_amount_or_a_share: lecture 8 has no section “The noose”"]
    shutil.rmtree(course.source / "practice/09-messy-data")
    with course.gradebook() as book:  # As in a class that was made before there were such questions.
        write_state(book.db.connection(), "delivered", {"practice/09-messy-data": ""})
        book.db.commit()
    assert cli.run(["update"], course.root) == 0
    assert "Added: practice/09-messy-data" in capsys.readouterr().out
    assert parts_of(course.source)["practice/09-messy-data"] == parts_of(SOURCE)["practice/09-messy-data"]
    assert "The noose" in path.read_text("utf-8")


def right(title):
    [text] = [option.text for each in CONCEPTS if each.title == title for option in each.options if option.is_right]
    return text


def numbers(title):
    return [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", right(title))]


def correlated(r, n=200, **options):
    return cloud([[1, r], [r, 1]], n=n, **options)


def test_the_claims_of_unit_1():
    S = [[1, 0.98, 0], [0.98, 1, 0], [0, 0, 1]]
    small, large = (cloud(S, n=n).eval("y = X1 + X2 + X3").drop(columns="X3") for n in (100, 400))
    fit, bigger, alone = lm("y ~ .", small), lm("y ~ .", large), lm("y ~ X1", small)
    assert [*vif(lm("y ~ .", small.eval("y = y + 9 * X1")))] == approx([*vif(fit)]) == [*vif(bigger)]
    assert bigger.bse["X1"] / fit.bse["X1"] == approx(0.5, abs=0.01)
    assert alone.params["X1"] == approx(numbers("One of two twins")[0], abs=0.03)
    assert alone.rsquared == approx(fit.rsquared, abs=0.01) and approx(0.04, abs=0.001) == 1 - 0.98**2
    in_cm = small * [100, 1, 1]
    assert in_cm.cov().iloc[0, 1] == approx(numbers("Metres to centimetres")[0] * small.cov().iloc[0, 1])
    assert in_cm.corr().iloc[0, 1] == approx(0.98)


def test_the_claims_of_unit_2():
    assert numbers("No covariance") == approx([*prcomp(cloud(np.diag([3, 4]))).rotation["PC1"]])
    assert np.square([[0.6, 0.8], [0.5**0.5] * 2]) @ [3, 4] == approx([3.64, 3.5])
    low, high = numbers("How large is PC1")
    assert low < np.linalg.eigvalsh([[5, -0.5 * 15**0.5], [-0.5 * 15**0.5, 3]])[1] < high
    products = np.array([numbers("The second direction"), [0.96, 0.28], [0.28, -0.96]]) @ [0.28, 0.96]
    assert products == approx([0, 0.54, -0.84], abs=0.005)
    scores = prcomp(cloud([[10, 6], [6, 10]])).x
    assert numbers("Covariance of the scores") == approx([*np.cov(scores.T).ravel()], abs=1e-9)


def test_the_claims_of_unit_3():
    first = np.linalg.svd(cloud(np.diag([1, 25]), mean=[1000, 10]), full_matrices=False)[2][0]
    assert np.abs(first) == approx(numbers("Without centring"), abs=0.02)
    small, large = (np.linalg.svd(correlated(0.5, n), compute_uv=False) for n in (100, 400))
    assert large / small == approx([2, 2], abs=0.01)
    U = np.linalg.svd(correlated(0.95), full_matrices=False)[0]
    assert np.cov(U.T) * 199 == approx(np.eye(2))
    for sd, loadings in [([20, 2], [1, 0]), ([20, 2000], [0, 1])]:
        assert [*prcomp(correlated(0.6) * sd).rotation["PC1"]] == approx(loadings, abs=0.07)
    flowers = load_iris().drop(columns="Species")
    ours, theirs = prcomp(flowers[:20], scale=True), PCA().fit(StandardScaler().fit_transform(flowers[:20]))
    assert theirs.explained_variance_ == approx(ours.sdev.to_numpy() ** 2 * 20 / 19)
    assert np.abs(theirs.components_.T) == approx(ours.rotation.abs().to_numpy())
    sums = StatsmodelsPCA(flowers).eigenvals
    assert [PCA().fit(flowers).explained_variance_ratio_[0], sums[0] / sums.sum()] == approx([0.92, 0.73], abs=0.005)


def test_the_claims_of_unit_4():
    variances = prcomp(np.random.default_rng(0).normal(size=(5000, 10)), scale=True).sdev ** 2
    assert (variances.cumsum() < 8).sum() + 1 == 8 and (variances > 1).sum() in (4, 5, 6)
    angles = np.linspace(0, 1.5 * np.pi, 200)
    assert prcomp(np.column_stack([np.cos(angles), np.sin(angles)])).explvar()["PC1"] < 70
    X = cloud(np.diag([12, 6, 3, 1]), n=21)
    assert ((X - prcomp(X).reconstruct(2)) ** 2).sum().sum() / 20 == approx(numbers("What is lost")[0])


def test_the_claims_of_unit_5():
    data = cloud([[100, 0, 8], [0, 4, 1], [8, 1, 2]], n=30).set_axis(["z1", "z2", "y"], axis="columns")
    both, second = lm("y ~ .", data), lm("y ~ z2", data)
    assert second.params["z2"] == approx(both.params["z2"]) and second.rsquared < both.rsquared
    assert both.bse["z2"] / both.bse["z1"] == approx(numbers("The less certain slope")[0])
    body = load_bodyfat(short_names=True)
    model = pcr("bodyfat ~ .", body)
    assert [*model.coef(3)] == approx([*lm("bodyfat ~ .", body).params])
    assert model.predict(body.mean().to_frame().T, 1).iloc[0] == approx(body["bodyfat"].mean())


def held_out_gain(rng, predict):
    """On pure noise, a five-fold RMSEP over that of the mean alone."""
    X, y, errors = rng.normal(size=(50, 5000)), rng.normal(size=50), []
    for fold in np.arange(50).reshape(5, 10):
        rows = np.delete(np.arange(50), fold)
        means, mean = X[rows].mean(axis=0), y[rows].mean()
        errors += [*zip(y[fold] - mean - predict(X - means, y - mean, rows, fold), y[fold] - mean, strict=True)]
    return np.divide(*np.linalg.norm(errors, axis=0))


def test_the_claims_of_unit_6():
    def chosen_inside(X, y, rows, fold):
        best = np.argsort(-np.abs(y[rows] @ X[rows]) / X[rows].std(axis=0))[:10]
        return X[fold][:, best] @ np.linalg.lstsq(X[rows][:, best], y[rows])[0]

    rng = np.random.default_rng(0)
    assert np.median([held_out_gain(rng, chosen_inside) for _ in range(9)]) > 1
    assert all(each.mean() < np.sqrt((each**2).mean()) for each in rng.uniform(size=(50, 5)))
    X, y = rng.normal(size=(200, 2, 30, 5)), rng.normal(size=(200, 2, 30, 1))  # Studies, of old and new rows.
    y += X[..., :1]
    small, large = (
        ((y - X[..., :k] @ np.linalg.pinv(X[:, :1, :, :k]) @ y[:, :1]) ** 2).mean((0, 2, 3)) for k in (1, 5)
    )
    assert large[0] < small[0] and large[1] > small[1]
    body = load_bodyfat()
    curves = [pcr("bodyfat ~ .", body, validation="CV", segments=20, seed=seed).rmsep().loc["CV"] for seed in (1, 2)]
    assert [*curves[0]] == approx([*curves[1]])


def test_the_claims_of_unit_7():
    X = correlated(0.8, n=50)
    y = X @ [2, 1] + np.random.default_rng(0).normal(size=50)
    y -= y.mean()
    assert Ridge(alpha=1e12).fit(X, y + 50).predict(X * 5) == approx(numbers("A huge penalty") * 50)
    theirs = OLS(y, X).fit_regularized(alpha=2, L1_wt=0).params
    assert np.linalg.norm(theirs) < 0.6 * np.linalg.norm(Ridge(alpha=2).fit(X, y).coef_)
    fit = cv_glmnet(X, y, alpha=0, seed=1)
    assert fit.lambda_1se > fit.lambda_min


def test_the_claims_of_unit_8():
    def weights_found_once(X, y, rows, fold):
        z = X @ (X.T @ y)
        return z[fold] * (z[rows] @ y[rows]) / (z[rows] @ z[rows])

    assert held_out_gain(np.random.default_rng(0), weights_found_once) < 0.5
    X = correlated(0, n=50) * np.sqrt(50 / 49)
    assert [*glmnet(X, X @ [8, 2], alpha=1, lambdas=1).coef()[1:]] == approx([7, 1])
    assert Ridge(alpha=50).fit(X, X @ [8, 2]).coef_ == approx([4, 1])
    low, high = student_t.interval(0.95, 19, loc=0.01, scale=0.02)
    assert numbers("Half a standard error") == approx([high, -low], abs=0.005)


def test_the_claims_of_unit_9():
    fit = prcomp(correlated(0.99) * 5)
    day = fit.distances(1, new=pd.DataFrame([[4, -4]], columns=["X", "Y"])).iloc[0] / fit.limits(1, level=0.99)
    assert day["T2"] < 0.01 and day["Q"] > 10
    spoiled = correlated(0.8, n=40)
    spoiled.iloc[:8] += [40, -40]
    assert prcomp(spoiled).distances(1)["Q"][:8].max() < 20
    full = correlated(0.7, n=600)
    gaps = full.assign(Y=full["Y"].mask(full.index % 3 == 0))
    means = gaps.fillna(gaps.mean())
    assert means["Y"].std() < 0.9 and means.corr().iloc[0, 1] < 0.62
    assert 0.75 < fill_gaps(gaps, 1).corr().iloc[0, 1] < 0.9
    ordinary = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 3)) * [2, 1, 1])
    core = prcomp(ordinary.loc[((ordinary - ordinary.median()) ** 2).sum(axis=1).nsmallest(1500).index])
    ratios = core.distances(1, new=ordinary)["Q"] / core.limits(1, level=0.99)["Q"]
    assert (ratios > 1).mean() > 0.015 and ratios.max() < 5
