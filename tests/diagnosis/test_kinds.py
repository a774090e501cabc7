"""Kinds of slip are named for a question whose author has listed none of them."""

import json

import numpy as np
import pandas as pd
import pytest

from helpers.checks import CheckFailed
from helpers.checks.examples import try_examples
from helpers.checks.history import student_code
from helpers.checks.relations import relations
from helpers.reference.functions import Function
from helpers.reference.inputs import table
from helpers.reference.values import Labels, Numbers

SEE = (1, "Section")


def cases(rng):
    return {
        f"{rows} rows": (table(rng, rows, columns), rng.uniform(2, 5)) for rows, columns in [(5, 2), (7, 3), (9, 4)]
    }


@Function(("means", "spreads"), cases=cases, see=SEE, keeps_inputs=True)
def summary(X, unit):
    variances = X.var(axis=0, ddof=1)
    return X.mean(axis=0) / unit, np.sqrt(variances) / unit


RECORD = json.loads(json.dumps(summary.record()))
MEANS, SPREADS = "X.mean(axis=0) / unit", "X.std(axis=0, ddof=1) / unit"
SLIPS = {
    "input_changed": "X /= unit\nreturn X.mean(axis=0), X.std(axis=0, ddof=1)",
    "global_used": f"return {MEANS}, X.std(axis=0, ddof=1) / metre",
    "argument_ignored": "return X.mean(axis=0) / 100, X.std(axis=0, ddof=1) / 100",
    "wrong_order": f"return {SPREADS}, {MEANS}",
    "printed_not_returned": f"print({MEANS}, {SPREADS})",
    "wrong_axis": f"return X.mean(axis=1) / unit, {SPREADS}",
    "divisor": f"return {MEANS}, X.std(axis=0) / unit",
    "missing_step": f"return {MEANS}, X.std(axis=0, ddof=1)",
    "summary_too_late": "X = X - X.mean(axis=0)\nreturn " + f"{MEANS}, {SPREADS}",
    "too_early": "means = X.mean(axis=0)\nX = X / unit\nreturn means, X.std(axis=0, ddof=1)",
    "steps_swapped": f"return {MEANS}, np.sqrt((X - X.mean(axis=0)).sum(axis=0) ** 2 / (len(X) - 1)) / unit",
    "not_called": f"return X.mean / unit, {SPREADS}",
    "intermediate": f"return {MEANS}, np.diag(np.cov(X.T))",
    "wrong_axis+divisor": f"return {MEANS}, X.std(axis=1) / unit",
    "reset_in_loop": f"total = 0\nfor row in X:\n    total = row\nreturn total / len(X) / unit, {SPREADS}",
    "boundary": f"total, i = 0, 0\nwhile i < len(X) - 1:\n    total = total + X[i]\n    i += 1\n"
    f"return total / len(X) / unit, {SPREADS}",
}


def told(source, name, check):
    """The failure of this check on what the source calls `name`, or None."""
    variables = {"np": np, "pd": pd, "metre": 100}
    exec(source, variables)
    with student_code(["import numpy as np, pandas as pd", source]):
        try:
            check(variables[name])
        except CheckFailed as failure:
            return failure
    return None


def function(body):
    return "def summary(X, unit):\n    " + body.replace("\n", "\n    ")


@pytest.mark.parametrize(
    "check", [summary.check, lambda answer: try_examples(RECORD, answer)], ids=["hidden", "visible"]
)
@pytest.mark.parametrize("mistake", SLIPS)
def test_a_slip_is_named_before_and_after_hand_in(mistake, check):
    assert told(function(SLIPS[mistake]), "summary", check).mistake == mistake


@pytest.mark.parametrize(
    "container", ["[{}, {}]", "np.array([{}, {}])", "pd.Series([{}, {}])", "dict(spreads={1}, means={0})"]
)
def test_any_container_holds_the_results(container):
    assert told(function("return " + container.format(MEANS, SPREADS)), "summary", summary.check) is None


