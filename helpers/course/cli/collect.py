"""Take an LMS download, a folder of notebooks or one student's file into submitted/."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.lateness import daily_penalty, in_words
from helpers.course.lms.downloads.collect import Collection, describe
from helpers.course.lms.downloads.filing import FilingResult
from helpers.course.lms.downloads.layouts import LMS_NAMES
from helpers.course.lms.downloads.one_student import collect_for, filed_under
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.students.group_file import read_group_file
from helpers.course.lms.students.matching import read_matches
from helpers.course.lms.students.roster import find_student
from helpers.course.lms.text import count, print_list
from helpers.course.lms.times import typed_time

RESULTS: dict[FilingResult, str] = {
    "new": "new",
    "replaced": "replacing an earlier attempt",
    "updated": "with a new time or note",
    "unchanged": "already there",
    "older": "older than what is there",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument("path", metavar="PATH", type=Path, nargs="?", help="the zip from the LMS, a folder or a file")
    parser.add_argument(
        "--sheet", type=Path, help="the LMS's grade sheet: full names, and for Moodle e-mail addresses and times"
    )
    parser.add_argument(
        "--groups", type=Path, metavar="FILE", help="who works with whom: Canvas's groups, Moodle's worksheet or a list"
    )
    parser.add_argument(
        "--match",
        action="append",
        default=[],
        metavar="ID=STUDENT",
        help="say which student has this id in the download",
    )
    parser.add_argument("--lms", choices=LMS_NAMES, help="where the download is from, if it is not recognised")
    parser.add_argument(
        "--force",
        action="store_true",
        help="take this download even if it seems older, another assignment's or groups'",
    )
    one = parser.add_argument_group("for work that did not come through the LMS")
    one.add_argument("--student", metavar="ID", help="whose work PATH is, whatever its name")
    one.add_argument("--time", help='when it came in, such as "2030-03-01 16:30"; without PATH, corrects their time')


def run(course: Course, args: Namespace) -> int:
    (assignment,) = course.assignments([args.assignment])
    if args.student is not None:
        return _collect_for_one(course, assignment, args)
    if args.time or not args.path:
        raise CourseError("--time goes with --student ID." if args.time else "Name the download, after the assignment.")
    groups = read_group_file(args.groups, assignment) if args.groups else None
    sheet, matches = Sheet(args.sheet) if args.sheet else None, read_matches(args.match)
    collection = Collection(course, assignment, args.path, args.lms or "", sheet, matches, args.force, groups)
    collection.run()
    _summarise(collection)
    _list_troubles(collection)
    return int(not collection.is_complete)


def _collect_for_one(course: Course, assignment: str, args: Namespace) -> int:
    if args.sheet or args.groups or args.match or args.lms:
        raise CourseError("--sheet, --groups, --match and --lms are for a whole download, not for --student.")
    if not (args.path or args.time):
        raise CourseError("Name the student's file, or give --time to correct the time of their work.")
    student = filed_under(course, assignment, find_student(course, args.student).id)
    time = typed_time(args.time, course.timezone) if args.time else None
    result = collect_for(course, assignment, student, args.path, time, args.force)
    when = f", handed in on {in_words(course, time)} ({course.timezone})" if time else ""
    print(f"{assignment}, {student}{when}: {RESULTS[result]}.")
    if result == "older":
        print("It is kept as an earlier attempt. Add --force to put it in the place of the other.")
    if time and daily_penalty(course):
        print("Any late penalty is now deducted here, so see that your LMS does not deduct its own too.")
    print(f"Next: course grade {course.short_name(assignment)}")
    return 0


def _summarise(done: Collection) -> None:
    tally = Counter(hand_in.result for hand_in in done.work)
    origin = "a plain folder" if done.lms == "folder" else done.lms.title()
    results = ", ".join(f"{tally[result]} {text}" for result, text in RESULTS.items() if tally[result])
    sizes = [len(hand_in.students) for hand_in in done.work]
    whose = count(sum(sizes), "student")
    if sum(sizes) > len(sizes):
        whose = f"{count(len(sizes), 'submission')} for {whose}"
    print(f"{done.assignment}, from {origin}: {whose} ({results or 'none filed'}).")
    if late := [hand_in.latest for hand_in in done.work if hand_in.latest.late]:
        print(f"{origin} marks {len(late)} as late.")
    if any(attempt.time is None for attempt in late):
        _explain_late_without_time(done)
    if done.lms != "folder" and any(hand_in.latest.time for hand_in in done.work):
        print(f"Times were read as {done.course.timezone} (c.Course.timezone in nbgrader_config.py).")
    if done.lms == "moodle" and not done.sheet:
        print("Moodle's download has no times and no lasting ids. Its grading worksheet has both: add --sheet FILE.")
    if done.identities.by_name:
        print(f"{count(done.identities.by_name, 'student')} recognised by name alone.")
    if any(each.submitter.anonymous for each in done.work):
        print("Anonymous work is filed under anon-… ids. Once the names are shown, download and collect it again.")
    if done.kept_aside:
        folder = done.course.attempts.relative_to(done.course.submitted.parent) / done.assignment
        print(f"{count(done.kept_aside, 'earlier attempt')} kept in {folder}.")
    if done.clutter:
        print(f"Skipped {count(done.clutter, 'system file')}, such as __MACOSX, checkpoints and index.html.")


def _explain_late_without_time(done: Collection) -> None:
    print(f"Its download has no times, so that costs nothing here. {done.lms.title()}'s own late policy still applies.")
    if daily_penalty(done.course):
        name = done.course.short_name(done.assignment)
        print(
            "As c.Course.late_penalty is set, that work needs review. Either accept it, or give its time with\n"
            f'  course collect {name} --student ID --time "2030-03-01 16:30"'
        )


def _list_troubles(done: Collection) -> None:
    print_list(
        "Groups, each graded and marked under its first id:",
        [
            f"{each.group}: {', '.join(sorted(each.students, key=lambda id: id != each.holder))}"
            for each in done.work
            if len(each.students) > 1
        ],
    )
    print_list(
        "Left as it was, since what is there seems to be later or was your choice (--force takes this download's):",
        [each.holder for each in done.work if each.result == "older"],
    )
    filed = [each for each in done.work if each.result != "older"]
    counting = {each.holder: each.latest for each in filed if set(each.students) - done.exempt.keys()}
    print_list(
        "Filed, but it does not count:",
        [f"{each.holder} is {done.exempt[each.holder]}" for each in filed if each.holder not in counting],
    )
    print_list("No notebook, so it will be ungraded:", [id for id in counting if not counting[id].notebooks])
    print_list("To review:", [f"{id}: {' '.join(attempt.notes)}" for id, attempt in counting.items() if attempt.review])
    print_list("In the sheet, with no work in this download:", done.absent)
    print_list("Note:", done.remarks + done.identities.remarks)
    print_list("Refused:", [describe(entry) for entry in done.refused])
    print_list("Not placed:", [describe(entry) for entry in done.unplaced])
    print_list(
        "NOT COLLECTED, because it cannot be told who they are. Collect again with a --match for each:",
        done.identities.choices(),
    )
    if done.identities.ambiguous and done.lms == "moodle":
        print("Or collect the earlier assignments and then this one again, each with --sheet and its own worksheet.")
