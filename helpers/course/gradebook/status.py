"""Where each student stands on an assignment: the one view of results that exports, feedback and reports share."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Literal

from nbgrader.api import Assignment, BaseCell, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import select

from helpers.course import submitted
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.source import grade_id_order, read_source, source_fingerprint, total_points
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook import borrowing
from helpers.course.gradebook.lateness import LatePolicy
from helpers.course.gradebook.records import GradingRecord, read_records
from helpers.course.gradebook.students import Exemption, exemptions_in
from helpers.course.gradebook.submission_log import partners, submission_log_in
from helpers.course.store.transactions import in_transaction

OUT_OF_DATE = "The assignment or its tests have changed since this was graded, so grading again may change the score."
EXAM_CHANGED = "The exam has changed since these marks were entered. Check them, and enter the marks sheet again."


@dataclass(frozen=True)
class StudentOutcome:
    student: str
    name: str
    assignment: str
    status: Literal["graded", "needs-review", "ungraded", "missing"] | Exemption
    score: float | None  # after the late penalty; None unless graded or in need of review
    raw_score: float | None
    max_score: float
    late_penalty: float
    notes: tuple[str, ...]
    unmarked: tuple[str, ...]  # grade ids of written answers that still need a mark
    notebook: Path | None  # the autograded notebook, when there is a score
    partners: tuple[tuple[str, str], ...] = ()  # the id and name of each other member of the group
    partner_of: str = ""  # in `per_student`: the member whose id the work is filed and marked under
    held: tuple[str, ...] = ()  # grade ids that keep an earlier mark, which a regrade would lower
    typed_id: str = ""  # with own numbers, the id whose numbers the work was marked on
    for_student: tuple[str, ...] = ()  # those of the notes that are about the work, not about its marking
    score_if_accepted: float | None = None  # `score` once the held marks have fallen
    exempt: tuple[tuple[str, Exemption], ...] = ()  # the members who are excused or withdrawn
    paper_version: str = ""  # of a paper exam, which has no notebook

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


@dataclass
class StoredSubmission:
    """A submission as the gradebook has it."""

    id: str = ""
    submission: str = ""
    extension: timedelta | None = None
    time: datetime | None = None
    penalty: float | None = None
    score: float = 0.0
    unmarked: list[str] = field(default_factory=list)
    flagged: list[str] = field(default_factory=list)
    automatic: dict[str, float] = field(default_factory=dict)  # the marks that no person has replaced
    too_high: list[str] = field(default_factory=list)  # a sentence for each manual mark above its cell's points


def outcomes(course: Course, assignment: str) -> list[StudentOutcome]:
    """Every submission, a group's once, and every student who has none, sorted by id."""
    grader_hash = _grader_hash(course, assignment) if submitted.submitters(course, assignment) else ""
    return in_transaction(course, lambda book: Results(course, book, assignment, grader_hash), writes=False).outcomes()


def _grader_hash(course: Course, assignment: str) -> str:
    try:
        return read_problem_set(course, assignment).grader_hash
    except CourseError:  # Scores can still be exported while the source is broken, as out of date.
        return ""


