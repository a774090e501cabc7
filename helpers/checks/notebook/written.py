"""Gathers a written answer from wherever it was typed, so that none is given a 0 unread."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from helpers.checks.notebook.added_text import closing_remark, own_text, prose_in, word_count
from helpers.checks.notebook.cells import Cell
from helpers.checks.notebook.recognise import Recognition, is_blank

# How many words make a comment, or a change to a prompt, a possible answer.
A_PHRASE, A_SENTENCE, A_LONG_SENTENCE = 2, 5, 10
POINTER = re.compile(r"\b(see|below|above|end|bottom|next cell|attached)\b", re.IGNORECASE)
ELSEWHERE = "*Found elsewhere in the notebook, and perhaps meant for this question:*"


class Writing:
    """All of a student's own prose, by its position in their notebook."""

    def __init__(self, found: Recognition) -> None:
        self.found, self.cells, self.templates = found, found.cells, found.templates

    @cached_property
    def passages(self) -> dict[int, Cell]:
        texts = ((position, self._prose_at(position)) for position in range(len(self.cells)))
        return {position: replace(self.cells[position], text=text) for position, text in texts if text.strip()}

    def _prose_at(self, position: int) -> str:
        cell, index = self.cells[position], self.found.index_at.get(position)
        if cell.is_as_released:
            return ""
        if index is None:
            return prose_in(cell.text) if cell.kind == "code" else cell.text
        if (template := self.templates[index]).role == "written":
            return "" if is_blank(cell.text, template) else cell.text
        if template.role == "prose":
            return own_text(cell, template)
        if template.role == "answer":  # A comment within the code is about the code.
            return prose_in(own_text(replace(cell, text=closing_remark(cell.text)), template))
        return prose_in(own_text(cell, template))

    def beside(self, index: int) -> list[int]:
        """Return the positions of the prose in this question's prompt, or in cells added under it."""
        least = A_SENTENCE if self.found.attempts(index) else A_PHRASE
        return [
            position
            for position in (*self.found.prompts(index), *self.found.question(index))
            if position in self.passages and not is_blank(self.passages[position].text, self.templates[index])
            if self._is_added_text(position) or word_count(self.passages[position].text) >= least
        ]

    def elsewhere(self, index: int, number: str, near: list[int]) -> Iterator[int]:
        """Yield the positions of prose that names this question or comes last; for a blank answer, of any prose."""
        answer = " ".join(self.cells[position].text for position in near)
        is_open = not near or (word_count(answer) < A_LONG_SENTENCE and POINTER.search(answer))
        names_it = re.compile(rf"^\W*(?:\w+ ){{0,2}}{re.escape(number)}\b(?![.,]\d)", re.MULTILINE | re.IGNORECASE)
        is_last = all(template.role != "written" for template in self.templates[index + 1 :])
        for position, passage in self.passages.items():
            template = self.templates[self.found.index_at[position]] if position in self.found.index_at else None
            words = word_count(passage.text)
            if position in near or is_blank(passage.text, self.templates[index]):
                continue
            if words >= A_PHRASE and not number.isdigit() and names_it.search(passage.text):
                may_belong = True
            elif template and template.role == "written":
                may_belong = False
            elif is_open and self._is_added_text(position):
                may_belong = words >= A_PHRASE or "![" in passage.text or "<img" in passage.text
            elif is_open:
                may_belong = max(map(word_count, passage.text.splitlines())) >= A_SENTENCE
            else:
                may_belong = is_last and position > max(near) and words >= A_LONG_SENTENCE
            if may_belong:
                yield position

    def _is_added_text(self, position: int) -> bool:
        return position not in self.found.index_at and self.cells[position].kind != "code"


def joined(cells: list[Cell]) -> Cell:
    """Join the cells into one Markdown cell, and rename pasted pictures that have the same name."""
    texts, attachments = [], dict[str, object]()
    for number, cell in enumerate(cells):
        text = cell.text
        for name, picture in cell.attachments.items() if isinstance(cell.attachments, dict) else ():
            unique = name if attachments.get(name, picture) == picture else f"{number}-{name}"
            attachments[unique], text = picture, text.replace(f"attachment:{name}", f"attachment:{unique}")
        texts.append(text)
    return Cell("markdown", "\n\n".join(texts), attachments=attachments)
