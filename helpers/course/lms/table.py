"""A delimited text file that can be written back byte for byte, but for the cells that were set."""

import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from helpers.course.errors import CourseError

MAX_SHEET_BYTES = 20 * 2**20
SEPARATORS = ",;\t|"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass
class TableLine:
    """A record, as written. The csv module would forget which cells were quoted and how each line ended."""

    number: int
    cells: list[str]
    end: str

    def __getitem__(self, column: int) -> str:
        cell = self.cells[column].strip() if column < len(self.cells) else ""
        return cell[1:-1].replace('""', '"').strip() if _is_quoted(cell) else cell

    def values(self) -> list[str]:
        return [self[column] for column in range(len(self.cells))]


@dataclass
class Table:
    lines: list[TableLine]
    separator: str
    encoding: str
    byte_order_mark: bytes

    def set(self, line: TableLine, column: int, value: str) -> None:
        """Write a number or a date, quoted if it must be or if its neighbours all are."""
        filled = [cell.strip() for cell in line.cells if cell.strip()]
        line.cells += [""] * (column + 1 - len(line.cells))
        quoted = _is_quoted(line.cells[column].strip()) or (value and all(map(_is_quoted, filled)))
        line.cells[column] = f'"{value}"' if quoted or self.separator in value else value

    def to_bytes(self) -> bytes:
        text = "".join(self.separator.join(line.cells) + line.end for line in self.lines)
        return self.byte_order_mark + text.encode(self.encoding)


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'


def readings(path: Path) -> list[Table]:
    """The file as each separator would split it."""
    text, encoding, mark = read_text(path)
    return [Table(_lines(text, each), each, encoding, mark) for each in SEPARATORS if each in text[:100_000]]


def read_text(path: Path) -> tuple[str, str, bytes]:
    """The text, its encoding and its byte order mark."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > MAX_SHEET_BYTES:
        raise CourseError(f"{path} is larger than the limit of {MAX_SHEET_BYTES // 2**20} MB for a grade sheet.")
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


def _lines(text: str, separator: str) -> list[TableLine]:
    cell = re.compile(rf'((?: *"(?:[^"]++|"")*+")?[^{separator}\r\n]*)([{separator}]|\r\n|\r|\n|\Z)')
    lines: list[TableLine] = []
    cells = []
    for found in cell.finditer(text):
        cells.append(found[1])
        if found[2] != separator:
            lines.append(TableLine(len(lines) + 1, cells, found[2]))
            cells = []
    return lines
