"""Collects a whole download into submitted/, the submission log and the gradebook's list of students."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.api import Gradebook

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.students import WHOLE_COURSE, Exemption, delete_if_unused, exemptions_in
from helpers.course.gradebook.submission_log import (
    LogEntry,
    SubmissionLog,
    count_manual_marks,
    groups_in,
    hand_over,
    write_submission_log,
)
from helpers.course.lms.downloads import group_names, layouts, plain_folder
from helpers.course.lms.downloads.archive import Download, DownloadedFile
from helpers.course.lms.downloads.attempts import named_in
from helpers.course.lms.downloads.filing import Filing, scratch_folder
from helpers.course.lms.downloads.hand_ins import HandIn, Placing, hand_ins
from helpers.course.lms.downloads.layouts import LabelledFiles
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.students.enrolment import Enrolment
from helpers.course.lms.students.group_file import GroupFile
from helpers.course.lms.students.identity import Identities
from helpers.course.lms.students.matching import Identity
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
    work: list[HandIn] = field(default_factory=list)
    unplaced: list[DownloadedFile] = field(default_factory=list)
    refused: list[DownloadedFile] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    exempt: dict[str, Exemption] = field(default_factory=dict)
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

    def run(self) -> None:
        """File the whole download, or change nothing."""
        course, assignment, source = self.course, self.assignment, self.path.resolve()
        if course.root.is_relative_to(source) or source.is_relative_to(course.submitted):
            raise CourseError(f"{self.path} is the course's own folder or holds it. Name the download itself.")

        def save(book: Gradebook) -> None:
            """Move the marks and save the log in one transaction, so that a killed run cannot swap marks twice."""
            hand_over(book, assignment, placing.handovers)
            write_submission_log(book, enrolment.submission_log)

        with course_lock(course), scratch_folder(course) as scratch:
            enrolment, filing = Enrolment(course, assignment), Filing(course, assignment, scratch)
            self.exempt = in_transaction(course, lambda book: exemptions_in(book, assignment), writes=False)
            self._find_work(Download(self.path, scratch), enrolment)
            marks = count_manual_marks(course, assignment)
            placing = Placing(filing, enrolment.records, enrolment.found.students, marks)
            placing.place(self.work, self.force)
            misread = enrolment.drop_misread()
            with self._names_saved_first(enrolment), filing.carried_out():
                enrolment.save_students()
                delete_if_unused(course, misread)
                in_transaction(course, save)
        self.kept_aside = filing.kept_aside
        self.remarks += placing.remarks

    @contextmanager
    def _names_saved_first(self, enrolment: Enrolment) -> Iterator[None]:
        """Save who is who before any folder moves, so that the run after a killed one knows whose they are."""
        before = enrolment.before
        people = {
            id: LogEntry(name=each.name, keys=each.keys, anonymous=each.anonymous, has_namesake=each.has_namesake)
            for id, each in enrolment.records.items()
        }
        named = before | {self.assignment: people | before.get(self.assignment, {})}
        in_transaction(self.course, lambda book: write_submission_log(book, named))
        try:
            yield
        except BaseException:
            in_transaction(self.course, lambda book: write_submission_log(book, before))
            raise

    def _find_work(self, download: Download, enrolment: Enrolment) -> None:
        """Identify the download's students and groups, and their work. Without a file, the old groups hold."""
        file, log, enrolled = self.group_file, enrolment.submission_log, enrolment.known()
        known = list(enrolled.values())
        for sheet in filter(None, (self.sheet, file.sheet if file else None)):
            known += sheet.people(self.assignment)
            if sheet.lms == "moodle":
                self._check_worksheet(sheet, log)
        groups = list(file.groups if file else groups_in(log, self.assignment))
        submitters = self._submitters(download, known, groups)
        named, people = group_names.split_groups_from_people(submitters, groups, known, self.force)
        if file and any(submitter.anonymous and submitter.lms == "canvas" for submitter in submitters):
            raise CourseError("Anonymous work cannot be joined to its groups. Collect it once Canvas shows the names.")
        if self.sheet and people:
            add_sheet_data(self.sheet, people, self.assignment, self.course.timezone)
            rowless = [each for each in people if not each.row]
            self.remarks += [f"{each.shown} has no row of their own in {self.sheet.path}." for each in rowless]
        enrolment.forget_group_ids(named)
        # A --match is for the file of groups if only that has its id.
        listed = {member.id for group in file.groups.values() for member in group} if file else set()
        listed -= {submitter.id for submitter in people}
        students = enrolment.add(people, {theirs: id for theirs, id in self.matches.items() if theirs not in listed})
        self.identities = enrolment.found
        if self.lms == "folder" and self.path.is_file() and len(students) == 1 and log.get(WHOLE_COURSE):
            self._refuse_stranger(set(students.values()) - enrolled.keys())
        if self.sheet:
            enrolment.add_absent(self.sheet, people)
        if file:
            matches = {theirs: id for theirs, id in self.matches.items() if theirs in listed}
            enrolment.form_groups(file, matches, set(named.values()), has_roll=bool(self.sheet))
        self.work = hand_ins(students, named, groups_in(log, self.assignment))
        group_names.refuse_unjoined(self.work, named)
        group_names.refuse_stranded(enrolment.before, log, self.assignment, self.work)
        if self.sheet:
            self._read_rows(self.sheet, people)

    def _check_worksheet(self, sheet: Sheet, submission_log: SubmissionLog) -> None:
        """Refuse a Moodle worksheet that needs --groups, or that would give groups another assignment's times."""
        if not self.group_file:
            if sheet.columns["group"]:
                raise CourseError(f"{sheet.path} is the worksheet of a group assignment. Add --groups {sheet.path}.")
        elif others := [other for other in sheet.assignments_in(submission_log) if other != self.assignment]:
            raise CourseError(f"{sheet.path} is the worksheet of {others[0]}. Download the one of {self.assignment}.")

    def _read_rows(self, sheet: Sheet, people: list[Submitter]) -> None:
        """Read the times of groups' work from the members' rows, and note who should have work but has none."""
        lines = set(sheet.body)
        row_of = {id: each.row for each, id in self.identities.students.items() if each.row and each.row.line in lines}
        for hand_in in self.work:
            row = next((row_of[student] for student in hand_in.students if student in row_of), None)
            if row and hand_in.submitter.is_group and self.lms == "moodle":
                read_status(row, hand_in.latest, self.course.timezone)
        accounted_for = {*self.exempt, *(student for hand_in in self.work for student in hand_in.students)}
        lines -= {row.line for id, row in row_of.items() if id in accounted_for}
        lines -= {submitter.row.line for submitter in people if submitter.row}
        rows = sheet.people(self.assignment)
        self.absent = [row.name or row.id for row in rows if row.line in lines and not is_test_student(row.name)]

    def _submitters(self, download: Download, known: list[Identity], groups: list[str]) -> list[Submitter]:
        """Return whose the download's files are, and note the files that are nobody's."""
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

    def _labels(self, entries: list[DownloadedFile], known: list[Identity], groups: list[str]) -> LabelledFiles:
        if self.lms == "folder":
            return plain_folder.labelled(entries, self.assignment)
        labels = layouts.labelled(self.lms, entries, groups)
        if self.lms == "blackboard":
            logins = {login for person in known for login in person.ids("login")}
            labels, warnings = layouts.with_usernames(labels, logins)
            self.remarks += warnings
        return labels

    def _refuse_other_assignment(self, labels: LabelledFiles) -> None:
        """Refuse another assignment's download, which would push the whole class's work aside."""
        names = self.course.assignments()
        notebooks = [(label, entry.file) for entry, label in labels if entry.file and layouts.is_notebook(entry.path)]
        named = {(name, label.id) for label, file in notebooks for name in named_in(file, names)}
        votes = Counter(name for name, _ in sorted(named))
        for other, submitters in votes.most_common(1):
            if submitters > max(1, 4 * votes[self.assignment]):
                raise CourseError(
                    f"{self.path} holds notebooks of {other}, not of {self.assignment}. "
                    f"Collect it as {other}, or add --force."
                )

    def _refuse_stranger(self, new: set[str]) -> None:
        """Refuse to make a new student of a single file's name once there is a class list."""
        if new and not (self.force or self.matches):
            raise CourseError(
                f"The name of {self.path} is no student's. Say whose work it is with --student ID, "
                f"or add --force to make a new student {min(new)}."
            )


def describe(entry: DownloadedFile) -> str:
    """Return a line that names an entry and says why it was not filed."""
    return printable(f"{entry.path[:300]}: {entry.refusal or 'its name does not say whose it is'}")
