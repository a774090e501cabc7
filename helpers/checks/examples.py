"""The visible checks. They work from a question's record, which holds values and no means of solving it."""

import io
from collections.abc import Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np

from helpers.checks.check import Check
from helpers.checks.diagnosis import Diagnosis, Task
from helpers.checks.failures import CheckFailed, KnownMistake, Unanswered
from helpers.checks.numbers import agree, align_signs, as_numbers, brief
from helpers.checks.outcomes import Outcome, changed_arguments, numbers_in, wrong_count
from helpers.checks.recorded import restore

Record = dict[str, Any]
LARGEST_SHOWN = 12
UNDECIDED = "Whether that costs the points of this part is decided when you hand in."


def read_form(record: Record, answer: Any) -> Any:
    """The answer as an array, a list of names or a letter. Only its form is checked."""
    check = Check(*record["see"])
    with _pointing_to(check):
        if record["kind"] == "choice":
            return check.choice(answer, record["options"])
        if record["kind"] == "labels":
            return check.labels(answer, record["what"], record["count"])
        return check.numbers(answer, record["what"], tuple(record["shape"]))


def try_examples(record: Record, function: Any, part: str | None = None) -> str:
    """Raise CheckFailed if the function, or this part of it, is wrong on the public examples.

    Returns "" if it passes. A part that may be right although the function is not, such as scores that follow from
    wrong loadings, is never refused: then the result is a note, to be shown in place of the tick.
    """
    check, examples = Check(*record["see"]), Examples(record)
    with _pointing_to(check):
        outcomes = examples.outcomes(check, function)
        notes = [examples.verdict(check, function, outcomes, each) for each in ([part] if part else record["results"])]
        note = next(filter(None, notes), "")
        is_first = part in (None, record["results"][0])
        if not note and is_first and (overwriting := examples.overwriting(check, function)):
            if record["keeps_inputs"]:
                raise overwriting
            print(f"⚠ {overwriting} This costs no points here.")
    check.warn_of_outdated_code()
    return note


@contextmanager
def _pointing_to(check: Check) -> Any:
    try:
        yield
    except CheckFailed as failure:
        if not isinstance(failure, Unanswered):
            failure.see = failure.see or check.see
        raise


def input_changed(name: str, parameter: str) -> KnownMistake:
    return KnownMistake(
        f"`{name}` overwrites its argument `{parameter}`, so the caller's data are lost. Make a new array: "
        "`a = a - b` does, while `a -= b` and `a[...] = b` change the old one.",
        mistake="input_changed",
    )


