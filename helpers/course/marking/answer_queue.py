"""Reads the answers to one assignment's written questions, with their marks."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.source import read_source, source_fingerprint
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.manual.mark_sheet import Conflict, read_mark_sheet
from helpers.course.gradebook.manual.markings import GradeRow, Marking
from helpers.course.gradebook.manual.questions import written_questions
from helpers.course.gradebook.manual.rubric_edits import follow_source
from helpers.course.gradebook.status import outcomes
from helpers.course.gradebook.students import Student, read_students
from helpers.course.gradebook.submission_log import read_submission_log
from helpers.course.marking.answers import AnswerSummary, GradedNotebook
from helpers.course.marking.names import name_hider


@dataclass(frozen=True)
class WrittenAnswer:
    row: GradeRow
    summary: AnswerSummary
    is_by_hand: bool  # The work is no notebook, so the answer is in the student's own files.

    @property
    def is_blank(self) -> bool:
        return self.summary.is_blank and not self.is_by_hand

    @property
    def is_open(self) -> bool:
        """Whether a mark is needed. An empty cell's automatic 0 is not final if the answer stands below it."""
        is_settled = self.is_blank and self.row.automatic is not None
        return bool(self.row.review_flag) or (self.row.marking.points is None and not is_settled)

    @property
    def can_be_shared(self) -> bool:
        """Whether an assistant may get it: it is in the notebook, is not blank, and nobody has touched its mark."""
        return self.row.marking == Marking() and not (self.row.review_flag or self.is_blank or self.is_by_hand)


class AnswerQueue:
    """The written answers of all work that has a score. A group's work is in it once."""

    def __init__(self, course: Course, assignment: str, who: str) -> None:
        self.course, self.assignment, self.who = course, assignment, who
        self._summaries: dict[str, tuple[object, dict[str, AnswerSummary]]] = {}
        self._read_source()
        self.news = self.refresh()

    def _read_source(self) -> None:
        self.problem_set = read_problem_set(self.course, self.assignment)
        self.questions = written_questions(self.problem_set, self.course.config)
        self._text = " ".join(
            template.model for template in self.problem_set.templates if template.role != "setup"
        ).casefold()

    def refresh(self) -> list[str]:
        """Read everything again. Returns what a changed mark scheme has done to marks."""
        if source_fingerprint(read_source(self.course, self.assignment)) != self.problem_set.source:
            self._read_source()
        news = list(follow_source(self.course, self.problem_set, self.who))
        self.outcomes = {outcome.student: outcome for outcome in outcomes(self.course, self.assignment)}
        self.students = read_students(self.course)
        self._collected = read_submission_log(self.course).get(self.assignment, {})
        self.sheet = read_mark_sheet(self.course, self.assignment)
        answers = {}
        for key, row in sorted(self.sheet.rows.items()):  # Keys are random, so this is a shuffle that stays.
            outcome = self.outcomes.get(row.student)
            if row.grade_id in self.questions and outcome and outcome.notebook:
                summary = self._summaries_of(row.student)[row.grade_id]
                answers[key] = WrittenAnswer(row, summary, self.sheet.records[row.student].by_hand)
        self.answers = answers
        return news

    def answers_to(self, grade_id: str) -> list[WrittenAnswer]:
        return [answer for answer in self.answers.values() if answer.row.grade_id == grade_id]

    def find(self, key: str) -> WrittenAnswer:
        if key not in self.answers:
            raise Conflict("This answer is no longer among the graded work. Reload the page.")
        return self.answers[key]

    def work(self, student: str) -> GradedNotebook:
        """Read the autograded notebook of a student's last attempt."""
        try:
            return GradedNotebook(self._path(student), self.course.submitted / student / self.assignment)
        except FileNotFoundError:
            raise Conflict("This work has no graded notebook now. Run `course grade`, and reload the page.") from None

    def _path(self, student: str) -> Path:
        return self.course.autograded / student / self.assignment / self.problem_set.file_name

    def _summaries_of(self, student: str) -> dict[str, AnswerSummary]:
        """Return a student's answers by grade id. Their notebook is read again only if it has changed."""
        try:
            found = self._path(student).stat()
            stamp: object = (found.st_ino, found.st_mtime_ns, found.st_size, tuple(self.questions))
        except FileNotFoundError:
            stamp = object()
        if self._summaries.get(student, (None,))[0] != stamp:
            work = self.work(student)
            self._summaries[student] = stamp, {name: work.summary(each) for name, each in self.questions.items()}
        return self._summaries[student][1]

    def fingerprint(self, row: GradeRow) -> str:
        """Return a hash of the answer as it is now, or "" if the work has gone."""
        try:
            if row.grade_id in self.questions:
                return self._summaries_of(row.student)[row.grade_id].fingerprint
            return self.work(row.student).fingerprint()
        except CourseError:
            return ""

    def name(self, student: str) -> str:
        """Return the names and ids of a student and their partners."""
        outcome = self.outcomes[student]
        members = ((student, outcome.name), *outcome.partners)
        return ", ".join(name if name == who else f"{name} ({who})" for who, name in members)

    def hider(self, student: str) -> Callable[[str], str]:
        """Return a function that takes the names and ids of a student and their partners out of a text."""
        outcome = self.outcomes[student]
        people = [self.students.get(who, Student(who)) for who in (student, *dict(outcome.partners))]
        lms_names = [self._collected[each.id].name for each in people if each.id in self._collected]
        return name_hider(people, [self.sheet.records[student].typed_id], lms_names, self._text)
