"""Keeps the gradebook's copy of an assignment in step with source/, and never loses a mark made by hand."""

import json
from pathlib import Path
from typing import Any

from nbgrader.api import (
    Assignment,
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    GradeCell,
    Notebook,
    SolutionCell,
    SourceCell,
    SubmittedNotebook,
    TaskCell,
)
from rapidfuzz import fuzz
from sqlalchemy import delete, update

from helpers.checks.notebook.cells import nbgrader_metadata
from helpers.course.assignment.model import ProblemSet, TemplateCell
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.source import joined_id
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.records import GradingRecord, read_records, write_record
from helpers.course.store.transactions import course_lock, open_gradebook, transact

MANUAL_COLUMNS = {Grade: ("manual_score", "extra_credit"), Comment: ("manual_comment",)}
SURELY_RENAMED = 60


def sync_assignment(course: Course, assignment: str) -> None:
    """Create or update the assignment in the gradebook, which is made if there is none."""
    problem_set = read_problem_set(course, assignment)
    with course_lock(course), open_gradebook(course) as book:
        sync(book, problem_set)


def sync(book: Gradebook, problem_set: ProblemSet) -> None:
    """Create or update the assignment in an open gradebook."""
    name, kernelspec = Path(problem_set.file_name).stem, json.dumps(problem_set.metadata["kernelspec"], sort_keys=True)

    def work() -> None:
        if problem_set.notebooks:
            _join_notebooks(book, problem_set.assignment)
        Sync(book, problem_set.assignment, problem_set.templates).run(name, kernelspec)

    transact(book, work)


def _join_notebooks(book: Gradebook, assignment: str) -> None:
    """Where nbgrader itself has entered several notebooks, move their cells and marks into the first."""
    notebooks = book.db.query(Notebook).join(Assignment).filter(Assignment.name == assignment).all()
    if len(notebooks) < 2:
        return
    first, *others = notebooks
    entries = {entry.assignment_id: entry.id for entry in first.submissions}
    if any({entry.assignment_id for entry in other.submissions} != entries.keys() for other in others):
        raise CourseError(
            f"The gradebook lacks some notebooks of {assignment} for some students, so it was left alone."
        )
    for notebook in notebooks:
        for cell in (*notebook._base_cells, *notebook.source_cells):
            cell.name = joined_id(f"{notebook.name}.ipynb", cell.name)
    book.db.flush()

    def move(old: str, new: str, owner: Any, *tables: Any) -> None:
        for table in tables:
            book.db.execute(update(table.__table__).filter_by(notebook_id=old).values(notebook_id=new))
        book.db.execute(delete(owner.__table__).filter_by(id=old))

    for other in others:
        for entry in other.submissions:
            move(entry.id, entries[entry.assignment_id], SubmittedNotebook, Grade, Comment)
        move(other.id, first.id, Notebook, BaseCell, SourceCell)
    book.db.expunge_all()


