"""What several questions of this set use."""

from typing import Any

import numpy as np
from numpy import ndarray

from helpers import prcomp
from helpers.datasets import load_usarrests
from helpers.questions import Draw, Labels, listed, tex


def above_average(parts: Any) -> int:
    return int(np.sum(parts > np.mean(parts)))


arrests = load_usarrests()
fit = prcomp(arrests, scale=True)

STATES, SCORES = arrests.index.to_numpy(), fit.x.to_numpy()


def own_states(draw: Draw, name: str) -> ndarray:
    """The rows of the states to choose among, and `<name>_text` for the prompt."""
    states = draw.given(name, list(STATES), lambda: draw.sample(STATES, 8))
    own = f"Choose among these eight only: `{states}`."
    draw.show(**{f"{name}_text": own if len(states) < len(STATES) else ""})
    return np.flatnonzero([state in states for state in STATES])


def leader(rows: ndarray, values: ndarray) -> str:
    return STATES[rows[values[rows].argmax()]]


def top_three(rows: ndarray, values: ndarray) -> str:
    return listed(f"{STATES[row]} ({tex(values[row], 2)})" for row in rows[np.argsort(-values[rows])[:3]])


def lead(rows: ndarray, values: ndarray) -> float:
    return np.ptp(np.sort(values[rows])[-2:])


def if_unclaimed(question: Labels, name: str, state: str, hint: str) -> None:
    """A rarer mistake, which is no reason to draw again: it is left out where its state is spoken for."""
    if state not in [question.right, *(each.answer for each in question.mistakes)]:
        question.mistake(name, state, hint)


NOT_YOURS = "That is the answer among all 50 states. Choose among the eight that your question lists."