@pytest.mark.parametrize("body", [f"return {MEANS}, X.std(axis=0) / unit", f"return {MEANS}"])
def test_a_part_is_marked_alone(body):
    assert told(function(body), "summary", lambda answer: summary.check(answer, "means")) is None
    assert told(function(body), "summary", lambda answer: summary.check(answer, "spreads"))


def test_without_an_explanation_an_example_is_shown_and_no_cause():
    failure = told(function(f"return {MEANS}, np.ptp(X, axis=0) ** 0.3"), "summary", summary.check)
    assert failure.mistake == ""
    assert all(words in failure.sentence for words in ("you get `[", "right is `[", "`X = [[", "`unit = "))


def test_the_record_holds_no_code_and_no_hidden_input():
    text = json.dumps(RECORD)
    assert "ddof" not in text and not any(f"{X[0, 0]:.5f}"[:-1] in text for X, _ in summary.cases.values())


@pytest.mark.parametrize(
    ("right", "typed", "mistake"),
    [
        (19 / 21, "12 + 7 / 21", "brackets"),
        (2.8, "5 - 1.84 * 12", "numbers_swapped"),
        (0.7347, "73.47", "percentage"),
        (0.7347, "0.0073", "proportion"),
        (0.7347, "0.004", ""),
        ([34, 18.75, 188], "[34, 17.25, 188]", "one_entry"),
        (2, "3", "off_by_one"),
        (9 / 14, "-3 ** 2 / 14", "brackets"),
        (0.1415, "0.175**2 / (0.175**2 + 0.333**2)", ""),
        (7.8, "np.array([3, 9]) * [0.8, 0.6]", "wrong_operator"),
        (23 / 7.3, "24 / 7.3", "wrong_number"),
        ([[0.6, -0.8], [0.8, 0.6]], "[[3, -4], [8, 6]]", ""),
        ([0.6, 0.8], "[1.5, 2]", "not_unit"),
        ([[1.5, 2.5, 7], [3.5, 4.5, 9]], "[[2.5, 1.5, 7], [4.5, 3.5, 9]]", "wrong_order"),
        ([[1.5, 2.5, 7], [3.5, 4.5, 9]], "[[1.5, 2.5, 9], [3.5, 4.5, 7]]", "numbers_swapped"),
        ([[4, -1.5], [-1.5, 9]], "[[2, -1.5], [-1.5, 3]]", "square_root"),
        (0.7347, "[0.7347, 0.18, 0.08]", "wrong_shape"),
    ],
)
def test_a_value_is_explained_only_with_evidence(right, typed, mistake):
    assert told(f"q = {typed}", "q", Numbers("q", right, "value", see=SEE).check).mistake == mistake


@pytest.mark.parametrize("shape", [(), (1,), (3,), (3, 1), (1, 3), (3, 3), (2, 6), (2, 2, 2)])
def test_unrelated_numbers_of_any_shape_are_given_no_cause(shape):
    rng = np.random.default_rng(len(shape))
    for _ in range(50):
        assert relations(np.array(rng.normal(size=shape)), np.array(rng.normal(size=shape))) == []


def test_code_built_on_an_earlier_slip_is_not_mended_by_luck():
    slopes = Numbers("slopes", [1.6, 1.2], "slopes", see=SEE)
    question = Numbers("q", 6, "intercept", see=SEE, follows=(slopes, lambda own: 50 - own @ [20, 10]))
    own = [0.35, 56 / 30]  # With the second slope twice, the student's line gives 6.
    source = f"slopes = {own}\nq = slopes[0] * 20 + slopes[1] * 10 - 50"
    assert told(source, "q", lambda answer: question.check(answer, lambda: own)).mistake == "wrong_sign"


