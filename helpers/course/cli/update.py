"""Bring the class folder up to the installed course, but for what the instructor has changed or graded."""

from argparse import ArgumentParser, Namespace

from helpers.course.folder import Course
from helpers.course.migrations.run import is_older, migrate
from helpers.course.migrations.update import ADDED, CHANGED, UPDATED, make_private, update_source
from helpers.course.shipped import template
from helpers.course.store.transactions import course_lock


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="change nothing; say what would happen")


def run(course: Course, args: Namespace) -> int:
    with course_lock(course):
        if (was_older := is_older(course)) and args.check:
            print("This folder is of an older pca-course. `course update` will back it up and convert it first.")
            return 0
        if was_older:
            print(*migrate(course), "Run `course grade` next, which keeps every mark that would fall.", sep="\n")
        actions = update_source(course, args.check)
    for action, parts in actions.items():
        pending = " (not yet: --check)" if args.check and action in (ADDED, UPDATED) else ""
        print(f"{action}{pending}: {', '.join(parts)}")
    if args.check:
        return 0
    if make_private(course):
        print("Made the folder private, as it holds keys and marks.")
    if CHANGED in actions:
        print(f"To compare with yours, the newest are in {template() / 'source'}.")
    is_newer = ADDED in actions or UPDATED in actions
    print("Next: `course release`, and hand out the new zip." if is_newer else "There is nothing newer to bring in.")
    return 0
