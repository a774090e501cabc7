"""Mark your own notebook of a problem set, with no class folder."""

import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.pages.render import counted, number
from helpers.course.self_study import mark_notebook


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("notebook", metavar="NOTEBOOK", type=Path, help="your saved work, under any name")
    parser.add_argument("-o", "--output", type=Path, metavar="PAGE", help="default: NAME-feedback.html, beside it")
    parser.add_argument("--no-browser", action="store_true", help="only write the page")


def run(args: Namespace) -> int:
    page = args.output or args.notebook.parent / f"{args.notebook.stem}-feedback.html"
    if page.suffix.lower() not in (".html", ".htm") or page.resolve() == args.notebook.resolve():
        raise CourseError(f"The feedback cannot go in {page}. Name another file, which ends in .html.")
    outcome, text = mark_notebook(args.notebook)
    write_whole(page, text)
    print(f"{outcome.assignment}: {number(outcome.score or 0)} of {counted(outcome.max_score, 'point')}.")
    if outcome.unmarked:
        print(f"Not yet counted: {counted(len(outcome.unmarked), 'written answer')}, to mark yourself.")
    print(f"Feedback: {page}", flush=True)
    if not args.no_browser:
        webbrowser.open(page.resolve().as_uri())
    return 0
