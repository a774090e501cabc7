"""A unit's practice notebook: the problem set's numeric questions, with numbers that no graded work has."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.checks.check_data import PLACEHOLDER, CheckData
from helpers.checks.notebook.cells import grade_id, role
from helpers.course.assignment.fill import FOLDED, GIVEN, RULE, using_key
from helpers.course.assignment.model import CHECKS_CELL, ProblemSet
from helpers.course.assignment.source import read_source, shows_numbers_of_key
from helpers.course.folder import Course
from helpers.questions.keys import Key, as_data
from helpers.questions.problems import PRACTICE, KeyFault, Problem
from helpers.questions.typeset import tex
from helpers.questions.values import Numbers

PREPARED, MOST_SEEDS, FEWEST = 36, 400, 30
POINTS = re.compile(r" *\((?:\{\{ ?points ?\}\}|[\d.]+ points?)\)(?= *$)", re.MULTILINE)
INTRODUCTION = """# Practice: {title}

Here are the numeric questions of the problem set with other numbers, as many times as you like. Nothing is graded or \
handed in, and you need no network.

1. Run the two cells below.
2. Run a cell with `new_question` to draw a question. Each run draws another, so run it once and then work.
3. Put your answer in place of the dots and run that cell. It tells you whether you are right and, if it can, what \
went wrong. The solution is folded under it, a step at a time.

You are ready for the problem set when you get a fresh question right without opening a step."""
LOAD = """# Run this folded cell too. It holds the prepared questions, and nothing to read.
from helpers.checks import given, load_worksheet
from helpers.checks.practice import mark, new_question

load_worksheet("{packed}")  # fmt: skip  # noqa: E501"""


@dataclass
class SourceBlock:
    """The cells under one heading of the source notebook."""

    heading: str = ""
    section: "SourceBlock | None" = None
    prose: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.heading.lstrip("# ")

    @property
    def text(self) -> str:
        """A section's own title is the practice notebook's heading already."""
        return "\n\n".join([f"**{self.title}**"] * self.heading.startswith("###") + self.prose)


def practice_notebook(course: Course, problem_set: ProblemSet) -> NotebookNode | None:
    """None for a set that has nothing to practise."""
    if not shows_numbers_of_key(course, problem_set.assignment):
        return None
    blocks = list(_blocks(read_source(course, problem_set.assignment).cells))
    stubs = {template.grade_id: template.released for template in problem_set.templates}
    sheet, cells = CheckData(problem_set.assignment), list[NotebookNode]()
    with using_key(course.source / problem_set.assignment) as key:
        problem_of = {name: problem for problem in key.problems for name in problem.practised}
        in_order = [problem_of[name] for block in blocks for name in block.answers if name in problem_of]
        for problem in dict.fromkeys(in_order):
            if asked := [block for block in blocks if {*block.answers} & problem.practised]:
                shown = list({id(part): part for block in asked for part in (block.section, block) if part}.values())
                code = _given_code(problem, blocks[: blocks.index(asked[-1]) + 1], shown)
                sheet.practice[problem.name] = _prepared(key, problem, shown, code)
                sheet.problem_of.update(dict.fromkeys(GIVEN.findall(code), problem.name))
                cells += _cells(problem, asked, code, stubs)
    if not cells:
        return None
    setup = [
        template.released
        for template in problem_set.templates
        if template.role == "setup" and template.grade_id != CHECKS_CELL
    ]
    title = re.sub(r"^Problem set \d+: ", "", problem_set.title)
    opening = [
        new_markdown_cell(INTRODUCTION.format(title=title), id="introduction"),
        new_code_cell("\n\n".join(code for code in setup if not GIVEN.search(code)), id="setup"),
        new_code_cell(LOAD.format(packed=sheet.pack()), id=CHECKS_CELL, metadata=FOLDED),
    ]
    return new_notebook(cells=opening + cells, metadata=problem_set.metadata)


