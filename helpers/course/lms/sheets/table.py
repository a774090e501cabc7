"""Reads a table as a spreadsheet or an LMS saves it: with any separator and encoding, and perhaps a title on top."""

import csv
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from bs4 import UnicodeDammit

from helpers.course.errors import CourseError

MAX_SHEET_BYTES = 20 * 2**20
MAX_ROWS, MAX_COLUMNS, MAX_TITLE_ROWS = 20_000, 5_000, 50
SEPARATORS = ",;\t|"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
END = "\0"


@dataclass(eq=False)
class TableLine:
    """A row that is not empty. `number` is the row's number in a spreadsheet."""

    number: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass
class Table:
    """A file's rows, and how it was saved."""

    lines: list[TableLine]
    header: TableLine
    separator: str
    encoding: str
    byte_order_mark: bytes

    @property
    def body(self) -> list[TableLine]:
        """The rows below the header, without any that repeat it."""
        return [line for line in self.lines if line.number > self.header.number and line.cells != self.header.cells]


def read_table(path: Path, header_merit: Callable[[list[str]], int]) -> Table | None:
    """Read a table, with the separator and the header that fit best.

    Args:
        path: A text file. A workbook, or a file that is too large or damaged, raises CourseError.
        header_merit: Says how much a row's cells look like the header, with 0 for not at all.

    Returns:
        None if no header is among the first `MAX_TITLE_ROWS` rows.

    Example:
        `read_table(Path("marks.csv"), lambda cells: "student_id" in cells)`
    """
    text, encoding, mark = read_text(path)
    table, fault, best = None, "", (1, False)
    for separator in [each for each in SEPARATORS if each in text[:100_000]] or ",":
        lines, stop = _lines(text, separator)
        for line in lines[:MAX_TITLE_ROWS]:
            # A row of one cell is the header only if no wider row will do: it may be a title.
            merit = (header_merit(line.cells), sum(map(bool, line.cells)) > 1)
            if merit > best or (merit == best and not table):
                table, fault, best = Table(lines, line, separator, encoding, mark), stop, merit
    if fault:
        raise CourseError(f"{path} cannot be read: {fault}.")
    return table


def as_csv(rows: Iterable[Iterable[object]], like: Table | None = None, quote_all: bool = False) -> bytes:
    """Return the rows as a file: in UTF-8 with commas, or else as the table `like` was saved."""
    text, separator = io.StringIO(), like.separator if like else ","
    writer = csv.writer(
        text, delimiter=separator, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL, lineterminator="\n"
    )
    writer.writerows(rows)
    return like.byte_order_mark + text.getvalue().encode(like.encoding) if like else text.getvalue().encode()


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
    """Return the rows, and the reason if the text cannot be read to its end with this separator."""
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
