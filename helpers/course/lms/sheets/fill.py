"""Decides which of an assignment's scores go into the LMS, and lists those that are left out."""

import math
import re
import shlex
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum
from functools import cache

from helpers.course.errors import CourseError
from helpers.course.gradebook.exports import EXCUSED_SCORE, Export
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.lms.sheets.columns import maximum, number
from helpers.course.lms.sheets.sheet import Sheet, SheetRow
from helpers.course.lms.students.matching import EXCLUSIVE, Identity, Pairing, key
from helpers.course.lms.text import squashed, student_id, words

NO_WORK = ("missing", "excused", "withdrawn")
EXCUSED = ("ex", "excused", "exempt")
CANVAS_EXCUSED = "EX"
PLACEHOLDERS = ("", "needs grading", "in progress", "n a")
NO = ("no", "non", "nein", "nee", "nej", "nei", "não", "nie", "ne", "ei", "нет", "否", "いいえ")

RowPairing = Pairing[Identity, SheetRow]


class LeftOut(Enum):
    """Why a student's score is not in the upload, and what would put it there."""

    UNFINISHED = "the score is not final. Finish it with `course mark`, or add --unfinished for the points so far"
    UNGRADED = "the work is ungraded, so there is no score. `course grade` says what to do"
    FOREIGN = "the sheet has another grade, which was not exported from here. Add --overwrite to replace it"
    SKIPPED = "Moodle would skip the score. Change the grade or the maximum there"
    ROWLESS = "the sheet has no row for the student. --match ID=STUDENT names one"
    AMBIGUOUS = "the row is ambiguous. Export again with the right flag"


@dataclass(frozen=True)
class SheetOptions:
    """The flags of `course export --into`."""

    is_named: bool  # whether the instructor named the assignments
    columns: list[str]
    matches: dict[str, str]
    scale: bool | None  # None refuses a maximum that differs
    unfinished: bool
    overwrite: bool


