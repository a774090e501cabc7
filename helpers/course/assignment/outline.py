"""Splits a source notebook at its headings, and follows the numbers by which one question cites another."""

import copy
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from nbformat import NotebookNode

from helpers.checks.notebook.cells import HEADING, grade_id, headings, nbgrader_metadata

PART, QUESTION = "##", "###"
NUMBERED = re.compile(r"(?:(\w{1,3}(?:\.\w{1,2})?)\.[ \t]+)?(.*)")
# Code, formulas and placeholders match first, so that the 2a of `$2a + 3b$` is no reference.
REFERENCE = re.compile(
    r"(?s)```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]*\$|\{\{.*?\}\}"
    r"|(?<![\w.])(?P<question>\d+[a-z])\b|(?<=\b[Pp]art )(?P<part>\d+)\b"
)
# Stands before the number of a question that is left out. The clause that cites it goes, or else the sentence.
ABSENT = "\0"
CLAUSE = re.compile(rf"(?:;|, and) (?:(?!; |, and |\. ).)*{ABSENT}.*?(?=\.(?: |$))", re.MULTILINE)
SENTENCE = re.compile(rf"(?:(?<=[.?]) |^)(?:(?![.?] ).)*{ABSENT}.*?(?:[.?](?= )|$)", re.MULTILINE)


@dataclass(eq=False)
class Block:
    """A heading, such as `### 2b. Title (1 point)`, and the cells up to the next. The first cell starts with it."""

    level: str = ""  # `#`, `##` or `###`, and empty above the first heading
    number: str = ""
    title: str = ""
    part: "Block | None" = None  # the `##` block that a `###` one stands under
    cells: list[NotebookNode] = field(default_factory=list)

    def text_of(self, cell: NotebookNode) -> str:
        """Return the text of one of its cells, without the heading."""
        return str(HEADING.sub("", cell.source, count=1) if self.level and cell is self.cells[0] else cell.source)

    @property
    def text(self) -> str:
        """All of its prose, without the heading."""
        return "\n\n".join(self.text_of(cell) for cell in self.cells if is_prose(cell)).strip()


def is_prose(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and not nbgrader_metadata(cell).get("solution")


def blocks_of(cells: Iterable[NotebookNode]) -> list[Block]:
    """Split the cells at each `#`, `##` and `###`. A cell with a heading in its middle becomes two."""
    blocks, part = [Block()], None
    for cell in (piece for whole in cells for piece in _pieces(whole)):
        if is_prose(cell) and (heading := HEADING.match(cell.source)) and (level := heading["level"]):
            number, title = NUMBERED.findall(heading["title"])[0]
            blocks.append(Block(level, number, title, part if level == QUESTION else None))
            part = blocks[-1] if level == PART else blocks[-1].part
        blocks[-1].cells.append(cell)
    return blocks


def _pieces(cell: NotebookNode) -> list[NotebookNode]:
    """Cut a cell before each heading. Only the last piece keeps the cell's grade id and points."""
    if not is_prose(cell) or not (cuts := [each.start() for each in headings(cell.source) if each.start()]):
        return [cell]
    pieces = []
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        pieces.append(piece := copy.deepcopy(cell))
        piece.source = cell.source[start:end].rstrip()
        if end:
            piece.metadata.pop("nbgrader", None)
    return [piece for piece in pieces if piece.source]


def numbers_of_cells(cells: Iterable[NotebookNode]) -> dict[str, str]:
    """Return, by grade id, the number of the heading that each cell stands under, or "" if that has none."""
    return {name: block.number for block in blocks_of(cells) for cell in block.cells if (name := grade_id(cell))}


def references(text: str) -> list[str]:
    """Return the numbers that this Markdown cites, as `2b` or as `part 2`."""
    return [found[0] for found in REFERENCE.finditer(text) if found.lastgroup]


def renumbered(text: str, numbers: Mapping[str, str], known: Collection[str]) -> tuple[str, list[str]]:
    """Replace each cited number by its entry in `numbers`. Words that cite another of those `known` are left out.

    Returns the new text, and each piece that was left out.

    >>> renumbered("Use 2b. You will need it in 3a.", {"2b": "1a"}, known=["2b", "3a"])
    ('Use 1a.', ['You will need it in 3a.'])
    """

    def replacement(found: re.Match[str]) -> str:
        return numbers.get(found[0], ABSENT + found[0]) if found.lastgroup and found[0] in known else found[0]

    text, removed = REFERENCE.sub(replacement, text), []
    for pattern in (CLAUSE, SENTENCE):
        removed += [each.replace(ABSENT, "").strip(" ;,") for each in pattern.findall(text)]
        text = pattern.sub("", text)
    return text, removed
