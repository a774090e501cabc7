"""Chooses under which member a submission is filed, and takes it from any student who had it by mistake."""

from collections import Counter
from dataclasses import dataclass, field

from helpers.course.gradebook.submission_log import LogEntry
from helpers.course.lms.downloads.filing import Filing, FilingResult
from helpers.course.lms.downloads.hand_ins import HandIn
from helpers.course.lms.downloads.layouts import moodle_folder
from helpers.course.lms.students.submitters import Submitter


@dataclass
class Placing:
    filing: Filing
    records: dict[str, LogEntry]
    students: dict[Submitter, str]
    marks: Counter[str]  # how many each student's work has been given by hand

    holders: dict[HandIn, str] = field(default_factory=dict)
    results: dict[HandIn, FilingResult] = field(default_factory=dict)
    handovers: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def place(self, hand_ins: list[HandIn], rematched: dict[str, str]) -> None:
        """Plan the filing of each submission. `rematched` maps students who had another's work to its author."""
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
            holder = self.holders[hand_in] = self._holder(hand_in, holding)
            for partner in (student for student in holding if student != holder):
                self._clear(partner)
                if self.marks[partner]:
                    self.remarks.append(
                        f"{partner} now shares the work and marks of {holder}. The marks that you gave to {partner} "
                        "are kept, and count again if the two are parted."
                    )
            if former[hand_in] and not (holding and self.marks[holder]):
                self.handovers[old := max(former[hand_in], key=self.marks.__getitem__)] = holder
                self.filing.discard_graded(holder)
                self.remarks.append(f"The work filed under {old} moves to {holder}, with its marks; grade it again.")
            self.results[hand_in] = self.filing.file(hand_in, holder, self.records[holder])
            if self.results[hand_in] != "older":
                self._address(hand_in)
            for old in (old for old, author in rematched.items() if author in hand_in.students):
                self.filing.discard_graded(old)
                if holder in rematched or not self.marks[holder]:
                    self.handovers[old] = holder

    def _clear(self, student: str) -> None:
        """Plan to take a student's work out of submitted/ and autograded/, and forget it in their log entry."""
        record = self.records[student]
        self.filing.withdraw(student, record)
        self.filing.discard_graded(student)
        record.current, record.sent_as, record.seen, record.is_chosen = None, "", [], False

    def _holder(self, hand_in: HandIn, holding: list[str]) -> str:
        """Choose whom to file the work under. It stays where it is, and among copies with the marked one."""
        version = hand_in.attempts[-1].version
        copies = {
            self.students.get(submitter)
            for submitter in hand_in.submitters
            if submitter.attempts[-1].version == version
        }
        submitter = self.students.get(hand_in.submitter)
        return max(holding or hand_in.students, key=lambda id: (id in copies, self.marks[id], id == submitter))

    def _address(self, hand_in: HandIn) -> None:
        """Note how feedback reaches each member. Canvas and Moodle pass a group's on to all of them."""
        shared = hand_in.attempts[-1].addressee
        own = {self.students.get(submitter): submitter.attempts[-1].addressee for submitter in hand_in.submitters}
        for student in hand_in.students:
            record, label = self.records[student], own.get(student)
            if hand_in.submitter.is_group or (label and shared.attachment and label.attachment == shared.attachment):
                label = shared
            record.lms = hand_in.submitter.lms
            record.upload, record.uploaded_as = (label.upload, label.file[0]) if label else ("", "")
            numbers = [key.partition("=")[2] for key in record.keys if key.startswith("moodle/")]
            if not label and record.lms == "moodle" and numbers:
                record.upload = moodle_folder(student, numbers[0])