@pytest.mark.parametrize(
    ("tip", "answer", "is_own"), [([1.5, 2.5], 17.0, True), ([1.5, 2.5], 54.5, False), ([2.5, 4.5826], 54.5, False)]
)
def test_a_comparison_with_what_follows_from_an_earlier_slip_says_so(tip, answer, is_own):
    earlier = Numbers("tip", [2.5, 21**0.5], "tip", see=SEE)
    question = Numbers("q", 27.25, "square", see=SEE, follows=(earlier, lambda own: own @ own))
    sentence = told(f"q = {answer}", "q", lambda given: question.check(given, lambda: tip)).sentence
    assert sentence.startswith("For the square you have twice the expected value.")
    assert ("your own `tip`" in sentence) == is_own


def test_a_position_is_told_from_its_name():
    question = Labels("q", "Ohio", "state", see=SEE, among=["Iowa", "Ohio"])
    assert [told(f"q = {place}", "q", question.check).mistake for place in (1, 0)] == ["position", ""]


def test_of_a_large_table_one_wrong_row_is_shown():
    @Function("doubled", cases=cases, see=SEE, examples=lambda: {"one": (np.arange(18.0).reshape(6, 3), 2.0)})
    def scaled(X, unit):
        return X * unit

    failure = told("def scaled(X, unit):\n    return np.minimum(X * unit, 15.5)", "scaled", scaled.check)
    assert "row 3 of the doubled, counting from 1, you get `[12, 14, 15.5]`; right is `[12, 14, 16]`" in str(failure)


def test_a_misspelt_name_is_told_from_another_name():
    question = Labels("q", "North Dakota", "state", see=SEE, among=["North Dakota", "South Dakota"])
    assert [told(f"q = {name!r}", "q", question.check).mistake for name in ("Nort Dakota", "South Dakota")] == [
        "misspelt",
        "",
    ]


def test_a_mistake_too_close_to_the_answer_is_a_flaw():
    question = Numbers("q", 0.9696, "R²", see=SEE)
    question.mistake("far", 0.9, "Far.")
    assert question.flaws() == []
    question.mistake("near", 0.9702, "Near.")
    assert question.flaws() == ["The mistake near lies too close to the right answer."]


def test_an_example_that_hides_a_mistake_is_a_flaw():
    @Function("share", cases=lambda rng: {"any": (rng.uniform(2, 3),)}, see=SEE, examples=lambda: {"one": (1.0,)})
    def share(lam):
        return 1 / (1 + lam)

    @share.mistake("You squared λ.")
    def squared(lam):
        return 1 / (1 + lam**2)

    assert share.flaws() == ["The public examples cannot tell squared from the right answer."]


def test_nothing_follows_from_a_degenerate_answer():
    variances = Numbers("variances", [12, 7, 2], "variances", see=SEE)
    kept = Numbers("kept", 19 / 21, "share", see=SEE, follows=(variances, lambda own: own[:2].sum() / own.sum()))
    kept.check(18 / 21, lambda: [11, 7, 3])
    with pytest.raises(CheckFailed):
        kept.check(1, lambda: [1, 0, 0])


def test_known_mistakes_may_be_given_as_series():
    question = Numbers("q", [0.3127, 0.5531], "values", see=SEE)
    question.mistake("doubled", pd.Series([0.6254, 1.1062]), "Doubled.")
    question.mistake("other", pd.Series([0.1111, 0.9371]), "Other.")
    assert told("q = [0.2222, 1.8742]", "q", question.check).mistake == "doubled+other"


def test_a_rare_mistake_is_kept_only_where_the_numbers_tell_it_apart():
    question = Numbers("q", 2.5, "value", see=SEE)
    question.mistake("common", 4, "Common.")
    for name, value in {
        "right": 2.5,
        "as_common": 4,
        "endless": np.inf,
        "twin": 7,
        "other_twin": 7,
        "third": 7,
        "apart": 9,
    }.items():
        question.rare_mistake(name, value, name)
    assert [each.name for each in question.mistakes] == ["common", "apart"] and not question.flaws()
