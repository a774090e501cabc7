"""Bring the class folder up to the installed course, but for what the instructor has changed or graded."""

import os
import stat
from argparse import ArgumentParser, Namespace
from collections import defaultdict

from helpers.course.files import swapping
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.gradebook.records import sole_grader
from helpers.course.init import add_seed, copy_plainly
from helpers.course.submissions.handed_in import submitters
from helpers.course.update.delivered import parts_of, read_delivered, write_delivered
from helpers.reference.shipped import KEY_FILE, template

ADDED, UPDATED = "Added", "Updated"
CHANGED, GRADED, DELETED = "Kept, as you changed it", "Kept, as it has submissions", "Left out, as you deleted it"
NBGRADER_IGNORES = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="change nothing; say what would happen")


def run(course: Course, args: Namespace) -> int:
    newest = parts_of(template() / "source")
    with sole_grader(course):
        delivered, present = read_delivered(course), parts_of(course.source)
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
        _add_settings(course)
        brought = [*fates[ADDED], *fates[UPDATED]]
        for part in brought:
            # A set's notebook and key change together or not at all.
            with swapping(course.source / part, course.root, ".update-") as new:
                copy_plainly(template() / "source" / part, new)
            delivered[part] = newest[part]
        write_delivered(course, delivered)
    if fates[CHANGED]:
        print(f"To compare with yours, the newest are in {template() / 'source'}.")
    print("Next: `course release`, and hand out the new zip." if brought else "There is nothing newer to bring in.")
    return 0


def _fate(course: Course, part: str, present: str | None, delivered: str | None) -> str:
    if "/" not in part and submitters(course, part):
        return GRADED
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


def _add_settings(course: Course) -> None:
    """Only by adding lines: the files are the instructor's."""
    if not course.config.Course.get("seed"):
        add_seed(course.root)
        print(f"Added the secret for own numbers to {CONFIG_FILE}.")
    if KEY_FILE not in (ignored := course.config.CourseDirectory.get("ignore", NBGRADER_IGNORES)):
        with (course.root / CONFIG_FILE).open("a", encoding="utf-8") as settings:
            settings.write(f"\n# nbgrader must never copy a key.\nc.CourseDirectory.ignore = {[*ignored, KEY_FILE]}\n")
        print(f"Told nbgrader, in {CONFIG_FILE}, never to copy a {KEY_FILE}.")
    if "collect" not in course.config.ExchangeFactory:
        with (course.root / CONFIG_FILE).open("a", encoding="utf-8") as settings:
            settings.write('\nc.ExchangeFactory.collect = "helpers.course.lms.exchange.CollectWithoutLinks"\n')
        print(f"Told nbgrader, in {CONFIG_FILE}, never to follow a link that a student hands in.")
    if "plugin_class" not in course.config.ExportApp:
        with (course.root / CONFIG_FILE).open("a", encoding="utf-8") as settings:
            settings.write('\nc.ExportApp.plugin_class = "helpers.course.lms.plain_export.CourseExportPlugin"\n')
        print(f"Told nbgrader, in {CONFIG_FILE}, to export grades as `course export` does.")
    if (ours := course.root / ".gitignore").is_file():
        have = ours.read_bytes().splitlines()
        if missing := [line for line in (template() / ours.name).read_bytes().splitlines() if line not in have]:
            ours.write_bytes(b"\n".join([*have, *missing, b""]))