def _blocks(cells: list[NotebookNode]) -> Iterator[SourceBlock]:
    block, section = SourceBlock(), None
    for cell in cells:
        name = grade_id(cell) or ""
        if role(cell) == "answer":
            block.answers.append(name)
        elif role(cell) != "given":
            continue
        elif cell.cell_type == "code":
            block.code += [cell.source] * (not name.startswith("setup") or bool(GIVEN.search(cell.source)))
        elif (heading := cell.source.partition("\n")[0]).startswith("##"):
            yield block
            block = SourceBlock(POINTS.sub("", heading), section, [cell.source.partition("\n")[2]])
            if not heading.startswith("###"):
                section, block.section = block, None
        else:
            block.prose.append(cell.source)
    yield block


def _given_code(problem: Problem, so_far: list[SourceBlock], shown: list[SourceBlock]) -> str:
    """The cells that stand with these questions, and earlier ones that take this problem's numbers."""
    return "\n\n".join(
        code
        for block in so_far
        for code in block.code
        if block in shown or problem.standard.values.keys() & GIVEN.findall(code)
    )


def _prepared(key: Key, problem: Problem, shown: list[SourceBlock], code: str) -> list[dict[str, Any]]:
    """Questions that differ in their main numbers or in their answers."""
    prompt = re.sub(r"\n{3,}", "\n\n", RULE.sub("", "\n\n".join(block.text for block in shown))).strip()
    numbers = {name: block.title.partition(". ")[0] for block in shown for name in block.answers}
    named = {*PLACEHOLDER.findall(prompt), *GIVEN.findall(code)}
    others = [each for each in key.problems if each is not problem and named & each.standard.values.keys()]
    prepared: dict[str, dict[str, Any]] = {}
    for seed in (f"{PRACTICE}/{number}" for number in range(MOST_SEEDS)):
        variant = problem.variant(seed)
        values = {name: value for each in others for name, value in each.variant(seed).values.items()} | variant.values
        asked = {
            name: _recorded(variant.questions[name], numbers[name]) for name in numbers if name in problem.practised
        }
        prepared[json.dumps([tex(variant.subject), *(question["accepted"] for question in asked.values())])] = {
            "prompt": _filled(prompt, values),
            "values": {name: as_data(values[name]) for name in GIVEN.findall(code)},
            "questions": asked,
        }
        if len(prepared) == PREPARED:
            break
    if len(prepared) < FEWEST:
        raise KeyFault(f"{problem.name} gives only {len(prepared)} practice questions of {FEWEST}; let it vary more")
    return list(prepared.values())


def _filled(prompt: str, values: dict[str, Any]) -> str:
    return PLACEHOLDER.sub(lambda found: tex(values[found[1]]), prompt)


def _recorded(question: Any, number: str) -> dict[str, Any]:
    assert isinstance(question, Numbers)
    before, step = question.follows or (None, None)
    turned = [step(-before.right)] if before and step and before.signs else []
    turned_steps = (question.working_after(-before.right) or [_bare(turned[0])]) if before and turned else []
    return {
        "number": number,
        "what": question.what,
        "see": question.see,
        "within": question.within,
        "signs": question.signs,
        "entries": question.entries,
        "follows": before and before.name,
        "accepted": [_short(each) for each in (question.right, *turned)],
        "mistakes": [vars(mistake) | {"answer": _short(mistake.answer)} for mistake in question.mistakes],
        "steps": question.working or [_bare(question.right)],
        "turned_steps": turned_steps,
    }


def _bare(right: Any) -> str:
    return f"The answer is ${tex(right)}$."


def _short(numbers: Any) -> Any:
    """To ten digits, which a computed answer must still match."""
    return np.vectorize(lambda number: float(f"{number:.10g}") + 0.0)(np.asarray(numbers, float)).tolist()


def _cells(problem: Problem, asked: list[SourceBlock], code: str, stubs: dict[str, str]) -> Iterator[NotebookNode]:
    first = asked[0].section if len(asked) > 1 and asked[0].section else asked[0]
    yield new_markdown_cell(f"## {first.title.split('. ', 1)[-1]}", id=f"about-{problem.name}"[:64])
    yield new_code_cell(f'new_question("{problem.name}")\n\n{code}'.strip(), id=f"draw-{problem.name}"[:64])
    for block in asked:
        for name in (name for name in block.answers if name in problem.practised):
            stub = stubs[name].replace("# YOUR CODE HERE", "").strip()
            yield new_code_cell(f'# {block.title}\n{stub}\n\nmark("{name}")', id=f"answer-{name}"[:64])
