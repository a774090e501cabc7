"""A notebook is split at its headings in one way, for new sets, practice and paper."""

import re

from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.course.assignment.outline import blocks_of
from helpers.course.assignment.read import read_problem_set
from helpers.course.release.practice import _kinds_of_set
from tests.units.local_run import COURSE


def test_a_heading_counts_anywhere_in_a_cell_but_not_in_a_block_of_code():
    printout = "```\n## [1] 0.5\n### 9z. No question\n```"
    cells = [
        new_markdown_cell("# A set\nAdvice\n## 1. Data\nA table\n### 1a. First ({{points}})\nWhy?"),
        new_code_cell("### BEGIN SOLUTION"),
        new_markdown_cell(f"### 1.2. Second (2.5 points)\n{printout}"),
        new_markdown_cell("## Before you hand in"),
    ]
    assert [(each.number, each.title, each.text, each.part and each.part.title) for each in blocks_of(cells)] == [
        ("", "", "", None),
        ("", "A set", "Advice", None),
        ("1", "Data", "A table", None),
        ("1a", "First", "Why?", "Data"),
        ("1.2", "Second", printout, "Data"),
        ("", "Before you hand in", "", None),
    ]


def test_practice_has_its_own_labels_and_not_those_of_the_set():
    kinds = {kind.name: kind for kind in _kinds_of_set(COURSE, read_problem_set(COURSE, "ps1-collinearity"))}
    variant = kinds["longley_years"].variants[0]
    assert [question["number"] for question in variant["questions"].values()] == ["(a)", "(b)"]
    assert "as in (a)." in variant["prompt"] and "this part" not in variant["prompt"]
    for kind in kinds.values():
        assert not re.search(r"\b\d[a-z]\b", " ".join([kind.variants[0]["prompt"], *kind.stubs.values()]))
