"""Reads the sheet of an exam's marks, and enters all of it or nothing."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.exam.paper import PaperQuestion
from helpers.course.exam.printing import Exam
from helpers.course.gradebook.scores import PaperMarks, open_scores
from helpers.course.gradebook.submission_log import read_submission_log
from helpers.course.lms.sheets.table import TableLine, read_table
from helpers.course.lms.students.matching import key
from helpers.course.lms.students.roster import known_students
from helpers.course.lms.text import count, printable, squashed
from helpers.course.submitted import submitters

ID, VERSION, TOTAL, ABSENT = "studentid", "version", "total", "absent"
# What a spreadsheet's own rows, above or below the students, are called.
SUMMARIES = ("total", "sum", "mean", "average", "median", "max", "maximum", "points", "outof")
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)")
MOST_LISTED = 40


@dataclass
class Taken:
    papers: list[PaperMarks] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)  # the lines with an id and nothing else
    corrections: list[str] = field(default_factory=list)


def take_marks(exam: Exam, path: Path) -> Taken:
    """Enter the sheet's marks. Students who are not in it keep theirs."""
    taken = _read(exam, path)
    with open_scores(exam.course, read_problem_set(exam.course, exam.name)) as scores:
        replaced = scores.enter_papers(taken.papers)
    for new in (paper for paper in taken.papers if paper.student in replaced):
        before, after = (_by_question(exam, each) for each in (replaced[new.student], new))
        changes = [f"{name} from {before[name]} to {after[name]}" for name in after if before[name] != after[name]]
        taken.corrections.append(f"{new.student}: {', '.join(changes) if new.version else 'now absent'}")
    return taken


def _by_question(exam: Exam, paper: PaperMarks) -> dict[str, str]:
    points = {each.number: f"{sum(paper.points.get(name, 0) for name in each.points):g}" for each in exam.questions}
    return {VERSION: paper.version, **points}


def _read(exam: Exam, path: Path) -> Taken:
    header, lines = _table(path, {squashed(each.number): each.number for each in exam.questions})
    students, handed_in = _students(exam), submitters(exam.course, exam.name)
    taken, faults, seen = Taken(), [], dict[str, int]()
    for line in lines:
        row = {name: line[column] for column, name in enumerate(header) if name}
        typed, version = row.pop(ID), squashed(row.pop(VERSION)).removeprefix(VERSION).upper()
        total = row.pop(TOTAL, "")
        found = students.get(typed.casefold()) or students.get(key("", typed), set())
        if not version and ((squashed(typed) in SUMMARIES and not found) or not (typed or any(row.values()))):
            continue
        student, wrong, points = min(found, default=""), [], dict[str, float]()
        if len(found) != 1:
            who = f"could be {' or '.join(sorted(found))}" if found else "is not in the class list"
            wrong.append(f"{typed!r} {who}" if typed else "it has no student id")
        elif seen.setdefault(student, line.number) != line.number:
            wrong.append(f"{student} is also on line {seen[student]}")
        elif student in handed_in:
            wrong.append(f"{student} has handed in {exam.name} as a notebook")
        said = {squashed(each) for each in (version, *row.values()) if each}
        if any(line.cells[len(header) :]):
            wrong.append("it has more cells than the header. Is a decimal comma taken for a separator?")
        elif not said:
            taken.blank.append(f"line {line.number}: {student}")
        elif said == {ABSENT}:
            version = ""
        else:
            if version not in exam.printed:
                wrong.append(f"the version is {version or 'blank'}, not one of {', '.join(exam.printed)} or {ABSENT}")
            points, mistyped = _marks(exam.questions, row, total)
            wrong += mistyped
        if wrong:
            faults.append(printable(f"line {line.number}: {'; '.join(wrong)}")[:400])
        elif said:
            taken.papers.append(PaperMarks(student, version, points, f"{printable(path.name)}, line {line.number}"))
    if faults:
        more = [f"and {count(len(faults) - MOST_LISTED, 'more line')}"] * (len(faults) > MOST_LISTED)
        raise CourseError("\n  ".join([f"No mark was taken from {path}. Mend these:", *faults[:MOST_LISTED], *more]))
    if not taken.papers:
        raise CourseError(f"{path} holds no marks yet.")
    return taken


