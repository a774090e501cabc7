"""Mark written answers by rubric, alone or with assistants."""

import asyncio
import threading
import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from pathlib import Path

from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.history import login_name
from helpers.course.lms.downloads.one_student import filed_under
from helpers.course.lms.students.roster import find_student
from helpers.course.marking.answer_queue import AnswerQueue
from helpers.course.marking.api import MarkingApi
from helpers.course.marking.merge import merge
from helpers.course.marking.server import serve
from helpers.course.marking.share import share
from helpers.course.marking.views import history_lines
from helpers.course.pages.render import counted
from helpers.course.submitted import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument("--as", dest="who", metavar="NAME", help="your name in the history (default: your login)")
    parser.add_argument("--port", type=_port, help="default: the last one used, or any that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--share", nargs="+", metavar="NAME", help="write each assistant a page with their part")
    instead.add_argument("--merge", nargs="+", type=Path, metavar="FILE", help="take in the marks that they send back")
    instead.add_argument("--history", metavar="STUDENT", help="list every change of this student's marks")
    parser.add_argument("--overlap", type=_percent, metavar="PERCENT", help="with --share: have so many marked twice")
    parser.add_argument("--redeal", action="store_true", help="with --share: assign all unmarked answers afresh")
    parser.add_argument("--new-rubric", action="store_true", help="with --merge: count old ticks by today's rubric")


def run(course: Course, args: Namespace) -> int:
    [assignment] = course.assignments([args.assignment], exams=args.history is not None)
    if (args.overlap or args.redeal) and not args.share:
        raise CourseError("--overlap and --redeal go with --share NAME….")
    if args.new_rubric and not args.merge:
        raise CourseError("--new-rubric goes with --merge FILE….")
    if args.history is not None:
        return _print_history(course, assignment, args.history)
    queue = AnswerQueue(course, assignment, args.who or login_name())
    if not any(outcome.notebook for outcome in queue.outcomes.values()):
        raise CourseError(f"No work on {assignment} has been graded. Run `course grade {assignment}` first.")
    for line in queue.news:
        print(line)
    if args.merge:
        lines, is_whole = merge(queue, args.merge, args.new_rubric)
        queue.refresh()
        print(*lines, _progress(queue), sep="\n")
        return 0 if is_whole else 1
    if args.share:
        print(*share(queue, args.share, args.overlap or 0.0, args.redeal), sep="\n")
        return 0

    def announce(address: str) -> None:
        print(f"{_progress(queue)}\nOpen {address}\nMarks are saved as you go. Ctrl+C stops.", flush=True)
        if not args.no_browser:  # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with suppress(KeyboardInterrupt):
        asyncio.run(serve(MarkingApi(queue), args.port, announce))
    return 0


def _progress(queue: AnswerQueue) -> str:
    answers, statuses = queue.answers.values(), [outcome.status for outcome in queue.outcomes.values()]
    done, aside = sum(not each.is_open for each in answers), sum(bool(each.row.review_flag) for each in answers)
    counts = {
        "set aside": aside,
        "submissions that need review": statuses.count("needs-review"),
        "ungraded submissions, left out": statuses.count("ungraded"),
    }
    more = "".join(f" {what.capitalize()}: {count}." for what, count in counts.items() if count)
    return f"{queue.assignment}: {done} of {counted(len(answers), 'written answer')} marked.{more}"


def _print_history(course: Course, assignment: str, student: str) -> int:
    holder = filed_under(course, assignment, find_student(course, student).id)
    text = "\n".join(history_lines(course, read_problem_set(course, assignment), holder))
    for line in text.splitlines() or [f"No change of {student}'s marks on {assignment} is on record."]:
        print(printable(line, len(line)))
    return 0


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to 65535")
    return int(text)


def _percent(text: str) -> float:
    with suppress(ValueError):
        # Below 1, a share could have been meant.
        if (percent := float(text.removesuffix("%").replace(",", "."))) == 0 or 1 <= percent <= 100:
            return percent
    raise ArgumentTypeError(f"{text!r} is not a percentage from 1 to 100; for a tenth, write 10")
