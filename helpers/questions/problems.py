"""A problem: questions that share their numbers, as a function of a seed."""

import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from helpers.questions.draw import Draw, Unfair
from helpers.questions.question import Question
from helpers.questions.typeset import tex
from helpers.questions.values import Numbers
from helpers.questions.variants import PINNED, STANDARD, VariantAssignment

MOST_DRAWS = 2000
PRACTICE = "practice"
"""Seeds that start with this draw from a quarter of all numbers, which no other seed uses."""


class KeyFault(Exception):
    """A key cannot be used; the message says what to mend."""


@dataclass(frozen=True)
class Variant:
    """A problem with one set of numbers."""

    questions: dict[str, Question]
    values: dict[str, Any]
    subject: Any  # The first of the values that varies.
    pin: str = ""  # Which draw it was, and a sum of its subject.


class Problem:
    """Makes a problem's variants. It draws again until the numbers are fair for every question."""

    def __init__(self, make: Callable[[Draw], Iterable[Question]]) -> None:
        self.name, self._make = make.__name__, make
        self.__doc__ = make.__doc__  # In a practice key, it is the prompt.
        self.variant = lru_cache(maxsize=32)(self._variant)
        self.variants = lru_cache(maxsize=1)(self._variants)
        draw = Draw(STANDARD)
        self.standard = self._made(draw)
        self.is_numeric = draw.has_numbers and any(isinstance(q, Numbers) for q in self.standard.questions.values())

    @cached_property
    def practised(self) -> set[str]:
        """Return the numeric questions that practice may ask. It would give away one whose answer hardly varies."""
        others = [self.variant(f"{PRACTICE}/{number}").questions for number in range(8 * self.is_numeric)]
        return {
            name
            for name, question in self.standard.questions.items()
            if isinstance(question, Numbers) and len({np.round(each[name].right, 6).tobytes() for each in others}) > 1
        }

    def _variants(self, variant_assignment: VariantAssignment) -> list[Variant]:
        return [self.variant(seed) for seed in variant_assignment.seeds_of(self.name)]

    def _variant(self, seed: str) -> Variant:
        """The first fair variant that the seed leads to, or the pinned one as long as the key still draws that."""
        seed, _, pin = seed.partition(PINNED)
        if seed == STANDARD:
            return self.standard

        def vet(value: Any, standard: Any) -> bool:
            is_for_practice = zlib.crc32(tex(value).encode()) % 4 == 0 and tex(value) != tex(standard)
            return not self.is_numeric or is_for_practice == seed.startswith(PRACTICE)

        def drawn(attempt: int) -> Variant:
            variant = self._made(Draw(f"{seed}/{self.name}/{attempt}", vet))
            subject = "" if variant.subject is None else tex(variant.subject)
            return replace(variant, pin=f"{attempt}:{zlib.crc32(subject.encode()):x}")

        with suppress(Unfair):
            if pin and (variant := drawn(int(pin.partition(":")[0]))).pin == pin:
                return variant
        reason = "its own conditions were never met"
        for attempt in range(MOST_DRAWS):
            try:
                variant = drawn(attempt)
            except Unfair:
                continue
            faults = (f"{name}: {fault}" for name, question in variant.questions.items() for fault in question.faults())
            if not (fault := next(faults, None)):
                return variant
            reason = fault
        raise KeyFault(f"{self.name} found no fair numbers in {MOST_DRAWS} draws: {reason.rstrip('.')}")

    def _made(self, draw: Draw) -> Variant:
        return Variant({question.name: question for question in self._make(draw)}, draw.values, draw.subject)
