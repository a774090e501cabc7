"""Joins a download's submitters into submissions: one for each student or group."""

from dataclasses import dataclass, field

from helpers.course.gradebook.submission_log import LogEntry
from helpers.course.lms.downloads.attempts import Attempt
from helpers.course.lms.students.submitters import Submitter


@dataclass(eq=False)
class HandIn:
    """One student's work, or one group's, however many of its members sent it in."""

    students: list[str]
    submitters: list[Submitter] = field(default_factory=list)  # the one whose work counts comes last
    group: str = ""

    @property
    def submitter(self) -> Submitter:
        return self.submitters[-1]

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for submitter in self.submitters for attempt in submitter.attempts]

    def is_held_in(self, record: LogEntry) -> bool:
        """Tell whether an earlier run filed this work under the student of this log entry."""
        keys = [record.sent_as] if record.sent_as else record.keys
        return bool(record.current) and any(submitter.own_key in keys for submitter in self.submitters)

    def choose(self) -> None:
        """Put last the submitter whose work counts: of copies the earliest, and of different work the latest."""
        versions = {submitter: submitter.attempts[-1].version for submitter in self.submitters}
        self.submitters.sort(
            key=lambda submitter: (bool(submitter.attempts[-1].notebooks), *submitter.attempts[-1].order)
        )
        first_copy = next(submitter for submitter in self.submitters if versions[submitter] == versions[self.submitter])
        self.submitters.sort(key=lambda submitter: submitter is first_copy)
        if len(set(versions.values())) > 1:
            self.submitter.attempts[-1].flag(
                f"Members of the group handed in different work; "
                f"that of {self.submitter.name or self.submitter.id} counts."
            )


def hand_ins(students: dict[Submitter, str], named: dict[Submitter, str], groups: dict[str, list[str]]) -> list[HandIn]:
    """Join the submitters into submissions. `students` maps people to their ids, and `named` groups to their names."""
    shared = {group: HandIn(members, group=group) for group, members in groups.items() if members}
    of_student = {student: hand_in for hand_in in shared.values() for student in hand_in.students}
    for submitter, group in named.items():
        if group in shared:
            shared[group].submitters.append(submitter)
    for submitter, student in students.items():
        of_student.setdefault(student, HandIn([student])).submitters.append(submitter)
    found = [hand_in for hand_in in dict.fromkeys(of_student.values()) if hand_in.submitters]
    for hand_in in found:
        if len(hand_in.submitters) > 1:
            hand_in.choose()
    return found
