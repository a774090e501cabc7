"""What the last cell finds in a notebook, in the student's words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from helpers.checks.check_data import PACKED, CheckData
from helpers.checks.handin.run import Ran
from helpers.checks.handin.saved_copy import PLACEHOLDER, Copy, newer_copy
from helpers.checks.kernel import run_at
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import (
    ID_CELL,
    TemplateCell,
    label,
    printable,
    question_numbers,
    squeezed,
    tested_answers,
)
from helpers.checks.notebook.risks import risk_at, tests_at_risk
from helpers.checks.notebook.written import ELSEWHERE
from helpers.checks.own_numbers import risks_of_other_numbers

PICTURE_FILE = re.compile(r"""(?:!\[[^\]\n]*\]\(|<img [^<>]*src=["'])(?!attachment:|data:)([^)"'\n]+)""")
MOVED = " This is from elsewhere in the notebook. If it is your answer, move it under its question."
NO_ID = (
    'Type your id between the quotes of `student_id = ""` near the top. If that cell is gone, add it under the '
    "set-up cells. Then run all cells, and work with the numbers that the questions show you."
)


@dataclass
class Review:
    """Sorts the results of a saved notebook's run into lists of sentences for its student."""

    copy: Copy
    ran: dict[int, Ran]

    def __post_init__(self) -> None:
        self.steps = self.copy.rebuilt.steps
        self.numbers = question_numbers(self.copy.manifest.templates)
        self.tests = {template.grade_id: self.ran[at] for at, template in self._templates() if template.role == "test"}
        self.answers = tested_answers(step.template for step in self.steps)
        self.failed = {name for name, ran in self.tests.items() if ran.error}
        self.student_id = next(
            (self.ran[at].student_id for at, template in self._templates() if template.grade_id == ID_CELL), None
        )

    def _templates(self) -> Iterator[tuple[int, TemplateCell]]:
        return ((at, step.template) for at, step in enumerate(self.steps) if step.template)

    def obstacles(self) -> dict[str, list[str]]:
        """Return, by heading, the reasons why the notebook is not ready to hand in."""
        if self.student_id == "":
            return {"Changed since you saved": self._unsaved(), "No id": [NO_ID]}
        return {
            "There is a newer copy": self._correction(),
            "Your numbers may not be those of your id": self._other_numbers(),
            "May lose points in grading, though it works here": self._dangers(is_costly=True),
            "Changed since you saved": self._unsaved(),
            "Not answered yet": [self.numbers[template.grade_id] for template in self._unanswered()],
            "Failing": self._failures(),
            "Unclear to the grader": self._review_flags(),
        }

    def remarks(self) -> dict[str, list[str]]:
        """Return, by heading, what the student should know though it costs no points."""
        if self.student_id == "":
            return {}
        return {
            "Different in grading, at no cost to the visible checks": self._dangers(False) + self._risks(False),
            "Hand these files in too": sorted(
                {name for ran in self.ran.values() for name in ran.files} | self._pictures()
            ),
            "Errors outside the checks": self._errors(),
            "Repaired here as it will be in grading": self.copy.rebuilt.notes,
            "Your written answers start like this; if that is not what you see above, save": self._beginnings(),
        }

    def _correction(self) -> list[str]:
        if not (path := newer_copy(self.copy)):
            return []
        return [
            f"Your instructor has corrected this set, and marks you on {path.as_posix()}. "
            "Read its questions, move your answers into it, and hand that file in."
        ]

    def _other_numbers(self) -> list[str]:
        packed = PACKED.search("".join(template.released for template in self.copy.manifest.templates))
        if not (packed and self.student_id):
            return []
        risks = risks_of_other_numbers(self.steps, CheckData.unpack(packed[1]), self.student_id)
        return [f"{risk.sentence} {risk.advice}" for risk in risks]

    def _dangers(self, is_costly: bool) -> list[str]:
        found: dict[str, str] = {}
        for at, ran in self.ran.items():
            where, tests = self._label(at), tests_at_risk(risk_at(self.steps[at], ""), self.steps)
            for error in ran.environment_errors:
                if is_costly == (not error.is_idle and not self.failed.isdisjoint(tests)):
                    found.setdefault(error.sentence, f"{where}: {error.sentence} {error.advice}")
            if is_costly == bool(tests):
                for warning in sorted(ran.outdated):
                    found.setdefault(warning, f"{where}: A newer library may refuse this. {printable(warning, 400)}")
        return list(found.values())

    def _unsaved(self) -> list[str]:
        """Return a line for each answer that was changed and run after the last save."""
        if self.copy.path is None:
            return []
        saved_at, saved = self.copy.path.stat().st_mtime, {squeezed(cell.text) for cell in self.copy.cells}
        latest = {name: code for code, at in run_at.items() if at > saved_at for name in syntax.defines(code)}
        changed = {name for name, code in latest.items() if squeezed(code) not in saved}
        labels = (self._label(at) for at, template in self._templates() if template.names & changed)
        return [f"{each}: Save the notebook, and run this cell again." for each in labels]

    def _unanswered(self) -> list[TemplateCell]:
        found = []
        for at, template in self._templates():
            step = self.steps[at]
            if template.role == "written" and self.copy.origin != "history":
                if step.is_blank or step.cell.text.startswith(ELSEWHERE):
                    found.append(template)
            # An answer given in a cell of the student's own counts, and then its checks pass.
            elif template.role == "answer" and template.grade_id != ID_CELL and step.is_blank:
                tests = {test for test, answer in self.answers.items() if answer == template}
                if tests <= self.failed:
                    found.append(template)
        return found

    def _failures(self) -> list[str]:
        unanswered, found = self._unanswered(), []
        errors = {self.steps[at].grade_id: ran.error for at, ran in self.ran.items()}
        for test, answer in self.answers.items():
            if test in self.failed and answer not in unanswered:
                stopped = answer and errors.get(answer.grade_id)
                found.append(f"{self.numbers[test]}: {f'Your cell stopped. {stopped}' if stopped else errors[test]}")
        if not self.tests:
            found += self._stopped_cells()
        if not self.copy.has_manifest and any(cell.text.strip() == PLACEHOLDER for cell in self.copy.cells):
            found.append(f"A cell still says {PLACEHOLDER}.")
        return found

    def _errors(self) -> list[str]:
        told = " ".join(self._failures())
        return [line for line in self._stopped_cells() if line.partition(": ")[2] not in told]

    def _stopped_cells(self) -> list[str]:
        return [
            f"{self._label(at)}: {ran.error}"
            for at, ran in self.ran.items()
            if ran.error and not ran.environment_errors and not self.steps[at].is_blank
            if (template.role != "test" if (template := self.steps[at].template) else self.copy.origin != "history")
        ]

    def _review_flags(self) -> list[str]:
        rebuilt = self.copy.rebuilt
        flags = [f"{flag} {rebuilt.advice[flag]}" for flag in rebuilt.review_flags]
        return flags + self._risks(is_costly=True)

    def _risks(self, is_costly: bool) -> list[str]:
        return [
            f"{risk.sentence} {risk.advice}"
            for risk in self.copy.rebuilt.risks
            if (tests := tests_at_risk(risk, self.steps)) and is_costly != self.failed.isdisjoint(tests)
        ]

    def _written(self) -> Iterator[tuple[str, str]]:
        for at, template in self._templates():
            if template.role == "written" and not self.steps[at].is_blank and self.copy.origin != "history":
                yield self.numbers[template.grade_id], self.steps[at].cell.text

    def _beginnings(self) -> list[str]:
        lines = []
        for number, text in self._written():
            words = squeezed(text.replace(ELSEWHERE, "").replace(PLACEHOLDER, "")).split()
            shown = " ".join(words if len(words) <= 16 else [*words[:10], "…", *words[-5:]])
            lines.append(f"{number}: “{printable(shown, 160)}”{MOVED if text.startswith(ELSEWHERE) else ''}")
        return lines

    def _pictures(self) -> set[str]:
        return {
            f"{name} (or paste the picture in)" for _, text in self._written() for name in PICTURE_FILE.findall(text)
        }

    def _label(self, at: int) -> str:
        return f"T{label(self.steps[at], self.numbers)[1:]}"
