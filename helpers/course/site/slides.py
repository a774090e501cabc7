"""Deal a lecture's blocks to slides. What does not fit is carried on by the browser, which alone can measure it."""

from dataclasses import dataclass, field

from markupsafe import Markup

from helpers.course.site.lecture import Block, Lecture


@dataclass
class SlideItem:
    """A block on a slide, with what goes along with it out of sight."""

    kind: str
    html: Markup
    leads_on: bool = False
    step: int | None = None
    """Items with the same step appear together, at a key press."""
    comments: bool = False
    """It speaks of the figure or table before it."""
    notes: list[Markup] = field(default_factory=list)
    folded: list[Markup] = field(default_factory=list)


@dataclass
class Slide:
    heading: Block
    opens_section: bool = False
    items: list[SlideItem] = field(default_factory=list)

    def has(self, *kinds: str) -> bool:
        return any(item.kind in kinds for item in self.items)


class Deck:
    def __init__(self, lecture: Lecture) -> None:
        self.slides = [Slide(Block("heading", lecture.title, level=1))]
        self.notes: list[Markup] = []
        self.folded: list[Markup] = []
        self.comments = False
        for number, cell in enumerate(lecture.cells):
            if cell.slide_type == "skip":
                continue
            if cell.slide_type == "notes":
                self.notes += [block.html for block in cell.blocks]
            else:
                # The code that settles a question stays with the answer, if there is room.
                settles = cell.is_code and [item.kind for item in self.slides[-1].items[-1:]] == ["answer"]
                turns = cell.slide_type == "slide" or (cell.slide_type == "subslide" and not settles)
                asks = any(block.kind == "predict" for block in cell.blocks)
                if asks or turns or self.slides[-1].has("predict"):
                    self._turn()
                self.comments &= not asks and cell.slide_type != "slide"
                for block in cell.blocks:
                    self._add(block, number if cell.slide_type == "fragment" else None)
                self.comments = any(block.kind in ("figure", "output") for block in cell.blocks)
            self._tuck_away()
        self.slides = [slide for slide in self.slides if slide.items or slide.opens_section]

    def _turn(self) -> None:
        if self.slides[-1].items:
            self.slides.append(Slide(self.slides[-1].heading))

    def _add(self, block: Block, step: int | None) -> None:
        slide = self.slides[-1]
        if block.kind == "heading":
            self.slides.append(Slide(block, opens_section=True))
            self.comments = False
        elif block.kind == "folded":
            self.folded.append(block.html)
        elif block.kind == "answer":
            asked = [item.html for item in slide.items if item.kind in ("predict", "question")][-1:]
            self._turn()
            self.slides[-1].items += [SlideItem("asked", html, leads_on=True, comments=self.comments) for html in asked]
            self.slides[-1].items.append(SlideItem("answer", block.brief or block.html))
        else:
            if slide.heading.level == 1 and slide.opens_section and block.leads_on:
                self._turn()  # The title and its question stand alone.
            notes = [block.html] if block.brief else []
            comments = self.comments and block.kind in ("prose", "question")
            item = SlideItem(block.kind, block.brief or block.html, block.leads_on, step, comments, notes)
            self.slides[-1].items.append(item)

    def _tuck_away(self) -> None:
        """Notes and folded code go with the item before them or, at the start of a slide, wait for the next."""
        if items := self.slides[-1].items:
            items[-1].notes += self.notes
            items[-1].folded += self.folded
            self.notes, self.folded = [], []
