"""Print a set as a paper exam in several versions, or take its marks."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.exam.marks_sheet import take_marks
from helpers.course.exam.printing import MARKS, Exam
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.lms.text import count, print_list
from helpers.course.store.transactions import course_lock

PAPERS = {"a4": "a4", "letter": "us-letter"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="NAME")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--versions", type=int, metavar="N", help="1 to 26; default: as many as before, or 2")
    either.add_argument("--marks", type=Path, metavar="FILE", help="take the marks from this sheet")
    parser.add_argument("--paper", choices=PAPERS, default="a4", type=str.lower, help="default: a4")
    parser.add_argument("--replace", action="store_true", help="print questions that changed since the last printing")


def run(course: Course, args: Namespace) -> int:
    if args.versions is not None and not 1 <= args.versions <= 26:
        raise CourseError("--versions must be from 1 to 26, as each version has a letter.")
    [name] = course.assignments([args.assignment], exams=True)
    with course_lock(course):
        exam = Exam(course, name)
        return _take(exam, args.marks) if args.marks else _print(exam, args)


def _print(exam: Exam, args: Namespace) -> int:
    versions = exam.versions(args.versions or len(exam.printed) or 2)
    if (changed := exam.changed(versions, "pages")) and not args.replace:
        raise CourseError(
            f"Nothing was printed, as {exam.name} has changed since its last printing, in {changed}. New keys might "
            "not fit the papers that exist. Undo the change, or add --replace, which keeps the old files too."
        )
    notes = exam.write(versions, PAPERS[args.paper])
    points = sum(question.out_of for question in exam.questions)
    print(f"{exam.name}: {count(len(exam.questions), 'question')}, {points:g} points, version {', '.join(versions)}.")
    print(*notes, f"The papers and their keys are in {exam.folder}.", sep="\n")
    print(f"After marking, fill in {MARKS} and run: course exam {exam.name} --marks exams/{exam.name}/{MARKS}")
    return 0


def _take(exam: Exam, path: Path) -> int:
    if not exam.printed:
        raise CourseError(f"{exam.name} has not been printed. Run `course exam {exam.name} --versions N` first.")
    versions = exam.versions()
    if changed := exam.changed(versions, "key_pages"):
        raise CourseError(
            f"No mark was taken, as {exam.name} has changed since its keys were printed, in {changed}. Undo that, or "
            f"print again with `course exam {exam.name}` and check the marks against the new keys."
        )
    taken = take_marks(exam, path)
    print(f"{exam.name}: took the marks of {count(sum(bool(each.version) for each in taken.papers), 'student')}.")
    print_list("Corrected, with the earlier marks kept in the history:", taken.corrections)
    print_list("Passed over, as they have neither a version nor a mark:", taken.blank)
    results = outcomes(exam.course, exam.name)
    exempt = [f"{each.student} is {each.status}. {each.notes[0]}" for each in results if each.is_exempt and each.notes]
    print_list("Marked, but not counted:", exempt)
    missing = [each.student for each in results if each.status == "missing"]
    print_list("Without marks, so counted as missing:", [", ".join(missing)] * bool(missing))
    return 0
