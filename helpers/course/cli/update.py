"""Bring the class folder up to the installed course, but for what the instructor has changed or graded."""

import os
import stat
from argparse import ArgumentParser, Namespace
from collections import defaultdict

from helpers.course.assignment.delivered import note_delivered, parts_of
from helpers.course.folder import Course
from helpers.course.migrations.run import is_older, migrate
from helpers.course.new_class import copy_plainly
from helpers.course.shipped import template
from helpers.course.store.state import read_state
from helpers.course.store.transactions import course_lock
from helpers.course.submitted import submitters

ADDED, UPDATED = "Added", "Updated"
CHANGED, GRADED, DELETED = "Kept, as you changed it", "Kept, as it has submissions", "Left out, as you deleted it"
PRINTED = "Kept, as it has been printed"
# Noted before a part is copied, so that the half that a killed run leaves is not taken for an edit.
UNFINISHED = "unfinished"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="change nothing; say what would happen")


def run(course: Course, args: Namespace) -> int:
    newest = parts_of(template() / "source")
    with course_lock(course):
        if (was_older := is_older(course)) and args.check:
            print("This folder is of an older pca-course. `course update` will back it up and convert it first.")
            return 0
        if was_older:
            print(*migrate(course), "Run `course grade` next, which keeps every mark that would fall.", sep="\n")
        delivered, present = read_state(course, "delivered"), parts_of(course.source)
        fates = defaultdict(list)
        for part, fingerprint in newest.items():
            if present.get(part) == fingerprint:
                delivered[part] = fingerprint
            elif delivered.get(part) != fingerprint:
                fates[_fate(course, part, present.get(part), delivered.get(part))].append(part)
        for fate, parts in fates.items():
            print(f"{fate}{' (not yet: --check)' * (args.check and fate in (ADDED, UPDATED))}: {', '.join(parts)}")
        if args.check:
            return 0
        _make_private(course)
        brought = [*fates[ADDED], *fates[UPDATED]]
        for part in brought:
            note_delivered(course, {part: UNFINISHED})
            copy_plainly(template() / "source" / part, course.source / part)
            delivered[part] = newest[part]
        note_delivered(course, delivered)
    if fates[CHANGED]:
        print(f"To compare with yours, the newest are in {template() / 'source'}.")
    print("Next: `course release`, and hand out the new zip." if brought else "There is nothing newer to bring in.")
    return 0


def _fate(course: Course, part: str, present: str | None, delivered: str | None) -> str:
    if delivered == UNFINISHED:
        return UPDATED
    if "/" not in part and submitters(course, part):
        return GRADED
    if part in read_state(course, "exams"):
        return PRINTED
    if present is None:
        return DELETED if delivered else ADDED
    return UPDATED if present == delivered else CHANGED


def _make_private(course: Course) -> None:
    """Shut other accounts out. Access that the folder's group was given, as for assistants, stays."""
    mode = stat.S_IMODE(course.root.stat().st_mode)
    if os.name == "posix" and mode & stat.S_IRWXO:
        # A group that may only read got that by default, and can hold every account on the computer.
        course.root.chmod(mode & ~(stat.S_IRWXO if mode & stat.S_IWGRP else stat.S_IRWXO | stat.S_IRWXG))
        print("Made the folder private, as it holds keys and marks.")
