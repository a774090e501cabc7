"""The manual points only to things that exist."""

import re

import nbformat
import pytest

from tests.units.local_run import COURSE

PAGES = [COURSE.root / "README.md", *sorted(COURSE.root.glob("docs/*/*.md"))]


def headings(text):
    return re.findall(r"^#+ (.*)", text, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(COURSE.root)))
def test_every_link_leads_somewhere(page):
    for inline, listed in re.findall(r"\]\(([^):]+)\)|^\[\w+\]: (.*)", page.read_text(encoding="utf-8"), re.MULTILINE):
        name, _, anchor = (inline or listed).partition("#")
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            titles = headings(target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_the_map_of_the_slides_names_sections_that_exist():
    rows = re.findall(r"\| \[(\d)\] \| (.*) \|", (COURSE.root / "docs/author/sources.md").read_text(encoding="utf-8"))
    assert len(rows) > 40
    for number, sections in rows:
        [lecture] = COURSE.source.glob(f"lectures/0{number}-*.ipynb")
        prose = "\n".join(cell.source for cell in nbformat.read(lecture, 4).cells if cell.cell_type == "markdown")
        assert set(re.findall("“(.*?)”", sections)) <= set(headings(prose))
