"""The checks of the shipped sets are harmless, say nothing untrue, and agree before and after hand-in."""

import json
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pytest

from helpers.checks import CheckFailed
from helpers.checks.examples import try_examples
from helpers.checks.executed_code import student_code
from helpers.checks.figures.examples import try_figure
from tests.shipped_keys import shipped_key

ps2, ps3, ps6, ps7 = map(shipped_key, ("ps2", "ps3", "ps6", "ps7"))


@cache
def record_of(question):
    return json.loads(json.dumps(question.record()))


def visible(question, answer, part):
    attempt = try_figure if question.kind == "plot" else try_examples
    assert not attempt(record_of(question), answer, part), "The visible check leaves it open."


def hidden(question, answer, part):
    question.check(answer, part)


each_check = pytest.mark.parametrize("check", [visible, hidden])


def failure_of(check, question, source, part=None, **variables):
    variables |= {"np": np, "plt": plt}
    exec(source, variables)
    with student_code(["import numpy as np", source]):
        try:
            check(question, variables[question.name], part)
        except CheckFailed as failure:
            return failure
        finally:
            plt.close("all")
    return None


def calls_allowed(check, question):
    """The hidden test of a wrong function also tries the public examples, to show one."""
    return len(record_of(question)["examples"]) + (len(question.cases) if check is hidden else 0)


@each_check
@pytest.mark.parametrize("size", ["10**2", "10**3"])
def test_a_wrong_function_runs_as_written_and_once_on_each_input(check, size, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = f"""
def variance_along(X, direction):
    total = sum(1 for _ in range({size})) + len(np.random.default_rng(0).normal(size={size}))
    log["calls"].append((X.tobytes(), total))
    np.savez(f"call{{len(log['calls'])}}", X)
    return total + (X @ direction).max()
"""
    log = {"calls": []}
    assert failure_of(check, ps2.variance_along, source, log=log).example
    inputs, totals = zip(*log["calls"], strict=True)
    assert len(inputs) == len(set(inputs)) == len([*tmp_path.iterdir()]) == calls_allowed(check, ps2.variance_along)
    assert set(totals) == {2 * eval(size)}


@each_check
def test_a_wrong_function_leaves_later_answers_the_same_random_numbers_every_time(check):
    source = "def variance_along(X, direction):\n    return rng.normal() + (X @ direction).var()"
    expected = np.random.default_rng(0).normal(size=calls_allowed(check, ps2.variance_along) + 1)[-1]
    for rng in [np.random.default_rng(0) for _ in range(3)]:
        assert failure_of(check, ps2.variance_along, source, rng=rng)
        assert rng.normal() == expected


UNLISTED = {
    "a fixed number of training rows": (
        ps6.cross_validate_pcr,
        """
def cross_validate_pcr(X, y, folds, k):
    residuals = np.zeros(len(y))
    for fold in folds:
        train, response = X[:5], y[:5]
        V = np.linalg.svd(train - train.mean(axis=0))[2][:k].T
        slopes = np.linalg.lstsq((train - train.mean(axis=0)) @ V, response - response.mean(), rcond=None)[0]
        residuals[fold] = y[fold] - response.mean() - (X[fold] - train.mean(axis=0)) @ V @ slopes
    return residuals, np.sqrt(np.mean(residuals**2))
""",
    ),
    "a guard against zero": (
        ps2.variance_along,
        "def variance_along(X, v):\n    return np.var(X @ v / (np.linalg.norm(v) + 1e-3), ddof=1)",
    ),
    "two divisors": (
        ps3.project_rows,
        """
def project_rows(X, loadings, new):
    Z = (new - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    return (Z * X.std(axis=0, ddof=0) ** 0.5) @ loadings
""",
    ),
}


@each_check
@pytest.mark.parametrize("slip", UNLISTED)
def test_a_slip_that_no_key_lists_is_shown_and_given_no_cause(check, slip):
    question, source = UNLISTED[slip]
    failure = failure_of(check, question, source, question.parts[0])
    assert failure.mistake == "" and "←" in failure.example


PCA = """
def principal_components(X, k):
    centred = X - X.mean(axis=0)
    values, vectors = np.linalg.{solver}(centred.T @ centred / (len(X) - 1))
    order = np.argsort(-values.real)[:k]
    return values.real[order], {loadings} * vectors.real[:, order], {scores} * (centred @ vectors.real[:, order])
"""


@each_check
@pytest.mark.parametrize("signs", ["-1", "(-1) ** np.arange(k)"])
def test_scores_must_have_the_signs_of_their_loadings(check, signs):
    def told(loadings, scores, part):
        source = PCA.format(solver="eigh", loadings=loadings, scores=scores)
        return failure_of(check, ps2.principal_components, source, part)

    assert told(signs, signs, None) is None
    assert told(signs, 1, "loadings") is None
    assert told(signs, 1, "scores").mistake == "signs_disagree"


@each_check
def test_loadings_must_be_orthogonal_where_variances_tie(check):
    source = PCA.format(solver="eigh", loadings=1, scores=1).replace(
        "    return",
        "    if np.isclose(values[1], values[2], rtol=1e-9) and len(X) > len(values):\n"
        "        vectors[:, 1] = 0.6 * vectors[:, 1] + 0.8 * vectors[:, 2]\n    return",
    )
    assert "orthogonal" in failure_of(check, ps2.principal_components, source, "loadings").sentence


@each_check
def test_a_function_that_is_wrong_on_wide_tables_only_is_shown_one(check):
    source = """
def pca_by_svd(X, k, scale):
    Y = (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if scale else 1)
    U, d, Vt = np.linalg.svd(Y, full_matrices=False)
    return d[:k] / np.sqrt(max(X.shape) - 1), Vt[:k].T, Y @ Vt[:k].T
"""
    failure = failure_of(check, ps3.pca_by_svd, source, ps3.pca_by_svd.parts[0])
    assert failure.example.startswith("Example: a table with more columns than rows")


@each_check
@pytest.mark.parametrize(("line", "is_drawn"), [("ax.axhline(rmsep.min())", True), ("pass", False)])
def test_sideways_error_bars_are_not_taken_for_the_line(check, line, is_drawn):
    source = f"""
def plot_rmsep(rmsep, se):
    _, ax = plt.subplots(subplot_kw=dict(xlabel="components", ylabel="RMSEP"))
    ax.errorbar(np.arange(len(rmsep)), rmsep, xerr=se)
    {line}
    return ax
"""
    assert failure_of(check, ps6.plot_rmsep, source, "bars").mistake == "bars_sideways"
    failure = failure_of(check, ps6.plot_rmsep, source, "line")
    assert failure is None if is_drawn else failure.sentence.startswith("Your figure has no horizontal line")


@each_check
def test_a_figure_that_looks_like_a_known_mistake_on_one_input_only_is_not_given_its_hint(check):
    source = """
def plot_paths(lambdas, slopes):
    _, ax = plt.subplots()
    for path in slopes.reshape(-1, len(lambdas)):
        ax.semilogx(lambdas, path)
    return ax
"""
    assert failure_of(check, ps7.plot_paths, source, ps7.plot_paths.parts[0]).mistake == ""
