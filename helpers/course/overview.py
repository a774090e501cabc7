"""Where the term stands: what is left to do for each assignment in use, and the command that does it."""

from dataclasses import dataclass
from datetime import datetime

from helpers.course.assignment.delivered import handout_is_out_of_date
from helpers.course.folder import Course
from helpers.course.gradebook.exports import Freshness, export_state, feedback_state
from helpers.course.gradebook.history import now
from helpers.course.gradebook.lateness import DueDates
from helpers.course.gradebook.status import per_student, read_results
from helpers.course.gradebook.students import assignments_in_use
from helpers.course.shipped import is_shipped
from helpers.course.store.state import read_state


@dataclass(frozen=True)
class Progress:
    """One assignment's line of `course status`."""

    name: str  # as short as can be typed
    is_exam: bool
    released: datetime | None  # None if the time is not known
    handout: Freshness
    dates: DueDates
    handed_in: int  # students, so each member of a group counts
    expected: int
    to_grade: int  # submissions
    to_review: int
    ungraded: int  # submissions that could not be given a score
    to_mark: int  # written answers
    feedback: Freshness
    export: Freshness
    unfinished: int  # students whose work has no final score

    @property
    def next_command(self) -> str:
        """The first step of the week that is not done, or "" if only waiting is left."""
        is_overdue = self.dates.due is not None and self.dates.due < now()
        steps = {
            f"course exam {self.name} --marks exams/{self.name}/marks.csv": self.is_exam
            and (self.to_review or not self.handed_in),
            f"course release {self.name}": self.handout == "out of date",
            f"course collect {self.name} submissions.zip --sheet gradebook.csv": is_overdue and not self.handed_in,
            f"course grade {self.name}": self.to_grade,
            f"course mark {self.name}": self.to_mark or self.to_review,
            f"course feedback {self.name}": self.feedback in ("to do", "out of date"),
            f"course export {self.name} --into gradebook.csv -o filled.csv": self.export in ("to do", "out of date"),
        }
        return next((command for command, is_needed in steps.items() if is_needed), "")


def overview(course: Course) -> list[Progress]:
    """Return the progress of each set that was released or handed in, and of each exam that was printed."""
    in_use = {*assignments_in_use(course), *read_state(course, "exams")}
    return [_progress(course, name) for name in course.assignments(exams=True) if name in in_use]


def next_command(course: Course, sets: list[Progress]) -> str:
    """Return what to run next: the open steps of the earliest set, or else the start of a new week."""
    # An exam that is printed may not have been sat yet, so the sets come first.
    for each in sorted(sets, key=lambda each: each.is_exam):
        if each.next_command:
            return each.next_command
    if waiting := [each for each in sets if not each.handed_in]:
        return f"course collect {waiting[0].name} submissions.zip --sheet gradebook.csv"
    released = [each.name for each in sets if not each.is_exam]
    unused = [name for name in course.assignments() if course.short_name(name) not in released]
    # The instructor's own set may be meant for paper, so it is never named.
    names = [course.short_name(name) for name in unused if is_shipped(name)]
    names.sort(key=lambda name: not name[-1].isdigit())  # The numbered sets come before a project.
    return f"course release {' '.join([*released, names[0] if names else 'NAME'])}" if unused else ""


def _progress(course: Course, assignment: str) -> Progress:
    results = read_results(course, assignment)
    submissions, is_exam = results.outcomes(), course.is_exam(assignment)
    everyone = per_student(submissions)
    students = [each for each in everyone if not each.is_exempt]
    handed_in = [each for each in students if each.status != "missing"]
    statuses = [each.status for each in submissions if not each.needs_grading]
    release = read_state(course, "released").get(assignment)
    return Progress(
        name=course.short_name(assignment),
        is_exam=is_exam,
        released=release and datetime.fromisoformat(release["time"]),
        handout="" if not release else "out of date" if handout_is_out_of_date(course, assignment, release) else "done",
        dates=results.policy.dates,
        handed_in=len(handed_in),
        expected=len(students),
        to_grade=len(submissions) - len(statuses),
        to_review=statuses.count("needs-review"),
        ungraded=statuses.count("ungraded"),
        to_mark=sum(len(each.unmarked) for each in submissions),
        feedback="" if is_exam else feedback_state(results, handed_in),
        export=export_state(results, everyone),
        unfinished=sum(not each.is_final for each in handed_in),
    )