class Sync:
    """Adds, renames, updates and removes the cells of one assignment, within one transaction."""

    def __init__(self, book: Gradebook, assignment: str, templates: tuple[TemplateCell, ...]) -> None:
        self.book, self.assignment = book, assignment
        self.templates = {
            template.grade_id: template
            for template in templates
            if _kinds(template) or (template.grade_id and template.is_locked)
        }
        self.records = read_records(book, assignment)
        self.changed: set[str] = set()

    def run(self, name: str, kernelspec: str) -> None:
        self.notebook = self._notebook(name)
        self.notebook.kernelspec = kernelspec
        for old, new in self._renamings().items():
            self._rename(old, new)
        cells = {(cell.name, type(cell)): cell for cell in self.notebook._base_cells}
        for grade_id, template in self.templates.items():
            for kind in _kinds(template):
                self._update(cells.pop((grade_id, kind), None), kind, template)
        for cell in cells.values():
            self._remove(cell)
        self._update_sources()
        for student in self.changed:
            write_record(self.book, self.assignment, student, self.records[student])

    def _notebook(self, name: str) -> Notebook:
        row = self.book.db.query(Assignment).filter_by(name=self.assignment).one_or_none()
        row = row or Assignment(self.assignment, course_id=self.book.course_id)
        notebook = min(row.notebooks, key=lambda each: each.name != name, default=None) or Notebook(assignment=row)
        notebook.name = name
        self.book.db.add(notebook)
        return notebook

    def _renamings(self) -> dict[str, str]:
        """Match each cell that has gone to the most similar new cell of its kind, or to the only one."""
        texts = {cell.name: cell.source or "" for cell in self.notebook.source_cells}
        kinds: dict[str, set[type]] = {}
        for cell in self.notebook._base_cells:
            kinds.setdefault(cell.name, set()).add(type(cell))
        pairs = [
            (fuzz.ratio(texts.get(old, ""), template.cell["source"]), fuzz.ratio(old, new), old, new)
            for old in kinds.keys() - self.templates.keys()
            for new, template in self.templates.items()
            if new not in kinds and kinds[old] == set(_kinds(template))
        ]
        renamings: dict[str, str] = {}
        for similarity, _, old, new in sorted(pairs, reverse=True):
            is_sole = sum(old == pair[2] or new == pair[3] for pair in pairs) == 1
            if (is_sole or similarity >= SURELY_RENAMED) and old not in renamings and new not in renamings.values():
                renamings[old] = new
                # Released written answers all read alike, so their text proves nothing.
                if similarity < SURELY_RENAMED or (self.templates[new].role == "written" and not is_sole):
                    for cell in (cell for cell in self.notebook._base_cells if cell.name == old):
                        self._flag(cell, f"The mark for {old} was moved to {new}, which seems to replace it.")
        return renamings

    def _rename(self, old: str, new: str) -> None:
        for cell in self.notebook._base_cells:
            cell.name = new if cell.name == old else cell.name
        for student, record in self.records.items():
            tables: list[dict[str, Any]] = [record.answers, record.recheck, record.held, record.findings]
            for each in record.earlier:
                tables += [each.marks.points, each.marks.comments, each.marks.answers]
            for by_grade_id in tables:
                if old in by_grade_id:
                    by_grade_id[new] = by_grade_id.pop(old)
                    self.changed.add(student)

    def _update(self, cell: Any, kind: type, template: TemplateCell) -> None:
        if cell is None:
            self.book.db.add(cell := kind(name=template.grade_id, notebook=self.notebook))
            self._describe(cell, template)
            self._add_rows(cell)
        elif kind is not SolutionCell and cell.max_score != template.points:
            self._flag(
                cell,
                f"{template.grade_id} is now out of {template.points:g}, not {cell.max_score:g}; its mark was kept.",
            )
        self._describe(cell, template)

    @staticmethod
    def _describe(cell: Any, template: TemplateCell) -> None:
        if not isinstance(cell, SolutionCell):
            cell.max_score, cell.cell_type = template.points, template.cell["cell_type"]

    def _add_rows(self, cell: Any) -> None:
        """Give every submission a place for this cell's mark, and bring back one that was set aside."""
        self.book.db.flush()
        for entry in self.notebook.submissions:
            student = entry.assignment.student_id
            aside = self.records[student].set_aside if student in self.records else {}
            for table in _tables(cell):
                marks = aside.get(cell.name, {})
                kept = {column: marks.pop(column) for column in MANUAL_COLUMNS[table] if column in marks}
                self.book.db.add(table(cell_id=cell.id, notebook_id=entry.id, **kept))
                if kept:
                    self.changed.add(student)
            if not aside.get(cell.name):
                aside.pop(cell.name, None)

    def _remove(self, cell: BaseCell) -> None:
        for table in _tables(cell):
            for row in self.book.db.query(table).filter_by(cell_id=cell.id):
                if marks := _manual_values(row):
                    self._record(row).set_aside.setdefault(cell.name, {}).update(marks)
                self.book.db.delete(row)
        self.book.db.delete(cell)

    def _flag(self, cell: BaseCell, reason: str) -> None:
        for grade in self.book.db.query(Grade).filter(Grade.cell_id == cell.id, Grade.manual_score.is_not(None)):
            grade.needs_manual_grade = True
            self._record(grade).recheck[cell.name] = reason

    def _record(self, row: Any) -> GradingRecord:
        self.changed.add(student := row.notebook.assignment.student_id)
        return self.records.setdefault(student, GradingRecord())

    def _update_sources(self) -> None:
        cells = {cell.name: cell for cell in self.notebook.source_cells}
        for grade_id, template in self.templates.items():
            if (cell := cells.pop(grade_id, None)) is None:
                self.book.db.add(cell := SourceCell(name=grade_id, notebook=self.notebook))
            cell.cell_type, cell.source = template.cell["cell_type"], template.cell["source"]
            cell.locked = template.is_locked
            cell.checksum = template.cell["metadata"]["nbgrader"].get("checksum")
        for cell in cells.values():
            self.book.db.delete(cell)


def _kinds(template: TemplateCell) -> list[type]:
    mark = nbgrader_metadata(template.cell)
    return [
        kind for key, kind in (("grade", GradeCell), ("solution", SolutionCell), ("task", TaskCell)) if mark.get(key)
    ]


def _tables(cell: BaseCell) -> list[Any]:
    """Return the tables that have a row for this cell in each submission."""
    return {GradeCell: [Grade], SolutionCell: [Comment], TaskCell: [Grade, Comment]}[type(cell)]


def _manual_values(row: Any) -> dict[str, Any]:
    return {column: value for column in MANUAL_COLUMNS[type(row)] if (value := getattr(row, column)) not in (None, "")}
