"""Finds the column of a grade sheet that takes an assignment's points, its maximum, and its decimal mark."""

import re
import shlex
import unicodedata

from helpers.course.errors import CourseError
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.text import words

NUMBER = r"\d+(?:[.,]\d+)?"
GRADE_HEADERS = {
    "canvas": re.compile(r"(?P<title>.*?) ?\((?P<id>\d+)\)"),
    "brightspace": re.compile(r"(?P<title>.*?) ?Points Grade\b.*", re.IGNORECASE),
    "blackboard": re.compile(r"(?P<title>.*?) ?\[[^\[]*\] ?(?:\|(?P<id>\d+))?"),
}
CANVAS_RESERVED = re.compile("(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")
MAXIMUM_IN_HEADER = re.compile(rf"(?:Max ?Points|Total Pts) ?: ?(?:up to )?({NUMBER})", re.IGNORECASE)


def number(text: str) -> float | None:
    """Return the number in a cell, with either decimal mark, or None."""
    text = unicodedata.normalize("NFKC", text)
    return float(text.replace(",", ".")) if re.fullmatch(rf"-?{NUMBER}([eE][-+]?\d\d?)?", text) else None


def _titles(sheet: Sheet) -> dict[int, str]:
    """Return the columns that can take points, each with its title without the LMS's additions."""
    if sheet.lms == "moodle":
        return {column: sheet.headers[column] for column in sheet.columns["grade"]}
    pattern = GRADE_HEADERS.get(sheet.lms)
    about_people = {column for columns in sheet.columns.values() for column in columns}
    titles = {}
    for column, header in enumerate(sheet.headers):
        if found := pattern and pattern.fullmatch(header):
            titles[column] = found["title"]
        elif header and column not in about_people and not _is_derived(header, sheet.lms):
            titles[column] = header
    return titles


def _is_derived(header: str, lms: str) -> bool:
    """Tell whether the LMS computes this column, or keeps text in it."""
    endings = r"(current|final) (score|points|grade)|section|indicator|(scheme|text) (symbol|grade).*|feedback.*"
    return bool(lms) and re.search(rf"\b({endings}|numerator|denominator)$", words(header)) is not None


def _names(title: str, assignment: str) -> bool:
    """Tell whether a title names the assignment, as `PS 2` and `PCA by hand` name `ps2-pca-by-hand`."""
    title = f" {words(re.sub(r'(?<=[0-9])[.](?=[0-9])', '', title))} "
    if f" {words(assignment)} " in title:
        return True
    short = re.fullmatch(r"([a-z]+) ?0*(\d+) ?(.*)", words(assignment))
    if not short:
        return False
    prefix = "ps|pset|problem ?set" if short[1] == "ps" else short[1]
    return re.search(rf" ({prefix}) ?0*{short[2]} ", title) is not None or title.strip() == short[3] != ""


def find_columns(sheet: Sheet, assignments: list[str], typed: dict[str, str], needs_all: bool) -> dict[str, int]:
    """Return the column of each assignment that has one. `typed` has the headers that the instructor named."""
    columns: dict[int, str] = {}
    for assignment in assignments:
        column = _find_column(sheet, assignment, typed.get(assignment), alone=len(assignments) == 1)
        if column is not None and (rival := columns.setdefault(column, assignment)) != assignment:
            raise CourseError(
                f"{rival} and {assignment} would both go into {sheet.headers[column]!r}. {_advice(sheet, assignment)}"
            )
    lacking = [assignment for assignment in assignments if assignment not in columns.values()]
    if lacking and (needs_all or not columns):
        raise CourseError(f"No column of {sheet.path} names {lacking[0]}. {_advice(sheet, lacking[0])}")
    return {assignment: column for column, assignment in columns.items()}


def _find_column(sheet: Sheet, assignment: str, typed: str | None, alone: bool) -> int | None:
    """Return the assignment's column, or None. If it is exported `alone`, a bare `Grade` will do."""
    titles = _titles(sheet)
    if typed is not None:
        found = _typed(sheet, titles, typed)
        if not found:
            raise CourseError(f"{sheet.path} has no column {typed!r}. {_advice(sheet, assignment)}")
    elif sheet.lms == "moodle":
        found = list(titles)
    else:
        found = [column for column, title in titles.items() if _names(title, assignment)]
        if not found and alone:
            found = [n for n, title in titles.items() if words(title) in ("grade", "score", "points", "mark")]
    if len(found) > 1:
        raise CourseError(
            f"{len(found)} columns of {sheet.path} could be {assignment}. {_advice(sheet, assignment, found)}"
        )
    header = sheet.headers[found[0]] if found else ""
    if found and found[0] in sheet.columns_of("participant", "id", "username", "name"):
        raise CourseError(f"The column {header!r} says who a row is about; it cannot take points.")
    if sheet.lms == "canvas" and (reserved := CANVAS_RESERVED.search(header)):
        raise CourseError(f"Canvas imports no column with “{reserved[0]}” in its title. Rename {header!r} there.")
    if sheet.lms == "moodle" and "scale" in map(words, sheet.headers):
        raise CourseError(f"{sheet.path} is graded on a scale. In Moodle, set the assignment's grade type to Point.")
    return found[0] if found else None


def _typed(sheet: Sheet, titles: dict[int, str], typed: str) -> list[int]:
    """Return the columns that --column may mean: by place, by header, or by title."""
    if (place := re.fullmatch(r"column(\d{1,5})", typed)) and 0 < int(place[1]) <= len(sheet.headers):
        return [int(place[1]) - 1]
    return (
        [column for column, header in enumerate(sheet.headers) if header == typed]
        or [column for column, header in enumerate(sheet.headers) if words(header) == words(typed) != ""]
        or [column for column, title in titles.items() if words(title) == words(typed)]
    )


def _advice(sheet: Sheet, assignment: str, columns: list[int] | None = None) -> str:
    """List a --column flag for each of these columns, or else for each that could take the points."""
    columns = (columns or list(_titles(sheet)) or [n for n, header in enumerate(sheet.headers) if header])[:40]
    headers = [sheet.headers[n] if sheet.headers.count(sheet.headers[n]) == 1 else f"column{n + 1}" for n in columns]
    return "Say which with one of:" + "".join(f"\n  --column {shlex.quote(f'{assignment}={each}')}" for each in headers)


def maximum(sheet: Sheet, column: int) -> float | None:
    """Return the points that the LMS grades this column out of, if the sheet says."""
    if found := MAXIMUM_IN_HEADER.search(sheet.headers[column]):
        return number(found[1])
    if sheet.lms == "moodle":
        titled = [n for n, header in enumerate(sheet.headers) if words(header) == "maximum grade"]
        return next(filter(None, (number(line[titled[0] if titled else column + 1]) for line in sheet.body)), None)
    return next(filter(None, (number(line[column]) for line in sheet.preamble)), None)


def decimal_mark(sheet: Sheet, column: int) -> str:
    """Return the decimal mark of the column, or else of the sheet. With no example, semicolons imply a comma."""
    own = [line[column] for line in sheet.body]
    rest = [value for line in sheet.body for value in line.cells]
    for values in (own, rest):
        marks = [found[1] for value in values if (found := re.fullmatch(r"\d+([.,])(\d{1,2}|\d{4,})", value))]
        if marks:
            return max(".,", key=marks.count)
    return "," if sheet.table.separator == ";" else "."
