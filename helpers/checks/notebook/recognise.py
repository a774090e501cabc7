"""Says which of the instructor's cells each cell of a student's notebook is, if any."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from helpers.checks.notebook import syntax
from helpers.checks.notebook.added_text import similarity
from helpers.checks.notebook.cells import Cell, TemplateCell, squeezed

NEARLY_THE_SAME, ALIKE = 0.85, 0.5
SHORTEST_MERGED = 20


def is_blank(text: str, template: TemplateCell) -> bool:
    if squeezed(text) in ("", squeezed(template.released)):
        return True
    # Where a person marks code, a comment may be the answer.
    return (
        template.role == "answer"
        and template.points is None
        and len(text) < 10**6
        and syntax.is_untouched(text, template.released)
    )


class Recognition:
    """`homes[place]` is the template cell of the student's cell at that place; several cells may share a template cell.

    The surest evidence is used first: grade id, cell id, text, what a cell defines, and last its position.
    """

    def __init__(self, templates: tuple[TemplateCell, ...], cells: list[Cell]) -> None:
        self.templates, self.cells = templates, cells
        self.homes: dict[int, int] = {}
        self.inferred: set[int] = set()
        self.is_answered = lru_cache(None)(
            lambda place, home: not cells[place].is_as_released and not is_blank(cells[place].text, templates[home])
        )
        self._match(lambda template: template.grade_id, lambda cell: cell.grade_id)
        self._match(lambda template: template.cell["id"], lambda cell: cell.id)
        self._match_text()
        for home, template in enumerate(templates):
            if template.role == "answer" and not self.attempts(home):
                self._adopt(home, self._definers(home))
        for home, template in enumerate(templates):
            if template.is_answer and not self.attempts(home):
                self._adopt(home, self._neighbours(home))

    def places(self, home: int) -> list[int]:
        return sorted(place for place, each in self.homes.items() if each == home)

    def attempts(self, home: int) -> list[int]:
        return [place for place in self.places(home) if self.is_answered(place, home)]

    def _free(self) -> list[int]:
        return [place for place in range(len(self.cells)) if place not in self.homes]

    def _vacant(self) -> list[int]:
        return sorted(set(range(len(self.templates))) - set(self.homes.values()))

    def _match(self, of_template: Callable[[TemplateCell], str], of_cell: Callable[[Cell], str]) -> None:
        vacant = {
            of_template(self.templates[home]): home for home in self._vacant() if of_template(self.templates[home])
        }
        for place in self._free():
            cell = self.cells[place]
            if (home := vacant.get(of_cell(cell))) is not None and not self._is_reused(cell, self.templates[home]):
                self.homes[place] = home

    def _is_reused(self, cell: Cell, template: TemplateCell) -> bool:
        """Whether the student emptied a cell that is not an answer and wrote their own code in it."""
        if (
            template.is_answer
            or cell.kind != "code"
            or cell.is_as_released
            or squeezed(cell.text) == squeezed(template.released)
        ):
            return False
        is_unlike = not similarity(cell.text, template.released, ALIKE)
        return is_unlike and (template.role == "prose" or (template.is_locked and self._defines_an_answer(cell)))

    def _defines_an_answer(self, cell: Cell) -> bool:
        return cell.kind == "code" and any(template.names & syntax.defines(cell.text) for template in self.templates)

    def _match_text(self) -> None:
        texts = {place: squeezed(self.cells[place].text) for place in self._free()}
        for home in self._vacant():
            template = self.templates[home]
            wanted = squeezed(template.released)
            is_telling = wanted and (not template.is_answer or template.names & syntax.defines(template.released))
            place = next((place for place, text in texts.items() if text == wanted), None)
            if is_telling and place is not None:
                self.homes[place] = home
                del texts[place]
        for home in self._vacant():
            template = self.templates[home]
            alike = (
                place
                for place in texts
                if self.cells[place].kind == template.cell["cell_type"] and not template.is_answer
            )
            scores = {place: similarity(texts[place], template.released, NEARLY_THE_SAME) for place in alike}
            best = max(scores, key=scores.__getitem__, default=0)
            if scores.get(best) and not self._defines_an_answer(self.cells[best]):
                self.homes[best] = home
                del texts[best]

    def prompts(self, home: int) -> list[int]:
        return self.places(home - 1) if home and self.templates[home - 1].role == "prose" else []

    def question(self, home: int) -> list[int]:
        """The unrecognised cells between this answer's prompt and the next question."""
        before = [place for place, each in self.homes.items() if each == home - 1]
        if not (starts := before or self.places(home)) and home > 0:
            return []
        region = []
        for place in range(min(starts, default=-1) + 1, len(self.cells)):
            if (other := self.homes.get(place)) is None:
                region.append(place)
            elif other not in (home, home - 1) and self.templates[other].role != "test":
                break
        return region

    def _before_test(self, home: int, places: list[int]) -> list[int]:
        test = max(self.places(home + 1), default=len(self.cells))
        return [place for place in places if place < test] or places

    def _definers(self, home: int) -> list[int]:
        names = self.templates[home].names
        code = (place for place in self._free() if self.cells[place].kind == "code")
        definers = [place for place in code if names & syntax.defines(self.cells[place].text)]
        near = sorted(set(definers).intersection(self.question(home)))
        return self._before_test(home, near) or ([] if self.places(home) else definers)

    def _neighbours(self, home: int) -> list[int]:
        template, region = self.templates[home], self.question(home)
        if template.role == "written":
            return [place for place in region if self.cells[place].kind != "code"]
        if self.places(home):
            return []
        retyped = [place for place in region if template.names & syntax.defines(self.cells[place].text[:100_000])]
        return (retyped or [place for place in region if self.cells[place].kind == "code"])[:1]

    def _adopt(self, home: int, places: list[int]) -> None:
        self.homes.update(dict.fromkeys(places, home))
        if self.attempts(home):
            self.inferred.add(home)


def unmerged(found: Recognition) -> list[Cell]:
    """The cells, with each of the instructor's that was merged into another cut out of it again."""
    pieces = [(cell, found.homes.get(place)) for place, cell in enumerate(found.cells)]
    for home, template in enumerate(found.templates):
        text = template.released.strip()
        if template.is_answer or len(text) < SHORTEST_MERGED or found.places(home):
            continue
        at = next((at for at, (cell, _) in enumerate(pieces) if text in cell.text and not cell.is_as_released), None)
        if at is not None:
            cell, host = pieces[at]
            before, _, after = cell.text.partition(text)
            given = Cell(template.cell["cell_type"], text, template.cell["id"], template.grade_id, is_as_released=True)
            first, last = (host, None) if host is not None and host < home else (None, host)
            pieces[at : at + 1] = [
                *_piece(found, cell, before, first),
                (given, home),
                *_piece(found, cell, after, last),
            ]
    return [cell for cell, _ in pieces]


def _piece(found: Recognition, whole: Cell, text: str, home: int | None) -> list[tuple[Cell, int | None]]:
    if not (text := text.strip("\n")).strip():
        return []
    if home is not None:
        return [(replace(whole, kind=found.templates[home].cell["cell_type"], text=text), home)]
    return [(Cell("code" if syntax.defines(text) else "markdown", text, attachments=whole.attachments), None)]
