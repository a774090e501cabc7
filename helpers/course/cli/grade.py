"""Grade what is new or changed, into autograded/ and the gradebook."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from helpers.course import submitted
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.grading.pool import Pool, Unconfined, never_graded, usable_cores
from helpers.course.sandbox.limits import Limits

if TYPE_CHECKING:
    from helpers.course.gradebook.scores import Scores
    from helpers.course.gradebook.status import StudentOutcome

LONGEST_EXTENSION_HOURS = 24 * 366


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="all of them if none is named")
    parser.add_argument("--jobs", type=_count, metavar="N", help="submissions at a time (default: one a core, up to 8)")
    parser.add_argument("--force", action="store_true", help="grade again even what has not changed")
    parser.add_argument("--accept-lowered", action="store_true", help="let every held mark and total fall")
    one = parser.add_argument_group("decisions about one student's work on one assignment")
    one.add_argument(
        "--accept", action="append", default=[], metavar="STUDENT", help="settle a review; held marks fall"
    )
    one.add_argument(
        "--keep-earlier", action="append", default=[], metavar="STUDENT", help="go back to the best earlier attempt"
    )
    one.add_argument(
        "--by-hand", action="append", default=[], metavar="STUDENT", help="open ungraded work in Formgrader"
    )
    one.add_argument(
        "--extend",
        action="append",
        default=[],
        nargs=2,
        metavar=("STUDENT", "HOURS"),
        help="as `course due --student`, in hours; 0 undoes it",
    )


def run(course: Course, args: Namespace) -> int:
    limits, assignments = Limits.from_settings(course.config.Grading), course.assignments(args.assignments)
    if _has_decisions(args) and len(assignments) != 1:
        raise CourseError("Name the one assignment that this is about, as in `course grade ps2 --accept STUDENT`.")
    with Pool(course, limits, args.jobs or usable_cores()) as pool:
        pool.start_workers(never_graded(course, assignments, args.force))
        return _grade_all(course, assignments, pool, args)


def _has_decisions(args: Namespace) -> bool:
    return bool(args.accept or args.accept_lowered or args.by_hand or args.extend or args.keep_earlier)


def _grade_all(course: Course, assignments: list[str], pool: Pool, args: Namespace) -> int:
    # These take a second to import, in which the workers are already starting.
    from helpers.course.assignment.read import read_problem_set
    from helpers.course.gradebook.scores import open_scores
    from helpers.course.grading.summary import advice
    from helpers.course.store.transactions import course_lock

    outcomes: list[StudentOutcome] = []
    troubles: list[str] = []
    with course_lock(course):
        for assignment in assignments:
            if not _has_decisions(args) and not submitted.submitters(course, assignment):
                continue
            try:
                with open_scores(course, read_problem_set(course, assignment)) as scores:
                    outcomes += _grade(scores, pool, args)
            except Unconfined:
                raise
            except CourseError as error:  # One broken assignment does not hold up the others.
                troubles.append(str(error))
    for line in advice(course, outcomes):
        print(line)
    for warning in pool.warnings():
        print(f"Warning: {warning}", file=sys.stderr)
    if troubles:
        raise CourseError("\n".join(troubles))
    if not outcomes:
        print(f"There is nothing to grade in {course.submitted}. Bring work in with `course collect`.")
    return 0


def _grade(scores: "Scores", pool: Pool, args: Namespace) -> "list[StudentOutcome]":
    from tqdm import tqdm

    from helpers.course.gradebook import decisions
    from helpers.course.gradebook.lateness import set_extension
    from helpers.course.grading.run import grade_assignment
    from helpers.course.grading.summary import moved, summary
    from helpers.course.lms.downloads.one_student import bring_back, filed_under
    from helpers.course.lms.students.roster import find_student

    course, assignment = scores.course, scores.assignment
    # Every name is looked up first, so that a wrong one changes nothing.
    keep_earlier, accept, by_hand = (
        list(dict.fromkeys(filed_under(course, assignment, find_student(course, each).id) for each in typed))
        for typed in (args.keep_earlier, args.accept, args.by_hand)
    )
    for student, hours in args.extend:
        set_extension(course, assignment, find_student(course, student).id, timedelta(hours=_hours(hours)) or None)
    for student in keep_earlier:
        bring_back(course, assignment, student, decisions.keep_earlier(scores, student))
        print(f"{student}: the earlier attempt counts, and is back in {course.submitted.name}/.")
    # What is accepted is the result that the instructor has seen, not one that this run may bring.
    for student in accept:
        print(f"{student}: {decisions.accept(scores, student).said}.")
    if args.accept_lowered:
        print(f"{scores.assignment}: held marks lowered: {decisions.accept_lowered(scores)}.")
    bar = partial(tqdm, desc=scores.assignment, unit=" submissions", mininterval=0.1 if sys.stderr.isatty() else 10)
    done = grade_assignment(
        scores, pool, force=args.force, by_hand=by_hand, progress=lambda results, total: bar(results, total=total)
    )
    lines = summary(scores.assignment, done.outcomes, len(done.newly_graded))
    print(*done.rubric_changes, *lines, *moved(scores.moves), sep="\n", flush=True)
    return done.outcomes


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 256:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to 256")
    return int(text)


def _hours(text: str) -> float:
    try:
        if 0 <= float(text) <= LONGEST_EXTENSION_HOURS:
            return float(text)
    except ValueError:
        pass
    raise CourseError(
        f"An extension is a number of hours from 0 to {LONGEST_EXTENSION_HOURS}, such as 48; not {text!r}."
    )
