"""The people in a download: their attempts, and what the download and the grade sheet say about who they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from helpers.course.errors import CourseError
from helpers.course.lms.downloads.attempts import Attempt, attempts_of
from helpers.course.lms.downloads.layouts import LabelledFiles
from helpers.course.lms.sheets.sheet import Sheet, SheetRow
from helpers.course.lms.students.matching import Identity, Pairing, key, participant
from helpers.course.lms.text import first_and_last, squashed, words

HIDDEN_NAME = re.compile(r"(participante?|teilnehmer( ?in)?|deelnemer|partecipante|) ?\d*")
LATE_STATUS = re.compile(r"\b(late|zu spät|en retard|después|te laat|in ritardo)\b")
DRAFT_STATUS = re.compile(r"(draft|entwurf|brouillon|borrador|kladwerk|concept|bozza|rascunho|草稿|下書き|مسودة)\b")


@dataclass(eq=False)
class Submitter(Identity):
    """Someone in a download or, without attempts, in a sheet or a list of groups."""

    lms: str = ""
    own_key: str = ""  # the id that the download itself gives
    own_name: str = ""  # the name as a download gives it, which for Canvas is `doejane`
    attempts: list[Attempt] = field(default_factory=list)
    anonymous: bool = False
    has_namesake: bool = False
    is_group: bool = False
    row: SheetRow | None = None

    @property
    def latest(self) -> Attempt:
        return self.attempts[-1]

    @property
    def shown(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.name != self.id else self.id


def submitters_of(lms: str, labels: LabelledFiles, assignment: str, zone: ZoneInfo) -> list[Submitter]:
    """Return the people, or groups, whose files these are."""
    by_id = defaultdict(list)
    for entry, label in labels:
        by_id[label.id].append((entry, label))
    in_order = sorted(by_id, key=lambda id: id.zfill(20) if id.isdigit() else id)
    submitters = [_submitter(lms, attempts_of(by_id[id], assignment, zone), assignment) for id in in_order]
    note_namesakes(submitters, submitters)
    return submitters


def note_namesakes(people: Iterable[Submitter], everybody: Iterable[Identity]) -> None:
    """Set `has_namesake` for each of `people` whose name occurs twice in `everybody`."""
    names = Counter(name for each in everybody for name in each.names())
    for person in people:
        person.has_namesake = any(names[name] > 1 for name in person.names())


def _submitter(lms: str, attempts: list[Attempt], assignment: str) -> Submitter:
    label = attempts[-1].label
    submitter = Submitter(label.id, label.name, lms=lms, own_name=label.name, attempts=attempts)
    submitter.own_key = key("username" if lms == "blackboard" else lms, label.id)
    if lms == "canvas":
        if label.id.startswith("anon_"):
            submitter.anonymous, submitter.own_key = True, f"anonymous/{assignment}={label.id}"
        # The attachment's number is what ties an anonymous download to the named one that follows it.
        if label.attachment:
            submitter.keys.add(f"attachment/{assignment}={label.attachment}")
    elif lms == "moodle":
        submitter.anonymous = bool(HIDDEN_NAME.fullmatch(words(label.name))) or label.name.endswith(f" {label.id}")
        submitter.own_key = participant(assignment, label.id)
    elif lms == "folder":
        submitter.own_key = f"folder={label.id}"
        submitter.keys.add(key("email" if "@" in label.id else "login", label.id))
        submitter.latest.read_timestamp()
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
    first, last = first_and_last(row.name)
    person.own_name = squashed(last + first) if sheet.lms == "canvas" else f"{first} {last}"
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


def add_sheet_data(sheet: Sheet, submitters: list[Submitter], assignment: str, zone: ZoneInfo) -> None:
    """Give each submitter their `row` in the sheet, with its name, ids and time."""
    rows = sheet.people(assignment)
    pairing = Pairing(submitters, rows)
    pairing.by_ids()
    pairing.by_names()
    if not pairing.pairs:
        raise CourseError(
            f"{sheet.path} has no row for anyone in this download. "
            + ("Moodle has a worksheet for each assignment: use this one's." if sheet.lms == "moodle" else "")
        )
    names = {name for row in rows for name in row.names()}
    for submitter, row in pairing.pairs.items():
        if submitter.lms == "moodle" and (submitter.names() - row.names()) & names:
            raise CourseError(
                f"Participant {submitter.id} is {submitter.name} in the download but {row.name} in {sheet.path}. "
                "Moodle has a worksheet for each assignment: use this one's."
            )
        submitter.row, submitter.name = row, row.name or submitter.name
        submitter.keys |= row.keys
        if submitter.lms == "moodle":
            read_status(row, submitter.latest, zone)
    note_namesakes(pairing.pairs, rows)


def read_status(row: SheetRow, attempt: Attempt, zone: ZoneInfo) -> None:
    """Copy an attempt's time, lateness and draft status from Moodle's worksheet."""
    status = words(row.cells["status"])
    if re.search(r"\d", handed_in := row.cells["handed in"]):
        attempt.set_time(handed_in, zone)
        attempt.late = LATE_STATUS.search(status) is not None
    if DRAFT_STATUS.match(status):
        attempt.flag("Moodle lists this as a draft: it was uploaded, but not submitted.")
