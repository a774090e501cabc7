"""The one writer of results: autograded/ first, then the gradebook in a single transaction.

A run that is killed in between leaves a record that does not match, so the next run grades that submission again.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nbgrader import utils
from nbgrader.api import Comment, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook, new_uuid
from sqlalchemy import Row, Table, bindparam, delete, insert, select, update

from helpers.course import submitted
from helpers.course.assignment.model import ProblemSet
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.attempts import (
    AFTER_FEEDBACK,
    EARLIER_NOTEBOOKS,
    as_earlier,
    earlier_notebook,
    stored_time,
    with_attempt,
)
from helpers.course.gradebook.graded_work import GradedWork
from helpers.course.gradebook.history import add_note, explained, now
from helpers.course.gradebook.records import (
    CellMark,
    GradedAttempt,
    GradingRecord,
    Marks,
    read_record,
    read_submissions,
    write_record,
)
from helpers.course.gradebook.status import Results, StudentOutcome
from helpers.course.gradebook.sync import sync
from helpers.course.store.state import write_state
from helpers.course.store.tables import MARKINGS
from helpers.course.store.transactions import open_gradebook, transact

NEW_ATTEMPT = "all tests of a new attempt, before any penalty"
GIVEN_AGAIN = "The answer is again that of an earlier attempt, which had this mark"
STUDENTS, SUBMISSIONS, NOTEBOOKS, GRADES, COMMENTS = TABLES = [
    each.__table__ for each in (Student, SubmittedAssignment, SubmittedNotebook, Grade, Comment)
]
# These run for each submission, and building a statement takes longer than running it.
INSERT = {table: insert(table) for table in TABLES}
UPDATE = {table: update(table).where(table.c.id == bindparam("row")) for table in TABLES}


@dataclass(frozen=True)
class PaperMarks:
    """One student's marks on a paper exam, by grade id. An absent student has no version and no marks."""

    student: str
    version: str
    points: dict[str, float]
    origin: str  # the file and line, for the history


@dataclass(frozen=True, order=True)
class Move:
    """An automatic mark that grading again has changed, or would lower."""

    grade_id: str
    before: float
    after: float
    is_held: bool


@contextmanager
def open_scores(course: Course, problem_set: ProblemSet) -> Iterator["Scores"]:
    with open_gradebook(course) as book:
        yield Scores(course, book, problem_set)


