"""Points are stated once, on the cells that earn them. Headings and totals are filled in from those."""

import re

from nbformat import NotebookNode

from helpers.course.assignment.source import points_of

ANY_HEADING = re.compile(r"^#{1,3}[ \t]", re.MULTILINE)
IN_HEADING = re.compile(r"^(###[ \t].*\()(?:\{\{ ?points ?\}\}|[\d.]+ points?)(\)[ \t]*)$", re.MULTILINE)
TOTALS = re.compile(r"[\d.]+ points, of which [\d.]+ (?=are marked automatically)")


def fill_points(cells: list[NotebookNode]) -> None:
    tests = [
        cell for cell in cells if cell.cell_type == "code" and not cell.metadata.get("nbgrader", {}).get("solution")
    ]
    totals = {"total": sum(map(points_of, cells)), "automatic": sum(map(points_of, tests))}
    below = 0.0
    for cell in reversed(cells):
        below += points_of(cell)
        if cell.cell_type != "markdown" or cell.metadata.get("nbgrader", {}).get("solution"):
            continue
        cell.source = TOTALS.sub("{{total}} points, of which {{automatic}} ", cell.source)
        cell.source = re.sub(r"\{\{ ?(total|automatic) ?\}\}", lambda found: f"{totals[found[1]]:g}", cell.source)
        if headings := list(ANY_HEADING.finditer(re.sub(r"(?s)```.*?```", _blanked, cell.source))):
            start, worth = headings[-1].start(), f"{below:g} point{'s' * (below != 1)}"
            if below:
                cell.source = cell.source[:start] + IN_HEADING.sub(rf"\g<1>{worth}\2", cell.source[start:], count=1)
            below = 0.0


def _blanked(code: re.Match[str]) -> str:
    """A comment in a block of code looks like a heading."""
    return " " * len(code[0])
