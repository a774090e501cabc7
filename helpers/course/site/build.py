"""Makes the pages, pictures and style sheets of a site, in memory."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from helpers.course.assignment.concepts import read_concepts
from helpers.course.errors import CourseError
from helpers.course.pages.render import render
from helpers.course.pages.site_links import anchor, page_name
from helpers.course.site.lecture import Lecture, read_lecture
from helpers.course.site.pictures import Pictures
from helpers.course.site.prose import Prose
from helpers.course.site.quiz import quiz
from helpers.course.site.slides import core_slides

MOST_BYTES = 5_000_000
# Of those, this many are left for a lecture's two pages, the slide library and the font.
TEXT_BYTES = 1_200_000
FRAME_SCALES = (1, 0.75, 0.5)
STYLE_SHEETS = ("reading.css", "slides.css")


@dataclass
class Site:
    files: dict[str, bytes] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    decks: dict[Path, str] = field(default_factory=dict)
    """The address of each lecture's slides."""

    def add(self, where: str, prose: Prose) -> None:
        """Take over the pictures of some rendered text, and name what could not be rendered."""
        self.files |= prose.pictures.files
        self.remarks += [f"{where}: {file} is left out: it is not a picture in lectures/." for file in prose.left_out]
        self.remarks += [f"{where}: this formula could not be typeset: {formula}" for formula in prose.not_typeset]


def lecture_number(path: Path) -> int | None:
    found = re.match(r"(?:lecture[-_ ]?)?(\d+)(?![^-_ ])", path.stem, re.IGNORECASE)
    return int(found[1]) if found else None


def page_names(paths: list[Path]) -> dict[Path, str]:
    """Name each lecture's page, in the course's order. Hints link to `lecture-2`, so a number is used if it can be."""
    names: dict[Path, str] = {}
    for path in sorted(paths, key=_in_order):
        number = lecture_number(path)
        name = f"lecture-{anchor(path.stem)}" if number is None else page_name(number)
        while name in names.values():
            name += f"-{anchor(path.stem)}"
        names[path] = name
    return names


def _in_order(path: Path) -> str:
    """Return a sort key in which 10 comes after 9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(6), path.stem.casefold())


def build_site(name: str, notebooks: Mapping[Path, NotebookNode], names: Mapping[Path, str], practice: Path) -> Site:
    """Build the site of these notebooks. `names` comes from `page_names`, and `practice` is source/practice/."""
    site = Site()
    pages = {path.resolve(): f"{names[path]}.html" for path in notebooks}
    lectures, decks, quizzes = [], {}, {}
    for path, notebook in notebooks.items():
        try:
            lectures.append(_read(site, path, notebook, names[path], pages))
            decks[names[path]] = core_slides(lectures[-1])
        except CourseError as error:
            raise CourseError(f"{path.name} cannot go on the site: {error}.") from error
        prose = Prose(path.resolve(), pages, Pictures(names[path], 1))
        quizzes[names[path]] = quiz(read_concepts(practice / path.stem), prose)
        site.add(f"{path.stem}, practice", prose)
        if lectures[-1].has_slides:
            site.decks[path] = f"{names[path]}-slides.html"
    neighbours = [None, *lectures, None]
    texts = {"index.html": render("index.html", name=name, lectures=lectures)}
    for before, lecture, after in zip(neighbours, lectures, neighbours[2:], strict=False):
        texts[f"{lecture.page}.html"] = render(
            "reading.html", lecture=lecture, quiz=quizzes[lecture.page], before=before, after=after
        )
        if lecture.has_slides:
            texts[f"{lecture.page}-slides.html"] = render("slides.html", lecture=lecture, slides=decks[lecture.page])
    texts |= {f"assets/{sheet}": render(sheet) for sheet in STYLE_SHEETS}
    site.files |= {address: text.encode(errors="replace") for address, text in texts.items()}
    site.files |= {f"assets/{path.name}": path.read_bytes() for path in Path(__file__).with_name("static").rglob("*.*")}
    return site


def _read(site: Site, path: Path, notebook: NotebookNode, page: str, pages: Mapping[Path, str]) -> Lecture:
    """Read the lecture and add its pictures, with the sharpest frames that keep it within its size."""
    for scale in FRAME_SCALES:
        prose = Prose(path.resolve(), pages, Pictures(page, scale))
        lecture = read_lecture(notebook, page, prose)
        size = TEXT_BYTES + sum(map(len, prose.pictures.files.values()))
        if size <= MOST_BYTES:
            break
    else:
        site.remarks.append(f"{path.name} takes about {size / 1e6:.0f} MB. Use fewer slider steps or smaller pictures.")
    site.add(path.name, prose)
    return lecture