def per_student(outcomes: list[StudentOutcome]) -> list[StudentOutcome]:
    """One for each student: every member of a group has the group's result."""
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
    unscored = replace(outcome, score=None, raw_score=None, late_penalty=0.0, notebook=None, unmarked=(), held=())
    return replace(unscored, status=exempt[outcome.student], notes=notes, for_student=())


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
        self.records = dict(read_records(book, assignment))
        self.entries = _entries(book, assignment)
        self.policy = LatePolicy(
            course, book.db.scalar(select(Assignment.duedate).where(Assignment.name == assignment))
        )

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
        missing = StudentOutcome(
            student, name, self.assignment, "missing", None, None, self.max_score, 0.0, (), (), None
        )
        folder = self.course.submitted / student / self.assignment
        if self.records.get(student, GradingRecord()).paper_version:
            return self._on_paper(missing)
        if not folder.is_dir():
            return missing
        partners = tuple((each, self.names.get(each) or each) for each in self.partners.get(student, ()))
        ungraded = replace(missing, status="ungraded", partners=partners)
        receipt = submitted.receipt(folder)
        if cause := self.why_ungraded(student):
            return replace(ungraded, notes=(cause, *receipt.notes), for_student=(cause, *receipt.notes))
        record, entry = self.records[student], self.entries[student]
        lateness = self.policy.assess(student, receipt, entry.extension, entry.score)
        review_flags = self.review_flags(student, receipt)
        pressing = [reason for grade_id, reason in record.recheck.items() if grade_id in entry.flagged]
        pressing += [
            f"Grading again gave {grade_id} {lower:g} in place of {entry.automatic[grade_id]:g}; "
            "the earlier mark counts until the instructor decides."
            for grade_id, lower in self.held(student).items()
        ]
        has_new_grader_hash = record.grader_hash not in ("", self.grader_hash) and not record.by_hand
        pressing += [OUT_OF_DATE] * (record.source != self.source or has_new_grader_hash)
        lowered = entry.score + sum(lower - entry.automatic[name] for name, lower in self.held(student).items())
        lowered -= (
            self.policy.assess(student, receipt, entry.extension, lowered).penalty if record.held else lateness.penalty
        )
        for_student = _each_once(*record.review_flags, *receipt.notes, *record.notes, lateness.note)
        return replace(
            ungraded,
            status="needs-review" if pressing or set(review_flags) - set(record.accepted) else "graded",
            score=round(entry.score - lateness.penalty, 10),
            raw_score=round(entry.score, 10),
            late_penalty=lateness.penalty,
            notes=_each_once(*pressing, *review_flags, *for_student),
            for_student=for_student,
            typed_id=record.typed_id,
            unmarked=tuple(sorted(entry.unmarked, key=lambda grade_id: self.order.get(grade_id, 0))),
            notebook=self.notebook(student),
            held=tuple(self.held(student)),
            score_if_accepted=round(lowered, 10),
        )

    def _on_paper(self, missing: StudentOutcome) -> StudentOutcome:
        record, entry = self.records[missing.student], self.entries[missing.student]
        notes = (*entry.too_high, *([EXAM_CHANGED] if record.source != self.source else []))
        score, version = round(entry.score, 10), record.paper_version
        status: Literal["graded", "needs-review"] = "needs-review" if notes else "graded"
        return replace(missing, status=status, score=score, raw_score=score, notes=notes, paper_version=version)

    def held(self, student: str) -> dict[str, float]:
        """The lower scores that wait for a decision. Typing a mark into Formgrader is one."""
        held = self.records.get(student, GradingRecord()).held
        return {grade_id: lower for grade_id, lower in held.items() if grade_id in self.entries[student].automatic}

    def notebook(self, student: str) -> Path:
        return self.course.autograded / student / self.assignment / self.file_name

    def why_ungraded(self, student: str) -> str:
        record = self.records.get(student, GradingRecord())
        files = submitted.files_in(self.course.submitted / student / self.assignment)
        if record.work and record.work != submitted.fingerprint(files):
            return "The submission has changed since it was graded, and has not been graded again yet."
        if record.cause:
            return record.cause
        if record.work and record.entry == self.entries[student].id and self.notebook(student).is_file():
            return ""
        return "The submission has not been graded yet."

    def review_flags(self, student: str, receipt: submitted.Receipt) -> list[str]:
        """The reasons for review that the instructor settles by accepting them."""
        record, entry = self.records[student], self.entries[student]
        lateness = self.policy.assess(student, receipt, entry.extension, entry.score)
        collected = (receipt.notes or ("The collected work needs a look.",)) if receipt.review else ()
        set_aside = [
            f"A mark or comment for {grade_id} was set aside, as that cell is no longer in the assignment."
            for grade_id in record.set_aside
        ]
        return [
            *record.review_flags,
            *set_aside,
            *entry.too_high,
            *collected,
            *[lateness.note] * lateness.in_doubt,
            *self.borrowing[student],
        ]

    @cached_property
    def borrowing(self) -> defaultdict[str, list[str]]:
        found = defaultdict(list)
        handed = (student for student in self.partners if student in self.records)
        if own := {student: self.records[student] for student in handed if self.records[student].typed_id}:
            typed = {student: record.typed_id for student, record in own.items()}
            ids = borrowing.ids_by_student(self.names, self.submission_log)
            variants_by_student = {
                student: record.assigned_variants for student, record in own.items() if record.assigned_variants
            }
            for student, doubt in chain(
                borrowing.flags_about_ids(typed, ids, self.partners), borrowing.flags_about_answers(variants_by_student)
            ):
                found[student].append(doubt)
        return found


def _each_once(*notes: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, notes)))


def _entries(book: Gradebook, assignment: str) -> defaultdict[str, StoredSubmission]:
    entries: defaultdict[str, StoredSubmission] = defaultdict(StoredSubmission)
    submissions = (
        select(SubmittedAssignment.student_id, SubmittedNotebook.id, SubmittedAssignment.id)
        .add_columns(SubmittedAssignment.extension, SubmittedAssignment.timestamp)
        .add_columns(SubmittedNotebook.late_submission_penalty)
        .select_from(SubmittedAssignment)
        .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .where(Assignment.name == assignment)
    )
    for student, *columns in book.db.execute(submissions):
        entries[student] = StoredSubmission(*columns)
    grades = (
        submissions.with_only_columns(SubmittedAssignment.student_id, BaseCell.name, Grade.score)
        .add_columns(Grade.auto_score, Grade.manual_score, Grade.needs_manual_grade, Grade.max_score)
        .join(Grade, Grade.notebook_id == SubmittedNotebook.id)
        .join(BaseCell, BaseCell.id == Grade.cell_id)
    )
    for student, grade_id, score, automatic, manual, flagged, out_of in book.db.execute(grades).yield_per(500):
        entry = entries[student]
        entry.score += score
        if manual is None and automatic is not None:
            entry.automatic[grade_id] = automatic
        elif manual is not None and manual > out_of:
            entry.too_high.append(f"The mark for {grade_id} is {manual:g}, but that cell is out of {out_of:g}.")
        if flagged:
            entry.flagged.append(grade_id)
            if automatic is None and manual is None:
                entry.unmarked.append(grade_id)
    return entries
