"""Read a delimited text file."""

import csv
import io
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from bs4 import UnicodeDammit

from helpers.course.errors import CourseError

MAX_SHEET_BYTES = 20 * 2**20
MAX_ROWS, MAX_COLUMNS = 20_000, 5_000
SEPARATORS = ",;\t|"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
END = "\0"


@dataclass
class TableLine:
    """A row that is not empty. `number` is the row's number in a spreadsheet."""

    number: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass
class Table:
    lines: list[TableLine]
    fault: str  # why the file cannot be read to its end with this separator
    separator: str
    encoding: str
    byte_order_mark: bytes


def readings(path: Path) -> list[Table]:
    """Return the file as each separator would split it."""
    text, encoding, mark = read_text(path)
    return [Table(*_lines(text, each), each, encoding, mark) for each in SEPARATORS if each in text[:100_000]]


def read_text(path: Path) -> tuple[str, str, bytes]:
    """Return a file's text, its encoding and its byte order mark."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > MAX_SHEET_BYTES:
        raise CourseError(f"{path} is larger than the limit of {MAX_SHEET_BYTES // 2**20} MB.")
    data = path.read_bytes()
    if data.startswith(WORKBOOKS):
        raise CourseError(
            f"{path} is a workbook (.xlsx, .ods or .xls) or a zip, not text. "
            "Download the sheet as CSV, or save it from your spreadsheet as “CSV UTF-8”."
        )
    if not data.strip():
        raise CourseError(f"{path} is empty.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "iso-8859-1"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if "\0" in text or decoded.contains_replacement_characters or not data.endswith(body := text.encode(encoding)):
        raise CourseError(f"{path} is not text in a known encoding. Save it from your spreadsheet as “CSV UTF-8”.")
    return text, encoding, data[: len(data) - len(body)]


def _lines(text: str, separator: str) -> tuple[list[TableLine], str]:
    csv.field_size_limit(MAX_SHEET_BYTES)  # Moodle's worksheet holds whatever a student typed as online text.
    # A quote that is never closed swallows the extra last line.
    reader = csv.reader(chain(io.StringIO(text, newline=""), [END]), delimiter=separator, skipinitialspace=True)
    lines: list[TableLine] = []
    for number, cells in enumerate(reader, 1):
        if cells == [END]:
            return lines, ""
        if len(cells) > MAX_COLUMNS or len(lines) > MAX_ROWS:
            return lines, f"it is past the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns"
        if any(stripped := [cell.strip() for cell in cells]):
            lines.append(TableLine(number, stripped))
    return lines, f"line {number} opens a quote and never closes it"
