"""What a student typed into a cell that was not meant for it."""

import ast
import re
import textwrap
from collections import Counter
from difflib import SequenceMatcher

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import Cell, TemplateCell
from helpers.checks.notebook.names import IMPORTS

# Comparing texts takes time with the square of their length.
LONGEST_COMPARED = 30_000
MOST_LINES = 200
WORD_OR_SIGN = re.compile(r"\w+|\S")
COMMENT_OR_STRING = re.compile(r"""#+(.*)|('{3}|"{3})((?s:.*?))\2|(['"])((?:\\.|(?!\4).)*+)\4""")


def similarity(text: str, original: str, at_least: float) -> float:
    """Return how alike two texts are in their words and signs, from 0 to 1. Anything under `at_least` is 0."""
    if len(text) > max(LONGEST_COMPARED, 3 * len(original)):
        return 0.0
    matcher = SequenceMatcher(None, WORD_OR_SIGN.findall(text), WORD_OR_SIGN.findall(original))
    ratios = (matcher.real_quick_ratio, matcher.quick_ratio, matcher.ratio)
    return matcher.ratio() if all(ratio() >= at_least for ratio in ratios) else 0.0


def own_text(cell: Cell, template: TemplateCell) -> str:
    """Return what the student added to the instructor's text in this cell."""
    if cell.is_as_released or cell.text == template.released:
        return ""
    if template.role == "prose" and len(cell.text) <= LONGEST_COMPARED:
        words = list(re.finditer(r"\S+", cell.text))
        changes = SequenceMatcher(None, template.released.split(), [word[0] for word in words], False).get_opcodes()
        spans = ((start, end) for change, _, _, start, end in changes if change in ("insert", "replace"))
        return "\n".join(cell.text[words[start].start() : words[end - 1].end()] for start, end in spans)
    theirs, own = Counter(map(str.strip, template.released.splitlines())), []
    for line in cell.text.splitlines():
        theirs[line.strip()] -= 1
        if theirs[line.strip()] < 0:
            own.append(line)
    return "\n".join(own).strip("\n").rstrip()


def prose_in(code: str) -> str:
    """Return the comments and strings of a code cell, commented-out code aside; or all of it, if it is not Python."""
    if not syntax.is_python(code) and not syntax.defines(code):
        return code.strip()
    found = (each[1] or each[3] or each[5] or "" for each in COMMENT_OR_STRING.finditer(code[:LONGEST_COMPARED]))
    pieces = (textwrap.dedent(piece).strip() for piece in found)
    return "\n".join(piece for piece in pieces if piece and not _is_code(piece))


def closing_remark(code: str) -> str:
    """Return what follows a cell's last line of working code."""
    last = max((each.end_lineno or 0 for each in syntax.statements(code) if not syntax.is_filler(each)), default=0)
    return "\n".join(code.splitlines()[last:]) if syntax.is_python(code) else ""


def _is_code(text: str) -> bool:
    return syntax.is_python(text) and any(
        isinstance(node, (ast.Call, ast.Assign, *IMPORTS))
        for statement in syntax.statements(text)
        for node in ast.walk(statement)
    )


def word_count(text: str) -> int:
    return len(re.findall(r"[^\W\d_]{2,}", text[:LONGEST_COMPARED]))


def code_defining(names: frozenset[str], text: str) -> str:
    """Return the code for one of these names in a text that may hold prose as well."""
    lines = [line.rstrip("` ").lstrip("`") for line in text[:LONGEST_COMPARED].splitlines()][:MOST_LINES]
    if not any(name in text for name in names):
        return ""
    for start in range(len(lines)):
        if not syntax.defines(lines[start].strip()):
            continue
        for end in range(len(lines), start, -1):
            if syntax.is_python(code := textwrap.dedent("\n".join(lines[start:end])).strip()):
                if names & syntax.defines(code):
                    return code
                break
    return ""
