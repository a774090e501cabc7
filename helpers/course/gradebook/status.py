"""Where each student stands on an assignment: the one view of results that exports, feedback and reports share."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Literal

from nbgrader.api import Gradebook, Student
from sqlalchemy import select

from helpers.course import submitted
from helpers.course.assignment.grader_hash import grader_hash_of
from helpers.course.assignment.source import grade_id_order, read_source, source_fingerprint, total_points
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook import borrowing
from helpers.course.gradebook.attempts import AFTER_FEEDBACK, Attempts, best_attempt_counts, earlier_notebook
from helpers.course.gradebook.history import last_changes
from helpers.course.gradebook.lateness import LatePolicy, due_dates_in
from helpers.course.gradebook.records import GradingRecord, Marks, read_records, read_submissions
from helpers.course.gradebook.students import Exemption, exemptions_in
from helpers.course.gradebook.submission_log import LogEntry, partners, submission_log_in
from helpers.course.store.transactions import in_transaction

OUT_OF_DATE = "The assignment or its tests have changed since this was graded, so grading again may change the score."
NOT_GRADED = "The submission has not been graded yet."
CHANGED = "The submission has changed since it was graded, and has not been graded again yet."
EARLIER_NOT_GRADED = "An earlier attempt could decide the score, and has not been graded yet."
GIVE_TIME = 'To apply a late penalty, give the time, as in: course collect {} --student ID --time "2030-03-01 16:30"'
EXAM_CHANGED = "The exam has changed since these marks were entered. Check them, and enter the marks sheet again."


@dataclass(frozen=True)
class StudentOutcome:
    """One student's status and score. Its notebook, marks and time are those of the attempt that counts."""

    student: str
    name: str
    assignment: str
    status: Literal["graded", "needs-review", "ungraded", "missing"] | Exemption
    max_score: float
    score: float | None = None  # after the late penalty; None unless graded or in need of review
    late_penalty: float = 0.0
    marks: Marks = field(default_factory=Marks, repr=False, hash=False)  # in the order of the notebook
    notes: tuple[str, ...] = ()
    unmarked: tuple[str, ...] = ()  # grade ids of the last attempt's written answers that still need a mark
    notebook: Path | None = None  # in autograded/, when there is a score. An earlier attempt's may have been deleted.
    partners: tuple[tuple[str, str], ...] = ()  # the id and name of each other member of the group
    partner_of: str = ""  # in `per_student`: the member whose id the work is filed and marked under
    held: tuple[str, ...] = ()  # grade ids that keep an earlier mark, which a regrade would lower
    for_student: tuple[str, ...] = ()  # those of the notes that are about the work, not about its marking
    score_if_accepted: float | None = None  # `score` once the held marks have fallen
    exempt: tuple[tuple[str, Exemption], ...] = ()  # the members who are excused or withdrawn
    paper_version: str = ""  # of a paper exam, which has no notebook
    time: datetime | None = None  # when it was handed in, in UTC
    is_total_held: bool = False  # an earlier attempt keeps up a total that would fall
    is_earlier: bool = False  # the attempt that counts is not the last, and has other files

    @property
    def raw_score(self) -> float | None:
        """The score before the late penalty."""
        return None if self.score is None else round(self.score + self.late_penalty, 10)

    @property
    def typed_id(self) -> str:
        """With own numbers, the id whose numbers the work was marked on."""
        return self.marks.typed_id

    @property
    def needs_grading(self) -> bool:
        return not {NOT_GRADED, CHANGED, EARLIER_NOT_GRADED, OUT_OF_DATE}.isdisjoint(self.notes)

    @property
    def has_attempt_to_choose(self) -> bool:
        """Whether the instructor is to say if the last attempt counts, or an earlier one."""
        return self.status == "needs-review" and (self.is_total_held or AFTER_FEEDBACK in self.notes)

    @property
    def filed_under(self) -> str:
        return self.partner_of or self.student

    @property
    def is_exempt(self) -> bool:
        return self.status in ("excused", "withdrawn")

    @property
    def is_final(self) -> bool:
        """Whether the score is complete, with nothing left to mark or to review."""
        return self.status == "graded" and not self.unmarked


def outcomes(course: Course, assignment: str) -> list[StudentOutcome]:
    """Return an outcome for each submission, a group's once, and for each student without one, sorted by id."""
    return read_results(course, assignment).outcomes()


def read_results(course: Course, assignment: str) -> "Results":
    grader_hash = _grader_hash(course, assignment) if submitted.submitters(course, assignment) else ""
    return in_transaction(course, lambda book: Results(course, book, assignment, grader_hash), writes=False)


