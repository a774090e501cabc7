"""Brings the installed course's newer sets and lectures into a class, but for those that were changed or graded."""

import os
import stat
from collections import defaultdict

from helpers.course.assignment.delivered import note_delivered, parts_of
from helpers.course.folder import Course
from helpers.course.new_class import copy_plainly
from helpers.course.shipped import template
from helpers.course.store.state import read_state
from helpers.course.submitted import submitters

ADDED, UPDATED = "Added", "Updated"
CHANGED, GRADED, DELETED = "Kept, as you changed it", "Kept, as it has submissions", "Left out, as you deleted it"
PRINTED = "Kept, as it has been printed"
# Noted before a part is copied, so that the half that a killed run leaves is not taken for an edit.
UNFINISHED = "unfinished"


def update_source(course: Course, is_dry_run: bool) -> dict[str, list[str]]:
    """Copy the newer parts into source/. Returns the parts that are newer, under what was done with them."""
    newest, delivered, present = (
        parts_of(template() / "source"),
        read_state(course, "delivered"),
        parts_of(course.source),
    )
    actions = defaultdict(list)
    for part, fingerprint in newest.items():
        if present.get(part) != fingerprint:
            if delivered.get(part) == fingerprint:
                continue
            actions[action := _action(course, part, present.get(part), delivered.get(part))].append(part)
            if is_dry_run or action not in (ADDED, UPDATED):
                continue
            note_delivered(course, {part: UNFINISHED})
            copy_plainly(template() / "source" / part, course.source / part)
        if not is_dry_run:
            note_delivered(course, {part: fingerprint})
    return dict(actions)


def _action(course: Course, part: str, present: str | None, delivered: str | None) -> str:
    if delivered == UNFINISHED:
        return UPDATED
    if "/" not in part and submitters(course, part):
        return GRADED
    if part in read_state(course, "exams"):
        return PRINTED
    if present is None:
        return DELETED if delivered else ADDED
    return UPDATED if present == delivered else CHANGED


def make_private(course: Course) -> bool:
    """Shut other accounts out, but for a group that may write, such as assistants. Returns whether any had access."""
    mode = stat.S_IMODE(course.root.stat().st_mode)
    if os.name == "posix" and mode & stat.S_IRWXO:
        # A group that may only read got that by default, and can hold every account on the computer.
        course.root.chmod(mode & ~(stat.S_IRWXO if mode & stat.S_IWGRP else stat.S_IRWXO | stat.S_IRWXG))
    return stat.S_IMODE(course.root.stat().st_mode) != mode
