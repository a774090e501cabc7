"""From a download to submitted/, the ledger and the gradebook's list of students."""

import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.api import Gradebook, Student

from helpers.course.errors import CourseError
from helpers.course.files import replacing
from helpers.course.folder import Course
from helpers.course.gradebook.ledger import STATE, Ledger, LedgerEntry, read_ledger, write_ledger
from helpers.course.gradebook.records import open_gradebook, sole_grader, transact
from helpers.course.lms import layouts, plain_folder
from helpers.course.lms.attempts import mentions
from helpers.course.lms.download import Download, DownloadedFile
from helpers.course.lms.filing import Filing, Outcome
from helpers.course.lms.identity import Identities, identify
from helpers.course.lms.layouts import Labels
from helpers.course.lms.matching import EXCLUSIVE, Party
from helpers.course.lms.roster import full_name, known_students
from helpers.course.lms.senders import Sender, consult, senders_of
from helpers.course.lms.sheet import Sheet
from helpers.course.lms.text import first_and_last, printable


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

    identities: Identities = field(default_factory=Identities)
    outcomes: dict[Sender, Outcome] = field(default_factory=dict)
    unplaced: list[DownloadedFile] = field(default_factory=list)
    refused: list[DownloadedFile] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    clutter: int = 0
    kept_aside: int = 0

    def run(self) -> None:
        source = self.path.resolve()
        if self.course.root.is_relative_to(source) or source.is_relative_to(self.course.submitted):
            raise CourseError(f"{self.path} is the course's own folder or holds it. Name the download itself.")
        with (
            sole_grader(self.course),
            TemporaryDirectory(prefix="collecting-", dir=self.course.root / STATE) as scratch,
            open_gradebook(self.course) as book,
        ):
            for left_by_a_killed_run in set(Path(scratch).parent.glob("collecting-*")) - {Path(scratch)}:
                shutil.rmtree(left_by_a_killed_run, ignore_errors=True)
            ledger = read_ledger(self.course)
            known = transact(book, lambda: known_students(self.course, book, ledger, self.assignment))
            senders = self._senders(Download(self.path, Path(scratch)), known)
            self.identities = identify(senders, known, ledger, self.assignment, self.matches)
            filing = Filing(self.course, self.assignment, Path(scratch), self.force)
            before = {id: {record.name for each in ledger.values() if (record := each.get(id))} for id in known}
            self._file(filing, ledger)
            with filing.carried_out(), replacing(self.course.root / STATE / "ledger.json") as draft:
                write_ledger(ledger, draft)
                transact(book, lambda: self._enrol(book, ledger[self.assignment], before))
            self.kept_aside = filing.kept_aside

    def _senders(self, download: Download, known: dict[str, Party]) -> list[Sender]:
        self.lms = self.lms or layouts.recognise(download.entries)
        labels = self._labels(download.entries, known)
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
        senders = senders_of(self.lms, labels, self.assignment, self.course.timezone)
        if self.sheet:
            without_row = consult(self.sheet, senders, self.assignment, self.course.timezone)
            self.remarks += [f"{sender.shown} has no row of their own in {self.sheet.path}." for sender in without_row]
            present = {sender.row.id for sender in senders if sender.row}
            self.absent = [row.name or row.id for row in self.sheet.people(self.assignment) if row.id not in present]
        return senders

    def _labels(self, entries: list[DownloadedFile], known: dict[str, Party]) -> Labels:
        if self.lms == "folder":
            return plain_folder.labelled(entries, self.assignment)
        labels = layouts.labelled(self.lms, entries)
        if self.lms == "blackboard":
            parties = [*known.values(), *(self.sheet.people(self.assignment) if self.sheet else ())]
            logins = {each.partition("=")[2] for party in parties for each in party.of_kind("login")}
            labels, doubts = layouts.with_usernames(labels, logins)
            self.remarks += doubts
        return labels

    def _refuse_other_assignment(self, labels: Labels) -> None:
        """The wrong zip would push the whole class's work aside as earlier attempts."""
        notebooks = [
            (label.id, entry.file) for entry, label in labels if entry.file and layouts.is_notebook(entry.path)
        ]
        right = {id for id, file in notebooks if mentions(file, self.assignment)}
        doubtful = [(id, file) for id, file in notebooks if id not in right]
        others = [each for each in self.course.assignments() if each != self.assignment]
        votes = Counter(other for _, other in {(id, o) for id, file in doubtful for o in others if mentions(file, o)})
        for other, senders in votes.most_common(1):
            if senders > max(1, 4 * len(right)):
                raise CourseError(
                    f"{self.path} holds notebooks of {other}, not of {self.assignment}. "
                    f"Collect it as {other}, or add --force."
                )

    def _rematch(self, filing: Filing, records: dict[str, LedgerEntry]) -> None:
        """Where --match corrects an earlier run, take the work away from the student who had it."""
        told = {name.lower() for name in self.matches.values()}
        matched = {sender: id for sender, id in self.identities.students.items() if id.lower() in told}
        for sender, student in matched.items():
            for other in [id for id, record in records.items() if id != student and sender.own_key in record.keys]:
                filing.withdraw(other, records.pop(other))
                self.remarks.append(f"The work of {sender.shown} moves from {other} to {student}; grade it again.")
        for sender, student in matched.items():
            if student in records and sender.differs_from(Party(student, keys={*records[student].keys}), EXCLUSIVE):
                raise CourseError(f"--match {sender.id}={student}: {student} already has someone else's work.")

    def _file(self, filing: Filing, ledger: Ledger) -> None:
        records = ledger.setdefault(self.assignment, {})
        self._rematch(filing, records)
        for sender, student in self.identities.students.items():
            record = records.setdefault(student, LedgerEntry(anonymous=sender.anonymous))
            self.outcomes[sender] = filing.file(sender, student, record)
            record.keys = sorted({*record.keys, *sender.keys})
            record.has_namesake |= sender.has_namesake
            # Canvas's `doejane` and a file's `jdoe` must not displace a full name.
            if sender.row or sender.lms not in ("canvas", "folder"):
                record.name = sender.name or record.name
            elif not any(each[student].name for each in ledger.values() if student in each):
                record.name = sender.name

    def _enrol(self, book: Gradebook, records: dict[str, LedgerEntry], before: dict[str, set[str]]) -> None:
        """Add new students. A name that the instructor typed into the gradebook stays."""
        enrolled = {student.id: student for student in book.students}
        for sender, id in self.identities.students.items():
            if (student := enrolled.get(id)) is None:
                book.db.add(student := Student(id=id))
            ours = {"", *(" ".join(first_and_last(name)).strip()[:257] for name in before.get(id, ()))}
            if (name := records[id].name) and full_name(student) in ours:
                student.first_name, student.last_name = (part[:128] or None for part in first_and_last(name))
            if self.sheet and sender.row and not student.email:
                student.email = self.sheet.cell(sender.row, "email") or None


def describe(entry: DownloadedFile) -> str:
    return printable(f"{entry.path[:300]}: {entry.refusal or 'its name does not say whose it is'}")