class Examples:
    """A function's public examples, the smallest first."""

    def __init__(self, record: Record) -> None:
        self.record, self.results = record, record["results"]
        self.task = Task(
            record["name"],
            record["parameters"],
            self.results,
            record["signs"],
            [restore(example["arguments"]) for example in record["examples"]],
            [tuple(restore(example["right"])) for example in record["examples"]],
            self.failure,
            record["mistakes"],
            record["steps"],
        )

    def outcomes(self, check: Check, function: Any) -> list[Outcome]:
        """What the function prints is shown once."""
        cases = range(len(self.task.inputs))
        first = [self.task.run(check, function, case) for case in cases[:1]]
        if first and isinstance(first[0], Unanswered):
            raise first[0]
        with redirect_stdout(io.StringIO()):
            return first + [self.task.run(check, function, case) for case in cases[1:]]

    def failure(self, outcome: Outcome, case: int, part: str) -> CheckFailed | None:
        """How the outcome differs from the recorded one, where that bears on this part."""
        if part in self.record["examples"][case].get("not_for", ()):
            return None
        if isinstance(outcome, CheckFailed):
            return outcome
        for place in self._places(part):
            name, right = self.results[place], self.task.right[case][place]
            if outcome[place] is None:
                return wrong_count(self.results)
            if right is None:  # More than one value is right.
                continue
            try:
                given = as_numbers(outcome[place], name, np.shape(right))
            except CheckFailed as failure:
                return failure
            aligned = align_signs(given, right) if name in self.task.signs else given
            if not agree(aligned, np.asarray(right), self.record["examples"][case]["within"].get(part)):
                return CheckFailed("")
        return None

    def verdict(self, check: Check, function: Any, outcomes: list[Outcome], part: str) -> str:
        diagnosis = Diagnosis(self.task, Check(*check.see), function, outcomes, part)
        if not diagnosis.failing:
            return ""
        failure = self.shown(outcomes, part)
        if isinstance(failure, Unanswered):
            raise failure
        twins = diagnosis.same_as()
        if part in self.record["rules"] and twins and not any(part in twin["fails"] for twin in twins):
            return ""
        finding = diagnosis.finding() or failure
        assert finding is not None
        is_known = bool(twins) and all(part in twin["fails"] for twin in twins)
        if is_known or any(self._is_certain(outcomes[case], case, part) for case in diagnosis.failing):
            raise finding
        return f"{finding} {UNDECIDED}"

    def shown(self, outcomes: Sequence[Outcome], part: str) -> CheckFailed | None:
        """The smallest example that goes wrong, with the student's result beside the right one."""
        for case, outcome in enumerate(outcomes):
            if (failure := self.failure(outcome, case, part)) is None:
                continue
            if isinstance(failure, Unanswered | KnownMistake):
                return failure
            given = zip(self.task.parameters, self.task.inputs[case], strict=False)
            sentences = [failure.sentence]
            for place in () if isinstance(outcome, CheckFailed) else self._places(part):
                name, right = self.results[place], self.task.right[case][place]
                sentences.append(_side_by_side(name, outcome[place], right, name in self.task.signs))  # type: ignore[index]
            sentences.append(f"That is with {', '.join(f'`{name} = {_typed(value)}`' for name, value in given)}.")
            return CheckFailed(" ".join(sentences).strip())
        return None

    def overwriting(self, check: Check, function: Any) -> KnownMistake | None:
        for case, arguments in enumerate(self.task.inputs):
            with redirect_stdout(io.StringIO()):
                self.task.run(check, function, case)
            for place in changed_arguments(arguments, check.passed):
                return input_changed(self.task.name, self.task.parameters[place])
        return None

    def _places(self, part: str) -> Sequence[int]:
        return [self.results.index(part)] if part in self.results else range(len(self.results))

    def _is_certain(self, outcome: Outcome, case: int, part: str) -> bool:
        """Whether the hidden test would refuse this outcome too, though its rule is not known here."""
        if isinstance(outcome, CheckFailed) or part not in self.record["rules"]:
            return True
        if part not in self.record["unique"]:
            return False
        place = self.results.index(part)
        given, right = numbers_in(outcome[place]), np.squeeze(self.task.right[case][place])
        if given is None or given.shape != right.shape:
            return True
        is_turned = agree(align_signs(given, right), right)
        return not is_turned and not any(self.failure(outcome, case, other) for other in self.results if other != part)


def _side_by_side(name: str, result: Any, right: Any, any_sign: bool) -> str:
    """Of a large table, the first row that differs."""
    given, what = numbers_in(result), f"the {name}"
    if given is not None and given.ndim == 2 and given.shape == np.shape(right) and given.size > LARGEST_SHOWN:
        right = align_signs(right, given) if any_sign else right
        row = next((row for row in range(len(given)) if not agree(given[row], right[row])), 0)
        result, right, what = given[row], right[row], f"row {row + 1} of {what}, counting from 1,"
    return f"For {what} you get `{_typed(result)}`; right is `{_typed(right)}`."


def _typed(value: Any) -> str:
    """A value as one would type it, cut short if it is long."""
    if isinstance(value, list):
        return brief(f"[{', '.join(map(_typed, value))}]", 300).strip("'\"")
    numbers = None if isinstance(value, bool) or np.asarray(value, object).size == 0 else numbers_in(value)
    if numbers is None or np.asarray(value).dtype.kind == "b":
        return brief(value.tolist() if isinstance(value, np.ndarray) else value, 300)
    text = np.array2string(
        numbers.reshape(np.shape(value)), separator=", ", formatter={"all": "{:.5g}".format}, threshold=60, edgeitems=2
    )
    return " ".join(text.split())
