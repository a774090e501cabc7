"""Scores marks and diagnoses on a file of labelled answers. docs/author/diagnosis.md gives the format and the method.

python benchmarks/diagnosis.py answers.jsonl --unjudged todo.jsonl   mark the answers; list the messages to judge
python benchmarks/diagnosis.py answers.jsonl --verdicts todo.jsonl   store a judge's verdicts, and count again

Both store their results in answers.jsonl. The exit status is 1 if a target is missed or a message is not judged.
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
from helpers.checks.examples import UNDECIDED
from helpers.checks.executed_code import student_code
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import grade_id, role
from helpers.course import cli
from helpers.course.assignment import simulate
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.new_class import copy_template
from helpers.questions.keys import beside

VERDICTS = ("own", "false", "neither")
REFUSED, PASSED = "right answers refused", "wrong answers with full points"
OWN, NOT_TRUE = "wrong answers told their own mistake", "wrong answers told something false or unjudged"
OWN_BEFORE = "wrong functions told their mistake before hand-in"
NOTE = re.compile(rf": (.*?)(?: See lecture .*)? {re.escape(UNDECIDED)}")
LEAST_OWN, MOST_NOT_TRUE = 0.8, 0.01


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

    @property
    def messages(self) -> dict[str, str]:
        return self.told | self.told_before

    def verdicts(self, messages: dict[str, str]) -> set[str]:
        """A message that nobody has judged counts as false."""
        return {self.judged.get(text) or "false" for text in messages}

    def was_told_its_own(self, messages: dict[str, str]) -> bool:
        verdicts = self.verdicts(messages)
        return "own" in verdicts and "false" not in verdicts


def read_answers(path: Path) -> list[Answer]:
    answers = []
    for number, line in _lines(path):
        try:
            answer = Answer(**json.loads(line))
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
        marks = {outcome.student: outcome.marks for outcome in outcomes(course, assignment)}
        questions = simulate.key_of(course, assignment).questions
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
        told, printed = {}, io.StringIO()
        with (
            student_code(code),
            redirect_stdout(printed),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            suppress(Exception),
        ):
            try:
                exec(code[-1], variables)
            except CheckFailed as failure:
                told = {failure.sentence: failure.mistake}
        plt.close("all")
        if note := NOTE.search(printed.getvalue()):
            told[note[1]] = ""
        if role(cell) == "test":
            yield name, grade_id(cell) or "", told


def figures(answers: list[Answer]) -> dict[str, tuple[int, int]]:
    """Each is a count, and what it is out of."""
    right, wrong = [each for each in answers if each.right], [each for each in answers if not each.right]
    functions = [each for each in wrong if each.kind != "value"]
    counted = {
        REFUSED: [not each.has_full_points or bool(each.told_before) for each in right],
        PASSED: [each.has_full_points for each in wrong],
        OWN: [each.was_told_its_own(each.told) for each in wrong],
        NOT_TRUE: ["false" in each.verdicts(each.messages) for each in wrong],
        OWN_BEFORE: [each.was_told_its_own(each.told_before) for each in functions],
    }
    return {name: (sum(each), len(each)) for name, each in counted.items()}


def unjudged(answers: list[Answer]) -> list[dict[str, Any]]:
    """A line for a judge on each message that a wrong answer got and that has no verdict."""
    shown = ("assignment", "notebook", "answer", "source", "before", "error")
    return [
        {name: getattr(each, name) for name in shown} | {"message": text, "verdict": None}
        for each in answers
        for text in each.messages
        if not each.right and not each.judged.get(text)
    ]


def shortcomings(answers: list[Answer]) -> list[str]:
    """A sentence for each target that is missed, and one if messages wait for a judge."""
    counts = figures(answers)
    share = {name: count / (out_of or 1) for name, (count, out_of) in counts.items()}
    found = [f"There are {name}." for name in (REFUSED, PASSED) if share[name]]
    if counts[OWN][1] and share[OWN] < LEAST_OWN:
        found.append(f"Fewer than {LEAST_OWN:.0%} of the wrong answers are told their own mistake.")
    if share[NOT_TRUE] >= MOST_NOT_TRUE:
        found.append(f"{MOST_NOT_TRUE:.0%} or more of the wrong answers are told something false or unjudged.")
    if waiting := unjudged(answers):
        found.append(f"Messages without a verdict: {len(waiting)}. List them with --unjudged FILE.")
    return found


def take_verdicts(answers: list[Answer], path: Path) -> None:
    """Store the verdicts that a judge has filled into a list of unjudged messages."""
    by_place = {(each.assignment, each.notebook, each.answer): each for each in answers}
    for number, line in _lines(path):
        try:
            fields = json.loads(line)
            answer, verdict = by_place[fields["assignment"], fields["notebook"], fields["answer"]], fields["verdict"]
            if verdict not in (*VERDICTS, None) or fields["message"] not in answer.messages:
                raise ValueError
        except (ValueError, TypeError, KeyError):
            sys.exit(f"{path}, line {number}: set `verdict` to one of {', '.join(VERDICTS)}, and change nothing else.")
        if verdict:
            answer.judged[fields["message"]] = verdict


def _lines(path: Path) -> list[tuple[int, str]]:
    if not path.is_file():
        sys.exit(f"There is no file {path}.")
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        sys.exit(f"{path} is not UTF-8 text. Save it as that.")
    return [(number, line) for number, line in enumerate(lines, start=1) if line.strip()]


def _write(path: Path, lines: list[dict[str, Any]]) -> None:
    write_whole(path, "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--unjudged", type=Path, metavar="FILE", help="write the messages that need a verdict here")
    parser.add_argument("--verdicts", type=Path, metavar="FILE", help="take verdicts from here, and run nothing")
    args = parser.parse_args()
    answers = read_answers(args.answers)
    if args.verdicts:
        if not all(each.kind for each in answers):
            sys.exit(f"{args.answers} has not been run yet. Leave out --verdicts.")
        take_verdicts(answers, args.verdicts)
    else:
        plt.switch_backend("agg")
        with tempfile.TemporaryDirectory() as folder:
            replay(answers, Path(folder, "class"))
    for each in answers:
        each.judged = {text: verdict for text, verdict in each.judged.items() if verdict and text in each.messages}
    _write(args.answers, [vars(each) for each in answers])
    if args.unjudged:
        _write(args.unjudged, unjudged(answers))
    for name, (count, out_of) in figures(answers).items():
        print(f"{name:50} {count:4} of {out_of:4}  {count / (out_of or 1):6.1%}")
    sys.exit("\n".join(shortcomings(answers)) or None)


if __name__ == "__main__":
    main()
