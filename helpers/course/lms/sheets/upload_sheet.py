"""The file that an LMS imports: the columns that identify a student, our columns, and the rows that change."""

import csv
import io
import re
from pathlib import Path
from typing import Literal

from helpers.course.lms.sheets.columns import decimal_mark
from helpers.course.lms.sheets.fill import Filling
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.sheets.table import TableLine
from helpers.course.lms.text import inert, squashed
from helpers.course.lms.times import is_moodles_english, read_time

# Canvas refuses a header whose first columns do not end in Section.
CANVAS_IDENTITY = re.compile("student|lastname|firstname|id|sisuserid|sisloginid|integrationid|rootaccount|section")


def upload_files(sheet: Sheet, fillings: list[Filling], path: Path) -> dict[Path, bytes]:
    """Return the files to upload. The first is `path`, which has only a header if nothing changes.

    A cell cannot tell an LMS to leave a grade alone: Canvas clears it if the cell is empty. So assignments share a
    file only if the same rows change in each.
    """
    batches: dict[frozenset[int], list[Filling]] = {}
    for filling in [each for each in fillings if each.grades] or fillings:
        batches.setdefault(frozenset(filling.grades if sheet.lms else ()), []).append(filling)
    return {
        path.with_stem(f"{path.stem}-{batch[0].assignment}") if n else path: _upload(sheet, batch)
        for n, batch in enumerate(batches.values())
    }


def _upload(sheet: Sheet, fillings: list[Filling]) -> bytes:
    # Canvas and Moodle read UTF-8 with commas and decimal points in every language, however the sheet was saved.
    is_standard, table = sheet.lms in ("canvas", "moodle"), sheet.table
    columns = sorted(_identity_columns(sheet) | {filling.column for filling in fillings})
    rows = {
        line.number: {column: _copied(sheet, line, column) for column in columns}
        for line in sheet.body
        if any(line.number in filling.grades for filling in fillings)
    }
    for filling in fillings:
        mark = "." if is_standard else decimal_mark(sheet, filling.column)
        for number, grade in filling.grades.items():
            written = grade if isinstance(grade, str) else f"{grade:.4f}".rstrip("0").rstrip(".")
            rows[number][filling.column] = written.replace(".", mark)
    text = io.StringIO()
    quoting: Literal[0, 1] = csv.QUOTE_ALL if sheet.lms == "blackboard" else csv.QUOTE_MINIMAL
    writer = csv.writer(text, delimiter="," if is_standard else table.separator, quoting=quoting, lineterminator="\n")
    writer.writerows([[table.header[column] for column in columns], *(row.values() for row in rows.values())])
    return text.getvalue().encode() if is_standard else table.byte_order_mark + text.getvalue().encode(table.encoding)


def _identity_columns(sheet: Sheet) -> set[int]:
    """Return the columns that the import needs in order to find a row, and the names where it allows them."""
    headers = dict(enumerate(map(squashed, sheet.headers)))
    ids = sheet.columns_of("participant", "id", "username")
    if sheet.lms == "canvas":
        return {0} | {n for n, header in headers.items() if CANVAS_IDENTITY.fullmatch(header)}
    if sheet.lms == "brightspace" and ids:
        return ids | {n for n, header in headers.items() if header == "endoflineindicator"}
    return ids | sheet.columns_of("name", "first", "last", "email", "modified")


def _copied(sheet: Sheet, line: TableLine, column: int) -> str:
    text = line[column]
    if column in sheet.columns_of("modified"):
        # Moodle spares a grade that is newer than this time, which it can read only in English or as ISO 8601.
        time = None if is_moodles_english(text) else read_time(text)
        return f"{time:%Y-%m-%d %H:%M}" if time else text
    return inert(text) if column in sheet.columns_of("name", "first", "last") else text
