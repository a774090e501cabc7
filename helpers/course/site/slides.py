"""Group a lecture's blocks into the slides that its author chose."""

from dataclasses import dataclass, field

from markupsafe import Markup

from helpers.course.errors import CourseError
from helpers.course.site.lecture import Lecture, LectureCell, PageBlock


@dataclass
class SlideItem:
    kind: str
    html: Markup
    leads_on: bool = False
    step: int | None = None
    """Items with the same step appear together, at a key press."""


@dataclass
class Slide:
    heading: PageBlock
    opens_section: bool = False
    items: list[SlideItem] = field(default_factory=list)
    notes: list[Markup] = field(default_factory=list)
    folded: list[Markup] = field(default_factory=list)
    steps: int = 0

    def add(self, block: PageBlock, waits: bool = False) -> None:
        """Add a block. If it `waits`, or is an answer, it and all after it appear at the next key press."""
        if block.kind == "folded":
            self.folded.append(block.html)
            return
        self.steps += waits or block.kind == "answer"
        self.items.append(SlideItem(block.kind, block.html, block.leads_on, self.steps or None))


def core_slides(lecture: Lecture) -> list[Slide]:
    """The slides of all but the optional sections. A heading or the slide type `slide` or `subslide` starts one."""
    slides = [Slide(PageBlock("heading", lecture.title, level=1))]
    for cell in lecture.core:
        if cell.slide_type in ("slide", "subslide") and slides[-1].items:
            slides.append(Slide(slides[-1].heading))
        repeated, waits = _repeated(cell, lecture), cell.slide_type == "fragment"
        for block in cell.blocks:
            if block.kind == "heading":
                slides.append(Slide(block, opens_section=True))
            elif cell.slide_type == "notes":
                slides[-1].notes.append(block.html)
            elif cell.slide_type != "skip":
                for shown in [*repeated, block]:
                    slides[-1].add(shown, waits)
                    repeated, waits = [], False
        if cell.slide_type not in ("notes", "skip"):
            for shown in repeated:  # The cell is only a heading.
                slides[-1].add(shown)
    return _without_empty(slides)


def _without_empty(slides: list[Slide]) -> list[Slide]:
    """Drop the slides that have only a heading, but for the title. Their notes go to the next slide."""
    kept: list[Slide] = []
    notes: list[Markup] = []
    for slide in slides:
        notes += slide.notes
        if slide.items or (slide.opens_section and slide.heading.level == 1):
            slide.notes, notes = notes, []
            kept.append(slide)
    if kept:
        kept[-1].notes += notes
    return kept


def _repeated(cell: LectureCell, lecture: Lecture) -> list[PageBlock]:
    """The figures and tables of the cell that this one names under `show`."""
    if not cell.show:
        return []
    named = [block for other in lecture.cells if other.id == cell.show for block in other.blocks]
    if exhibits := [b for b in named if b.kind in ("figure", "output") or "<table" in b.html or "<img" in b.html]:
        return exhibits
    raise CourseError(f'a cell has "show": "{cell.show}", but no cell with that id has a figure or table')
