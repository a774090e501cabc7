"""Kinds of mistake are named for a question whose author has listed none of them."""

import json

import numpy as np
import pandas as pd
import pytest

from helpers.checks import CheckFailed
from helpers.checks.diagnosis.comparison import results_text
from helpers.checks.diagnosis.relations import relations
from helpers.checks.examples import try_examples
from helpers.checks.executed_code import student_code
from helpers.questions.functions import Function
from helpers.questions.inputs import table
from helpers.questions.values import Labels, Numbers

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
MISTAKES = {
    "input_changed": "X /= unit\nreturn X.mean(axis=0), X.std(axis=0, ddof=1)",
    "global_used": "return X.mean(axis=0) / metre, X.std(axis=0, ddof=1) / metre",
    "argument_ignored": "return X.mean(axis=0) / 100, X.std(axis=0, ddof=1) / 100",
    "wrong_order": f"return {SPREADS}, {MEANS}",
    "printed_not_returned": f"print({MEANS}, {SPREADS})",
    "wrong_shape": f"return X.mean(axis=1) / unit, {SPREADS}",
    "divisor": f"return {MEANS}, X.std(axis=0) / unit",
    "square": f"return {MEANS}, X.var(axis=0, ddof=1) / unit**2",
}
each_check = pytest.mark.parametrize(
    "check", [summary.check, lambda answer: try_examples(RECORD, answer)], ids=["hidden", "visible"]
)


def told(source, name, check):
    """The failure of this check on what the source calls `name`, or None."""
    variables = {"np": np, "pd": pd, "metre": 100}
    exec(source, variables)
    with student_code(["import numpy as np, pandas as pd\nmetre = 100", source]):
        try:
            check(variables[name])
        except CheckFailed as failure:
            return failure
    return None


def function(body):
    return "def summary(X, unit):\n    " + body.replace("\n", "\n    ")


@each_check
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named_before_and_after_hand_in(mistake, check):
    assert told(function(MISTAKES[mistake]), "summary", check).mistake == mistake


@pytest.mark.parametrize(
    "container", ["[{}, {}]", "np.array([{}, {}])", "pd.Series([{}, {}])", "dict(spreads={1}, means={0})"]
)
def test_any_container_holds_the_results(container):
    assert told(function("return " + container.format(MEANS, SPREADS)), "summary", summary.check) is None


@pytest.mark.parametrize("body", [f"return {MEANS}, X.std(axis=0) / unit", f"return {MEANS}"])
def test_a_part_is_marked_alone(body):
    assert told(function(body), "summary", lambda answer: summary.check(answer, "means")) is None
    assert told(function(body), "summary", lambda answer: summary.check(answer, "spreads"))


@each_check
def test_without_an_explanation_the_smallest_failing_example_is_shown_and_no_cause(check):
    failure = told(function(f"return {MEANS}, {SPREADS} + (len(X) > 5) * X[0] ** 0.3"), "summary", check)
    assert (failure.mistake, failure.sentence) == ("", "Your result for the spreads is not right on a public example.")
    lines = failure.example.splitlines()
    assert lines[:2] == ["Example: 7 rows", "X ="] and lines[9].startswith("unit = ")
    assert lines[11].split() == ["your", "spreads", "|", "right", "spreads"] and failure.example.count("←") == 3
    assert failure.example in "\n".join(failure._render_traceback_())


@each_check
def test_a_variable_of_the_notebook_is_pointed_out_but_not_called_the_cause(check):
    failure = told(function(f"return {MEANS}, X.std(axis=0, ddof=1) / metre"), "summary", check)
    assert failure.mistake == "" and "reads `metre` from the notebook" in failure.sentence


def test_the_record_holds_no_code_and_no_hidden_input():
    text = json.dumps(RECORD)
    assert "ddof" not in text and not any(f"{X[0, 0]:.5f}"[:-1] in text for X, _ in summary.cases.values())


