"""What has been collected from whom: .course/ledger.json."""

import json
from dataclasses import asdict, dataclass, field

from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import STATE, Course

FORMAT = 2  # Format 1 has no groups.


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
class LedgerEntry:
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


Ledger = dict[str, dict[str, LedgerEntry]]  # by assignment, then by student


def read_ledger(course: Course) -> Ledger:
    path = course.root / STATE / "ledger.json"
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["format"] > FORMAT:
            raise CourseError(f"{path} was written by a newer version of `course`. Upgrade this one.")
        return {
            assignment: {
                student: LedgerEntry(**{**record, "current": record["current"] and AttemptId(**record["current"])})
                for student, record in records.items()
            }
            for assignment, records in stored["assignments"].items()
        }
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is damaged. Restore it, or delete it and collect each download again.") from error


def write_ledger(course: Course, ledger: Ledger) -> None:
    assignments = {
        assignment: {student: asdict(record) for student, record in records.items()}
        for assignment, records in ledger.items()
    }
    text = json.dumps({"format": FORMAT, "assignments": assignments}, sort_keys=True)
    write_whole(course.root / STATE / "ledger.json", text)
