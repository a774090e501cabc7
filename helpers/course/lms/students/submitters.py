"""The people in a download: their attempts, and what the download and the grade sheet say about who they are."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from nbgrader.utils import parse_utc

from helpers.course.errors import CourseError
from helpers.course.lms.downloads.attempts import Attempt, attempts_of
from helpers.course.lms.downloads.layouts import LabelledFiles
from helpers.course.lms.sheets.sheet import Sheet, SheetRow
from helpers.course.lms.students.matching import Identity, Pairing, key, participant
from helpers.course.lms.text import first_and_last, name_key, printable, squashed, words
from helpers.course.lms.times import to_utc
from helpers.course.submitted import TIMESTAMP

HIDDEN_NAME = re.compile(r"(participante?|teilnehmer( ?in)?|deelnemer|partecipante|) ?\d*")
LATE_STATUS = re.compile(r"\b(late|zu spät|en retard|después|te laat|in ritardo)\b")
DRAFT_STATUS = re.compile(r"(draft|entwurf|brouillon|borrador|kladwerk|concept|bozza|rascunho|草稿|下書き|مسودة)\b")


@dataclass(eq=False)
class Submitter(Identity):
    """Someone in a download or, without attempts, in a sheet or a list of groups."""

    lms: str = ""
    own_key: str = ""  # the id that the download itself gives
    attempts: list[Attempt] = field(default_factory=list)
    anonymous: bool = False
    has_namesake: bool = False
    is_group: bool = False
    row: SheetRow | None = None

    @property
    def shown(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.name != self.id else self.id


def submitters_of(lms: str, labels: LabelledFiles, assignment: str, zone: ZoneInfo) -> list[Submitter]:
    by_id = defaultdict(list)
    for entry, label in labels:
        by_id[label.id].append((entry, label))
    in_order = sorted(by_id, key=lambda id: id.zfill(20) if id.isdigit() else id)
    submitters = [_submitter(lms, attempts_of(by_id[id], assignment, zone), assignment) for id in in_order]
    names = Counter(name_key(submitter.name) for submitter in submitters)
    for submitter in submitters:
        submitter.has_namesake = bool(submitter.name) and names[name_key(submitter.name)] > 1
    return submitters


def _submitter(lms: str, attempts: list[Attempt], assignment: str) -> Submitter:
    label = attempts[-1].label
    submitter = Submitter(label.id, label.name, lms=lms, attempts=attempts)
    submitter.own_key = key("username" if lms == "blackboard" else lms, label.id)
    if lms == "canvas":
        if label.id.startswith("anon_"):
            submitter.anonymous, submitter.own_key = True, f"anonymous/{assignment}={label.id}"
        # The attachment's number is what ties an anonymous download to the named one that follows it.
        if label.attachment:
            submitter.keys.add(f"attachment/{assignment}={label.attachment}")
    elif lms == "moodle":
        submitter.anonymous = HIDDEN_NAME.fullmatch(words(label.name)) is not None or label.name.endswith(
            f" {label.id}"
        )
        submitter.own_key = participant(assignment, label.id)
    elif lms == "folder":
        submitter.own_key = f"folder={label.id}"
        submitter.keys.add(key("email" if "@" in label.id else "login", label.id))
        _read_timestamp(attempts[-1])
    submitter.keys.add(submitter.own_key)
    if label.username:
        submitter.keys |= {key("username", label.username), key("login", label.username)}
    if submitter.anonymous:
        submitter.name = ""
    return submitter


def listed_in(sheet: Sheet, row: SheetRow) -> Submitter:
    """Make a person from a row of a sheet."""
    id = row.id if row.keys else row.name
    person = Submitter(id, row.name, row.keys or typed_as(id).keys, lms=sheet.lms, row=row)
    person.anonymous = sheet.lms == "moodle" and not row.name
    return person


def typed_as(text: str) -> Submitter:
    """Make a person from an id, e-mail address or name that the instructor typed into a list."""
    first, last = first_and_last(text)
    if first:
        return Submitter(text, text, spellings={squashed(last + first), squashed(first + last)})
    if "@" in text:
        return Submitter(text, "", {key("login", text), key("email", text)})
    return Submitter(text, text, {key("login", text)})


def _read_timestamp(attempt: Attempt) -> None:
    """Take the attempt's time from a timestamp.txt that nbgrader's exchange left in its folder."""
    for parts, file in attempt.files:
        if parts in ((TIMESTAMP,), (attempt.assignment, TIMESTAMP)):
            text = printable(file.read_text(encoding="utf-8", errors="replace")[:100])
            try:
                attempt.time = to_utc(parse_utc(text), ZoneInfo("UTC"))
            except (ValueError, OverflowError):
                attempt.flag(f"The time in {TIMESTAMP}, “{text}”, cannot be read, so none is recorded.")


def add_sheet_data(sheet: Sheet, submitters: list[Submitter], assignment: str, zone: ZoneInfo) -> list[Submitter]:
    """Add the sheet's names, ids and times to the submitters. Returns those who have no row of their own."""
    rows = sheet.people(assignment)
    pairing = Pairing(submitters, rows)
    pairing.by_ids()
    pairing.by_names()
    if not pairing.pairs:
        raise CourseError(
            f"{sheet.path} has no row for anyone in this download. "
            + ("Moodle has a worksheet for each assignment: use this one's." if sheet.lms == "moodle" else "")
        )
    names = Counter(name_key(row.name) for row in rows)
    for submitter in submitters:
        if not isinstance(row := pairing.pairs.get(submitter), SheetRow):
            continue
        if submitter.lms == "moodle" and not submitter.names() <= row.names() and names[name_key(submitter.name)]:
            raise CourseError(
                f"Participant {submitter.id} is {submitter.name} in the download but {row.name} in {sheet.path}. "
                "Moodle has a worksheet for each assignment: use this one's."
            )
        submitter.row, submitter.name = row, row.name or submitter.name
        submitter.keys |= row.keys
        submitter.has_namesake = bool(row.name) and names[name_key(row.name)] > 1
        if submitter.lms == "moodle":
            read_status(sheet, row, submitter.attempts[-1], zone)
    return [submitter for submitter in submitters if not submitter.row]


def read_status(sheet: Sheet, row: SheetRow, attempt: Attempt, zone: ZoneInfo) -> None:
    """Copy an attempt's time, lateness and draft status from Moodle's worksheet."""
    status = words(sheet.cell(row, "status"))
    if re.search(r"\d", handed_in := sheet.cell(row, "handed in")):
        attempt.set_time(handed_in, zone)
        attempt.late = LATE_STATUS.search(status) is not None
    if DRAFT_STATUS.match(status):
        attempt.flag("Moodle lists this as a draft: it was uploaded, but not submitted.")
