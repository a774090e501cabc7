"""The Markdown of a new set: its title, and the chosen parts with their new numbers."""

import copy
import re
from collections.abc import Iterator
from string import ascii_lowercase

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from helpers.course.assignment.outline import Block, references, renumbered
from helpers.course.compose.selection import SourceSet, names_used, variables_of
from helpers.course.errors import CourseError
from helpers.questions.typeset import listed

# After its first sentence, this line of a set's advice has conventions, such as the divisor, on which sets differ.
CONVENTIONS = re.compile(r"(?m)^(- Type numbers .*?\.) ([A-Z].*)$")
LEFT_OUT = "Left out of {name}'s text, as it cites a question that is not here: “{words}”"


def title_cell(name: str, sources: list[SourceSet], lectures: set[int], cited: set[int]) -> NotebookNode:
    """Write the title cell. Of the lines of advice that start alike, it has the fullest."""
    advice: dict[str, str] = {}
    for line in (line for source in sources for line in source.advice):
        line = CONVENTIONS.sub(r"\1", line) if len(sources) > 1 else line
        start = " ".join(line.split()[:3])
        advice[start] = max(advice.get(start, ""), line, key=len)
    sentences = [
        f"{words} lecture{'s' * (len(numbers) > 1)} {listed(sorted(numbers))}."
        for words, numbers in (("It goes with", lectures), ("Its hints also cite", cited - lectures))
        if numbers
    ]
    totals = " ".join(["{{total}} points, of which {{automatic}} are marked automatically.", *sentences])
    if any(source.course.is_exam(source.assignment) for source in sources):
        totals = "This exam has {{total}} points."
    text = "\n\n".join([f"# {name}", totals, "\n".join(advice.values())])
    return new_markdown_cell(text.strip(), id="title")


def part_cells(source: SourceSet, parts_before: int, is_mixed: bool, notes: list[str]) -> list[NotebookNode]:
    """Copy the chosen questions under their parts' shared text, with new numbers."""
    cells: list[NotebookNode] = []
    numbers: dict[str, str] = {}
    outline = source.outline
    parts = [part for part, questions in outline.parts.items() if source.chosen.intersection(questions)]
    conventions = [found[2] for line in source.advice if is_mixed and (found := CONVENTIONS.match(line))]
    for place, part in enumerate(parts, start=parts_before + 1):
        questions = [question for question in outline.parts[part] if question in source.chosen]
        if len(questions) > len(ascii_lowercase):
            raise CourseError(f"A part can have the questions a to z. Take at most 26 from “{part.title}”.")
        numbers |= {each.number: f"{place}{letter}" for each, letter in zip(questions, ascii_lowercase, strict=False)}
        numbers[part.number] = str(place)
        heading, *shared = copy.deepcopy(part.cells) or [new_markdown_cell()]
        title = f"{source.title}: {part.title}" if is_mixed else part.title
        paragraphs = [
            f"## {place}. {title}",
            *_descriptions(source, part, [cell for each in (part, *questions) for cell in each.cells], parts, cells),
            heading.source.partition("\n")[2].strip(),
            *(text.replace("this problem set", "this part") for text in conventions),
        ]
        heading.source, heading.id = "\n\n".join(filter(None, paragraphs)), f"part-{place}"
        cells += [heading, *shared]
        for question in questions:
            first, *others = copy.deepcopy(question.cells)
            first.source = first.source.replace(question.number, numbers[question.number], 1)
            cells += [first, *others]
    known = {block.number for block in (*outline.parts, *outline.questions)}
    for cell in _prose(cells):
        start = found.end() if (found := re.match(r"###?[ \t]+\w+\.", cell.source)) else 0  # It has its new number.
        text, removed = renumbered(cell.source[start:], numbers, known)
        cell.source = cell.source[:start] + text
        notes += [LEFT_OUT.format(name=source.name, words=words) for words in removed]
    return cells


def _descriptions(
    source: SourceSet,
    part: Block,
    cells: list[NotebookNode],
    chosen: list[Block],
    so_far: list[NotebookNode],
) -> Iterator[str]:
    """Yield the paragraphs of omitted parts that introduce variables of the set-up which these cells use."""
    defined = {name for cell in source.outline.opening for name in variables_of(cell.source)}
    own_text = [new_markdown_cell(cell.source.partition("```")[0]) for cell in part.cells[:1]]
    wanted = (names_used(cells) & defined) - names_used([*own_text, *_prose(so_far)])
    parts = list(source.outline.parts)
    for earlier in parts[: parts.index(part)]:
        for text in earlier.cells[0].source.split("\n\n")[1:] if earlier.cells and earlier not in chosen else ():
            paragraph = [new_markdown_cell(text)]
            if (named := names_used(paragraph) & wanted) and not references(text):
                wanted -= named
                yield text


def closing_cells(name: str, sources: list[SourceSet]) -> list[NotebookNode]:
    source = next((each for each in sources if each.outline.closing), sources[0])
    for cell in source.outline.closing:
        cell.source = cell.source.replace(f'"{source.assignment}"', f'"{name}"')
    return source.outline.closing


def _prose(cells: list[NotebookNode]) -> list[NotebookNode]:
    return [cell for cell in cells if cell.cell_type == "markdown"]