def _grader_hash(course: Course, assignment: str) -> str:
    try:
        return grader_hash_of(course, assignment)
    except CourseError:  # Scores can still be exported while the source is broken, as out of date.
        return ""


def per_student(outcomes: list[StudentOutcome]) -> list[StudentOutcome]:
    """Return an outcome for each student: every member of a group gets the group's."""
    everyone = list(outcomes)
    for outcome in outcomes:
        group = ((outcome.student, outcome.name), *outcome.partners)
        for student, name in outcome.partners:
            others = tuple(member for member in group if member[0] != student)
            everyone.append(replace(outcome, student=student, name=name, partners=others, partner_of=outcome.student))
    return sorted((_unless_exempt(each, [each.student]) for each in everyone), key=lambda each: each.student)


def _unless_exempt(outcome: StudentOutcome, members: list[str]) -> StudentOutcome:
    """Drop the score if all of these members are excused or withdrawn. The marks stay in the gradebook."""
    exempt = dict(outcome.exempt)
    if not all(member in exempt for member in members):
        return outcome
    notes = outcome.notes if outcome.is_exempt else ()
    if outcome.score is not None:
        notes = (f"The work has {outcome.score:g} points{'' if outcome.is_final else ' so far'}, which do not count.",)
    unscored = replace(outcome, score=None, marks=Marks(), late_penalty=0.0, notebook=None, unmarked=(), held=())
    return replace(unscored, status=exempt[outcome.student], notes=notes, for_student=(), is_total_held=False)


