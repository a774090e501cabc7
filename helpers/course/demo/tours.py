"""The demo's two tours: what is prepared for each, and the commands that it runs."""

from collections.abc import Callable
from pathlib import Path

from helpers.course.assignment.source import read_source, total_points
from helpers.course.demo.classroom import FIRST_NAME, ORIGINAL, RESIT, add_resit, people, with_own_numbers
from helpers.course.errors import CourseError
from helpers.course.files import delete
from helpers.course.folder import STATE, Course
from helpers.course.lms.samples import Person, write_download, write_sheet
from helpers.course.new_class import MAY_EXIST, copy_template
from helpers.course.release.publish import publish
from helpers.questions.key_files import has_key
from helpers.questions.variants import Mode

# Takes the course and a command's arguments, and `expected=` for an exit code other than 0.
RunCommand = Callable[..., None]

ASSISTANTS = ("simulated-ann", "simulated-bob")
MARKER = Path(STATE, "demo")
SHEET, FILLED, GRADES = "downloads/canvas-grades.csv", "uploads/canvas-grades.csv", "grades.csv"


def quick_tour(folder: Path, command: RunCommand) -> Course:
    """Take one set from download to feedback, for four students with numbers of their own."""
    course = _fresh_course(folder, "student")
    names = ("Right", "Mistaken-01", "Mistaken-02", "Copier")
    students = [Person(f"{FIRST_NAME} {name}", 4801 + number) for number, name in enumerate(names)]
    write_sheet("canvas", {ORIGINAL: total_points(read_source(course, ORIGINAL))}, students, course.root / SHEET)
    _grade_own_numbers(course, ORIGINAL, students, command)
    command(course, "report", course.short_name(ORIGINAL))
    return course


def full_tour(folder: Path, only: list[str], command: RunCommand) -> tuple[Course, list[str]]:
    """Take these sets, or all, from download to upload, and add a resit of ps2. Returns the course and the sets."""
    course = _fresh_course(folder, "standard")
    # Simulated students take their answers from a key, which the project lacks.
    assignments = [name for name in course.assignments(only) if has_key(course.source / name)]
    if not assignments:
        raise CourseError("The demo needs a problem set with a key, such as ps2.")
    publish(course, assignments)
    classes = {name: people(course, name) for name in assignments}
    everybody, points = classes[assignments[0]], {name: total_points(read_source(course, name)) for name in assignments}
    write_sheet("canvas", points, everybody, course.root / SHEET)
    for name in assignments:
        _collect_and_grade(course, name, classes[name], command)
    chosen = [course.short_name(name) for name in assignments]
    command(course, "mark", chosen[0], "--share", *ASSISTANTS, "--overlap", "10")
    command(course, "feedback")
    command(course, "export", "-o", GRADES)
    # The exit code is 1, as the truncated notebook is left out.
    command(course, "export", *chosen, "--into", SHEET, "-o", FILLED, "--unfinished", expected=1)
    if ORIGINAL in assignments:
        course = add_resit(course)
        names = ("Right", "Mistaken-01", "Mistaken-02", "Mistaken-03")
        _grade_own_numbers(course, RESIT, [each for each in everybody if each.name.endswith(names)], command)
    command(course, "report")
    return course, assignments


def pages_to_open(course: Course, assignment: str) -> dict[str, Path]:
    """Return what the tour made that is worth opening, by what it is."""
    patterns = {
        "report": "reports/report.html",
        "feedback": f"feedback/mistaken*/{assignment}/*.html",
        "own numbers": f"feedback/mistaken*/{RESIT}/*.html",
        "marking page": "marking/*.html",
        "Canvas upload": FILLED,
        "all grades": GRADES,
    }
    return {what: path for what, pattern in patterns.items() for path in sorted(course.root.glob(pattern))[:1]}


def _grade_own_numbers(course: Course, assignment: str, students: list[Person], command: RunCommand) -> None:
    _collect_and_grade(course, assignment, with_own_numbers(course, assignment, students), command)
    command(course, "feedback", course.short_name(assignment), "--solutions")


def _collect_and_grade(course: Course, assignment: str, students: list[Person], command: RunCommand) -> None:
    name = course.short_name(assignment)
    write_download("canvas", assignment, students, course.root / f"downloads/{name}.zip")
    command(course, "collect", name, f"downloads/{name}.zip", "--sheet", SHEET)
    command(course, "grade", name)


def _fresh_course(folder: Path, numbers: Mode) -> Course:
    """Replace an earlier demo, but never a folder that holds anybody's real work."""
    if (folder / MARKER).is_file():
        if any(FIRST_NAME.lower() not in path.name.lower() for path in folder.glob("submitted/*/")):
            raise CourseError(f"{folder} holds work of students who are not simulated. Name another folder.")
        for path in folder.iterdir():
            if path.name not in MAY_EXIST:
                delete(path)
    course = copy_template(folder, numbers)
    (folder / MARKER).parent.mkdir(exist_ok=True)
    (folder / MARKER).touch()
    return course
