"""Scores marks and diagnoses on a file of labelled answers. docs/diagnosis.md gives the format and the method.

python benchmarks/diagnosis.py answers.jsonl                 the five figures
python benchmarks/diagnosis.py answers.jsonl -o told.jsonl   also what each answer was told, for a judge to label

The visible checks run the answers in this process, unconfined: use only a file that you trust.
"""

import argparse
import io
import json
import re
import sys
import tempfile
import warnings
from collections.abc import Collection, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any
from unittest.mock import Mock

import matplotlib.pyplot as plt
import nbformat

from helpers.checks import CheckFailed
from helpers.checks.handin_cells import grade_id, role
from helpers.checks.history import student_code
from helpers.checks.rebuilding import syntax
from helpers.course import cli
from helpers.course.assignment import simulate
from helpers.course.folder import Course
from helpers.course.gradebook.marks import read_marks
from helpers.course.init import copy_template
from helpers.reference.keys import beside

VERDICTS = ("own", "false", "neither")


@dataclass
class Answer:
    """A line of the file, and what came of it. `judged` has a verdict for each message that a judge has read."""

    assignment: str
    notebook: str
    answer: str
    source: str
    right: bool
    error: str = ""
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    judged: dict[str, str] = field(default_factory=dict)
    kind: str = ""
    has_full_points: bool = False
    told: dict[str, str] = field(default_factory=dict)  # each message, with its mistake's id or ""
    told_before: dict[str, str] = field(default_factory=dict)

    def verdicts(self, messages: dict[str, str]) -> set[str | None]:
        """None for a named mistake that awaits a judge."""
        return {self.judged.get(text) or (None if mistake else "neither") for text, mistake in messages.items()}

    def was_told_its_own(self, messages: dict[str, str]) -> bool:
        verdicts = self.verdicts(messages)
        return "false" not in verdicts and bool(verdicts & {"own", None})


def read_answers(path: Path) -> list[Answer]:
    answers = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), start=1):
        try:
            if line.strip():
                fields = json.loads(line).items()
                answer = Answer(**{name: value for name, value in fields if name in Answer.__dataclass_fields__})
                if not isinstance(answer.right, bool) or not re.fullmatch(r"[\w-]+", answer.notebook):
                    raise ValueError("`right` is true or false, and `notebook` has letters, digits and hyphens")
                if not set(answer.judged.values()) <= {*VERDICTS, None}:
                    raise ValueError(f"a verdict is one of {', '.join(VERDICTS)}")
                answers.append(answer)
        except (ValueError, TypeError, AttributeError) as error:
            sys.exit(f"{path}, line {number}: {error}")
    return answers


def replay(answers: list[Answer], folder: Path) -> None:
    """Fill in what the visible checks and then `course grade` say of each answer."""
    course = copy_template(folder)
    for assignment, of_set in groupby(sorted(answers, key=_place), lambda each: each.assignment):
        if assignment not in course.assignments():
            sys.exit(f"There is no problem set {assignment}.")
        students = {f"s{n}": list(own) for n, (_, own) in enumerate(groupby(of_set, _place))}
        tests = {student: _hand_in(course, student, own) for student, own in students.items()}
        with redirect_stdout(io.StringIO()):
            cli.run(["grade", assignment, "--jobs", "1"], course.root)
        marks, questions = read_marks(course, assignment), simulate.key_of(course, assignment).questions
        for student, own in students.items():
            for answer in own:
                parts = [marks[student].points[test] for test in tests[student][answer.answer]]
                answer.kind = questions[answer.answer].kind
                answer.has_full_points = all(part.points == part.out_of for part in parts)
                answer.told = {part.finding.sentence: part.finding.mistake for part in parts if part.finding}


def _place(answer: Answer) -> tuple[str, str]:
    return answer.assignment, answer.notebook