@pytest.mark.parametrize(
    ("right", "typed", "mistake"),
    [
        (19 / 21, "12 + 7 / 21", ""),
        (0.7347, "73.47", "percentage"),
        (0.7347, "0.0073", "proportion"),
        (0.7347, "0.004", ""),
        ([34, 18.75, 188], "[34, 17.25, 188]", "one_entry"),
        (2, "3", "off_by_one"),
        (9 / 14, "-3 ** 2 / 14", "wrong_sign"),
        (0.1415, "0.175**2 / (0.175**2 + 0.333**2)", ""),
        (23 / 7.3, "24 / 7.3", ""),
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


def test_a_value_with_no_known_mistake_gets_the_first_step_of_the_working():
    question = Numbers("q", 2.5, "value", see=SEE)
    question.mistake("common", 4, "Common.")
    question.worked("Centre the data.", "The value is 2.5.")
    steps = [told(f"q = {typed}", "q", question.check).first_step for typed in ("7.31", "4", "...")]
    assert steps == ["Centre the data.", "", ""]
    question.worked("The value is 2.5.")
    assert told("q = 7.31", "q", question.check).first_step == ""


@pytest.mark.parametrize("holder", [dict, pd.Series])
def test_labelled_values_are_read_by_their_labels_or_else_in_order(holder):
    question = Numbers("q", [6, 4], "counts", see=SEE, entries=("PCR", "PLS"))
    for right in ({"PCR": 6, "PLS": 4}, {"pls_k": 4, "pcr_k": 6}, {"first": 6, "second": 4}):
        question.check(holder(right))
    with pytest.raises(CheckFailed):
        question.check(holder({"PLS": 6, "PCR": 4}))


def test_a_dict_may_hold_a_tables_columns_or_a_list_of_names():
    Numbers("q", [[1, 4], [2, 5], [3, 6]], "table", see=SEE).check({"a": [1, 2, 3], "b": [4, 5, 6]})
    Labels("q", ["E", "C"], "clouds", see=SEE).check({1: "E", 2: "C"})


@pytest.mark.parametrize(
    ("tip", "answer", "is_own"), [([1.5, 2.5], 17.0, True), ([1.5, 2.5], 54.5, False), ([2.5, 4.5826], 54.5, False)]
)
def test_a_comparison_with_what_follows_from_an_earlier_mistake_says_so(tip, answer, is_own):
    earlier = Numbers("tip", [2.5, 21**0.5], "tip", see=SEE)
    question = Numbers("q", 27.25, "square", see=SEE, follows=(earlier, lambda own: own @ own))
    sentence = told(f"q = {answer}", "q", lambda given: question.check(given, lambda: tip)).sentence
    assert sentence.startswith("For the square you have twice the expected value.")
    assert ("your own `tip`" in sentence) == is_own


def test_a_position_is_told_from_its_name():
    question = Labels("q", "Ohio", "state", see=SEE, among=["Iowa", "Ohio"])
    assert [told(f"q = {place}", "q", question.check).mistake for place in (1, 0)] == ["position", ""]


def test_of_a_large_table_the_rows_around_the_first_wrong_one_are_shown():
    right = np.arange(120.0).reshape(40, 3)
    lines = results_text("table", np.where(right == 61, 0.5, right), right, any_sign=False).splitlines()
    assert [line.split() for line in lines if "←" in line] == [["60", "0.5", "62", "|", "60", "61", "62", "←"]]
    assert lines[-1] == "(rows 16 to 30 of 40)" and len({line.index("|") for line in lines[:-1]}) == 1


@pytest.mark.parametrize("result", [None, "text", [], 1e300, np.ones((2, 2, 2)), np.ones((90, 90)), [1, [2]], [[1.5]]])
@pytest.mark.parametrize("right", [2.5, [1.5, 2], np.eye(9) / 3])
def test_any_result_is_laid_out_in_a_few_lines(result, right):
    text = results_text("result", result, np.array(right), any_sign=True)
    assert "right result" in text and len(text.splitlines()) < 30


def test_a_misspelt_name_is_told_from_another_name():
    question = Labels("q", "North Dakota", "state", see=SEE, among=["North Dakota", "South Dakota"])
    assert [told(f"q = {name!r}", "q", question.check).mistake for name in ("Nort Dakota", "South Dakota")] == [
        "misspelt",
        "",
    ]


def test_a_mistake_too_close_to_the_answer_is_a_failure():
    question = Numbers("q", 0.9696, "R²", see=SEE)
    question.mistake("far", 0.9, "Far.")
    assert question.faults() == []
    question.mistake("near", 0.9702, "Near.")
    assert question.faults() == ["The mistake near lies too close to the right answer."]


def test_public_examples_add_the_kinds_that_the_authors_lack():
    def shares(rng):
        return {"small": (rng.uniform(0, 1),), "large": (rng.uniform(2, 3),), "zero": (0.0,)}

    question = Function("share", cases=shares, see=SEE, examples=lambda: {"small": (1.0,)})(lambda lam: 1 / (1 + lam))
    question.mistake("You squared λ.")(lambda lam: 1 / (1 + lam**2))
    assert sorted(example["kind"] for example in question.record()["examples"]) == ["large", "small", "zero"]
    assert question.faults() == []


def test_a_kind_of_input_that_cannot_be_shown_or_that_nothing_hides_is_a_failure():
    fixed = Function("double", cases=lambda rng: {"two": (2.0,)}, see=SEE)(lambda x: 2 * x)
    assert fixed.faults() == ["Every hidden case is also a public example. Draw some of them at random."]
    sets = Function("size", cases=lambda rng: {"a list": ([rng.random()],), "a set": ({1},)}, see=SEE)(lambda x: len(x))
    assert sets.faults() == ["No public example is of the hidden kind “a set”."]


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
    assert told("q = [0.1111, 0.9371]", "q", question.check).mistake == "other"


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
    assert [each.name for each in question.mistakes] == ["common", "apart"] and not question.faults()


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        ("share = (6^2) / 49", "caret"),
        ("top = 6^2 + 1\nshare = top / 49", "caret"),
        ("unused = 6^2\nshare = 0.1234", ""),
        ("share = sum(np.array([True, False]) ^ True) / 7.3", ""),
        ("share = (38^2) / 49", None),  # It is right by chance, and keeps its point.
    ],
)
def test_a_caret_is_named_only_in_the_working_of_a_wrong_value(source, mistake):
    failure = told(source, "share", Numbers("share", 36 / 49, "proportion", see=SEE).check)
    assert (failure and (failure.mistake or "")) == mistake