@dataclass
class GradeColumn:
    """Works out the grades to upload for one assignment, in one column of a sheet."""

    sheet: Sheet
    index: int
    assignment: str
    exports: dict[str, Export]  # by student; `fill` brings them up to date
    options: SheetOptions

    grades: dict[int, float | str] = field(default_factory=dict)  # what is to be uploaded, by line of the sheet
    left_out: defaultdict[LeftOut, list[str]] = field(default_factory=lambda: defaultdict(list))
    matched: int = 0
    unchanged: int = 0
    repeated: int = 0
    remarks: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    excused: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    steps_in_lms: list[str] = field(default_factory=list)  # what only the instructor can do in the LMS

    def fill(self, outcomes: list[StudentOutcome], known: dict[str, Identity]) -> None:
        """Find each student's row, and either give it a grade or note why not."""
        students = {known[outcome.student]: outcome for outcome in outcomes}
        rows = self.sheet.people(self.assignment)
        self._refuse_groups([student for student, outcome in students.items() if outcome.status not in NO_WORK], rows)
        pairing = _pair(students, rows, self.options.matches)
        if self.options.matches:
            self._note_rows_given_up(_pair(students, rows, {}), pairing)
        top = maximum(self.sheet, self.index)
        factor = self._factor(outcomes[0].max_score, top)
        for student, outcome in students.items():
            row = pairing.pairs.get(student)
            if outcome.status in NO_WORK:
                self._without_work(outcome, row)
                continue
            self.matched += row is not None or student in pairing.ambiguous
            if outcome.score is None:
                old = row.line[self.index] if row else ""
                stays = "" if words(old) in PLACEHOLDERS else f" (the sheet's {old} stays)"
                self.left_out[LeftOut.UNGRADED].append(f"{student.id}{stays}: {' '.join(outcome.notes[:1])}")
            elif not row:
                self._without_row(student, outcome.score, pairing)
            elif words(row.line[self.index]) in EXCUSED and CANVAS_EXCUSED not in self._ours(student.id):
                self.excused.append(f"{student.id}, whose work scores {outcome.score:g}")
                self.exports[student.id] = Export(outcome.score)
            elif outcome.is_final or self.options.unfinished:
                self._score(student.id, row, outcome.score, round(outcome.score * factor, 4), top)
            else:
                self.left_out[LeftOut.UNFINISHED].append(f"{student.id}: {_what_remains(outcome)}")

    def _ours(self, student: str) -> list[float | str]:
        """Return the grades that earlier exports wrote for this student, oldest first."""
        return self.exports[student].grades if student in self.exports else []

    def _without_work(self, outcome: StudentOutcome, row: SheetRow | None) -> None:
        """Excuse an excused student in the upload if that is for Canvas, and otherwise tell the instructor to."""
        student, old = outcome.student, row and words(row.line[self.index])
        if outcome.status == "excused":
            self.exports[student] = Export(EXCUSED_SCORE, self._ours(student))
            if row and self.sheet.lms == "canvas":
                self.matched += 1
                self._score(student, row, EXCUSED_SCORE, CANVAS_EXCUSED, None)
            elif old not in EXCUSED:
                self.steps_in_lms.append(f"Excuse {student}, {row.shown if row else 'whose row was not found'}.")
        elif outcome.status == "missing" and row:
            if old in EXCUSED and CANVAS_EXCUSED in self._ours(student):
                self.steps_in_lms.append(f"Take back the excuse of {student}, {row.shown}, who has handed nothing in.")
            elif old in PLACEHOLDERS:
                self.missing.append(student)

    def _refuse_groups(self, students: list[Identity], rows: list[SheetRow]) -> None:
        """Refuse a Moodle group that was collected as a student: its number may be some participant's."""
        groups = {squashed(row.cells["group"]) for row in rows} - {"", *(squashed(row.name) for row in rows)}
        for student in students:
            if self.sheet.lms == "moodle" and squashed(student.name) in groups:
                raise CourseError(
                    f"“{student.name}” was collected as a student, but is a group in {self.sheet.path}. "
                    f"Collect the download again with --groups {self.sheet.path}; your marks are kept."
                )

    def _note_rows_given_up(self, unaided: RowPairing, pairing: RowPairing) -> None:
        """Warn where --match takes a student from the row that they would have had without it."""
        free = pairing.free_right()
        for student, own in unaided.pairs.items():
            if (given := pairing.pairs.get(student)) and own in free:
                self.remarks.append(
                    f"--match gives the score of {student.id} to {given.shown}, so {own.shown} gets none. "
                    "If the two are partners, collect again with --groups FILE."
                )

    def _factor(self, points: float, top: float | None) -> float:
        """Return what the scores are multiplied by, given the set's points and the sheet's maximum."""
        if self.options.scale and not (top and points):
            raise CourseError(f"--scale needs a maximum for {self.assignment}, and {self.sheet.path} gives none.")
        if top is None and self.sheet.lms:
            self.remarks.append(f"The sheet gives no maximum. Check that the LMS grades this out of {points:g} points.")
        if top is None or math.isclose(top, points):
            return 1.0
        if self.options.scale is None:
            raise CourseError(
                f"{self.assignment} is out of {points:g} points, but {self.sheet.path} has a maximum of {top:g}. "
                f"Add --scale to convert the scores to {top:g}, or --no-scale to write them as they are."
            )
        return top / points if self.options.scale else 1.0

    def _score(self, student: str, row: SheetRow, score: float, grade: float | str, top: float | None) -> None:
        """Put a grade into the upload, unless the sheet has it already or has somebody else's."""
        old, ours = row.line[self.index], self._ours(student)
        new = grade if isinstance(grade, str) else f"{grade:g}"
        # Once the sheet shows one of our grades, those that we wrote before it have left the LMS.
        shown = [n for n, each in enumerate(ours) if _shows(old, each)]
        ours = ours[max(shown, default=0) :]
        has_grade, is_repeat = words(old) not in PLACEHOLDERS, ours[-1:] == [grade]
        # An old download may show this grade although a later upload has replaced it.
        if _shows(old, grade) and (is_repeat or not shown):
            self.unchanged += 1
        elif has_grade and not shown and not self.options.overwrite:
            self.left_out[LeftOut.FOREIGN].append(f"{student}, {row.shown}: the sheet has {old}; ours is {new}")
        elif not isinstance(grade, str) and (reason := self._skipped_by_moodle(row, grade, top)):
            self.left_out[LeftOut.SKIPPED].append(f"{student}, {row.shown}: {reason}")
            return
        else:
            self.grades[row.line.number] = grade
            self.repeated += is_repeat
            ours = ours if is_repeat else [*ours, grade]
            if has_grade:
                self.changed.append(f"{row.shown}: {old} becomes {new}")
            if self.sheet.lms == "moodle" and grade == 0:
                self.remarks.append(f"The newest Moodle skips a grade of 0. Check that of {student} after the upload.")
            if self.sheet.lms == "brightspace" and top and float(grade) > top:
                self.remarks.append(f"Brightspace cuts the {new} of {student} to {top:g} unless Can Exceed is on.")
        self.exports[student] = Export(score, ours)

    def _skipped_by_moodle(self, row: SheetRow, grade: float, top: float | None) -> str:
        if self.sheet.lms != "moodle":
            return ""
        if not 0 <= grade <= (top or math.inf):
            return f"{grade:g} is {'below 0' if grade < 0 else f'above the maximum of {top:g}'}"
        # In every language, “Grade can be changed” stands between the grade and the times.
        between = row.line.cells[self.index + 1 : min(self.sheet.columns_of("handed in", "modified"), default=0)]
        return f"the grade is locked or overridden; ours is {grade:g}" if set(map(words, between)) & {*NO} else ""

    def _without_row(self, student: Identity, score: float, pairing: RowPairing) -> None:
        alike = [row for row in pairing.free_right() if row.name and _roughly(row.name) == _roughly(student.name)]
        rows = pairing.ambiguous.get(student, alike)
        flags = " or ".join(
            f"--match {shlex.quote(f'{_handle(row, pairing)}={student.id}')} for {row.shown}" for row in rows
        )
        who = f"{student.id} ({student.name}), {score:g} points" if student.name else f"{student.id}, {score:g} points"
        if student in pairing.ambiguous:
            self.left_out[LeftOut.AMBIGUOUS].append(f"{who}: {flags}")
        else:
            self.left_out[LeftOut.ROWLESS].append(f"{who}: perhaps {flags}" if flags else who)


