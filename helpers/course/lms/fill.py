"""Write scores into the instructor's own sheet, and keep an account of all that they should know about it."""

import math
import re
import shlex
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache

from helpers.course.errors import CourseError
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.lms.columns import decimal_mark, maximum, number
from helpers.course.lms.matching import EXCLUSIVE, Pairing, Party, key
from helpers.course.lms.sheet import Sheet, SheetRow
from helpers.course.lms.text import count, print_list, printable, squashed, student_id, words

EXCUSED = ("ex", "excused", "exempt")
PLACEHOLDERS = ("", "needs grading", "in progress", "n a")


@dataclass
class Filling:
    """One assignment into one column."""

    sheet: Sheet
    column: int
    assignment: str
    scale: bool

    filled: int = 0
    matched: int = 0
    remarks: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    emptied: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    rowless: list[str] = field(default_factory=list)
    ambiguous: list[str] = field(default_factory=list)

    def fill(self, outcomes: list[StudentOutcome], known: dict[str, Party], matches: dict[str, str]) -> None:
        by_id = {outcome.student: outcome for outcome in outcomes}
        rows = self.sheet.people(self.assignment)
        students = [known[id] for id in by_id]
        self._refuse_groups([student for student in students if by_id[student.id].status != "missing"], rows)
        pairing = _pair(students, rows, matches)
        if matches:
            self._note_rows_given_up(_pair(students, rows, {}), pairing)
        factor, mark = self._factor(outcomes[0].max_score), decimal_mark(self.sheet, self.column)
        owners = {row: by_id[student.id] for student, row in pairing.pairs.items()}
        for row in rows:
            outcome = owners.get(row)
            self.matched += bool(outcome and outcome.status != "missing")
            if outcome and outcome.score is not None:
                self._score(row, f"{outcome.score * factor:.4f}".rstrip("0").rstrip(".").replace(".", mark))
            else:
                self._no_score(row, outcome)
        for student in pairing.left:
            if student not in pairing.pairs and (score := by_id[student.id].score) is not None:
                self._without_row(student, score, pairing)

    def _refuse_groups(self, students: list[Party], rows: list[SheetRow]) -> None:
        """Moodle numbers its groups apart from its participants, so a group's number may be a stranger's."""
        groups = {squashed(self.sheet.cell(row, "group")) for row in rows} - {"", *(squashed(row.name) for row in rows)}
        for student in students:
            if self.sheet.lms == "moodle" and squashed(student.name) in groups:
                raise CourseError(
                    f"“{student.name}” was collected as a student, but is a group in {self.sheet.path}. "
                    f"Collect the download again with --groups {self.sheet.path}; your marks are kept."
                )

    def _note_rows_given_up(self, unaided: Pairing, pairing: Pairing) -> None:
        for student, own in unaided.pairs.items():
            given = pairing.pairs.get(student)
            if isinstance(own, SheetRow) and isinstance(given, SheetRow) and own in pairing.free_right():
                self.remarks.append(
                    f"--match gives the score of {student.id} to {given.shown}, so {own.shown} gets none. "
                    "If the two are partners, collect again with --groups FILE."
                )

    def _factor(self, points: float) -> float:
        theirs = maximum(self.sheet, self.column)
        if self.scale and not (theirs and points):
            raise CourseError(f"--scale needs a maximum for {self.assignment}, and {self.sheet.path} gives none.")
        if theirs is None and self.sheet.lms:
            self.remarks.append(f"The sheet gives no maximum. Check that the LMS grades this out of {points:g} points.")
        if theirs is None or math.isclose(theirs, points):
            return 1.0
        done = (
            "Scores were scaled." if self.scale else "Points are not scaled: change the LMS's maximum, or add --scale."
        )
        self.remarks.append(f"The sheet's maximum is {theirs:g} but the assignment's is {points:g}. {done}")
        return theirs / points if self.scale else 1.0

    def _score(self, row: SheetRow, score: str) -> None:
        old = row.line[self.column]
        if words(old) in EXCUSED:
            self.kept.append(f"{row.shown}: {old}, although their work scores {score}")
            return
        self.filled += 1
        if number(old) == number(score):
            return
        if words(old) not in PLACEHOLDERS:
            self.changed.append(f"{row.shown}: {old} becomes {score}")
        self.sheet.table.set(row.line, self.column, score)
        # Moodle skips a row whose grade it stored later than this time, and can read it only in English or as ISO.
        for column in self.sheet.columns.get("modified", ()):
            self.sheet.table.set(row.line, column, f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC")

    def _no_score(self, row: SheetRow, outcome: StudentOutcome | None) -> None:
        old = row.line[self.column]
        if words(old) in (*PLACEHOLDERS, *EXCUSED):
            return
        if outcome and outcome.status == "ungraded":
            self.sheet.table.set(row.line, self.column, "")
            self.emptied.append(f"{row.shown}: was {old}")
        else:
            self.kept.append(f"{row.shown}: {old}, although no work here is matched to it")

    def _without_row(self, student: Party, score: float, pairing: Pairing) -> None:
        alike = [row for row in pairing.free_right() if row.name and _roughly(row.name) == _roughly(student.name)]
        rows = pairing.doubts.get(student, alike)
        flags = " or ".join(
            f"--match {shlex.quote(f'{_handle(row, pairing)}={student.id}')} for {row.shown}"
            for row in rows
            if isinstance(row, SheetRow)
        )
        who = f"{student.id} ({student.name}), {score:g} points" if student.name else f"{student.id}, {score:g} points"
        if student in pairing.doubts:
            self.ambiguous.append(f"{who}: {flags}")
        else:
            self.rowless.append(f"{who}: perhaps {flags}" if flags else who)

    def report(self) -> None:
        header = printable(self.sheet.headers[self.column])
        print(f"{self.assignment}: {count(self.filled, 'score')} in the column “{header}”.")
        for remark in self.remarks:
            print(f"Warning: {remark}")
        print_list("Grades that the sheet already had, now changed:", self.changed)
        print_list(
            "Warning: emptied, because the work is now ungraded. The LMS may keep the old grade until you remove it:",
            self.emptied,
        )
        print_list("Left as the sheet had it:", self.kept)
        print_list("Warning: graded, but with no row in the sheet (--match ID=STUDENT names one):", self.rowless)
        print_list("NOT FILLED IN, because the row is ambiguous. Export again with the right flag:", self.ambiguous)


def _pair(students: list[Party], rows: list[SheetRow], matches: dict[str, str]) -> Pairing:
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


def _logins(row: Party) -> set[str]:
    return row.of_kind("login")


def _number_and_name(student: Party) -> set[str]:
    """Brightspace's own number for a user is seldom the sheet's OrgDefinedId, so it counts only with the name."""
    numbers = {key("login", each.partition("=")[2]) for each in student.of_kind("brightspace")}
    return {f"{id} {name}" for id in numbers for name in student.names()}


@cache
def _roughly(name: str) -> list[str]:
    """A name without its accents or order: enough for a suggestion, not for a grade."""
    return sorted(re.split("[-._]", student_id(name)))


def _handle(row: SheetRow, pairing: Pairing) -> str:
    unique = sum(key("", other.id) == key("", row.id) for other in pairing.right) == 1
    return row.id if unique and not row.id.startswith("-") else f"line{row.line.number}"
