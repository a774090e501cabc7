"""A grade sheet: which LMS made it, where its header is, and who is in each row."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.gradebook.submission_log import SubmissionLog
from helpers.course.lms.sheets.table import MAX_TITLE_ROWS, TableLine, read_table
from helpers.course.lms.students.matching import Identity, key, participant
from helpers.course.lms.text import first_and_last, printable, squashed, words

GROUP_WORDS = (
    "group|team|pair|gruppe|groupe|grupo|groep|gruppo|grupp|grupa|skupina|équipe|equipo|ryhmä|группы|nhóm|群組"
)
# Headers, in lower case and without spaces or punctuation.
ROLES = {
    "id": "id|identifier|identifiant|identificador|identificatie|identificativo|studentid|userid|idnumber|sisuserid"
    "|sisloginid|loginid|login|orgdefinedid|studentnumber|matrikelnummer|canvasuserid",
    "username": "username|benutzername|anmeldename|nomdutilisateur|nombredeusuario|gebruikersnaam",
    "email": "e?mail(address|adres|adresse)?|adressedecourriel|courriel|direccióndecorreo",
    "name": "student|studentname|name|fullname|vollständigername|nomcomplet|nombrecompleto|volledigenaam|naam",
    "first": "firstname|givenname|forename|vorname|prénom|nombre|voornaam",
    "last": "lastname|surname|familyname|nachname|nom|nomdefamille|apellidos?|achternaam",
    "status": "status|statut|estado|stato",
    "group": f"(?:{GROUP_WORDS})(name|number|no)?",
}
MOODLE_ROLES = ("participant", "grade", "modified", "handed in")
BRACKETED = re.compile(r"(?P<stem>.+?) ?[(（](?P<inner>[^()\d]+)[)）]")
NUMBERED = re.compile(r"(?P<prefix>\D+?) ?(?P<number>\d+)")


@dataclass(eq=False)
class SheetRow(Identity):
    """A student's row. `id` is what `--match` takes: the row's first id, or else `line7`."""

    line: TableLine = field(kw_only=True)
    cells: dict[str, str] = field(kw_only=True)  # by role; "" where the sheet has no such column

    @property
    def shown(self) -> str:
        return f"line {self.line.number} ({self.name or self.id})"


class NoHeader(CourseError):
    """The file is text, but no sheet."""


def role_of(header: str) -> str:
    """Return the key in ROLES for what a column with this header holds, or ""."""
    plain = squashed(header)
    return next((role for role, pattern in ROLES.items() if re.fullmatch(pattern, plain)), "")


def _moodle_columns(headers: list[str]) -> dict[str, list[int]]:
    """Find Moodle's columns in any language: `Last modified (grade)` repeats the header `Grade`."""
    plain = [words(header) for header in headers]
    bracketed = {n: found for n, header in enumerate(headers) if (found := BRACKETED.fullmatch(header))}
    for column, found in reversed(bracketed.items()):
        twins = [n for n, other in bracketed.items() if n != column and words(other["stem"]) == words(found["stem"])]
        grades = [n for n, header in enumerate(plain) if header == words(found["inner"])]
        if grades:
            return {"grade": grades, "modified": [column], "handed in": twins}
    columns = list(bracketed)
    if len(columns) == 2 and len({words(found["stem"]) for found in bracketed.values()}) == 1:
        return {"grade": [], "modified": columns[1:], "handed in": columns[:1]}
    return {}


def _header_merit(cells: list[str], id_column: str) -> int:
    """Score how much a row looks like the header."""
    headers = [header[:300] for header in cells[:2000]]
    merit = len(set(map(role_of, headers)) - {"", "status", "group"}) + bool(_moodle_columns(headers))
    if id_column:
        return merit + 1 if words(id_column) in map(words, headers) else 0
    return merit


