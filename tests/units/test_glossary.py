"""The glossary agrees with the lectures."""

import re
from functools import cache

import nbformat

from tests.units.local_run import COURSE


@cache
def prose(name):
    cells = nbformat.read(COURSE.source / "lectures" / name, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def entries():
    rows = [line for line in prose("glossary.ipynb").splitlines() if line.startswith("| **")]
    return [re.fullmatch(r"\| \*\*(.+?)\*\* \| .+\. \| \[(\d)\]\((.+)\) \|", row).groups() for row in rows]


def test_each_term_is_in_the_lecture_that_it_points_to():
    assert {unit for _, unit, _ in entries()} == set("123456789")
    assert all(lecture.startswith(f"0{unit}-") for _, unit, lecture in entries())
    assert [term for term, _, lecture in entries() if term.lower() not in prose(lecture).lower().replace("*", "")] == []


def test_the_terms_are_in_alphabetical_order_and_none_is_repeated():
    terms = [term.lower() for term, _, _ in entries()]
    assert terms == sorted(set(terms))
