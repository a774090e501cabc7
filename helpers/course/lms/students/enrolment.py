"""Who is in the class and who works with whom, as a download, a sheet and a file of groups tell it."""

from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.students import WHOLE_COURSE, Student, read_students, save_students
from helpers.course.gradebook.submission_log import LogEntry, read_submission_log, write_submission_log
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.students.group_file import GroupFile
from helpers.course.lms.students.identity import Identities, identify
from helpers.course.lms.students.matching import EXCLUSIVE, Identity
from helpers.course.lms.students.roster import known_students, removal_test
from helpers.course.lms.students.submitters import Submitter, listed_in, note_namesakes
from helpers.course.lms.text import first_and_last, is_test_student, squashed
from helpers.course.store.transactions import course_lock, in_transaction


class Enrolment:
    """Identifies people, and adds them to a copy of the submission log, so that each step knows the earlier ones'."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.before = read_submission_log(course)
        self.submission_log = deepcopy(self.before)
        self.records = self.submission_log.setdefault(assignment, {})
        self.found = Identities()

    def known(self) -> dict[str, Identity]:
        return known_students(self.course, self.submission_log, self.assignment)

    def _without_removed(self, people: Iterable[Submitter]) -> list[Submitter]:
        """Leave out those whom `course student remove` has erased, and note it."""
        is_removed, staying = removal_test(self.course), []
        for person in people:
            remark = f"{person.shown} was removed, and is left out. `course student restore` lets them in again."
            if not is_removed(person):
                staying.append(person)
            elif remark not in self.found.remarks:
                self.found.remarks.append(remark)
        return staying

    def _identify(self, people: list[Submitter], matches: dict[str, str]) -> Identities:
        return identify(people, self.known(), self.submission_log, self.assignment, matches)

    def add(self, people: list[Submitter], matches: dict[str, str]) -> dict[Submitter, str]:
        """Add the people of a download or a class list, and return the student that each one is."""
        found = self._identify(self._without_removed(people), matches)
        self.found = replace(found, students={}, remarks=self.found.remarks + found.remarks)
        told = {id.lower() for id in matches.values()}
        self._correct({person: id for person, id in found.students.items() if id.lower() in told and person.attempts})
        self._record(found.students)
        return found.students

    def _correct(self, matched: dict[Submitter, str]) -> None:
        """Where --match corrects an earlier run, keep of the wrong student's log entry only whose work it holds."""
        for submitter, student in matched.items():
            for other, record in self.records.items():
                if other != student and submitter.own_key in record.keys:
                    has_work = record.current or (self.course.submitted / other / self.assignment).is_dir()
                    sent_as = submitter.own_key if has_work else ""  # `Placing` then moves the work and its marks.
                    self.records[other] = LogEntry(current=record.current, sent_as=sent_as)
        for submitter, student in matched.items():
            if submitter.differs_from(Identity(student, keys={*self.records.get(student, LogEntry()).keys}), EXCLUSIVE):
                raise CourseError(
                    f"--match {submitter.id}={student}: {student} is someone else in this assignment. "
                    "Partners share their work through --groups FILE."
                )

    def _record(self, students: dict[Submitter, str]) -> None:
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
        taken = {submitter.row.id for submitter in submitters if submitter.row}
        rowless = [submitter for submitter in submitters if not submitter.row]
        absent = [
            person
            for person in _students_in(sheet, self.assignment)
            if person.row and person.row.id not in taken
            if all(submitter.differs_from(person, EXCLUSIVE) for submitter in rowless)
        ]
        found, present = self._identify(self._without_removed(absent), {}), set(self.found.students.values())
        self._record({each: id for each, id in found.students.items() if id not in present})

    def form_groups(self, file: GroupFile, matches: dict[str, str], working: set[str], has_roll: bool) -> None:
        """Replace the assignment's groups by those of the file.

        `working` are the groups that the download names. `has_roll` says that a sheet has listed the whole class.
        """
        self.found.remarks += [
            f"“{title}” in {file.path} is no group, and was read as a title." for title in file.titles
        ]
        # Someone who is listed twice is still one person.
        listed = {member.id: member for members in file.groups.values() for member in members}
        people, groups_of = self._without_removed(listed.values()), dict[str, set[str]]()
        staying = {person.id for person in people}
        for group, members in file.groups.items():
            if group == " & ".join(member.id for member in members):  # It must not be named after a removed member.
                group = " & ".join(member.id for member in members if member.id in staying)
            for member in members:
                groups_of.setdefault(member.id, set()).add(group)
        known, found = self.known(), self._identify(people, matches)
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
        self._record(found.students)
        self.found.ambiguous |= found.ambiguous
        for person, student in found.students.items():
            if len(groups := sorted(groups_of[person.id])) > 1:
                raise CourseError(f"{file.path} puts {person.shown} into two groups: “{groups[0]}” and “{groups[1]}”.")
            self.records[student].group = groups[0]

    def forget_group_ids(self, named: dict[Submitter, str]) -> None:
        """Take a group's number from the student that an earlier run mistook the group for."""
        for record in self.records.values():
            for submitter in named:
                if submitter.own_key in record.keys and squashed(record.name) == squashed(submitter.name):
                    record.sent_as, record.keys, record.only_listed = submitter.own_key, [], True

    def drop_misread(self) -> list[str]:
        """Forget misspelt members, wrong matches, and groups taken for students. Returns who leaves the class."""
        misread = [id for id, each in self.records.items() if each.only_listed and not each.group and not each.current]
        for student in {*misread, *(id for id, each in self.records.items() if each == LogEntry())}:
            del self.records[student]
        return [id for id in misread if not any(id in records for records in self.submission_log.values())]

    def save_students(self) -> None:
        """Add the new students to the gradebook. A name that the instructor typed there stays."""
        enrolled = read_students(self.course)
        changed: dict[str, Student] = {}
        for person, id in self.found.students.items():
            student = changed.setdefault(id, replace(enrolled.get(id) or Student(id)))
            given = [each[id].name for each in self.before.values() if id in each]
            ours = {"", *(" ".join(first_and_last(name)).strip()[:257] for name in given)}
            name = self.records[id].name
            if name and student.full_name in ours and (" " in name or " " not in student.full_name):
                student.first_name, student.last_name = (part[:128] or None for part in first_and_last(name))
            if person.row and not student.email:
                student.email = person.row.cells["email"] or None
        save_students(self.course, [student for id, student in changed.items() if student != enrolled.get(id)])