def _table(path: Path, numbers: dict[str, str]) -> tuple[list[str], list[TableLine]]:
    """Return what each column holds, with "" for one of the instructor's own, and the lines below the header."""
    wanted = {ID: "student_id", VERSION: VERSION, **numbers}

    def known_columns(cells: list[str]) -> int:
        names = {_column(cell, numbers) for cell in cells}
        return len(names & wanted.keys()) if ID in names else 0

    if not (table := read_table(path, known_columns)):
        raise CourseError(f"{path} has no header with student_id, version and {', '.join(numbers.values())}.")
    names = [_column(cell, numbers) for cell in table.header.cells]
    faults = [f"no column {shown}" for name, shown in wanted.items() if name not in names]
    faults += [f"two columns {shown}" for name, shown in wanted.items() if names.count(name) > 1]
    strays = [name for name in names if name not in wanted and re.fullmatch(r"\d+[a-z]?", name)]
    if faults := faults + [f"a column {name}, but the exam has no such question" for name in strays]:
        raise CourseError(f"The header of {path}, on line {table.header.number}, has {'; '.join(faults)}.")
    return [name if name in (*wanted, TOTAL) else "" for name in names], table.body


def _column(header: str, numbers: dict[str, str]) -> str:
    """`Q1a (2 points)` and `1A / 2` are both 1a."""
    name = squashed(re.split(r"[(\[/]", header)[0])
    return name if name in numbers else re.sub(r"^q(uestion)?(?=\d)", "", name)


def _students(exam: Exam) -> dict[str, set[str]]:
    """Return who has each id: the class list's own, and any that the LMS has for them, without leading zeros."""
    people = known_students(exam.course, read_submission_log(exam.course), exam.name)
    if not people:
        raise CourseError("The class has no students yet. Add them with `course student import FILE`.")
    students = defaultdict(set)
    for student, person in people.items():
        others = (each.partition("=")[2] for each in person.keys - person.of_kind("moodle/"))
        for name in (student.casefold(), key("", student), *(key("", each) for each in others)):
            students[name].add(student)
    return dict(students)


def _marks(questions: list[PaperQuestion], row: dict[str, str], total: str) -> tuple[dict[str, float], list[str]]:
    """Return one student's points by grade id, and what is wrong with them."""
    points, wrong, blank = dict[str, float](), [], []
    for question in questions:
        if not (typed := row[squashed(question.number)]):
            blank.append(question.number)
            continue
        try:
            points |= _points(question, typed)
        except ValueError as error:
            wrong.append(f"{question.number} {error}")
    if blank:
        wrong.append(f"{', '.join(blank)} {'are' if blank[1:] else 'is'} blank (write 0 for no answer)")
    added = sum(points.values())
    if not wrong and NUMBER.fullmatch(total) and abs(float(total.replace(",", ".")) - added) > 0.051:
        wrong.append(f"the marks add up to {added:g}, not {total[:20]} (if Total is not their sum, rename that column)")
    return points, wrong


def _points(question: PaperQuestion, typed: str) -> dict[str, float]:
    """Return the points by grade id. Where a question has several graded cells, they are filled in order."""
    if not NUMBER.fullmatch(typed):
        raise ValueError(f"is {typed[:20]!r}, not a number")
    left, points = float(typed.replace(",", ".")), {}
    if not 0 <= left <= question.out_of + 1e-9:
        raise ValueError(f"is {typed[:20]}, not from 0 to {question.out_of:g}")
    for name, most in question.points.items():
        points[name] = min(left, most)
        left = round(left - points[name], 10)
    return points
