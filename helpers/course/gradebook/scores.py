"""The one writer of results: autograded/ first, then the gradebook in a single transaction.

A run that is killed in between leaves a record that does not match, so the next run grades that submission again.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nbgrader import utils
from nbgrader.api import Comment, Grade, Gradebook, Student, SubmittedAssignment, SubmittedNotebook, new_uuid
from sqlalchemy import bindparam, insert, select, update

from helpers.course import submitted
from helpers.course.assignment.model import ProblemSet
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.attempts import AFTER_FEEDBACK, as_earlier, stored_time, with_attempt
from helpers.course.gradebook.graded_work import GradedWork
from helpers.course.gradebook.history import explained
from helpers.course.gradebook.records import GradedAttempt, GradingRecord, read_record, read_submissions, write_record
from helpers.course.gradebook.status import Results, StudentOutcome
from helpers.course.gradebook.sync import sync
from helpers.course.store.transactions import open_gradebook, transact

GRADES, COMMENTS = Grade.__table__, Comment.__table__
NEW_ATTEMPT = "all tests of a new attempt, before any penalty"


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
        transact(book, self._read_cells)
        self.moves: dict[str, list[Move]] = {}  # by student, since this was opened

    def _read_cells(self) -> None:
        notebook = self.book.find_notebook(Path(self.problem_set.file_name).stem, self.assignment)
        self.assignment_id, self.notebook_id = notebook.assignment_id, notebook.id
        self.graded = {cell.id: cell.name for cell in notebook.grade_cells + notebook.task_cells}
        self.commented = {cell.id: cell.name for cell in notebook.solution_cells + notebook.task_cells}

    def results(self) -> Results:
        """Read the results as they are now."""
        grader_hash = self.problem_set.grader_hash
        return transact(self.book, lambda: Results(self.course, self.book, self.assignment, grader_hash))

    def record(self, student: str) -> GradingRecord:
        return transact(self.book, lambda: read_record(self.book, self.assignment, student))

    def enter(self, student: str, work: str, result: GradedWork, *, by_hand: bool = False) -> None:
        """Save the result of grading the student's submission, whose files have the fingerprint `work`."""
        self._file(student, result.notebook)

        def save() -> None:
            with explained(self.book, "Graded again by `course grade`"):
                self._enter(student, work, result, by_hand)

        transact(self.book, save)

    def enter_earlier(self, student: str, folder: Path, work: str, result: GradedWork) -> None:
        """Save the points of the earlier attempt in this folder."""
        receipt, out_of = submitted.receipt(folder), {each.grade_id: each.points for each in self.problem_set.templates}
        key = work, stored_time(receipt.time)

        def save() -> None:
            record = read_record(self.book, self.assignment, student)
            before = next((each for each in reversed(record.earlier) if each.key == key), None)
            flags = [*result.review_flags, *(receipt.notes if receipt.review else ())]
            flags += [AFTER_FEEDBACK] if record.is_after_feedback else []
            attempt = GradedAttempt(
                *key,
                id=receipt.attempt_id,
                is_late=receipt.late,
                version=record.version,
                automatic={name: score for name, score in result.scores.items() if score is not None},
                manual={name: points for name, points in before.manual.items() if name in out_of} if before else {},
                unmarked={name: out_of[name] or 0.0 for name, score in result.scores.items() if score is None},
                answers=result.answers,
                review_flags=before.review_flags if before else flags,
            )
            # A higher result from older tests stays, and holds the total until the instructor decides.
            points = sum(attempt.automatic.values())
            kept = [each for each in record.earlier if each.key != key or sum(each.automatic.values()) > points]
            write_record(self.book, self.assignment, student, replace(record, earlier=[*kept, attempt]))

        if not result.is_passing_trouble:
            transact(self.book, save)

    def _file(self, student: str, notebook: str) -> None:
        """Write the autograded notebook. Formgrader serves all of its folder, so the student's files stay out."""
        folder = self.course.autograded / student / self.assignment
        if folder.is_dir():
            utils.rmtree(str(folder))
        if notebook:
            write_whole(folder / self.problem_set.file_name, notebook)

    def _enter(self, student: str, work: str, result: GradedWork, by_hand: bool) -> None:
        old = read_record(self.book, self.assignment, student)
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
            accepted=old.accepted if old.work == work else [],
            answers=old.answers | result.answers,
            held={},
            findings=result.findings,
        )
        if old.work != work:
            self._start_attempt(student, old, record)
        if not result.cause:
            record.entry, record.recheck = self.entry(student), {}
            self.moves[student] = self._save_scores(result, old, record)
        elif old.work != work and (entry := self._find_entry(student)):
            # The marks of the same files stay, though they do not count, for the next run to compare with.
            self.set_automatic(entry, dict.fromkeys(self.graded.values()))
        write_record(self.book, self.assignment, student, record)

    def _start_attempt(self, student: str, old: GradingRecord, record: GradingRecord) -> None:
        """Remember the points of the attempt that is being replaced, and note when the new one came in."""
        stored = read_submissions(self.book, self.assignment, student)[student] if old.work else None
        if stored and (stored.automatic or not old.cause):
            record.earlier = with_attempt(old.earlier, as_earlier(old, stored))
        same_files = [each for each in old.earlier if each.work == record.work and each.answers]
        is_after = all(AFTER_FEEDBACK in each.review_flags for each in same_files)
        record.is_after_feedback = old.has_had_feedback and is_after
        receipt = submitted.receipt(self.course.submitted / student / self.assignment)
        record.attempt_id, record.is_late = receipt.attempt_id, receipt.late
        if not record.cause:
            self.entry(student)
        theirs = update(SubmittedAssignment.__table__).filter_by(assignment_id=self.assignment_id, student_id=student)
        self.book.db.execute(theirs.values(timestamp=receipt.time))

    def _find_entry(self, student: str) -> str | None:
        return self.book.db.scalar(
            select(SubmittedNotebook.id)
            .join(SubmittedAssignment, SubmittedAssignment.id == SubmittedNotebook.assignment_id)
            .where(SubmittedAssignment.assignment_id == self.assignment_id, SubmittedAssignment.student_id == student)
            .where(SubmittedNotebook.notebook_id == self.notebook_id)
        )

    def entry(self, student: str) -> str:
        """Return the id of the student's submitted notebook, made if need be. This does not commit."""
        if entry := self._find_entry(student):
            return entry
        db, whose = self.book.db, {"assignment_id": self.assignment_id, "student_id": student}
        if not db.scalar(select(Student.id).where(Student.id == student)):
            db.execute(insert(Student.__table__), {"id": student})
        if not (submission := db.scalar(select(SubmittedAssignment.id).filter_by(**whose))):
            db.execute(insert(SubmittedAssignment.__table__), {"id": (submission := new_uuid()), **whose})
        row = {"id": (entry := new_uuid()), "assignment_id": submission, "notebook_id": self.notebook_id}
        db.execute(insert(SubmittedNotebook.__table__), row)
        for table, cells in ((GRADES, self.graded), (COMMENTS, self.commented)):
            if cells:
                db.execute(insert(table), [{"cell_id": cell, "notebook_id": entry} for cell in cells])
        return entry

    def _rows(self, table: Any, cells: dict[str, str], entry: str) -> dict[str, Any]:
        # Naming the cells lets the database use its index, so the time does not grow with the class.
        rows = self.book.db.execute(select(table).where(table.c.cell_id.in_(cells), table.c.notebook_id == entry))
        return {cells[row.cell_id]: row for row in rows}

    def _update(self, table: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.book.db.execute(update(table).where(table.c.id == bindparam("row")), rows)

    def _save_scores(self, result: GradedWork, old: GradingRecord, record: GradingRecord) -> list[Move]:
        """Save the automatic points. The record notes which are held, and which manual marks need a second look."""
        grades = self._rows(GRADES, self.graded, record.entry)
        comments = self._rows(COMMENTS, self.commented, record.entry)
        # A student may go back to an answer that already has this mark.
        settled = [each for each in old.earlier if not each.review_flags]
        marked_before = {(name, each.answers.get(name), each.manual[name]) for each in settled for name in each.manual}
        moves, updates, answer = [], [], ""
        for template in self.problem_set.templates:
            answer = template.grade_id if template.is_answer else answer
            if (grade := grades.get(template.grade_id)) is None:
                continue
            name, score, before = template.grade_id, result.scores[template.grade_id], grade.auto_score
            has_comment = answer in comments and comments[answer].manual_comment
            is_marked = grade.manual_score is not None or grade.extra_credit or has_comment
            if old.work != record.work and (name, result.answers.get(name), grade.manual_score) in marked_before:
                reason = ""
            elif is_marked and name in old.answers and old.answers[name] != result.answers.get(name):
                reason = f"The answer behind {name} has changed since it was marked or commented on by hand."
            else:
                reason = old.recheck.get(name, "") if grade.needs_manual_grade else ""
            if score is not None and before is not None and score != before:
                earlier = min(before, template.points or 0.0)
                is_held = score < earlier and old.work == record.work and grade.manual_score is None
                moves.append(Move(name, before, score, is_held))
                if is_held:
                    record.held[name], score = score, earlier
                elif (grade.manual_score not in (None, score) or grade.extra_credit) and not reason:
                    reason = f"The test {name} now gives {score:g}, not {before:g}; what was given by hand was kept."
            if reason:
                record.recheck[name] = reason
            is_open = bool(reason) or (score is None and grade.manual_score is None)
            updates.append({"row": grade.id, "auto_score": score, "needs_manual_grade": is_open})
        self._update(GRADES, updates)
        said = {name: "No response." if name in result.blank else None for name in comments}
        self._update(COMMENTS, [{"row": row.id, "auto_comment": said[name]} for name, row in comments.items()])
        if moves and old.work != record.work:  # For a new attempt, one line says more than one for each test.
            points = sum(result.scores[name] or 0.0 for name in grades)
            return [Move(NEW_ATTEMPT, sum(grade.auto_score or 0.0 for grade in grades.values()), points, False)]
        return moves

    def set_automatic(self, entry: str, scores: Mapping[str, float | None]) -> None:
        grades = self._rows(GRADES, self.graded, entry)
        self._update(GRADES, [{"row": grades[name].id, "auto_score": scores[name]} for name in grades.keys() & scores])

    def settle_lateness(self, students: list[str] | None = None) -> list[StudentOutcome]:
        """Copy the times and penalties into nbgrader's tables, with no regrade, and return the outcomes."""
        results = self.results()
        outcomes = results.outcomes() if students is None else [results.outcome(each) for each in students]
        times, penalties, records = [], [], {}
        for outcome in (each for each in outcomes if each.notebook):
            attempts = results.attempts(outcome.student)
            entry, receipt = attempts.entry, attempts.receipt
            _stamp(results.notebook(outcome.student).with_name(submitted.TIMESTAMP), receipt.time)
            # Other programs subtract this from the marks, so it also makes up for an earlier attempt that counts.
            penalty = round(entry.score - attempts.counted.score, 10)
            if (entry.time, entry.penalty or 0.0) != (receipt.time, penalty):
                times.append({"row": entry.submission, "timestamp": receipt.time})
                penalties.append({"row": entry.id, "late_submission_penalty": penalty or None})
            record = replace(attempts.record, earlier=attempts.earlier)
            record.attempt_id, record.is_late = receipt.attempt_id, receipt.late
            if record != attempts.record:
                records[outcome.student] = record

        def save() -> None:
            self._update(SubmittedAssignment.__table__, times)
            self._update(SubmittedNotebook.__table__, penalties)
            for student, record in records.items():
                write_record(self.book, self.assignment, student, record)

        transact(self.book, save)
        return outcomes


def _stamp(path: Path, time: object) -> None:
    text = f"{time} UTC" if time else ""
    if (path.read_text(encoding="utf-8") if path.exists() else "") != text:
        if path.exists():
            utils.remove(str(path))
        if text:
            path.write_text(text, encoding="utf-8")
