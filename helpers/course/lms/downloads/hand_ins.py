"""Joins a download's submitters into a submission for each student or group, and chooses whom to file it under."""

from collections import Counter
from dataclasses import dataclass, field

from helpers.course.gradebook.submission_log import LogEntry
from helpers.course.lms.downloads.attempts import Attempt
from helpers.course.lms.downloads.filing import Filing, FilingResult
from helpers.course.lms.downloads.layouts import moodle_folder
from helpers.course.lms.students.submitters import Submitter


@dataclass(eq=False)
class HandIn:
    """One student's work, or one group's, however many of its members sent it in."""

    students: list[str]
    submitters: list[Submitter] = field(default_factory=list)  # the one whose work counts comes last
    group: str = ""
    holder: str = ""  # the student whom it is filed under
    result: FilingResult = "new"

    @property
    def submitter(self) -> Submitter:
        return self.submitters[-1]

    @property
    def latest(self) -> Attempt:
        return self.submitter.latest

    def is_held_in(self, record: LogEntry) -> bool:
        """Tell whether an earlier run filed this work under the student of this log entry."""
        keys = {submitter.own_key for submitter in self.submitters}
        return record.sent_as in keys if record.sent_as else bool(record.current and keys & {*record.keys})

    def choose(self) -> None:
        """Put last the submitter whose work counts: of copies the earliest, and of different work the latest."""
        self.submitters.sort(key=lambda submitter: (bool(submitter.latest.notebooks), *submitter.latest.order))
        first_copy = self.copies()[0]
        self.submitters.sort(key=lambda submitter: submitter is first_copy)
        if self.copies() != self.submitters:
            who = self.submitter.name or self.submitter.id
            self.latest.flag(f"Members of the group handed in different work; that of {who} counts.")

    def copies(self) -> list[Submitter]:
        """Return the submitters who sent the work that counts."""
        return [submitter for submitter in self.submitters if submitter.latest.version == self.latest.version]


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
        hand_in.choose()
    return found


@dataclass
class Placing:
    """Plans the filing of submissions, and takes each from any student who had it by mistake."""

    filing: Filing
    records: dict[str, LogEntry]
    students: dict[Submitter, str]
    marks: Counter[str]  # how many each student's work has been given by hand

    handovers: dict[str, str] = field(default_factory=dict)  # whose marks go to whom
    remarks: list[str] = field(default_factory=list)

    def place(self, hand_ins: list[HandIn], force: bool) -> None:
        """Give each submission its `holder` and `result`."""
        former = {
            each: [id for id, record in self.records.items() if id not in each.students and each.is_held_in(record)]
            for each in hand_ins
        }
        for student in (student for students in former.values() for student in students):
            self._clear(student)
        for record in self.records.values():
            if not record.current:
                record.upload = record.uploaded_as = ""
        for hand_in in hand_ins:
            holding = [student for student in hand_in.students if self.filing.holds(student)]
            holder = hand_in.holder = self._holder(hand_in, holding)
            for partner in (student for student in holding if student != holder):
                self._clear(partner)
                if self.marks[partner]:
                    self.remarks.append(
                        f"{partner} now shares the work and marks of {holder}. The marks that you gave to {partner} "
                        "are kept, and count again if the two are parted."
                    )
            if former[hand_in]:
                old = max(former[hand_in], key=self.marks.__getitem__)
                if takes_marks := not (holding and self.marks[holder]):
                    self.handovers[old] = holder
                    self.filing.discard_graded(holder)
                marks = "with its marks" if takes_marks else "whose own marks stay"
                self.remarks.append(f"The work filed under {old} moves to {holder}, {marks}; grade it again.")
            attempts = [attempt for submitter in hand_in.submitters for attempt in submitter.attempts]
            hand_in.result = self.filing.file(attempts, holder, self.records[holder], force)
            if hand_in.result != "older":
                self.records[holder].sent_as = hand_in.submitter.own_key
                self._address(hand_in)

    def _clear(self, student: str) -> None:
        """Plan to take a student's work out of submitted/ and autograded/, and forget it in their log entry."""
        record = self.records[student]
        self.filing.withdraw(student, record)
        self.filing.discard_graded(student)
        record.current, record.sent_as, record.seen, record.is_chosen = None, "", [], False

    def _holder(self, hand_in: HandIn, holding: list[str]) -> str:
        """Choose whom to file the work under. It stays where it is, and among copies with the marked one."""
        copies = {self.students.get(submitter) for submitter in hand_in.copies()}
        submitter = self.students.get(hand_in.submitter)
        return max(holding or hand_in.students, key=lambda id: (id in copies, self.marks[id], id == submitter))

    def _address(self, hand_in: HandIn) -> None:
        """Note how feedback reaches each member. Canvas and Moodle pass a group's on to all of them."""
        shared = hand_in.latest.addressee
        own = {self.students.get(submitter): submitter.latest.addressee for submitter in hand_in.submitters}
        for student in hand_in.students:
            record, label = self.records[student], own.get(student)
            if hand_in.submitter.is_group or (label and shared.attachment and label.attachment == shared.attachment):
                label = shared
            record.lms = hand_in.submitter.lms
            record.upload, record.uploaded_as = (label.upload, label.file[0]) if label else ("", "")
            numbers = [key.partition("=")[2] for key in record.keys if key.startswith("moodle/")]
            if not label and record.lms == "moodle" and numbers:
                record.upload = moodle_folder(student, numbers[0])
