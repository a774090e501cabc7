import sys
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from helpers.checks import Check, CheckFailed, Unanswered, check_answer, check_data
from helpers.checks.executed_code import student_code
from helpers.questions import check_loadings
from helpers.questions.functions import Function
from helpers.questions.inputs import with_a_tie
from helpers.questions.question import HiddenCheck

check = Check(2, "Section")
V = np.array([[0.6, -0.8], [0.8, 0.6]])


def complaint(action):
    try:
        with check:
            action()
    except CheckFailed as failure:
        return str(failure)
    return None


@pytest.mark.parametrize(
    "same",
    [(6, 1), [[6], [1]], pd.Series([6, 1], dtype="Int64"), pd.DataFrame([[6, 1]]), [Fraction(6), 1 + 1e-17j]],
)
def test_any_container_of_the_right_numbers_passes(same):
    assert complaint(lambda: check.close(same, [6, 1], "variances")) is None


@pytest.mark.parametrize(
    ("got", "words"),
    [
        ([5.7, 0.95], "0.95 times the expected values"),
        ([1, 6], "reverse order"),
        ([6**0.5, 1], "square root"),
        ([600, 100], "100 times"),
        ([24, 4], "4 times"),
        ([8.5, 3.5], "shifted"),
        ([6, -1], "wrong sign"),
        ([6, 1, 0], "should be 2 numbers, not 3 numbers"),
        ([6, np.nan], "NaN"),
        ([6, 1j], "complex"),
        (["6", "1"], "needs numbers"),
    ],
)
def test_a_failure_says_how_the_numbers_differ_and_where_to_read(got, words):
    message = complaint(lambda: check.close(got, [6, 1], "variances"))
    assert words in message and message.endswith(" See lecture 2, “Section”.")


def test_a_zero_is_not_a_wrong_sign():
    assert "wrong sign" not in complaint(lambda: check.close([6, 0], [6, 1], "variances"))


@pytest.mark.parametrize("decimals", [1, 2, 4])
def test_a_rounded_result_is_called_rounded(decimals):
    shares = np.array([1, 2, 4]) / 7
    assert "rounded" in complaint(lambda: check.close(shares.round(decimals), shares, "shares"))


def test_a_count_that_equals_a_mistake_on_one_input_does_not_get_its_hint():
    question = Function("count", cases=lambda rng: {"two": (2,), "three": (3,)}, see=(2, "Section"))(lambda n: n)
    question.mistake("You doubled it.")(lambda n: 2 * n)
    assert "You doubled it." in complaint(lambda: question.check(lambda n: n + n))
    assert "You doubled it." not in complaint(lambda: question.check(lambda n: n * n))


@pytest.mark.parametrize("typed", ["ECA", "e c a", "E, C, A", ("E", "c", "A")])
def test_a_row_of_letters_may_be_typed_in_any_usual_way(typed):
    assert check.labels(typed, "clouds", 3) == ["e", "c", "a"]


def test_a_name_of_two_words_stays_one_name():
    assert check.labels("North Dakota", "state") == ["north dakota"]


def test_a_hidden_check_keeps_the_expected_value_to_itself():
    assert "4.25" in complaint(lambda: check.close(1, 4.25, "score"))
    assert "4.25" not in complaint(lambda: HiddenCheck(2, "Section").close(1, 4.25, "score"))


def test_a_column_may_flip_but_not_one_element():
    assert complaint(lambda: check.close(V * [1, -1], V, "loadings", signs=True)) is None
    assert "wrong sign" in complaint(lambda: check.close(abs(V), V, "loadings", signs=True))


@pytest.mark.parametrize("seed", range(10))
def test_loadings_may_turn_only_where_variances_tie(seed):
    S = np.cov(with_a_tie(np.random.default_rng(seed)).T)
    tied, untied = (np.linalg.eigh(S)[1][:, ::-1].copy() for _ in range(2))
    tied[:, 1:3], untied[:, :2] = tied[:, 1:3] @ V, untied[:, :2] @ V
    assert complaint(lambda: check_loadings(check, tied, S, 4)) is None
    assert "not eigenvectors" in complaint(lambda: check_loadings(check, untied, S, 4))


@pytest.mark.parametrize("gap", [..., [6, ...]])
def test_unanswered_says_just_that(gap):
    assert complaint(lambda: check.numbers(gap, "variances")) == "Not answered."
    assert Unanswered()._render_traceback_() == ["✗ Not answered."]


def test_a_missing_return_is_told_from_an_empty_function():
    def answer():
        pass

    with student_code(["def answer():\n    'Docstring.'"]):
        assert complaint(lambda: check.call(answer)) == "Not answered."
    with student_code(["def answer():\n    x = 1"]):
        assert "`return` missing" in complaint(lambda: check.call(answer))


def test_a_call_keeps_its_noise_and_its_changes_to_itself(capsys):
    def noisy(values):
        warnings.warn("careful", stacklevel=1)
        print("debugging", file=sys.stderr)
        values[0] = 9
        return values

    given = [1]
    assert (check.call(noisy, given), given, capsys.readouterr().err) == ([9], [1], "")
    assert "stopped with SystemExit" in complaint(lambda: check.call(sys.exit))


@pytest.mark.parametrize("typed", ["b", " B ", "(b)", "b.", ["b"]])
def test_a_letter_may_be_typed_in_any_usual_way(typed):
    assert check.choice(typed, "abcd") == "b"


@pytest.mark.parametrize("typed", ["ab", ["a", "b"], "e", 2, "abcd"])
def test_hedging_is_not_a_choice(typed):
    assert "one of the letters" in complaint(lambda: check.choice(typed, "abcd"))


def test_a_check_from_another_notebook_gets_a_sentence_and_no_traceback(monkeypatch):
    monkeypatch.setattr(check_data, "_packed", check_data.CheckData("ps1").pack())
    with pytest.raises(CheckFailed, match="has no question `score_a`"):
        check_answer("score_a")


def test_an_array_of_one_element_counts_as_a_number_in_a_list():
    assert Check(1, "Means").numbers([1.5, np.array([[2.0]])], "means", (2,)).tolist() == [1.5, 2]


@pytest.mark.parametrize(("answer", "count"), [("", 1), ("...", 1), (["length", " "], 2)])
def test_empty_quotes_are_no_name(answer, count):
    with pytest.raises(Unanswered):
        Check(1, "Means").labels(answer, "variables", count)
