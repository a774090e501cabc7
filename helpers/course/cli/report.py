"""Show the class at a glance."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.students import assignments_in_use
from helpers.course.pages.render import counted, render
from helpers.course.pages.site_links import site_url
from helpers.course.reports.learning_outcomes import OutcomeReport
from helpers.course.reports.report import Summary, falling_behind
from helpers.course.submitted import digest

LATEST = "report.html"
LONGEST_NAME = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="default: all that were released")


def run(course: Course, args: Namespace) -> int:
    names = course.assignments(args.assignments, exams=True) if args.assignments else assignments_in_use(course)
    summaries = [Summary(course, assignment) for assignment in names]
    started = [summary for summary in summaries if summary.handed_in]
    page = render(
        "report.html",
        course=course.course_id,
        written=datetime.now(course.timezone),
        site=site_url(course),
        summaries=started,
        outcomes=OutcomeReport(course, started),
        behind=falling_behind(started),
        not_started=[summary for summary in summaries if not summary.handed_in],
    )
    name = "+".join(sorted(summary.assignment for summary in summaries)) if args.assignments else "all-sets"
    path = course.root / "reports" / f"{name if len(name) <= LONGEST_NAME else f'sets-{digest(name)[:8]}'}.html"
    for each in (path, path.with_name(LATEST)):
        write_whole(each, page)
    for summary in started:
        print(_in_a_line(summary))
    if not started:
        print("Nothing has been handed in yet.")
    print(f"Open {path}")
    return 0


def _in_a_line(summary: Summary) -> str:
    waiting = len(summary.having("ungraded", "needs-review"))
    return (
        f"{summary.assignment}: {summary.handed_in} handed in, {waiting} for your attention, "
        f"{counted(summary.unmarked, 'written answer')} to mark."
    )
