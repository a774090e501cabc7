"""Import the class list, and excuse, withdraw or remove a student."""

import shlex
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from contextlib import suppress
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.erasure import compact
from helpers.course.gradebook.students import WHOLE_COURSE, read_students, set_exempt
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.students.enrolment import import_class_list
from helpers.course.lms.students.matching import read_matches
from helpers.course.lms.students.removal import Removal
from helpers.course.lms.students.roster import class_list, find_student, forget_removal, was_removed
from helpers.course.lms.text import count, print_list, printable
from helpers.course.store.state import read_state
from helpers.course.store.transactions import course_lock

# By action: its arguments, the least and the most of them, and what it does.
ACTIONS = {
    "list": ("", 0, 0, "show the class, and who is excused or withdrawn"),
    "import": ("FILE", 1, 1, "add the students in an LMS's grade sheet, or in any table of ids and names"),
    "excuse": ("ID ASSIGNMENT...", 2, 1000, "do not expect or count these assignments"),
    "withdraw": ("ID", 1, 1, "do not expect or count anything; work and marks are kept"),
    "restore": ("ID [ASSIGNMENT...]", 1, 1000, "take back a withdrawal, or these excuses"),
    "remove": ("ID", 1, 1, "erase the student, with their work and marks"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.formatter_class = RawDescriptionHelpFormatter
    lines = (f"  {f'{name} {arguments}':30}{text}" for name, (arguments, _, _, text) in ACTIONS.items())
    parser.epilog = "\n".join(["actions:", *lines, "\nAn e-mail address, an id in the LMS or a name will do for ID."])
    parser.add_argument("action", choices=ACTIONS, metavar="ACTION")
    parser.add_argument("arguments", nargs="*", metavar="ARGUMENT")
    parser.add_argument("--match", action="append", default=[], metavar="ID=STUDENT", help="import: say who a row is")
    parser.add_argument("--id-column", default="", metavar="HEADER", help="import: the column of ids")
    parser.add_argument("--yes", action="store_true", help="remove: do not ask first")


def run(course: Course, args: Namespace) -> int:
    usage, least, most, _ = ACTIONS[args.action]
    if not least <= len(args.arguments) <= most:
        raise CourseError(f"Type it as: course student {args.action} {usage}".strip())
    if args.action == "list":
        return _list(course)
    first, *assignments = args.arguments
    if args.action == "import":
        return _import(course, Sheet(Path(first), args.id_column), read_matches(args.match))
    if args.action == "remove":
        with course_lock(course):
            return _remove(course, first, args.yes)
    if args.action == "restore" and not assignments and was_removed(course, first):
        forget_removal(course, first)
        print(f"{printable(first)} can be imported and collected again. The erased work and marks do not come back.")
        return 0
    names = course.assignments(assignments, exams=True) if assignments else [WHOLE_COURSE]
    return _exempt(course, find_student(course, first).id, names, args.action != "restore")


def _list(course: Course) -> int:
    known, exemptions = class_list(course), read_state(course, "exemptions")
    width = max(map(len, known), default=0)
    for id, person in sorted(known.items()):
        excused = [name for name, students in exemptions.items() if id in students]
        note = "withdrawn" if WHOLE_COURSE in excused else excused and f"excused from {', '.join(excused)}"
        print(f"{printable(id):{width}}  {printable(person.name)}{f' ({note})' if note else ''}")
    print(f"{count(len(known), 'student')}.")
    return 0


def _import(course: Course, sheet: Sheet, matches: dict[str, str]) -> int:
    before = read_students(course).keys()
    found = import_class_list(course, sheet, matches)
    listed = set(found.students.values())
    print(f"{count(len(listed), 'student')} in {sheet.path}: {len(listed - before)} new, {len(listed & before)} known.")
    if before:
        print_list(
            "New. If they joined late, `course student excuse` frees them from past sets:", sorted(listed - before)
        )
    withdrawn = read_state(course, "exemptions").get(WHOLE_COURSE, {}).keys()
    absent = (before - listed - withdrawn).difference(*found.ambiguous.values())
    print_list("In the class but not in this file. If they have left, use `course student withdraw`:", sorted(absent))
    print_list("In this file, but still withdrawn:", sorted(listed & withdrawn))
    print_list("Note:", found.remarks)
    print_list(
        "NOT IMPORTED, because it cannot be told who they are. Import again with a --match for each:",
        found.choices(),
    )
    return int(bool(found.ambiguous))


def _exempt(course: Course, student: str, assignments: list[str], is_exempt: bool) -> int:
    for assignment in assignments:
        state = "withdrawn" if assignment == WHOLE_COURSE else f"excused from {assignment}"
        if set_exempt(course, student, assignment, is_exempt):
            print(f"{student} is {'now' if is_exempt else 'no longer'} {state}.")
        elif is_exempt:
            print(f"{student} was {state} already.")
        else:
            raise CourseError(f"{student} is not {state}. `course student list` shows who is excused from what.")
    if is_exempt:
        undo = shlex.join([student, *(name for name in assignments if name != WHOLE_COURSE)])
        print(f"Work and marks are kept. To take this back: course student restore {undo}")
    return 0


def _remove(course: Course, typed: str, is_confirmed: bool) -> int:
    if was_removed(course, typed):
        compact(course)  # The last step, which a killed run may not have reached.
        print(f"{printable(typed)} has been removed.")
        return 0
    removal = Removal(course, find_student(course, typed))
    who = removal.student
    print_list(
        f"Removing {who.id}{f' ({printable(who.name)})' if who.name else ''} cannot be undone. It:", removal.plan()
    )
    if not is_confirmed and sys.stdin.isatty():
        with suppress(EOFError):
            is_confirmed = input(f"\nType {who.id} to go on: ").strip() == who.id
    if not is_confirmed:
        raise CourseError("Nothing was removed. Add --yes to go on without the question.")
    removal.run()
    print(f"\n{who.id} has been removed. Hashes of their ids stay, so that no download brings them back.")
    print_list("Write these again:", removal.commands())
    print_list("These still name the student. They hold your files or other people's work:", left := removal.search())
    if "gradebook.db" in left:
        print("The gradebook keeps the id that is typed into each notebook, as that decides the notebook's numbers.")
    print_list("Not searched for, as a classmate or the course's text has the same word:", removal.ambiguous)
    print(
        "\nNot erased: copies outside this folder, such as the LMS's, your assistants', your backups and git's history."
    )
    return 0
