"""Collects a whole download into submitted/, the submission log and the gradebook's list of students."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from nbgrader.api import Gradebook

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.students import WHOLE_COURSE, delete_if_unused
from helpers.course.gradebook.submission_log import (
    LogEntry,
    SubmissionLog,
    count_manual_marks,
    groups_in,
    hand_over,
    read_submission_log,
    write_submission_log,
)
from helpers.course.lms.downloads import layouts, plain_folder
from helpers.course.lms.downloads.archive import Download, DownloadedFile
from helpers.course.lms.downloads.attempts import Attempt, mentions
from helpers.course.lms.downloads.filing import Filing, FilingResult, scratch_folder
from helpers.course.lms.downloads.hand_ins import HandIn, hand_ins
from helpers.course.lms.downloads.layouts import LabelledFiles
from helpers.course.lms.downloads.placing import Placing
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.students import group_names
from helpers.course.lms.students.enrolment import Enrolment
from helpers.course.lms.students.group_file import GroupFile
from helpers.course.lms.students.identity import Identities
from helpers.course.lms.students.matching import EXCLUSIVE, Identity
from helpers.course.lms.students.submitters import Submitter, add_sheet_data, read_status, submitters_of
from helpers.course.lms.text import is_test_student, printable
from helpers.course.store.transactions import course_lock, in_transaction


@dataclass
class Collection:
    """One run of `course collect`, and what came of it."""

    course: Course
    assignment: str
    path: Path
    lms: str = ""
    sheet: Sheet | None = None
    matches: dict[str, str] = field(default_factory=dict)
    force: bool = False
    group_file: GroupFile | None = None

    identities: Identities = field(default_factory=Identities)
    results: dict[HandIn, FilingResult] = field(default_factory=dict)
    holders: dict[HandIn, str] = field(default_factory=dict)
    unplaced: list[DownloadedFile] = field(default_factory=list)
    refused: list[DownloadedFile] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    rematched: dict[str, str] = field(default_factory=dict)  # from the student who had the work to its author
    clutter: int = 0
    kept_aside: int = 0

    def __post_init__(self) -> None:
        groups_sheet = self.group_file.sheet if self.group_file else None
        if groups_sheet and groups_sheet.lms == "moodle":  # Moodle's worksheet gives both groups and times.
            self.sheet = self.sheet or groups_sheet

    @property
    def is_complete(self) -> bool:
        """Whether every submitter was identified, and no refused entry is without an owner."""
        return not self.identities.ambiguous and not any(entry.refusal for entry in self.unplaced)

    @property
    def latest_attempts(self) -> list[Attempt]:
        return [each.attempts[-1] for each in self.results]

    @property
    def filed(self) -> dict[str, Attempt]:
        """The attempts of this download that stand in submitted/, by the id that they are filed under."""
        return {self.holders[each]: each.attempts[-1] for each, result in self.results.items() if result != "older"}

    def run(self) -> None:
        """File the whole download, or change nothing."""
        source = self.path.resolve()
        if self.course.root.is_relative_to(source) or source.is_relative_to(self.course.submitted):
            raise CourseError(f"{self.path} is the course's own folder or holds it. Name the download itself.")
        with course_lock(self.course), scratch_folder(self.course) as scratch:
            before = read_submission_log(self.course)
            submission_log = deepcopy(before)
            enrolment = Enrolment(self.course, submission_log, self.assignment)
            filing = Filing(self.course, self.assignment, scratch, self.force)
            work = self._hand_ins(Download(self.path, scratch), enrolment, filing)
            group_names.refuse_stranded(before, submission_log, self.assignment, work)
            marks = count_manual_marks(self.course, self.assignment)
            placing = Placing(filing, enrolment.records, self.identities.students, marks)
            placing.place(work, self.rematched)
            misread = enrolment.drop_misread()
            with self._names_saved_first(before, submission_log), filing.carried_out():
                enrolment.save_students(before, self.sheet)
                delete_if_unused(self.course, misread)
                in_transaction(self.course, partial(self._save, submission_log, placing.handovers))
            self.results, self.holders, self.kept_aside = placing.results, placing.holders, filing.kept_aside
            self.remarks += placing.remarks

    def _save(self, submission_log: SubmissionLog, handovers: dict[str, str], book: Gradebook) -> None:
        """Move the marks and save the log in one transaction, so that a killed run cannot swap marks twice."""
        hand_over(book, self.assignment, handovers)
        write_submission_log(book, submission_log)

    @contextmanager
    def _names_saved_first(self, before: SubmissionLog, submission_log: SubmissionLog) -> Iterator[None]:
        """Save who is who before any folder moves, so that the run after a killed one knows whose they are."""
        people = {
            id: LogEntry(name=each.name, keys=each.keys, anonymous=each.anonymous, has_namesake=each.has_namesake)
            for id, each in submission_log[self.assignment].items()
        }
        named = before | {self.assignment: people | before.get(self.assignment, {})}
        in_transaction(self.course, lambda book: write_submission_log(book, named))
        try:
            yield
        except BaseException:
            in_transaction(self.course, lambda book: write_submission_log(book, before))
            raise

    def _hand_ins(self, download: Download, enrolment: Enrolment, filing: Filing) -> list[HandIn]:
        """Identify the download's students and groups, and return their work. Without a file, the old groups hold."""
        file, known = self.group_file, enrolment.known()
        groups = list(file.groups if file else groups_in(enrolment.submission_log, self.assignment))
        submitters = self._submitters(download, known, groups)
        sheets = [sheet for sheet in (self.sheet, file and file.sheet) if sheet]
        named, people = group_names.split_groups_from_people(
            submitters, groups, sheets, known.values(), self.assignment, self.force
        )
        if not file:
            group_names.refuse_worksheet(self.sheet)
        elif any(submitter.anonymous and submitter.lms == "canvas" for submitter in submitters):
            raise CourseError("Anonymous work cannot be joined to its groups. Collect it once Canvas shows the names.")
        if self.sheet and people:
            without_row = add_sheet_data(self.sheet, people, self.assignment, self.course.timezone)
            self.remarks += [
                f"{submitter.shown} has no row of their own in {self.sheet.path}." for submitter in without_row
            ]
        enrolment.forget_group_ids(named)
        members = {member.id for group in file.groups.values() for member in group} if file else set()
        members -= {submitter.id for submitter in people}
        matches = {theirs: id for theirs, id in self.matches.items() if theirs not in members}
        students = enrolment.start_with(people, matches)
        self.identities = enrolment.found
        if self.lms == "folder" and self.path.is_file() and len(students) == 1 and not (self.force or matches):
            self._refuse_stranger(next(iter(students.values())), known, enrolment.submission_log)
        self._rematch(filing, enrolment.records)
        enrolment.record(students)
        if self.sheet:
            enrolment.add_absent(self.sheet, people)
        if file:
            group_names.refuse_other_weeks(file, enrolment.submission_log, self.assignment)
            matches = {theirs: id for theirs, id in self.matches.items() if theirs in members}
            enrolment.form_groups(file, matches, set(named.values()), has_roll=bool(self.sheet))
        work = hand_ins(students, named, groups_in(enrolment.submission_log, self.assignment))
        group_names.refuse_unjoined(work, named)
        if self.sheet:
            self._read_rows(self.sheet, work, people)
        return work

    def _read_rows(self, sheet: Sheet, work: list[HandIn], people: list[Submitter]) -> None:
        """Read the times of groups' work from the members' rows, and note who has no work."""
        rows = {row.id: row for row in sheet.people(self.assignment)}
        row_of = {
            id: person.row
            for person, id in self.identities.students.items()
            if person.row and person.row.id in rows and person.row.line == rows[person.row.id].line
        }
        present = {submitter.row.id for submitter in people if submitter.row}
        for hand_in in work:
            theirs = [row_of[student] for student in hand_in.students if student in row_of]
            present |= {row.id for row in theirs}
            if theirs and hand_in.submitter.is_group and self.lms == "moodle":
                read_status(sheet, theirs[0], hand_in.attempts[-1], self.course.timezone)
        self.absent = [
            row.name or id for id, row in rows.items() if id not in present and not is_test_student(row.name)
        ]

    def _submitters(self, download: Download, known: dict[str, Identity], groups: list[str]) -> list[Submitter]:
        self.lms = self.lms or layouts.recognise(download.entries, groups)
        labels = self._labels(download.entries, known, groups)
        placed = {id(entry) for entry, _ in labels}
        left = [entry for entry in download.entries if id(entry) not in placed]
        self.unplaced = [entry for entry in left if entry.refusal or entry.parts[-1] != "index.html"]
        self.refused = [entry for entry, _ in labels if entry.refusal]
        self.clutter = download.clutter + len(left) - len(self.unplaced)
        if not any(entry.file for entry, _ in labels):
            listed = "".join(f"\n  {describe(entry)}" for entry in self.unplaced + self.refused)
            raise CourseError(
                f"Nothing to collect in {self.path}. It should be an LMS's download of all submissions, "
                f"or a folder of files such as alice.ipynb or alice/{self.assignment}.ipynb.{listed}"
            )
        if not self.force:
            self._refuse_other_assignment(labels)
        return submitters_of(self.lms, labels, self.assignment, self.course.timezone)

    def _labels(self, entries: list[DownloadedFile], known: dict[str, Identity], groups: list[str]) -> LabelledFiles:
        if self.lms == "folder":
            return plain_folder.labelled(entries, self.assignment)
        labels = layouts.labelled(self.lms, entries, groups)
        if self.lms == "blackboard":
            people = [*known.values(), *(self.sheet.people(self.assignment) if self.sheet else ())]
            logins = {login for person in people for login in person.ids("login")}
            labels, warnings = layouts.with_usernames(labels, logins)
            self.remarks += warnings
        return labels

    def _refuse_other_assignment(self, labels: LabelledFiles) -> None:
        """Refuse another assignment's download, which would push the whole class's work aside."""
        notebooks = [
            (label.id, entry.file) for entry, label in labels if entry.file and layouts.is_notebook(entry.path)
        ]
        right = {id for id, file in notebooks if mentions(file, self.assignment)}
        unnamed = [(id, file) for id, file in notebooks if id not in right]
        others = [each for each in self.course.assignments() if each != self.assignment]
        votes = Counter(other for _, other in {(id, o) for id, file in unnamed for o in others if mentions(file, o)})
        for other, submitters in votes.most_common(1):
            if submitters > max(1, 4 * len(right)):
                raise CourseError(
                    f"{self.path} holds notebooks of {other}, not of {self.assignment}. "
                    f"Collect it as {other}, or add --force."
                )

    def _refuse_stranger(self, student: str, known: dict[str, Identity], submission_log: SubmissionLog) -> None:
        """Refuse to make a new student of a single file's name once there is a class list."""
        if student not in known and submission_log.get(WHOLE_COURSE):
            raise CourseError(
                f"The name of {self.path} is no student's. Say whose work it is with --student ID, "
                f"or add --force to make a new student {student}."
            )

    def _rematch(self, filing: Filing, records: dict[str, LogEntry]) -> None:
        """Where --match corrects an earlier run, take the work away from the student who had it."""
        told = {name.lower() for name in self.matches.values()}
        matched = {submitter: id for submitter, id in self.identities.students.items() if id.lower() in told}
        for submitter, student in matched.items():
            for other in [id for id, record in records.items() if id != student and submitter.own_key in record.keys]:
                if not records[other].current and not filing.holds(other):
                    del records[other]
                    continue
                filing.withdraw(other, records.pop(other))
                self.rematched[other] = student
                self.remarks.append(f"The work of {submitter.shown} moves from {other} to {student}; grade it again.")
        for submitter, student in matched.items():
            if student in records and submitter.differs_from(
                Identity(student, keys={*records[student].keys}), EXCLUSIVE
            ):
                raise CourseError(
                    f"--match {submitter.id}={student}: {student} is someone else in this assignment. "
                    "Partners share their work through --groups FILE."
                )


def describe(entry: DownloadedFile) -> str:
    """Return a line that names an entry and says why it was not filed."""
    return printable(f"{entry.path[:300]}: {entry.refusal or 'its name does not say whose it is'}")
