"""Enters the marks of a paper exam, as the manual grades of a submission that has no files."""

from dataclasses import dataclass

from nbgrader.api import Grade

from helpers.course.gradebook.history import Change, add_changes, explained, login_name, now
from helpers.course.gradebook.records import GradingRecord, read_record, write_record
from helpers.course.gradebook.scores import Scores
from helpers.course.store.state import write_state
from helpers.course.store.transactions import hold_gradebook, transact


@dataclass(frozen=True)
class PaperMarks:
    """One student's marks by grade id. An absent student has no version and no marks."""

    student: str
    version: str
    points: dict[str, float]
    origin: str  # the file and line, for the history


def enter_paper_marks(scores: Scores, papers: list[PaperMarks]) -> dict[str, PaperMarks]:
    """Enter all of them or none. Returns, by student, the earlier marks that different ones have replaced."""

    def enter_all() -> dict[str, PaperMarks]:
        hold_gradebook(scores.book)
        write_state(scores.book.db.connection(), "marked exams", {scores.assignment: True})
        return {paper.student: earlier for paper in papers if (earlier := _enter(scores, paper))}

    return transact(scores.book, enter_all)


def _enter(scores: Scores, paper: PaperMarks) -> PaperMarks | None:
    book, assignment = scores.book, scores.assignment
    version = read_record(book, assignment, paper.student).paper_version
    if not (version or paper.version):
        return None
    entry, earlier = scores.entry(paper.student), {}
    with explained(book, paper.origin):
        for grade in book.db.query(Grade).filter(Grade.cell_id.in_(scores.graded), Grade.notebook_id == entry):
            name = scores.graded[grade.cell_id]
            if grade.manual_score is not None:
                earlier[name] = grade.manual_score
            grade.manual_score, grade.needs_manual_grade = paper.points.get(name), False
        book.db.flush()
    if version != paper.version:
        note = f"Sat version {paper.version}." if paper.version else "Absent."
        change = Change(now(), assignment, paper.student, "", "note", None, note, None, login_name(), paper.origin)
        add_changes(book, [change])
    record = GradingRecord(source=scores.problem_set.source, entry=entry, by_hand=True, paper_version=paper.version)
    write_record(book, assignment, paper.student, record)
    is_corrected = version and (version, earlier) != (paper.version, paper.points)
    return PaperMarks(paper.student, version, earlier, "") if is_corrected else None
