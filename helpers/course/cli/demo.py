"""Grade a simulated class, in a folder of its own."""

import io
import os
import textwrap
from argparse import ArgumentParser, Namespace
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from helpers.course import cli
from helpers.course.demo.classroom import ORIGINAL
from helpers.course.demo.tours import full_tour, pages_to_open, quick_tour
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.grading.pool import SIMULATED_WORK
from helpers.course.reports.report import Summary

WIDTH = 79


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", type=Path, default=Path("demo"), help="default: demo")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--all", action="store_true", help="every set, 20 students, assistants and the upload")
    either.add_argument("--only", nargs="+", default=[], metavar="ASSIGNMENT", help="as --all, for these sets")


def run(args: Namespace) -> int:
    print(f"Making a simulated class in {args.folder} …", flush=True)
    if args.all or args.only:
        course, assignments = full_tour(args.folder, args.only, _command)
        _print_scores(course, assignments)
    else:
        course, assignments = quick_tour(args.folder, _command), [ORIGINAL]
        _print_findings(Summary(course, ORIGINAL))
    print("\nOpen:")
    for what, path in pages_to_open(course, assignments[0]).items():
        print(f"  {what:14}{args.folder / path.relative_to(course.root)}")
    print(
        f"To mark the written answers, change to {args.folder} and run: course mark {course.short_name(assignments[0])}"
    )
    return 0


def _command(course: Course, *argv: str, expected: int = 0) -> None:
    """Run a command as an instructor would type it. What it prints is shown only if it fails."""
    print(f"$ course {' '.join(argv)}", flush=True)
    said = io.StringIO()
    with (
        chdir(course.root),
        patch.dict(os.environ, {SIMULATED_WORK: "1"}),
        redirect_stdout(said),
        redirect_stderr(said),
    ):
        code = cli.run(argv, course.root)
    if code != expected:
        raise CourseError(f"`course {argv[0]}` failed in the demo.\n{said.getvalue()}")


def _print_findings(summary: Summary) -> None:
    """Print each student's points, with the first reason for review or else the first mistake."""
    print("\nAutomatic points. Each student has numbers of their own.")
    for outcome in sorted(summary.scored, key=lambda outcome: -(outcome.score or 0)):
        mistakes = (each for each in summary.mistakes if outcome.student in each.students)
        said = next((f"{each.exercise.number}: {each.finding.sentence}" for each in mistakes), "No mistake.")
        if outcome.status == "needs-review":
            said = f"To review: {outcome.notes[0]}"
        start = f"  {outcome.name:22}{outcome.score:4g}  "
        print(textwrap.fill(said, WIDTH, initial_indent=start, subsequent_indent=" " * len(start), max_lines=3))
    for pair in summary.alike:
        print(f"The report pairs {pair.one.name} with {pair.other.name}: alike text.")


def _print_scores(course: Course, assignments: list[str]) -> None:
    columns = {}
    for assignment in assignments:
        rows = outcomes(course, assignment)
        scores = {row.name: row.status if row.score is None else f"{row.score:g}" for row in rows}
        columns[course.short_name(assignment)] = scores | {"out of": f"{rows[0].max_score:g}"}
    print(f"\n{pd.DataFrame(columns).to_string()}")
    print("The written answers are still to be marked, so these are the automatic points.")