def _what_remains(outcome: StudentOutcome) -> str:
    """Say why a score is not final."""
    unmarked = [f"Still to be marked: {', '.join(outcome.unmarked)}."] if outcome.unmarked else []
    review = ["Needs review.", *outcome.notes[:1]] if outcome.status == "needs-review" else []
    return " ".join(unmarked + review)


def _shows(cell: str, grade: float | str) -> bool:
    """Tell whether a cell holds this grade. An LMS rounds its sheet to two decimals."""
    if isinstance(grade, str):
        return words(cell) in EXCUSED
    value = number(cell)
    return value is not None and abs(value - grade) < 0.00501


def _pair(students: Collection[Identity], rows: list[SheetRow], matches: dict[str, str]) -> RowPairing:
    """Match students with rows: by --match first, then by ids, then by names."""
    pairing = Pairing(students, rows)
    for theirs, id in matches.items():
        named = [row for row in rows if theirs == f"line{row.line.number}" or key("", theirs) == key("", row.id)] or [
            row for row in rows if key("login", theirs) in row.keys
        ]
        student = next((each for each in students if each.id == id), None)
        if student is None:
            raise CourseError(f"--match {theirs}={id}: this course has no student {id}.")
        if len(named) != 1 or named[0] in pairing.pairs.values():
            raise CourseError(
                f"--match {theirs}={id} does not name one free row. Name it by its line, as in line7={id}."
            )
        pairing.pairs[student] = named[0]
    pairing.by_ids()
    pairing.by(lambda student: {key("login", student.id)} if "-" in student.id else set(), _logins, unless=EXCLUSIVE)
    pairing.by(_number_and_name, lambda row: {f"{id} {name}" for id in _logins(row) for name in row.names()})
    pairing.by_names()
    return pairing


def _logins(row: Identity) -> set[str]:
    return row.of_kind("login")


def _number_and_name(student: Identity) -> set[str]:
    """Return Brightspace's user number joined to the name. Alone it may be somebody else's OrgDefinedId."""
    numbers = {key("login", each) for each in student.ids("brightspace")}
    return {f"{id} {name}" for id in numbers for name in student.names()}


@cache
def _roughly(name: str) -> list[str]:
    """Return a name without its accents and order, which is enough for a suggestion but not for a grade."""
    return sorted(re.split("[-._]", student_id(name)))


def _handle(row: SheetRow, pairing: RowPairing) -> str:
    """Return what to type in --match for this row: its id if that is unique, or else its line."""
    unique = sum(key("", other.id) == key("", row.id) for other in pairing.right) == 1
    return row.id if unique and not row.id.startswith("-") else f"line{row.line.number}"
