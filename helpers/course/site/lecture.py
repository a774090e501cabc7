"""Reads an executed notebook as blocks, from which both the slides and the reading page are made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from typing import Literal

from bs4 import Tag
from markupsafe import Markup
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from helpers.course.pages import markup
from helpers.course.pages.render import render
from helpers.course.pages.site_links import anchor
from helpers.course.site.prose import Prose

BlockKind = Literal["heading", "prose", "predict", "question", "answer", "code", "folded", "output", "figure"]

DRAWS = re.compile(r"\b(?:plt|ax|axes|fig)\b")
ALT_TEXT_CALL = re.compile(r'^show\(\s*".*"\s*\)$', re.MULTILINE)


@dataclass(frozen=True)
class PageBlock:
    """One heading, paragraph, piece of code or output."""

    kind: BlockKind
    html: Markup
    leads_on: bool = False
    """It makes no sense without the next block."""
    level: int = 0
    anchor: str = ""

    @property
    def is_optional(self) -> bool:
        """Whether this is the heading of further reading."""
        return self.kind == "heading" and self.html.striptags().casefold().endswith("(optional)")


@dataclass(frozen=True)
class LectureCell:
    slide_type: str
    is_code: bool
    blocks: list[PageBlock]
    id: str = ""
    show: str = ""
    """The id of the cell whose figure or table is repeated on this cell's slide."""
    settles: bool = False
    """Its output gives away the answer to the prediction before it."""


@dataclass(frozen=True)
class Lecture:
    page: str
    title: Markup
    cells: list[LectureCell]

    @property
    def headings(self) -> list[PageBlock]:
        return [block for cell in self.cells for block in cell.blocks if block.level in (2, 3)]

    @property
    def has_slides(self) -> bool:
        """A notebook whose cells are all skipped is only for reading."""
        return any(cell.slide_type != "skip" for cell in self.cells)

    @property
    def core(self) -> list[LectureCell]:
        """The cells without the optional sections, each of which runs to the next heading of its level or above."""
        cells, optional_level = [], 0
        for cell in self.cells:
            blocks = []
            for block in cell.blocks:
                if block.kind == "heading" and (not optional_level or block.level <= optional_level):
                    optional_level = block.level if block.is_optional else 0
                if not optional_level:
                    blocks.append(block)
            if blocks:
                cells.append(replace(cell, blocks=blocks))
        return cells


def read_lecture(notebook: NotebookNode, page: str, prose: Prose) -> Lecture:
    anchors = {"quiz"}  # The questions that end a reading page have this one.
    cells: list[LectureCell] = []
    for cell in notebook.cells:
        if cell.cell_type == "raw" or not cell.source.strip():
            continue
        slide_type = (cell.metadata.get("slideshow") or {}).get("slide_type", "-")
        is_code = cell.cell_type == "code"
        blocks = _code_blocks(cell, slide_type, prose) if is_code else _prose_blocks(cell, prose, anchors)
        settles = is_code and bool(cells) and (cells[-1].settles or _ends_in_a_prediction(cells))
        show = str(cell.metadata.get("show", ""))
        cells.append(LectureCell(slide_type, is_code, list(blocks), cell.get("id", ""), show, settles))
    titles = [block.html for cell in cells for block in cell.blocks if block.level == 1]
    if not titles:
        titles = [Markup.escape(prose.path.stem)]
        cells.insert(0, LectureCell("skip", False, [PageBlock("heading", titles[0], level=1, anchor="title")]))
    return Lecture(page, titles[0], cells)


def _ends_in_a_prediction(cells: list[LectureCell]) -> bool:
    kinds = [block.kind for cell in cells[-2:] for block in cell.blocks]
    return kinds[-1:] == ["predict"] or kinds[-2:] == ["predict", "answer"]


def _prose_blocks(cell: NotebookNode, prose: Prose, anchors: set[str]) -> Iterator[PageBlock]:
    elements = prose.markdown(cell.source, cell.get("attachments"))
    for element, following in zip(elements, [*elements[1:], None], strict=False):
        html = Markup(element)
        if element.name in ("h1", "h2", "h3"):
            name, number = anchor(element.text), 1
            while name in anchors:
                number += 1
                name = f"{anchor(element.text)}-{number}"
            anchors.add(name)
            yield PageBlock("heading", Markup(element.decode_contents()), level=int(element.name[1]), anchor=name)
        elif element.name == "details":
            yield PageBlock("answer", html)
        elif element.name == "p" and re.match(r"Predict[.:]", element.text):
            yield PageBlock("predict", html)
        elif following is not None and following.name == "details" and element.text.rstrip().endswith("?"):
            yield PageBlock("question", html)
        else:
            yield PageBlock("prose", html, _leads_on(element, following))


def _leads_on(element: Tag, following: Tag | None) -> bool:
    """Whether a paragraph's sentence continues in the next block, so that the two must share a slide."""
    if element.name != "p":
        return False
    if element.select(".formulas"):
        return following is not None and following.text[:1].islower() and not following.select(".formulas")
    before_formula = following is not None and bool(following.select(":scope > .formulas:first-child"))
    return before_formula or not element.text.rstrip().endswith((".", "?", "!", ")", '"', "”"))


def _code_blocks(cell: NotebookNode, slide_type: str, prose: Prose) -> Iterator[PageBlock]:
    """Yield a code cell's source and outputs. Drawing and set-up code is folded away, unless a tag says otherwise."""
    tags = cell.metadata.get("tags", [])
    outputs = [block for output in cell.outputs if (block := _output(output, prose))]
    draws = any(block.kind == "figure" for block in outputs) or (not outputs and DRAWS.search(cell.source))
    is_set_up = slide_type == "skip" and not outputs
    if "show-input" not in tags and (draws or is_set_up or "hide-input" in tags):
        yield from [*outputs, PageBlock("folded", _lines(markup.code(cell.source)))]
    else:
        source = ALT_TEXT_CALL.sub("", cell.source).strip()
        yield from [PageBlock("code", _lines(markup.code(source)), leads_on=bool(outputs)), *outputs]


def _output(output: NotebookNode, prose: Prose) -> PageBlock | None:
    data, metadata = output.get("data", {}), output.get("metadata", {})
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            slider = metadata.get("slider")
            frames = [(readout, prose.pictures.frame(png)) for readout, png in slider["frames"]] if slider else []
            alt = metadata.get(kind, {}).get("alt", "A figure")
            picture = prose.pictures.figure(data[kind])
            return PageBlock(
                "figure", Markup(render("figure.html", picture=picture, alt=alt, slider=slider, frames=frames))
            )
    if "image/svg+xml" in data:
        address = prose.pictures.file(data["image/svg+xml"].encode(), ".svg")
        return PageBlock("output", Markup('<img src="{}" alt="A figure">').format(address))
    elements = prose.html(data.get("text/html", "")) or prose.markdown(
        data.get("text/markdown") or data.get("text/latex", "")
    )
    if any(element.text.strip() or element.name == "img" or element.img for element in elements):
        return PageBlock("output", Markup("".join(map(str, elements))))
    text = strip_ansi(output.get("text") or data.get("text/plain", "")).rstrip()
    return PageBlock("output", _lines(escape(markup.shortened(text)))) if text else None


def _lines(html: str) -> Markup:
    """Put each line into an element, so that it can wrap with an indent or move to the next slide."""
    lines = "".join(f'<span class="line">{line}\n</span>' for line in html.split("\n"))
    return Markup(f"<pre>{lines}</pre>")