def _hand_in(course: Course, student: str, own: list[Answer]) -> dict[str, list[str]]:
    """Work through the notebook and submit it. Returns the ids of each answer's tests."""
    assignment, by_id = own[0].assignment, {each.answer: each for each in own}
    for each in own:
        each.told_before = {}
    notebook, cells = simulate.answered(course, assignment, student_id=student), []
    for cell in notebook.cells:
        if answer := by_id.get(grade_id(cell) or ""):
            cell.source = answer.source
            cells += [*map(nbformat.v4.new_code_cell, answer.before), cell]
            cells += map(nbformat.v4.new_code_cell, answer.after)
        else:
            cells.append(cell)
    notebook.cells = cells
    path = course.submitted / student / assignment / course.source_notebook(assignment).name
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)
    tests: dict[str, list[str]] = {}
    with beside(course.source / assignment):
        for name, test, told in _visible_checks(cells, by_id):
            tests.setdefault(name, []).append(test)
            by_id[name].told_before |= told
    if len(by_id) < len(own) or by_id.keys() - tests.keys():
        sys.exit(f"{own[0].notebook} in {assignment} answers a question twice, or one that has no test.")
    return tests


def _visible_checks(cells: list[Any], wanted: Collection[str]) -> Iterator[tuple[str, str, dict[str, str]]]:
    """For each test cell of a wanted answer: the answer above it, its own id, and its complaint."""
    variables: dict[str, Any] = {"get_ipython": Mock, "display": Mock()}
    code, name = [], ""
    for cell in cells:
        if cell.cell_type != "code" or grade_id(cell) == "hand-in":
            continue
        name = grade_id(cell) or "" if role(cell) == "answer" else name
        if role(cell) == "test" and name not in wanted:
            continue
        code.append(syntax.python_of(cell.source))
        told = {}
        with (
            student_code(code),
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            suppress(Exception),
        ):
            try:
                exec(code[-1], variables)
            except CheckFailed as failure:
                told = {failure.sentence: failure.mistake}
        plt.close("all")
        if role(cell) == "test":
            yield name, grade_id(cell) or "", told


def figures(answers: list[Answer]) -> dict[str, tuple[int, int]]:
    """Each is a count, and what it is out of."""
    right, wrong = [each for each in answers if each.right], [each for each in answers if not each.right]
    functions = [each for each in wrong if each.kind != "value"]
    counted = {
        "right answers refused": [not each.has_full_points for each in right],
        "wrong answers with full points": [each.has_full_points for each in wrong],
        "wrong answers told their own mistake": [each.was_told_its_own(each.told) for each in wrong],
        "told a mistake that they did not make": [
            "false" in each.verdicts(each.told | each.told_before) for each in wrong
        ],
        "wrong functions told their mistake before hand-in": [
            each.was_told_its_own(each.told_before) for each in functions
        ],
    }
    return {name: (sum(each), len(each)) for name, each in counted.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("answers", type=Path)
    parser.add_argument("-o", "--output", type=Path)
    parser.add_argument("--as-told", action="store_true", help="count a judged file without running it again")
    args = parser.parse_args()
    if not args.answers.is_file():
        sys.exit(f"There is no file {args.answers}.")
    answers = read_answers(args.answers)
    if args.as_told and not all(each.kind for each in answers):
        sys.exit(f"{args.answers} has not been run yet. Leave out --as-told.")
    if not args.as_told:
        plt.switch_backend("agg")
        with tempfile.TemporaryDirectory() as folder:
            replay(answers, Path(folder, "class"))
    for name, (count, out_of) in figures(answers).items():
        print(f"{name:50} {count:4} of {out_of:4}  {count / (out_of or 1):6.1%}")
    if waiting := sum(None in each.verdicts(each.told | each.told_before) for each in answers if not each.right):
        print(f"{waiting} answers were told a mistake that nobody has judged. Until then it counts as their own.")
    if args.output:
        lines = [
            vars(each) | {"judged": {text: each.judged.get(text) for text in each.told | each.told_before}}
            for each in answers
        ]
        args.output.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main()
