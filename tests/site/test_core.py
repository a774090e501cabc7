"""Students can skip a lecture's optional sections."""

import re

from helpers.course.site.lecture import read_lecture
from helpers.course.site.pictures import Pictures
from helpers.course.site.prose import Prose
from tests.site.shipped import UNITS, released
from tests.units.local_run import COURSE


def titles(cells):
    headings = (block.html.striptags() for cell in cells for block in cell.blocks if block.kind == "heading")
    return {heading.removesuffix(" (optional)") for heading in headings}


def test_no_problem_set_or_hint_cites_an_optional_section():
    core, every = set(), set()
    for name in UNITS:
        notebook, path = released(name), COURSE.release / "lectures" / name
        notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "markdown" and "# " in cell.source]
        lecture = read_lecture(notebook, "page", Prose(path, {path: "page.html"}, Pictures("page")))
        core |= titles(lecture.core)
        every |= titles(lecture.cells)
    assert (optional := every - core)
    citation = re.compile(rf"""(?:“|\d, ")({"|".join(map(re.escape, optional))})(?: \(optional\))?\\?["”]""")
    files = [*COURSE.source.glob("*/**/*.py"), *COURSE.source.glob("ps*/*.ipynb")]
    files += [path for part in ("checks", "reference") for path in (COURSE.root / "helpers" / part).rglob("*.py")]
    assert {path.name: cited for path in files if (cited := citation.findall(path.read_text(encoding="utf-8")))} == {}
