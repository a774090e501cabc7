"""Reads `--groups FILE`: Canvas's group export, Moodle's worksheet, a table with a column of groups, or a list."""

import csv
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.lms.sheets.sheet import NoHeader, Sheet, role_of
from helpers.course.lms.sheets.table import MAX_ROWS, MAX_TITLE_ROWS, read_text
from helpers.course.lms.students.submitters import Submitter, listed_in, typed_as
from helpers.course.lms.text import printable, words

MAX_GROUPS, MAX_MEMBERS, MAX_LINE_LENGTH = 2_000, 20, 2_000
# The comma comes last, because a name may hold one.
SEPARATORS = "\t;|,"
MEMBER_HEADER = re.compile(r"(student|member|partner|name)s? ?(\d+|[a-z])?")


@dataclass
class GroupFile:
    """The members of each group, by the group's name."""

    path: Path
    groups: dict[str, list[Submitter]] = field(default_factory=dict)
    sheet: Sheet | None = None  # the file itself, where an LMS made it
    titles: list[str] = field(default_factory=list)  # the lines above a list's first group
    _spellings: dict[str, str] = field(default_factory=dict)  # each group's name as it was first written

    def add(self, group: str, member: Submitter) -> None:
        """Add a member. `Owls`, `owls` and `Owls.` are one group."""
        if len(group) + len(member.id) + len(member.name) > MAX_LINE_LENGTH:
            raise CourseError(f"{self.path} is past the limit of {MAX_LINE_LENGTH:,} characters a line.")
        name = self._spellings.setdefault(unicodedata.normalize("NFKC", group).casefold().rstrip("."), group)
        if len(self._spellings) > MAX_GROUPS:
            raise CourseError(f"{self.path} is past the limit of {MAX_GROUPS:,} groups.")
        self.groups.setdefault(name, []).append(member)
        if len(self.groups[name]) > MAX_MEMBERS:
            raise CourseError(
                f"{self.path} puts more than {MAX_MEMBERS} students into “{name[:80]}”, which is the limit for a group."
            )


def read_group_file(path: Path, assignment: str) -> GroupFile:
    """Read a file of groups. Its members are not yet matched to the class's students."""
    found, sheet = GroupFile(path), None
    with suppress(NoHeader):
        sheet = Sheet(path)
    if sheet and sheet.columns["group"]:
        _read_table(found, sheet, assignment)
    elif sheet and not _is_header(sheet.headers):
        raise CourseError(f"{path} has no column of groups. Give that column the header “Group”.")
    else:
        _read_list(found)
    if not found.groups:
        raise CourseError(f"{path} puts nobody into a group.")
    return found


def _read_table(found: GroupFile, sheet: Sheet, assignment: str) -> None:
    """Read a student from each row, and perhaps their partners."""
    found.sheet = sheet if sheet.lms else None
    partners = [n for n, header in enumerate(sheet.headers) if _names_member(header) and not role_of(header)]
    for row in sheet.people(assignment):
        if group := row.cells["group"]:
            found.add(group, listed_in(sheet, row))
            for partner in filter(None, (row.line[column] for column in partners)):
                found.add(group, typed_as(printable(partner)))


def _read_list(found: GroupFile) -> None:
    """Read a group from each line, perhaps after its name and a colon, or below `Group, Member 1, …`."""
    text = read_text(found.path)[0]
    lines = [line for line in text.splitlines(keepends=True) if not line.lstrip().startswith(("#", "sep=", "```"))]
    if len(lines) > MAX_ROWS or max(map(len, lines), default=0) > MAX_LINE_LENGTH:
        raise CourseError(
            f"{found.path} is past the limit of {MAX_ROWS:,} lines, or of {MAX_LINE_LENGTH:,} characters a line."
        )
    # The one that most lines have, for a single name may hold any of them.
    counts = {each: sum(each in line.strip() for line in lines) for each in SEPARATORS}
    separator = next((each for each, count in counts.items() if 2 * count > max(counts.values())), ",")
    try:
        rows = [list(map(printable, row)) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True)]
    except csv.Error as error:
        raise CourseError(f"{found.path} cannot be read as a list of groups: {error}.") from error
    header = next((n for n, row in enumerate(rows[:MAX_TITLE_ROWS]) if _is_header(row)), -1)
    titles = rows[header] if header >= 0 else []
    column = next((n for n, title in enumerate(titles) if role_of(title) == "group"), None)
    others = {n for n, title in enumerate(titles) if title and not _names_member(title)}
    for row in (row for row in rows[header + 1 :] if any(row) and not _is_header(row)):
        if column is None:
            name, _, row[0] = row[0].rpartition(":")
        else:
            name = row[column] if column < len(row) else ""
        cells = [cell for n, cell in enumerate(row) if n not in others]
        members = [each.strip() for cell in cells for each in re.split(r" (?:[&+]|and) ", cell) if each.strip()]
        if len(members) == 1 and not name and not found.groups:
            found.titles += members
            continue
        for member in members:
            found.add(name.strip() or " & ".join(members), typed_as(member))
    if not found.groups and len(found.titles) > 1:  # Everybody works alone.
        while found.titles:
            found.add(found.titles[0], typed_as(found.titles.pop(0)))


def _is_header(cells: list[str]) -> bool:
    """Tell whether these cells head columns of members, perhaps with groups and remarks but with no ids."""
    others = [cell for cell in cells if not _names_member(cell) and role_of(cell) != "group"]
    return len(cells) - len(others) > 1 and not any(map(role_of, others))


def _names_member(header: str) -> bool:
    return MEMBER_HEADER.fullmatch(words(header)) is not None
