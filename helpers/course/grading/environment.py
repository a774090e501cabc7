"""Points that may have been lost to a package, a library's version or a repair, and not to a wrong answer."""

from collections.abc import Collection
from typing import Any

from helpers.checks.notebook.cells import Rebuilt, Step, label, part, printable
from helpers.checks.notebook.environment_errors import ENVIRONMENT_ERRORS, VERSION_CHANGES, EnvironmentErrorInfo
from helpers.checks.notebook.risks import flags_about, risk_at

# What a library raises for a call that it does not know.
LIBRARY_ERRORS = ("AttributeError", "ImportError", "IndexError", "KeyError", "TypeError", "ValueError")


class Environment:
    """Gathers the evidence while a notebook runs. What the sandbox claims can raise a doubt, and no more."""

    def __init__(self, rebuilt: Rebuilt, numbers: dict[str, str]) -> None:
        self.rebuilt, self.numbers = rebuilt, numbers
        self.code = "\n".join(step.cell.text for step in rebuilt.steps if step.is_students)

    def observe(self, step: Step, replies: list[dict[str, Any]], is_visible_failure: bool) -> None:
        """`replies` are those to this cell that had an error or an environment error."""
        environment_errors = [
            environment_error
            for reply in replies
            for environment_error in self._environment_errors(reply.get("environment_errors"))
        ]
        for environment_error in environment_errors:
            if environment_error.kind == "package":
                self.rebuilt.notes.append(environment_error.sentence)
            if not environment_error.is_idle:
                self.rebuilt.risks.append(risk_at(step, environment_error.sentence))
        errors = [kind for reply in replies if (kind := part(reply.get("error"), "family")) in LIBRARY_ERRORS]
        if environment_errors:
            return
        if step.cell.was_warned:
            self._risk(step, "In the saved notebook, a library warns of outdated code in {}.")
        elif errors and step.cell.ran_cleanly and is_visible_failure:
            sentence = f"The saved notebook shows no error in {{}}, where grading met {errors[0]}. "
            self._risk(
                step, sentence + "Another version of a library can do that, and so can an edit after the last run."
            )

    def conclude(self, failed: Collection[str]) -> None:
        self.rebuilt.review_flags += flags_about(self.rebuilt.risks, self.rebuilt.steps, failed)
        said = "\n".join(self.rebuilt.review_flags)
        self.rebuilt.notes[:] = [note for note in self.rebuilt.notes if note not in said]

    def _risk(self, step: Step, sentence: str) -> None:
        self.rebuilt.risks.append(risk_at(step, sentence.format(label(step, self.numbers))))

    def _environment_errors(self, claimed: Any) -> list[EnvironmentErrorInfo]:
        found = []
        for each in claimed[:20] if isinstance(claimed, list) else ():
            kind, subject = str(part(each, "kind")), str(part(each, "subject"))
            # A name that the code makes up as it runs could spell out a hidden input.
            is_known = subject in VERSION_CHANGES or subject.strip("`") in self.code
            if kind in ENVIRONMENT_ERRORS:
                found.append(
                    EnvironmentErrorInfo(kind, printable(subject) if is_known else "…", bool(part(each, "is_idle")))
                )
        return found
