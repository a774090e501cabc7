"""Grades a simulated class with planted copies, and counts what the report lists.

docs/instructor/numbers.md has the method.
python benchmarks/copying.py [class.jsonl]
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

import nbformat

from helpers.checks.notebook.cells import grade_id
from helpers.course import cli
from helpers.course.assignment.simulate import answered
from helpers.course.new_class import copy_template
from helpers.course.reports.copying import Pair
from helpers.course.reports.report import Summary

ASSIGNMENT = "ps2-pca-by-hand"


def listed_pairs(students: list[dict[str, Any]], folder: Path) -> list[Pair]:
    course = copy_template(folder)
    right = nbformat.writes(answered(course, ASSIGNMENT))
    for student in students:
        notebook = nbformat.reads(right, 4)
        for cell in notebook.cells:
            cell.source = student["answers"].get(grade_id(cell), cell.source)
        notebook.cells[-2:-2] = map(nbformat.v4.new_code_cell, student["added"])
        path = course.submitted / student["student"] / ASSIGNMENT / f"{ASSIGNMENT}.ipynb"
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)
    cli.run(["grade", ASSIGNMENT], course.root)
    return Summary(course, ASSIGNMENT).alike


def report(students: list[dict[str, Any]], pairs: list[Pair]) -> None:
    origin = {each["student"]: each["copied_from"] or each["student"] for each in students}
    listed = [(pair.one.student, pair.other.student) for pair in pairs]
    innocent = [(one, other) for one, other in listed if origin[one] != origin[other]]
    shown = {student for pair in listed if pair not in innocent for student in pair}
    copies = [each for each in students if each["copied_from"]]
    missed = [each for each in copies if each["student"] not in shown]
    print(f"copies found: {len(copies) - len(missed)} of {len(copies)}, among {len(students)} students")
    print("".join(f"  missed: {each['student']} ({each['how']})\n" for each in missed), end="")
    print(f"innocent pairs listed: {len(innocent)}", *innocent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_name("copying_class.jsonl"))
    students = [json.loads(line) for line in parser.parse_args().file.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        report(students, listed_pairs(students, Path(folder, "class")))


if __name__ == "__main__":
    main()
