"""Build release/ and the students' zip."""

from argparse import ArgumentParser, Namespace

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.release.bundle import build_zip, remove_outdated_zips
from helpers.course.release.contents import changes, lecture_names
from helpers.course.release.publish import release, sets_to_hand_out
from helpers.course.release.standalone import write_standalone


def add_arguments(parser: ArgumentParser) -> None:
    default = "the sets that came with the course, and any that you have released before"
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help=f"with its lecture; default: {default}")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--check", action="store_true", help="change nothing; fail if release/ is out of date")
    either.add_argument("--standalone", action="store_true", help="also write notebooks that need no other file")


def run(course: Course, args: Namespace) -> int:
    assignments = course.assignments(args.assignments) if args.assignments else sets_to_hand_out(course)
    if not args.assignments and (own := [name for name in course.assignments() if name not in assignments]):
        advice = f"A set of your own goes out only once you have named it, as in `course release {own[0]}`."
        if not assignments:
            raise CourseError(f"Nothing was released. {advice}")
        print(f"Left out: {', '.join(own)}. {advice}")
    lectures, is_whole = lecture_names(course, assignments), not args.assignments
    if args.check:
        if drifted := changes(course, assignments, lectures, is_whole):
            listing = "".join(f"\n  {path.as_posix()}" for path in sorted(drifted))
            raise CourseError(f"release/ differs from what source/ gives. Run `course release`.{listing}")
        print("release/ is up to date.")
        return 0
    print(f"release/ is up to date; files changed: {release(course, assignments, lectures, is_whole)}.")
    if is_whole and (exams := list(filter(course.is_exam, course.assignments(exams=True)))):
        print(f"Exams are never released: {', '.join(exams)}.")
    for path in remove_outdated_zips(course):
        print(f"Deleted {path}, as it held a set that the course no longer hands out.")
    print(f"For students: {build_zip(course, assignments)}")
    if args.standalone:
        print(f"For a hosted notebook such as Colab: {write_standalone(course, assignments)}")
    return 0
