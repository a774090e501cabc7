"""One numeric question's answers over all of a class's variants."""

from dataclasses import dataclass, field

import numpy as np

from helpers.questions.values import Numbers


@dataclass
class VariantAnswers:
    problem: str
    within: float
    right: list[np.ndarray] = field(default_factory=list)
    mistaken: list[list[np.ndarray]] = field(default_factory=list)

    def add(self, question: Numbers) -> None:
        self.right.append(_sizes(question.right))
        self.mistaken.append([_sizes(mistake.answer) for mistake in question.mistakes])

    def others_fitting(self, answer: np.ndarray, own: int) -> list[int]:
        """The variants for which this is right, unless the student's own numbers explain it."""
        sizes = _sizes(answer)

        def fits(other: np.ndarray) -> bool:
            return other.shape == sizes.shape and bool((abs(other - sizes) <= self.within).all())

        if any(map(fits, [self.right[own], *self.mistaken[own]])):
            return []
        return [variant for variant, right in enumerate(self.right) if fits(right)]


def _sizes(numbers: object) -> np.ndarray:
    """Signs are often arbitrary, so they are left aside."""
    return np.abs(np.asarray(numbers, float).ravel())
