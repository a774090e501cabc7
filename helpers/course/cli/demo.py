"""Do all of it on a simulated class, in a folder of its own."""

import io
import os
import shutil
from argparse import ArgumentParser, Namespace
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from helpers.course import cli
from helpers.course.assignment.source import practice_name, read_source, total_points
from helpers.course.cli.report import LATEST
from helpers.course.demo.classroom import FIRST_NAME, people
from helpers.course.demo.resit import ORIGINAL, RESIT, add_resit, resitters
from helpers.course.errors import CourseError
from helpers.course.folder import STATE, Course
from helpers.course.gradebook.status import StudentOutcome, outcomes
from helpers.course.grading.pool import SIMULATED_WORK
from helpers.course.lms.samples import Person, write_download, write_sheet
from helpers.course.new_class import copy_template
from helpers.course.release.publish import publish

ASSISTANTS = ("simulated-ann", "simulated-bob")
MARKER = Path(STATE, "demo")
SHEET, FILLED, GRADES = "downloads/canvas-grades.csv", "uploads/canvas-grades.csv", "grades.csv"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", type=Path, default=Path("demo"), help="default: demo")
    parser.add_argument("--only", nargs="+", default=[], metavar="ASSIGNMENT", help="default: all assignments")


def run(args: Namespace) -> int:
    print(f"Making a course, and a simulated class's Canvas downloads, in {args.folder} …", flush=True)
    course = _fresh_course(args.folder)
    assignments = course.assignments(args.only)
    for assignment in assignments:
        everybody = people(course, assignment)
        write_download("canvas", assignment, everybody, course.root / f"downloads/{assignment}.zip")
    points = {name: total_points(read_source(course, name)) for name in assignments}
    write_sheet("canvas", points, everybody, course.root / SHEET)
    for assignment in assignments:
        _command(course, "collect", assignment, f"downloads/{assignment}.zip", "--sheet", SHEET, quietly=True)
    chosen = assignments if args.only else []
    _command(course, "grade", *chosen)
    results = {assignment: outcomes(course, assignment) for assignment in assignments}
    _command(course, "mark", assignments[0], "--share", *ASSISTANTS, "--overlap", "10", quietly=True)
    _command(course, "feedback", *chosen, quietly=True)
    _command(course, "export", *chosen, "-o", GRADES, quietly=True)
    # The exit code is 1, as the truncated notebook is left out.
    _command(course, "export", *chosen, "--into", SHEET, "-o", FILLED, "--unfinished", quietly=True, expected=1)
    if has_resit := ORIGINAL in assignments:
        course = _sit_resit(course, everybody)
    _command(course, "report", *chosen, *[RESIT] * (has_resit and bool(chosen)), quietly=True)
    print(f"\n{_table(results)}\nThe written answers are still to be marked, so these are the automatic points.")
    _say_what_to_open(course, args.folder, assignments[0])
    return 0


def _sit_resit(course: Course, everybody: list[Person]) -> Course:
    print(f"Adding {RESIT}, in which each student has their own numbers, and two copy …", flush=True)
    course, download = add_resit(course), f"downloads/{RESIT}.zip"
    write_download("canvas", RESIT, resitters(course, everybody), course.root / download)
    _command(course, "collect", RESIT, download, quietly=True)
    _command(course, "grade", RESIT)
    _command(course, "feedback", RESIT, "--solutions", quietly=True)
    return course


def _fresh_course(folder: Path) -> Course:
    """Replace an earlier demo, but never a folder that holds anybody's real work."""
    if (folder / MARKER).is_file():
        if any(FIRST_NAME.lower() not in path.name.lower() for path in folder.glob("submitted/*/")):
            raise CourseError(f"{folder} holds work of students who are not simulated. Name another folder.")
        for path in folder.iterdir():
            if path.name not in (".git", ".venv"):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    course = copy_template(folder)
    (folder / MARKER).parent.mkdir(exist_ok=True)
    (folder / MARKER).touch()
    publish(course, course.assignments())
    return course


def _command(course: Course, *argv: str, quietly: bool = False, expected: int = 0) -> None:
    """Run a command as an instructor would type it. A quiet one speaks only if it fails."""
    print(f"$ course {' '.join(argv)}", flush=True)
    said = io.StringIO()
    with chdir(course.root), patch.dict(os.environ, {SIMULATED_WORK: "1"}):
        if quietly:
            with redirect_stdout(said), redirect_stderr(said):
                code = cli.run(argv, course.root)
        else:
            code = cli.run(argv, course.root)
    if code != expected:
        raise CourseError(f"`course {argv[0]}` failed in the demo.\n{said.getvalue()}")


def _table(results: dict[str, list[StudentOutcome]]) -> str:
    columns = {
        assignment.partition("-")[0]: {row.name: row.status if row.score is None else f"{row.score:g}" for row in rows}
        | {"out of": f"{rows[0].max_score:g}"}
        for assignment, rows in results.items()
    }
    return str(pd.DataFrame(columns).to_string())


def _say_what_to_open(course: Course, folder: Path, assignment: str) -> None:
    things = {
        "the class report": course.root / "reports" / LATEST,
        "a feedback page": min(course.feedback.glob(f"*mistaken*/{assignment}/*.html")),
        "an assistant's marking page": min(course.root.glob("marking/*.html")),
        "the upload for Canvas": course.root / FILLED,
        "all grades, with notes": course.root / GRADES,
    }
    for page in sorted(course.feedback.glob(f"*mistaken*/{RESIT}/*.html"))[:1]:
        things["own numbers, with solutions"] = page
    things["practice, in JupyterLab"] = course.release / practice_name(assignment)
    print("\nOpen:")
    for what, path in things.items():
        print(f"  {what:30}{folder / path.relative_to(course.root)}")
    print(f"To mark the written answers yourself, change to {folder} and run: course mark {assignment}")
