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
    """All of a student's own prose, by its place in their notebook."""

    def __init__(self, found: Recognition) -> None:
        self.found, self.cells, self.templates = found, found.cells, found.templates

    @cached_property
    def passages(self) -> dict[int, Cell]:
        texts = ((place, self._prose_at(place)) for place in range(len(self.cells)))
        return {place: replace(self.cells[place], text=text) for place, text in texts if text.strip()}

    def _prose_at(self, place: int) -> str:
        cell, home = self.cells[place], self.found.homes.get(place)
        if cell.is_as_released:
            return ""
        if home is None:
            return prose_in(cell.text) if cell.kind == "code" else cell.text
        if (template := self.templates[home]).role == "written":
            return "" if is_blank(cell.text, template) else cell.text
        if template.role == "prose":
            return own_text(cell, template)
        if template.role == "answer":  # A comment within the code is about the code.
            return prose_in(own_text(replace(cell, text=closing_remark(cell.text)), template))
        return prose_in(own_text(cell, template))

    def beside(self, home: int) -> list[int]:
        """The prose in this question's prompt, or in cells added under it."""
        least = A_SENTENCE if self.found.attempts(home) else A_PHRASE
        return [
            place
            for place in (*self.found.prompts(home), *self.found.question(home))
            if place in self.passages and not is_blank(self.passages[place].text, self.templates[home])
            if self._is_added_text(place) or word_count(self.passages[place].text) >= least
        ]

    def elsewhere(self, home: int, number: str, near: list[int]) -> Iterator[int]:
        """Prose that names this question, or closes the notebook. With no answer in its place, any prose at all."""
        answer = " ".join(self.cells[place].text for place in near)
        is_open = not near or (word_count(answer) < A_LONG_SENTENCE and POINTER.search(answer))
        names_it = re.compile(rf"^\W*(?:\w+ ){{0,2}}{re.escape(number)}\b(?![.,]\d)", re.MULTILINE | re.IGNORECASE)
        is_last = all(template.role != "written" for template in self.templates[home + 1 :])
        for place, passage in self.passages.items():
            template = self.templates[self.found.homes[place]] if place in self.found.homes else None
            words = word_count(passage.text)
            if place in near or is_blank(passage.text, self.templates[home]):
                continue
            if words >= A_PHRASE and not number.isdigit() and names_it.search(passage.text):
                yield place
            elif template and template.role == "written":
                continue
            elif is_open and self._is_added_text(place):
                yield from [place] * (words >= A_PHRASE or "![" in passage.text or "<img" in passage.text)
            elif is_open:
                yield from [place] * (max(map(word_count, passage.text.splitlines())) >= A_SENTENCE)
            elif is_last and place > max(near):
                yield from [place] * (words >= A_LONG_SENTENCE)

    def _is_added_text(self, place: int) -> bool:
        return place not in self.found.homes and self.cells[place].kind != "code"


def joined(cells: list[Cell]) -> Cell:
    """One text cell. Pictures that were pasted into different cells may have the same name."""
    texts, attachments = [], dict[str, object]()
    for number, cell in enumerate(cells):
        text = cell.text
        for name, picture in cell.attachments.items() if isinstance(cell.attachments, dict) else ():
            unique = name if attachments.get(name, picture) == picture else f"{number}-{name}"
            attachments[unique], text = picture, text.replace(f"attachment:{name}", f"attachment:{unique}")
        texts.append(text)
    return Cell("markdown", "\n\n".join(texts), attachments=attachments)
