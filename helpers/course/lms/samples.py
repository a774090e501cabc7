"""Made-up downloads and grade sheets, laid out as each LMS lays them out, for the demo and the tests."""

import csv
import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from helpers.course.lms.text import first_and_last, student_id


@dataclass(frozen=True)
class Person:
    """A student and one hand-in. List a person twice for two attempts; without a notebook they hand in nothing."""

    name: str
    id: int
    notebook: bytes | None = None
    time: datetime = datetime(2026, 10, 9, 9, 30)  # on the course's clocks
    late: bool = False
    file: str = ""  # the file's name, if not the assignment's

    @property
    def username(self) -> str:
        return f"{student_id(first_and_last(self.name)[1])}{self.id}"

    def participant(self, assignment: str) -> int:
        """Return their number in Moodle, which numbers the class anew for each assignment."""
        return self.id + zlib.crc32(assignment.encode()) % 900 * 10_000


def write_download(lms: str, assignment: str, people: Iterable[Person], path: Path) -> Path:
    """Write the zip of all submissions to `path`, and return that.

    `lms` is `canvas`, `moodle`, `brightspace` or `blackboard`, or `folder` for a zipped plain folder.

    Example:
        `write_download("canvas", "ps2-pca-by-hand", [Person("Jane Doe", 4821, notebook)], Path("submissions.zip"))`
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for person in people:
            for name, content in _entries(lms, assignment, person).items():
                archive.writestr(zipfile.ZipInfo(name, person.time.timetuple()[:6]), content, zipfile.ZIP_DEFLATED)
        if lms == "brightspace":
            archive.writestr("index.html", "<html><body>Submissions</body></html>")
    return path


def _entries(lms: str, assignment: str, person: Person) -> dict[str, bytes]:
    if person.notebook is None:
        return {}
    file, time = person.file or f"{assignment}.ipynb", person.time
    first, last = first_and_last(person.name)
    squashed = re.sub(r"[\W_]", "", last + first).lower()
    attachment = f"{time:%y%j%H%M}{person.id}"
    clock = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M} {'AM' if time.hour < 12 else 'PM'}"
    attempt = f"{assignment}_{person.username}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
    name = {
        "canvas": f"{squashed}{'_LATE' * person.late}_{person.id}_{attachment}_{file}",
        "moodle": f"{person.name}_{person.participant(assignment)}_assignsubmission_file/{file}",
        "brightspace": f"{person.id}-{zlib.crc32(assignment.encode()) % 9000} - {person.name} - {clock}/{file}",
        "blackboard": f"{attempt}_{file}",
        "folder": f"{person.username}/{file}",
    }[lms]
    receipt = f"Name: {person.name} ({person.username})\nAssignment: {assignment}\n".encode()
    return {name: person.notebook} | ({f"{attempt}.txt": receipt} if lms == "blackboard" else {})


def write_sheet(lms: str, assignments: Mapping[str, float], people: Iterable[Person], path: Path) -> Path:
    """Write an LMS's grade sheet without grades to `path`, and return that.

    `assignments` gives the title and the maximum of each column. Moodle's sheet holds only one.

    Example:
        `write_sheet("canvas", {"Problem set 2": 30}, [Person("Jane Doe", 4821)], Path("gradebook.csv"))`
    """
    layout = {"canvas": _canvas, "moodle": _moodle, "brightspace": _brightspace, "blackboard": _blackboard}[lms]
    rows = layout(assignments, list({person.id: person for person in people}.values()))
    encoding = {"moodle": "utf-8-sig", "blackboard": "utf-16"}.get(lms, "utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        if lms == "blackboard":
            csv.writer(file, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(rows)
        else:
            csv.writer(file, lineterminator="\n").writerows(rows)
    return path


def _canvas(assignments: Mapping[str, float], people: list[Person]) -> list[list[str]]:
    titles = [f"{title} ({1001 + n})" for n, title in enumerate(assignments)]
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles, "Current Score"],
        ["    Points Possible", "", "", "", "", *(f"{points:.2f}" for points in assignments.values()), "(read only)"],
    ]
    for person in people:
        first, last = first_and_last(person.name)
        who = [f"{last}, {first}".strip(", "), str(person.id), f"s{person.id}", person.username, "Simulated class"]
        rows.append([*who, *[""] * len(titles), ""])
    return rows


def _moodle(assignments: Mapping[str, float], people: list[Person]) -> list[list[str]]:
    ((assignment, points),) = assignments.items()
    header = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed"
    rows = [[*header.split(","), "Last modified (submission)", "Last modified (grade)", "Feedback comments"]]
    for person in people:
        status, time = "No submission", "-"
        if person.notebook is not None:
            status = "Submitted for grading" + " - 2 hours late" * person.late
            time = f"{person.time:%A}, {person.time.day} {person.time:%B %Y, %I:%M %p}"
        who = [f"Participant {person.participant(assignment)}", person.name, f"{person.username}@example.org"]
        rows.append([*who, status, "", f"{points:.2f}", "Yes", time, "-", ""])
    return rows


def _brightspace(assignments: Mapping[str, float], people: list[Person]) -> list[list[str]]:
    titles = [f"{title} Points Grade <Numeric MaxPoints:{points:g}>" for title, points in assignments.items()]
    return [["OrgDefinedId", "Username", "Last Name", "First Name", *titles, "End-of-Line Indicator"]] + [
        [f"#s{person.id}", f"#{person.username}", *first_and_last(person.name)[::-1], *[""] * len(titles), "#"]
        for person in people
    ]


def _blackboard(assignments: Mapping[str, float], people: list[Person]) -> list[list[str]]:
    titles = [f"{title} [Total Pts: {top:g} Score] |{1001 + n}" for n, (title, top) in enumerate(assignments.items())]
    return [["Last Name", "First Name", "Username", "Student ID", *titles]] + [
        [*first_and_last(person.name)[::-1], person.username, f"s{person.id}", *[""] * len(titles)] for person in people
    ]
