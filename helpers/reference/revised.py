"""A question whose standard numbers have changed since release 1.0."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.checks import CheckFailed


@dataclass(frozen=True)
class Revised:
    """A notebook handed out before the change is right with the answer to what it asked."""

    now: Any
    released: Any

    def __getattr__(self, name: str) -> Any:
        return getattr(self.now, name)

    def check(self, answer: Any, *earlier: Any) -> None:
        try:
            self.now.check(answer, *earlier)
        except CheckFailed:
            if not self._was_right(answer, *earlier):
                raise

    def _was_right(self, answer: Any, *earlier: Any) -> bool:
        with suppress(CheckFailed):
            self.released.check(answer, *earlier)
            return not any(_is_exactly(answer, mistake.answer) for mistake in self.released.mistakes)
        return False


def _is_exactly(answer: Any, mistaken: Any) -> bool:
    with suppress(TypeError, ValueError):
        return bool(np.allclose(np.ravel(answer), np.ravel(mistaken), rtol=1e-7, atol=0))
    return False
