"""What has been collected from whom, and for which students each submission counts.

A group's work stands once in submitted/, under one member's id.
"""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field

from nbgrader.api import Assignment, Grade, Gradebook, SubmittedAssignment
from sqlalchemy import case, select, update

from helpers.course.folder import Course
from helpers.course.gradebook.lateness import save_extension
from helpers.course.gradebook.records import GradingRecord, read_records, select_cells, write_record
from helpers.course.store.state import state_in, write_state
from helpers.course.store.tables import HISTORY
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import submitters


@dataclass(frozen=True)
class AttemptId:
    """Identifies an attempt, and puts it in order among the student's others."""

    id: str
    time: str = ""  # ISO 8601, in UTC
    attachment: int = 0
    dated: str = ""
    empty: bool = False

    def compare(self, other: "AttemptId", by_file_date: bool = True) -> int:
        """Return 1 if this is the later attempt, -1 if it is the earlier, and 0 if nothing tells."""
        if self.time and other.time:
            return (self.time > other.time) - (self.time < other.time)
        if self.attachment and other.attachment:
            return (self.attachment > other.attachment) - (self.attachment < other.attachment)
        if by_file_date and self.dated and other.dated:
            return (self.dated > other.dated) - (self.dated < other.dated)
        return 0


@dataclass
class LogEntry:
    """What is known of one student's submissions to one assignment."""

    lms: str = ""
    name: str = ""
    keys: list[str] = field(default_factory=list)
    anonymous: bool = False
    has_namesake: bool = False
    upload: str = ""
    uploaded_as: str = ""  # the student's own name for the file that `upload` answers
    seen: list[str] = field(default_factory=list)
    current: AttemptId | None = None
    sent_as: str = ""  # the download's own id for `current`, which in a group may be a partner's or the group's
    is_chosen: bool = False  # the instructor named `current`, so only a new attempt replaces it
    group: str = ""
    only_listed: bool = False  # nothing but a list of groups says that this student exists


SubmissionLog = dict[str, dict[str, LogEntry]]  # by assignment, then by student


def read_submission_log(course: Course) -> SubmissionLog:
    return in_transaction(course, submission_log_in, writes=False)


def submission_log_in(book: Gradebook) -> SubmissionLog:
    return {
        assignment: {
            student: LogEntry(**{**entry, "current": entry["current"] and AttemptId(**entry["current"])})
            for student, entry in entries.items()
        }
        for assignment, entries in state_in(book.db.connection(), "submissions").items()
    }


def write_submission_log(book: Gradebook, submission_log: SubmissionLog) -> None:
    """Replace all that is stored, within the caller's transaction."""
    entries = {
        name: {student: asdict(entry) for student, entry in each.items()} for name, each in submission_log.items()
    }
    gone = dict.fromkeys(state_in(book.db.connection(), "submissions"))
    write_state(book.db.connection(), "submissions", gone | entries)


def partners(course: Course, submission_log: SubmissionLog, assignment: str) -> dict[str, list[str]]:
    """Return, for each student with a folder in submitted/, the others whom that work counts for."""
    found: dict[str, list[str]] = {student: [] for student in submitters(course, assignment)}
    for group in groups_in(submission_log, assignment).values():
        if holder := next((student for student in group if student in found), None):
            found[holder] += [student for student in group if student not in found]
    return found


def groups_in(submission_log: SubmissionLog, assignment: str) -> dict[str, list[str]]:
    """Return each group's students. The one whom its work was collected under comes first."""
    groups = defaultdict(list)
    for student, record in sorted(
        submission_log.get(assignment, {}).items(), key=lambda item: (not item[1].current, item[0])
    ):
        if record.group:
            groups[record.group].append(student)
    return dict(groups)


def count_manual_marks(course: Course, assignment: str) -> Counter[str]:
    """Count the manual marks of each student's work."""
    query = select_cells(Grade, assignment).where(Grade.manual_score.is_not(None))
    return in_transaction(course, lambda book: Counter(book.db.scalars(query)), writes=False)


def hand_over(book: Gradebook, assignment: str, moves: dict[str, str]) -> None:
    """Move marks and their history from each key of `moves` to its value. An extension stays with its student.

    Marks that are displaced go to a student who is left with none.
    """
    query = select(SubmittedAssignment.__table__).join(Assignment).where(Assignment.name == assignment)
    rows = {row.student_id: row for row in book.db.execute(query)}
    extensions = {student: row.extension for student, row in rows.items()}
    moves = {old: new for old, new in moves.items() if old in rows}
    moves |= dict(zip(sorted({*moves.values()} - {*moves}), sorted({*moves} - {*moves.values()}), strict=True))
    records = read_records(book, assignment)
    # A student has one row for an assignment at most, so two who change places must both let go first.
    for owners in (dict.fromkeys(moves), moves):
        for old in moves.keys() & rows.keys():
            book.db.execute(update(SubmittedAssignment).filter_by(id=rows[old].id).values(student_id=owners[old]))
    for old, new in moves.items():
        write_record(book, assignment, new, records.get(old, GradingRecord()))
        if extensions.get(old) != extensions.get(new):
            save_extension(book, assignment, new, extensions.get(new))
    if moves:
        owner = case(moves, value=HISTORY.c.student, else_=HISTORY.c.student)
        book.db.execute(update(HISTORY).filter_by(assignment=assignment).values(student=owner))
