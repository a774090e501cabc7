"""What has been collected from whom."""

from dataclasses import asdict, dataclass, field

from nbgrader.api import Gradebook

from helpers.course.folder import Course
from helpers.course.store.state import state_in, write_state
from helpers.course.store.transactions import in_transaction


@dataclass(frozen=True)
class AttemptId:
    """Enough of an attempt to know it again and to put it in order."""

    id: str
    time: str = ""  # ISO 8601, in UTC
    attachment: int = 0
    dated: str = ""
    empty: bool = False

    def compare(self, other: "AttemptId", by_file_date: bool = True) -> int:
        """1 if this is the later attempt, -1 if the earlier, 0 if nothing tells, by the best evidence of both."""
        if self.time and other.time:
            return (self.time > other.time) - (self.time < other.time)
        if self.attachment and other.attachment:
            return (self.attachment > other.attachment) - (self.attachment < other.attachment)
        if by_file_date and self.dated and other.dated:
            return (self.dated > other.dated) - (self.dated < other.dated)
        return 0


@dataclass
class LogEntry:
    """One student's dealings with one assignment."""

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