class Scores:
    """One assignment's part of the gradebook, brought in step with source/."""

    def __init__(self, course: Course, book: Gradebook, problem_set: ProblemSet) -> None:
        self.course, self.book, self.problem_set, self.assignment = course, book, problem_set, problem_set.assignment
        sync(book, problem_set)
        transact(book, self._read_cells, writes=False)
        self.moves: dict[str, list[Move]] = {}  # by student, since this was opened

    def _read_cells(self) -> None:
        notebook = self.book.find_notebook(Path(self.problem_set.file_name).stem, self.assignment)
        self.assignment_id, self.notebook_id = notebook.assignment_id, notebook.id
        self._names = {  # the grade id of each cell
            GRADES: {cell.id: cell.name for cell in notebook.grade_cells + notebook.task_cells},
            COMMENTS: {cell.id: cell.name for cell in notebook.solution_cells + notebook.task_cells},
        }
        # Naming the cells lets the database use its index, so the time does not grow with the class.
        self._select_rows = {
            table: select(table).where(table.c.cell_id.in_(cells), table.c.notebook_id == bindparam("entry"))
            for table, cells in self._names.items()
        }
        is_submission = (SUBMISSIONS.c.student_id == STUDENTS.c.id) & (
            SUBMISSIONS.c.assignment_id == self.assignment_id
        )
        is_notebook = (NOTEBOOKS.c.assignment_id == SUBMISSIONS.c.id) & (NOTEBOOKS.c.notebook_id == self.notebook_id)
        self._select_ids = (
            select(SUBMISSIONS.c.id, NOTEBOOKS.c.id)
            .select_from(STUDENTS.outerjoin(SUBMISSIONS, is_submission).outerjoin(NOTEBOOKS, is_notebook))
            .where(STUDENTS.c.id == bindparam("student"))
        )

    def results(self) -> Results:
        """Read the results as they are now."""
        grader_hash = self.problem_set.grader_hash
        return transact(self.book, lambda: Results(self.course, self.book, self.assignment, grader_hash), writes=False)

    def record(self, student: str) -> GradingRecord:
        return transact(self.book, lambda: read_record(self.book, self.assignment, student), writes=False)

    def enter(self, student: str, work: str, result: GradedWork, *, by_hand: bool = False) -> None:
        """Save the result of grading the student's submission, whose files have the fingerprint `work`."""

        def save() -> None:
            old = read_record(self.book, self.assignment, student)
            self._file(student, result.notebook, replaced=old.work if old.work != work else "")
            record = replace(
                old,
                work=work,
                source=self.problem_set.source,
                grader_hash="" if result.is_passing_trouble else self.problem_set.grader_hash,
                cause=result.cause,
                by_hand=by_hand,
                typed_id=result.typed_id,
                assigned_variants=result.assigned_variants,
                notes=list(result.notes),
                review_flags=list(result.review_flags),
                answers=old.answers | result.answers,
                held={},
                findings=result.findings,
            )
            with explained(self.book, "Graded again by `course grade`"):
                self._enter(student, result, old, record)
            write_record(self.book, self.assignment, student, record)

        transact(self.book, save)

    def enter_earlier(self, student: str, folder: Path, work: str, result: GradedWork) -> None:
        """Save the result of grading the earlier attempt in this folder."""
        receipt = submitted.receipt(folder)
        key = work, stored_time(receipt.time)
        points = {
            each.grade_id: CellMark(
                each.points, result.scores.get(each.grade_id, 0.0), found=result.findings.get(each.grade_id)
            )
            for each in self.problem_set.templates
            if each.points is not None
        }

        def save() -> None:
            record = read_record(self.book, self.assignment, student)
            marks = Marks(points, answers=result.answers, typed_id=result.typed_id)
            flags = [*result.review_flags, *(receipt.notes if receipt.review else ())]
            flags += [AFTER_FEEDBACK] if record.is_after_feedback else []
            if before := next((each for each in reversed(record.earlier) if each.key == key), None):
                marks, flags = marks.with_manual(replace(before.marks, answers=marks.answers)), before.review_flags
            attempt = GradedAttempt(*key, receipt.attempt_id, receipt.late, record.version, marks, flags)
            # A higher result from older tests stays, and holds the total until the instructor decides.
            kept = [each for each in record.earlier if each.key != key or each.marks.automatic > marks.automatic]
            write_record(self.book, self.assignment, student, replace(record, earlier=[*kept, attempt]))

        if result.notebook:
            _store(earlier_notebook(self._notebook(student), work), result.notebook)
        if not result.is_passing_trouble:
            transact(self.book, save)

    def enter_papers(self, papers: list[PaperMarks]) -> dict[str, PaperMarks]:
        """Save a paper exam's marks, all or none. Returns, by student, the earlier marks that others have replaced."""

        def save() -> dict[str, PaperMarks]:
            write_state(self.book.db.connection(), "marked exams", {self.assignment: True})
            return {paper.student: earlier for paper in papers if (earlier := self._enter_paper(paper))}

        return transact(self.book, save)

    def _enter_paper(self, paper: PaperMarks) -> PaperMarks | None:
        """Save the marks as the manual grades of a submission that has no files."""
        version = read_record(self.book, self.assignment, paper.student).paper_version
        if not (version or paper.version):
            return None
        _, entry = self._ids(paper.student, makes=True)
        grades = self._rows(GRADES, entry)
        with explained(self.book, paper.origin):
            self.set_grades(entry, "manual_score", {name: paper.points.get(name) for name in grades})
            self.set_grades(entry, "needs_manual_grade", dict.fromkeys(grades, False))
        if version != paper.version:
            note = f"Sat version {paper.version}." if paper.version else "Absent."
            add_note(self.book, self.assignment, paper.student, note, paper.origin)
        record = GradingRecord(source=self.problem_set.source, entry=entry, by_hand=True, paper_version=paper.version)
        write_record(self.book, self.assignment, paper.student, record)
        earlier = {name: grade.manual_score for name, grade in grades.items() if grade.manual_score is not None}
        is_corrected = version and (version, earlier) != (paper.version, paper.points)
        return PaperMarks(paper.student, version, earlier, "") if is_corrected else None

    def _notebook(self, student: str) -> Path:
        return self.course.autograded / student / self.assignment / self.problem_set.file_name

    def _file(self, student: str, notebook: str, replaced: str) -> None:
        """Write the autograded notebook, and keep that of the attempt with the fingerprint `replaced`, if any."""
        path = self._notebook(student)
        # If it is there already, a killed run may since have written the new notebook to `path`.
        if replaced and path.is_file() and not earlier_notebook(path, replaced).exists():
            write_whole(earlier_notebook(path, replaced), path.read_bytes())
        # Formgrader serves all of the folder, so the student's files, which nbgrader copies there, must go.
        for other in path.parent.iterdir() if path.parent.is_dir() else ():
            if other.name not in (path.name, EARLIER_NOTEBOOKS):
                (utils.rmtree if other.is_dir() and not other.is_symlink() else utils.remove)(str(other))
        _store(path, notebook)
        with suppress(OSError):
            path.parent.rmdir()  # Formgrader takes even an empty folder for graded work.

    def _enter(self, student: str, result: GradedWork, old: GradingRecord, record: GradingRecord) -> None:
        """Write to nbgrader's tables, and complete the record."""
        submission, entry = self._ids(student, makes=not result.cause)
        if old.work != record.work:
            receipt = submitted.receipt(self.course.submitted / student / self.assignment)
            record.attempt_id, record.is_late, record.accepted = receipt.attempt_id, receipt.late, []
            self._remember_attempt(student, old, record)
            self._update(SUBMISSIONS, [{"row": submission, "timestamp": receipt.time}])
        if not result.cause:
            record.entry, record.recheck = entry, {}
            self.moves[student] = self._save_scores(result, old, record)
        elif old.work != record.work:
            # The marks of the same files stay, though they do not count, for the next run to compare with.
            self.set_grades(entry, "auto_score", dict.fromkeys(self._names[GRADES].values()))

    def _remember_attempt(self, student: str, old: GradingRecord, record: GradingRecord) -> None:
        """Keep the marks of the attempt that is being replaced, and note whether the new one follows feedback."""
        if old.work:
            stored = read_submissions(self.book, self.assignment, {student: old}, only=student)[student]
            if not old.cause or any(mark.automatic is not None for mark in stored.marks.points.values()):
                record.earlier = with_attempt(old.earlier, as_earlier(old, stored))
        same_files = [each for each in old.earlier if each.work == record.work and each.marks.answers]
        is_after = all(AFTER_FEEDBACK in each.review_flags for each in same_files)
        record.is_after_feedback = old.has_had_feedback and is_after

    def _ids(self, student: str, makes: bool) -> tuple[str, str]:
        """Return the ids of the student's submission and its notebook. A missing one is made, or else is ""."""
        db = self.book.db
        ids = db.execute(self._select_ids, {"student": student}).first()
        if not ids and makes:
            db.execute(INSERT[STUDENTS], {"id": student})
            return self._ids(student, makes)
        submission, entry = ids or ("", "")
        if entry or not makes:
            return submission or "", entry or ""
        if not submission:
            submission = new_uuid()
            db.execute(
                INSERT[SUBMISSIONS], {"id": submission, "assignment_id": self.assignment_id, "student_id": student}
            )
        entry = new_uuid()
        db.execute(INSERT[NOTEBOOKS], {"id": entry, "assignment_id": submission, "notebook_id": self.notebook_id})
        for table, cells in self._names.items():
            if cells:
                db.execute(INSERT[table], [{"cell_id": cell, "notebook_id": entry} for cell in cells])
        return submission, entry

    def _rows(self, table: Table, entry: str) -> dict[str, Row]:
        """Return a submitted notebook's grades or comments, by grade id."""
        rows = self.book.db.execute(self._select_rows[table], {"entry": entry}).all()
        return {self._names[table][row.cell_id]: row for row in rows}

    def _update(self, table: Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.book.db.execute(UPDATE[table], rows)

    def set_grades(self, entry: str, column: str, values: Mapping[str, object]) -> None:
        """Set one of nbgrader's columns in a submitted notebook's grades, by grade id. This does not commit."""
        grades = self._rows(GRADES, entry)
        self._update(GRADES, [{"row": grades[name].id, column: values[name]} for name in values if name in grades])

    def _save_scores(self, result: GradedWork, old: GradingRecord, record: GradingRecord) -> list[Move]:
        """Save the automatic points. The record notes which are held, and which manual marks need a second look."""
        grades, comments = self._rows(GRADES, record.entry), self._rows(COMMENTS, record.entry)
        is_new_work = old.work != record.work or old.cause  # Files that had no score have not been compared yet.
        # Files that are back in submitted/ are compared with their own earlier marks.
        returned = [each.marks for each in old.earlier if each.work == record.work != old.work and each.marks.points]
        own = max(returned, key=lambda marks: marks.automatic, default=Marks()).points
        moves, updates, answer = [], [], ""
        for template in self.problem_set.templates:
            answer = template.grade_id if template.grade_id in comments else answer
            if (grade := grades.get(template.grade_id)) is None:
                continue
            name, score, before = template.grade_id, result.scores[template.grade_id], grade.auto_score
            comment, manual, extra = comments.get(answer), grade.manual_score, grade.extra_credit
            reason = old.recheck.get(name, "") if grade.needs_manual_grade else ""
            if is_new_work and name in old.answers and old.answers[name] != record.answers[name]:
                if given := _given_before(name, old, record):
                    mark = given.points[name]
                    self._give_again(grade, mark, comment, given.comments.get(answer))
                    reason, before, manual, extra = mark.recheck, mark.automatic, mark.manual, mark.extra
                elif manual is not None or extra or (comment and comment.manual_comment):
                    reason = f"The answer behind {name} has changed since it was marked or commented on by hand."
            before = own[name].automatic if name in own else before
            if score is not None and before is not None and score != before:
                earlier = min(before, template.points or 0.0)
                is_held = score < earlier and (old.work == record.work or name in own) and manual is None
                moves.append(Move(name, before, score, is_held))
                if is_held:
                    record.held[name], score = score, earlier
                elif (manual not in (None, score) or extra) and not reason:
                    reason = f"The test {name} now gives {score:g}, not {before:g}; what was given by hand was kept."
            if reason:
                record.recheck[name] = reason
            is_open = bool(reason) or (score is None and manual is None)
            updates.append({"row": grade.id, "auto_score": score, "needs_manual_grade": is_open})
        self._update(GRADES, updates)
        said = {name: "No response." if name in result.blank else None for name in comments}
        changed = [name for name, row in comments.items() if row.auto_comment != said[name]]
        self._update(COMMENTS, [{"row": comments[name].id, "auto_comment": said[name]} for name in changed])
        were, are = [grade.auto_score for grade in grades.values()], [each["auto_score"] for each in updates]
        if old.work == record.work or not (moves or own):
            return moves
        # For a new attempt, one line says more than one for each test.
        whole = Move(NEW_ATTEMPT, sum(filter(None, were)), sum(filter(None, are)), False)
        return [whole, *(move for move in moves if move.is_held)]

    def _give_again(self, grade: Row, mark: CellMark, comment: Row | None, text: str | None) -> None:
        """Put back an earlier attempt's mark, ticks and comment."""
        with explained(self.book, GIVEN_AGAIN):
            self.book.db.execute(delete(MARKINGS).filter_by(grade=grade.id))
            if mark.ticks:
                saved = {"grade": grade.id, "why": GIVEN_AGAIN, "time": now(), **vars(mark.ticks)}
                self.book.db.execute(insert(MARKINGS), saved)
            self._update(GRADES, [{"row": grade.id, "manual_score": mark.manual, "extra_credit": mark.extra}])
            self._update(COMMENTS, [{"row": comment.id, "manual_comment": text}] if comment else [])

    def settle_lateness(self, students: list[str] | None = None) -> list[StudentOutcome]:
        """Copy the times and penalties into nbgrader's tables, with no regrade, and return the outcomes."""
        results = self.results()
        outcomes = results.outcomes() if students is None else [results.outcome(each) for each in students]
        times, penalties, records = [], [], {}
        for outcome in (each for each in outcomes if each.notebook):
            attempts = results.attempts(outcome.student)
            entry, receipt = attempts.entry, attempts.receipt
            stamp = results.notebook(outcome.student).with_name(submitted.TIMESTAMP)
            _store(stamp, f"{receipt.time} UTC" if receipt.time else "")
            # Other programs subtract this from the marks, so it also makes up for an earlier attempt that counts.
            penalty = round(entry.marks.total - attempts.counted.score, 10)
            if (entry.time, entry.penalty or 0.0) != (receipt.time, penalty):
                times.append({"row": entry.submission, "timestamp": receipt.time})
                penalties.append({"row": entry.id, "late_submission_penalty": penalty or None})
            record = replace(attempts.record, earlier=attempts.earlier)
            record.attempt_id, record.is_late = receipt.attempt_id, receipt.late
            if record != attempts.record:
                records[outcome.student] = record

        def save() -> None:
            self._update(SUBMISSIONS, times)
            self._update(NOTEBOOKS, penalties)
            for student, record in records.items():
                write_record(self.book, self.assignment, student, record)

        transact(self.book, save)
        return outcomes


def _given_before(name: str, old: GradingRecord, record: GradingRecord) -> Marks | None:
    """Return the marks of the latest attempt that had today's answer to this cell, and a manual mark for it."""
    for marks in (attempt.marks for attempt in reversed(old.earlier)):
        if (mark := marks.points.get(name)) and mark.is_manual and marks.answers.get(name) == record.answers[name]:
            return marks
    return None


def _store(path: Path, text: str) -> None:
    """Make a file hold this text, or delete it if there is none."""
    if path.exists():
        if path.read_bytes() == text.encode():
            return
        path.chmod(0o600)  # nbgrader makes it read-only, and Windows then refuses to replace it.
    if text:
        write_whole(path, text)
    else:
        path.unlink(missing_ok=True)
