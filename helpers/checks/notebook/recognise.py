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
    """Return whether this text leaves the template's answer unanswered."""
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
    """Matches the student's cells with the template cells.

    `index_at[position]` is the index of the template cell for the student's cell at that position. Several cells may
    share one. The surest evidence is used first: grade id, cell id, text, what a cell defines, and last its position.
    """

    def __init__(self, templates: tuple[TemplateCell, ...], cells: list[Cell]) -> None:
        self.templates, self.cells = templates, cells
        self.index_at: dict[int, int] = {}
        self.inferred: set[int] = set()
        self.is_answered = lru_cache(None)(
            lambda position, index: (
                not cells[position].is_as_released and not is_blank(cells[position].text, templates[index])
            )
        )
        self._match(lambda template: template.grade_id, lambda cell: cell.grade_id)
        self._match(lambda template: template.cell["id"], lambda cell: cell.id)
        self._match_text()
        for index, template in enumerate(templates):
            if template.role == "answer" and not self.attempts(index):
                self._adopt(index, self._definers(index))
        for index, template in enumerate(templates):
            if template.is_answer and not self.attempts(index):
                self._adopt(index, self._neighbours(index))

    def positions(self, index: int) -> list[int]:
        """Return the positions of the student's cells that match this template cell."""
        return sorted(position for position, each in self.index_at.items() if each == index)

    def attempts(self, index: int) -> list[int]:
        """Return the positions of the cells that match this answer and are not blank."""
        return [position for position in self.positions(index) if self.is_answered(position, index)]

    def _free(self) -> list[int]:
        return [position for position in range(len(self.cells)) if position not in self.index_at]

    def _vacant(self) -> list[int]:
        return sorted(set(range(len(self.templates))) - set(self.index_at.values()))

    def _match(self, of_template: Callable[[TemplateCell], str], of_cell: Callable[[Cell], str]) -> None:
        vacant = {
            of_template(self.templates[index]): index for index in self._vacant() if of_template(self.templates[index])
        }
        for position in self._free():
            cell = self.cells[position]
            if (index := vacant.get(of_cell(cell))) is not None and not self._is_reused(cell, self.templates[index]):
                self.index_at[position] = index

    def _is_reused(self, cell: Cell, template: TemplateCell) -> bool:
        """Return whether the student emptied a cell that is not an answer and wrote their own code in it."""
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
        texts = {position: squeezed(self.cells[position].text) for position in self._free()}
        for index in self._vacant():
            template = self.templates[index]
            wanted = squeezed(template.released)
            is_telling = wanted and (not template.is_answer or template.names & syntax.defines(template.released))
            position = next((position for position, text in texts.items() if text == wanted), None)
            if is_telling and position is not None:
                self.index_at[position] = index
                del texts[position]
        for index in self._vacant():
            template = self.templates[index]
            alike = (
                position
                for position in texts
                if self.cells[position].kind == template.cell["cell_type"] and not template.is_answer
            )
            scores = {position: similarity(texts[position], template.released, NEARLY_THE_SAME) for position in alike}
            best = max(scores, key=scores.__getitem__, default=0)
            if scores.get(best) and not self._defines_an_answer(self.cells[best]):
                self.index_at[best] = index
                del texts[best]

    def prompts(self, index: int) -> list[int]:
        return self.positions(index - 1) if index and self.templates[index - 1].role == "prose" else []

    def question(self, index: int) -> list[int]:
        """Return the unrecognised cells between this answer's prompt and the next question."""
        before = [position for position, each in self.index_at.items() if each == index - 1]
        if not (starts := before or self.positions(index)) and index > 0:
            return []
        region = []
        for position in range(min(starts, default=-1) + 1, len(self.cells)):
            if (other := self.index_at.get(position)) is None:
                region.append(position)
            elif other not in (index, index - 1) and self.templates[other].role != "test":
                break
        return region

    def _before_test(self, index: int, positions: list[int]) -> list[int]:
        test = max(self.positions(index + 1), default=len(self.cells))
        return [position for position in positions if position < test] or positions

    def _definers(self, index: int) -> list[int]:
        names = self.templates[index].names
        code = (position for position in self._free() if self.cells[position].kind == "code")
        definers = [position for position in code if names & syntax.defines(self.cells[position].text)]
        near = sorted(set(definers).intersection(self.question(index)))
        return self._before_test(index, near) or ([] if self.positions(index) else definers)

    def _neighbours(self, index: int) -> list[int]:
        template, region = self.templates[index], self.question(index)
        if template.role == "written":
            return [position for position in region if self.cells[position].kind != "code"]
        if self.positions(index):
            return []
        retyped = [
            position for position in region if template.names & syntax.defines(self.cells[position].text[:100_000])
        ]
        return (retyped or [position for position in region if self.cells[position].kind == "code"])[:1]

    def _adopt(self, index: int, positions: list[int]) -> None:
        self.index_at.update(dict.fromkeys(positions, index))
        if self.attempts(index):
            self.inferred.add(index)


def unmerged(found: Recognition) -> list[Cell]:
    """Return the student's cells, with each of the instructor's that was merged into another cut out again."""
    pieces = [(cell, found.index_at.get(position)) for position, cell in enumerate(found.cells)]
    for index, template in enumerate(found.templates):
        text = template.released.strip()
        if template.is_answer or len(text) < SHORTEST_MERGED or found.positions(index):
            continue
        at = next((at for at, (cell, _) in enumerate(pieces) if text in cell.text and not cell.is_as_released), None)
        if at is not None:
            cell, host = pieces[at]
            before, _, after = cell.text.partition(text)
            given = Cell(template.cell["cell_type"], text, template.cell["id"], template.grade_id, is_as_released=True)
            first, last = (host, None) if host is not None and host < index else (None, host)
            pieces[at : at + 1] = [
                *_piece(found, cell, before, first),
                (given, index),
                *_piece(found, cell, after, last),
            ]
    return [cell for cell, _ in pieces]


def _piece(found: Recognition, whole: Cell, text: str, index: int | None) -> list[tuple[Cell, int | None]]:
    if not (text := text.strip("\n")).strip():
        return []
    if index is not None:
        return [(replace(whole, kind=found.templates[index].cell["cell_type"], text=text), index)]
    return [(Cell("code" if syntax.defines(text) else "markdown", text, attachments=whole.attachments), None)]
