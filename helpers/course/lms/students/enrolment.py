"""Who is in the class and who works with whom, as a download, a sheet and a file of groups tell it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from helpers.course.errors import CourseError
from helpers.course.gradebook.submission_log import LogEntry, SubmissionLog
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.students.group_file import GroupFile
from helpers.course.lms.students.identity import Identities, identify
from helpers.course.lms.students.matching import EXCLUSIVE, Person
from helpers.course.lms.students.submitters import Submitter, listed_in
from helpers.course.lms.text import name_key, squashed


@dataclass
class Enrolment:
    """Writes into the submission log as it goes, so that each step knows those whom the one before has found."""

    submission_log: SubmissionLog
    assignment: str
    known: Callable[[], dict[str, Person]]
    found: Identities = field(default_factory=Identities)

    @property
    def records(self) -> dict[str, LogEntry]:
        return self.submission_log.setdefault(self.assignment, {})

    def identify(self, people: list[Submitter], matches: dict[str, str]) -> Identities:
        return identify(people, self.known(), self.submission_log, self.assignment, matches)

    def record(self, students: dict[Submitter, str]) -> None:
        self.found.students |= students
        for person, student in students.items():
            record = self.records.setdefault(student, LogEntry())
            record.anonymous |= person.anonymous and not record.keys
            record.keys = sorted({*record.keys, *person.keys})
            record.only_listed &= not person.lms
            record.has_namesake |= person.has_namesake
            # Canvas's `doejane`, a file's `jdoe` and what was typed into a list must not displace a full name.
            if person.lms and (person.row or person.lms not in ("canvas", "folder")):
                record.name = person.name or record.name
            elif not any(each[student].name for each in self.submission_log.values() if student in each):
                record.name = person.name

    def add_absent(self, sheet: Sheet, submitters: list[Submitter]) -> None:
        """Add those who handed nothing in, unless one could be a submitter whose row was not found."""
        taken, rowless = (
            {submitter.row.id for submitter in submitters if submitter.row},
            [s for s in submitters if not s.row],
        )
        absent = [
            listed_in(sheet, row)
            for row in sheet.people(self.assignment)
            if row.id not in taken and all(submitter.differs_from(row, EXCLUSIVE) for submitter in rowless)
        ]
        # Canvas adds a Test Student to the sheet of every course that a teacher has previewed.
        people = [each for each in absent if not each.anonymous and name_key(each.name) != "test student"]
        present = set(self.found.students.values())
        self.record({each: id for each, id in self.identify(people, {}).students.items() if id not in present})

    def form_groups(self, file: GroupFile, matches: dict[str, str], working: set[str], has_roll: bool) -> None:
        """Replace the assignment's groups. `working` are those that the download names, and `has_roll` says that a
        sheet has listed the whole class."""
        self.found.remarks += [
            f"“{title}” in {file.path} is no group, and was read as a title." for title in file.titles
        ]
        groups_of: dict[str, set[str]] = {}
        for group, members in file.groups.items():
            for member in members:
                groups_of.setdefault(member.id, set()).add(group)
        # Someone who is listed twice is still one person.
        people = list({member.id: member for members in file.groups.values() for member in members}.values())
        known, found = self.known(), self.identify(people, matches)
        submitters = {id for person, id in self.found.students.items() if person.attempts}
        working = working.union(*(groups_of[each.id] for each, id in found.students.items() if id in submitters))
        for person, student in list(found.students.items()):
            if student in known or person.lms:
                continue
            if has_roll:
                raise CourseError(
                    f"{file.path} names “{person.id}”, who is neither in the sheet nor in the class. "
                    "Mend that line, or put a # before it."
                )
            if working & groups_of[person.id]:
                self.found.remarks.append(f"“{person.id}” in {file.path} is nobody known, and is added as {student}.")
            else:
                self.found.remarks.append(f"“{person.id}” in {file.path} is nobody known, and is left out.")
                del found.students[person]
        for record in self.records.values():
            record.group = ""
        for student in set(found.students.values()) - known.keys():
            self.records[student] = LogEntry(only_listed=True)
        self.record(found.students)
        self.found.review_flags |= found.review_flags
        for person, student in found.students.items():
            if len(groups := sorted(groups_of[person.id])) > 1:
                raise CourseError(f"{file.path} puts {person.shown} into two groups: “{groups[0]}” and “{groups[1]}”.")
            self.records[student].group = groups[0]

    def disown(self, named: dict[Submitter, str]) -> None:
        """Where an earlier run took a group for a student, its number must not lead to that student again."""
        for record in self.records.values():
            for submitter in named:
                if submitter.own_key in record.keys and squashed(record.name) == squashed(submitter.name):
                    record.sent_as, record.keys, record.only_listed = submitter.own_key, [], True

    def drop_unreal(self) -> list[str]:
        """Forget a misspelt member, or a group that was taken for a student. Returns those who leave the class."""
        unreal = [id for id, each in self.records.items() if each.only_listed and not each.group and not each.current]
        for student in unreal:
            del self.records[student]
        return [
            student for student in unreal if not any(student in records for records in self.submission_log.values())
        ]
