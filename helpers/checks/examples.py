"""Tries a function on its public examples. A question's record holds their values, and no means of solving it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.checks.check import Check, Outcome, call_on_each, wrong_count
from helpers.checks.diagnosis.comparison import arguments_text, results_text
from helpers.checks.diagnosis.functions import Diagnosis, Task, outside_variables
from helpers.checks.failures import CheckFailed, KnownMistake, Unanswered, pointing_to
from helpers.checks.numbers import agree, align_signs, as_numbers, numbers_in
from helpers.checks.recorded import restore

Record = dict[str, Any]
UNDECIDED = "Whether that costs the points of this part is decided when you hand in."


def try_examples(record: Record, function: Any, part: str | None = None) -> str:
    """Raise CheckFailed if the function, or this part of it, is wrong on the public examples.

    Returns "" if it passes. A part that may be right although the function is not, such as scores that follow from
    wrong loadings, is never refused: then the result is a note, to be shown in place of the tick.
    """
    check, examples = Check(*record["see"]), Examples(record)
    with pointing_to(check.see):
        outcomes, changed = examples.run(check, function)
        notes = [examples.verdict(outcomes, each) for each in ([part] if part else record["results"])]
        note = next(filter(None, notes), "")
        is_first = part in (None, record["results"][0])
        if not note and is_first and changed:
            overwriting = input_changed(record["name"], record["parameters"][changed[0]])
            if record["keeps_inputs"]:
                raise overwriting
            print(f"⚠ {overwriting} This costs no points here.")
    check.warn_of_outdated_code()
    return note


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
        )

    def run(self, check: Check, function: Any) -> tuple[list[Outcome], list[int]]:
        """Return the function's outcome on each example, and the positions of the arguments that it changed."""
        return call_on_each(check, function, self.task.inputs, self.results, self.task.right)

    def failure(self, outcome: Outcome, case: int, part: str) -> CheckFailed | None:
        """Return how the outcome fails this part on this example, or None if it passes."""
        if part in self.record["examples"][case].get("not_for", ()):
            return None
        if isinstance(outcome, CheckFailed):
            return outcome
        for index in self._indices(part):
            name, right = self.results[index], self.task.right[case][index]
            if outcome[index] is None:
                return wrong_count(self.results)
            if right is None:  # A tie leaves more than one value right.
                if failure := self._not_orthonormal(outcome[index], case, name):
                    return failure
                continue
            try:
                given = as_numbers(outcome[index], name, np.shape(right))
            except CheckFailed as failure:
                return failure
            aligned = align_signs(given, right) if name in self.task.signs else given
            if not agree(aligned, np.asarray(right), self.record["examples"][case]["within"].get(part)):
                return CheckFailed("")
        return self._signs_disagree(outcome, case, part)

    def _not_orthonormal(self, result: Any, case: int, name: str) -> CheckFailed | None:
        given = numbers_in(result)
        if name not in self.record["examples"][case].get("orthonormal", ()) or given is None or given.ndim != 2:
            return None
        if np.allclose(given.T @ given, np.eye(given.shape[1]), atol=1e-6):
            return None
        return CheckFailed(f"The columns of your {name} should have length 1 and be orthogonal, but are not.")

    def _signs_disagree(self, outcome: tuple[Any, ...], case: int, part: str) -> KnownMistake | None:
        """Return a failure if the part is right, but its signs do not follow those of the result that they must."""
        other = self.record.get("signs_follow", {}).get(part)
        if not other or any(self.failure(outcome, case, each) for each in self.results if each != part):
            return None
        signs = []
        for index in map(self.results.index, (part, other)):
            if (right := self.task.right[case][index]) is None:
                return None
            signs.append(np.sign((as_numbers(outcome[index], part, right.shape) * right).sum(axis=0)))
        if not (columns := np.flatnonzero(signs[0] != signs[1])).size:
            return None
        return KnownMistake(
            f"Your {part} and your {other} are each right up to sign, but column {columns[0] + 1} points one way in "
            f"the {part} and the other way in the {other}. Either sign will do if both have the same.",
            mistake="signs_disagree",
        )

    def verdict(self, outcomes: list[Outcome], part: str) -> str:
        """Raise CheckFailed if the part is wrong. Returns a note if only the hidden test can tell, and else ""."""
        diagnosis = Diagnosis(self.task, outcomes, part)
        if not diagnosis.failing:
            return ""
        failure = self.shown(outcomes, part, diagnosis.pattern())
        if isinstance(failure, Unanswered):
            raise failure
        equivalents = diagnosis.same_as()
        if (
            part in self.record["rules"]
            and equivalents
            and not any(part in equivalent["fails"] for equivalent in equivalents)
        ):
            return ""
        finding = diagnosis.cause() or failure
        assert finding is not None
        is_known = bool(equivalents) and all(part in equivalent["fails"] for equivalent in equivalents)
        if is_known or any(self._is_certain(outcomes[case], case, part) for case in diagnosis.failing):
            raise finding
        return f"{finding} {UNDECIDED}"

    def shown(self, outcomes: Sequence[Outcome], part: str, pattern: KnownMistake | None) -> CheckFailed | None:
        """Return the failure to show, with the smallest failing example laid out under it."""
        for case, outcome in enumerate(outcomes):
            if (failure := self.failure(outcome, case, part)) is None:
                continue
            if isinstance(failure, Unanswered | KnownMistake):
                return failure
            blocks = [arguments_text(self.task.parameters, self.task.inputs[case])]
            for index in () if isinstance(outcome, CheckFailed) else self._indices(part):
                name, right = self.results[index], self.task.right[case][index]
                if right is not None:
                    blocks.append(results_text(name, outcome[index], right, name in self.task.signs))  # type: ignore[index]
            what = f"result for the {part}" if part in self.results else "result"
            found = pattern or CheckFailed(failure.sentence or f"Your {what} is not right on a public example.")
            found.sentence += outside_variables(self.task.name)
            kind = self.record["examples"][case].get("kind")
            found.example = (f"Example: {kind}\n" if kind else "") + "\n\n".join(blocks)
            return found
        return pattern

    def _indices(self, part: str) -> Sequence[int]:
        return [self.results.index(part)] if part in self.results else range(len(self.results))

    def _is_certain(self, outcome: Outcome, case: int, part: str) -> bool:
        """Return whether the hidden test would refuse this outcome too, though its rule is not known here."""
        if isinstance(outcome, CheckFailed) or part not in self.record["rules"]:
            return True
        if part not in self.results:
            return False
        index = self.results.index(part)
        if self.task.right[case][index] is None or isinstance(self.failure(outcome, case, part), KnownMistake):
            return True
        if part not in self.record["unique"]:
            return False
        given, right = numbers_in(outcome[index]), np.squeeze(self.task.right[case][index])
        if given is None or given.shape != right.shape:
            return True
        is_turned = agree(align_signs(given, right), right)
        return not is_turned and not any(self.failure(outcome, case, other) for other in self.results if other != part)
