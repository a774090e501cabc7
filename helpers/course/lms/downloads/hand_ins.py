"""The pieces of work in a download, each with the students whom it counts for."""

from dataclasses import dataclass, field

from helpers.course.gradebook.submission_log import LedgerEntry
from helpers.course.lms.downloads.attempts import Attempt
from helpers.course.lms.students.submitters import Sender


@dataclass(eq=False)
class HandIn:
    """One student's work, or one group's, however many of its members sent it in."""

    students: list[str]
    senders: list[Sender] = field(default_factory=list)  # the one whose work counts comes last
    group: str = ""

    @property
    def sender(self) -> Sender:
        return self.senders[-1]

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for sender in self.senders for attempt in sender.attempts]

    def is_held_in(self, record: LedgerEntry) -> bool:
        """Whether an earlier run filed this sender's work there."""
        keys = [record.sent_as] if record.sent_as else record.keys
        return bool(record.current) and any(sender.own_key in keys for sender in self.senders)

    def choose(self) -> None:
        """Of copies the first to come in counts, as it is the least late; of different work, the last."""
        versions = {sender: sender.attempts[-1].version for sender in self.senders}
        self.senders.sort(key=lambda sender: (bool(sender.attempts[-1].notebooks), *sender.attempts[-1].order))
        first_copy = next(sender for sender in self.senders if versions[sender] == versions[self.sender])
        self.senders.sort(key=lambda sender: sender is first_copy)
        if len(set(versions.values())) > 1:
            self.sender.attempts[-1].flag(
                f"Members of the group handed in different work; that of {self.sender.name or self.sender.id} counts."
            )


def hand_ins(students: dict[Sender, str], named: dict[Sender, str], groups: dict[str, list[str]]) -> list[HandIn]:
    """`students` says who each person in the download is, and `named` which group each other sender is."""
    shared = {group: HandIn(members, group=group) for group, members in groups.items() if members}
    of_student = {student: hand_in for hand_in in shared.values() for student in hand_in.students}
    for sender, group in named.items():
        if group in shared:
            shared[group].senders.append(sender)
    for sender, student in students.items():
        of_student.setdefault(student, HandIn([student])).senders.append(sender)
    found = [hand_in for hand_in in dict.fromkeys(of_student.values()) if hand_in.senders]
    for hand_in in found:
        if len(hand_in.senders) > 1:
            hand_in.choose()
    return found