class Results:
    """One reading of the gradebook for one assignment."""

    def __init__(self, course: Course, book: Gradebook, assignment: str, grader_hash: str) -> None:
        self.course, self.assignment, self.grader_hash = course, assignment, grader_hash
        source = read_source(course, assignment)
        self.source, self.max_score = source_fingerprint(source), total_points(source)
        self.order = grade_id_order(source)
        self.file_name = course.notebook_name(assignment)
        people = book.db.execute(select(Student.id, Student.first_name, Student.last_name))
        self.names = {who: " ".join(filter(None, name)) for who, *name in people}
        self.submission_log = submission_log_in(book)
        self.partners = partners(course, self.submission_log, assignment)
        self.exemptions = exemptions_in(book, assignment)
        self.records = read_records(book, assignment)
        self.entries = read_submissions(book, assignment, self.records)
        self.last_changes = last_changes(book, assignment)
        self.policy = LatePolicy(course, due_dates_in(book, assignment))
        best_attempt_counts(course)  # A wrong setting is refused before it matters.

    def outcomes(self) -> list[StudentOutcome]:
        students = {*self.names, *self.partners}.difference(*self.partners.values())
        found = []
        for student in sorted(students):
            members = [student, *self.partners.get(student, ())]
            exempt = tuple((each, self.exemptions[each]) for each in members if each in self.exemptions)
            found.append(_unless_exempt(replace(self.outcome(student), exempt=exempt), members))
        return found

    def outcome(self, student: str) -> StudentOutcome:
        name = self.names.get(student) or student
        missing = StudentOutcome(student, name, self.assignment, "missing", self.max_score)
        folder = self.course.submitted / student / self.assignment
        if self.records.get(student, GradingRecord()).paper_version:
            return self._on_paper(missing)
        if not folder.is_dir():
            return missing
        partners = tuple((each, self.names.get(each) or each) for each in self.partners.get(student, ()))
        attempts = self.attempts(student)
        receipt = attempts.receipt
        ungraded = replace(missing, status="ungraded", partners=partners, time=receipt.time)
        if cause := self.why_ungraded(student):
            return replace(ungraded, notes=(cause, *receipt.notes), for_student=(cause, *receipt.notes))
        return self._scored(ungraded, attempts)

    def _scored(self, outcome: StudentOutcome, attempts: Attempts) -> StudentOutcome:
        record, receipt, counted, lateness = attempts.record, attempts.receipt, attempts.counted, attempts.last.lateness
        review_flags, pending = self.review_flags(outcome.student, attempts), self._pending(attempts)
        lacks_time = lateness.needs_review and lateness.note not in record.accepted and not receipt.time
        advice = GIVE_TIME.format(self.assignment) if lacks_time else ""
        about_work = (*record.review_flags, *receipt.notes, *record.notes)
        notes = (*pending, *review_flags, advice, attempts.comparison(), attempts.note(), *about_work)
        notebook = last_notebook = self.notebook(outcome.student)
        if counted.attempt and counted.attempt.work != record.work:
            notebook = earlier_notebook(last_notebook, counted.attempt.work)
            about_work = tuple(f"About the last attempt: {note}" for note in about_work)
        return replace(
            outcome,
            status="needs-review" if pending or set(review_flags) - set(record.accepted) else "graded",
            score=counted.score,
            late_penalty=counted.lateness.penalty,
            marks=self._in_order(counted.marks),
            notes=_each_once(*notes, attempts.lateness_note()),
            for_student=_each_once(attempts.note(), *about_work, attempts.lateness_note()),
            unmarked=tuple(sorted(attempts.entry.unmarked, key=self._place)),
            notebook=notebook,
            held=tuple(attempts.held),
            score_if_accepted=attempts.score_if_accepted,
            time=counted.receipt.time,
            is_total_held=counted.attempt in attempts.holding,
            is_earlier=notebook != last_notebook,
        )

    def _pending(self, attempts: Attempts) -> list[str]:
        """Return the reasons for review that last until a mark changes or the work is graded again."""
        record, entry = attempts.record, attempts.entry
        pending = entry.marks.rechecks
        pending += [
            f"Grading again gave {grade_id} {lower:g} in place of {entry.marks.points[grade_id].automatic:g}; "
            "the earlier mark counts until the instructor decides."
            for grade_id, lower in attempts.held.items()
        ]
        if attempts.counted.attempt in attempts.holding:
            pending.append(attempts.note())
        if record.source != self.source or (record.grader_hash not in ("", self.grader_hash) and not record.by_hand):
            pending.append(OUT_OF_DATE)
        if attempts.to_grade:
            pending.append(EARLIER_NOT_GRADED)
        return pending

    def _place(self, grade_id: str) -> int:
        return self.order.get(grade_id, len(self.order))

    def _in_order(self, marks: Marks) -> Marks:
        return replace(marks, points={name: marks.points[name] for name in sorted(marks.points, key=self._place)})

    def attempts(self, student: str) -> Attempts:
        """Return the attempts at the work that is filed under this student."""
        own_ids = self.submission_log.get(self.assignment, {}).get(student, LogEntry()).seen
        assess = partial(self.policy.assess, [student, *self.partners.get(student, ())])
        folder, record = self.course.submitted / student / self.assignment, self.records.get(student, GradingRecord())
        return Attempts(self.course, folder, record, self.entries[student], own_ids, assess)

    def _on_paper(self, missing: StudentOutcome) -> StudentOutcome:
        record, entry = self.records[missing.student], self.entries[missing.student]
        notes = (*entry.marks.too_high, *([EXAM_CHANGED] if record.source != self.source else []))
        status: Literal["graded", "needs-review"] = "needs-review" if notes else "graded"
        marks, version = self._in_order(entry.marks), record.paper_version
        return replace(missing, status=status, score=marks.total, marks=marks, notes=notes, paper_version=version)

    def notebook(self, student: str) -> Path:
        """Return the path of the last attempt's autograded notebook."""
        return self.course.autograded / student / self.assignment / self.file_name

    def why_ungraded(self, student: str) -> str:
        """Return why the submission has no score, or "" if it has one."""
        record = self.records.get(student, GradingRecord())
        files = submitted.files_in(self.course.submitted / student / self.assignment)
        if record.work and record.work != submitted.fingerprint(files):
            return CHANGED
        if record.cause:
            return record.cause
        if record.work and record.entry == self.entries[student].id and self.notebook(student).is_file():
            return ""
        return NOT_GRADED

    def review_flags(self, student: str, attempts: Attempts) -> list[str]:
        """Return the reasons for review that the instructor settles by accepting them."""
        record, entry, receipt, lateness = attempts.record, attempts.entry, attempts.receipt, attempts.last.lateness
        collected = (receipt.notes or ("The collected work needs a look.",)) if receipt.review else ()
        set_aside = [
            f"A mark or comment for {grade_id} was set aside, as that cell is no longer in the assignment."
            for grade_id in record.set_aside
        ]
        return [
            *record.review_flags,
            *set_aside,
            *entry.marks.too_high,
            *collected,
            *([lateness.note] if lateness.needs_review else []),
            *attempts.review_flags(),
            *self.borrowing[student],
        ]

    @cached_property
    def borrowing(self) -> defaultdict[str, list[str]]:
        """By student, the signs that their work was done on a classmate's numbers."""
        found = defaultdict(list)
        handed = (student for student in self.partners if student in self.records)
        if own := {student: self.records[student] for student in handed if self.records[student].typed_id}:
            typed = {student: record.typed_id for student, record in own.items()}
            ids = borrowing.ids_by_student(self.names, self.submission_log)
            variants_by_student = {
                student: record.assigned_variants for student, record in own.items() if record.assigned_variants
            }
            for student, review_flag in chain(
                borrowing.flags_about_ids(typed, ids, self.partners), borrowing.flags_about_answers(variants_by_student)
            ):
                found[student].append(review_flag)
        return found


def _each_once(*notes: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, notes)))