def _students_in(sheet: Sheet, assignment: str) -> list[Submitter]:
    """Return a sheet's students, but for anonymous ones."""
    people = [listed_in(sheet, row) for row in sheet.people(assignment) if squashed(row.id)]
    return [each for each in people if not each.anonymous and not is_test_student(each.name)]


def import_class_list(course: Course, sheet: Sheet, matches: dict[str, str]) -> Identities:
    """Add the students of a sheet to the class, and remember their ids in the LMS. Nobody leaves the class.

    Args:
        course: The class.
        sheet: An LMS's grade sheet, or any table with a column of ids, names or e-mail addresses.
        matches: For a row's id, the student whom it stands for, where that cannot be told.
    """
    if not (people := _students_in(sheet, WHOLE_COURSE)):
        raise CourseError(f"{sheet.path} names no student. If marking is anonymous, use another sheet.")
    people = list({(each.id, each.name, *sorted(each.keys)): each for each in people}.values())
    note_namesakes(people, people)
    ids = Counter(each.id.casefold() for each in people)
    for person in people:
        if ids[person.id.casefold()] > 1:
            raise CourseError(f"{sheet.path} has different rows with the id {person.id}. Nothing was imported.")
        person.keys = person.keys - person.of_kind("moodle")  # They hold for one assignment.
    with course_lock(course):
        enrolment = Enrolment(course, WHOLE_COURSE)
        enrolment.add(people, matches)
        in_transaction(course, lambda book: write_submission_log(book, enrolment.submission_log))
        enrolment.save_students()
    return enrolment.found