class Sheet:
    """A table of students. `lms` is "" if no LMS made it, and `columns` gives the columns of each role."""

    def __init__(self, path: Path, id_column: str = "") -> None:
        if not (table := read_table(path, lambda cells: _header_merit(cells, id_column))):
            wanted = repr(id_column) if id_column else "ID, Username, Email or Full name"
            raise NoHeader(
                f"{path} has no header with a column such as {wanted} in its first {MAX_TITLE_ROWS} rows. "
                "Use the sheet as your LMS gave it, or name the column of students' ids with --id-column."
            )
        self.path, self.table, self.body = path, table, table.body
        self.headers = [printable(header) for header in table.header.cells]
        self.columns = {role: [n for n, each in enumerate(self.headers) if role_of(each) == role] for role in ROLES}
        self.columns |= {role: [] for role in MOODLE_ROLES}
        if id_column:
            self.columns["id"] = [n for n, each in enumerate(self.headers) if words(each) == words(id_column)]
        self.lms = self._recognise()
        self.preamble = self._preamble()
        self._check_rows()

    def _recognise(self) -> str:
        """Return the LMS that made the sheet. For Moodle, also find the columns that only it has."""
        titles = {words(header) for header in self.headers}
        if "orgdefinedid" in titles or "end of line indicator" in titles:
            return "brightspace"
        if any("total pts" in title for title in titles):
            return "blackboard"
        if {"student", "id"} <= titles or {"id", "sis login id"} <= titles or "canvas user id" in titles:
            return "canvas"
        moodle = _moodle_columns(self.headers)
        if not moodle and {"identifier", "grade"} <= titles:
            moodle = {"grade": [n for n, header in enumerate(self.headers) if words(header) == "grade"]}
        numbered = [n for n in [*self.columns["id"], *range(len(self.headers))] if moodle and self._is_numbered(n)]
        if not numbered:
            return ""
        self.columns |= {**moodle, "participant": numbered[:1]}
        self.columns["id"] = [n for n in self.columns["id"] if n != numbered[0]]
        self.columns["email"] = self.columns["email"] or self._columns_like(r"[^@\s]+@[^@\s]+")[:1]
        after = numbered[0] + 1
        if not self.columns["name"] and after < len(self.headers) and not role_of(self.headers[after]):
            self.columns["name"] = [after] if len({line[after] for line in self.body}) > len(self.body) / 2 else []
        return "moodle"

    def _is_numbered(self, column: int) -> bool:
        """Tell whether a column holds values like `Participant 731`, in any language."""
        prefixes = {words(found["prefix"]) for line in self.body if (found := NUMBERED.fullmatch(line[column]))}
        return len(prefixes) == 1 and column in self._columns_like(NUMBERED.pattern)

    def _columns_like(self, pattern: str) -> list[int]:
        """Return the columns in which at least half of the values match."""
        return [
            column
            for column in range(len(self.headers))
            if sum(bool(re.fullmatch(pattern, line[column][:300])) for line in self.body) >= len(self.body) / 2 > 0
        ]

    def _check_rows(self) -> None:
        width = max(len(self.headers), min((len(line.cells) for line in self.body), default=0))
        for line in self.body:
            if len(line.cells) > width or any(line.cells[len(self.headers) :]):
                raise CourseError(
                    f"Line {line.number} of {self.path} has more cells than the header, so its columns are unclear. "
                    f"Put quotes round the cell that holds a {self.table.separator!r}, or download the sheet again."
                )

    def columns_of(self, *roles: str) -> set[int]:
        return {column for role in roles for column in self.columns[role]}

    def _first(self, line: TableLine, role: str) -> str:
        return next((printable(line[column]) for column in self.columns[role] if line[column]), "")

    def _preamble(self) -> list[TableLine]:
        """Return the rows like `Points Possible`. In any language, Canvas's are those above the first id."""
        unnumbered = list(takewhile(lambda line: not self._first(line, "id"), self.body))
        if self.lms == "canvas" and len(unnumbered) < min(4, len(self.body)):
            return unnumbered
        return [line for line in self.body[:3] if "points possible" in map(words, line.cells)]

    def people(self, assignment: str) -> list[SheetRow]:
        """Return the students' rows. Moodle's participant numbers hold for this assignment only."""
        rows = [self._row(line, assignment) for line in self.body if line not in self.preamble]
        if self.lms and any(row.keys for row in rows):  # An LMS gives everybody an id, and a row of totals has none.
            return [row for row in rows if row.keys]
        return [row for row in rows if row.keys or row.name]

    def assignments_in(self, submission_log: SubmissionLog) -> list[str]:
        """Return the collected assignments that share participant numbers with this Moodle worksheet."""
        found = []
        for assignment, entries in submission_log.items():
            numbers = {each for row in self.people(assignment) for each in row.of_kind("moodle")}
            if any(numbers.intersection(entry.keys) for entry in entries.values()):
                found.append(assignment)
        return found

    def _row(self, line: TableLine, assignment: str) -> SheetRow:
        cells = {role: self._first(line, role) for role in self.columns}
        first, last, whole = cells["first"], cells["last"], cells["name"]
        if first and not last:  # `Vorname, Name`
            last, whole = whole, ""
        name = whole or (f"{last}, {first}" if first and last else first or last)
        ids = {n: line[n] for role in ("id", "username", "email") for n in self.columns[role] if line[n].strip("#")}
        first_id = printable(next(iter(ids.values()), "")).lstrip("#")
        row = SheetRow(first_id or f"line{line.number}", name, line=line, cells=cells)
        for column, id in ids.items():
            row.keys.add(key("login", id))
            if "@" in id:
                row.keys.add(key("email", id))
            if column in self.columns["username"]:
                row.keys.add(key("username", id))
            if self.lms == "canvas" and words(self.headers[column]) in ("id", "canvas user id"):
                row.keys.add(key("canvas", id))
        if found := NUMBERED.fullmatch(cells["participant"]):
            row.id = found["number"]
            row.keys.add(participant(assignment, row.id))
        first, last = first_and_last(name)
        if "," in name:
            row.spellings |= {words(f"{last} {first}"), squashed(last + first)}
        if username := cells["username"]:  # Brightspace can put it before the name.
            row.spellings.add(words(f"{username} {first} {last}"))
        return row
